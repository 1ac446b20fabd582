#include "snapshot.h"

#include "alloc.h"
#include "frame.h"
#include "message.h"

#include <string.h>

// Encoded messages merge when they are put end to end. So a snapshot is assembled from the
// descriptions that the world keeps encoded, the shared columns and each client's own field.
enum {
    VARINT = PROTOBUF_C_WIRE_TYPE_VARINT,
    BYTES = PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_SNAPSHOT = PB_SERVER_MESSAGE_KIND_SNAPSHOT << 3 | BYTES,
    TAG_LAST_INPUT = 4 << 3 | VARINT,
    TAG_ADDED_BODIES = 5 << 3 | BYTES,
    TAG_ADDED_JOINTS = 7 << 3 | BYTES,
    TAG_ADDED_PENDULUMS = 17 << 3 | BYTES,
    TAG_VEHICLES = 19 << 3 | BYTES,
};

// Things that come and go, but have no state.
typedef struct {
    size_t (*count)(const sim *world);
    const sim_entity *(*at)(const sim *world, size_t index);
    uint32_t tag;
} stateless_kind;

static const stateless_kind joints = {sim_joint_count, sim_joint_at, TAG_ADDED_JOINTS};
static const stateless_kind pendulums = {sim_pendulum_count, sim_pendulum_at, TAG_ADDED_PENDULUMS};

typedef ARRAY(uint32_t) id_list;

typedef struct {
    uint32_t id;
    sim_state state;
} row;

typedef ARRAY(row) row_list;

// Vehicles are compared as they are encoded.
typedef struct {
    uint32_t id, size;
    uint8_t bytes[160]; // Four wheels of 29 bytes, and up to 25 more.
} vehicle_row;

typedef ARRAY(vehicle_row) vehicle_list;

// What a client is known to have, by rising id.
typedef struct {
    row_list bodies;
    id_list joints, pendulums;
    vehicle_list vehicles;
} baseline;

struct snapshot_encoder {
    const sim *world;
    uint64_t tick;
    bool paused;
    baseline sent, spare;
    buffer changes, full; // `full` is empty until a client needs it

    // Kept between snapshots only so that encoding allocates nothing.
    id_list ids, asleep, removed_bodies, removed_joints, removed_pendulums;
    ARRAY(float) x, y, angle, velocity_x, velocity_y, angular_velocity;
};

snapshot_encoder *snapshot_encoder_create(const sim *world) {
    snapshot_encoder *encoder = alloc(sizeof *encoder);
    encoder->world = world;
    return encoder;
}

void snapshot_encoder_destroy(snapshot_encoder *e) {
    void *arrays[] = {e->sent.bodies.items,
                      e->sent.joints.items,
                      e->spare.bodies.items,
                      e->spare.joints.items,
                      e->sent.pendulums.items,
                      e->spare.pendulums.items,
                      e->removed_pendulums.items,
                      e->sent.vehicles.items,
                      e->spare.vehicles.items,
                      e->changes.data,
                      e->full.data,
                      e->ids.items,
                      e->asleep.items,
                      e->removed_bodies.items,
                      e->removed_joints.items,
                      e->x.items,
                      e->y.items,
                      e->angle.items,
                      e->velocity_x.items,
                      e->velocity_y.items,
                      e->angular_velocity.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    free(e);
}

static void append_field(buffer *out, uint32_t tag, const uint8_t *bytes, size_t size) {
    frame_append_varint(out, tag);
    frame_append_varint(out, size);
    buffer_append(out, bytes, size);
}

static void append_description(buffer *out, uint32_t tag, const sim_entity *entity) {
    append_field(out, tag, entity->description.data, entity->description.size);
}

static bool same_state(const sim_state *a, const sim_state *b) {
    return a->x == b->x && a->y == b->y && a->angle == b->angle && a->velocity_x == b->velocity_x &&
           a->velocity_y == b->velocity_y && a->angular_velocity == b->angular_velocity &&
           a->asleep == b->asleep;
}

static void clear_columns(snapshot_encoder *e, size_t room) {
    e->ids.count = e->asleep.count = e->removed_bodies.count = 0;
    ARRAY_RESERVE(&e->ids, room);
    ARRAY_RESERVE(&e->asleep, room);
    ARRAY_RESERVE(&e->x, room);
    ARRAY_RESERVE(&e->y, room);
    ARRAY_RESERVE(&e->angle, room);
    ARRAY_RESERVE(&e->velocity_x, room);
    ARRAY_RESERVE(&e->velocity_y, room);
    ARRAY_RESERVE(&e->angular_velocity, room);
}

static void add_to_columns(snapshot_encoder *e, const row *body) {
    size_t i = e->ids.count++;
    e->ids.items[i] = body->id;
    e->x.items[i] = body->state.x;
    e->y.items[i] = body->state.y;
    e->angle.items[i] = body->state.angle;
    e->velocity_x.items[i] = body->state.velocity_x;
    e->velocity_y.items[i] = body->state.velocity_y;
    e->angular_velocity.items[i] = body->state.angular_velocity;
    if (body->state.asleep)
        e->asleep.items[e->asleep.count++] = body->id;
}

// Ids only rise, so whatever is new comes after all that was known.
static void compare_bodies(snapshot_encoder *e, const row_list *known, row_list *now, buffer *out) {
    size_t count = sim_body_count(e->world), next = 0;
    ARRAY_RESERVE(now, count);
    now->count = count;
    for (size_t i = 0; i < count; i++) {
        const sim_entity *body = sim_body_at(e->world, i);
        now->items[i] = (row){body->id, sim_body_state(body)};
        for (; next < known->count && known->items[next].id < body->id; next++)
            *ARRAY_PUSH(&e->removed_bodies) = known->items[next].id;
        if (next == known->count)
            append_description(out, TAG_ADDED_BODIES, body);
        else if (same_state(&known->items[next++].state, &now->items[i].state))
            continue;
        add_to_columns(e, &now->items[i]);
    }
    for (; next < known->count; next++)
        *ARRAY_PUSH(&e->removed_bodies) = known->items[next].id;
}

static void compare_ids(const sim *world, const stateless_kind *kind, const id_list *known, id_list *now,
                        id_list *removed, buffer *out) {
    size_t next = 0;
    now->count = removed->count = 0;
    for (size_t i = 0; i < kind->count(world); i++) {
        const sim_entity *entity = kind->at(world, i);
        *ARRAY_PUSH(now) = entity->id;
        for (; next < known->count && known->items[next] < entity->id; next++)
            *ARRAY_PUSH(removed) = known->items[next];
        if (next == known->count)
            append_description(out, kind->tag, entity);
        else
            next++;
    }
    for (; next < known->count; next++)
        *ARRAY_PUSH(removed) = known->items[next];
}

static void compare_vehicles(const sim *world, const vehicle_list *known, vehicle_list *now, buffer *out) {
    const vehicle_row *old = known->items;
    size_t left = known->count;
    now->count = 0;
    for (size_t i = 0; i < sim_vehicle_count(world); i++) {
        sim_vehicle_storage storage;
        const pb_vehicle_state *state = sim_vehicle_state(sim_vehicle_at(world, i), &storage);
        vehicle_row *each = ARRAY_PUSH(now);
        each->id = state->body;
        each->size = (uint32_t)protobuf_c_message_pack(&state->base, each->bytes);
        for (; left > 0 && old->id < each->id; left--)
            old++;
        if (left == 0 || old->size != each->size || memcmp(old->bytes, each->bytes, each->size) != 0)
            append_field(out, TAG_VEHICLES, each->bytes, each->size);
    }
}

// Encodes the difference from `known`, or everything if that is null, and leaves the present
// state in `e->spare`. Returns whether there was a difference.
static bool encode(snapshot_encoder *e, const baseline *known, buffer *out) {
    static const baseline nothing;
    out->size = 0;
    clear_columns(e, sim_body_count(e->world));
    const baseline *old = known ? known : &nothing;
    compare_bodies(e, &old->bodies, &e->spare.bodies, out);
    compare_ids(e->world, &joints, &old->joints, &e->spare.joints, &e->removed_joints, out);
    compare_ids(e->world, &pendulums, &old->pendulums, &e->spare.pendulums, &e->removed_pendulums, out);
    compare_vehicles(e->world, &old->vehicles, &e->spare.vehicles, out);
    size_t removals = e->removed_bodies.count + e->removed_joints.count + e->removed_pendulums.count;
    bool differs = out->size + e->ids.count + removals > 0;

    pb_snapshot message = PB_SNAPSHOT_INIT;
    message.tick = sim_tick(e->world);
    message.paused = sim_is_paused(e->world);
    message.full = !known;
#define COLUMN(name, length) (message.name = e->name.items, message.n_##name = (length))
    COLUMN(removed_bodies, e->removed_bodies.count);
    COLUMN(removed_joints, e->removed_joints.count);
    COLUMN(removed_pendulums, e->removed_pendulums.count);
    COLUMN(asleep, e->asleep.count);
    COLUMN(ids, e->ids.count);
    COLUMN(x, e->ids.count);
    COLUMN(y, e->ids.count);
    COLUMN(angle, e->ids.count);
    COLUMN(velocity_x, e->ids.count);
    COLUMN(velocity_y, e->ids.count);
    COLUMN(angular_velocity, e->ids.count);
#undef COLUMN
    message_encode(out, &message.base);
    return differs;
}

bool snapshot_advance(snapshot_encoder *e) {
    bool differs = encode(e, &e->sent, &e->changes) || e->tick != sim_tick(e->world) ||
                   e->paused != sim_is_paused(e->world);
    baseline previous = e->sent;
    e->sent = e->spare;
    e->spare = previous;
    e->tick = sim_tick(e->world);
    e->paused = sim_is_paused(e->world);
    e->full.size = 0;
    return differs;
}

void snapshot_append(snapshot_encoder *e, bool full, uint32_t last_input, buffer *out) {
    if (full && e->full.size == 0)
        encode(e, NULL, &e->full);
    const buffer *shared = full ? &e->full : &e->changes;

    size_t size = shared->size + (last_input ? 1 + frame_varint_size(last_input) : 0);
    frame_append_varint(out, 1 + frame_varint_size(size) + size);
    frame_append_varint(out, TAG_SNAPSHOT);
    frame_append_varint(out, size);
    if (last_input) {
        frame_append_varint(out, TAG_LAST_INPUT);
        frame_append_varint(out, last_input);
    }
    buffer_append(out, shared->data, shared->size);
}
