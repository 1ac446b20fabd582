// An input, and the commands that can be part of one: the targets, and the controls of a vehicle or a
// character.

#include "build.h"

// Room for what a target's message points to.
typedef struct {
    pb_ref body, reference;
    pb_vec2 goal, forward;
} target_parts;

// The wire has room for one aim only, so the server would never learn of a second.
static bool check_one_aim(detent_client *client, const detent_target_angle *target, const char *path) {
    if (!target)
        return true;
    bool tracks = target->track.name || target->track.id;
    if ((target->angle != 0) + (target->point != NULL) + tracks + (target->angular_velocity != NULL) <= 1)
        return true;
    fault why;
    fault_invalid(&why, path, "must have only one of angle, point, track and angularVelocity");
    raw_fail(client, &why);
    return false;
}

static void build_aim(pb_set_target_angle *out, target_parts *parts, const detent_target_angle *target) {
    if (build_vec2(&parts->goal, target->point)) {
        out->target_case = PB_SET_TARGET_ANGLE_TARGET_POINT;
        out->point = &parts->goal;
    } else if (build_ref(&parts->reference, target->track)) {
        out->target_case = PB_SET_TARGET_ANGLE_TARGET_TRACK;
        out->track = &parts->reference;
    } else if (target->angular_velocity) {
        out->target_case = PB_SET_TARGET_ANGLE_TARGET_ANGULAR_VELOCITY;
        out->angular_velocity = *target->angular_velocity;
    } else {
        out->target_case = PB_SET_TARGET_ANGLE_TARGET_ANGLE;
        out->angle = target->angle;
    }
}

static pb_set_target_angle *build_angle(pb_set_target_angle *out, target_parts *parts,
                                        const detent_target_angle *target) {
    if (!target)
        return NULL;
    out->body = build_ref(&parts->body, target->body);
    build_aim(out, parts, target);
    out->forward = build_direction(&parts->forward, target->forward);
    out->method = (pb_angle_method)target->method;
    SET_IF_NONZERO(out, max_speed, target->max_speed);
    SET_IF_NONZERO(out, max_acceleration, target->max_acceleration);
    SET_IF_NONZERO(out, max_torque, target->max_torque);
    SET_IF_NONZERO(out, look_ahead, target->look_ahead);
    SET_IF_NONZERO(out, change, target->change);
    SET_IF_NONZERO(out, expire_after, target->expire_after);
    return out;
}

static pb_set_target_velocity *build_velocity(pb_set_target_velocity *out, target_parts *parts,
                                              const detent_target_velocity *target) {
    if (!target)
        return NULL;
    *out = *PB_NEW(set_target_velocity, .body = build_ref(&parts->body, target->body),
                   .target_case = PB_SET_TARGET_VELOCITY_TARGET_VELOCITY,
                   .velocity = build_vec2(&parts->goal, &target->velocity), .axes = (pb_axes)target->axes,
                   .local = target->local, .relative_to = build_ref(&parts->reference, target->relative_to),
                   .method = (pb_velocity_method)target->method);
    SET_IF_NONZERO(out, max_speed, target->max_speed);
    SET_IF_NONZERO(out, max_acceleration, target->max_acceleration);
    SET_IF_NONZERO(out, max_force, target->max_force);
    SET_IF_NONZERO(out, expire_after, target->expire_after);
    return out;
}

static pb_set_target_position *build_position(pb_set_target_position *out, target_parts *parts,
                                              const detent_target_position *target) {
    if (!target)
        return NULL;
    out->body = build_ref(&parts->body, target->body);
    out->position = build_vec2(&parts->goal, &target->position);
    out->axes = (pb_axes)target->axes;
    SET_IF_NONZERO(out, max_speed, target->max_speed);
    SET_IF_NONZERO(out, max_acceleration, target->max_acceleration);
    SET_IF_NONZERO(out, max_force, target->max_force);
    SET_IF_NONZERO(out, expire_after, target->expire_after);
    return out;
}

static pb_drive *build_drive(pb_drive *out, pb_ref *body, const detent_controls *controls) {
    if (!controls)
        return NULL;
    *out = *PB_NEW(drive, .body = build_ref(body, controls->body), .throttle = controls->throttle,
                   .brake = controls->brake, .handbrake = controls->handbrake, .steer = controls->steer);
    return out;
}

static pb_shift_gear *build_shift(pb_shift_gear *out, pb_ref *body, const detent_shift *shift) {
    if (!shift)
        return NULL;
    *out = *PB_NEW(shift_gear, .body = build_ref(body, shift->body), .immediate = shift->immediate);
    PB_SET(out, gear, shift->gear);
    return out;
}

detent_request detent_send_input(detent_client *client, const detent_input *input,
                                 const detent_route *route) {
    return detent_send_input_with(client, input, NULL, route);
}

detent_request detent_send_buttons(detent_client *client, uint32_t held, const detent_route *route) {
    detent_buttons buttons = {sizeof buttons, .held = held};
    return detent_send_input_with(client, &(detent_input){0}, &buttons, route);
}

detent_request detent_send_input_with(detent_client *client, const detent_input *input,
                                      const detent_buttons *buttons, const detent_route *route) {
    detent_buttons given = {0};
    if (!build_read_sized(client, &given, sizeof given, buttons) ||
        !check_one_aim(client, input->angle, "input.targetAngle"))
        return 0;
    target_parts velocity, position, angle;
    pb_input *out = PB_NEW(input, .body = REF(input->body));
    if (buttons)
        PB_SET(out, buttons, given.held);
    SET_IF_GIVEN(out, seen_tick, given.seen_tick);
    out->target_velocity = build_velocity(PB_NEW(set_target_velocity), &velocity, input->velocity);
    out->target_position = build_position(PB_NEW(set_target_position), &position, input->position);
    out->target_angle = build_angle(PB_NEW(set_target_angle), &angle, input->angle);
    out->drive = build_drive(PB_NEW(drive), PB_NEW(ref), input->drive);
    out->shift_gear = build_shift(PB_NEW(shift_gear), PB_NEW(ref), input->shift);
    return raw_ask(client, route, out);
}

detent_request detent_set_target_angle(detent_client *client, const detent_target_angle *target,
                                       const detent_route *route) {
    if (!check_one_aim(client, target, "setTargetAngle"))
        return 0;
    target_parts parts;
    pb_set_target_angle *out = build_angle(PB_NEW(set_target_angle), &parts, target);
    return raw_send(client, RAW_REQUEST(SET_TARGET_ANGLE, .set_target_angle = out), route);
}

detent_request detent_set_target_velocity(detent_client *client, const detent_target_velocity *target,
                                          const detent_route *route) {
    target_parts parts;
    pb_set_target_velocity *out = build_velocity(PB_NEW(set_target_velocity), &parts, target);
    return raw_send(client, RAW_REQUEST(SET_TARGET_VELOCITY, .set_target_velocity = out), route);
}

detent_request detent_set_target_position(detent_client *client, const detent_target_position *target,
                                          const detent_route *route) {
    target_parts parts;
    pb_set_target_position *out = build_position(PB_NEW(set_target_position), &parts, target);
    return raw_send(client, RAW_REQUEST(SET_TARGET_POSITION, .set_target_position = out), route);
}

detent_request detent_drive(detent_client *client, const detent_controls *controls,
                            const detent_route *route) {
    pb_drive *out = build_drive(PB_NEW(drive), PB_NEW(ref), controls);
    return raw_send(client, RAW_REQUEST(DRIVE, .drive = out), route);
}

detent_request detent_shift_gear(detent_client *client, const detent_shift *shift,
                                 const detent_route *route) {
    pb_shift_gear *out = build_shift(PB_NEW(shift_gear), PB_NEW(ref), shift);
    return raw_send(client, RAW_REQUEST(SHIFT_GEAR, .shift_gear = out), route);
}

// Returns NULL, with the client's last error set, for controls that this release cannot read.
static pb_walk *build_walk(detent_client *client, pb_walk *out, pb_ref *body,
                           const detent_walk_controls *given) {
    detent_walk_controls controls = {0};
    if (!build_read_sized(client, &controls, sizeof controls, given))
        return NULL;
    *out = *PB_NEW(walk, .body = build_ref(body, controls.body), .speed = controls.speed,
                   .jump = controls.jump, .drop = controls.drop);
    return out;
}

detent_request detent_walk(detent_client *client, const detent_walk_controls *controls,
                           const detent_route *route) {
    pb_walk *out = build_walk(client, PB_NEW(walk), PB_NEW(ref), controls);
    return out ? raw_send(client, RAW_REQUEST(WALK, .walk = out), route) : 0;
}

detent_request detent_send_walk(detent_client *client, const detent_walk_controls *controls,
                                const detent_route *route) {
    pb_walk *walk = build_walk(client, PB_NEW(walk), PB_NEW(ref), controls);
    if (!walk)
        return 0;
    pb_input *out = PB_NEW(input, .walk = walk, .body = walk->body);
    walk->body = NULL;
    return raw_ask(client, route, out);
}
