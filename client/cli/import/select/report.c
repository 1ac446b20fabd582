#include "report.h"

#include "spelling.h"
#include "text.h"

#include <stdarg.h>
#include <string.h>

enum { MAX_NOTES = 20, MAX_NAMES = 5, MAX_MESSAGE = 1200 };

void report_free(report *self) {
    for (size_t i = 0; i < self->lines.count; i++)
        free(self->lines.items[i]);
    for (size_t i = 0; i < self->rows.count; i++)
        json_decref(self->rows.items[i].names);
    free((void *)self->lines.items);
    free(self->rows.items);
    json_decref(self->selectors);
}

static __attribute__((format(printf, 3, 0))) void add_line(report *self, const subject *it,
                                                           const char *format, va_list values) {
    char message[MAX_MESSAGE];
    vsnprintf(message, sizeof message, format, values);
    buffer line = {0};
    if (it)
        buffer_print(&line, "layer \"%.64s\": ", it->layer->tags.name);
    if (it && it->object)
        buffer_print(&line, "object %u: ", it->object->id);
    else if (it && it->tile && it->tile != &it->tile->tileset->plain)
        buffer_print(&line, "tile %u: ", it->tile->id);
    buffer_append(&line, message, strlen(message) + 1);
    text_make_printable((char *)line.data);
    *ARRAY_PUSH(&self->lines) = (char *)line.data;
}

void report_line(report *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_line(self, NULL, format, values);
    va_end(values);
}

bool report_error(report *self, const subject *it, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_line(self, it, format, values);
    va_end(values);
    return false;
}

void report_note(report *self, const subject *it, const char *format, ...) {
    if (self->note_count++ >= MAX_NOTES)
        return;
    va_list values;
    va_start(values, format);
    add_line(self, it, format, values);
    va_end(values);
}

verdict report_decide(report *self, const roles *rules, const subject *it) {
    if (!self->selectors)
        self->selectors = json_object();
    selector_list(it, self->selectors);
    return roles_decide(rules, it);
}

static report_row *find_row(report *self, const tiled_layer *layer, verdict decided) {
    for (size_t i = self->rows.count; i-- > 0 && self->rows.items[i].layer == layer;) {
        report_row *row = &self->rows.items[i];
        if (row->decided.role == decided.role && row->decided.reason == decided.reason)
            return row;
    }
    report_row *row = ARRAY_PUSH(&self->rows);
    *row = (report_row){layer, decided, .names = json_object()};
    return row;
}

void report_count(report *self, const subject *it, verdict decided, size_t count) {
    report_row *row = find_row(self, it->layer, decided);
    row->count += count;
    const char *name = it->object && it->object->tags.name[0] ? it->object->tags.name : subject_class(it);
    if (name[0] && json_object_size(row->names) <= MAX_NAMES)
        json_object_set_new(row->names, name, json_null());
    self->has_solid |= (decided.role == ROLE_SOLID || decided.role == ROLE_ONE_WAY) && !decided.unasked;
}

static void describe_row(report *self, const report_row *row) {
    static const char *const as[ROLE_COUNT] = {"", " as solid", " as one-way", " as sensor"};
    buffer line = {0};
    buffer_print(&line, "%s %zu %s%s%s", row->decided.role == ROLE_NONE ? "left" : "took", row->count,
                 row->layer->chunk_count > 0 ? "tile" : "object", row->count == 1 ? "" : "s",
                 as[row->decided.role]);
    if (row->decided.reason)
        buffer_print(&line, " (%s%.80s)", row->decided.role == ROLE_NONE ? "" : "by ", row->decided.reason);
    size_t listed = 0;
    for (void *at = json_object_iter(row->names); at; at = json_object_iter_next(row->names, at), listed++)
        buffer_print(&line, "%s %.64s", listed ? "," : ":",
                     listed < MAX_NAMES ? json_object_iter_key(at) : "...");
    report_line(self, "layer \"%.64s\": %.*s", row->layer->tags.name, (int)line.size,
                (const char *)line.data);
    buffer_free(&line);
}

static void check_selector(report *self, const char *text) {
    if (json_object_get(self->selectors, text))
        return;
    spelling_guess guess = {.typed = text};
    for (void *at = json_object_iter(self->selectors); at; at = json_object_iter_next(self->selectors, at))
        spelling_consider(&guess, json_object_iter_key(at));
    if (guess.best.text[0])
        report_line(self, "\"%s\" matches nothing; did you mean \"%s\"?", text, guess.best.text);
    else
        report_line(self, "\"%s\" matches nothing", text);
}

static void list_selectors(report *self) {
    if (json_object_size(self->selectors) == 0) {
        report_line(self, "nothing is solid, and the map has no tile or object that could be selected");
        return;
    }
    report_line(self, "nothing is solid. Give --solid one or more of these:");
    for (const char *initial = "lcpt"; *initial; initial++) { // layers, classes, properties, tile shapes
        for (void *at = json_object_iter(self->selectors); at;
             at = json_object_iter_next(self->selectors, at)) {
            if (json_object_iter_key(at)[0] == *initial)
                report_line(self, "  %s", json_object_iter_key(at));
        }
    }
}

bool report_finish(report *self, const roles *rules) {
    if (self->note_count > MAX_NOTES)
        report_line(self, "and %zu more like those", self->note_count - MAX_NOTES);
    for (size_t i = 0; i < self->rows.count; i++)
        describe_row(self, &self->rows.items[i]);
    for (size_t i = 0; i < rules->given_count; i++)
        check_selector(self, rules->given[i].by.text);
    if (!self->has_solid)
        list_selectors(self);
    return self->has_solid;
}
