// The kinds of bot, how each steers its seat, and a weighted mix of them.

#pragma once

#include "parameters.h"
#include "script.h"

typedef struct {
    uint64_t random; // for its connection. The script has a generator of its own.
    uint64_t number; // from 0
    script *script;  // NULL until it first joins, and for a bot that sends no input
} steering;

steering steering_start(uint64_t seed, uint64_t bot_number);
void steering_free(steering *self);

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
    enum { PLAYS_NOTHING, PLAYS_BUILTIN, PLAYS_USERS_SCRIPT } plays; // The last is built in without --script.
    disruption disruption;
    const seat_kind *needs; // NULL for any
} behaviour;

enum { BEHAVIOUR_COUNT = 9 };

extern const behaviour behaviour_of_spectators;

// For each time that the bot has joined. Fails with its script.
bool steering_join(steering *self, const behaviour *kind, const arguments *args, detent_client *client,
                   fault *why);

// Reads --script into `memory`, and fills in the default of --behaviour.
bool behaviour_prepare(arguments *args, arena *memory, fault *why);

typedef struct {
    double weights[BEHAVIOUR_COUNT];
    double owed[BEHAVIOUR_COUNT];
} behaviour_mix;

// Reads text such as "chase" or "wander=80,slow=20". A name alone has a weight of 1.
bool behaviour_mix_read(behaviour_mix *self, const char *text, fault *why);

// Deals behaviours out evenly, so that even a few bots have about the right shares.
const behaviour *behaviour_mix_next(behaviour_mix *self);
