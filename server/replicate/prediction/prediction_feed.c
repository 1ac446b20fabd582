#include "prediction_feed.h"

#include "message.h"
#include "pendulums.h"
#include "sorted.h"

#define NEAR 6.0       // m from a seat at rest, within which platforms and joints are told of
#define LOOK_AHEAD 0.5 // s of the seat's travel that count as near too
#define CLOSE 0.5      // of that distance, within which a body may be about to touch the seat
#define NEAREST 0.25   // of it, within which bodies come first if there is no room for all

enum {
    MOST_RATE = 20, // Hz. Each message costs the client a replay of its inputs.
    MOST_BODIES = 64,
    MOST_JOINTS = 128,
    MOST_SPAWNS = 64,
};

void prediction_scratch_free(prediction_scratch *self) {
    arena_free(&self->memory);
    free(self->near.items);
    free(self->chosen.bodies.items);
    free(self->chosen.glimpsed.items);
    free(self->chosen.joints.items);
}

void prediction_feed_start(prediction_feed *self, reader *client, double now) {
    *self =
        (prediction_feed){.active = true, .highest_stamp = self->highest_stamp, .arrival = {true, 0, now}};
    client->version = 0;
}

// An input that has no tick would otherwise be undone by older ones, which are still waiting for theirs.
static void make_way(prediction_feed *self, sim *world, uint64_t client) {
    if (self->highest_stamp > sim_tick(world) + 1)
        sim_hasten_inputs(world, client);
    self->highest_stamp = 0;
}

void prediction_feed_stop(prediction_feed *self, sim *world, uint64_t client) {
    make_way(self, world, client);
    self->active = false;
}

void prediction_feed_note_heartbeat(prediction_feed *self, uint64_t stamp, double now) {
    if (stamp == 0)
        return;
    self->arrival.pending = true;
    self->arrival.stamp = stamp;
    self->arrival.time = now;
}

void prediction_feed_note_input(prediction_feed *self, sim *world, uint64_t client, uint64_t stamp,
                                double now) {
    if (stamp == 0 && sim_is_paused(world))
        make_way(self, world, client);
    prediction_feed_note_heartbeat(self, stamp, now);
    self->highest_stamp = stamp > self->highest_stamp ? stamp : self->highest_stamp;
    self->inputs += stamp != 0;
    self->late_inputs += stamp != 0 && stamp <= sim_tick(world);
}

// One message in the making.
typedef struct {
    const sim *world;
    const feed *known;
    const sim_player *player;
    prediction_scratch *scratch;
} excerpt;

static bool is_known(const void *context, uint32_t id) {
    const excerpt *job = context;
    return feed_find(job->known, id) && sim_body_with_id(job->world, id);
}

static bool add_sorted(id_list *list, uint32_t id, size_t most) {
    size_t place;
    if (list->count == most || ARRAY_SEARCH(list, &id, sim_id_order, &place))
        return false;
    *ARRAY_INSERT(list, place) = id;
    return true;
}

static void add_near(excerpt *job, uint32_t id) {
    id_list *near = &job->scratch->near;
    if (near->count == MOST_BODIES)
        return;
    for (size_t i = 0; i < near->count; i++) {
        if (near->items[i] == id)
            return;
    }
    if (is_known(job, id) && !sim_body_is_static(sim_body_with_id(job->world, id)))
        *ARRAY_PUSH(near) = id;
}

// Where another player or a backend is steering a body is a secret, unless the body is part of the level.
static bool is_platform(const sim_entity *body) {
    return !sim_body_owner(body) && !sim_body_is_seat(body) &&
           (sim_body_is_kinematic(body) || sim_body_pendulum(body));
}

static void consider(void *context, uint32_t id, bool close) {
    excerpt *job = context;
    const sim_entity *body = sim_body_with_id(job->world, id);
    if (body && (is_platform(body) || sim_body_joint_at(body, 0, &(uint32_t){0}) ||
                 (close && sim_body_has_glimpse(body))))
        add_near(job, id);
}

// Takes in the joints of the near bodies from `first` on, and the bodies that those hold.
static void follow_joints(excerpt *job, size_t first) {
    for (size_t i = first; i < job->scratch->near.count; i++) {
        const sim_entity *body = sim_body_with_id(job->world, job->scratch->near.items[i]), *joint;
        uint32_t other;
        for (size_t k = 0; k < MOST_JOINTS && (joint = sim_body_joint_at(body, k, &other)); k++) {
            if (is_known(job, other) && add_sorted(&job->scratch->chosen.joints, joint->id, MOST_JOINTS))
                add_near(job, other);
        }
    }
}

// Takes in what is within this share of the seat's reach, and all that is joined to that.
static void search_around(excerpt *job, const sim_entity *seat, double share) {
    size_t first = job->scratch->near.count;
    if (first == MOST_BODIES)
        return;
    sim_state state = sim_body_state(seat);
    double reach = NEAR + LOOK_AHEAD * vec2_length(vec2_of(state.velocity_x, state.velocity_y));
    vec2 center = {state.x, state.y}, near = {reach, reach};
    sim_search_area(job->world, box2_around(center, vec2_scale(near, lesser(share, CLOSE))),
                    box2_around(center, vec2_scale(near, share)), consider, job);
    follow_joints(job, first);
}

// In order of need, as the lists are bounded.
static void gather(excerpt *job) {
    prediction_scratch *scratch = job->scratch;
    scratch->near.count = scratch->chosen.joints.count = 0;
    add_near(job, job->player->seat);
    for (size_t i = 0; i < job->player->bodies.count; i++)
        add_near(job, job->player->bodies.items[i]);
    follow_joints(job, 0);
    if (is_known(job, job->player->seat)) {
        const sim_entity *seat = sim_body_with_id(job->world, job->player->seat);
        search_around(job, seat, NEAREST);
        search_around(job, seat, 1);
    }
    ARRAY_SORT(&scratch->near, sim_id_order);
}

static void write_state(excerpt *job, pb_prediction *out) {
    gather(job);
    const id_list *near = &job->scratch->near;
    sim_excerpt *chosen = &job->scratch->chosen;
    arena *memory = &job->scratch->memory;
    chosen->bodies.count = chosen->glimpsed.count = 0;
    chosen->known = (sim_filter){is_known, job};
    out->owned = arena_alloc(memory, near->count * sizeof *out->owned);
    out->platforms = arena_alloc(memory, near->count * sizeof *out->platforms);
    for (size_t i = 0; i < near->count; i++) {
        const sim_entity *body = sim_body_with_id(job->world, near->items[i]);
        if (sim_body_owner(body) == job->player)
            out->owned[out->n_owned++] = body->id;
        else if (is_platform(body))
            out->platforms[out->n_platforms++] = body->id;
        else if (sim_body_has_glimpse(body))
            *ARRAY_PUSH(&chosen->glimpsed) = body->id;
        else
            continue;
        *ARRAY_PUSH(&chosen->bodies) = body->id;
    }
    pb_saved_world *state = sim_save_excerpt(job->world, chosen, memory);
    out->state.data = arena_alloc(memory, protobuf_c_message_get_packed_size(&state->base));
    out->state.len = protobuf_c_message_pack(&state->base, out->state.data);
}

// Ids only rise, so the new bodies are the feed's last.
static void write_spawns(prediction_feed *self, const excerpt *job, pb_prediction *out) {
    const replica_list *all = &job->known->bodies;
    uint32_t since = self->last_body;
    out->spawns = arena_alloc(&job->scratch->memory, MOST_SPAWNS * sizeof *out->spawns);
    for (size_t i = all->count; i-- > 0 && all->items[i].id > since && out->n_spawns < MOST_SPAWNS;) {
        const replica *body = &all->items[i];
        if (!body->known)
            continue;
        self->last_body = body->id > self->last_body ? body->id : self->last_body;
        if (!sim_player_owns(job->player, sim_body_parent(body->entity)))
            continue;
        pb_own_spawn *spawn = PB_NEW(own_spawn, .body = body->id, .parent = sim_body_parent(body->entity),
                                     .lifetime = sim_body_steps_left(body->entity));
        out->spawns[out->n_spawns++] = arena_copy(&job->scratch->memory, spawn, sizeof *spawn);
    }
}

// A periodic snapshot is made as its tick ends, which is how a time becomes a tick.
static void write_arrival(prediction_feed *self, const publisher *source, double now, pb_prediction *out,
                          arena *memory) {
    if (self->arrival.pending && source->periodic && !sim_is_paused(source->world)) {
        double ticks_ago = (now - self->arrival.time) * sim_settings_of(source->world)->tick_rate;
        out->arrival = message_create(&pb_arrival_descriptor, memory);
        out->arrival->at_tick = self->arrival.stamp;
        out->arrival->earliness = (double)self->arrival.stamp - ((double)sim_tick(source->world) - ticks_ago);
    }
    self->arrival.pending = false;
}

pb_prediction *prediction_feed_take(prediction_feed *self, const publisher *source, const reader *client,
                                    double now, prediction_scratch *scratch) {
    const sim *world = source->world;
    excerpt job = {world, client->source, client->profile.player, scratch};
    arena_reset(&scratch->memory);
    pb_prediction *out = message_create(&pb_prediction_descriptor, &scratch->memory);
    write_spawns(self, &job, out);
    bool due = (sim_tick(world) - self->sent_tick) * MOST_RATE >= sim_settings_of(world)->tick_rate ||
               sim_settings_of(world)->snapshot_rate <= MOST_RATE;
    if (!due && self->described && source->periodic && out->n_spawns == 0)
        return NULL;
    out->settings = self->described ? NULL : sim_describe_for_player(world, &scratch->memory);
    self->described = true;
    self->sent_tick = sim_tick(world);
    out->seat = job.player->seat;
    out->inputs = self->inputs;
    out->late_inputs = self->late_inputs;
    write_state(&job, out);
    write_arrival(self, source, now, out, &scratch->memory);
    return out;
}
