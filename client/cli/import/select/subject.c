#include "subject.h"

#include "spelling.h"

#include <string.h>

size_t subject_own_tag_count(const subject *it) {
    return (size_t)(it->shape != NULL) + (it->object != NULL) + (it->tile != NULL);
}

const tiled_tags *subject_tags(const subject *it, size_t index) {
    if (it->shape && index-- == 0)
        return &it->shape->tags;
    if (it->object && index-- == 0)
        return &it->object->tags;
    if (it->tile && index-- == 0)
        return &it->tile->tags;
    const tiled_layer *layer = it->layer;
    for (; layer && index > 0; index--)
        layer = layer->group;
    return layer ? &layer->tags : NULL;
}

const char *subject_class(const subject *it) {
    for (size_t i = 0; i < subject_own_tag_count(it); i++) {
        if (subject_tags(it, i)->class_name[0])
            return subject_tags(it, i)->class_name;
    }
    return "";
}

json_t *subject_property(const subject *it, const char *name, bool exact) {
    const tiled_tags *tags;
    for (size_t i = 0; (tags = subject_tags(it, i)); i++) {
        const char *key;
        json_t *value;
        json_object_foreach (tags->properties, key, value) {
            if (exact ? strcmp(key, name) == 0 : spelling_matches(key, name))
                return value;
        }
    }
    return NULL;
}

static bool says(json_t *value, const char *word, double number) {
    return json_is_string(value) ? spelling_matches(json_string_value(value), word)
                                 : json_is_number(value) && json_number_value(value) == number;
}

bool property_is_true(json_t *value) {
    return json_is_true(value) || json_is_object(value) || says(value, "true", 1);
}

bool property_is_false(json_t *value) {
    return json_is_false(value) || says(value, "false", 0);
}
