// A stand-in for a world, in which to try a batch.
//
// It has copies of only what the batch's checks can read, under their own ids and names, and the counts of
// the rest. It is never stepped. Targets are left out, as no check depends on one. A handler whose checks
// come to read something else needs that copied here.

#include "world.h"

#include "message.h"
#include "sorted.h"

// What is to be copied. Each is marked with the trial's number.
typedef struct {
    sim *world;
    ARRAY(body *) bodies;
    joint_list joints;
} cast;

static void include_body(cast *all, body *self) {
    if (self && self->trial != all->world->trials) {
        self->trial = all->world->trials;
        *ARRAY_PUSH(&all->bodies) = self;
    }
}

static void include_joint(cast *all, joint *self) {
    if (self && self->trial != all->world->trials) {
        self->trial = all->world->trials;
        *ARRAY_PUSH(&all->joints) = self;
        include_body(all, self->a);
        include_body(all, self->b);
    }
}

static void *look_up(const registry *list, const pb_ref *ref) {
    if (!ref || ref->by_case == PB_REF_BY_NOT_SET)
        return NULL;
    return ref->by_case == PB_REF_BY_ID ? registry_get(list, ref->id) : registry_named(list, ref->name);
}

static void include_referenced(cast *all, const ProtobufCMessage *request) {
    for (unsigned i = 0; i < request->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &request->descriptor->fields[i];
        field_values refs = field_values_of(request, field);
        for (size_t k = 0; field->descriptor == &pb_ref_descriptor && k < refs.count; k++)
            include_body(all, look_up(&all->world->bodies, ((pb_ref **)refs.first)[k]));
    }
}

static void include_for(cast *all, const pb_command *order) {
    const registry *bodies = &all->world->bodies, *joints = &all->world->joints;
    switch (order->request_case) {
    case PB_COMMAND_REQUEST_NOT_SET:
        return;
    case PB_COMMAND_REQUEST_DESTROY_JOINT:
        include_joint(all, look_up(joints, order->destroy_joint->joint));
        return;
    case PB_COMMAND_REQUEST_SPAWN:
        include_body(all, (body *)registry_named(bodies, order->spawn->name));
        break;
    case PB_COMMAND_REQUEST_SPAWN_VEHICLE:
        include_body(all, (body *)registry_named(bodies, order->spawn_vehicle->name));
        break;
    case PB_COMMAND_REQUEST_CREATE_JOINT:
        include_joint(all, (joint *)registry_named(joints, order->create_joint->name));
        break;
    case PB_COMMAND_REQUEST_DESTROY_BODY: {
        const body *doomed = look_up(bodies, order->destroy_body->body);
        for (size_t i = 0; doomed && i < doomed->attached.count; i++)
            include_joint(all, doomed->attached.items[i]);
        break;
    }
    default:
        break;
    }
    include_referenced(all, &order->spawn->base); // Every request is a pointer in the same union.
}

// A pendulum swings all that is welded to its bob.
static void include_welded(cast *all) {
    for (size_t i = 0; i < all->bodies.count; i++) {
        const body *self = all->bodies.items[i];
        for (size_t k = 0; self->type != PHYSICS_STATIC && k < self->attached.count; k++) {
            if (self->attached.items[k]->is_weld)
                include_joint(all, self->attached.items[k]);
        }
    }
}

static void copy_pendulum(sim *trial, body *bob, const pendulum *model) {
    pendulum *self = bob->pendulum = alloc(sizeof *self);
    *self = *model;
    self->entity = (sim_entity){0};
    self->bob = bob;
    registry_add(&trial->pendulums, &self->entity, "");
    if (self->mode == PB_PENDULUM_MODE_SUSTAINED)
        pendulum_hang(trial, self);
}

static void copy_body(sim *trial, const body *model) {
    body *self = alloc(sizeof *self);
    *self = (body){.handle = physics_body_copy(trial->physics, trial->original->physics, model->handle),
                   .type = model->type,
                   .fixed_rotation = model->fixed_rotation,
                   .seat = model->seat,
                   .parts = model->parts,
                   .core = model->core};
    self->state = physics_body_state(trial->physics, self->handle);
    self->mass = physics_body_mass(trial->physics, self->handle);
    registry_add_copy(&trial->bodies, &self->entity, &model->entity);
    buffer_append(&self->entity.description, model->entity.description.data, model->entity.description.size);
    *ARRAY_PUSH(&trial->copied) = self->entity.id;
    if (model->car) {
        self->car = alloc(sizeof *self->car);
        *self->car = *model->car;
        *ARRAY_PUSH(&trial->cars) = self;
    }
    if (model->pendulum)
        copy_pendulum(trial, self, model->pendulum);
}

static void copy_joint(sim *trial, const joint *model) {
    body *a = body_with_id(trial, model->a->entity.id), *b = body_with_id(trial, model->b->entity.id);
    joint *self = alloc(sizeof *self);
    self->handle =
        physics_joint_copy(trial->physics, trial->original->physics, model->handle, a->handle, b->handle);
    self->break_force = self->break_torque = INFINITY;
    registry_add_copy(&trial->joints, &self->entity, &model->entity);
    joints_attach(self, a, b);
}

sim *trial_create(sim *world, const pb_batch *batch) {
    world->trials++;
    cast all = {.world = world};
    bool swings = false;
    for (size_t i = 0; i < batch->n_commands; i++) {
        include_for(&all, batch->commands[i]);
        swings |= batch->commands[i]->request_case == PB_COMMAND_REQUEST_CREATE_PENDULUM;
    }
    if (swings)
        include_welded(&all);
    ARRAY_SORT(&all.bodies, sim_entity_order);
    ARRAY_SORT(&all.joints, sim_entity_order);

    sim *trial = sim_create_empty(&world->settings, &world->limits, &world->physics_def);
    trial->original = world;
    trial->paused = world->paused;
    trial->spawns = world->spawns;
    trial->seats = world->seats;
    trial->parts = world->parts;
    trial->description_bytes = world->description_bytes;
    for (size_t i = 0; i < all.bodies.count; i++)
        copy_body(trial, all.bodies.items[i]);
    for (size_t i = 0; i < all.joints.count; i++)
        copy_joint(trial, all.joints.items[i]);
    registry_stand_in(&trial->bodies, &world->bodies);
    registry_stand_in(&trial->joints, &world->joints);
    registry_stand_in(&trial->pendulums, &world->pendulums);
    free(all.bodies.items);
    free(all.joints.items);
    return trial;
}
