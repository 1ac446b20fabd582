// Frames that each hold a Snapshot, compact or plain, applied to libdetent's mirror. Whether it takes one or
// refuses it, what it then shows must be safe for a game to draw.

#include "frame.h"
#include "fuzz.h"
#include "message.h"
#include "mirror.h"

#include <math.h>
#include <string.h>

static void check_body(const detent_body *body) {
    insist(isfinite(body->position.x) && isfinite(body->position.y) && isfinite(body->angle));
    insist(isfinite(body->velocity.x) && isfinite(body->velocity.y) && isfinite(body->angular_velocity));
    insist(!body->vehicle || isfinite(body->vehicle->engine_speed));
}

static void check_properties(const mirror *world, uint32_t id) {
    detent_properties list = property_table_list(&world->properties, id);
    for (size_t i = 0; i < list.count; i++) {
        insist(i == 0 || strcmp(list.items[i - 1].name, list.items[i].name) < 0);
        insist(list.items[i].value.kind != DETENT_VALUE_NONE);
    }
}

static void check_mirror(const mirror *world) {
    const detent_world *view = &world->view;
    size_t awake = 0;
    for (size_t i = 0; i < view->body_count; i++) {
        check_body(&view->bodies[i]);
        insist(i == 0 || view->bodies[i - 1].id < view->bodies[i].id);
        insist(id_table_find(&world->extras, view->bodies[i].id));
        check_properties(world, view->bodies[i].id);
        awake += !view->bodies[i].asleep;
    }
    insist(awake == view->awake_count);
    check_properties(world, 0);
    for (size_t i = 0; i < view->joint_count; i++) {
        insist(id_table_find(&world->bodies, view->joints[i].body_a));
        insist(id_table_find(&world->bodies, view->joints[i].body_b));
    }
    for (size_t i = 0; i < view->pendulum_count; i++)
        insist(id_table_find(&world->bodies, view->pendulums[i].body));
    for (size_t i = 0; i < view->appeared.count; i++)
        insist(id_table_find(&world->bodies, view->appeared.ids[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    mirror world;
    mirror_init(&world);
    world.view.joined = world.keeps_gone = true;
    world.view.tick_rate = 60;
    for (frame found; frame_parse(data, size, FRAME_MAX_RESPONSE, &found) == FRAME_COMPLETE;) {
        arena memory = {0};
        fault why;
        pb_snapshot *snapshot =
            message_decode(&pb_snapshot_descriptor, found.payload, found.payload_size, &memory);
        if (snapshot && !mirror_apply(&world, snapshot, &why))
            insist(world.view.body_count == 0);
        arena_free(&memory); // The mirror must have kept none of it.
        check_mirror(&world);
        data += found.size;
        size -= found.size;
    }
    mirror_free(&world);
    return 0;
}
