// Takes each command to its handler, at its tick.

#include "world.h"

#include "message.h"

static bool set_paused(sim *world, const command *order, bool paused) {
    if (!order->rehearsal)
        world->paused = paused;
    return true;
}

static bool pause_world(sim *world, const command *order, fault *why) {
    (void)why;
    return set_paused(world, order, true);
}

static bool resume_world(sim *world, const command *order, fault *why) {
    (void)why;
    return set_paused(world, order, false);
}

static command_handler *const handlers[] = {
    [PB_CLIENT_MESSAGE_REQUEST_INPUT] = targets_input,
    [PB_CLIENT_MESSAGE_REQUEST_SET_TARGET_ANGLE] = targets_set_angle,
    [PB_CLIENT_MESSAGE_REQUEST_SET_TARGET_VELOCITY] = targets_set_velocity,
    [PB_CLIENT_MESSAGE_REQUEST_SET_TARGET_POSITION] = targets_set_position,
    [PB_CLIENT_MESSAGE_REQUEST_CLEAR_TARGETS] = targets_clear,
    [PB_CLIENT_MESSAGE_REQUEST_APPLY_IMPULSE] = bodies_apply_impulse,
    [PB_CLIENT_MESSAGE_REQUEST_TELEPORT] = bodies_teleport,
    [PB_CLIENT_MESSAGE_REQUEST_SPAWN] = bodies_spawn,
    [PB_CLIENT_MESSAGE_REQUEST_DESTROY_BODY] = bodies_destroy,
    [PB_CLIENT_MESSAGE_REQUEST_CREATE_JOINT] = joints_create,
    [PB_CLIENT_MESSAGE_REQUEST_DESTROY_JOINT] = joints_destroy,
    [PB_CLIENT_MESSAGE_REQUEST_CREATE_PENDULUM] = pendulums_create,
    [PB_CLIENT_MESSAGE_REQUEST_SET_PENDULUM_AMPLITUDE] = pendulums_set_amplitude,
    [PB_CLIENT_MESSAGE_REQUEST_DESTROY_PENDULUM] = pendulums_destroy,
    [PB_CLIENT_MESSAGE_REQUEST_SPAWN_VEHICLE] = vehicles_spawn,
    [PB_CLIENT_MESSAGE_REQUEST_DRIVE] = vehicles_drive,
    [PB_CLIENT_MESSAGE_REQUEST_SHIFT_GEAR] = vehicles_shift_gear,
    [PB_CLIENT_MESSAGE_REQUEST_SET_AUTOMATIC] = vehicles_set_automatic,
    [PB_CLIENT_MESSAGE_REQUEST_RESET_VEHICLE] = vehicles_reset,
    [PB_CLIENT_MESSAGE_REQUEST_EXPLAIN] = explain_handle,
    [PB_CLIENT_MESSAGE_REQUEST_PAUSE] = pause_world,
    [PB_CLIENT_MESSAGE_REQUEST_RESUME] = resume_world,
};

bool sim_is_command(const pb_client_message *message) {
    return message->request_case < COUNT_OF(handlers) && handlers[message->request_case];
}

static bool handle(sim *world, const pb_client_message *message, command order, fault *why) {
    order.request = message->input; // Every request is a pointer in the same union.
    order.origin.seq = message->seq;
    return handlers[message->request_case](world, &order, why) || message_blame_request(message, why);
}

bool sim_check(sim *world, const pb_client_message *message, fault *why) {
    return handle(world, message, (command){.rehearsal = true}, why);
}

bool sim_submit(sim *world, const pb_client_message *message, uint64_t client, uint32_t owned,
                pb_reply *reply, fault *why) {
    if (message->at_tick > world->tick + 1) {
        reply->tick = message->at_tick;
        return sim_check(world, message, why) && schedule_add(&world->scheduled, message, client, why);
    }
    sim_apply_due(world);
    reply->tick = world->tick + 1;
    return handle(world, message, (command){.origin = {.client = client, .owned = owned}, .reply = reply},
                  why);
}

bool sim_apply_unheard(sim *world, const pb_client_message *message, uint64_t client, fault *why) {
    pb_reply unsent = PB_REPLY_INIT;
    if (handle(world, message, (command){.origin.client = client, .unheard = true, .reply = &unsent}, why))
        return true;
    pb_error *error =
        events_add(world, (sim_origin){.client = client, .seq = message->seq}, PB_EVENT_KIND_COMMAND_FAILED);
    *error = fault_to_error(events_keep(world, why, sizeof *why));
    return false;
}

void sim_apply_due(sim *world) {
    scheduled due;
    while (schedule_take(&world->scheduled, world->tick + 1, &due)) {
        fault why;
        sim_apply_unheard(world,
                          message_decode(&pb_client_message_descriptor, due.message.data, due.message.size,
                                         &world->command_memory),
                          due.client, &why);
        arena_reset(&world->command_memory);
        buffer_free(&due.message);
    }
}
