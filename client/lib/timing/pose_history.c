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
    bool teleported; // since the sample before
} sample;

typedef struct {
    uint32_t id;
    ARRAY(sample) samples; // by rising tick; never empty
    double start, end;     // the ticks between which the body is in the picture
    bool was_shown;
} trail;

static void free_trail(const void *item) {
    free(((const trail *)item)->samples.items);
}

void pose_history_init(pose_history *self) {
    *self = (pose_history){.trails = {.item_size = sizeof(trail), .release = free_trail}};
}

void pose_history_clear(pose_history *self) {
    id_table_clear(&self->trails);
    free((void *)self->shown.items);
    pose_history_init(self);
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
        state.teleported = last.teleported;
        path->samples.count--;
    } else if (last.tick < previous_snapshot && is_at_rest(&last)) {
        // The snapshots in between left it out because it lay still, so it has moved only since the last.
        last.tick = previous_snapshot;
        last.teleported = false;
        *ARRAY_PUSH(&path->samples) = last;
    }
    *ARRAY_PUSH(&path->samples) = state;
    while (path->samples.count > MIN_SAMPLES && path->samples.items[1].tick <= horizon)
        ARRAY_REMOVE(&path->samples, 0);
}

// A body that a snapshot takes away went at some moment since the one before.
static void end_trails(pose_history *self, detent_ids ids, uint64_t tick) {
    for (size_t i = 0; i < ids.count; i++) {
        trail *path = id_table_find(&self->trails, ids.ids[i]);
        if (path)
            path->end = ((double)self->newest + (double)tick) / 2;
    }
}

// The mirror no longer keeps its body, or has it again.
static bool is_over(const void *item, const void *source) {
    const trail *path = item;
    return isfinite(path->end) && !id_table_find(&((const mirror *)source)->gone, path->id);
}

void pose_history_record(pose_history *self, const mirror *source) {
    const detent_world *world = &source->view;
    if (world->tick < self->newest)
        pose_history_clear(self);
    end_trails(self, world->left, world->tick);
    end_trails(self, world->destroyed, world->tick);
    id_table_remove_if(&self->trails, is_over, source);

    // Both are by rising id. New trails go on the end, to be sorted in afterwards.
    size_t known = self->trails.count;
    for (size_t i = 0, next = 0; i < world->body_count; i++) {
        const detent_body *body = &world->bodies[i];
        trail *trails = self->trails.items;
        while (next < known && trails[next].id < body->id)
            next++;
        if (next == known || trails[next].id != body->id) {
            trail *path = id_table_add(&self->trails);
            *path = (trail){.id = body->id, .start = (double)world->tick, .end = INFINITY};
            *ARRAY_PUSH(&path->samples) = sample_of(body, world->tick);
        } else if (body->updated == world->tick) {
            extend(&trails[next], sample_of(body, world->tick), (double)self->newest,
                   (double)world->tick - span * world->tick_rate);
        }
    }
    if (self->trails.count > known)
        id_table_sort(&self->trails);
    for (size_t i = 0; i < source->teleported.count; i++) {
        trail *path = id_table_find(&self->trails, source->teleported.items[i]);
        sample *last = path ? &path->samples.items[path->samples.count - 1] : NULL;
        if (last && last->tick == (double)world->tick)
            last->teleported = true;
    }
    self->newest = world->tick;
}

detent_bodies pose_history_shown(pose_history *self, const mirror *source, double tick) {
    self->shown.count = 0;
    for (size_t i = 0; self->trails.count == 0 && i < source->view.body_count; i++)
        *ARRAY_PUSH(&self->shown) = &source->view.bodies[i];
    for (size_t i = 0; i < self->trails.count; i++) {
        trail *path = (trail *)self->trails.items + i;
        const gone_body *gone = id_table_find(&source->gone, path->id);
        const detent_body *body = gone ? &gone->body : id_table_find(&source->bodies, path->id);
        if (body && tick >= path->start && (tick < path->end || !path->was_shown)) {
            path->was_shown = true;
            *ARRAY_PUSH(&self->shown) = body;
        }
    }
    return (detent_bodies){self->shown.items, self->shown.count};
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

// An older server does not say that a body was teleported. But a change of velocity, whenever it came, leaves
// a body near to where the mean of the two would have taken it.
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
    if (body->type == DETENT_BODY_STATIC || to->teleported ||
        is_jump(from, to, travel, turn, ticks / tick_rate))
        return from->pose;
    return displace(body, from->pose, travel, turn, (tick - from->tick) / ticks);
}

detent_pose pose_history_at(const pose_history *self, const detent_body *body, double tick,
                            double tick_rate) {
    const trail *path = id_table_find(&self->trails, body->id);
    if (!path)
        return (detent_pose){body->position, body->angle};
    tick = fmin(tick, fmin(path->end, (double)self->newest));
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
