#include "pose_history.h"

#include "impact.h"
#include "sorted.h"

#include <math.h>
#include <string.h>

enum { MIN_SAMPLES = 4 };                 // kept however old, for a world with few snapshots
enum { MAX_IMPACTS = 32 };                // traced for one snapshot, since each looks at every body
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
    detent_wheel_pose at[DETENT_WHEEL_COUNT];
} wheel_sample;

typedef struct {
    uint32_t id;
    ARRAY(sample) samples;      // by rising tick; never empty
    ARRAY(wheel_sample) wheels; // for each of those, if it is a chassis
    double start, end;          // the ticks between which the body is in the picture
    bool was_shown;
} trail;

static void free_trail(const void *item) {
    const trail *path = item;
    free(path->samples.items);
    free(path->wheels.items);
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

static void push(trail *path, sample state, const detent_wheel_pose *wheels) {
    *ARRAY_PUSH(&path->samples) = state;
    if (wheels) {
        wheel_sample copy; // They may be in the array, which may move.
        memcpy(copy.at, wheels, sizeof copy.at);
        *ARRAY_PUSH(&path->wheels) = copy;
    }
}

static void drop(trail *path, size_t index) {
    ARRAY_REMOVE(&path->samples, index);
    if (path->wheels.count > 0)
        ARRAY_REMOVE(&path->wheels, index);
}

static void extend(trail *path, const detent_body *body, const detent_world *world,
                   double previous_snapshot) {
    size_t end = path->samples.count - 1;
    sample last = path->samples.items[end], state = sample_of(body, world->tick);
    bool has_wheels = body->vehicle && path->wheels.count > 0;
    if (!has_wheels)
        path->wheels.count = 0;
    if (last.tick == state.tick) {
        state.teleported = last.teleported;
        drop(path, end);
    } else if (last.tick < previous_snapshot && is_at_rest(&last)) {
        // The snapshots in between left it out because it lay still, so it has moved only since the last.
        last.tick = previous_snapshot;
        last.teleported = false;
        push(path, last, has_wheels ? path->wheels.items[end].at : NULL);
    }
    push(path, state, has_wheels ? body->vehicle->wheels : NULL);
    while (path->samples.count > MIN_SAMPLES &&
           path->samples.items[1].tick <= state.tick - span * world->tick_rate)
        drop(path, 0);
}

// A body that a snapshot takes away went at some moment since the one before.
static void end_trails(pose_history *self, detent_ids ids, uint64_t tick) {
    for (size_t i = 0; i < ids.count; i++) {
        trail *path = id_table_find(&self->trails, ids.ids[i]);
        if (path)
            path->end = ((double)self->newest + (double)tick) / 2;
    }
}

// For one that a touch destroys, that moment is when it reached something.
static void end_at_impacts(pose_history *self, const mirror *source) {
    const detent_world *world = &source->view;
    for (size_t i = 0, traced = 0; i < world->destroyed.count && traced < MAX_IMPACTS; i++) {
        trail *path = id_table_find(&self->trails, world->destroyed.ids[i]);
        const gone_body *gone = id_table_find(&source->gone, world->destroyed.ids[i]);
        if (!path || !gone || !gone->extras.is_fragile)
            continue;
        traced++;
        double last = path->samples.items[path->samples.count - 1].tick;
        double impact = last + impact_time(source, &gone->body) * world->tick_rate;
        if (impact <= (double)world->tick)
            path->end = impact;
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
    end_at_impacts(self, source);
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
            push(path, sample_of(body, world->tick), body->vehicle ? body->vehicle->wheels : NULL);
        } else if (body->updated == world->tick ||
                   (body->vehicle && body->asleep)) { // A parked car can steer.
            extend(&trails[next], body, world, (double)self->newest);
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

void pose_history_hide(pose_history *self, uint32_t id) {
    trail *path = id_table_find(&self->trails, id);
    if (path)
        path->start = INFINITY;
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

// Of the turns that end at the same angle, the one nearest to what was expected.
static double turn_near(double expected, double from, double to) {
    return expected + remainder(to - from - expected, 2 * M_PI);
}

// From one sample to the next.
typedef struct {
    detent_vec2 travel, expected_travel; // of the centre of mass
    double turn;
    double share; // of the way, at the tick asked for; 0 all the way if it jumps
} stride;

// An older server does not say that a body was teleported. But a change of velocity, whenever it came, leaves
// a body near to where the mean of the two would have taken it.
static stride stride_from(const detent_body *body, const sample *from, double tick, double tick_rate) {
    const sample *to = from + 1;
    double ticks = to->tick - from->tick, seconds = ticks / tick_rate;
    detent_vec2 before = from->velocity, after = to->velocity;
    detent_vec2 start = center_at(body, from->pose), end = center_at(body, to->pose);
    double spin = (from->angular_velocity + to->angular_velocity) / 2 * seconds;
    stride step = {
        .travel = {end.x - start.x, end.y - start.y},
        .expected_travel = {(before.x + after.x) / 2 * seconds, (before.y + after.y) / 2 * seconds},
        .turn = turn_near(spin, from->pose.angle, to->pose.angle)};

    double miss = hypot(step.travel.x - step.expected_travel.x, step.travel.y - step.expected_travel.y);
    double doubt = hypot(after.x - before.x, after.y - before.y) * seconds;
    double angle_doubt = fabs(to->angular_velocity - from->angular_velocity) * seconds;
    bool jumps = body->type == DETENT_BODY_STATIC || to->teleported || miss > doubt + jump_distance ||
                 fabs(step.turn - spin) > angle_doubt + jump_angle;
    step.share = jumps ? 0 : (tick - from->tick) / ticks;
    return step;
}

// Returns the index of the last sample that is not after the tick, or else 0. Limits the tick to what is
// known.
static size_t find_sample(const pose_history *self, const trail *path, double *tick) {
    *tick = fmin(*tick, fmin(path->end, (double)self->newest));
    size_t index = path->samples.count - 1;
    while (index > 0 && path->samples.items[index].tick > *tick)
        index--;
    return index;
}

detent_pose pose_history_at(const pose_history *self, const detent_body *body, double tick,
                            double tick_rate) {
    const trail *path = id_table_find(&self->trails, body->id);
    if (!path)
        return (detent_pose){body->position, body->angle};
    size_t index = find_sample(self, path, &tick);
    const sample *from = &path->samples.items[index];
    if (tick <= from->tick)
        return from->pose;
    // Later snapshots have left it out: it lies still, or waits its turn under a byte budget.
    if (index == path->samples.count - 1)
        return displace(body, from->pose, from->velocity, from->angular_velocity,
                        fmin((tick - from->tick) / tick_rate, max_guess));
    stride step = stride_from(body, from, tick, tick_rate);
    return step.share > 0 ? displace(body, from->pose, step.travel, step.turn, step.share) : from->pose;
}

static double mix(double from, double to, double share) {
    return from + share * (to - from);
}

detent_wheel_pose wheel_pose_between(detent_wheel_pose from, detent_wheel_pose to, double expected_roll,
                                     double share) {
    // At speed a wheel turns more than half way round between snapshots, unless it is locked.
    double roll = from.roll == to.roll ? 0 : turn_near(expected_roll, from.roll, to.roll);
    return (detent_wheel_pose){
        .position = {mix(from.position.x, to.position.x, share), mix(from.position.y, to.position.y, share)},
        .jounce = mix(from.jounce, to.jounce, share),
        .steer = mix(from.steer, to.steer, share),
        .roll = remainder(from.roll + share * roll, 2 * M_PI),
        .grounded = from.grounded};
}

detent_wheel_pose pose_history_wheel_at(const pose_history *self, const detent_body *body, size_t wheel,
                                        double tick, double tick_rate) {
    const trail *path = id_table_find(&self->trails, body->id);
    if (!path || path->wheels.count == 0)
        return body->vehicle->wheels[wheel];
    size_t index = find_sample(self, path, &tick);
    const sample *from = &path->samples.items[index];
    const wheel_sample *wheels = &path->wheels.items[index];
    if (tick <= from->tick || index == path->samples.count - 1)
        return wheels->at[wheel];
    stride step = stride_from(body, from, tick, tick_rate);
    double heading = from[1].pose.angle, radius = body->vehicle->wheel_radius;
    double forwards = step.expected_travel.x * cos(heading) + step.expected_travel.y * sin(heading);
    return wheel_pose_between(wheels[0].at[wheel], wheels[1].at[wheel], radius > 0 ? forwards / radius : 0,
                              step.share);
}
