// Having a world's steps wait for a backend, and stepping many worlds at once. The schema's Turn has the
// rules.

#pragma once

#include "worlds.h"

DETENT_BEGIN

// Subscribes as detent_subscribe does, and also brings DETENT_MESSAGE_TURN after each tick's events. A step
// then waits up to `turn_timeout` seconds, or 10 if that is zero, for detent_end_turn. Call
// detent_unsubscribe before closing, or the world's next step fails with DETENT_ERROR_BACKEND_LOST.
detent_request detent_lockstep(detent_client *client, const char *world,
                               const detent_subscription *subscription, double turn_timeout);

typedef struct {
    size_t size;
    uint64_t id;     // Zero if the world is running, and so is not waiting.
    uint32_t repeat; // 1 if there has been a turn at this tick already. Skip what should be done once a tick.
    uint32_t reserved;
} detent_turn;

// The rest of the message that was returned last, if that is a turn. Otherwise NULL.
const detent_turn *detent_message_turn(const detent_client *client);

// Lets the step go on, after the requests made so far. A `failure`, unless it is NULL or empty, ends the step
// with DETENT_ERROR_BACKEND_FAILED instead. No answer comes, and for an `id` of zero nothing is sent. Returns
// false, with the reason in detent_last_error, if it could not be sent.
bool detent_end_turn(detent_client *client, const char *world, uint64_t id, const char *failure);

// Steps `count` worlds side by side, in one round trip, and puts the request for each in `requests`. Each
// gets its own reply or refusal. Later requests do not wait for them, so this is also how a backend steps a
// world that waits for it: poll for its turns until the answer comes. Returns false if any request is zero.
bool detent_step_worlds(detent_client *client, const char *const *worlds, size_t count, uint32_t ticks,
                        detent_request *requests);

DETENT_END
