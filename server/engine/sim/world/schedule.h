// Commands that wait for their tick, in order of tick and then of arrival. Zero is an empty one.

#pragma once

#include "sim.h"

// Who sent a command, for the events that it causes.
typedef struct {
    uint64_t client;
    uint32_t seq;
    uint32_t owned; // see sim_submit
} command_origin;

typedef struct {
    uint64_t tick, arrival;
    command_origin origin;
    bool is_input;
    char *tag;      // or null
    buffer message; // an encoded ClientMessage
} scheduled;

typedef struct {
    uint64_t client;
    size_t count;
} schedule_share;

typedef struct {
    ARRAY(scheduled) heap;
    ARRAY(schedule_share) shares; // of the players that have any, by rising client
    uint64_t arrivals;
    size_t bytes;
    arena taken; // the command that was taken last
} schedule;

bool schedule_add(schedule *queue, const pb_client_message *command, command_origin origin, size_t limit,
                  fault *why);

// Removes the first command, if it is for `tick` or earlier. It lasts until the next call.
const pb_client_message *schedule_take(schedule *queue, uint64_t tick, command_origin *origin);

// Returns a copy of the heap's entries in the order in which they will be taken. Free it.
scheduled *schedule_list(const schedule *queue);

// Drops what a client sent as the owner of a body, or with 0 of any, and the inputs that it sent as the
// owner of none.
void schedule_drop(schedule *queue, uint64_t client, uint32_t owned);

void schedule_drop_all_but_inputs(schedule *queue);

// Drops the commands that have the tag, and returns how many. With a client, it drops only those that it sent
// as a player.
size_t schedule_cancel(schedule *queue, const char *tag, uint64_t client);

// Makes a client's inputs due, in the order in which they came.
void schedule_hasten_inputs(schedule *queue, uint64_t client);

void schedule_free(schedule *queue);
