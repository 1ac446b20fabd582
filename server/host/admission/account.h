// What a client has used of its rates. All the connections of a `sub` share one account, which outlasts them,
// so a new connection brings no new allowance.
//
// These functions are for any thread. `now` is in ms on a loop's clock. What is refused is not charged.

#pragma once

#include "schema.h"

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ACCOUNT_MEMORY_MS = 60000 }; // After this long unused, an account is as good as new.

// Zero is a full one.
typedef struct {
    double spent;
    uint64_t at; // ms
} token_bucket;

typedef struct {
    pthread_mutex_t lock; // guards the rest
    token_bucket messages, message_events, player_events, seat_changes;
    uint32_t seat; // the last that it took, or 0
} account;

#define ACCOUNT_INIT                                                                                         \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

bool account_charge_messages(account *self, unsigned count, uint32_t per_second, uint64_t now);

// For events that it causes while a backend is behind. The rate is enough to play, and too little to flood.
// The topic of players has its own, so that one that has sent its share of messages can still reconnect.
bool account_charge_events(account *self, pb_topic topic, size_t bytes, uint64_t now);

// Its first seat is free, and so is the one that it had last.
bool account_charge_seat(account *self, uint32_t seat, uint32_t per_minute, uint64_t now);
