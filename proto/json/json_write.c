#include "json_map.h"

#include "base64.h"
#include "message.h"
#include "spelling.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

typedef enum { SHORT, CANONICAL } style;

static json_t *write_double(double value) {
    if (isfinite(value))
        return json_real(value + 0.0); // -0 + 0 is 0.
    return json_string(isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
}

// Rules read many floats, and printf is slow. In this range each power of ten is exact, so arithmetic will
// do.
double json_map_shorten(float value) {
    if (fabsf(value) >= 1e-13 && fabsf(value) < 1e6) {
        double scale = 1;
        while (fabs(value * scale) < 1e5 || (float)(rint(value * scale) / scale) != value)
            scale *= 10;
        return rint(value * scale) / scale;
    }
    if (value == 0)
        return 0;
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        if (strtof(text, NULL) == value)
            break;
    }
    return strtod(text, NULL);
}

json_t *json_map_float(float value) {
    return write_double(json_map_shorten(value));
}

static json_t *write_enum(const ProtobufCEnumDescriptor *type, int number, style form) {
    const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value(type, number);
    if (!value)
        return json_integer(number);
    return json_string(form == CANONICAL ? value->name : spelling_of_value(type, value).text);
}

static json_t *write_bytes(const ProtobufCBinaryData *bytes) {
    buffer text = {0};
    base64_encode(&text, bytes->data, bytes->len);
    json_t *json = json_stringn((const char *)text.data, text.size);
    buffer_free(&text);
    return json;
}

static json_t *write_message(const ProtobufCMessage *message, style form);

static json_t *write_value(const ProtobufCFieldDescriptor *field, const void *value, style form) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_DOUBLE:
        return write_double(*(const double *)value);
    case PROTOBUF_C_TYPE_FLOAT:
        return json_map_float(*(const float *)value);
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        return json_integer(*(const uint32_t *)value);
    case PROTOBUF_C_TYPE_SINT32:
        return json_integer(*(const int32_t *)value);
    case PROTOBUF_C_TYPE_UINT64:
        return form == CANONICAL ? json_sprintf("%" PRIu64, *(const uint64_t *)value)
                                 : json_integer((json_int_t)(*(const uint64_t *)value));
    case PROTOBUF_C_TYPE_BOOL:
        return json_boolean(*(const protobuf_c_boolean *)value);
    case PROTOBUF_C_TYPE_ENUM:
        return write_enum(field->descriptor, *(const int *)value, form);
    case PROTOBUF_C_TYPE_STRING:
        return json_string(*(char *const *)value);
    case PROTOBUF_C_TYPE_BYTES:
        return write_bytes(value);
    case PROTOBUF_C_TYPE_MESSAGE:
        return write_message(*(ProtobufCMessage *const *)value, form);
    default: // The schema has no other types, as a test checks.
        return json_null();
    }
}

// Whether the field says anything that its absence would not.
static bool is_set(const ProtobufCFieldDescriptor *field, field_values values) {
    static const char zeros[sizeof(uint64_t)];
    if (values.count == 0 || field->label == PROTOBUF_C_LABEL_REPEATED ||
        field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        return values.count > 0;
    const void *value = values.first;
    if (field->type == PROTOBUF_C_TYPE_STRING)
        return *(char *const *)value && **(char *const *)value;
    if (field->type == PROTOBUF_C_TYPE_BYTES)
        return ((const ProtobufCBinaryData *)value)->len > 0;
    return memcmp(value, zeros, field_value_size(field)) != 0;
}

json_t *json_map_property(const pb_property_value *value) {
    switch (value ? value->kind_case : PB_PROPERTY_VALUE_KIND_NOT_SET) {
    case PB_PROPERTY_VALUE_KIND_NUMBER: {
        bool whole = value->number == floor(value->number) && fabs(value->number) < 1e15;
        return whole ? json_integer((json_int_t)value->number) : write_double(value->number);
    }
    case PB_PROPERTY_VALUE_KIND_BOOLEAN:
        return json_boolean(value->boolean);
    case PB_PROPERTY_VALUE_KIND_TEXT:
        return json_string(value->text);
    default:
        return json_null();
    }
}

static json_t *write_map(const ProtobufCMessageDescriptor *type, field_values entries, style form) {
    json_t *object = json_object();
    for (size_t i = 0; i < entries.count; i++) {
        const ProtobufCMessage *entry = ((ProtobufCMessage *const *)(const void *)entries.first)[i];
        field_values key = field_values_of(entry, &type->fields[0]),
                     value = field_values_of(entry, &type->fields[1]);
        json_object_set_new(object, *(char *const *)(const void *)key.first,
                            value.count ? write_value(&type->fields[1], value.first, form) : json_object());
    }
    return object;
}

static json_t *write_message(const ProtobufCMessage *message, style form) {
    const ProtobufCMessageDescriptor *type = message->descriptor;
    if (type == &pb_ref_descriptor && form == SHORT) {
        const pb_ref *ref = (const pb_ref *)message;
        return ref->by_case == PB_REF_BY_NAME ? json_string(ref->name) : json_integer(ref->id);
    }
    if (type == &pb_property_value_descriptor && form == SHORT)
        return json_map_property((const pb_property_value *)message);

    json_t *object = json_object();
    for (unsigned index = 0; index < type->n_fields; index++) {
        const ProtobufCFieldDescriptor *field = &type->fields[index];
        field_values values = field_values_of(message, field);
        if (form == CANONICAL && !is_set(field, values))
            continue;
        json_t *json = NULL;
        if (field_is_map(field)) {
            json = write_map(field->descriptor, values, form);
        } else if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            json = json_array();
            for (size_t i = 0; i < values.count; i++)
                json_array_append_new(json,
                                      write_value(field, values.first + i * field_value_size(field), form));
        } else if (values.count > 0) {
            json = write_value(field, values.first, form);
        }
        if (json)
            json_object_set_new(object, spelling_of_field(field).text, json);
    }
    return object;
}

json_t *json_map_write(const ProtobufCMessage *message) {
    return write_message(message, SHORT);
}

json_t *json_map_write_canonical(const ProtobufCMessage *message) {
    return write_message(message, CANONICAL);
}

static json_t *write_pair(float x, float y) {
    return json_pack("{so so}", "x", json_map_float(x), "y", json_map_float(y));
}

json_t *json_map_write_body(const json_map_body *body) {
    json_t *object = json_object();
    json_object_set_new(object, "id", json_integer(body->id));
    json_object_set_new(object, "name", json_string(body->name));
    json_object_set_new(object, "position", write_pair(body->x, body->y));
    json_object_set_new(object, "angle", json_map_float(body->angle));
    json_object_set_new(object, "velocity", write_pair(body->velocity_x, body->velocity_y));
    json_object_set_new(object, "angularVelocity", json_map_float(body->angular_velocity));
    json_object_set_new(object, "asleep", json_boolean(body->asleep));
    if (body->vehicle)
        json_object_set_new(object, "vehicle", json_map_write(&body->vehicle->base));
    if (body->character)
        json_object_set_new(object, "character",
                            json_pack("{sb sI}", "grounded", body->character->grounded, "ground",
                                      (json_int_t)body->character->ground));
    if (body->properties)
        json_object_set_new(object, "properties", body->properties);
    return object;
}

json_t *json_map_write_state(uint64_t tick, json_t *bodies, json_t *events, json_t *properties) {
    return json_pack("{sI so so so*}", "tick", (json_int_t)tick, "bodies", bodies, "events", events,
                     "properties", properties);
}

static bool print_line(FILE *out, json_t *json, int digits) {
    size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION((size_t)digits);
    // JSON lets U+0080 to U+009F stand unescaped, and a terminal would obey them.
    json_dumpf(json, out, isatty(fileno(out)) ? flags | JSON_ENSURE_ASCII : flags);
    json_decref(json);
    fputc('\n', out);
    return !ferror(out);
}

bool json_map_print(FILE *out, json_t *json) {
    // DBL_DIG digits give back any number that a person typed, without a tail of nines.
    return print_line(out, json, DBL_DIG);
}

static bool reads_back(json_t *json, int digits) {
    char *text = json_dumps(json, JSON_ENCODE_ANY | JSON_REAL_PRECISION((size_t)digits));
    json_t *again = json_loads(text, JSON_DECODE_ANY, NULL);
    bool same = json_equal(json, again);
    json_decref(again);
    free(text);
    return same;
}

// Jansson has one precision for all the numbers in a line.
bool json_map_print_exact(FILE *out, json_t *json) {
    return print_line(out, json, reads_back(json, DBL_DIG) ? DBL_DIG : DBL_DECIMAL_DIG);
}
