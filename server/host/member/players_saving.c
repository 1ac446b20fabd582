// Players' places in a checkpoint.

#include "players.h"

#include "message.h"

#include <stdio.h>
#include <string.h>

#define LAST_PLAYER (UINT64_C(1) << 52) // Ids stay exact in JavaScript.

static pb_saved_player *save(const player *self, arena *memory) {
    pb_player described = player_describe(self);
    described.subject = arena_copy(memory, described.subject, strlen(described.subject) + 1);
    described.bodies = arena_copy(memory, described.bodies, described.n_bodies * sizeof *described.bodies);
    described.connected = false;
    pb_saved_player *saved = message_create(&pb_saved_player_descriptor, memory);
    saved->player = arena_copy(memory, &described, sizeof described);
    saved->role = self->who.role;
    saved->resume_token = arena_copy(memory, self->resume_token, sizeof self->resume_token);
    return saved;
}

void players_save(const players *self, pb_checkpoint *saved, arena *memory) {
    saved->last_player = self->last_id;
    saved->players = arena_alloc(memory, self->count * sizeof *saved->players);
    const player *each;
    TAILQ_FOREACH (each, &self->all, link) {
        saved->players[saved->n_players++] = save(each, memory);
    }
}

static bool is_sound(const pb_saved_player *saved, uint64_t last_id) {
    const pb_player *described = saved->player;
    return described && described->id > 0 && described->id <= last_id &&
           strlen(described->subject) <= AUTH_MAX_SUBJECT && described->n_bodies <= PLAYERS_MAX_BODIES &&
           strlen(saved->resume_token) == RESUME_TOKEN_LENGTH &&
           (saved->role == PB_ROLE_PLAYER || saved->role == PB_ROLE_BACKEND);
}

bool players_check_saved(const pb_checkpoint *saved, fault *why) {
    if (saved->last_player > LAST_PLAYER)
        return fault_invalid(why, "lastPlayer", "is too high");
    for (size_t i = 0; i < saved->n_players; i++) {
        if (!is_sound(saved->players[i], saved->last_player)) {
            fault_invalid(why, "", "is not a valid player");
            return fault_within(why, "players[%zu]", i);
        }
    }
    return true;
}

static void give_back(players *self, player *owner, uint32_t body) {
    if (sim_body_with_id(self->world, body) && !players_is_owned(self, body) &&
        owner->bodies.count < PLAYERS_MAX_BODIES)
        players_give(self, owner, body);
}

void players_restore(players *self, const pb_checkpoint *saved, const char *world) {
    for (size_t i = 0; i < saved->n_players; i++) {
        const pb_player *described = saved->players[i]->player;
        identity who = {.role = saved->players[i]->role};
        snprintf(who.subject, sizeof who.subject, "%s", described->subject);
        snprintf(who.world, sizeof who.world, "%s", who.role == PB_ROLE_PLAYER ? world : "");
        player *back = players_add(self, described->id, &who);
        memcpy(back->resume_token, saved->players[i]->resume_token, RESUME_TOKEN_LENGTH);
        back->late_inputs = described->late_inputs;
        give_back(self, back, described->seat); // The first that it is given becomes its seat.
        for (size_t k = 0; k < described->n_bodies; k++)
            give_back(self, back, described->bodies[k]);
    }
    self->id_base = self->last_id = saved->last_player;
}

void players_await_all(players *self, uint64_t expires) {
    player *each;
    TAILQ_FOREACH (each, &self->all, link) {
        each->expires = expires;
    }
}
