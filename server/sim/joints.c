// The commands that make and destroy joints.

#include "world.h"

#include "checks.h"
#include "message.h"
#include "saving.h"

#include <string.h>

#define MAX_FREQUENCY 1000.0 // Hz
#define MAX_DAMPING_RATIO 100.0
#define MAX_HINGE_RANGE 1000.0 // rad
#define MIN_LENGTH 0.01        // m

// A joint as its message gives it. Until the bodies are known, the axis is in world coordinates.
typedef struct {
    physics_joint_def def;
    const pb_vec2 *anchor_a, *anchor_b; // null for the default
    uint32_t tick_rate;
} draft;

static bool read_anchor(draft *out, const pb_vec2 *anchor, fault *why) {
    out->anchor_a = out->anchor_b = anchor;
    return check_vec2(anchor, MAX_COORDINATE, "anchor", why);
}

static bool read_limit(draft *out, const pb_range *limit, double lowest, double highest, fault *why) {
    if (!limit)
        return true;
    out->def.limited = true;
    out->def.lower = limit->lower;
    out->def.upper = limit->upper;
    if (limit->lower > limit->upper)
        return fault_invalid(why, "limit.lower", "must not be above upper (%g), got %g", limit->upper,
                             limit->lower);
    return check_range(limit->lower, lowest, highest, "limit.lower", why) &&
           check_range(limit->upper, lowest, highest, "limit.upper", why);
}

static bool read_spring(draft *out, const pb_spring *spring, fault *why) {
    if (!spring)
        return true;
    out->def.frequency = spring->frequency;
    out->def.damping_ratio = spring->damping_ratio;
    return check_range(spring->frequency, 0.01, MAX_FREQUENCY, "spring.frequency", why) &&
           check_range(spring->damping_ratio, 0, MAX_DAMPING_RATIO, "spring.dampingRatio", why);
}

static bool read_angular_motor(draft *out, const pb_angular_motor *motor, fault *why) {
    if (!motor)
        return true;
    out->def.motor_speed = motor->speed;
    out->def.max_torque = motor->max_torque;
    return check_angular_speed(motor->speed, out->tick_rate, "motor.speed", why) &&
           check_limit(motor->max_torque, "motor.maxTorque", why);
}

static bool read_linear_motor(draft *out, const pb_linear_motor *motor, fault *why) {
    if (!motor)
        return true;
    out->def.motor_speed = motor->speed;
    out->def.max_force = motor->max_force;
    return check_speed(motor->speed, out->tick_rate, "motor.speed", why) &&
           check_limit(motor->max_force, "motor.maxForce", why);
}

static bool read_revolute(draft *out, const pb_revolute_joint *in, fault *why) {
    out->def.type = PHYSICS_REVOLUTE;
    return read_anchor(out, in->anchor, why) &&
           read_limit(out, in->limit, -MAX_HINGE_RANGE, MAX_HINGE_RANGE, why) &&
           read_angular_motor(out, in->motor, why);
}

static bool read_prismatic(draft *out, const pb_prismatic_joint *in, fault *why) {
    out->def.type = PHYSICS_PRISMATIC;
    return read_anchor(out, in->anchor, why) &&
           check_direction(in->axis, vec2_of(1, 0), &out->def.axis, "axis", why) &&
           read_limit(out, in->limit, -MAX_COORDINATE, MAX_COORDINATE, why) &&
           read_linear_motor(out, in->motor, why);
}

static bool read_distance(draft *out, const pb_distance_joint *in, fault *why) {
    out->def.type = PHYSICS_DISTANCE;
    out->anchor_a = in->anchor_a;
    out->anchor_b = in->anchor_b;
    return check_vec2(in->anchor_a, MAX_COORDINATE, "anchorA", why) &&
           check_vec2(in->anchor_b, MAX_COORDINATE, "anchorB", why) &&
           check_range(PB_GET(in, length, MIN_LENGTH), MIN_LENGTH, MAX_COORDINATE, "length", why) &&
           read_limit(out, in->limit, 0, MAX_COORDINATE, why) && read_spring(out, in->spring, why);
}

static bool read_weld(draft *out, const pb_weld_joint *in, fault *why) {
    out->def.type = PHYSICS_WELD;
    return read_anchor(out, in->anchor, why) && read_spring(out, in->spring, why);
}

static bool read_wheel(draft *out, const pb_wheel_joint *in, fault *why) {
    out->def = (physics_joint_def){.type = PHYSICS_WHEEL, .frequency = 4, .damping_ratio = 0.7};
    return read_anchor(out, in->anchor, why) &&
           check_direction(in->axis, vec2_of(0, 1), &out->def.axis, "axis", why) &&
           read_limit(out, in->limit, -MAX_COORDINATE, MAX_COORDINATE, why) &&
           read_angular_motor(out, in->motor, why) && read_spring(out, in->spring, why);
}

static bool read_motor(draft *out, const pb_motor_joint *in, fault *why) {
    out->def = (physics_joint_def){.type = PHYSICS_MOTOR,
                                   .max_force = in->max_force,
                                   .max_torque = in->max_torque,
                                   .correction_factor = PB_GET(in, correction_factor, 0.3)};
    return check_vec2(in->linear_offset, MAX_COORDINATE, "linearOffset", why) &&
           check_angle(PB_GET(in, angular_offset, 0), "angularOffset", why) &&
           check_range(in->max_force, 0, MAX_LIMIT, "maxForce", why) &&
           check_range(in->max_torque, 0, MAX_LIMIT, "maxTorque", why) &&
           check_range(out->def.correction_factor, 0, 1, "correctionFactor", why) &&
           (in->max_force > 0 || in->max_torque > 0 ||
            fault_invalid(why, "maxForce", "this or maxTorque must be above zero"));
}

static bool read_kind(draft *out, const pb_joint *source, fault *why) {
    switch (source->kind_case) {
    case PB_JOINT_KIND_REVOLUTE:
        return read_revolute(out, source->revolute, why) || fault_within(why, "revolute");
    case PB_JOINT_KIND_PRISMATIC:
        return read_prismatic(out, source->prismatic, why) || fault_within(why, "prismatic");
    case PB_JOINT_KIND_DISTANCE:
        return read_distance(out, source->distance, why) || fault_within(why, "distance");
    case PB_JOINT_KIND_WELD:
        return read_weld(out, source->weld, why) || fault_within(why, "weld");
    case PB_JOINT_KIND_WHEEL:
        return read_wheel(out, source->wheel, why) || fault_within(why, "wheel");
    case PB_JOINT_KIND_MOTOR:
        return read_motor(out, source->motor, why) || fault_within(why, "motor");
    default:
        return fault_invalid(why, "", "needs one of revolute, prismatic, distance, weld, wheel or motor");
    }
}

// Finishes the definition with what depends on where the bodies are.
static bool place(draft *out, const pb_joint *source, const body *a, const body *b, fault *why) {
    physics_joint_def *def = &out->def;
    vec2 fallback_a = (def->type == PHYSICS_DISTANCE ? a : b)->state->position;
    vec2 point_a = out->anchor_a ? vec2_from(out->anchor_a) : fallback_a;
    vec2 point_b = out->anchor_b ? vec2_from(out->anchor_b) : b->state->position;
    def->anchor_a = body_to_local(a, point_a);
    def->anchor_b = body_to_local(b, point_b);
    def->axis = vec2_rotate(def->axis, -a->state->angle);

    if (def->type == PHYSICS_MOTOR && source->motor->linear_offset)
        def->anchor_a = vec2_from(source->motor->linear_offset);
    if (def->type == PHYSICS_MOTOR && PB_HAS(source->motor, angular_offset))
        def->twist = angle_wrap(source->motor->angular_offset - (b->state->angle - a->state->angle));
    if (def->type != PHYSICS_DISTANCE)
        return true;
    def->length = PB_GET(source->distance, length, vec2_distance(point_a, point_b));
    return def->length >= MIN_LENGTH || def->limited || def->frequency > 0 ||
           fault_invalid(why, "distance.anchorB",
                         "must be at least %g m from anchorA; to pin bodies together, use revolute",
                         MIN_LENGTH);
}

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

static bool read_joint(draft *out, const sim *world, const pb_joint *source, fault *why) {
    *out = (draft){.tick_rate = world->settings.tick_rate};
    return sim_check_name(source->name, "name", why) && read_kind(out, source, why) &&
           check_limit(PB_GET(source, break_force, 1), "breakForce", why) &&
           check_limit(PB_GET(source, break_torque, 1), "breakTorque", why);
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
    def->gauged = PB_HAS(source, break_force) || PB_HAS(source, break_torque);

    joint *self = alloc(sizeof *self);
    registry_add(&world->joints, &self->entity, source->name);
    self->handle = physics_joint_create(world->physics, def);
    self->is_weld = def->type == PHYSICS_WELD;
    self->break_force = PB_GET(source, break_force, INFINITY);
    self->break_torque = PB_GET(source, break_torque, INFINITY);
    if (def->gauged)
        *ARRAY_PUSH(&world->breakable) = self;
    joints_attach(self, a, b);
    capacity_count_spawn(world);
    describe(self, source, def);
    return true;
}

bool joints_create(sim *world, const command *order, fault *why) {
    const pb_joint *source = order->request;
    draft plan;
    if (!read_joint(&plan, world, source, why))
        return false;
    if (order->rehearsal)
        return check_ref(source->body_a, "bodyA", why) && check_ref(source->body_b, "bodyB", why);

    body *a = body_find(world, source->body_a, "bodyA", why);
    body *b = a ? body_find(world, source->body_b, "bodyB", why) : NULL;
    if (!b || !check_ends(a, b, why) || !place(&plan, source, a, b, why) ||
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
    draft plan;
    physics_joint_def *def = &plan.def;
    body *a = saving_body(world, info->body_a, "bodyA", why);
    body *b = a ? saving_body(world, info->body_b, "bodyB", why) : NULL;
    if (!b || !check_ends(a, b, why) || !read_joint(&plan, world, info->joint, why) ||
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

static void report_break(sim *world, const joint *self, physics_strain strain) {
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
        physics_strain strain = physics_joint_strain(world->physics, self->handle);
        if (strain.force > self->break_force || strain.torque > self->break_torque) {
            report_break(world, self, strain);
            destroy(world, self);
        } else {
            i++;
        }
    }
}
