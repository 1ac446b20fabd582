// Commands that wait for their tick, in order of tick and then of arrival. Zero is an empty one.

#pragma once

#include "alloc.h"
#include "buffer.h"
#include "fault.h"

typedef struct {
    uint64_t tick, arrival;
    uint64_t client;
    bool is_input;
    buffer message; // an encoded ClientMessage
} scheduled;

typedef struct {
    ARRAY(scheduled) heap;
    uint64_t arrivals;
    size_t bytes;
} schedule;

bool schedule_add(schedule *queue, const pb_client_message *command, uint64_t client, fault *why);

// Removes the first command, if it is for `tick` or earlier. The caller frees its message.
bool schedule_take(schedule *queue, uint64_t tick, scheduled *first);

void schedule_drop_inputs(schedule *queue, uint64_t client);
void schedule_free(schedule *queue);
