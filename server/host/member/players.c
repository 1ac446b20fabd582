#include "players.h"

#include "sorted.h"

#include <stdio.h>
#include <string.h>

static int compare_ids(const void *a, const void *b) {
    return ORDER_OF(*(const uint32_t *)a, *(const uint32_t *)b);
}

static bool has(const id_list *list, uint32_t id) {
    size_t place;
    return ARRAY_SEARCH(list, &id, compare_ids, &place);
}

static void insert(id_list *list, uint32_t id) {
    size_t place;
    ARRAY_SEARCH(list, &id, compare_ids, &place);
    *ARRAY_INSERT(list, place) = id;
}

static void erase(id_list *list, uint32_t id) {
    size_t place;
    if (ARRAY_SEARCH(list, &id, compare_ids, &place))
        ARRAY_REMOVE(list, place);
}

void players_init(players *self, const sim *world) {
    *self = (players){.world = world};
    TAILQ_INIT(&self->all);
}

void players_free(players *self) {
    for (player *each = TAILQ_FIRST(&self->all), *next; each; each = next) {
        next = TAILQ_NEXT(each, link);
        players_remove(self, each);
    }
    free(self->owned.items);
}

void player_renew_token(player *self) {
    uint8_t random[RESUME_TOKEN_LENGTH / 2];
    if (uv_random(NULL, NULL, random, sizeof random, 0, NULL) != 0)
        abort(); // A token that could be guessed would be worse.
    for (size_t i = 0; i < sizeof random; i++)
        snprintf(self->resume_token + 2 * i, 3, "%02x", random[i]);
}

player *players_add(players *self, uint64_t id, const identity *who) {
    player *added = alloc(sizeof *added);
    added->id = id;
    added->who = *who;
    player_renew_token(added);
    TAILQ_INSERT_TAIL(&self->all, added, link);
    self->count++;
    self->last_id = id > self->last_id ? id : self->last_id;
    return added;
}

void players_remove(players *self, player *leaver) {
    for (size_t i = 0; i < leaver->bodies.count; i++)
        erase(&self->owned, leaver->bodies.items[i]);
    TAILQ_REMOVE(&self->all, leaver, link);
    self->count--;
    free(leaver->bodies.items);
    free(leaver);
}

player *players_find(const players *self, uint64_t id, fault *why) {
    player *each;
    TAILQ_FOREACH (each, &self->all, link) {
        if (each->id == id)
            return each;
    }
    fault_set(why, PB_ERROR_CODE_UNKNOWN_PLAYER, "player", "the world has no player %ju", (uintmax_t)id);
    return NULL;
}

// Takes as long whether or not a guess is close.
static bool is_token_of(const player *suspect, const char *token) {
    unsigned difference = 0;
    for (size_t i = 0; i < RESUME_TOKEN_LENGTH; i++)
        difference |= (uint8_t)(suspect->resume_token[i] ^ token[i]);
    return difference == 0;
}

player *players_find_resuming(const players *self, const identity *who, const char *resume_token,
                              fault *why) {
    player *each = strlen(resume_token) == RESUME_TOKEN_LENGTH ? TAILQ_FIRST(&self->all) : NULL;
    for (; each; each = TAILQ_NEXT(each, link)) {
        if (is_token_of(each, resume_token) && each->who.role == who->role &&
            strcmp(each->who.subject, who->subject) == 0)
            return each;
    }
    fault_set(why, PB_ERROR_CODE_UNKNOWN_PLAYER, "resumeToken",
              "is not that of a place that is waiting for this client; the grace period may have ended");
    return NULL;
}

player *players_with_subject(const players *self, const char *subject) {
    player *each;
    TAILQ_FOREACH (each, &self->all, link) {
        if (each->who.role == PB_ROLE_PLAYER && strcmp(each->who.subject, subject) == 0)
            return each;
    }
    return NULL;
}

bool players_is_owned(const players *self, uint32_t body) {
    return has(&self->owned, body);
}

player *players_owner(const players *self, uint32_t body) {
    player *each = players_is_owned(self, body) ? TAILQ_FIRST(&self->all) : NULL;
    while (each && !player_owns(each, body))
        each = TAILQ_NEXT(each, link);
    return each;
}

static bool choose_named_seat(const players *self, const pb_ref *ref, uint32_t *seat, fault *why) {
    const sim_entity *body = sim_body_find(self->world, ref, why);
    if (!body)
        return false;
    if (!sim_body_is_seat(body))
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "", "that body is not a seat");
    *seat = body->id;
    return !players_is_owned(self, body->id) ||
           fault_set(why, PB_ERROR_CODE_NO_SEAT, "", "another player has that seat");
}

bool players_choose_seat(const players *self, const pb_join *join, uint32_t *seat, fault *why) {
    *seat = 0;
    if (join->seat)
        return choose_named_seat(self, join->seat, seat, why) || fault_within(why, "seat");
    if (!join->take_seat)
        return true;
    for (size_t i = 0; i < sim_body_count(self->world); i++) {
        const sim_entity *body = sim_body_at(self->world, i);
        *seat = body->id;
        if (sim_body_is_seat(body) && !players_is_owned(self, body->id))
            return true;
    }
    size_t seats = sim_seat_count(self->world);
    if (seats == 0)
        return fault_set(why, PB_ERROR_CODE_NO_SEAT, "takeSeat",
                         "the world has no seats; mark a body with \"seat\": true");
    return fault_set(why, PB_ERROR_CODE_NO_SEAT, "takeSeat", "every seat is taken; the world has %zu", seats);
}

void players_prune(players *self, player *owner) {
    for (size_t i = owner->bodies.count; i-- > 0;) {
        if (!sim_body_with_id(self->world, owner->bodies.items[i]))
            players_take(self, owner, owner->bodies.items[i]);
    }
}

void players_give(players *self, player *owner, uint32_t body) {
    insert(&self->owned, body);
    insert(&owner->bodies, body);
    owner->seat = owner->seat ? owner->seat : body;
}

void players_take(players *self, player *owner, uint32_t body) {
    erase(&self->owned, body);
    erase(&owner->bodies, body);
    if (owner->seat == body)
        owner->seat = owner->bodies.count > 0 ? owner->bodies.items[0] : 0;
}

bool player_owns(const player *self, uint32_t body) {
    return body == self->seat ? body != 0 : has(&self->bodies, body);
}

uint32_t player_last_input(const player *self, const sim *world, uint32_t earlier) {
    if (self->bodies.count == 1 && self->seat) { // The usual case spares a look at the list.
        const sim_entity *seat = sim_body_with_id(world, self->seat);
        uint32_t last = seat ? sim_body_last_input(seat) : 0;
        return last ? last : earlier;
    }
    uint32_t last = earlier;
    for (size_t i = 0; i < self->bodies.count; i++) {
        const sim_entity *body = sim_body_with_id(world, self->bodies.items[i]);
        if (body && sim_body_last_input(body) > last)
            last = sim_body_last_input(body);
    }
    return last;
}

pb_player player_describe(const player *self) {
    pb_player out = PB_PLAYER_INIT;
    out.id = self->id;
    out.subject = (char *)self->who.subject;
    out.seat = self->seat;
    out.bodies = self->bodies.items;
    out.n_bodies = self->bodies.count;
    out.connected = self->member != NULL;
    out.late_inputs = self->late_inputs;
    return out;
}
