// Lines of sight, and copies of bodies that are about to be destroyed.

#include "game.h"

#include "sight.h"
#include "sim_players.h"

#define MARGIN 0.25   // m
#define LATENCY 0.1   // s for which sight looks ahead, beyond the next snapshot
#define MAX_LEAD 0.25 // s

typedef struct {
    body body; // has no handle
    physics_state state;
    sim_player owner;
    double reach;
} body_copy;

bool sim_in_line_of_sight(const sim *world, const sim_entity *seat, const sim_entity *entity, bool was_seen) {
    const body *target = (const body *)entity;
    physics_look look = {.viewer = ((const body *)seat)->handle,
                         .target = target->handle,
                         .state = target->state,
                         .reach = target->handle.slot ? 0 : ((const body_copy *)target)->reach,
                         .margin = MARGIN,
                         .ahead = lesser(1.0 / sim_settings_of(world)->snapshot_rate + LATENCY, MAX_LEAD),
                         .behind = was_seen ? LATENCY : 0};
    return physics_world_look(world_physics(world), &look);
}

bool sim_body_is_brief(const sim_entity *entity) {
    const body *self = (const body *)entity;
    return self->prefab || behaviour_find(self, &lifetime_behaviour);
}

sim_entity *sim_body_copy(const sim *world, const sim_entity *entity, bool whole) {
    const body *model = (const body *)entity;
    body_copy *copy = alloc(sizeof *copy);
    body *self = &copy->body;
    copy->state = *model->state;
    copy->owner.id = model->owner ? model->owner->id : 0;
    copy->reach = physics_body_reach(world_physics(world), model->handle);
    *self = (body){.entity.id = entity->id,
                   .state = &copy->state,
                   .owner = model->owner ? &copy->owner : NULL,
                   .parent = model->parent,
                   .team = model->team,
                   .visibility = model->visibility};
    if (whole) {
        self->entity.name = alloc_string(entity->name);
        buffer_append(&self->entity.description, entity->description.data, entity->description.size);
        self->properties = properties_copy(&model->properties);
        self->prefab = model->prefab;
        self->is_instance = model->is_instance;
    }
    return &self->entity;
}

void sim_body_free_copy(sim_entity *copy) {
    properties_free(NULL, &((body *)copy)->properties);
    buffer_free(&copy->description);
    free(copy->name);
    free(copy);
}
