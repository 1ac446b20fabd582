// State as floats, in columns, which encode far faster than a message for each body.

#include "feed.h"

#include "frame.h"

#include <string.h>

enum { COLUMNS = 6 };

static bool same_state(const sim_state *a, const sim_state *b) {
    return a->x == b->x && a->y == b->y && a->angle == b->angle && a->velocity_x == b->velocity_x &&
           a->velocity_y == b->velocity_y && a->angular_velocity == b->angular_velocity &&
           a->asleep == b->asleep;
}

// Vehicles are compared as they are encoded.
static bool vehicle_differs(const replica *body, vehicle_replica *now) {
    if (!body->is_vehicle)
        return false;
    sim_vehicle_storage storage;
    now->plain.size =
        protobuf_c_message_pack(&sim_vehicle_state(body->entity, &storage)->base, now->plain.bytes);
    return now->plain.size != body->extras->vehicle->plain.size ||
           memcmp(now->plain.bytes, body->extras->vehicle->plain.bytes, now->plain.size) != 0;
}

static bool differs(const feed *self, const replica *body) {
    (void)self;
    sim_state state = sim_watched_state(body->watch);
    vehicle_replica vehicle;
    return !same_state(&state, &body->sent->plain) || vehicle_differs(body, &vehicle);
}

static double cost(const feed *self, const replica *body) {
    (void)self;
    vehicle_replica vehicle;
    return (double)(frame_varint_size(body->id) + COLUMNS * sizeof(float) +
                    (vehicle_differs(body, &vehicle) ? vehicle.plain.size : 0));
}

static void write_vehicle(replica *body, bool keyframe, buffer *out) {
    vehicle_replica now;
    bool changed = !keyframe && vehicle_differs(body, &now);
    if (changed)
        body->extras->vehicle->plain = now.plain;
    if (changed || keyframe)
        frame_append_field(out, FIELD_VEHICLES, body->extras->vehicle->plain.bytes,
                           body->extras->vehicle->plain.size);
}

static void write(feed *self, bool keyframe, pb_snapshot *message, buffer *out) {
    feed_scratch *scratch = self->scratch;
    size_t room = self->bodies.count + 1, count = 0;
    ARRAY_RESERVE(&scratch->ids, room);
    ARRAY_RESERVE(&scratch->asleep, room);
    ARRAY_RESERVE(&scratch->columns, COLUMNS * room);
    message->ids = scratch->ids.items;
    message->asleep = scratch->asleep.items;
    message->x = scratch->columns.items;
    message->y = message->x + room;
    message->angle = message->y + room;
    message->velocity_x = message->angle + room;
    message->velocity_y = message->velocity_x + room;
    message->angular_velocity = message->velocity_y + room;

    for (size_t i = 0; i < self->bodies.count; i++) {
        replica *body = &self->bodies.items[i];
        if (!(keyframe ? body->known : body->due))
            continue;
        if (!keyframe)
            sent_state_edit(&scratch->states, &body->sent, body->id)->plain = sim_watched_state(body->watch);
        const sim_state *state = &body->sent->plain;
        message->ids[count] = body->id;
        message->x[count] = state->x;
        message->y[count] = state->y;
        message->angle[count] = state->angle;
        message->velocity_x[count] = state->velocity_x;
        message->velocity_y[count] = state->velocity_y;
        message->angular_velocity[count++] = state->angular_velocity;
        if (state->asleep)
            message->asleep[message->n_asleep++] = body->id;
        if (body->is_vehicle)
            write_vehicle(body, keyframe, out);
    }
    message->n_ids = message->n_x = message->n_y = message->n_angle = count;
    message->n_velocity_x = message->n_velocity_y = message->n_angular_velocity = count;
}

const format plain_format = {differs, cost, write};
