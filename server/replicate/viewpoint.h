// Who is looking at a world, and so which of its bodies and properties they may know.

#pragma once

#include "sim_game.h"
#include "sim_players.h"
#include "sim_sight.h"

// Zero may know everything, as a backend does.
typedef struct {
    pb_role role;             // PB_ROLE_PLAYER, PB_ROLE_SPECTATOR or zero
    uint32_t team;            // or 0
    const sim_player *player; // null for any player of the team that has nothing of its own to see
} viewpoint;

// `player` may be null. A backend that plays is sent what a player would be.
viewpoint viewpoint_of(const sim *world, pb_role role, const sim_player *player);

// Leaves out what makes no difference to the view, so that more viewpoints are the same.
viewpoint viewpoint_simplify(viewpoint self, const sim *world, sim_secrets secrets);

static inline bool viewpoint_equals(const viewpoint *a, const viewpoint *b) {
    return a->role == b->role && a->team == b->team && a->player == b->player;
}

// Whether there could be a body that it may not see.
static inline bool viewpoint_is_limited(const viewpoint *self) {
    return self->role == PB_ROLE_PLAYER;
}

// See sim_in_line_of_sight for `was_seen`.
bool viewpoint_sees(const viewpoint *self, const sim *world, const sim_entity *body, bool was_seen);

// It may know the properties whose audience is this or a lower one. `body` is null for the world's.
pb_audience viewpoint_clearance(const viewpoint *self, const sim_entity *body);
