// The verbs that join a world to show it once.

#include "verb.h"

#include <math.h>

#define NAME_OF(names, index) ((size_t)(index) < COUNT_OF(names) ? (names)[index] : "unknown")

// Returns the first snapshot, which defines everything in the world, or complains and returns NULL.
static const pb_snapshot *join(context *ctx) {
    return context_await_snapshot(
        ctx, detent_join(ctx->client, ctx->args.world, &(detent_join_options){.plain = true}));
}

// Prints a table of the world, or a field of its snapshot, which --json puts under another key.
static exit_status list(context *ctx, table (*tabulate)(const detent_client *), const char *field,
                        const char *key) {
    const pb_snapshot *snapshot = join(ctx);
    if (!snapshot)
        return EXIT_FAILED;
    if (ctx->args.given.json) {
        json_t *whole = context_json_of(ctx, &snapshot->base);
        context_print_json(ctx, json_pack("{sO* sO*}", "tick", json_object_get(whole, "tick"),
                                          ctx->args.given.canonical_json ? field : key,
                                          json_object_get(whole, field)));
        json_decref(whole);
    } else {
        table_print(tabulate(ctx->client));
    }
    return EXIT_OK;
}

static bool check_state(const arguments *args, fault *why) {
    return !args->given.canonical_json || !args->given.body ||
           fault_invalid(why, "--canonical-json", "prints the whole Snapshot, so leave out BODY");
}

static exit_status run_state(context *ctx) {
    const pb_snapshot *snapshot = join(ctx);
    if (!snapshot)
        return EXIT_FAILED;
    if (ctx->args.given.canonical_json)
        return context_print_json(ctx, context_json_of(ctx, &snapshot->base));
    const detent_world *world = detent_world_of(ctx->client);
    const detent_body *bodies = world->bodies;
    size_t count = world->body_count;
    if (ctx->args.given.body) {
        bodies = context_find_body(ctx);
        count = 1;
        if (!bodies)
            return EXIT_FAILED;
    }

    if (ctx->args.given.json)
        return context_print_json(ctx, format_state_json(ctx->client, bodies, count, json_array()));
    table_print(format_state_table(bodies, count, true, count));
    return EXIT_OK;
}

VERB(state, "state", "Show where bodies are and how they move", .run = run_state, .check = check_state,
     .uses = {WORLD, TAKES(body)}, .examples = "state arena\nstate arena crate1 --json");

static text_line describe_shapes(const detent_client *client, const detent_body *body) {
    static const char *const kinds[] = {"unknown", "box", "circle", "polygon", "segment", "chain", "capsule"};
    const char *first = body->shape_count > 0 ? NAME_OF(kinds, body->shapes[0].kind) : "";
    return format_line(body->shape_count > 1 ? "%s%s and %zu more" : "%s%s",
                       detent_is_one_way(client, body->id, 0) ? "one-way " : "", first,
                       body->shape_count - 1);
}

static table tabulate_bodies(const detent_client *client) {
    static const char *const types[] = {"dynamic", "static", "kinematic"};
    const detent_world *world = detent_world_of(client);
    table grid = table_start("ID,NAME,TYPE,SEAT,KG,SHAPES,USER DATA");
    for (size_t i = 0; i < world->body_count; i++) {
        const detent_body *body = &world->bodies[i];
        table_add(&grid, "%u %s %s %s %.3f %s %s", body->id, body->name,
                  detent_character_of(client, body->id) ? "character" : NAME_OF(types, body->type),
                  body->seat ? "yes" : "no", body->mass, describe_shapes(client, body).text, body->user_data);
    }
    return grid;
}

static exit_status run_bodies(context *ctx) {
    return list(ctx, tabulate_bodies, "addedBodies", "bodies");
}

VERB(bodies, "bodies", "Show what the bodies are: type, mass, shapes and user data", .run = run_bodies,
     .uses = {WORLD}, .examples = "bodies arena");

static table tabulate_joints(const detent_client *client) {
    static const char *const kinds[] = {"unknown", "revolute", "prismatic", "distance",
                                        "weld",    "wheel",    "motor"};
    const detent_world *world = detent_world_of(client);
    table grid = table_start("ID,NAME,KIND,BODY A,BODY B");
    for (size_t i = 0; i < world->joint_count; i++) {
        const detent_joint *joint = &world->joints[i];
        table_add(&grid, "%u %s %s %s %s", joint->id, joint->name, NAME_OF(kinds, joint->kind),
                  format_body(client, joint->body_a).text, format_body(client, joint->body_b).text);
    }
    return grid;
}

static exit_status run_joints(context *ctx) {
    return list(ctx, tabulate_joints, "addedJoints", "joints");
}

VERB(joints, "joints", "Show a world's joints", .run = run_joints, .uses = {WORLD},
     .examples = "joints arena");

static table tabulate_pendulums(const detent_client *client) {
    static const char *const modes[] = {"sustained", "driven"};
    const detent_world *world = detent_world_of(client);
    table grid = table_start("BODY,MODE,ANCHOR X,ANCHOR Y,DEG,PERIOD,G");
    for (size_t i = 0; i < world->pendulum_count; i++) {
        const detent_pendulum *pendulum = &world->pendulums[i];
        table_add(&grid, "%s %s %.3f %.3f %.1f %.3f %.2f", format_body(client, pendulum->body).text,
                  NAME_OF(modes, pendulum->mode), pendulum->anchor.x, pendulum->anchor.y,
                  pendulum->amplitude * TO_DEGREES, pendulum->period, pendulum->g);
    }
    return grid;
}

static exit_status run_pendulums(context *ctx) {
    return list(ctx, tabulate_pendulums, "addedPendulums", "pendulums");
}

VERB(pendulums, "pendulums", "Show a world's pendulums, with their amplitudes and periods",
     .run = run_pendulums, .uses = {WORLD}, .examples = "pendulums pendulums");

static table tabulate_vehicles(const detent_client *client) {
    static const char *const views[] = {"top-down", "side"};
    const detent_world *world = detent_world_of(client);
    table grid = table_start("ID,NAME,VIEW,KM/H,GEAR,GEARBOX,RPM,GROUNDED");
    for (size_t i = 0; i < world->body_count; i++) {
        const detent_body *body = &world->bodies[i];
        const detent_vehicle *vehicle = body->vehicle;
        if (!vehicle)
            continue;
        double speed = body->velocity.x * cos(body->angle) + body->velocity.y * sin(body->angle);
        unsigned grounded = 0;
        for (size_t wheel = 0; wheel < DETENT_WHEEL_COUNT; wheel++)
            grounded += vehicle->wheels[wheel].grounded;
        table_add(&grid, "%u %s %s %.1f %s %s %.0f %u", body->id, body->name, NAME_OF(views, vehicle->view),
                  speed * TO_KM_H, format_gear(vehicle).text, vehicle->automatic ? "automatic" : "manual",
                  vehicle->engine_speed * TO_RPM, grounded);
    }
    return grid;
}

static exit_status run_vehicles(context *ctx) {
    return list(ctx, tabulate_vehicles, "vehicles", "vehicles");
}

VERB(vehicles, "vehicles", "Show a world's vehicles, with their speeds, gears and revs", .run = run_vehicles,
     .uses = {WORLD}, .examples = "vehicles track");

static table tabulate_characters(const detent_client *client) {
    const detent_world *world = detent_world_of(client);
    table grid = table_start("ID,NAME,X,Y,VX,VY,GROUNDED,GROUND");
    for (size_t i = 0; i < world->body_count; i++) {
        const detent_body *body = &world->bodies[i];
        const detent_character *character = detent_character_of(client, body->id);
        if (!character)
            continue;
        table_add(&grid, "%u %s %.3f %.3f %.3f %.3f %s %s", body->id, body->name, body->position.x,
                  body->position.y, body->velocity.x, body->velocity.y, character->grounded ? "yes" : "no",
                  character->ground ? format_body(client, character->ground).text : "");
    }
    return grid;
}

static exit_status run_characters(context *ctx) {
    return list(ctx, tabulate_characters, "characters", "characters");
}

VERB(characters, "characters", "Show a world's characters, and what they stand on", .run = run_characters,
     .uses = {WORLD}, .examples = "characters platformer");
