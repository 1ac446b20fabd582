#include "stand_ins.h"

#include "message.h"
#include "sim_game.h"
#include "sim_predict.h"
#include "sorted.h"

#define PATIENCE 0.3 // s after its tick, as a backend's spawn comes later than one by the rules
#define NEARBY 2.0   // m, for a spawn that has neither a name nor a parent to be known by

enum { MOST_STAND_INS = 64, STAND_IN_IDS = 1 << 20 };

#define FIRST_ID (UINT32_MAX - 2 * STAND_IN_IDS) // far above any that a world has given out

static void release(stand_in *self) {
    message_free(self->command);
    buffer_free(&self->info);
    free(self->path.items);
}

void stand_ins_free(stand_ins *self) {
    for (size_t i = 0; i < self->all.count; i++)
        release(&self->all.items[i]);
    free(self->all.items);
    *self = (stand_ins){.count = self->count};
}

static void describe(stand_in *self, const sim *world, const pb_spawn_prefab *request) {
    size_t index = 0;
    while (strcmp(sim_prefab_at(world, index)->name, request->prefab) != 0)
        index++;
    const buffer *model = &sim_prefab_at(world, index)->description;
    arena memory = {0};
    pb_body_info *info = message_decode(&pb_body_info_descriptor, model->data, model->size, &memory);
    info->id = self->id;
    if (PB_HAS(request, team))
        PB_SET(info->body, team, request->team);
    self->lifetime = PB_GET(info->body, lifetime, 0);
    message_encode(&self->info, &info->base);
    arena_free(&memory);
}

const stand_in *stand_ins_add(stand_ins *self, sim *world, pb_spawn_prefab *request, uint64_t tick,
                              fault *why) {
    pb_client_message *command = RAW_REQUEST(SPAWN_PREFAB, .spawn_prefab = request);
    if (!message_sanitize(&request->base, why) || !sim_check(world, command, why))
        return NULL;
    const sim_entity *parent = request->relative_to ? sim_body_find(world, request->relative_to, why) : NULL;
    if (request->relative_to && !parent) {
        fault_set(why, PB_ERROR_CODE_UNKNOWN_BODY, "spawnPrefab.relativeTo",
                  "is not a body that is being predicted");
        return NULL;
    }
    if (self->all.count == MOST_STAND_INS) {
        fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "spawnPrefab", "at most %d can wait for the server",
                  MOST_STAND_INS);
        return NULL;
    }
    stand_in *added = ARRAY_PUSH(&self->all);
    *added = (stand_in){FIRST_ID + self->count++ % STAND_IN_IDS, parent ? parent->id : 0, tick,
                        .command = message_clone(&command->base)};
    describe(added, world, request);
    return added;
}

void stand_ins_spawn_due(stand_ins *self, sim *world) {
    for (size_t i = 0; i < self->all.count; i++) {
        const stand_in *each = &self->all.items[i];
        if (each->tick != sim_tick(world) + 1)
            continue;
        sim_claim_id(world, each->id);
        sim_submit(world, each->command, 0, 0, &(pb_reply)PB_REPLY_INIT, &(fault){0});
        sim_claim_id(world, 0);
    }
}

void stand_ins_record(stand_ins *self, const sim *world) {
    for (size_t i = 0; i < self->all.count; i++) {
        stand_in *each = &self->all.items[i];
        const sim_entity *body = sim_body_with_id(world, each->id);
        if (sim_tick(world) < each->tick || sim_tick(world) - each->tick > each->path.count)
            continue;
        each->path.count = (size_t)(sim_tick(world) - each->tick);
        if (body)
            *ARRAY_PUSH(&each->path) = sim_body_state(body);
    }
}

const sim_state *stand_in_state_at(const stand_in *self, uint64_t tick) {
    return tick >= self->tick && tick - self->tick < self->path.count ? &self->path.items[tick - self->tick]
                                                                      : NULL;
}

// How far the body is from the stand-in's path, or infinity if it cannot be the one.
static double mismatch(const stand_in *self, const known_world *known, const known_body *candidate) {
    const pb_spawn_prefab *request = self->command->spawn_prefab;
    const detent_body *body = id_table_find(&known->mirror.bodies, candidate->id);
    const char *prefab = mirror_find_extras(&known->mirror, candidate->id)->prefab;
    if (!prefab || strcmp(prefab, request->prefab) != 0 || self->tick > known->mirror.view.tick ||
        (self->parent && candidate->parent != self->parent) ||
        (request->name[0] && strcmp(request->name, body->name) != 0))
        return INFINITY;
    uint64_t age = known->mirror.view.tick - self->tick;
    double least = self->path.count > 0 ? INFINITY : 2 * NEARBY, at_age = 0;
    for (size_t i = 0; i < self->path.count && i <= age; i++) {
        const sim_state *state = &self->path.items[i];
        at_age = vec2_distance(vec2_of(state->x, state->y), vec2_of(body->position.x, body->position.y));
        least = lesser(least, at_age);
    }
    return self->parent || request->name[0] || least < NEARBY ? least + at_age : INFINITY;
}

static void drop(stand_ins *self, size_t index) {
    release(&self->all.items[index]);
    ARRAY_REMOVE(&self->all, index);
}

static void match(stand_ins *self, const known_world *known, const known_body *candidate, tracks *drawn,
                  double now) {
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < self->all.count; i++) {
        double distance = mismatch(&self->all.items[i], known, candidate);
        best = distance < least ? i : best;
        least = lesser(distance, least);
    }
    if (isinf(least))
        return;
    tracks_hand_over(drawn, self->all.items[best].id, candidate->id, now);
    drop(self, best);
}

void stand_ins_settle(stand_ins *self, known_world *known, uint32_t tick_rate, tracks *drawn, double now) {
    known_body *bodies = known->bodies.items;
    for (size_t i = 0; i < known->bodies.count; i++) {
        if (bodies[i].is_new)
            match(self, known, &bodies[i], drawn, now);
        bodies[i].is_new = false;
    }
    for (size_t i = self->all.count; i-- > 0;) {
        if ((double)self->all.items[i].tick + PATIENCE * tick_rate < (double)known->mirror.view.tick) {
            tracks_remove(drawn, self->all.items[i].id);
            drop(self, i);
        }
    }
}
