// The verbs that send one command about a body or a joint.

#include "raw.h"
#include "verbs.h"

#include <inttypes.h>

#define IF_GIVEN(args, id, field) (GIVEN(args, id) ? &(args)->field : NULL)

static exit_status finish_target(job *work, detent_request request) {
    if (!GIVEN(&work->args, OPT_WAIT))
        return job_finish_command(work, request);
    const detent_message *reached = detent_wait_reached(work->client, request, work->timeout_ms);
    if (reached)
        return job_print(work, job_received_json(work), "reached at tick %" PRIu64, reached->tick);
    if (detent_last_error(work->client)->code != DETENT_ERROR_WAIT_EXPIRED)
        return job_fail(work);
    return complain("the target still holds, but was not reached within %g s. Is the world paused or the "
                    "body blocked? --timeout waits longer",
                    work->args.timeout);
}

exit_status run_turn(job *work) {
    const arguments *args = &work->args;
    detent_target_angle target = {.body = args->ref,
                                  .angle = args->angle,
                                  .max_speed = args->max_speed,
                                  .max_acceleration = args->max_acceleration,
                                  .max_torque = args->max_effort};
    return finish_target(work, detent_set_target_angle(work->client, &target, &args->route));
}

exit_status run_move(job *work) {
    detent_target_velocity target = arguments_target_velocity(&work->args);
    target.body = work->args.ref;
    return finish_target(work, detent_set_target_velocity(work->client, &target, &work->args.route));
}

exit_status run_clear(job *work) {
    const arguments *args = &work->args;
    return job_finish_command(work,
                              detent_clear_targets(work->client, args->ref, args->target, &args->route));
}

exit_status run_impulse(job *work) {
    const arguments *args = &work->args;
    detent_impulse impulse = {.body = args->ref,
                              .impulse = args->impulse,
                              .point = IF_GIVEN(args, OPT_POINT, point),
                              .angular_impulse = args->angular_impulse};
    return job_finish_command(work, detent_apply_impulse(work->client, &impulse, &args->route));
}

static detent_placement placement_of(const arguments *args) {
    return (detent_placement){.body = args->ref,
                              .position = IF_GIVEN(args, ARG_POSITION, position),
                              .velocity = IF_GIVEN(args, OPT_VELOCITY, velocity),
                              .angle = IF_GIVEN(args, OPT_ANGLE, angle),
                              .angular_velocity = IF_GIVEN(args, OPT_ANGULAR_VELOCITY, angular_velocity)};
}

bool check_teleport(const arguments *args, fault *why) {
    detent_placement placement = placement_of(args);
    return placement.position || placement.velocity || placement.angle || placement.angular_velocity ||
           fault_invalid(why, "", "\"teleport\" needs X Y, --angle, --velocity or --angular-velocity");
}

exit_status run_teleport(job *work) {
    detent_placement placement = placement_of(&work->args);
    return job_finish_command(work, detent_teleport(work->client, &placement, &work->args.route));
}

exit_status run_definition(job *work) {
    detent_request request = raw_send(work->client, &work->source.lines.items[0].message, &work->args.route);
    const detent_message *reply = detent_wait(work->client, request, work->timeout_ms);
    if (!reply)
        return complain("%s", script_describe(&work->source, 0, detent_last_error(work->client)).text);
    return job_print_command(work, reply);
}

exit_status run_remove(job *work) {
    return job_finish_command(work, detent_destroy_body(work->client, work->args.ref, &work->args.route));
}

exit_status run_remove_joint(job *work) {
    return job_finish_command(work, detent_destroy_joint(work->client, work->args.ref, &work->args.route));
}
