// The verbs that set and clear targets.

#include "verbs.h"

#include <inttypes.h>

static exit_status finish_target(job *work, detent_request request) {
    if (!work->args.given[OPT_WAIT])
        return job_finish_command(work, request);
    const detent_message *reached = detent_wait_reached(work->client, request, work->timeout_ms);
    if (reached)
        return job_print(work, job_received_json(work), "reached at tick %" PRIu64, reached->tick);
    if (detent_last_error(work->client)->code != DETENT_ERROR_WAIT_EXPIRED)
        return job_fail(work);
    return complain("the target still holds, but was not reached within %g s. Is the world paused? "
                    "--timeout waits longer",
                    work->args.timeout);
}

// Also runs `face`, `track` and `spin`, which differ only in their operands.
exit_status run_turn(job *work) {
    const arguments *args = &work->args;
    detent_target_angle target = {.body = args->ref,
                                  .angle = args->angle,
                                  .point = IF_GIVEN(args, ARG_POINT, point),
                                  .track = args->other,
                                  .angular_velocity = IF_GIVEN(args, ARG_SPIN, angular_velocity),
                                  .forward = args->forward,
                                  .max_speed = args->max_speed,
                                  .max_acceleration = args->max_acceleration,
                                  .max_torque = args->max_effort,
                                  .method = args->method,
                                  .look_ahead = args->look_ahead,
                                  .change = args->change,
                                  .expire_after = args->expire_after};
    return finish_target(work, detent_set_target_angle(work->client, &target, &args->route));
}

exit_status run_move(job *work) {
    detent_target_velocity target = arguments_target_velocity(&work->args);
    target.body = work->args.ref;
    return finish_target(work, detent_set_target_velocity(work->client, &target, &work->args.route));
}

exit_status run_move_to(job *work) {
    const arguments *args = &work->args;
    detent_target_position target = {.body = args->ref,
                                     .position = args->position,
                                     .axes = args->axes,
                                     .max_speed = args->max_speed,
                                     .max_acceleration = args->max_acceleration,
                                     .max_force = args->max_effort,
                                     .expire_after = args->expire_after};
    return finish_target(work, detent_set_target_position(work->client, &target, &args->route));
}

exit_status run_clear(job *work) {
    const arguments *args = &work->args;
    return job_finish_command(work,
                              detent_clear_targets(work->client, args->ref, args->target, &args->route));
}
