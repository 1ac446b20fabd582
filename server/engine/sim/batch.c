#include "batch.h"

#include "behaviours.h"
#include "create.h"
#include "saving.h"

// A Command has the fields of a ClientMessage, under the same numbers, and all are pointers in one union.
static const command_type *take(const pb_command *source, command *order) {
    order->request = source->spawn;
    return command_table_find((pb_request_kind)source->request_case);
}

static bool run_all(sim *world, const pb_batch *batch, command order, fault *why) {
    order.reply = &(pb_reply)PB_REPLY_INIT;
    for (size_t i = 0; i < batch->n_commands; i++) {
        const command_type *type = take(batch->commands[i], &order);
        if (!(type ? command_run_named(world, type, order, why) : fault_invalid(why, "", "holds no command")))
            return fault_within(why, "commands[%zu]", i);
    }
    return true;
}

bool batch_validate(sim *world, const command *order, fault *why) {
    const pb_batch *batch = order->request;
    if (batch->n_commands == 0 || batch->n_commands > MAX_BATCH)
        return fault_set(why,
                         batch->n_commands ? PB_ERROR_CODE_LIMIT_EXCEEDED : PB_ERROR_CODE_INVALID_ARGUMENT,
                         "commands", "must have 1 to %d commands, got %zu", MAX_BATCH, batch->n_commands);
    return !order->validate_only || run_all(world, batch, *order, why);
}

bool batch_check(sim *world, const command *order, fault *why) {
    sim *trial = sim_create_empty(world_config_of(world));
    trial_begin(trial, world);
    bool passed = run_all(trial, order->request, *order, why);
    sim_destroy(trial);
    return passed;
}

void batch_apply(sim *world, const command *order) {
    const pb_batch *batch = order->request;
    pb_batch_result *result = message_create(&pb_batch_result_descriptor, world_scratch(world));
    result->n_ids = batch->n_commands;
    result->ids = arena_alloc(world_scratch(world), result->n_ids * sizeof *result->ids);
    for (size_t i = 0; i < batch->n_commands; i++) {
        pb_reply reply = PB_REPLY_INIT;
        command part = {.origin = order->origin, .reply = &reply};
        const command_type *type = take(batch->commands[i], &part);
        command_commit(world, type, part);
        result->ids[i] = reply.result_case == PB_REPLY_RESULT_BODY_ID    ? reply.body_id
                         : reply.result_case == PB_REPLY_RESULT_JOINT_ID ? reply.joint_id
                                                                         : 0;
    }
    order->reply->result_case = PB_REPLY_RESULT_BATCH_RESULT;
    order->reply->batch_result = result;
}
