#include "ownership.h"

static void free_player(sim_player *self) {
    free(self->subject);
    free(self->bodies.items);
    free(self);
}

void players_free(players *self) {
    for (size_t i = 0; i < self->all.count; i++)
        free_player(self->all.items[i]);
    free(self->all.items);
    free(self);
}

sim_player *ownership_add_player(sim *world, uint64_t id, pb_role role, const char *subject) {
    players *self = players_of(world);
    sim_player *added = *ARRAY_PUSH(&self->all) = alloc(sizeof *added);
    *added = (sim_player){.id = id, .role = role, .subject = alloc_string(subject)};
    self->last_id = id > self->last_id ? id : self->last_id;
    return added;
}

void ownership_remove_player(sim *world, sim_player *leaver) {
    while (leaver->bodies.count > 0)
        ownership_take(world, leaver, leaver->bodies.items[leaver->bodies.count - 1]);
    size_t index = 0;
    while (sim_player_at(world, index) != leaver)
        index++;
    ARRAY_REMOVE(&players_of(world)->all, index);
    free_player(leaver);
}

void ownership_give(sim *world, sim_player *owner, uint32_t id) {
    body *given = body_with_id(world, id);
    if (!given || given->owner || owner->bodies.count == SIM_MAX_OWNED_BODIES)
        return;
    size_t place;
    ARRAY_SEARCH(&owner->bodies, &id, sim_id_order, &place);
    *ARRAY_INSERT(&owner->bodies, place) = id;
    given->owner = owner;
    owner->seat = owner->seat ? owner->seat : id;
}

void ownership_take(sim *world, sim_player *owner, uint32_t id) {
    body *taken = body_with_id(world, id);
    if (taken)
        taken->owner = NULL;
    size_t place;
    if (ARRAY_SEARCH(&owner->bodies, &id, sim_id_order, &place))
        ARRAY_REMOVE(&owner->bodies, place);
    if (owner->seat == id)
        owner->seat = owner->bodies.count > 0 ? owner->bodies.items[0] : 0;
}

size_t sim_player_count(const sim *world) {
    return players_of(world)->all.count;
}

const sim_player *sim_player_at(const sim *world, size_t index) {
    return players_of(world)->all.items[index];
}

const sim_player *sim_player_find(const sim *world, uint64_t id, fault *why) {
    for (size_t i = 0; i < sim_player_count(world); i++) {
        if (sim_player_at(world, i)->id == id)
            return sim_player_at(world, i);
    }
    fault_set(why, PB_ERROR_CODE_UNKNOWN_PLAYER, "player", "the world has no player %ju", (uintmax_t)id);
    return NULL;
}

const sim_player *sim_body_owner(const sim_entity *entity) {
    return ((const body *)entity)->owner;
}

bool sim_body_is_taken(const sim_entity *entity) {
    const sim_player *owner = sim_body_owner(entity);
    return owner && owner->seat == entity->id;
}

bool sim_player_owns(const sim_player *player, uint32_t id) {
    size_t place;
    return ARRAY_SEARCH(&player->bodies, &id, sim_id_order, &place);
}

uint32_t sim_player_last_input(const sim *world, const sim_player *player, uint32_t earlier) {
    if (player->bodies.count == 1) { // The usual case spares a look at the list.
        const body *seat = body_with_id(world, player->seat);
        return seat && seat->last_input ? seat->last_input : earlier;
    }
    uint32_t last = earlier;
    for (size_t i = 0; i < player->bodies.count; i++) {
        const body *each = body_with_id(world, player->bodies.items[i]);
        last = each && each->last_input > last ? each->last_input : last;
    }
    return last;
}

pb_player sim_player_describe(const sim_player *player) {
    pb_player out = PB_PLAYER_INIT;
    out.id = player->id;
    out.subject = player->subject;
    out.seat = player->seat;
    out.bodies = player->bodies.items;
    out.n_bodies = player->bodies.count;
    out.connected = player->client != 0;
    out.late_inputs = player->late_inputs;
    return out;
}

static bool choose_named_seat(const sim *world, const pb_ref *ref, uint32_t *seat, fault *why) {
    const body *named = body_find(world, ref, "seat", why);
    if (!named)
        return false;
    if (!named->seat)
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "seat", "that body is not a seat");
    *seat = named->entity.id;
    return !named->owner || fault_set(why, PB_ERROR_CODE_NO_SEAT, "seat", "another player has that seat");
}

bool sim_choose_seat(const sim *world, const pb_join *join, uint32_t *seat, fault *why) {
    *seat = 0;
    if (join->seat)
        return choose_named_seat(world, join->seat, seat, why);
    if (!join->take_seat)
        return true;
    for (size_t i = 0; i < sim_body_count(world); i++) {
        const body *each = body_at(world, i);
        *seat = each->entity.id;
        if (each->seat && !each->owner)
            return true;
    }
    size_t seats = sim_seat_count(world);
    if (seats == 0)
        return fault_set(why, PB_ERROR_CODE_NO_SEAT, "takeSeat",
                         "the world has no seats; mark a body with \"seat\": true");
    return fault_set(why, PB_ERROR_CODE_NO_SEAT, "takeSeat", "every seat is taken; the world has %zu", seats);
}
