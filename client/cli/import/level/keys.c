#include "keys.h"

#include "bounds.h"
#include "json_map.h"
#include "message.h"
#include "roles.h"
#include "spelling.h"

#include <string.h>

#define DIGITS 1e6

// A message whose fields properties can set.
typedef struct {
    const ProtobufCMessageDescriptor *type;
    const char *ignored;  // the fields that no property sets, each between spaces
    const char *switches; // the messages that true adds and false removes, likewise
    struct {
        const char *property, *field;
    } alias;
} target;

static const target shape_target = {&pb_shape_descriptor,
                                    " box circle polygon segment chain capsule sensor one_way ",
                                    "",
                                    {"bounce", "restitution"}};
static const target body_target = {
    &pb_body_descriptor, " name type position angle shapes ", " character ", {"bodyType", "type"}};
static const target joint_target = {&pb_joint_descriptor,
                                    " name body_a body_b collide_connected distance weld wheel motor ",
                                    " revolute prismatic ",
                                    {"", ""}};
static const target scene_target = {&pb_scene_descriptor, "", "", {"", ""}};

static bool is_among(const char *names, const ProtobufCFieldDescriptor *field) {
    char word[sizeof(spelling)];
    snprintf(word, sizeof word, " %s ", field->name);
    return strstr(names, word) != NULL;
}

// Looks up the part of the name that is ahead of any dot.
static const ProtobufCFieldDescriptor *find_field(const ProtobufCMessageDescriptor *type, const char *name) {
    spelling head;
    snprintf(head.text, sizeof head.text, "%.*s", (int)strcspn(name, "."), name);
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        if (spelling_matches(head.text, field->name) && field->label != PROTOBUF_C_LABEL_REPEATED &&
            (field->type == PROTOBUF_C_TYPE_MESSAGE || !strchr(name, '.')))
            return field;
    }
    return NULL;
}

static bool is_count(json_t *value) {
    if (json_is_string(value))
        return json_string_length(value) > 0 &&
               strspn(json_string_value(value), "0123456789") == json_string_length(value);
    return json_is_number(value) && json_number_value(value) >= 0 &&
           json_number_value(value) == round(json_number_value(value));
}

// Returns the field that a property sets. A game's own "velocity" or "gravity", a plain number, sets none.
// Nor does a "team" such as "red", or a "lifetime" of 2.5.
static const ProtobufCFieldDescriptor *find_key(const target *to, const char *name, json_t *value) {
    if (spelling_matches(name, to->alias.property))
        return find_field(to->type, to->alias.field);
    const ProtobufCFieldDescriptor *field = find_field(to->type, name);
    if (!field || (is_among(" team lifetime ", field) && !is_count(value)))
        return NULL;
    bool is_switch = is_among(to->switches, field) && (property_is_true(value) || property_is_false(value));
    bool fits =
        field->type != PROTOBUF_C_TYPE_MESSAGE || strchr(name, '.') || json_is_object(value) || is_switch;
    return fits && !is_among(to->ignored, field) ? field : NULL;
}

// Returns a new reference. A map's numbers are all reals, and would be printed as in 120.0.
static json_t *plain_value(json_t *value) {
    double number = json_real_value(value);
    return json_is_real(value) && number == round(number) ? keys_number(number) : json_incref(value);
}

// Returns a new reference. A property is a string unless its author chose a type.
static json_t *typed_value(const ProtobufCFieldDescriptor *field, json_t *value) {
    if (field->type == PROTOBUF_C_TYPE_BOOL && (property_is_true(value) || property_is_false(value)))
        return json_boolean(property_is_true(value));
    json_t *parsed = field->type != PROTOBUF_C_TYPE_STRING && json_is_string(value)
                         ? json_loads(json_string_value(value), JSON_DECODE_ANY, NULL)
                         : NULL;
    return parsed ? parsed : plain_value(value);
}

static void set_field(json_t *keys, const ProtobufCFieldDescriptor *field, const char *name, json_t *value);

// A name that is no field is kept, for the schema's reader to refuse.
static void set_member(json_t *keys, const ProtobufCMessageDescriptor *type, const char *name,
                       json_t *value) {
    const ProtobufCFieldDescriptor *field = find_field(type, name);
    if (field && (field->type != PROTOBUF_C_TYPE_MESSAGE || strchr(name, '.') || json_is_object(value)))
        set_field(keys, field, name, value);
    else
        json_object_set(keys, name, value);
}

static void set_field(json_t *keys, const ProtobufCFieldDescriptor *field, const char *name, json_t *value) {
    spelling key = spelling_of_field(field);
    if (field->type != PROTOBUF_C_TYPE_MESSAGE) {
        json_object_set_new(keys, key.text, typed_value(field, value));
        return;
    }
    if (!json_is_object(json_object_get(keys, key.text)))
        json_object_set_new(keys, key.text, json_object());
    json_t *inner = json_object_get(keys, key.text), *member;
    const char *dot = strchr(name, '.');
    if (dot) {
        set_member(inner, field->descriptor, dot + 1, value);
        return;
    }
    json_object_foreach (value, name, member)
        set_member(inner, field->descriptor, name, member);
}

static json_t *set_keys(json_t *keys, const target *to, const tiled_tags *tags) {
    const char *name;
    json_t *value;
    json_object_foreach (tags->properties, name, value) {
        const ProtobufCFieldDescriptor *field = find_key(to, name, value);
        if (field)
            set_field(keys, field, name, value);
    }
    return keys;
}

static size_t count_tags(const subject *it) {
    size_t count = 0;
    while (subject_tags(it, count))
        count++;
    return count;
}

// The nearest value of each comes last, and so stands.
static json_t *inherit_keys(const target *to, const subject *it) {
    json_t *keys = json_object();
    for (size_t i = count_tags(it); i-- > 0;)
        set_keys(keys, to, subject_tags(it, i));
    for (unsigned i = 0; i < to->type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &to->type->fields[i];
        if (is_among(to->switches, field) && property_is_false(subject_property(it, field->name, false)))
            json_object_del(keys, spelling_of_field(field).text);
    }
    return keys;
}

static bool check_range(double value, double least, double most, const char *key, fault *why) {
    return value == 0 || (value >= least && value <= most) ||
           fault_invalid(why, key, "must be %g to %g, got %g", least, most, value);
}

static bool check_material(const pb_shape *shape, fault *why) {
    return check_range(shape->density, MIN_DENSITY, MAX_DENSITY, "density", why) &&
           check_range(shape->friction, 0, MAX_FRICTION, "friction", why) &&
           check_range(shape->restitution, 0, 1, "restitution", why);
}

// Takes the reference, and returns it or NULL.
static json_t *checked(json_t *keys, const target *to, fault *why) {
    arena memory = {0};
    void *message = json_map_read(to->type, keys, &memory, why);
    bool valid =
        message && message_sanitize(message, why) && (to != &shape_target || check_material(message, why));
    arena_free(&memory);
    if (valid)
        return keys;
    if (to == &body_target && strcmp(why->path, to->alias.field) == 0)
        snprintf(why->path, sizeof why->path, "%s", to->alias.property);
    json_decref(keys);
    return NULL;
}

json_t *keys_of_shape(const subject *it, fault *why) {
    return checked(inherit_keys(&shape_target, it), &shape_target, why);
}

json_t *keys_of_body(const subject *it, fault *why) {
    return checked(inherit_keys(&body_target, it), &body_target, why);
}

json_t *keys_of_joint(const subject *it, fault *why) {
    return checked(inherit_keys(&joint_target, it), &joint_target, why);
}

json_t *keys_of_scene(const tiled_map *map, fault *why) {
    json_t *keys = json_pack("{s{sf}}", "gravity", "y", -9.8);
    return checked(set_keys(keys, &scene_target, &map->tags), &scene_target, why);
}

static void keep_own(json_t *rest, const char *name, json_t *value) {
    if (json_is_object(value)) {
        const char *key;
        json_t *member;
        json_object_foreach (value, key, member) {
            json_t *dotted = json_sprintf("%s.%s", name, key);
            keep_own(rest, json_string_value(dotted), member);
            json_decref(dotted);
        }
    } else if (json_is_number(value) || json_is_string(value) || json_is_boolean(value)) {
        json_object_set_new(rest, name, plain_value(value));
    }
}

static bool is_for_the_import(const char *name, json_t *value) {
    bool is_of_lift = spelling_matches(name, "liftX") || spelling_matches(name, "liftY") ||
                      spelling_matches(name, "liftPeriod");
    return find_key(&body_target, name, value) || find_key(&shape_target, name, value) ||
           find_key(&joint_target, name, value) || roles_heed(name) || is_of_lift;
}

json_t *keys_left_over(const subject *it) {
    json_t *rest = json_object(), *value;
    if (subject_class(it)[0])
        json_object_set_new(rest, "class", json_string(subject_class(it)));
    for (size_t i = count_tags(it); i-- > 0;) {
        const char *name;
        json_object_foreach (subject_tags(it, i)->properties, name, value) {
            if (!is_for_the_import(name, value))
                keep_own(rest, name, value);
        }
    }
    return rest;
}

json_t *keys_left_over_on_map(const tiled_map *map) {
    json_t *rest = json_object(), *value;
    const char *name;
    json_object_foreach (map->tags.properties, name, value) {
        if (!find_key(&scene_target, name, value))
            keep_own(rest, name, value);
    }
    return rest;
}

json_t *keys_number(double value) {
    if (fabs(value) > MAX_LIMIT)
        return json_real(value);
    value = round(value * DIGITS) / DIGITS;
    return value == round(value) ? json_integer((json_int_t)value) : json_real(value);
}

json_t *keys_vector(point value) {
    return json_pack("{soso}", "x", keys_number(value.x), "y", keys_number(value.y));
}
