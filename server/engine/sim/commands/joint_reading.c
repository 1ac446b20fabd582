#include "joint_reading.h"

#include "checks.h"

#define MAX_FREQUENCY 1000.0 // Hz
#define MAX_DAMPING_RATIO 100.0
#define MAX_HINGE_RANGE 1000.0 // rad
#define MIN_LENGTH 0.01        // m

static bool read_anchor(joint_draft *out, const pb_vec2 *anchor, fault *why) {
    out->anchor_a = out->anchor_b = anchor;
    return check_vec2(anchor, MAX_COORDINATE, "anchor", why);
}

static bool read_limit(joint_draft *out, const pb_range *limit, double lowest, double highest, fault *why) {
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

static bool read_spring(joint_draft *out, const pb_spring *spring, fault *why) {
    if (!spring)
        return true;
    out->def.frequency = spring->frequency;
    out->def.damping_ratio = spring->damping_ratio;
    return check_range(spring->frequency, 0.01, MAX_FREQUENCY, "spring.frequency", why) &&
           check_range(spring->damping_ratio, 0, MAX_DAMPING_RATIO, "spring.dampingRatio", why);
}

static bool read_angular_motor(joint_draft *out, const pb_angular_motor *motor, fault *why) {
    if (!motor)
        return true;
    out->def.motor_speed = motor->speed;
    out->def.max_torque = motor->max_torque;
    return check_angular_speed(motor->speed, out->tick_rate, "motor.speed", why) &&
           check_limit(motor->max_torque, "motor.maxTorque", why);
}

static bool read_linear_motor(joint_draft *out, const pb_linear_motor *motor, fault *why) {
    if (!motor)
        return true;
    out->def.motor_speed = motor->speed;
    out->def.max_force = motor->max_force;
    return check_speed(motor->speed, out->tick_rate, "motor.speed", why) &&
           check_limit(motor->max_force, "motor.maxForce", why);
}

static bool read_revolute(joint_draft *out, const pb_revolute_joint *in, fault *why) {
    out->def.type = PHYSICS_REVOLUTE;
    return read_anchor(out, in->anchor, why) &&
           read_limit(out, in->limit, -MAX_HINGE_RANGE, MAX_HINGE_RANGE, why) &&
           read_angular_motor(out, in->motor, why);
}

static bool read_prismatic(joint_draft *out, const pb_prismatic_joint *in, fault *why) {
    out->def.type = PHYSICS_PRISMATIC;
    return read_anchor(out, in->anchor, why) &&
           check_direction(in->axis, vec2_of(1, 0), &out->def.axis, "axis", why) &&
           read_limit(out, in->limit, -MAX_COORDINATE, MAX_COORDINATE, why) &&
           read_linear_motor(out, in->motor, why);
}

static bool read_distance(joint_draft *out, const pb_distance_joint *in, fault *why) {
    out->def.type = PHYSICS_DISTANCE;
    out->anchor_a = in->anchor_a;
    out->anchor_b = in->anchor_b;
    return check_vec2(in->anchor_a, MAX_COORDINATE, "anchorA", why) &&
           check_vec2(in->anchor_b, MAX_COORDINATE, "anchorB", why) &&
           check_range(PB_GET(in, length, MIN_LENGTH), MIN_LENGTH, MAX_COORDINATE, "length", why) &&
           read_limit(out, in->limit, 0, MAX_COORDINATE, why) && read_spring(out, in->spring, why);
}

static bool read_weld(joint_draft *out, const pb_weld_joint *in, fault *why) {
    out->def.type = PHYSICS_WELD;
    return read_anchor(out, in->anchor, why) && read_spring(out, in->spring, why);
}

static bool read_wheel(joint_draft *out, const pb_wheel_joint *in, fault *why) {
    out->def = (physics_joint_def){.type = PHYSICS_WHEEL, .frequency = 4, .damping_ratio = 0.7};
    return read_anchor(out, in->anchor, why) &&
           check_direction(in->axis, vec2_of(0, 1), &out->def.axis, "axis", why) &&
           read_limit(out, in->limit, -MAX_COORDINATE, MAX_COORDINATE, why) &&
           read_angular_motor(out, in->motor, why) && read_spring(out, in->spring, why);
}

static bool read_motor(joint_draft *out, const pb_motor_joint *in, fault *why) {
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

static bool read_kind(joint_draft *out, const pb_joint *source, fault *why) {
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

bool joint_read(joint_draft *out, const sim *world, const pb_joint *source, fault *why) {
    *out = (joint_draft){.tick_rate = sim_settings_of(world)->tick_rate};
    return sim_check_name(source->name, "name", why) && read_kind(out, source, why) &&
           check_limit(PB_GET(source, break_force, 1), "breakForce", why) &&
           check_limit(PB_GET(source, break_torque, 1), "breakTorque", why);
}

physics_joint_def joint_place(const joint_draft *draft, const pb_joint *source, const body *a,
                              const body *b) {
    physics_joint_def def = draft->def;
    vec2 fallback_a = (def.type == PHYSICS_DISTANCE ? a : b)->state->position;
    vec2 point_a = draft->anchor_a ? vec2_from(draft->anchor_a) : fallback_a;
    vec2 point_b = draft->anchor_b ? vec2_from(draft->anchor_b) : b->state->position;
    def.anchor_a = body_to_local(a, point_a);
    def.anchor_b = body_to_local(b, point_b);
    def.axis = vec2_rotate(def.axis, -a->state->angle);

    if (def.type == PHYSICS_MOTOR && source->motor->linear_offset)
        def.anchor_a = vec2_from(source->motor->linear_offset);
    if (def.type == PHYSICS_MOTOR && PB_HAS(source->motor, angular_offset))
        def.twist = angle_wrap(source->motor->angular_offset - (b->state->angle - a->state->angle));
    if (def.type == PHYSICS_DISTANCE)
        def.length = PB_GET(source->distance, length, vec2_distance(point_a, point_b));
    return def;
}

bool joint_check_placed(const physics_joint_def *def, fault *why) {
    return def->type != PHYSICS_DISTANCE || def->length >= MIN_LENGTH || def->limited || def->frequency > 0 ||
           fault_invalid(why, "distance.anchorB",
                         "must be at least %g m from anchorA; to pin bodies together, use revolute",
                         MIN_LENGTH);
}
