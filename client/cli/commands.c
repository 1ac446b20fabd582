// The verbs that send one command about a body, a joint or a pendulum.

#include "raw.h"
#include "verbs.h"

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

exit_status run_add_pendulum(job *work) {
    const arguments *args = &work->args;
    detent_pendulum_options options = {.body = args->ref,
                                       .anchor = args->point,
                                       .mode = args->mode,
                                       .amplitude = IF_GIVEN(args, OPT_AMPLITUDE, amplitude),
                                       .g = args->g,
                                       .down = args->down,
                                       .phase = IF_GIVEN(args, OPT_PHASE, phase)};
    return job_finish_command(work, detent_create_pendulum(work->client, &options, &args->route));
}

exit_status run_set_amplitude(job *work) {
    const arguments *args = &work->args;
    return job_finish_command(
        work, detent_set_pendulum_amplitude(work->client, args->ref, args->amplitude, &args->route));
}

exit_status run_remove_pendulum(job *work) {
    return job_finish_command(work, detent_destroy_pendulum(work->client, work->args.ref, &work->args.route));
}

exit_status run_explain(job *work) {
    detent_request request = detent_explain(work->client, work->args.ref, &work->args.route);
    const detent_message *answer = detent_wait_explanation(work->client, request, work->timeout_ms);
    if (!answer)
        return job_fail(work);
    return job_print(work, job_received_json(work), "%s", answer->explanation->text);
}
