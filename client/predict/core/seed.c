#include "seed.h"

#include "message.h"
#include "sorted.h"

#define MARGIN 1.0        // m
#define SURPRISE 10.0     // m/s that a body may gain or lose
#define STATIC_MARGIN 4.0 // m more, so that what is at the edge has something to rest on

enum { MOST_MOVING = 96, MOST_STATIC = 256 };

#define NEEDED (-INFINITY)

typedef struct {
    const detent_body *body;
    const known_body *known;
    vec2 center;
    double reach; // m from there that it could cover
    double gap;   // m between that and the nearest anchor's, less the margin
    bool tied;    // A joint or a pendulum holds it, of which the server has told nothing.
} candidate;

typedef struct {
    const seed_source *source;
    candidate *all; // by rising id, as the mirror has them
    size_t count;
    arena *memory;
} selection;

static candidate *find(const selection *job, uint32_t id) {
    const known_body *found = id_table_find(&job->source->known->bodies, id);
    return found ? &job->all[found - (const known_body *)job->source->known->bodies.items] : NULL;
}

static void need(const selection *job, uint32_t id) {
    if (find(job, id))
        find(job, id)->gap = NEEDED;
}

static void mark_tied(const selection *job, uint32_t id) {
    if (find(job, id))
        find(job, id)->tied = find(job, id)->body->type != DETENT_BODY_STATIC;
}

static void list_candidates(selection *job) {
    const known_world *known = job->source->known;
    const detent_world *view = &known->mirror.view;
    job->count = known->bodies.count;
    job->all = arena_alloc(job->memory, job->count * sizeof *job->all);
    for (size_t i = 0; i < job->count; i++) {
        const detent_body *body = &view->bodies[i];
        const known_body *shape = (const known_body *)known->bodies.items + i;
        double travel = vec2_length(vec2_of(body->velocity.x, body->velocity.y)) * job->source->lead;
        job->all[i] = (candidate){
            body, shape, known_body_center(shape, vec2_of(body->position.x, body->position.y), body->angle),
            shape->radius + travel, .gap = INFINITY};
    }
    for (size_t i = 0; i < view->joint_count; i++) {
        mark_tied(job, view->joints[i].body_a);
        mark_tied(job, view->joints[i].body_b);
    }
    for (size_t i = 0; i < view->pendulum_count; i++)
        mark_tied(job, view->pendulums[i].body);
}

static void approach(const selection *job, vec2 center, double reach) {
    reach += MARGIN + SURPRISE * job->source->lead;
    for (size_t i = 0; i < job->count; i++) {
        candidate *each = &job->all[i];
        double margin = each->body->type == DETENT_BODY_STATIC ? STATIC_MARGIN : 0;
        if (!each->tied)
            each->gap = lesser(each->gap, vec2_distance(center, each->center) - each->reach - reach - margin);
    }
}

static void anchor_at(const selection *job, uint32_t id) {
    const candidate *anchor = find(job, id);
    need(job, id);
    if (anchor)
        approach(job, anchor->center, anchor->reach);
}

static void drop_anchors(const selection *job) {
    const seed_source *source = job->source;
    for (size_t i = 0; i < source->owned->count; i++) {
        if (!tracks_find(source->drawn, source->owned->items[i]))
            anchor_at(job, source->owned->items[i]);
    }
    for (size_t i = 0; i < source->drawn->all.count; i++)
        anchor_at(job, source->drawn->all.items[i].shown.id);
    for (size_t i = 0; i < source->waiting->all.count; i++) {
        const stand_in *each = &source->waiting->all.items[i];
        const sim_state *last = each->path.count > 0 ? &each->path.items[each->path.count - 1] : NULL;
        if (last)
            approach(job, vec2_of(last->x, last->y),
                     vec2_length(vec2_of(last->velocity_x, last->velocity_y)) * source->lead);
    }
}

static void need_referenced(const selection *job, const pb_saved_targets *saved) {
    const pb_body_targets *all = saved->targets;
    const pb_set_target_angle *angle = all ? all->target_angle : NULL;
    if (angle && angle->target_case == PB_SET_TARGET_ANGLE_TARGET_TRACK &&
        angle->track->by_case == PB_REF_BY_ID)
        need(job, angle->track->id);
    const pb_ref *carrier = all && all->target_velocity ? all->target_velocity->relative_to : NULL;
    if (carrier && carrier->by_case == PB_REF_BY_ID)
        need(job, carrier->id);
}

static void need_excerpt(const selection *job) {
    const pb_saved_world *excerpt = job->source->excerpt;
    for (size_t i = 0; i < excerpt->n_bodies; i++) {
        need(job, excerpt->bodies[i]->id);
        if (excerpt->bodies[i]->character)
            need(job, excerpt->bodies[i]->character->ground);
    }
    for (size_t i = 0; i < excerpt->n_targets; i++)
        need_referenced(job, excerpt->targets[i]);
}

static ProtobufCBinaryData bytes_of(const buffer *encoded) {
    return (ProtobufCBinaryData){encoded->size, encoded->data};
}

static void add_joints(const selection *job, pb_saved_world *seed) {
    const pb_saved_world *excerpt = job->source->excerpt;
    seed->joints = arena_alloc(job->memory, excerpt->n_joints * sizeof(void *));
    seed->n_joints = 0;
    for (size_t i = 0; i < excerpt->n_joints; i++) {
        const known_joint *known = id_table_find(&job->source->known->joints, excerpt->joints[i]->id);
        if (!known)
            continue;
        need(job, known->body_a);
        need(job, known->body_b);
        seed->joints[seed->n_joints] = excerpt->joints[i];
        seed->joints[seed->n_joints++]->info = bytes_of(&known->info);
    }
}

static int compare_gaps(const void *a, const void *b) {
    return ORDER_OF((*(candidate *const *)a)->gap, (*(candidate *const *)b)->gap);
}

// Puts all but the nearest out of reach, which bounds the cost in a crowd.
static void keep_nearest(const selection *job, bool fixed, size_t most) {
    candidate **near = arena_alloc(job->memory, job->count * sizeof(void *));
    size_t count = 0;
    for (size_t i = 0; i < job->count; i++) {
        if (job->all[i].gap <= 0 && job->all[i].gap != NEEDED &&
            (job->all[i].body->type == DETENT_BODY_STATIC) == fixed)
            near[count++] = &job->all[i];
    }
    if (count > most)
        qsort(near, count, sizeof(void *), compare_gaps);
    while (count > most)
        near[--count]->gap = INFINITY;
}

// Rounding its angle would move the far end of a long wall by centimetres.
static bool is_where_it_was_made(const candidate *self, const pb_precision *precision) {
    const detent_body *body = self->body;
    return body->asleep && precision &&
           vec2_distance(self->known->made_at, vec2_of(body->position.x, body->position.y)) *
                   precision->position_steps <=
               1 &&
           fabs(angle_wrap(self->known->made_angle - body->angle)) * precision->angle_steps <= 2 * M_PI;
}

static pb_saved_lifetime *lifetime_until(uint64_t last_tick, uint64_t tick, arena *memory) {
    pb_saved_lifetime *out = message_create(&pb_saved_lifetime_descriptor, memory);
    out->over = last_tick <= tick;
    out->steps_left = out->over ? 0 : (uint32_t)(last_tick - tick);
    return out;
}

static pb_saved_body *entry_of(uint32_t id, sim_state state, arena *memory) {
    pb_saved_body *entry = PB_NEW(saved_body, .id = id, .x = state.x, .y = state.y, .angle = state.angle,
                                  .velocity_x = state.velocity_x, .velocity_y = state.velocity_y,
                                  .angular_velocity = state.angular_velocity, .asleep = state.asleep);
    return arena_copy(memory, entry, sizeof *entry);
}

static pb_saved_body *entry_from_mirror(const selection *job, const candidate *self) {
    const detent_body *body = self->body;
    bool unmoved = is_where_it_was_made(self, job->source->precision);
    vec2 position = unmoved ? self->known->made_at : vec2_of(body->position.x, body->position.y);
    sim_state state = {(float)position.x,
                       (float)position.y,
                       (float)(unmoved ? angle_wrap(self->known->made_angle) : body->angle),
                       (float)body->velocity.x,
                       (float)body->velocity.y,
                       (float)body->angular_velocity,
                       body->asleep};
    pb_saved_body *entry = entry_of(body->id, state, job->memory);
    entry->parent = self->known->parent;
    if (self->known->ends_at)
        entry->lifetime =
            lifetime_until(self->known->ends_at, job->source->known->mirror.view.tick, job->memory);
    return entry;
}

static void add_bodies(const selection *job, pb_saved_world *seed) {
    const pb_saved_world *excerpt = job->source->excerpt;
    for (size_t i = 0, told = 0; i < job->count; i++) {
        const candidate *each = &job->all[i];
        if (!(each->gap <= 0))
            continue;
        while (told < excerpt->n_bodies && excerpt->bodies[told]->id < each->body->id)
            told++;
        bool exact = told < excerpt->n_bodies && excerpt->bodies[told]->id == each->body->id;
        seed->bodies[seed->n_bodies] = exact ? excerpt->bodies[told] : entry_from_mirror(job, each);
        seed->bodies[seed->n_bodies++]->info = bytes_of(&each->known->info);
    }
}

static int compare_entries(const void *a, const void *b) {
    return ORDER_OF((*(pb_saved_body *const *)a)->id, (*(pb_saved_body *const *)b)->id);
}

// One whose tick has passed goes on from where it was predicted to be.
static void add_stand_ins(const selection *job, pb_saved_world *seed) {
    size_t first = seed->n_bodies;
    for (size_t i = 0; i < job->source->waiting->all.count; i++) {
        const stand_in *each = &job->source->waiting->all.items[i];
        const sim_state *state = stand_in_state_at(each, seed->tick);
        if (!state)
            continue;
        pb_saved_body *entry = seed->bodies[seed->n_bodies++] = entry_of(each->id, *state, job->memory);
        entry->info = bytes_of(&each->info);
        entry->parent = each->parent;
        if (!stand_in_state_at(each, seed->tick + 1)) // It ended there.
            entry->lifetime = lifetime_until(seed->tick, seed->tick, job->memory);
        else if (each->lifetime)
            entry->lifetime = lifetime_until(each->tick + each->lifetime - 1, seed->tick, job->memory);
    }
    qsort(seed->bodies + first, seed->n_bodies - first, sizeof(void *), compare_entries);
}

pb_saved_world *seed_gather(const seed_source *source, arena *memory) {
    selection job = {source, .memory = memory};
    pb_saved_world *seed = arena_copy(memory, source->excerpt, sizeof *seed);
    seed->tick = source->known->mirror.view.tick;
    list_candidates(&job);
    drop_anchors(&job);
    need_excerpt(&job);
    add_joints(&job, seed);
    keep_nearest(&job, false, MOST_MOVING);
    keep_nearest(&job, true, MOST_STATIC);
    seed->bodies = arena_alloc(memory, (job.count + source->waiting->all.count) * sizeof(void *));
    seed->n_bodies = 0;
    add_bodies(&job, seed);
    add_stand_ins(&job, seed);
    return seed;
}
