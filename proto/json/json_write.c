#include "json_map.h"

#include "base64.h"
#include "message.h"
#include "spelling.h"

#include <float.h>
#include <math.h>
#include <unistd.h>

static json_t *write_double(double value) {
    if (isfinite(value))
        return json_real(value + 0.0); // -0 + 0 is 0.
    return json_string(isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
}

json_t *json_map_float(float value) {
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        if (strtof(text, NULL) == value)
            break;
    }
    return write_double(strtod(text, NULL));
}

static json_t *write_enum(const ProtobufCEnumDescriptor *type, int number) {
    const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value(type, number);
    return value ? json_string(spelling_of_value(type, value).text) : json_integer(number);
}

static json_t *write_bytes(const ProtobufCBinaryData *bytes) {
    buffer text = {0};
    base64_encode(&text, bytes->data, bytes->len);
    json_t *json = json_stringn((const char *)text.data, text.size);
    buffer_free(&text);
    return json;
}

static json_t *write_value(const ProtobufCFieldDescriptor *field, const void *value) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_DOUBLE:
        return write_double(*(const double *)value);
    case PROTOBUF_C_TYPE_FLOAT:
        return json_map_float(*(const float *)value);
    case PROTOBUF_C_TYPE_UINT32:
        return json_integer(*(const uint32_t *)value);
    case PROTOBUF_C_TYPE_SINT32:
        return json_integer(*(const int32_t *)value);
    case PROTOBUF_C_TYPE_UINT64:
        return json_integer((json_int_t)(*(const uint64_t *)value));
    case PROTOBUF_C_TYPE_BOOL:
        return json_boolean(*(const protobuf_c_boolean *)value);
    case PROTOBUF_C_TYPE_ENUM:
        return write_enum(field->descriptor, *(const int *)value);
    case PROTOBUF_C_TYPE_STRING:
        return json_string(*(char *const *)value);
    case PROTOBUF_C_TYPE_BYTES:
        return write_bytes(value);
    case PROTOBUF_C_TYPE_MESSAGE:
        return json_map_write(*(ProtobufCMessage *const *)value);
    default: // The schema has no other types, as a test checks.
        return json_null();
    }
}

json_t *json_map_write(const ProtobufCMessage *message) {
    const ProtobufCMessageDescriptor *type = message->descriptor;
    if (type == &pb_ref_descriptor) {
        const pb_ref *ref = (const pb_ref *)message;
        return ref->by_case == PB_REF_BY_NAME ? json_string(ref->name) : json_integer(ref->id);
    }

    json_t *object = json_object();
    for (unsigned index = 0; index < type->n_fields; index++) {
        const ProtobufCFieldDescriptor *field = &type->fields[index];
        field_values values = field_values_of(message, field);
        json_t *json = NULL;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            json = json_array();
            for (size_t i = 0; i < values.count; i++)
                json_array_append_new(json, write_value(field, values.first + i * field_value_size(field)));
        } else if (values.count > 0) {
            json = write_value(field, values.first);
        }
        if (json)
            json_object_set_new(object, spelling_of_field(field).text, json);
    }
    return object;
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
    return object;
}

json_t *json_map_write_state(uint64_t tick, json_t *bodies, json_t *events) {
    return json_pack("{sI so so}", "tick", (json_int_t)tick, "bodies", bodies, "events", events);
}

bool json_map_print(FILE *out, json_t *json) {
    // DBL_DIG digits give back any number that a person typed, without a tail of nines.
    size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG);
    // JSON lets U+0080 to U+009F stand unescaped, and a terminal would obey them.
    json_dumpf(json, out, isatty(fileno(out)) ? flags | JSON_ENSURE_ASCII : flags);
    json_decref(json);
    fputc('\n', out);
    return !ferror(out);
}
