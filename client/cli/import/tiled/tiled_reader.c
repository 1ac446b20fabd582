#include "tiled_reader.h"

#include "text.h"
#include "tiled_xml.h"

#include <stdarg.h>
#include <string.h>

#define MAX_NUMBER 4294967295.0 // Ids are no larger, and the products of lengths stay finite.

void tiled_fail(tiled_reader *in, const char *format, ...) {
    if (in->failed)
        return;
    in->failed = true;
    char message[400], layer[100] = "", item[32] = "";
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    if (in->place.layer)
        snprintf(layer, sizeof layer, "layer \"%.64s\": ", in->place.layer);
    if (in->place.noun)
        snprintf(item, sizeof item, "%s %u: ", in->place.noun, in->place.id);
    snprintf(in->error->text, sizeof in->error->text, "%.400s: %s%s%s", in->place.file, layer, item, message);
    text_make_printable(in->error->text);
}

void *tiled_alloc(tiled_reader *in, size_t count, size_t size) {
    return memset(arena_alloc(&in->map->memory, count * size + 1), 0, count * size);
}

json_t *tiled_keep(tiled_reader *in, json_t *json) {
    json_array_append_new(in->map->kept, json);
    return json;
}

static const char *resolve(tiled_reader *in, const char *source) {
    const char *from = in->place.file;
    if (!from)
        return source;
    const char *slash = strrchr(from, '/');
    int folder = source[0] != '/' && slash ? (int)(slash + 1 - from) : 0;
    size_t size = (size_t)folder + strlen(source) + 1;
    char *joined = tiled_alloc(in, size, 1);
    snprintf(joined, size, "%.*s%s", folder, from, source);
    return strcmp(joined, "-") == 0 ? "./-" : joined; // A map cannot name standard input.
}

static json_t *parse(document *file, const char *type, fault *why) {
    int first = document_at_end(file) ? 0 : file->text.data[file->next];
    if (first == '<')
        return tiled_xml_read(file, why);
    if (first == '{')
        return document_read_json(file, why);
    fault_invalid(why, "", "is %s; expected a Tiled %s", first ? "neither XML nor JSON" : "empty", type);
    return NULL;
}

static json_t *load(tiled_reader *in, const char *file_path, const char *type) {
    document file;
    fault why;
    json_t *json = in->open(&file, file_path, &why) ? parse(&file, type, &why) : NULL;
    if (!json) {
        document_report report = document_describe(&file, file.start, &why);
        if (in->place.file)
            tiled_fail(in, "cannot read the %s %s", type, report.text);
        else
            *in->error = report;
        in->failed = true;
    }
    document_close(&file);
    return json;
}

json_t *tiled_enter(tiled_reader *in, const char *source, const char *type) {
    const char *file_path = resolve(in, source);
    json_t *json = json_object_get(in->files, file_path);
    if (in->failed || (!json && !(json = tiled_keep(in, load(in, file_path, type)))))
        return NULL;
    json_object_set_nocheck(in->files, file_path, json);
    in->place = (tiled_place){.file = file_path};
    const char *found = tiled_text(json, "type"); // Old JSON has none.
    if (found[0] && strcmp(found, type) != 0)
        tiled_fail(in, "is not a Tiled %s, but a \"%.64s\"", type, found);
    return in->failed ? NULL : json;
}

bool tiled_scan_number(const char **text, double *number) {
    char *end;
    *number = strtod(*text, &end);
    bool found = end != *text && fabs(*number) <= MAX_NUMBER;
    *text = end + strspn(end, " \t\r\n");
    return found;
}

static bool as_number(json_t *value, double *number) {
    const char *text = json_string_value(value);
    *number = json_number_value(value);
    return text ? tiled_scan_number(&text, number) && !*text
                : json_is_number(value) && fabs(*number) <= MAX_NUMBER;
}

static void refuse_value(tiled_reader *in, const char *key, const char *expected, json_t *value) {
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    tiled_fail(in, "\"%s\" must be %s, got %.64s", key, expected, text);
    free(text);
}

double tiled_number(tiled_reader *in, json_t *json, const char *key, double fallback) {
    json_t *value = json_object_get(json, key);
    double number;
    if (!value || json_is_null(value))
        return fallback;
    if (as_number(value, &number))
        return number;
    refuse_value(in, key, "a number", value);
    return fallback;
}

uint32_t tiled_whole(tiled_reader *in, json_t *json, const char *key, uint32_t fallback) {
    double number = tiled_number(in, json, key, fallback);
    if (number >= 0 && number == floor(number))
        return (uint32_t)number;
    refuse_value(in, key, "a whole number, 0 or more", json_object_get(json, key));
    return fallback;
}

point tiled_pair(tiled_reader *in, json_t *json, const char *x, const char *y, point fallback) {
    return (point){tiled_number(in, json, x, fallback.x), tiled_number(in, json, y, fallback.y)};
}

const char *tiled_text(json_t *json, const char *key) {
    const char *text = json_string_value(json_object_get(json, key));
    return text ? text : "";
}

json_t *tiled_list(tiled_reader *in, json_t *json, const char *key) {
    json_t *list = json_object_get(json, key), *item;
    bool valid = !list || json_is_null(list) || json_is_array(list);
    size_t i;
    json_array_foreach (list, i, item)
        valid &= json_is_object(item);
    if (!valid)
        refuse_value(in, key, "a list of objects", list);
    return valid ? list : NULL;
}

static json_t *read_properties(tiled_reader *in, json_t *json);

// Returns a new reference. XML has a class's members as properties, and a string of several lines as text.
static json_t *read_value(tiled_reader *in, json_t *property) {
    const char *type = tiled_text(property, "type");
    json_t *value = json_object_get(property, "value");
    double number;
    if (!value)
        return strcmp(type, "class") == 0 ? read_properties(in, property)
                                          : json_string(tiled_text(property, "text"));
    if (strcmp(type, "bool") == 0 && json_is_string(value))
        return json_boolean(strcmp(json_string_value(value), "true") == 0 ||
                            strcmp(json_string_value(value), "1") == 0);
    if ((strcmp(type, "int") == 0 || strcmp(type, "float") == 0 || strcmp(type, "object") == 0) &&
        as_number(value, &number))
        return json_real(number);
    return json_incref(value);
}

// Returns a new reference.
static json_t *read_properties(tiled_reader *in, json_t *json) {
    if (json_is_object(json_object_get(json, "properties"))) // before Tiled 1.2
        return json_copy(json_object_get(json, "properties"));
    json_t *properties = json_object(), *list = tiled_list(in, json, "properties"), *property;
    size_t i;
    json_array_foreach (list, i, property)
        json_object_set_new(properties, tiled_text(property, "name"), read_value(in, property));
    return properties;
}

tiled_tags tiled_read_tags(tiled_reader *in, json_t *json, const char *class_key,
                           const tiled_tags *inherited) {
    // Tiled 1.9 alone wrote "class" for the type of a tile or an object.
    const char *key = tiled_text(json, "class")[0] ? "class" : class_key;
    tiled_tags tags = {tiled_text(json, "name"), tiled_text(json, key),
                       tiled_keep(in, read_properties(in, json))};
    if (inherited) {
        tags.name = json_object_get(json, "name") ? tags.name : inherited->name;
        tags.class_name = tags.class_name[0] ? tags.class_name : inherited->class_name;
        json_object_update_missing(tags.properties, inherited->properties);
    }
    return tags;
}
