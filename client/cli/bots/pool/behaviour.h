// The kinds of bot, how each steers its seat, and a weighted mix of them.

#pragma once

#include "detent.h"
#include "fault.h"

enum { TURN_RATE = 20 }; // Hz. A bot acts, and sends at most one input, in each of its turns.

typedef struct {
    uint64_t random;
    double heading; // rad
    int stuck;      // turns for which its car or its character has hardly moved
    int backing;    // turns left for which to reverse
    int jumping;    // turns left for which to hold the button
    int reloading;  // turns left until it fires
    struct {
        int way;     // 1 for right, -1 for left
        double mark; // m to the right, where it last got further that way
    } progress;
} steering;

steering steering_start(uint64_t seed, uint64_t bot_number);

// Returns a seeded number from `least` up to `most`.
double steering_random(steering *self, double least, double most);

// What a bot does to its connection now and then.
typedef enum { DISRUPTION_NONE, DISRUPTION_STOP_READING, DISRUPTION_DISCONNECT } disruption;

// A kind of seat that a behaviour cannot do without.
typedef struct {
    const char *name, *error_kind;
    bool (*matches)(const detent_client *client, const detent_body *seat);
} seat_kind;

typedef struct {
    const char *name;
    detent_request (*step)(steering *self, detent_client *client); // sends a turn's input; NULL for none
    disruption disruption;
    const seat_kind *needs; // NULL for any
} behaviour;

enum { BEHAVIOUR_COUNT = 8 };

extern const behaviour behaviour_of_spectators;

typedef struct {
    double weights[BEHAVIOUR_COUNT];
    double owed[BEHAVIOUR_COUNT];
} behaviour_mix;

// Reads text such as "chase" or "wander=80,slow=20". A name alone has a weight of 1.
bool behaviour_mix_read(behaviour_mix *self, const char *text, fault *why);

// Deals behaviours out evenly, so that even a few bots have about the right shares.
const behaviour *behaviour_mix_next(behaviour_mix *self);
