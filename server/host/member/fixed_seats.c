#include "fixed_seats.h"

#include "message.h"

#include <stdio.h>
#include <string.h>

static void add(fixed_seat_list *self, const char *subject, uint32_t body) {
    fixed_seat *added = ARRAY_PUSH(self);
    snprintf(added->subject, sizeof added->subject, "%s", subject);
    added->body = body;
}

// Those of destroyed bodies go too, so the list is no longer than the world has had bodies at once.
void fixed_seats_set(fixed_seat_list *self, const sim *world, uint32_t body, const char *subject) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        const fixed_seat *each = &self->items[i];
        if (each->body != body && sim_body_with_id(world, each->body) &&
            !(subject && strcmp(each->subject, subject) == 0))
            self->items[kept++] = *each;
    }
    self->count = kept;
    if (subject)
        add(self, subject, body);
}

static const sim_entity *find_body(const fixed_seat_list *self, const sim *world, const char *subject) {
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->items[i].subject, subject) == 0)
            return sim_body_with_id(world, self->items[i].body);
    }
    return NULL;
}

static const sim_entity *find_claimed(const sim *world, const identity *who, fault *why) {
    if (who->seat_id)
        return sim_body_with_id(world, who->seat_id);
    return sim_body_find(world, PB_NEW(ref, .by_case = PB_REF_BY_NAME, .name = (char *)who->seat_name), why);
}

bool fixed_seats_choose(const fixed_seat_list *self, const sim *world, const identity *who,
                        const pb_join *join, uint32_t *seat, fault *why) {
    bool wants_seat = who->role == PB_ROLE_PLAYER && (join->seat || join->take_seat);
    const sim_entity *fixed = wants_seat ? find_body(self, world, who->subject) : NULL;
    if (!wants_seat || !(fixed || who->seat_id || who->seat_name[0]))
        return sim_choose_seat(world, join, seat, why);

    const char *path = auth_playing_field(join), *fixer = fixed ? "a backend" : "its token";
    if (!fixed && !(fixed = find_claimed(world, who, why)))
        return fault_set(why, PB_ERROR_CODE_NO_SEAT, path,
                         "the world has no body that is the token's \"seat\"");
    if (join->seat && sim_body_find(world, join->seat, why) != fixed)
        return fault_deny(why, "seat", "is not this player's seat, which %s has fixed", fixer);
    *seat = fixed->id;
    return !sim_body_owner(fixed) || fault_set(why, PB_ERROR_CODE_NO_SEAT, path,
                                               "another player has the seat that %s has fixed", fixer);
}

void fixed_seats_save(const fixed_seat_list *self, pb_checkpoint *saved, arena *memory) {
    saved->n_fixed_seats = self->count;
    saved->fixed_seats = arena_alloc(memory, self->count * sizeof *saved->fixed_seats);
    for (size_t i = 0; i < self->count; i++) {
        const fixed_seat *each = &self->items[i];
        saved->fixed_seats[i] = message_create(&pb_saved_fixed_seat_descriptor, memory);
        saved->fixed_seats[i]->subject = arena_copy(memory, each->subject, strlen(each->subject) + 1);
        saved->fixed_seats[i]->body = each->body;
    }
}

void fixed_seats_restore(fixed_seat_list *self, const pb_checkpoint *saved) {
    for (size_t i = 0; i < saved->n_fixed_seats; i++)
        add(self, saved->fixed_seats[i]->subject, saved->fixed_seats[i]->body);
}
