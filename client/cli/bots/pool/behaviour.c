#include "behaviour.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WEIGHT = 1000000 };

static const behaviour behaviours[BEHAVIOUR_COUNT] = {
    {"wander", .step = steering_wander},
    {"chase", .step = steering_chase},
    {"drive", .step = steering_drive, .needs_vehicle = true},
    {"idle", .step = NULL},
    {"slow", .step = steering_wander, .disruption = DISRUPTION_STOP_READING},
    {"churn", .step = steering_wander, .disruption = DISRUPTION_DISCONNECT},
};

const behaviour behaviour_of_spectators = {.name = "spectate"};

static bool read_weight(const char *text, double *weight, fault *why) {
    int length = (int)strcspn(text, ",");
    char *end;
    *weight = strtod(text, &end);
    return (end == text + length && *weight > 0 && *weight <= MAX_WEIGHT) ||
           fault_invalid(why, "", "a weight must be above zero and at most %d, got \"%.*s\"", MAX_WEIGHT,
                         length, text);
}

static bool read_part(behaviour_mix *self, const char *text, fault *why) {
    size_t length = strcspn(text, "=,");
    for (size_t i = 0; i < BEHAVIOUR_COUNT; i++) {
        if (strncmp(behaviours[i].name, text, length) != 0 || behaviours[i].name[length])
            continue;
        if (self->weights[i] > 0)
            return fault_invalid(why, "", "names %s twice", behaviours[i].name);
        return read_weight(text[length] == '=' ? text + length + 1 : "1", &self->weights[i], why);
    }
    return fault_invalid(why, "", "must be wander, chase, drive, idle, slow or churn, got \"%.*s\"",
                         (int)length, text);
}

bool behaviour_mix_read(behaviour_mix *self, const char *text, fault *why) {
    *self = (behaviour_mix){0};
    do {
        if (!read_part(self, text, why))
            return false;
        text += strcspn(text, ",");
    } while (*text++);
    return true;
}

// Smooth weighted round robin: each earns its weight, and the one that is owed most pays for all.
const behaviour *behaviour_mix_next(behaviour_mix *self) {
    size_t chosen = 0;
    double total = 0;
    for (size_t i = 0; i < BEHAVIOUR_COUNT; i++) {
        total += self->weights[i];
        self->owed[i] += self->weights[i];
        if (self->owed[i] > self->owed[chosen])
            chosen = i;
    }
    self->owed[chosen] -= total;
    return &behaviours[chosen];
}
