// The verbs that join a world to show it once.

#include "raw.h"
#include "verbs.h"
#include "view.h"

#include <math.h>

#define NAME_OF(names, index) ((size_t)(index) < COUNT_OF(names) ? (names)[index] : "unknown")

// Returns the first snapshot, which defines everything in the world, or complains and returns NULL.
static const pb_snapshot *join(job *work) {
    detent_request request = detent_join(work->client, work->args.route.world, NULL);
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
        detent_ref ref = work->args.ref;
        bodies =
            ref.name ? detent_body_by_name(work->client, ref.name) : detent_body_by_id(work->client, ref.id);
        count = 1;
        if (!bodies)
            return ref.name ? complain("no body is named \"%s\"", ref.name)
                            : complain("no body has the id %u", ref.id);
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
        table_number(&grid, 1, pendulum->amplitude * 180 / M_PI);
        table_number(&grid, 3, pendulum->period);
        table_number(&grid, 2, pendulum->g);
    }
    table_print(&grid);
    return EXIT_OK;
}
