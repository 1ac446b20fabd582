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
    [PB_CLIENT_MESSAGE_REQUEST_UPDATE_BODY] = bodies_update,
    [PB_CLIENT_MESSAGE_REQUEST_BATCH] = batch_apply,
};

bool sim_is_command(const pb_client_message *message) {
    return message->request_case < COUNT_OF(handlers) && handlers[message->request_case];
}

body *command_body(const sim *world, const command *order, const pb_ref *ref, fault *why) {
    body *self = body_find(world, ref, "body", why);
    if (!order->origin.owned || (self && self->entity.id == order->origin.owned))
        return self;
    if (self)
        fault_set(why, PB_ERROR_CODE_PERMISSION_DENIED, "body", "is not the player's");
    else if (why->code == PB_ERROR_CODE_UNKNOWN_BODY) // with no guess at a name
        fault_set(why, why->code, "body", "the player's body has been destroyed");
    return NULL;
}

bool command_run(sim *world, const pb_client_message *message, command order, fault *why) {
    order.request = message->input; // Every request is a pointer in the same union.
    order.origin.seq = message->seq;
    return handlers[message->request_case](world, &order, why) || message_blame_request(message, why);
}

bool sim_check(sim *world, const pb_client_message *message, fault *why) {
    return command_run(world, message, (command){.rehearsal = true}, why);
}

static bool apply(sim *world, const pb_client_message *message, command order, fault *why) {
    if (!command_run(world, message, order, why))
        return false;
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_EXPLAIN && !order.unheard)
        return true; // It has changed nothing, and raised no event.
    pb_journal_entry entry = PB_JOURNAL_ENTRY_INIT;
    entry.kind_case = PB_JOURNAL_ENTRY_KIND_APPLIED;
    entry.applied = (pb_client_message *)message;
    entry.unheard = order.unheard;
    journal_note(world, &entry, (sim_origin){.client = order.origin.client, .owned = order.origin.owned});
    return true;
}

bool sim_submit(sim *world, const pb_client_message *message, uint64_t client, uint32_t owned,
                pb_reply *reply, fault *why) {
    sim_origin origin = {.client = client, .owned = owned};
    if (message->at_tick > world->tick + 1) {
        reply->tick = message->at_tick;
        world->changes++;
        return command_run(world, message, (command){.origin = origin, .rehearsal = true}, why) &&
               schedule_add(&world->scheduled, message, origin, world->limits.scheduled, why);
    }
    sim_apply_due(world);
    reply->tick = world->tick + 1;
    return apply(world, message, (command){.origin = origin, .reply = reply}, why);
}

static bool apply_unheard(sim *world, const pb_client_message *message, sim_origin origin, fault *why) {
    origin.seq = message->seq;
    pb_reply unsent = PB_REPLY_INIT;
    if (apply(world, message, (command){.origin = origin, .unheard = true, .reply = &unsent}, why))
        return true;
    events_add_failure(world, origin, why);
    pb_error error = fault_to_error(why);
    pb_journal_entry entry = PB_JOURNAL_ENTRY_INIT;
    entry.kind_case = PB_JOURNAL_ENTRY_KIND_FAILED;
    entry.failed = &error;
    journal_note(world, &entry, origin);
    return false;
}

bool sim_apply_unheard(sim *world, const pb_client_message *message, uint64_t client, fault *why) {
    return apply_unheard(world, message, (sim_origin){.client = client}, why);
}

void sim_apply_due(sim *world) {
    scheduled due;
    while (schedule_take(&world->scheduled, world->tick + 1, &due)) {
        fault why;
        apply_unheard(world,
                      message_decode(&pb_client_message_descriptor, due.message.data, due.message.size,
                                     &world->command_memory),
                      due.origin, &why);
        arena_reset(&world->command_memory);
        buffer_free(&due.message);
    }
}
