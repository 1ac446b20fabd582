#include "pose_history.h"

#include "sorted.h"

#include <math.h>

enum { MIN_SAMPLES = 4 };                 // kept however old, for a world with few snapshots
static const double span = 1;             // s
static const double max_guess = 0.25;     // s that a body is carried on past its last sample
static const double jump_distance = 0.25; // m and rad that the velocities cannot account for.
static const double jump_angle = 0.35;    // The solver's corrections come to less.

typedef struct {
    double tick;
    detent_pose pose;
    detent_vec2 velocity; // of the centre of mass
    double angular_velocity;
} sample;

typedef struct {
    uint32_t id;
    ARRAY(sample) samples; // by rising tick; never empty
} trail;

static void free_trail(const void *item) {
    free(((const trail *)item)->samples.items);
}

void pose_history_init(pose_history *self) {
    *self = (pose_history){.trails = {.item_size = sizeof(trail), .release = free_trail}};
}

void pose_history_clear(pose_history *self) {
    id_table_clear(&self->trails);
    self->newest = 0;
}

static sample sample_of(const detent_body *body, uint64_t tick) {
    sample state = {.tick = (double)tick, .pose = {body->position, body->angle}};
    if (!body->asleep) {
        state.velocity = body->velocity;
        state.angular_velocity = body->angular_velocity;
    }
    return state;
}

static bool is_at_rest(const sample *state) {
    return state->velocity.x == 0 && state->velocity.y == 0 && state->angular_velocity == 0;
}

static void extend(trail *path, sample state, double previous_snapshot, double horizon) {
    sample last = path->samples.items[path->samples.count - 1];
    if (last.tick == state.tick) {
        path->samples.count--;
    } else if (last.tick < previous_snapshot && is_at_rest(&last)) {
        // The snapshots in between left it out because it lay still, so it has moved only since the last.
        last.tick = previous_snapshot;
        *ARRAY_PUSH(&path->samples) = last;
    }
    *ARRAY_PUSH(&path->samples) = state;
    while (path->samples.count > MIN_SAMPLES && path->samples.items[1].tick <= horizon)
        ARRAY_REMOVE(&path->samples, 0);
}

void pose_history_record(pose_history *self, const detent_world *world) {
    if (world->tick < self->newest)
        pose_history_clear(self);
    // The mirror's lists are its own to sort.
    id_table_remove(&self->trails, (uint32_t *)world->left.ids, world->left.count);
    id_table_remove(&self->trails, (uint32_t *)world->destroyed.ids, world->destroyed.count);

    // Both are by rising id. New trails go on the end, to be sorted in afterwards.
    size_t known = self->trails.count;
    for (size_t i = 0, next = 0; i < world->body_count; i++) {
        const detent_body *body = &world->bodies[i];
        trail *trails = self->trails.items;
        while (next < known && trails[next].id < body->id)
            next++;
        if (next == known || trails[next].id != body->id) {
            trail *path = id_table_add(&self->trails);
            *path = (trail){.id = body->id};
            *ARRAY_PUSH(&path->samples) = sample_of(body, world->tick);
        } else if (body->updated == world->tick) {
            extend(&trails[next], sample_of(body, world->tick), (double)self->newest,
                   (double)world->tick - span * world->tick_rate);
        }
    }
    if (self->trails.count > known)
        id_table_sort(&self->trails);
    self->newest = world->tick;
}

// It is the centre of mass that travels straight, while the origin swings round it.
static detent_vec2 offset_of_center(const detent_body *body, double angle) {
    detent_vec2 local = body->center_of_mass;
    double cosine = cos(angle), sine = sin(angle);
    return (detent_vec2){cosine * local.x - sine * local.y, sine * local.x + cosine * local.y};
}

static detent_vec2 center_at(const detent_body *body, detent_pose pose) {
    detent_vec2 offset = offset_of_center(body, pose.angle);
    return (detent_vec2){pose.position.x + offset.x, pose.position.y + offset.y};
}

static detent_pose displace(const detent_body *body, detent_pose from, detent_vec2 travel, double turn,
                            double share) {
    double angle = remainder(from.angle + share * turn, 2 * M_PI);
    detent_vec2 center = center_at(body, from), offset = offset_of_center(body, angle);
    return (detent_pose){{center.x + share * travel.x - offset.x, center.y + share * travel.y - offset.y},
                         angle};
}

// A snapshot does not say that a body was teleported. But a change of velocity, whenever it came, leaves a
// body near to where the mean of the two would have taken it.
static bool is_jump(const sample *from, const sample *to, detent_vec2 travel, double turn, double seconds) {
    detent_vec2 before = from->velocity, after = to->velocity;
    double miss =
        hypot(travel.x - (before.x + after.x) / 2 * seconds, travel.y - (before.y + after.y) / 2 * seconds);
    double angle_miss =
        remainder(turn - (from->angular_velocity + to->angular_velocity) / 2 * seconds, 2 * M_PI);
    return miss > hypot(after.x - before.x, after.y - before.y) * seconds + jump_distance ||
           fabs(angle_miss) > fabs(to->angular_velocity - from->angular_velocity) * seconds + jump_angle;
}

static detent_pose blend(const detent_body *body, const sample *from, const sample *to, double tick,
                         double tick_rate) {
    detent_vec2 start = center_at(body, from->pose), end = center_at(body, to->pose);
    detent_vec2 travel = {end.x - start.x, end.y - start.y};
    double turn = remainder(to->pose.angle - from->pose.angle, 2 * M_PI), ticks = to->tick - from->tick;
    if (body->type == DETENT_BODY_STATIC || is_jump(from, to, travel, turn, ticks / tick_rate))
        return from->pose;
    return displace(body, from->pose, travel, turn, (tick - from->tick) / ticks);
}

detent_pose pose_history_at(const pose_history *self, const detent_body *body, double tick,
                            double tick_rate) {
    const trail *path = id_table_find(&self->trails, body->id);
    if (!path)
        return (detent_pose){body->position, body->angle};
    tick = fmin(tick, (double)self->newest);
    const sample *first = path->samples.items, *last = first + path->samples.count - 1, *from = last;
    while (from > first && from->tick > tick)
        from--;
    if (tick <= from->tick)
        return from->pose;
    if (from < last)
        return blend(body, from, from + 1, tick, tick_rate);
    // Later snapshots have left it out: it lies still, or waits its turn under a byte budget.
    return displace(body, last->pose, last->velocity, last->angular_velocity,
                    fmin((tick - last->tick) / tick_rate, max_guess));
}
