// State as a stream of compact records. docs/compact.md is the specification.

#include "feed.h"

#include "message.h"

#include <string.h>

enum { SHARED_RECORDS = 256 };

// Players who each have a view of their own still see mostly the same bodies, and were last sent the same of
// each. So the first feed in a round to work out a body's record leaves it here for the rest.
struct shared_record {
    uint64_t round;
    uint32_t id;
    bool differs;
    size_t width; // bits; only up to BITS_MAX_WIDTH of them are kept
    uint64_t bits;
    compact_body before, after;
};

static compact_body round_body(const feed *self, const replica *body) {
    sim_state state = sim_watched_state(body->watch);
    compact_sample sample = {.pose = {state.x, state.y, state.angle},
                             .rate = {state.velocity_x, state.velocity_y, state.angular_velocity},
                             .asleep = state.asleep};
    return compact_body_round(&self->scratch->scale, &sample, self->tick);
}

static void round_vehicle(const feed *self, const replica *body, compact_vehicle *out) {
    sim_vehicle_storage storage;
    compact_vehicle_round(&self->scratch->scale, sim_vehicle_state(body->entity, &storage), out);
}

static bool are_identical(const compact_body *a, const compact_body *b) {
    return memcmp(a, b, offsetof(compact_body, asleep)) == 0 && a->asleep == b->asleep;
}

static bool shares_records(const feed *self, const replica *body) {
    return self->view.player && !body->vehicle && interest_is_shareable(&self->interest);
}

static const shared_record *shared_record_of(const feed *self, const replica *body) {
    feed_scratch *scratch = self->scratch;
    if (!scratch->records)
        scratch->records = alloc(SHARED_RECORDS * sizeof *scratch->records);
    shared_record *record = &scratch->records[body->id % SHARED_RECORDS];
    if (record->round == scratch->round && record->id == body->id &&
        are_identical(&record->before, &body->sent.compact))
        return record;
    compact_body now = round_body(self, body);
    bit_writer writer = {0};
    record->round = scratch->round;
    record->id = body->id;
    record->before = record->after = body->sent.compact;
    record->differs = compact_body_differs(&record->before, &now);
    if (record->differs)
        compact_body_write_change(&writer, &scratch->scale, &record->after, &now);
    record->width = writer.count;
    record->bits = writer.pending;
    return record;
}

static bool differs(const feed *self, const replica *body) {
    if (shares_records(self, body))
        return shared_record_of(self, body)->differs;
    compact_body now = round_body(self, body);
    if (compact_body_differs(&body->sent.compact, &now))
        return true;
    if (!body->vehicle)
        return false;
    compact_vehicle vehicle;
    round_vehicle(self, body, &vehicle);
    return compact_vehicle_differs(&body->vehicle->compact, &vehicle);
}

static void write_whole(const feed *self, const replica *body, bit_writer *out) {
    compact_body_write_whole(out, &body->sent.compact, self->tick);
    if (body->vehicle)
        compact_vehicle_write_whole(out, &body->vehicle->compact);
}

static void write_record(const feed *self, replica *body, bit_writer *out) {
    const shared_record *record =
        body->known && shares_records(self, body) ? shared_record_of(self, body) : NULL;
    if (record && record->differs && record->width <= BITS_MAX_WIDTH) {
        bits_put(out, record->bits, (unsigned)record->width);
        body->sent.compact = record->after;
        return;
    }
    compact_body now = round_body(self, body);
    if (!body->known) {
        body->sent.compact = now;
        if (body->vehicle)
            round_vehicle(self, body, &body->vehicle->compact);
        write_whole(self, body, out);
        return;
    }
    compact_body_write_change(out, &self->scratch->scale, &body->sent.compact, &now);
    if (body->vehicle) {
        compact_vehicle vehicle;
        round_vehicle(self, body, &vehicle);
        compact_vehicle_write_change(out, &self->scratch->scale, &body->vehicle->compact, &vehicle);
    }
}

static double cost(const feed *self, const replica *body) {
    const double skip_bits = 4;
    replica trial = *body;
    vehicle_replica vehicle;
    if (body->vehicle) {
        vehicle = *body->vehicle;
        trial.vehicle = &vehicle;
    }
    bit_writer counter = {0};
    write_record(self, &trial, &counter);
    return ((double)counter.count + skip_bits) / 8;
}

// How many known bodies, asleep or awake as the one at `start` is, come before the next that is due.
static uint64_t count_skipped(const replica_list *bodies, size_t start) {
    bool asleep = bodies->items[start].sent.compact.asleep;
    uint64_t skipped = 0;
    for (const replica *body = &bodies->items[start]; body < bodies->items + bodies->count; body++) {
        if (!body->known || body->sent.compact.asleep != asleep)
            continue;
        if (body->due)
            break;
        skipped++;
    }
    return skipped;
}

static void write_changes(feed *self, bit_writer *out) {
    bool counted[2] = {false, false}; // by whether asleep
    for (size_t i = 0; i < self->bodies.count; i++) {
        replica *body = &self->bodies.items[i];
        if (body->known) {
            bool *run = &counted[body->sent.compact.asleep];
            if (!*run)
                bits_put_code(out, count_skipped(&self->bodies, i), 0);
            *run = !body->due;
        }
        if (body->due)
            write_record(self, body, out);
    }
}

static void write(feed *self, bool keyframe, pb_snapshot *message, buffer *out) {
    bit_writer bits = {.out = &self->scratch->bits};
    bits.out->size = 0;
    if (message->full) {
        const sim_settings *settings = sim_settings_of(self->scratch->world);
        pb_precision precision = compact_steps_describe(settings->precision);
        message_encode(out,
                       &PB_NEW(snapshot, .precision = &precision, .tick_rate = settings->tick_rate)->base);
    }
    if (!keyframe)
        write_changes(self, &bits);
    for (size_t i = 0; keyframe && i < self->bodies.count; i++) {
        if (self->bodies.items[i].known)
            write_whole(self, &self->bodies.items[i], &bits);
    }
    bits_finish(&bits);
    message->compact = (ProtobufCBinaryData){bits.out->size, bits.out->data};
}

const format compact_format = {differs, cost, write};
