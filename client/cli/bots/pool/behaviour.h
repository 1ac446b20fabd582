// The kinds of bot, and a weighted mix of them.

#pragma once

#include "fault.h"
#include "steering.h"

// What a bot does to its connection now and then.
typedef enum { DISRUPTION_NONE, DISRUPTION_STOP_READING, DISRUPTION_DISCONNECT } disruption;

typedef struct {
    const char *name;
    steering_step *step; // NULL to send nothing
    disruption disruption;
    bool needs_vehicle;
} behaviour;

enum { BEHAVIOUR_COUNT = 6 };

extern const behaviour behaviour_of_spectators;

typedef struct {
    double weights[BEHAVIOUR_COUNT];
    double owed[BEHAVIOUR_COUNT];
} behaviour_mix;

// Reads text such as "chase" or "wander=80,slow=20". A name alone has a weight of 1.
bool behaviour_mix_read(behaviour_mix *self, const char *text, fault *why);

// Deals behaviours out evenly, so that even a few bots have about the right shares.
const behaviour *behaviour_mix_next(behaviour_mix *self);
