// A trial world starts with no bodies or joints, and copies each from the original when it is first looked
// up, with its behaviours. So it finds and counts just what the original would, at a cost that follows the
// commands and not the world.

#include "saving.h"

#include "behaviour.h"
#include "capacity.h"
#include "joints.h"

static sim_entity *copy_body(sim *trial, const sim_entity *entity) {
    const body *model = (const body *)entity;
    physics_world *physics = world_physics(trial);
    body *self = alloc(sizeof *self);
    *self = *model;
    self->model = model;
    self->joints = (joint_list){0};
    self->properties = properties_copy(&model->properties);
    self->behaviours = self->driver = NULL;
    self->handle = physics_body_copy(physics, world_physics(bodies_of(trial)->original), model->handle);
    self->state = physics_body_state(physics, self->handle);
    self->mass = physics_body_mass(physics, self->handle);
    registry_add_copy(&bodies_of(trial)->all, &self->entity, entity);
    if (self->type != PHYSICS_STATIC) // which comes without its shapes
        capacity_supersede(trial, self);
    behaviours_copy(trial, self, model);
    return &self->entity;
}

static sim_entity *copy_joint(sim *trial, const sim_entity *entity) {
    const joint *model = (const joint *)entity;
    body *a = body_with_id(trial, model->a->entity.id), *b = body_with_id(trial, model->b->entity.id);
    joint *self = alloc(sizeof *self);
    *self = *model;
    self->handle = physics_joint_copy(world_physics(trial), world_physics(bodies_of(trial)->original),
                                      model->handle, a->handle, b->handle);
    registry_add_copy(&bodies_of(trial)->joints, &self->entity, entity);
    joint_attach(self, a, b);
    return &self->entity;
}

static void stand_in(registry *list, registry *original, sim *trial,
                     sim_entity *(*copy)(sim *trial, const sim_entity *model)) {
    list->last_id = original->last_id;
    list->original = original;
    list->copy = copy;
    list->trial = trial;
}

void trial_begin(sim *trial, const sim *original) {
    bodies *self = bodies_of(trial), *model = bodies_of(original);
    sim_set_paused(trial, sim_is_paused(original));
    world_set_tick(trial, sim_tick(original));
    sim_reserve_ids(trial, world_reserved_ids(original));
    self->original = original;
    self->totals = model->totals;
    self->properties = properties_copy(&model->properties);
    stand_in(&self->all, &model->all, trial, copy_body);
    stand_in(&self->joints, &model->joints, trial, copy_joint);
    EACH_BEHAVIOUR_LIST (list, trial)
        list->last_id = behaviour_list_of(original, list->type)->last_id;
}
