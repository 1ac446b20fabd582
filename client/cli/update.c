// Changes a body's limits, filter or material.

#include "verbs.h"

static bool gives_limits(const arguments *args) {
    return args->given[OPT_MAX_SPEED] || args->given[OPT_MAX_ACCELERATION] || args->given[OPT_MAX_FORCE] ||
           args->given[OPT_OWN_ANGULAR_SPEED] || args->given[OPT_OWN_ANGULAR_ACCELERATION] ||
           args->given[OPT_OWN_TORQUE];
}

static bool gives_filter(const arguments *args) {
    return args->given[OPT_CATEGORY] || args->given[OPT_MASK] || args->given[OPT_GROUP];
}

bool check_update(const arguments *args, fault *why) {
    if (args->given[OPT_NO_LIMITS] && gives_limits(args))
        return fault_invalid(why, "--no-limits", "cannot go with a limit");
    return gives_limits(args) || gives_filter(args) || args->given[OPT_NO_LIMITS] ||
           args->given[OPT_FRICTION] || args->given[OPT_RESTITUTION] || args->given[OPT_DENSITY] ||
           args->given[OPT_GRIP] ||
           fault_invalid(why, "", "\"update\" needs something to change, such as --friction or --max-speed");
}

exit_status run_update(job *work) {
    const arguments *args = &work->args;
    detent_limits limits = args->limits;
    limits.max_speed = args->max_speed;
    limits.max_acceleration = args->max_acceleration;
    limits.max_force = args->max_effort;
    detent_filter filter = {.category = IF_GIVEN(args, OPT_CATEGORY, category),
                            .mask = IF_GIVEN(args, OPT_MASK, mask),
                            .group = args->group};
    detent_body_update update = {.body = args->ref,
                                 .limits = gives_limits(args) || args->given[OPT_NO_LIMITS] ? &limits : NULL,
                                 .shape = IF_GIVEN(args, OPT_SHAPE, shape),
                                 .filter = gives_filter(args) ? &filter : NULL,
                                 .friction = IF_GIVEN(args, OPT_FRICTION, friction),
                                 .restitution = IF_GIVEN(args, OPT_RESTITUTION, restitution),
                                 .density = IF_GIVEN(args, OPT_DENSITY, density),
                                 .grip = IF_GIVEN(args, OPT_GRIP, grip)};
    return job_finish_command(work, detent_update_body(work->client, &update, &args->route));
}
