// Commands that apply together or not at all.
//
// Box2D cannot undo anything exactly, so a batch is first run in a trial world, by the same handlers.

#include "world.h"

#include "bounds.h"

// A Command has the fields of a ClientMessage, under the same numbers.
static bool run_one(sim *world, const pb_command *source, command order, fault *why) {
    if (source->request_case == PB_COMMAND_REQUEST_NOT_SET)
        return fault_invalid(why, "", "holds no command");
    pb_client_message message = PB_CLIENT_MESSAGE_INIT;
    message.seq = order.origin.seq;
    message.request_case = (pb_request_kind)source->request_case;
    message.spawn = source->spawn; // Every request is a pointer in the same union.
    return command_run(world, &message, order, why);
}

static bool run_all(sim *world, const pb_batch *batch, command order, fault *why) {
    for (size_t i = 0; i < batch->n_commands; i++) {
        pb_reply reply = PB_REPLY_INIT;
        order.reply = &reply;
        if (!run_one(world, batch->commands[i], order, why))
            return fault_within(why, "commands[%zu]", i);
        if (!order.rehearsal)
            *ARRAY_PUSH(&world->batch_ids) = reply.result_case == PB_REPLY_RESULT_BODY_ID    ? reply.body_id
                                             : reply.result_case == PB_REPLY_RESULT_JOINT_ID ? reply.joint_id
                                                                                             : 0;
    }
    return true;
}

bool batch_apply(sim *world, const command *order, fault *why) {
    const pb_batch *batch = order->request;
    if (batch->n_commands == 0 || batch->n_commands > MAX_BATCH)
        return fault_set(why,
                         batch->n_commands ? PB_ERROR_CODE_LIMIT_EXCEEDED : PB_ERROR_CODE_INVALID_ARGUMENT,
                         "commands", "must have 1 to %d commands, got %zu", MAX_BATCH, batch->n_commands);
    if (order->rehearsal)
        return run_all(world, batch, *order, why);

    sim *trial = trial_create(world, batch);
    bool passed = run_all(trial, batch, *order, why);
    sim_destroy(trial);
    world->batch_ids.count = 0;
    if (!passed || !run_all(world, batch, *order, why))
        return false;

    world->batch_result = (pb_batch_result)PB_BATCH_RESULT_INIT;
    world->batch_result.n_ids = world->batch_ids.count;
    world->batch_result.ids = world->batch_ids.items;
    order->reply->result_case = PB_REPLY_RESULT_BATCH_RESULT;
    order->reply->batch_result = &world->batch_result;
    return true;
}
