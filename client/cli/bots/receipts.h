// A bot's inputs that no snapshot has yet acknowledged.
//
// Latency runs from when an input was due, not from when it was sent. An input that a stall kept from
// being sent at all is answered along with the next one that was, so a stall cannot hide itself.

#pragma once

#include "alloc.h"
#include "detent.h"
#include "histogram.h"

typedef struct {
    detent_request request;
    uint32_t dropped; // inputs that were due just before this one, a turn apart
    double due;       // s
} receipt;

typedef ARRAY(receipt) receipts; // the oldest first

// Forgets the inputs up to `last`. Records the latency of those that were due from `from` to `to`.
void receipts_settle(receipts *self, detent_request last, double from, double to, double now,
                     histogram *latency);
