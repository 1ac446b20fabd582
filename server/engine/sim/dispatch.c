#include "dispatch.h"

#include "batch.h"
#include "behaviours.h"
#include "explain.h"
#include "journal.h"
#include "players.h"
#include "sim_predict.h"

static void pause_world(sim *world, const command *order) {
    (void)order;
    sim_set_paused(world, true);
}

static void resume_world(sim *world, const command *order) {
    (void)order;
    sim_set_paused(world, false);
}

// Those that can be in no batch.
static const command_type world_commands[] = {
    {COMMAND(PAUSE), .apply = pause_world},
    {COMMAND(RESUME), .apply = resume_world},
    {COMMAND(BATCH), batch_validate, batch_check, batch_apply},
    {0},
};

static const command_type *type_of(const pb_client_message *message) {
    const command_type *type = command_table_find(message->request_case);
    type = type ? type : command_in(world_commands, message->request_case);
    return type ? type : command_in(explain_commands, message->request_case);
}

bool sim_is_command(const pb_client_message *message) {
    return type_of(message) != NULL;
}

const sim_permission *sim_command_permission(const pb_client_message *message) {
    const command_type *type = type_of(message);
    return type ? &type->permission : NULL;
}

static bool run(sim *world, const command_type *type, const pb_client_message *message, command order,
                fault *why) {
    order.request = message->input; // Every request is a pointer in the same union.
    order.origin.seq = message->seq;
    return command_run_named(world, type, order, why);
}

bool sim_check(sim *world, const pb_client_message *message, fault *why) {
    return run(world, type_of(message), message, (command){.validate_only = true}, why);
}

bool dispatch_apply(sim *world, const pb_client_message *message, command order, fault *why) {
    const command_type *type = type_of(message);
    if (!run(world, type, message, order, why))
        return false;
    if (type->read_only && !order.no_reply)
        return true; // It has changed nothing, and raised no event.
    players_forget_destroyed(world);
    JOURNAL_NOTE(world, APPLIED, .applied = (pb_client_message *)message, .client = order.origin.client,
                 .owned = order.origin.owned, .unheard = order.no_reply);
    return true;
}

bool sim_submit(sim *world, const pb_client_message *message, uint64_t client, uint32_t owned,
                pb_reply *reply, fault *why) {
    command_origin origin = {.client = client, .owned = owned};
    if (message->at_tick > sim_tick(world) + 1) {
        reply->tick = message->at_tick;
        sim_count_change(world);
        return run(world, type_of(message), message, (command){.origin = origin, .validate_only = true},
                   why) &&
               schedule_add(world_schedule(world), message, origin, world_config_of(world)->limits.scheduled,
                            why);
    }
    sim_apply_due(world);
    reply->tick = sim_tick(world) + 1;
    return dispatch_apply(world, message, (command){.origin = origin, .reply = reply}, why);
}

// Also turns a name into an id, as the name could be another body's by the time of a scheduled command.
static bool check_owned(const sim *world, const sim_player *player, pb_ref *ref, fault *why) {
    const body *named = body_find(world, ref, "body", why);
    if (!named || !ref)
        return false;
    if (!player || named->owner != player) {
        fault_deny(why, "body", "is not one of your own bodies");
        return false;
    }
    *ref = ref_to_id(named->entity.id);
    return true;
}

bool sim_submit_as_player(sim *world, const sim_player *player, pb_client_message *message, pb_reply *reply,
                          fault *why) {
    pb_ref **field = command_body_ref(message->input);
    pb_ref *given = field ? *field : NULL, seat = ref_to_id(player ? player->seat : 0);
    bool for_seat = !field || (!given && message->request_case == PB_CLIENT_MESSAGE_REQUEST_INPUT);
    if (for_seat && (!player || !player->seat)) {
        fault_set(why, PB_ERROR_CODE_NO_SEAT, "",
                  player ? "you have no seat, or its body was destroyed"
                         : "needs a seat; join the world with takeSeat");
        return message_blame_request(message, why);
    }
    if (!for_seat && !check_owned(world, player, given, why))
        return message_blame_request(message, why);
    pb_ref *owned = for_seat ? &seat : given;
    if (field)
        *field = owned;
    bool applied = sim_submit(world, message, player->client, owned->id, reply, why);
    if (field)
        *field = given;
    ((sim_player *)player)->late_inputs +=
        applied && message->at_tick != 0 && message->at_tick <= sim_tick(world);
    return applied;
}

static bool apply_with_no_reply(sim *world, const pb_client_message *message, command_origin origin,
                                fault *why) {
    command order = {.origin = origin, .no_reply = true, .reply = &(pb_reply)PB_REPLY_INIT};
    if (dispatch_apply(world, message, order, why))
        return true;
    origin.seq = message->seq;
    events_add_failure(world, origin, why);
    pb_error error = fault_to_error(why);
    JOURNAL_NOTE(world, FAILED, .failed = &error, .client = origin.client, .seq = origin.seq,
                 .owned = origin.owned);
    return false;
}

bool sim_apply_with_no_reply(sim *world, const pb_client_message *message, uint64_t client, fault *why) {
    return apply_with_no_reply(world, message, (command_origin){.client = client}, why);
}

void sim_apply_due(sim *world) {
    command_origin origin;
    for (const pb_client_message *due;
         (due = schedule_take(world_schedule(world), sim_tick(world) + 1, &origin));) {
        fault why;
        apply_with_no_reply(world, due, origin, &why);
    }
}

void sim_hasten_inputs(sim *world, uint64_t client) {
    schedule_hasten_inputs(world_schedule(world), client);
    sim_apply_due(world);
}
