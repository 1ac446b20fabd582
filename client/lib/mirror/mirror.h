// A copy of the joined world, kept up to date from snapshots.

#pragma once

#include "alloc.h"
#include "compact.h"
#include "detent.h"
#include "fault.h"
#include "id_table.h"
#include "prefab_table.h"
#include "property_table.h"

typedef ARRAY(uint32_t) id_array;

// What both ends of a compact stream keep for a body. docs/compact.md is the specification.
typedef struct {
    uint32_t id;
    compact_body body;
    compact_vehicle *vehicle; // NULL unless it is a chassis
} decoded_body;

// What a detent_body has no room for.
typedef struct {
    uint32_t id;
    detent_player_limits player_limits;
    detent_character character; // all zero unless it is one
    ARRAY(uint8_t) shape_flags; // by shape, as far as the last that has any
    uint32_t team;
    bool is_fragile; // a touch destroys it
    char *prefab;    // or NULL
} body_extras;

enum { SHAPE_ONE_WAY = 1, SHAPE_OPAQUE = 2 };

typedef struct {
    detent_body body;
    body_extras extras;
    uint64_t tick; // of the snapshot that took it away
} gone_body;

typedef struct {
    detent_world view;
    id_table bodies, joints, pendulums;
    id_table extras;   // for each of the bodies
    bool has_baseline; // a full snapshot has come, and none has been refused since
    struct {
        uint32_t version; // 0 while the snapshots are plain
        compact_scale scale;
        id_table bodies; // unless plain, a decoded_body for each of the mirror's
        arena roster;    // the lists that the last snapshot's stream held
    } compact;
    property_table properties;
    prefab_table prefabs;
    bool keeps_gone; // for a picture that trails the snapshots
    id_table gone;   // a gone_body for each that went in the last second
    id_array appeared, left, destroyed, redefined, teleported; // by the last snapshot
    id_array owned;
} mirror;

void mirror_init(mirror *world);
void mirror_free(mirror *world);

const detent_body *mirror_find_by_name(const mirror *world, const char *name); // or NULL
detent_character *mirror_find_character(const mirror *world, uint32_t id);     // or NULL
const body_extras *mirror_find_extras(const mirror *world, uint32_t id); // or NULL; also of one that has gone

// `info->body` must be present.
body_extras mirror_make_extras(const pb_body_info *info);
void mirror_free_extras(const void *item);

// `joined->world` must be present.
void mirror_join(mirror *world, const pb_joined *joined);

// Takes note of what the client owns, if it is this player.
void mirror_follow_player(mirror *world, const pb_player *player);

// A snapshot that contradicts itself or the mirror leaves the mirror empty until the next full one.
// It is given the tick and lists that its compact stream holds, and its instances are moved among its
// `added_bodies`. The lists last until the next call.
bool mirror_apply(mirror *world, pb_snapshot *snapshot, fault *why);

// For a mirror that holds nothing but the reply to a getState, which may have properties without bodies.
bool mirror_read_state(mirror *world, const pb_snapshot *state, fault *why);

bool mirror_apply_telemetry(mirror *world, const pb_telemetry *telemetry, fault *why);
