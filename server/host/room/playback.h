// A recording that drives a room's world, in place of commands. It starts when the first client joins, and
// clients can only watch, pause, resume and step it.

#pragma once

#include "replayer.h"

#include <stdatomic.h>

typedef struct {
    replayer *replayer; // null for a room that is no replay
    bool started;
    atomic_bool ended;
    fault end; // Other threads may read it once `ended` is set.
} playback;

// These return false and the fault.
bool playback_step(playback *self, sim *world, fault *why);
bool playback_check_join(const pb_join *join, fault *why);
bool playback_check_request(playback *self, const pb_client_message *command, fault *why);
