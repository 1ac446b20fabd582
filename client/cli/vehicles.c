// The verbs that send one command about a vehicle.

#include "build.h"
#include "message.h"
#include "verbs.h"

exit_status run_add_vehicle(job *work) {
    const arguments *args = &work->args;
    pb_vehicle *vehicle = work->source.lines.items[0].message.spawn_vehicle;
    if (args->given[ARG_POSITION])
        vehicle->position =
            build_vec2(message_create(&pb_vec2_descriptor, &work->source.memory), &args->position);
    if (args->given[OPT_ANGLE])
        vehicle->angle = args->angle;
    if (args->given[OPT_PRESET])
        vehicle->preset = args->preset;
    if (args->given[OPT_VIEW])
        vehicle->view = args->view;
    return run_definition(work);
}

exit_status run_drive(job *work) {
    const arguments *args = &work->args;
    detent_controls controls = {.body = args->ref,
                                .throttle = args->throttle,
                                .brake = args->brake,
                                .handbrake = args->handbrake,
                                .steer = args->steer};
    return job_finish_command(work, detent_drive(work->client, &controls, &args->route));
}

exit_status run_shift(job *work) {
    const arguments *args = &work->args;
    detent_shift shift = {.body = args->ref, .gear = args->gear, .immediate = args->given[OPT_IMMEDIATE]};
    return job_finish_command(work, detent_shift_gear(work->client, &shift, &args->route));
}

exit_status run_automatic(job *work) {
    const arguments *args = &work->args;
    return job_finish_command(work,
                              detent_set_automatic(work->client, args->ref, args->automatic, &args->route));
}

exit_status run_reset(job *work) {
    return job_finish_command(work, detent_reset_vehicle(work->client, work->args.ref, &work->args.route));
}
