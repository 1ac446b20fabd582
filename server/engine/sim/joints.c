// The commands that make and destroy joints.

#include "world.h"

#include "checks.h"
#include "message.h"
#include "saving.h"

#include <string.h>

static void describe(joint *self, const pb_joint *source, const physics_joint_def *def) {
    pb_vec2 anchor_a = vec2_to_message(def->anchor_a), anchor_b = vec2_to_message(def->anchor_b);
    pb_joint_info info = PB_JOINT_INFO_INIT;
    info.id = self->entity.id;
    info.joint = (pb_joint *)source;
    info.body_a = self->a->entity.id;
    info.body_b = self->b->entity.id;
    info.local_anchor_a = &anchor_a;
    info.local_anchor_b = &anchor_b;
    message_encode(&self->entity.description, &info.base);
}

void joints_attach(joint *self, body *a, body *b) {
    self->a = a;
    self->b = b;
    *ARRAY_PUSH(&a->attached) = self;
    *ARRAY_PUSH(&b->attached) = self;
}

static bool check_ends(const body *a, const body *b, fault *why) {
    if (a == b)
        return fault_invalid(why, "bodyB", "must not be the same body as bodyA");
    return a->type == PHYSICS_DYNAMIC || b->type == PHYSICS_DYNAMIC ||
           body_refuse(b, "bodyB", "is not dynamic and nor is bodyA, so the joint could do nothing", why);
}

static bool make(sim *world, const pb_joint *source, physics_joint_def *def, body *a, body *b, fault *why) {
    if (!capacity_check_joint(world, source->name, why))
        return false;
    def->a = a->handle;
    def->b = b->handle;
    def->collide_connected = source->collide_connected;
    def->measured = PB_HAS(source, break_force) || PB_HAS(source, break_torque);

    joint *self = alloc(sizeof *self);
    registry_add(&world->joints, &self->entity, source->name);
    self->handle = physics_joint_create(world->physics, def);
    self->is_weld = def->type == PHYSICS_WELD;
    self->break_force = PB_GET(source, break_force, INFINITY);
    self->break_torque = PB_GET(source, break_torque, INFINITY);
    if (def->measured)
        *ARRAY_PUSH(&world->breakable) = self;
    joints_attach(self, a, b);
    capacity_count_spawn(world);
    describe(self, source, def);
    return true;
}

bool joints_create(sim *world, const command *order, fault *why) {
    const pb_joint *source = order->request;
    joint_draft plan;
    if (!joint_read(&plan, world, source, why))
        return false;
    if (order->rehearsal)
        return check_ref(source->body_a, "bodyA", why) && check_ref(source->body_b, "bodyB", why);

    body *a = body_find(world, source->body_a, "bodyA", why);
    body *b = a ? body_find(world, source->body_b, "bodyB", why) : NULL;
    if (!b || !check_ends(a, b, why) || !joint_place(&plan, source, a, b, why) ||
        !make(world, source, &plan.def, a, b, why))
        return false;
    order->reply->result_case = PB_REPLY_RESULT_JOINT_ID;
    order->reply->joint_id = world->joints.last_id;
    return true;
}

static vec2 restore_anchor(const pb_vec2 *saved) {
    vec2 anchor = vec2_from(saved);
    return vec2_of(saving_clamp(anchor.x, FARTHEST), saving_clamp(anchor.y, FARTHEST));
}

bool joints_reinstate(sim *world, const pb_joint_info *info, const pb_saved_joint *saved, fault *why) {
    joint_draft plan;
    physics_joint_def *def = &plan.def;
    body *a = saving_body(world, info->body_a, "bodyA", why);
    body *b = a ? saving_body(world, info->body_b, "bodyB", why) : NULL;
    if (!b || !check_ends(a, b, why) || !joint_read(&plan, world, info->joint, why) ||
        !check_direction(saved->axis, vec2_of(1, 0), &def->axis, "axis", why))
        return false;
    def->anchor_a = restore_anchor(info->local_anchor_a);
    def->anchor_b = restore_anchor(info->local_anchor_b);
    def->length = clamp(saved->length, 0, FARTHEST);
    def->twist = -saving_clamp(saved->angle, MAX_ANGLE);
    return make(world, info->joint, def, a, b, why);
}

static void destroy(sim *world, joint *self) {
    physics_joint_destroy(world->physics, self->handle);
    UNLIST(&self->a->attached, self);
    UNLIST(&self->b->attached, self);
    UNLIST(&world->breakable, self);
    registry_remove(&world->joints, &self->entity);
    free(self);
}

bool joints_destroy(sim *world, const command *order, fault *why) {
    const pb_destroy_joint *request = order->request;
    if (order->rehearsal)
        return check_ref(request->joint, "joint", why);
    joint *self = (joint *)registry_find(&world->joints, request->joint, "joint", why);
    if (self)
        destroy(world, self);
    return self != NULL;
}

void joints_destroy_attached(sim *world, const body *self) {
    while (self->attached.count > 0)
        destroy(world, self->attached.items[self->attached.count - 1]);
}

static void report_break(sim *world, const joint *self, physics_joint_force strain) {
    pb_joint_broken *event = events_add(world, (sim_origin){0}, PB_EVENT_KIND_JOINT_BROKEN);
    event->joint = self->entity.id;
    event->name = events_keep(world, self->entity.name, strlen(self->entity.name) + 1);
    event->body_a = self->a->entity.id;
    event->body_b = self->b->entity.id;
    event->force = strain.force;
    event->torque = strain.torque;
}

void joints_break_overloaded(sim *world) {
    for (size_t i = 0; i < world->breakable.count;) {
        joint *self = world->breakable.items[i];
        physics_joint_force strain = physics_joint_reaction(world->physics, self->handle);
        if (strain.force > self->break_force || strain.torque > self->break_torque) {
            report_break(world, self, strain);
            destroy(world, self);
        } else {
            i++;
        }
    }
}
