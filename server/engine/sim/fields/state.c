#include "state.h"

#include <string.h>

double state_clamp(double value, double bound) {
    return isnan(value) ? 0 : clamp(value, -bound, bound) + 0.0; // -0 + 0 is 0, as encoding has it.
}

void *state_unpack(const ProtobufCMessageDescriptor *type, ProtobufCBinaryData bytes, arena *memory,
                   fault *why) {
    ProtobufCMessage *message = message_decode_stored(type, bytes.data, bytes.len, memory, why);
    return message && message_sanitize(message, why) ? message : NULL;
}

static double within(const state_field *row, double value) {
    return clamp(isnan(value) ? 0 : value, row->lowest, row->highest) + 0.0;
}

static vec2 both_within(const state_field *row, vec2 v) {
    return vec2_of(within(row, v.x), within(row, v.y));
}

static void save(const state_field *row, const char *record, size_t index, char *message, arena *memory) {
    for (; row->type != STATE_END; row++) {
        const void *from = record + row->member + index * row->stride;
        void *to = message + row->field;
        switch (row->field ? row->type : STATE_END) {
        case STATE_BOOL:
            *(protobuf_c_boolean *)to = *(const bool *)from;
            break;
        case STATE_INT:
            *(int32_t *)to = *(const int *)from;
            break;
        case STATE_DOUBLE:
            *(double *)to = within(row, *(const double *)from);
            break;
        case STATE_VEC2:
            *(pb_vec2 **)to = vec2_in(memory, both_within(row, *(const vec2 *)from));
            break;
        case STATE_GROUP:
            if (row->counter) {
                *(size_t *)(void *)(message + row->counter) = row->count;
                to = *(void **)to = arena_alloc(memory, row->count * sizeof(void *));
            }
            for (size_t i = 0; i < row->count; i++)
                save(row->group, from, i, ((void **)to)[i] = message_create(row->message, memory), memory);
            break;
        default:
            break;
        }
    }
}

static void restore(const state_field *row, char *record, size_t index, const char *message) {
    for (; message && row->type != STATE_END; row++) {
        const void *from = message + row->field;
        void *to = record + row->member + index * row->stride;
        switch (row->field ? row->type : STATE_END) {
        case STATE_BOOL:
            *(bool *)to = *(const protobuf_c_boolean *)from;
            break;
        case STATE_INT:
            *(int *)to = (int)within(row, *(const int32_t *)from);
            break;
        case STATE_DOUBLE:
            *(double *)to = within(row, *(const double *)from);
            break;
        case STATE_VEC2:
            *(vec2 *)to = both_within(row, vec2_from(*(pb_vec2 *const *)from));
            break;
        case STATE_GROUP: {
            size_t saved = row->counter ? *(const size_t *)(const void *)(message + row->counter) : 1;
            void *const *parts = row->counter ? *(void **const *)from : from;
            for (size_t i = 0; i < row->count && i < saved; i++)
                restore(row->group, to, i, parts[i]);
            break;
        }
        default:
            break;
        }
    }
}

uint64_t state_hash_word(uint64_t hash, uint32_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static uint64_t hash_number(uint64_t hash, const state_field *row, double value) {
    float rounded = wire_float(within(row, value));
    uint32_t word;
    memcpy(&word, &rounded, sizeof word);
    return state_hash_word(hash, word);
}

static uint64_t hash_fields(const state_field *row, const char *record, size_t index, uint64_t hash) {
    for (; row->type != STATE_END; row++) {
        const void *value = record + row->member + index * row->stride;
        switch (row->type) {
        case STATE_INT:
            hash = state_hash_word(hash, *(const unsigned *)value);
            break;
        case STATE_DOUBLE:
            hash = hash_number(hash, row, *(const double *)value);
            break;
        case STATE_VEC2:
            hash =
                hash_number(hash_number(hash, row, ((const vec2 *)value)->x), row, ((const vec2 *)value)->y);
            break;
        case STATE_GROUP:
            for (size_t i = 0; i < row->count; i++)
                hash = hash_fields(row->group, value, i, hash);
            break;
        default:
            hash = state_hash_word(hash, *(const bool *)value);
            if (row->type == STATE_GATE && !*(const bool *)value)
                return hash;
        }
    }
    return hash;
}

void state_save(const state_field *table, const void *record, void *message, arena *memory) {
    save(table, record, 0, message, memory);
}

void state_restore(const state_field *table, void *record, const void *message) {
    restore(table, record, 0, message);
}

uint64_t state_hash(const state_field *table, const void *record, uint64_t hash) {
    return hash_fields(table, record, 0, hash);
}
