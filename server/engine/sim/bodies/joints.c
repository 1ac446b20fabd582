#include "joints.h"

#include "capacity.h"
#include "checks.h"
#include "sim_predict.h"

#include <string.h>

static void describe(joint *self, const pb_joint *source, const physics_joint_def *def) {
    pb_joint_info info = PB_JOINT_INFO_INIT;
    info.id = self->entity.id;
    info.joint = (pb_joint *)source;
    info.body_a = self->a->entity.id;
    info.body_b = self->b->entity.id;
    info.local_anchor_a = VEC2_MESSAGE(def->anchor_a);
    info.local_anchor_b = VEC2_MESSAGE(def->anchor_b);
    message_encode(&self->entity.description, &info.base);
}

void joint_attach(joint *self, body *a, body *b) {
    self->a = a;
    self->b = b;
    ENLIST(&a->joints, self);
    ENLIST(&b->joints, self);
}

bool joint_check_ends(const body *a, const body *b, fault *why) {
    if (a == b)
        return fault_invalid(why, "bodyB", "must not be the same body as bodyA");
    return a->type == PHYSICS_DYNAMIC || b->type == PHYSICS_DYNAMIC ||
           body_refuse(b, "bodyB", why, "is not dynamic and nor is bodyA, so the joint could do nothing");
}

joint *joint_create(sim *world, const pb_joint *source, physics_joint_def def, body *a, body *b) {
    def.a = a->handle;
    def.b = b->handle;
    def.collide_connected = source->collide_connected;
    def.measured = PB_HAS(source, break_force) || PB_HAS(source, break_torque);

    joint *self = alloc(sizeof *self);
    registry_add(&bodies_of(world)->joints, &self->entity, source->name);
    self->handle = physics_joint_create(world_physics(world), &def);
    self->is_weld = def.type == PHYSICS_WELD;
    self->break_force = PB_GET(source, break_force, INFINITY);
    self->break_torque = PB_GET(source, break_torque, INFINITY);
    if (def.measured)
        *ARRAY_PUSH(&bodies_of(world)->breakable) = self;
    joint_attach(self, a, b);
    if (self->is_weld)
        body_note_weld(world, a, b);
    capacity_count_spawn(world);
    describe(self, source, &def);
    return self;
}

void joint_destroy(sim *world, joint *self) {
    physics_joint_destroy(world_physics(world), self->handle);
    UNLIST(&self->a->joints, self);
    UNLIST(&self->b->joints, self);
    UNLIST(&bodies_of(world)->breakable, self);
    registry_remove(&bodies_of(world)->joints, &self->entity);
}

const sim_entity *sim_body_joint_at(const sim_entity *entity, size_t index, uint32_t *other) {
    const body *self = (const body *)entity;
    if (index >= self->joints.count)
        return NULL;
    const joint *found = self->joints.items[index];
    *other = (found->a == self ? found->b : found->a)->entity.id;
    return &found->entity;
}

static void report_break(sim *world, const joint *self, physics_joint_force strain) {
    pb_joint_broken *event = events_add(world, (command_origin){0}, PB_EVENT_KIND_JOINT_BROKEN);
    event->joint = self->entity.id;
    event->name = arena_copy(events_memory(world), self->entity.name, strlen(self->entity.name) + 1);
    event->body_a = self->a->entity.id;
    event->body_b = self->b->entity.id;
    event->force = strain.force;
    event->torque = strain.torque;
}

void joints_break_overloaded(sim *world) {
    for (size_t i = 0; i < bodies_of(world)->breakable.count;) {
        joint *self = bodies_of(world)->breakable.items[i];
        physics_joint_force strain = physics_joint_reaction(world_physics(world), self->handle);
        if (strain.force > self->break_force || strain.torque > self->break_torque) {
            report_break(world, self, strain);
            joint_destroy(world, self);
        } else {
            i++;
        }
    }
}
