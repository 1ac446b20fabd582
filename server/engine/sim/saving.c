#include "saving.h"

#include "checks.h"
#include "message.h"

double saving_clamp(double value, double bound) {
    return isnan(value) ? 0 : clamp(value, -bound, bound) + 0.0; // -0 + 0 is 0, as encoding has it.
}

void *saving_unpack(const ProtobufCMessageDescriptor *type, ProtobufCBinaryData bytes, arena *memory,
                    fault *why) {
    ProtobufCMessage *message = message_decode_stored(type, bytes.data, bytes.len, memory, why);
    return message && message_sanitize(message, why) ? message : NULL;
}

body *saving_body(const sim *world, uint32_t id, const char *path, fault *why) {
    pb_ref ref = ref_to_id(id);
    return body_find(world, &ref, path, why);
}

static double within(const binding *which, double value) {
    return clamp(isnan(value) ? 0 : value, which->lowest, which->highest);
}

static vec2 both_within(const binding *which, vec2 v) {
    return vec2_of(within(which, v.x), within(which, v.y));
}

void bindings_save(const binding *table, size_t count, const void *record, void *message, arena *memory) {
    for (const binding *each = table; each < table + count; each++) {
        const void *from = (const char *)record + each->member;
        void *to = (char *)message + each->field;
        switch (each->type) {
        case BOUND_BOOL:
            *(protobuf_c_boolean *)to = *(const bool *)from;
            break;
        case BOUND_INT:
            *(int32_t *)to = *(const int *)from;
            break;
        case BOUND_DOUBLE:
            *(double *)to = within(each, *(const double *)from);
            break;
        case BOUND_VEC2:
            *(pb_vec2 **)to = vec2_in(memory, both_within(each, *(const vec2 *)from));
            break;
        }
    }
}

void bindings_restore(const binding *table, size_t count, const void *message, void *record) {
    for (const binding *each = table; each < table + count; each++) {
        const void *from = (const char *)message + each->field;
        void *to = (char *)record + each->member;
        switch (each->type) {
        case BOUND_BOOL:
            *(bool *)to = *(const protobuf_c_boolean *)from;
            break;
        case BOUND_INT:
            *(int *)to = (int)within(each, *(const int32_t *)from);
            break;
        case BOUND_DOUBLE:
            *(double *)to = within(each, *(const double *)from);
            break;
        case BOUND_VEC2:
            *(vec2 *)to = both_within(each, vec2_from(*(pb_vec2 *const *)from));
            break;
        }
    }
}
