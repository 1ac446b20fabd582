// Changes a body's limits, filter, material, team or visibility.

#include "build.h"
#include "verb.h"

static bool gives_limits(const arguments *args) {
    return args->given.max_speed || args->given.max_acceleration || args->given.max_force ||
           args->given.own_angular_speed || args->given.own_angular_acceleration || args->given.max_torque ||
           args->given.own_axes || args->given.local || args->given.no_turn;
}

static bool gives_filter(const arguments *args) {
    return args->given.category || args->given.mask || args->given.group;
}

static bool check_update(const arguments *args, fault *why) {
    if (args->given.no_limits && gives_limits(args))
        return fault_invalid(why, "--no-limits", "cannot go with a limit");
    return gives_limits(args) || gives_filter(args) || args->given.no_limits || args->given.friction ||
           args->given.restitution || args->given.density || args->given.grip || args->given.team ||
           args->given.visibility || args->given.opaque ||
           fault_invalid(why, "", "\"update\" needs something to change, such as --friction or --max-speed");
}

static detent_request send_update(detent_client *client, const arguments *args) {
    detent_limits limits = {.max_speed = args->max_speed,
                            .max_acceleration = args->max_acceleration,
                            .max_force = args->max_force,
                            .max_angular_speed = args->own_angular_speed,
                            .max_angular_acceleration = args->own_angular_acceleration,
                            .max_torque = args->max_torque};
    detent_filter filter = {
        .category = IF_GIVEN(args, category), .mask = IF_GIVEN(args, mask), .group = args->group};
    detent_body_update update = {.body = args->body,
                                 .limits = gives_limits(args) || args->given.no_limits ? &limits : NULL,
                                 .shape = IF_GIVEN(args, shape),
                                 .filter = gives_filter(args) ? &filter : NULL,
                                 .friction = IF_GIVEN(args, friction),
                                 .restitution = IF_GIVEN(args, restitution),
                                 .density = IF_GIVEN(args, density),
                                 .grip = IF_GIVEN(args, grip)};
    detent_player_limits may = {sizeof may, args->own_axes, args->given.local,
                                .no_turn = args->given.no_turn};
    detent_sight_update sight = {.team = IF_GIVEN(args, team),
                                 .visibility = IF_GIVEN(args, visibility),
                                 .opaque = IF_GIVEN(args, opaque)};
    update_parts parts;
    pb_update_body *request = build_update(&parts, &update, update.limits ? &may : NULL);
    return raw_ask(client, &args->route, build_sight(request, &sight));
}

VERB(update, "update", "Change a body's limits, filter, material, team or visibility", .send = send_update,
     .uses = {WORLD,
              BODY,
              TAKES(max_speed),
              TAKES(max_acceleration),
              TAKES(max_force),
              TAKES(own_angular_speed),
              TAKES(own_angular_acceleration),
              TAKES(max_torque),
              TAKES(own_axes),
              TAKES(local),
              TAKES(no_turn),
              TAKES(no_limits),
              TAKES(shape),
              TAKES(category),
              TAKES(mask),
              TAKES(group),
              TAKES(friction),
              TAKES(restitution),
              TAKES(density),
              TAKES(grip),
              TAKES(team),
              TAKES(visibility),
              TAKES(opaque),
              AT_TICK},
     .details = "Any limit replaces them all, with --axes, --local and --no-turn.\n"
                "Any of --category, --mask and --group replaces all three.",
     .examples = "update arena player1 --max-speed 3 --max-acceleration 10\n"
                 "update arena player2 --max-speed 4 --axes x --local\n"
                 "update arena crate1 --restitution 0.9 --density 4\n"
                 "update arena player3 --team 2 --visibility line-of-sight",
     .check = check_update);
