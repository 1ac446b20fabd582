// A module that lets engine.test.js run one world in WebAssembly.

#include "exports.h"
#include "message.h"
#include "sim.h"

// Takes a ClientMessage with a createWorld. Returns NULL if it is refused.
EXPORT(sim *, create, const uint8_t *bytes, size_t size) {
    arena memory = {0};
    const pb_client_message *message = message_decode(&pb_client_message_descriptor, bytes, size, &memory);
    sim_limits limits = sim_default_limits;
    limits.pairs = 0;
    fault why;
    sim *world = sim_create(message->create_world->scene, &limits, &why);
    arena_free(&memory);
    return world;
}

EXPORT(void, destroy, sim *world) {
    sim_destroy(world);
}

EXPORT(bool, submit, sim *world, const uint8_t *bytes, size_t size) {
    arena memory = {0};
    const pb_client_message *message = message_decode(&pb_client_message_descriptor, bytes, size, &memory);
    fault why;
    bool accepted = sim_submit(world, message, 1, 0, &(pb_reply)PB_REPLY_INIT, &why);
    arena_free(&memory);
    return accepted;
}

EXPORT(bool, step, sim *world) {
    sim_clear_events(world);
    return sim_step(world);
}

// Fills in x, y and angle, unless there is no such body.
EXPORT(bool, read_pose, const sim *world, uint32_t id, float *pose) {
    const sim_entity *found = sim_body_with_id(world, id);
    if (found) {
        sim_state state = sim_body_state(found);
        pose[0] = state.x, pose[1] = state.y, pose[2] = state.angle;
    }
    return found;
}
