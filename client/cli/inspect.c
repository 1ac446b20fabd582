// The verbs that join a world to show it once.

#include "raw.h"
#include "verbs.h"
#include "view.h"

#include <math.h>

#define NAME_OF(names, index) ((size_t)(index) < COUNT_OF(names) ? (names)[index] : "unknown")

// Returns the first snapshot, which defines everything in the world, or complains and returns NULL.
static const pb_snapshot *join(job *work) {
    detent_request request =
        detent_join(work->client, work->args.route.world, &(detent_join_options){.plain = true});
    for (const detent_message *message; request && (message = job_receive(work));) {
        if (message->kind == DETENT_MESSAGE_SNAPSHOT)
            return raw_received(work->client)->snapshot;
        if (message->kind == DETENT_MESSAGE_REFUSAL) {
            complain("%s", message->error->text);
            break;
        }
    }
    if (!request)
        job_fail(work);
    return NULL;
}

static exit_status print_definitions(const pb_snapshot *snapshot, const char *key, const char *field) {
    json_t *whole = json_map_write(&snapshot->base);
    json_map_print(stdout, json_pack("{sO sO}", "tick", json_object_get(whole, "tick"), key,
                                     json_object_get(whole, field)));
    json_decref(whole);
    return EXIT_OK;
}

exit_status run_state(job *work) {
    if (!join(work))
        return EXIT_FAILED;
    const detent_world *world = detent_world_of(work->client);
    const detent_body *bodies = world->bodies;
    size_t count = world->body_count;
    if (work->args.given[ARG_BODY]) {
        bodies = job_find_body(work);
        count = 1;
        if (!bodies)
            return EXIT_FAILED;
    }

    if (work->args.given[OPT_JSON]) {
        json_map_print(stdout, view_json(world->tick, bodies, count, json_array()));
        return EXIT_OK;
    }
    table grid = view_start_table();
    for (size_t i = 0; i < count; i++)
        view_add_row(&grid, &bodies[i]);
    table_print(&grid);
    return EXIT_OK;
}

static void add_shapes(table *grid, const detent_body *body) {
    static const char *const kinds[] = {"unknown", "box", "circle", "polygon", "segment", "chain"};
    char text[48] = "";
    if (body->shape_count > 0)
        snprintf(text, sizeof text, body->shape_count > 1 ? "%s and %zu more" : "%s",
                 NAME_OF(kinds, body->shapes[0].kind), body->shape_count - 1);
    table_text(grid, text);
}

exit_status run_bodies(job *work) {
    static const char *const types[] = {"dynamic", "static", "kinematic"};
    const pb_snapshot *snapshot = join(work);
    if (!snapshot)
        return EXIT_FAILED;
    if (work->args.given[OPT_JSON])
        return print_definitions(snapshot, "bodies", "addedBodies");

    const detent_world *world = detent_world_of(work->client);
    table grid = table_start("ID,NAME,TYPE,SEAT,KG,SHAPES,USER DATA");
    for (size_t i = 0; i < world->body_count; i++) {
        const detent_body *body = &world->bodies[i];
        table_number(&grid, 0, body->id);
        table_text(&grid, body->name);
        table_text(&grid, NAME_OF(types, body->type));
        table_text(&grid, body->seat ? "yes" : "no");
        table_number(&grid, 3, body->mass);
        add_shapes(&grid, body);
        table_text(&grid, body->user_data);
    }
    table_print(&grid);
    return EXIT_OK;
}

exit_status run_joints(job *work) {
    static const char *const kinds[] = {"unknown", "revolute", "prismatic", "distance",
                                        "weld",    "wheel",    "motor"};
    const pb_snapshot *snapshot = join(work);
    if (!snapshot)
        return EXIT_FAILED;
    if (work->args.given[OPT_JSON])
        return print_definitions(snapshot, "joints", "addedJoints");

    const detent_world *world = detent_world_of(work->client);
    table grid = table_start("ID,NAME,KIND,BODY A,BODY B");
    for (size_t i = 0; i < world->joint_count; i++) {
        const detent_joint *joint = &world->joints[i];
        table_number(&grid, 0, joint->id);
        table_text(&grid, joint->name);
        table_text(&grid, NAME_OF(kinds, joint->kind));
        table_text(&grid, view_label(work->client, joint->body_a).text);
        table_text(&grid, view_label(work->client, joint->body_b).text);
    }
    table_print(&grid);
    return EXIT_OK;
}

exit_status run_pendulums(job *work) {
    static const char *const modes[] = {"sustained", "driven"};
    const pb_snapshot *snapshot = join(work);
    if (!snapshot)
        return EXIT_FAILED;
    if (work->args.given[OPT_JSON])
        return print_definitions(snapshot, "pendulums", "addedPendulums");

    const detent_world *world = detent_world_of(work->client);
    table grid = table_start("BODY,MODE,ANCHOR X,ANCHOR Y,DEG,PERIOD,G");
    for (size_t i = 0; i < world->pendulum_count; i++) {
        const detent_pendulum *pendulum = &world->pendulums[i];
        table_text(&grid, view_label(work->client, pendulum->body).text);
        table_text(&grid, NAME_OF(modes, pendulum->mode));
        table_number(&grid, 3, pendulum->anchor.x);
        table_number(&grid, 3, pendulum->anchor.y);
        table_number(&grid, 1, pendulum->amplitude * VIEW_DEGREES);
        table_number(&grid, 3, pendulum->period);
        table_number(&grid, 2, pendulum->g);
    }
    table_print(&grid);
    return EXIT_OK;
}

exit_status run_vehicles(job *work) {
    static const char *const views[] = {"top-down", "side"};
    const pb_snapshot *snapshot = join(work);
    if (!snapshot)
        return EXIT_FAILED;
    if (work->args.given[OPT_JSON])
        return print_definitions(snapshot, "vehicles", "vehicles");

    const detent_world *world = detent_world_of(work->client);
    table grid = table_start("ID,NAME,VIEW,KM/H,GEAR,GEARBOX,RPM,GROUNDED");
    for (size_t i = 0; i < world->body_count; i++) {
        const detent_body *body = &world->bodies[i];
        const detent_vehicle *vehicle = body->vehicle;
        if (!vehicle)
            continue;
        double speed = body->velocity.x * cos(body->angle) + body->velocity.y * sin(body->angle);
        int grounded = 0;
        for (size_t wheel = 0; wheel < DETENT_WHEEL_COUNT; wheel++)
            grounded += vehicle->wheels[wheel].grounded;
        table_number(&grid, 0, body->id);
        table_text(&grid, body->name);
        table_text(&grid, NAME_OF(views, vehicle->view));
        table_number(&grid, 1, speed * VIEW_KM_H);
        table_text(&grid, view_gear(vehicle).text);
        table_text(&grid, vehicle->automatic ? "automatic" : "manual");
        table_number(&grid, 0, vehicle->engine_speed * VIEW_RPM);
        table_number(&grid, 0, grounded);
    }
    table_print(&grid);
    return EXIT_OK;
}
