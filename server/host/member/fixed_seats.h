// The seats that backends have tied to a `sub`. They outlast their players, so that leaving frees nobody.

#pragma once

#include "auth.h"

typedef struct {
    char subject[SIM_MAX_SUBJECT + 1];
    uint32_t body;
} fixed_seat;

// No subject or body is in it twice.
typedef ARRAY(fixed_seat) fixed_seat_list;

// With a null subject, the body is nobody's fixed seat any more.
void fixed_seats_set(fixed_seat_list *self, const sim *world, uint32_t body, const char *subject);

// As sim_choose_seat, but gives a player only the seat that a backend has fixed, or else its token has.
bool fixed_seats_choose(const fixed_seat_list *self, const sim *world, const identity *who,
                        const pb_join *join, uint32_t *seat, fault *why);

// What it adds lives in `memory`.
void fixed_seats_save(const fixed_seat_list *self, pb_checkpoint *saved, arena *memory);
void fixed_seats_restore(fixed_seat_list *self, const pb_checkpoint *saved);
