// The players of one world, and the bodies that each owns. A player outlasts its connection.

#pragma once

#include "member.h"

enum { PLAYERS_MAX_BODIES = 256, RESUME_TOKEN_LENGTH = 32 };

typedef struct player {
    uint64_t id;
    member *member;   // null while its place waits for it
    uint64_t expires; // when that wait ends, in ms on the loop's clock
    uint32_t seat;    // a body's id, or 0
    id_list bodies;   // by rising id; some may have been destroyed
    uint64_t late_inputs;
    identity who;
    char resume_token[RESUME_TOKEN_LENGTH + 1];
    TAILQ_ENTRY(player) link;
} player;

typedef struct {
    const sim *world;
    TAILQ_HEAD(, player) all; // oldest first
    uint32_t count;
    id_list owned;    // by anyone, by rising id
    uint64_t last_id; // the highest so far
    uint64_t id_base; // the highest from before the world was restored, when client ids began again
    uint64_t changes; // to anything that is saved
} players;

void players_init(players *self, const sim *world);
void players_free(players *self);

// The id that a client has if it becomes a new player.
static inline uint64_t players_id_for(const players *self, uint64_t client) {
    return self->id_base + client;
}

// Whether the player began with this client, and did not come back on it.
static inline bool players_is_new(const players *self, const player *playing, const member *client) {
    return playing->id == players_id_for(self, client->client);
}

player *players_add(players *self, uint64_t id, const identity *who);
void player_renew_token(player *self);
void players_remove(players *self, player *leaver);

// These return NULL and the fault.
player *players_find(const players *self, uint64_t id, fault *why);
player *players_find_resuming(const players *self, const identity *who, const char *resume_token, fault *why);

// These return NULL if there is none.
player *players_with_subject(const players *self, const char *subject);
player *players_owner(const players *self, uint32_t body);

bool players_is_owned(const players *self, uint32_t body);

// Picks the seat that a join asks for, or 0 if it asks for none.
bool players_choose_seat(const players *self, const pb_join *join, uint32_t *seat, fault *why);

// Forgets a player's bodies that have been destroyed.
void players_prune(players *self, player *owner);

// The body must have no owner. It becomes the seat of a player that has none, and when a seat is taken, the
// oldest body that is left does.
void players_give(players *self, player *owner, uint32_t body);
void players_take(players *self, player *owner, uint32_t body);

bool player_owns(const player *self, uint32_t body);

// The `seq` of its last applied input, or `earlier` if it has no body left to tell from.
uint32_t player_last_input(const player *self, const sim *world, uint32_t earlier);

// The result points into the player.
pb_player player_describe(const player *self);

// players_saving.c

// What it adds lives in `memory`.
void players_save(const players *self, pb_checkpoint *saved, arena *memory);

bool players_check_saved(const pb_checkpoint *saved, fault *why);

// For a checkpoint that has passed that check.
void players_restore(players *self, const pb_checkpoint *saved, const char *world);

// Has each restored player's place wait for it until `expires`.
void players_await_all(players *self, uint64_t expires);
