// The lists of players and of their bodies. Nothing here raises an event.

#pragma once

#include "behaviour.h"
#include "sim_players.h"

typedef struct players {
    ARRAY(sim_player *) all; // oldest first
    uint64_t last_id;        // the highest so far
    uint64_t id_base;        // the highest from before the world was restored, when client ids began again
} players;

void players_free(players *self);

static inline players *players_of(const sim *world) {
    return world_parts_of(world)->players;
}

sim_player *ownership_add_player(sim *world, uint64_t id, pb_role role, const char *subject);
void ownership_remove_player(sim *world, sim_player *leaver);

// Gives a body, if it exists and has no owner and the player has room. It becomes the seat of a player that
// has none, and when a seat is taken, the oldest body that is left does.
void ownership_give(sim *world, sim_player *owner, uint32_t id);
void ownership_take(sim *world, sim_player *owner, uint32_t id);
