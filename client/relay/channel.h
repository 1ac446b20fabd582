// One direction of a TCP connection over a bad network: bytes go in, and come out later in the same order.
// It has no socket and no clock. The caller supplies the time, in seconds, which must never go back.

#pragma once

#include "buffer.h"

#include <stdbool.h>

// Zero is a perfect network.
typedef struct {
    double delay;       // s added to the round trip, half in each direction
    double jitter;      // s by which the round trip varies either way, at most `delay`
    double stall;       // s for which nothing arrives, as after a lost packet
    double stall_every; // s from one stall to the next, on average, in each direction; 0 for never
    double bandwidth;   // bytes/s in each direction; 0 for no cap
    uint64_t seed;
} network_conditions;

enum {
    CHANNEL_WINDOW = 1 << 20, // bytes that a channel holds at most
    CHANNEL_QUEUE = 64 << 10, // bytes that may wait for bandwidth
};

typedef struct {
    network_conditions conditions;
    uint64_t jitter_seed, stall_random;
    double opened;
    double next_stall;   // when the first stall that is not known to be over starts
    double busy_until;   // when the bandwidth is free again
    double last_arrival; // which no later packet overtakes
    double held_until;
    double end_arrival; // infinite until the sender has ended
    buffer bytes, packets;
    size_t first_byte, first_packet; // offsets into those two
    size_t arrived;                  // bytes from `first_byte` on
} channel;

// Channels with the same conditions and number behave alike, counting from when each was opened.
channel channel_open(const network_conditions *conditions, uint64_t number, double now);
void channel_free(channel *self);

// How many bytes it takes now. The sender must wait with any more.
size_t channel_room(const channel *self);
void channel_send(channel *self, const void *bytes, size_t size, double now);

// The end follows the last byte, and is delayed like one.
void channel_end(channel *self, double now);

// Lets nothing more arrive before then, even what is on its way. The time may be infinite.
void channel_hold(channel *self, double until);

// Returns how many bytes have arrived and are not yet consumed. They are valid until the next call.
size_t channel_receive(channel *self, double now, const uint8_t **bytes);
void channel_consume(channel *self, size_t size);

// Whether the end has arrived, and every byte before it is consumed.
bool channel_is_finished(const channel *self, double now);

// When something next arrives after `now`, as of the last channel_receive. Infinite if nothing will.
double channel_next_arrival(const channel *self, double now);
