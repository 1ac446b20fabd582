// Who is looking at a world, and so which of its bodies and properties they may know.

#pragma once

#include "arena.h"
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

// The seats that a team looks from: all of its own, taken or not, and any other body of it that a player sits
// in. They live in `memory`.
id_list viewpoint_seats_of_team(const sim *world, uint32_t team, arena *memory);

// Whether the player in any of them would see the body.
bool viewpoint_team_sees(const sim *world, uint32_t team, const id_list *seats, const sim_entity *body);

// It may know the properties whose audience is this or a lower one. `body` is null for the world's.
pb_audience viewpoint_clearance(const viewpoint *self, const sim_entity *body);
