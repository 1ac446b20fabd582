// What a player may do with a body. Every input is held to the same rules, whoever sends it.

#pragma once

#include "targets.h"

// These refuse what would get round the body's limits, or show what is outside the player's area.
bool players_check_angular(const sim *world, const angular_target *next, fault *why);
bool players_check_linear(const linear_target *next, fault *why);
bool players_check_shift(const pb_shift_gear *request, fault *why);

// Whether a player must not be told about other bodies.
bool players_are_blinkered(const sim *world);

// How far `relativeTo` may carry a player's body on this tick.
typedef enum {
    RIDE_NONE,
    RIDE_COASTING, // it may keep its speed, but gain none beyond its limit
    RIDE_CARRIED,
} ride;

ride players_ride(sim *world, struct body *self);

// Cuts back the velocity that a player's linear target wants, so that the part that it does not drive is not
// a way to go faster.
void players_limit_speed(struct body *self, const physics_load *load);
