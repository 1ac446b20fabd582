// The verbs that set and clear targets.

#include "verb.h"

#define TARGET_OPTIONS TAKES(expire_after), TAKES(wait), AT_TICK
#define ANGULAR_LIMITS TAKES(max_angular_speed), TAKES(max_angular_acceleration), TAKES(max_torque)
#define TURN_OPTIONS TAKES(angle_method), TAKES(look_ahead), TAKES(change), ANGULAR_LIMITS, TARGET_OPTIONS

static const char angle_methods[] =
    "METHOD is braking, or a classic recipe: teleport, constant-torque, look-ahead-torque or\n"
    "look-ahead-impulse.";

// Also serves `face`, `track` and `spin`, which differ only in their operands.
static detent_request send_turn(detent_client *client, const arguments *args) {
    detent_target_angle target = {.body = args->body,
                                  .angle = args->target_angle,
                                  .point = IF_GIVEN(args, target_point),
                                  .track = args->other,
                                  .angular_velocity = IF_GIVEN(args, spin),
                                  .forward = args->forward,
                                  .max_speed = args->max_angular_speed,
                                  .max_acceleration = args->max_angular_acceleration,
                                  .max_torque = args->max_torque,
                                  .method = args->angle_method,
                                  .look_ahead = args->look_ahead,
                                  .change = args->change,
                                  .expire_after = args->expire_after};
    return detent_set_target_angle(client, &target, &args->route);
}

VERB(turn, "turn", "Turn a body to an angle and hold it there", .send = send_turn,
     .uses = {WORLD, BODY, NEEDS(target_angle), TURN_OPTIONS}, .details = angle_methods,
     .examples = "turn arena crate1 90deg --wait\n"
                 "turn arena crate1 -45deg --max-speed 30deg\n"
                 "turn methods braking 0 --method look-ahead-impulse --look-ahead 0.2 --change 20deg");

VERB(face, "face", "Keep a body facing a point", .send = send_turn,
     .uses = {WORLD, BODY, NEEDS(target_point), TAKES(forward), TURN_OPTIONS}, .details = angle_methods,
     .examples = "face playground arm 5 10 --wait\nface arena crate1 0 0 --forward 0 1");

VERB(track, "track", "Keep a body facing another", .send = send_turn,
     .uses = {WORLD, BODY, NEEDS(other), TAKES(forward), TURN_OPTIONS}, .details = angle_methods,
     .examples = "track playground arm weight\ntrack playground arm hero --max-speed 90deg");

VERB(spin, "spin", "Bring a body to an angular velocity and hold it there", .send = send_turn,
     .uses = {WORLD, BODY, NEEDS(spin), ANGULAR_LIMITS, TARGET_OPTIONS},
     .examples = "spin playground arm 180deg --wait\nspin playground ball -10 --expire-after 120");

static detent_request send_move(detent_client *client, const arguments *args) {
    detent_target_velocity target = arguments_target_velocity(args);
    return detent_set_target_velocity(client, &target, &args->route);
}

VERB(move, "move", "Bring a body to a velocity and hold it there", .send = send_move,
     .uses = {WORLD, BODY, NEEDS(target_velocity), TAKES(velocity_method), TAKES(local), TAKES(relative_to),
              LINEAR_LIMITS, TARGET_OPTIONS},
     .examples = "move arena crate1 2 -1 --wait\n"
                 "move arena crate1 5 0 --axes x --max-acceleration 30\n"
                 "move methods force 3 0 --local --method force\n"
                 "move playground crate2 0 0 --relative-to crate1 --axes x");

static detent_request send_move_to(detent_client *client, const arguments *args) {
    detent_target_position target = {.body = args->body,
                                     .position = args->position,
                                     .axes = args->axes,
                                     .max_speed = args->max_speed,
                                     .max_acceleration = args->max_acceleration,
                                     .max_force = args->max_force,
                                     .expire_after = args->expire_after};
    return detent_set_target_position(client, &target, &args->route);
}

VERB(move_to, "move-to", "Move a body to a position and hold it there", .send = send_move_to,
     .uses = {WORLD, BODY, NEEDS(position), LINEAR_LIMITS, TARGET_OPTIONS},
     .examples = "move-to playground lift -18 6 --max-speed 2 --wait\nmove-to playground hero -8 0 --axes x");

static detent_request send_clear(detent_client *client, const arguments *args) {
    return detent_clear_targets(client, args->body, args->target, &args->route);
}

VERB(clear, "clear", "Let go of a body's targets", .send = send_clear,
     .uses = {WORLD, BODY, TAKES(target), AT_TICK},
     .examples = "clear arena crate1\nclear arena crate1 angular");
