#include "draft.h"

#include "bounds.h"
#include "text.h"

#include <string.h>

typedef struct {
    char text[MAX_NAME + 1];
} body_name;

transform draft_to_world(const draft *self) {
    return transform_stretch(self->scale, -self->scale);
}

// It is cut between characters.
static body_name fit_name(const char *name, json_int_t number) {
    char suffix[24] = "";
    if (number > 1)
        snprintf(suffix, sizeof suffix, "-%" JSON_INTEGER_FORMAT, number);
    size_t length = strnlen(name, MAX_NAME - strlen(suffix));
    while ((name[length] & 0xc0) == 0x80)
        length--;
    body_name fitted;
    memcpy(fitted.text, name, length);
    memcpy(fitted.text + length, suffix, strlen(suffix) + 1);
    if (!text_is_printable(fitted.text))
        text_make_printable(fitted.text);
    return fitted;
}

void draft_reserve_names(draft *self) {
    for (size_t i = 0; i < self->map->layers.count; i++) {
        tiled_objects objects = self->map->layers.items[i]->objects;
        for (size_t j = 0; j < objects.count; j++)
            json_object_set_new(self->names, fit_name(objects.items[j].tags.name, 1).text, json_integer(0));
    }
}

json_t *draft_name(draft *self, const char *name) {
    body_name plain = fit_name(name, 1), unique;
    json_int_t number = json_integer_value(json_object_get(self->names, plain.text));
    do
        unique = fit_name(name, ++number);
    while (number > 1 && json_object_get(self->names, unique.text));
    json_object_set_new(self->names, unique.text, json_integer(1));
    json_object_set_new(self->names, plain.text, json_integer(number));
    return json_string(unique.text);
}

json_t *draft_refer_to(draft *self, json_t *body, const char *name) {
    if (!json_object_get(body, "name"))
        json_object_set_new(body, "name", draft_name(self, name));
    return json_object_get(body, "name");
}

bool draft_check_reach(draft *self, const subject *it, double metres) {
    return metres <= MAX_COORDINATE ||
           report_error(self->said, it,
                        "it reaches %g m from the origin, and a world ends at %g m; raise --pixels-per-metre",
                        metres, MAX_COORDINATE);
}

bool draft_check_parts(draft *self, size_t parts) {
    return parts <= MAX_PARTS ||
           report_error(self->said, NULL,
                        "it is too detailed: it needs %zu or more circles, convex pieces and edges, and a "
                        "world holds %d. Select less, or divide the map",
                        parts, MAX_PARTS);
}

bool draft_refuse_property(draft *self, const subject *it, const fault *why) {
    return report_error(self->said, it, "property %s", fault_describe(why).text);
}

void draft_add_properties(draft *self, const subject *it, json_t *holder, json_t *properties) {
    size_t most = it ? MAX_BODY_PROPERTIES : MAX_WORLD_PROPERTIES;
    json_t *kept = json_object(), *value;
    const char *name;
    json_object_foreach (properties, name, value) {
        if (!name[0] || strlen(name) > MAX_PROPERTY_NAME || !text_is_printable(name))
            report_note(self->said, it, "left out a property whose name is not 1 to %d printable bytes",
                        MAX_PROPERTY_NAME);
        else if (json_string_length(value) > MAX_PROPERTY_TEXT)
            report_note(self->said, it, "left out the property %s, which is over %d bytes", name,
                        MAX_PROPERTY_TEXT);
        else if (json_object_size(kept) == most)
            report_note(self->said, it, "left out the property %s, since there can be only %zu", name, most);
        else
            json_object_set(kept, name, value);
    }
    if (json_object_size(kept) > 0)
        json_object_set(holder, "properties", kept);
    json_decref(kept);
    json_decref(properties);
}
