// What the server keeps for each of a world's players: its connection, or the means to come back.

#pragma once

#include "member.h"

enum { RESUME_TOKEN_LENGTH = 32 };

typedef struct {
    const sim_player *player;
    member *member;   // null while the place waits for it
    uint64_t expires; // when that wait ends, in ms on the loop's clock
    bool resumed;     // the member is not its first
    char resume_token[RESUME_TOKEN_LENGTH + 1];
} player_place;

// In the order of the world's players. A replay's players have none. A pointer lasts until one comes or goes.
typedef ARRAY(player_place) place_list;

player_place *places_add(place_list *self, const sim_player *player);
void place_renew_token(player_place *self);

// These return NULL if there is none. An empty `resume_token` matches any.
player_place *places_find(const place_list *self, uint64_t player);
player_place *places_find_own(const place_list *self, const identity *who, const char *resume_token);

// The member that is that player, or NULL.
member *places_member(const place_list *self, uint64_t player);

// Adds the resume tokens to what sim_save gave. They live in `memory`.
void places_save(const place_list *self, pb_checkpoint *saved, arena *memory);

bool places_check_saved(const pb_checkpoint *saved, fault *why);

// For a checkpoint that has passed that check, and the world that was restored from it.
void places_restore(place_list *self, const sim *world, const pb_checkpoint *saved);
