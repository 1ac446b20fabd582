#include "json_map.h"

#include "base64.h"
#include "message.h"
#include "spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

// Above this a JSON number cannot hold every integer.
#define MAX_EXACT_INTEGER 9007199254740992.0

static bool mismatch(json_t *json, const char *expected, fault *why) {
    if (json_is_object(json) || json_is_array(json))
        return fault_invalid(why, "", "must be %s, got %s", expected,
                             json_is_array(json) ? "a list" : "an object");
    if (json_is_number(json))
        return fault_invalid(why, "", "must be %s, got %.15g", expected, json_number_value(json));
    char *text = json_dumps(json, JSON_ENCODE_ANY);
    fault_invalid(why, "", "must be %s, got %.80s", expected, text);
    free(text);
    return false;
}

// The mapping lets any number be written as a string.
static bool as_number(json_t *json, double *number) {
    const char *text = json_string_value(json);
    if (!text) {
        *number = json_number_value(json);
        return json_is_number(json);
    }
    if (strcmp(text, "NaN") == 0 || strcmp(text, "Infinity") == 0 || strcmp(text, "-Infinity") == 0) {
        *number = strtod(text, NULL);
        return true;
    }
    json_t *inner = json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    bool valid = json_is_number(inner);
    *number = json_number_value(inner);
    json_decref(inner);
    return valid;
}

static bool read_integer(json_t *json, double least, double most, double *number, fault *why) {
    if (!as_number(json, number) || *number != floor(*number))
        return mismatch(json, "a whole number", why);
    if (*number < least)
        return fault_invalid(why, "", "must be at least %.0f, got %.15g", least, *number);
    return *number <= most || fault_invalid(why, "", "must be at most %.0f, got %.15g", most, *number);
}

// A string of digits has all 64 bits, which a number would lose on its way through a double.
static bool read_uint64(json_t *json, uint64_t *result, fault *why) {
    const char *text = json_string_value(json);
    if (text && text[0] && !text[strspn(text, "0123456789")]) {
        errno = 0;
        *result = strtoumax(text, NULL, 10);
        return errno == 0 || mismatch(json, "at most 18446744073709551615", why);
    }
    double number;
    if (!read_integer(json, 0, MAX_EXACT_INTEGER, &number, why))
        return false;
    *result = (uint64_t)number;
    return true;
}

static bool read_float(json_t *json, float *result, fault *why) {
    double number;
    if (!as_number(json, &number))
        return mismatch(json, "a number", why);
    *result = (float)number;
    return isfinite(*result) || !isfinite(number) || mismatch(json, "within a float's range", why);
}

static void add_to_list(char *list, size_t capacity, spelling item) {
    size_t length = strlen(list);
    snprintf(list + length, capacity - length, "%s%s", length ? ", " : "one of ", item.text);
}

static bool read_enum(const ProtobufCEnumDescriptor *type, json_t *json, int *result, fault *why) {
    const char *typed = json_string_value(json);
    char choices[200] = "";
    for (unsigned i = 0; i < type->n_values; i++) {
        const ProtobufCEnumValue *value = &type->values[i];
        spelling name = spelling_of_value(type, value);
        *result = value->value;
        if (typed ? spelling_matches(typed, name.text) || spelling_matches(typed, value->name)
                  : json_is_number(json) && json_number_value(json) == value->value)
            return true;
        if (strcmp(name.text, "unspecified") != 0)
            add_to_list(choices, sizeof choices, name);
    }
    return mismatch(json, choices, why);
}

static bool read_bytes(json_t *json, ProtobufCBinaryData *bytes, arena *memory, fault *why) {
    bytes->data = arena_alloc(memory, json_string_length(json));
    return (json_is_string(json) && base64_decode(json_string_value(json), bytes->data, &bytes->len)) ||
           mismatch(json, "bytes in base64", why);
}

static bool read_value(const ProtobufCFieldDescriptor *field, json_t *json, void *value, arena *memory,
                       fault *why) {
    double number = 0;
    switch (field->type) {
    case PROTOBUF_C_TYPE_DOUBLE:
        return as_number(json, value) || mismatch(json, "a number", why);
    case PROTOBUF_C_TYPE_FLOAT:
        return read_float(json, value, why);
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        if (!read_integer(json, 0, UINT32_MAX, &number, why))
            return false;
        *(uint32_t *)value = (uint32_t)number;
        return true;
    case PROTOBUF_C_TYPE_SINT32:
        if (!read_integer(json, INT32_MIN, INT32_MAX, &number, why))
            return false;
        *(int32_t *)value = (int32_t)number;
        return true;
    case PROTOBUF_C_TYPE_UINT64:
        return read_uint64(json, value, why);
    case PROTOBUF_C_TYPE_BOOL:
        *(protobuf_c_boolean *)value = json_is_true(json);
        return json_is_boolean(json) || mismatch(json, "true or false", why);
    case PROTOBUF_C_TYPE_ENUM:
        return read_enum(field->descriptor, json, value, why);
    case PROTOBUF_C_TYPE_STRING:
        if (!json_is_string(json))
            return mismatch(json, "a string", why);
        *(char **)value = arena_copy(memory, json_string_value(json), json_string_length(json) + 1);
        return true;
    case PROTOBUF_C_TYPE_BYTES:
        return read_bytes(json, value, memory, why);
    case PROTOBUF_C_TYPE_MESSAGE:
        *(void **)value = json_map_read(field->descriptor, json, memory, why);
        return *(void **)value != NULL;
    default: // The schema has no other types, as a test checks.
        return fault_invalid(why, "", "cannot be read from JSON");
    }
}

static bool read_map(const ProtobufCMessageDescriptor *type, json_t *json, void **entries, arena *memory,
                     fault *why) {
    const char *key;
    json_t *value;
    json_object_foreach (json, key, value) {
        char *entry = *entries++ = message_create(type, memory);
        *(char **)(void *)(entry + type->fields[0].offset) = arena_copy(memory, key, strlen(key) + 1);
        if (!read_value(&type->fields[1], value, entry + type->fields[1].offset, memory, why))
            return fault_within(why, "%s", key);
    }
    return true;
}

static bool read_field(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field, json_t *json,
                       arena *memory, fault *why) {
    void *value = (char *)message + field->offset;
    void *quantifier = (char *)message + field->quantifier_offset;

    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        const ProtobufCFieldDescriptor *rival =
            protobuf_c_message_descriptor_get_field(message->descriptor, *(uint32_t *)quantifier);
        if (rival)
            return fault_invalid(why, "", "cannot be given together with \"%s\"",
                                 spelling_of_field(rival).text);
        *(uint32_t *)quantifier = field->id;
    }
    if (field->label != PROTOBUF_C_LABEL_REPEATED)
        return read_value(field, json, value, memory, why);

    bool is_map = field_is_map(field);
    if (is_map ? !json_is_object(json) : !json_is_array(json))
        return mismatch(json, is_map ? "an object" : "a list", why);
    size_t count = is_map ? json_object_size(json) : json_array_size(json), size = field_value_size(field);
    char *items = arena_alloc(memory, count * size);
    *(char **)value = items;
    *(size_t *)quantifier = count;
    if (is_map)
        return read_map(field->descriptor, json, (void *)items, memory, why);
    for (size_t i = 0; i < count; i++) {
        if (!read_value(field, json_array_get(json, i), items + i * size, memory, why))
            return fault_within(why, "[%zu]", i);
    }
    return true;
}

static const ProtobufCFieldDescriptor *find_field(const ProtobufCMessageDescriptor *type, const char *key,
                                                  fault *why) {
    for (unsigned i = 0; i < type->n_fields; i++) {
        if (spelling_matches(key, type->fields[i].name))
            return &type->fields[i];
    }
    spelling_guess guess = {.typed = key};
    char choices[sizeof why->message] = "";
    for (unsigned i = 0; i < type->n_fields; i++) {
        spelling name = spelling_of_field(&type->fields[i]);
        spelling_consider(&guess, name.text);
        add_to_list(choices, sizeof choices, name);
    }
    if (guess.best.text[0])
        fault_invalid(why, key, "unknown key; did you mean \"%s\"?", guess.best.text);
    else
        fault_invalid(why, key, "unknown key; expected %s", choices[0] ? choices : "none");
    return NULL;
}

static bool read_bare_property(ProtobufCMessage *message, json_t *json, arena *memory, fault *why) {
    if (json_is_array(json))
        return mismatch(json, "a number, a string, true or false", why);
    const char *kind = json_is_number(json) ? "number" : json_is_string(json) ? "text" : "boolean";
    return json_is_null(json) ||
           read_field(message, find_field(message->descriptor, kind, why), json, memory, why);
}

static bool read_object(ProtobufCMessage *message, json_t *json, arena *memory, fault *why) {
    const ProtobufCMessageDescriptor *type = message->descriptor;
    if (type == &pb_ref_descriptor && !json_is_object(json)) {
        if (!json_is_string(json) && !json_is_number(json))
            return mismatch(json, "a name or an id", why);
        return read_field(message, find_field(type, json_is_string(json) ? "name" : "id", why), json, memory,
                          why);
    }
    if (type == &pb_property_value_descriptor && !json_is_object(json))
        return read_bare_property(message, json, memory, why);
    if (!json_is_object(json))
        return mismatch(
            json, type == &pb_vec2_descriptor ? "an object such as {\"x\": 1, \"y\": 2}" : "an object", why);

    bool *seen = memset(arena_alloc(memory, type->n_fields), 0, type->n_fields);
    const char *key;
    json_t *value;
    json_object_foreach (json, key, value) {
        const ProtobufCFieldDescriptor *field = find_field(type, key, why);
        if (!field)
            return false;
        if (seen[field - type->fields])
            return fault_invalid(why, key, "is given twice");
        seen[field - type->fields] = true;
        if (!json_is_null(value) && !read_field(message, field, value, memory, why))
            return fault_within(why, "%s", spelling_of_field(field).text);
    }
    return true;
}

void *json_map_read(const ProtobufCMessageDescriptor *type, json_t *json, arena *memory, fault *why) {
    ProtobufCMessage *message = message_create(type, memory);
    return read_object(message, json, memory, why) ? message : NULL;
}
