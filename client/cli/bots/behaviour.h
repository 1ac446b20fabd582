// The kinds of bot, and a weighted mix of them.

#pragma once

#include "fault.h"
#include "mind.h"

// What a bot does to its connection now and then.
typedef enum { HABIT_NONE, HABIT_STOP_READING, HABIT_DISCONNECT } habit;

typedef struct {
    const char *name;
    mind_step *step; // NULL to send nothing
    habit habit;
    bool needs_vehicle;
} behaviour;

enum { BEHAVIOUR_COUNT = 6 };

extern const behaviour behaviour_of_spectators;

typedef struct {
    double weights[BEHAVIOUR_COUNT];
    double owed[BEHAVIOUR_COUNT];
} mix;

// Reads text such as "chase" or "wander=80,slow=20". A name alone has a weight of 1.
bool mix_read(mix *self, const char *text, fault *why);

// Deals behaviours out evenly, so that even a few bots have about the right shares.
const behaviour *mix_deal(mix *self);
