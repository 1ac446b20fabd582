#include "channel.h"

#include "splitmix.h"

#include <math.h>

enum {
    PACKET_SIZE = 1448, // bytes, as TCP has them on Ethernet
    JITTER_RATE = 1000, // Hz
};

typedef struct {
    double arrival;
    size_t size;
} packet;

static double time_to_stall(channel *self) {
    double mean = self->conditions.stall_every;
    return mean > 0 ? -mean * log1p(-splitmix_uniform(&self->stall_random, 0, 1)) : INFINITY;
}

channel channel_open(const network_conditions *conditions, uint64_t number, double now) {
    uint64_t random = conditions->seed;
    random = splitmix_bits(&random) + number;
    channel self = {.conditions = *conditions,
                    .opened = now,
                    .busy_until = now,
                    .last_arrival = now,
                    .held_until = now,
                    .end_arrival = INFINITY};
    self.jitter_seed = splitmix_bits(&random);
    self.stall_random = splitmix_bits(&random);
    self.next_stall = now + time_to_stall(&self);
    return self;
}

void channel_free(channel *self) {
    buffer_free(&self->bytes);
    buffer_free(&self->packets);
}

// Jitter and stalls depend on the time, not on a count of packets, so it does not matter how the bytes were
// split up, or what else was sent.
static double transit_time(const channel *self, double departure) {
    uint64_t random = self->jitter_seed + (uint64_t)((departure - self->opened) * JITTER_RATE);
    return (self->conditions.delay + self->conditions.jitter * splitmix_uniform(&random, -1, 1)) / 2;
}

static double wait_out_stall(channel *self, double arrival) {
    double length = self->conditions.stall;
    while (self->next_stall + length < arrival)
        self->next_stall += length + time_to_stall(self);
    return arrival < self->next_stall ? arrival : self->next_stall + length;
}

// Returns when the packet arrives.
static double transmit(channel *self, size_t size, double now) {
    double bandwidth = self->conditions.bandwidth;
    self->busy_until = fmax(self->busy_until, now) + (bandwidth > 0 ? (double)size / bandwidth : 0);
    double arrival = fmax(self->last_arrival, self->busy_until + transit_time(self, self->busy_until));
    return self->last_arrival = wait_out_stall(self, arrival);
}

size_t channel_room(const channel *self) {
    const network_conditions *net = &self->conditions;
    double in_flight = net->bandwidth > 0 ? net->bandwidth * (net->delay + net->jitter) / 2 : INFINITY;
    size_t most = (size_t)fmin(CHANNEL_QUEUE + in_flight, CHANNEL_WINDOW);
    size_t held = self->bytes.size - self->first_byte + self->packets.size - self->first_packet;
    return held < most ? most - held : 0;
}

void channel_send(channel *self, const void *bytes, size_t size, double now) {
    buffer_append(&self->bytes, bytes, size);
    for (packet next; size > 0; size -= next.size) {
        next.size = size < PACKET_SIZE ? size : PACKET_SIZE;
        next.arrival = transmit(self, next.size, now);
        buffer_append(&self->packets, &next, sizeof next);
    }
}

void channel_end(channel *self, double now) {
    self->end_arrival = transmit(self, 0, now);
}

void channel_hold(channel *self, double until) {
    self->held_until = fmax(self->held_until, until);
}

static const packet *oldest_packet(const channel *self) {
    return self->first_packet < self->packets.size ? (const void *)(self->packets.data + self->first_packet)
                                                   : NULL;
}

static double oldest_arrival(const channel *self) {
    const packet *oldest = oldest_packet(self);
    return fmax(self->held_until, oldest ? oldest->arrival : self->end_arrival);
}

size_t channel_receive(channel *self, double now, const uint8_t **bytes) {
    for (const packet *oldest; (oldest = oldest_packet(self)) && oldest_arrival(self) <= now;) {
        self->arrived += oldest->size;
        self->first_packet += sizeof *oldest;
    }
    buffer_compact(&self->packets, &self->first_packet);
    *bytes = self->arrived > 0 ? self->bytes.data + self->first_byte : NULL;
    return self->arrived;
}

void channel_consume(channel *self, size_t size) {
    self->arrived -= size;
    self->first_byte += size;
    buffer_compact(&self->bytes, &self->first_byte);
}

bool channel_is_finished(const channel *self, double now) {
    return self->first_byte == self->bytes.size && oldest_arrival(self) <= now;
}

double channel_next_arrival(const channel *self, double now) {
    double arrival = oldest_arrival(self);
    return arrival > now ? arrival : INFINITY;
}
