#include "mutation.h"

#include "alloc.h"
#include "bounds.h"
#include "message.h"
#include "prng.h"
#include "vec2.h"

#include <math.h>
#include <string.h>

#include <float.h>

#define ANY_OF(self, array) (array)[prng_below(&(self)->random, COUNT_OF(array))]

static bool one_in(mutation *self, unsigned odds) {
    return prng_below(&self->random, odds) == 0;
}

static double any_number(mutation *self) {
    static const double edges[] = {
        0,           1,           M_PI,      M_PI_2,    MAX_COORDINATE, MIN_RADIUS, MAX_RADIUS, MIN_EDGE,
        MIN_DENSITY, MAX_DENSITY, MIN_LIMIT, MAX_LIMIT, MIN_THICKNESS,  MAX_GRIP,   MAX_ANGLE,  MAX_AREA_SIDE,
        FLT_EPSILON, FLT_MIN,     FLT_MAX,   DBL_MIN,   DBL_TRUE_MIN,   DBL_MAX};
    double size = one_in(self, 4)   ? ANY_OF(self, edges)
                  : one_in(self, 4) ? prng_log_uniform(&self->random, 1e-6, 1e6)
                                    : prng_log_uniform(&self->random, 0.1, 10);
    return one_in(self, 5) ? -size : size;
}

// Small ones are the ids of things that exist, and ticks that will come.
static uint32_t any_count(mutation *self) {
    static const uint32_t edges[] = {0,          MIN_TICK_RATE,  MAX_TICK_RATE, MAX_ITERATIONS, 1000,
                                     UINT16_MAX, UINT16_MAX + 1, INT32_MAX,     INT32_MAX + 1u, UINT32_MAX};
    if (one_in(self, 12))
        return ANY_OF(self, edges);
    return (uint32_t)prng_log_uniform(&self->random, 1, one_in(self, 6) ? 40 : 7);
}

static unsigned oneof_size(const ProtobufCMessageDescriptor *type, const ProtobufCFieldDescriptor *member) {
    unsigned size = 0;
    for (const ProtobufCFieldDescriptor *field = type->fields; field < type->fields + type->n_fields; field++)
        size += field->quantifier_offset == member->quantifier_offset;
    return size;
}

static bool is_choice(const ProtobufCMessageDescriptor *type, const ProtobufCFieldDescriptor *field) {
    return field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF && oneof_size(type, field) > 1;
}

// Of a choice, one member is always there. So is what a request is about, and a message with few fields
// tends to need them all.
static bool is_wanted(mutation *self, const ProtobufCMessage *message,
                      const ProtobufCFieldDescriptor *field) {
    const ProtobufCMessageDescriptor *type = message->descriptor;
    if (is_choice(type, field))
        return *(const uint32_t *)((const char *)message + field->quantifier_offset) == 0 ||
               one_in(self, type == &pb_ref_descriptor ? 16 : oneof_size(type, field));
    if (field->descriptor == &pb_ref_descriptor || type->n_fields <= 4)
        return !one_in(self, 8);
    return one_in(self, field->label == PROTOBUF_C_LABEL_REPEATED ? 2 : 1 + type->n_fields / 3);
}

static ProtobufCMessage *any_message(mutation *self, const ProtobufCMessageDescriptor *type) {
    ProtobufCMessage *message = message_create(type, self->memory);
    for (unsigned i = 0; i < type->n_fields; i++) {
        if (is_wanted(self, message, &type->fields[i]))
            mutation_invent(self, message, &type->fields[i]);
    }
    return message;
}

static void invent_value(mutation *self, const ProtobufCFieldDescriptor *field, void *value) {
    static const char *const names[] = {"", "", "", "a", "b", "c", "car", "not a name"};
    const ProtobufCEnumDescriptor *choices = field->descriptor;
    switch (field->type) {
    case PROTOBUF_C_TYPE_DOUBLE:
        *(double *)value = any_number(self);
        break;
    case PROTOBUF_C_TYPE_FLOAT:
        *(float *)value = one_in(self, 20) ? NAN : (float)clamp(any_number(self), -FLT_MAX, FLT_MAX);
        break;
    case PROTOBUF_C_TYPE_UINT64:
        *(uint64_t *)value = any_count(self);
        break;
    case PROTOBUF_C_TYPE_BOOL:
        *(protobuf_c_boolean *)value = one_in(self, 2);
        break;
    case PROTOBUF_C_TYPE_ENUM:
        *(int *)value = choices->values[prng_below(&self->random, choices->n_values)].value;
        break;
    case PROTOBUF_C_TYPE_STRING:
        *(const char **)value = ANY_OF(self, names);
        break;
    case PROTOBUF_C_TYPE_BYTES:
        *(ProtobufCBinaryData *)value = (ProtobufCBinaryData){0};
        break;
    case PROTOBUF_C_TYPE_MESSAGE:
        *(ProtobufCMessage **)value = any_message(self, field->descriptor);
        break;
    default:
        *(uint32_t *)value = any_count(self);
    }
}

// Adds one to three values to a list.
static void extend(mutation *self, ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    field_values old = field_values_of(message, field);
    size_t size = field_value_size(field), count = old.count + 1 + prng_below(&self->random, 3);
    char *items = arena_alloc(self->memory, count * size);
    if (old.count > 0)
        memcpy(items, old.first, old.count * size);
    for (size_t i = old.count; i < count; i++)
        invent_value(self, field, items + i * size);
    *(char **)((char *)message + field->offset) = items;
    *(size_t *)((char *)message + field->quantifier_offset) = count;
}

void mutation_invent(mutation *self, ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        extend(self, message, field);
        return;
    }
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        *(uint32_t *)((char *)message + field->quantifier_offset) = field->id;
    invent_value(self, field, (char *)message + field->offset);
}

// The field must have a value. A list loses its last.
static void clear(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    void *value = (char *)message + field->offset, *quantifier = (char *)message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        --*(size_t *)quantifier;
    else if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        *(uint32_t *)quantifier = 0;
    else if (field->type == PROTOBUF_C_TYPE_STRING)
        *(const char **)value = "";
    else
        memset(value, 0, field_value_size(field));
}

// One that has a value is the likelier, as most of a message is inside those.
static const ProtobufCFieldDescriptor *any_field(mutation *self, const ProtobufCMessage *message) {
    const ProtobufCMessageDescriptor *type = message->descriptor;
    for (;;) {
        const ProtobufCFieldDescriptor *field = &type->fields[prng_below(&self->random, type->n_fields)];
        if (field_values_of(message, field).count > 0 || one_in(self, 3))
            return field;
    }
}

void mutation_tweak(mutation *self, ProtobufCMessage *message) {
    if (message->descriptor->n_fields == 0)
        return;
    const ProtobufCFieldDescriptor *field = any_field(self, message);
    field_values values = field_values_of(message, field);
    if (values.count == 0 || one_in(self, 8)) {
        mutation_invent(self, message, field);
        return;
    }
    void *value = values.first + prng_below(&self->random, (unsigned)values.count) * field_value_size(field);
    if (one_in(self, 12))
        clear(message, field);
    else if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        mutation_tweak(self, *(ProtobufCMessage **)value);
    else
        invent_value(self, field, value);
}
