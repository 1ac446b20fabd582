// The parts that requests are built from.

#pragma once

#include "raw.h"

// These set an optional field, unless the value is zero or the pointer NULL.
#define SET_IF_NONZERO(message, field, value) ((value) != 0 ? (void)PB_SET(message, field, value) : (void)0)
#define SET_IF_GIVEN(message, field, pointer) ((pointer) ? (void)PB_SET(message, field, *(pointer)) : (void)0)

// These fill in storage that the caller supplies, and return it or NULL for "absent".
pb_ref *build_ref(pb_ref *out, detent_ref ref);
pb_vec2 *build_vec2(pb_vec2 *out, const detent_vec2 *vector);
pb_vec2 *build_direction(pb_vec2 *out, detent_vec2 direction); // (0, 0) is absent

// Returns a list that lives in `memory`. It leaves out the absent ones, and `*count` follows.
pb_ref **build_refs(const detent_ref *refs, size_t *count, arena *memory);

// The two commonest, in storage that lasts until the end of the block.
#define REF(given) build_ref(PB_NEW(ref), given)
#define VEC2(given) build_vec2(PB_NEW(vec2), given)

// The route of a request that takes only a world's name, which may be NULL.
#define IN_WORLD(name) (&(detent_route){.world = (name)})

// Returns a message that lives in `memory`, or NULL with the client's last error set. `field` is where the
// message goes in a request, so that its paths read like the server's, or empty if it is the whole of one.
void *build_from_json(detent_client *client, const ProtobufCMessageDescriptor *type, const char *json,
                      const char *field, arena *memory);
