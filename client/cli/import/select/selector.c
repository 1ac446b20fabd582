#include "selector.h"

#include "spelling.h"

#include <string.h>

static const char *const prefixes[] = {[SELECT_LAYER] = "layer:",
                                       [SELECT_CLASS] = "class:",
                                       [SELECT_PROPERTY] = "property:",
                                       [SELECT_TILE_SHAPES] = "tile-shapes"};

bool selector_parse(selector *out, const char *text, fault *why) {
    for (selector_kind kind = 0; kind < COUNT_OF(prefixes); kind++) {
        size_t length = strlen(prefixes[kind]);
        if (strncmp(text, prefixes[kind], length) == 0 && !text[length] == (kind == SELECT_TILE_SHAPES)) {
            *out = (selector){text, kind, text + length, .exact = true};
            return true;
        }
    }
    return fault_invalid(why, "",
                         "must be layer:NAME, class:NAME, property:NAME or tile-shapes, got \"%.64s\"", text);
}

static bool is_named(const selector *self, const char *name) {
    if (self->kind == SELECT_LAYER_WORD)
        return strcasestr(name, self->name) != NULL;
    return self->exact ? strcmp(name, self->name) == 0 : spelling_matches(name, self->name);
}

static bool has_name(const selector *self, const subject *it) {
    bool is_class = self->kind == SELECT_CLASS;
    const tiled_tags *tags;
    for (size_t i = is_class ? 0 : subject_own_tag_count(it); (tags = subject_tags(it, i)); i++) {
        if (is_named(self, is_class ? tags->class_name : tags->name))
            return true;
    }
    return false;
}

static bool has_text(const selector *self, const subject *it) {
    const char *text = json_string_value(subject_property(it, self->name, self->exact));
    return text && text[0] && (!self->value || spelling_matches(text, self->value));
}

bool selector_matches(const selector *self, const subject *it) {
    switch (self->kind) {
    case SELECT_PROPERTY:
        return property_is_true(subject_property(it, self->name, self->exact));
    case SELECT_FALSE:
        return property_is_false(subject_property(it, self->name, self->exact));
    case SELECT_TEXT:
        return has_text(self, it);
    case SELECT_TILE_SHAPES:
        return it->shape != NULL;
    default:
        return has_name(self, it);
    }
}

static void list_one(json_t *found, selector_kind kind, const char *name) {
    json_t *text = json_sprintf("%s%s", prefixes[kind], name);
    if (name[0] || kind == SELECT_TILE_SHAPES)
        json_object_set_new(found, json_string_value(text), json_null());
    json_decref(text);
}

void selector_list(const subject *it, json_t *found) {
    const tiled_tags *tags;
    for (size_t i = 0; (tags = subject_tags(it, i)); i++) {
        if (i >= subject_own_tag_count(it))
            list_one(found, SELECT_LAYER, tags->name);
        list_one(found, SELECT_CLASS, tags->class_name);
        const char *name;
        json_t *value;
        json_object_foreach (tags->properties, name, value) {
            if (property_is_true(value))
                list_one(found, SELECT_PROPERTY, name);
        }
    }
    if (it->shape)
        list_one(found, SELECT_TILE_SHAPES, "");
}
