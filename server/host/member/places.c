#include "places.h"

#include <openssl/crypto.h>
#include <stdio.h>
#include <string.h>

void place_renew_token(player_place *self) {
    uint8_t random[RESUME_TOKEN_LENGTH / 2];
    if (uv_random(NULL, NULL, random, sizeof random, 0, NULL) != 0)
        abort(); // A token that could be guessed would be worse.
    for (size_t i = 0; i < sizeof random; i++)
        snprintf(self->resume_token + 2 * i, 3, "%02x", random[i]);
}

player_place *places_add(place_list *self, const sim_player *player) {
    player_place *added = ARRAY_PUSH(self);
    *added = (player_place){.player = player};
    place_renew_token(added);
    return added;
}

player_place *places_find(const place_list *self, uint64_t player) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i].player->id == player)
            return &self->items[i];
    }
    return NULL;
}

member *places_member(const place_list *self, uint64_t player) {
    const player_place *found = places_find(self, player);
    return found ? found->member : NULL;
}

// Takes as long whether or not a guess is close.
static bool has_token(const player_place *self, const char *token) {
    return strlen(token) == RESUME_TOKEN_LENGTH &&
           CRYPTO_memcmp(self->resume_token, token, RESUME_TOKEN_LENGTH) == 0;
}

player_place *places_find_own(const place_list *self, const identity *who, const char *resume_token) {
    for (size_t i = 0; i < self->count; i++) {
        player_place *each = &self->items[i];
        if (each->player->role == who->role && strcmp(each->player->subject, who->subject) == 0 &&
            (!resume_token[0] || has_token(each, resume_token)))
            return each;
    }
    return NULL;
}

void places_save(const place_list *self, pb_checkpoint *saved, arena *memory) {
    saved->n_players = self->count;
    for (size_t i = 0; i < self->count; i++)
        saved->players[i]->resume_token =
            arena_copy(memory, self->items[i].resume_token, RESUME_TOKEN_LENGTH + 1);
}

bool places_check_saved(const pb_checkpoint *saved, fault *why) {
    for (size_t i = 0; i < saved->n_players; i++) {
        if (strlen(saved->players[i]->resume_token) != RESUME_TOKEN_LENGTH) {
            fault_invalid(why, "", "is not a valid player");
            return fault_within(why, "players[%zu]", i);
        }
    }
    return true;
}

void places_restore(place_list *self, const sim *world, const pb_checkpoint *saved) {
    for (size_t i = 0; i < saved->n_players; i++)
        memcpy(places_add(self, sim_player_at(world, i))->resume_token, saved->players[i]->resume_token,
               RESUME_TOKEN_LENGTH);
}
