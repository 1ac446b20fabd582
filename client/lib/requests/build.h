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

// As raw_read_sized, with the fault as the client's last error.
bool build_read_sized(detent_client *client, void *known, size_t known_size, const void *given);

// An updateBody, and room for what it points to.
typedef struct {
    pb_update_body message;
    pb_ref body;
    pb_limits limits;
    pb_filter filter;
} update_parts;

// `may` is NULL to give no player's limits.
pb_update_body *build_update(update_parts *parts, const detent_body_update *update,
                             const detent_player_limits *may);

// Adds the team, the visibility and `opaque`.
pb_update_body *build_sight(pb_update_body *out, const detent_sight_update *sight);

pb_property_value build_value(detent_value value); // It points to the same text.

// Returns a message that lives in `memory`, or NULL with the client's last error set. `field` is where the
// message goes in a request, so that its paths read like the server's, or empty if it is the whole of one.
void *build_from_json(detent_client *client, const ProtobufCMessageDescriptor *type, const char *json,
                      const char *field, arena *memory);

// Sends a request, and frees the memory that it was built in. With none, as it could not be built, returns 0.
detent_request build_ask_and_free(detent_client *client, const detent_route *route, void *out, arena *memory);
