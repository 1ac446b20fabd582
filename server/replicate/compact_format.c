// State as a stream of compact records. docs/compact.md is the specification.

#include "feed.h"

#include "message.h"

static inline compact_sample sample_of(const replica *body) {
    sim_state state = sim_watched_state(body->watch);
    return (compact_sample){.pose = {state.x, state.y, state.angle},
                            .rate = {state.velocity_x, state.velocity_y, state.angular_velocity},
                            .asleep = state.asleep};
}

// Inlined, the conversions stop at the first difference.
__attribute__((flatten)) static bool has_moved(const feed *self, const replica *body) {
    compact_sample sample = sample_of(body);
    return compact_body_differs(&self->scratch->scale, &body->sent->compact, &sample);
}

static compact_body round_body(const feed *self, const replica *body) {
    compact_sample sample = sample_of(body);
    compact_body now = compact_body_round(&self->scratch->scale, &sample, self->tick);
    if (!body->known) {
        sim_damping damping = sim_body_damping(body->entity);
        compact_body_begin(&self->scratch->scale, &now, self->encoding.compact, damping.linear,
                           damping.angular);
    }
    return now;
}

static void round_vehicle(const feed *self, const replica *body, compact_vehicle *out) {
    sim_vehicle_storage storage;
    compact_vehicle_round(&self->scratch->scale, sim_vehicle_state(body->entity, &storage), out);
}

static bool shares_state(const feed *self, const replica *body) {
    return self->shares_states && !body->is_vehicle;
}

// Leaves with what the body was last sent its record for this round.
static void make_record(const feed *self, const replica *body) {
    feed_scratch *scratch = self->scratch;
    sent_state *sent = body->sent;
    if (sent->round == scratch->round)
        return;
    sent->round = scratch->round;
    sent->next = NULL;
    if (!has_moved(self, body))
        return;
    compact_body now = round_body(self, body), after = sent->compact;
    bit_writer writer = {0};
    compact_body_write_change(&writer, &scratch->scale, &after, &now);
    sent->next = sent_state_share(&scratch->states, body->id, &after);
    sent->bits = writer.pending;
    sent->width = writer.count;
}

static bool differs(const feed *self, const replica *body) {
    if (shares_state(self, body)) {
        make_record(self, body);
        return body->sent->next != NULL;
    }
    if (has_moved(self, body))
        return true;
    if (!body->is_vehicle)
        return false;
    compact_vehicle vehicle;
    round_vehicle(self, body, &vehicle);
    return compact_vehicle_differs(&body->extras->vehicle->compact, &vehicle);
}

static compact_vehicle *vehicle_of(const replica *body) {
    return body->is_vehicle ? &body->extras->vehicle->compact : NULL;
}

static void write_whole(const feed *self, const compact_body *body, const compact_vehicle *vehicle,
                        bit_writer *out) {
    compact_body_write_whole(out, body, self->tick);
    if (vehicle)
        compact_vehicle_write_whole(out, vehicle);
}

// Brings `known` and `vehicle` up to date. That is null unless the body is a chassis.
static void write_alone(const feed *self, const replica *body, compact_body *known, compact_vehicle *vehicle,
                        bit_writer *out) {
    const compact_scale *scale = &self->scratch->scale;
    compact_body now = round_body(self, body);
    if (!body->known) {
        *known = now;
        if (vehicle)
            round_vehicle(self, body, vehicle);
        write_whole(self, known, vehicle, out);
        return;
    }
    compact_body_write_change(out, scale, known, &now);
    if (vehicle) {
        compact_vehicle changed;
        round_vehicle(self, body, &changed);
        compact_vehicle_write_change(out, scale, vehicle, &changed);
    }
}

// This and start_run are kept out of line, to leave the registers to the loop that copies records.
__attribute__((noinline)) static void write_record(const feed *self, replica *body, bit_writer *out) {
    sent_pool *states = &self->scratch->states;
    if (shares_state(self, body)) {
        compact_body known = body->known ? body->sent->compact : (compact_body){0};
        write_alone(self, body, &known, NULL, out);
        sent_state_assign(states, &body->sent, sent_state_share(states, body->id, &known));
    } else {
        write_alone(self, body, &sent_state_edit(states, &body->sent, body->id)->compact, vehicle_of(body),
                    out);
    }
}

// Returns false unless the record has been worked out for all who share the state.
static bool copy_record(feed_scratch *scratch, replica *body, bit_writer *out) {
    const sent_state *sent = body->sent;
    if (!sent || sent->round != scratch->round || !sent->next || sent->width > BITS_MAX_WIDTH)
        return false;
    bits_put(out, sent->bits, (unsigned)sent->width);
    sent_state_assign(&scratch->states, &body->sent, sent->next);
    return true;
}

// About what it takes to say that the body has a record. From version 2, one beside another joins its run.
static double run_bits(const feed *self, const replica *body) {
    const replica *first = self->bodies.items, *last = first + self->bodies.count - 1;
    if (self->encoding.compact == 1)
        return 4;
    return (body > first && body[-1].due) || (body < last && body[1].due) ? 0 : 9;
}

static double cost(const feed *self, const replica *body) {
    compact_body known = body->known ? body->sent->compact : (compact_body){0};
    compact_vehicle vehicle;
    if (body->is_vehicle)
        vehicle = body->extras->vehicle->compact;
    bit_writer counter = {0};
    write_alone(self, body, &known, body->is_vehicle ? &vehicle : NULL, &counter);
    return ((double)counter.count + run_bits(self, body)) / 8;
}

// The known bodies that are awake come in runs that are skipped and that have records, by turns. So do those
// that are asleep.
typedef struct {
    size_t left; // bodies
    bool skipped, endless;
} run;

static run find_run(const replica_list *bodies, const replica *first) {
    run found = {.skipped = !first->due};
    for (const replica *body = first; body < bodies->items + bodies->count; body++) {
        if (!body->known || body->asleep != first->asleep)
            continue;
        if (body->due != first->due)
            return found;
        found.left++;
    }
    found.endless = true;
    return found;
}

static void write_run(const feed *self, run next, bit_writer *out) {
    bool later = self->encoding.compact > 1;
    if (later)
        bits_put(out, next.endless, 1);
    if (later ? !next.endless : next.skipped)
        bits_put_code(out, next.left - !next.skipped, 0);
}

// In version 1, a run of records has just one.
__attribute__((noinline)) static run start_run(const feed *self, const replica *first, run last,
                                               bit_writer *out) {
    run next = first->due && self->encoding.compact == 1 ? (run){.left = 1} : find_run(&self->bodies, first);
    if (!next.skipped && !last.skipped)
        write_run(self, (run){.skipped = true}, out);
    write_run(self, next, out);
    return next;
}

static void write_changes(feed *self, bit_writer *out) {
    run runs[2] = {0}; // by whether asleep
    feed_scratch *scratch = self->scratch;
    for (size_t i = 0, count = self->bodies.count; i < count; i++) {
        replica *body = &self->bodies.items[i];
        if (body->known) {
            run *current = &runs[body->asleep];
            if (current->left == 0)
                *current = start_run(self, body, *current, out);
            current->left--;
        }
        if (body->due) {
            if (!copy_record(scratch, body, out))
                write_record(self, body, out);
            body->asleep = body->sent->compact.asleep;
        }
    }
}

static void write(feed *self, bool keyframe, pb_snapshot *message, buffer *out) {
    bit_writer bits = {.out = &self->scratch->bits};
    bits.out->size = 0;
    if (message->full) {
        const sim_settings *settings = sim_settings_of(self->scratch->world);
        pb_precision precision = compact_steps_describe(settings->precision);
        pb_snapshot *terms = PB_NEW(snapshot, .precision = &precision, .tick_rate = settings->tick_rate);
        if (self->encoding.compact > 1)
            PB_SET(terms, compact_version, self->encoding.compact);
        message_encode(out, &terms->base);
    }
    if (self->encoding.compact > 1)
        roster_write(self, keyframe, message, &bits, out);
    if (!keyframe)
        write_changes(self, &bits);
    for (size_t i = 0; keyframe && i < self->bodies.count; i++) {
        const replica *body = &self->bodies.items[i];
        if (body->known)
            write_whole(self, &body->sent->compact, vehicle_of(body), &bits);
    }
    bits_finish(&bits);
    message->compact = (ProtobufCBinaryData){bits.out->size, bits.out->data};
}

const format compact_format = {differs, cost, write};
