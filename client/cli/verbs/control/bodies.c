// The verbs that send one command about a body or a joint.

#include "verb.h"

static detent_request send_impulse(detent_client *client, const arguments *args) {
    detent_impulse impulse = {.body = args->body,
                              .impulse = args->impulse,
                              .point = IF_GIVEN(args, point),
                              .angular_impulse = args->angular_impulse};
    return detent_apply_impulse(client, &impulse, &args->route);
}

VERB(impulse, "impulse", "Strike a body", .send = send_impulse,
     .uses = {WORLD, BODY, NEEDS(impulse), TAKES(point), TAKES(angular_impulse), AT_TICK},
     .examples = "impulse arena crate1 5 0\nimpulse arena crate1 0 0 --angular-impulse 0.5");

static detent_request send_radial_impulse(detent_client *client, const arguments *args) {
    detent_radial_impulse impulse = {.size = sizeof impulse,
                                     .center = args->position,
                                     .radius = args->reach,
                                     .impulse = args->strength,
                                     .ignore = &args->ignore,
                                     .ignore_count = args->given.ignore,
                                     .mask = args->query_mask,
                                     .falloff = (detent_falloff)args->falloff,
                                     .ignore_mass = args->given.ignore_mass};
    return detent_apply_radial_impulse(client, &impulse, &args->route);
}

VERB(radial_impulse, "radial-impulse", "Strike every body near a point, as an explosion does",
     .send = send_radial_impulse,
     .uses = {WORLD, NEEDS(position), NEEDS(reach), NEEDS(strength), TAKES(falloff), TAKES(ignore_mass),
              TAKES(query_mask), TAKES(ignore), AT_TICK},
     .details = "X Y is the centre. Each dynamic body is struck once, at its nearest point.",
     .examples = "radial-impulse arena 0 0 8 20\nradial-impulse arena 0 0 8 -5 --ignore-mass --falloff none");

static bool check_teleport(const arguments *args, fault *why) {
    return args->given.position || args->given.velocity || args->given.angle ||
           args->given.angular_velocity ||
           fault_invalid(why, "", "\"teleport\" needs X Y, --angle, --velocity or --angular-velocity");
}

static detent_request send_teleport(detent_client *client, const arguments *args) {
    detent_placement placement = {.body = args->body,
                                  .position = IF_GIVEN(args, position),
                                  .velocity = IF_GIVEN(args, velocity),
                                  .angle = IF_GIVEN(args, angle),
                                  .angular_velocity = IF_GIVEN(args, angular_velocity)};
    return detent_teleport(client, &placement, &args->route);
}

VERB(teleport, "teleport", "Set a body's pose or velocity outright", .send = send_teleport,
     .uses = {WORLD, BODY, TAKES(position), TAKES(angle), TAKES(velocity), TAKES(angular_velocity), AT_TICK},
     .details = "What is left out stays as it is.",
     .examples = "teleport arena crate1 0 0\nteleport arena crate1 --angle 45deg --velocity -1 0",
     .check = check_teleport);

static detent_request send_walk(detent_client *client, const arguments *args) {
    detent_walk_controls controls = {sizeof controls, args->body, args->speed, .jump = args->given.jump,
                                     .drop = args->given.drop};
    return detent_walk(client, &controls, &args->route);
}

VERB(walk, "walk", "Make a character walk, jump or drop", .send = send_walk,
     .uses = {WORLD, BODY, TAKES(speed), TAKES(jump), TAKES(drop), AT_TICK},
     .details = "Sets all three controls, which stay until the next time. To jump again, first let go\n"
                "of the button, with a walk that has no --jump.",
     .examples = "walk platformer player1 5\nwalk platformer player1 -3 --jump\nwalk platformer player1");

VERB(remove, "remove", "Destroy a body, with its joints and its pendulum", .send_body = detent_destroy_body,
     .uses = {WORLD, BODY, AT_TICK}, .examples = "remove arena crate1");

VERB(spawn, "spawn", "Add a body", .run = context_send_definition,
     .uses = {WORLD, NEEDS(definition), AT_TICK},
     .examples = "spawn arena '{\"name\": \"ball\", \"shapes\": [{\"circle\": {\"radius\": 0.5}}]}'\n"
                 "spawn platformer '{\"character\": {}, "
                 "\"shapes\": [{\"capsule\": {\"width\": 1, \"height\": 2}}]}'\n"
                 "spawn arena ball.json",
     .load = request_file_load_body);

VERB(add_joint, "add-joint", "Join two bodies", .run = context_send_definition,
     .uses = {WORLD, NEEDS(definition), AT_TICK},
     .examples = "add-joint arena '{\"name\": \"rod\", \"bodyA\": \"crate1\", \"bodyB\": \"crate2\", "
                 "\"distance\": {}}'",
     .load = request_file_load_joint);

static detent_request send_remove_joint(detent_client *client, const arguments *args) {
    return detent_destroy_joint(client, args->joint, &args->route);
}

VERB(remove_joint, "remove-joint", "Destroy a joint", .send = send_remove_joint,
     .uses = {WORLD, NEEDS(joint), AT_TICK}, .examples = "remove-joint arena rod");
