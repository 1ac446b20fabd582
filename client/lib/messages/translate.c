#include "translate.h"

#include "convert.h"
#include "vehicle_state.h"

// The public enums are cast to and from the schema's. A value added to one must be added to the other.
#define SAME_VALUE(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #ours " must match the schema")
SAME_VALUE(DETENT_ERROR_STORAGE_FAILED, PB_ERROR_CODE_STORAGE_FAILED);
SAME_VALUE(DETENT_BODY_KINEMATIC, PB_BODY_TYPE_KINEMATIC);
SAME_VALUE(DETENT_TARGET_LINEAR, PB_TARGET_KIND_LINEAR);
SAME_VALUE(DETENT_END_REFERENCE_DESTROYED, PB_END_REASON_REFERENCE_DESTROYED);
SAME_VALUE(DETENT_AXES_Y, PB_AXES_Y);
SAME_VALUE(DETENT_ANGLE_LOOK_AHEAD_IMPULSE, PB_ANGLE_METHOD_LOOK_AHEAD_IMPULSE);
SAME_VALUE(DETENT_VELOCITY_FORCE, PB_VELOCITY_METHOD_FORCE);
SAME_VALUE(DETENT_PENDULUM_DRIVEN, PB_PENDULUM_MODE_DRIVEN);
SAME_VALUE(DETENT_VIEW_SIDE, PB_VEHICLE_VIEW_SIDE);
SAME_VALUE(DETENT_CAUSE_UNDERPOWERED, PB_CAUSE_UNDERPOWERED);
SAME_VALUE(DETENT_ROLE_SPECTATOR, PB_ROLE_SPECTATOR);
SAME_VALUE(DETENT_LEAVE_TIMED_OUT, PB_LEAVE_REASON_TIMED_OUT);
SAME_VALUE(DETENT_TOPIC_MESSAGES, 1 << PB_TOPIC_MESSAGES);

void translate_free(translation *result) {
    free(result->worlds.items);
    free(result->causes.items);
    free(result->players.items);
    free(result->hits.items);
    buffer_free(&result->data);
}

const detent_error *translate_error(error_translation *result, const fault *source) {
    result->source = *source;
    result->text = fault_describe(source);
    result->view = (detent_error){.code = (detent_error_code)source->code,
                                  .path = result->source.path,
                                  .message = result->source.message,
                                  .text = result->text.text};
    return &result->view;
}

void translate_failure(translation *result, detent_message_kind kind, const pb_error *error) {
    fault why;
    fault_from_error(&why, error);
    result->view.kind = kind;
    result->view.error = translate_error(&result->error, &why);
}

static void set_worlds(translation *result, pb_world_info *const *worlds, size_t count) {
    ARRAY_RESERVE(&result->worlds, count);
    for (size_t i = 0; i < count; i++) {
        const pb_world_info *info = worlds[i];
        result->worlds.items[i] = (detent_world_info){.name = info->name,
                                                      .tick = info->tick,
                                                      .skipped_ticks = info->skipped_ticks,
                                                      .tick_rate = info->tick_rate,
                                                      .snapshot_rate = info->snapshot_rate,
                                                      .gravity = definition_vec2(info->gravity),
                                                      .paused = info->paused,
                                                      .bodies = info->bodies,
                                                      .seats = info->seats,
                                                      .players = info->players,
                                                      .clients = info->clients,
                                                      .worker = info->worker,
                                                      .late_inputs = info->late_inputs,
                                                      .restores = info->restores,
                                                      .restored_tick = info->restored_tick,
                                                      .recording = info->recording,
                                                      .replay = info->replay,
                                                      .replay_end = info->replay_end};
    }
    result->view.worlds = result->worlds.items;
    result->view.world_count = count;
}

void translate_explanation(translation *result, const pb_explanation *source) {
    ARRAY_RESERVE(&result->causes, source->n_causes);
    for (size_t i = 0; i < source->n_causes; i++)
        result->causes.items[i] = (detent_cause)source->causes[i];
    result->explanation = (detent_explanation){.text = source->text,
                                               .causes = result->causes.items,
                                               .cause_count = source->n_causes,
                                               .obstacle = source->obstacle};
    result->view.body = source->body;
    result->view.explanation = &result->explanation;
}

void translate_players(translation *result, pb_player *const *players, size_t count) {
    ARRAY_RESERVE(&result->players, count);
    for (size_t i = 0; i < count; i++) {
        const pb_player *player = players[i];
        result->players.items[i] = (detent_player){.id = player->id,
                                                   .subject = player->subject,
                                                   .seat = player->seat,
                                                   .bodies = {player->bodies, player->n_bodies},
                                                   .connected = player->connected,
                                                   .late_inputs = player->late_inputs};
    }
    result->view.players = result->players.items;
    result->view.player_count = count;
}

static void set_hits(translation *result, const pb_hits *source) {
    ARRAY_RESERVE(&result->hits, source->n_hits);
    for (size_t i = 0; i < source->n_hits; i++) {
        const pb_hit *hit = source->hits[i];
        result->hits.items[i] = (detent_hit){.body = hit->body,
                                             .name = hit->name,
                                             .point = definition_vec2(hit->point),
                                             .normal = definition_vec2(hit->normal),
                                             .distance = hit->distance};
    }
    result->view.hits = result->hits.items;
    result->view.hit_count = source->n_hits;
    result->view.more_hits = source->more;
}

static void translate_reply(translation *result, const pb_reply *reply) {
    detent_message *view = &result->view;
    view->kind = DETENT_MESSAGE_REPLY;
    view->tick = reply->tick;
    switch (reply->result_case) {
    case PB_REPLY_RESULT_PONG:
        view->server_time = reply->pong->server_time;
        break;
    case PB_REPLY_RESULT_WORLD_LIST:
        set_worlds(result, reply->world_list->worlds, reply->world_list->n_worlds);
        break;
    case PB_REPLY_RESULT_CREATED:
        set_worlds(result, &reply->created, 1);
        break;
    case PB_REPLY_RESULT_JOINED:
        set_worlds(result, &reply->joined->world, reply->joined->world != NULL);
        view->resumed = reply->joined->resumed;
        break;
    case PB_REPLY_RESULT_STEPPED:
        view->state_hash = reply->stepped->state_hash;
        break;
    case PB_REPLY_RESULT_BODY_ID:
        view->body = reply->body_id;
        break;
    case PB_REPLY_RESULT_JOINT_ID:
        view->joint = reply->joint_id;
        break;
    case PB_REPLY_RESULT_EXPLANATION:
        translate_explanation(result, reply->explanation);
        break;
    case PB_REPLY_RESULT_HITS:
        set_hits(result, reply->hits);
        break;
    case PB_REPLY_RESULT_PLAYER_LIST:
        translate_players(result, reply->player_list->players, reply->player_list->n_players);
        break;
    case PB_REPLY_RESULT_CHECKPOINT:
        view->checkpoint = (detent_bytes){reply->checkpoint.data, reply->checkpoint.len};
        break;
    case PB_REPLY_RESULT_BATCH_RESULT:
        view->ids = (detent_ids){reply->batch_result->ids, reply->batch_result->n_ids};
        break;
    default:
        break;
    }
}

const detent_message *translate(translation *result, const pb_server_message *source,
                                uint64_t own_client_id) {
    result->view = (detent_message){.request = source->seq};
    switch (source->kind_case) {
    case PB_SERVER_MESSAGE_KIND_REPLY:
        translate_reply(result, source->reply);
        break;
    case PB_SERVER_MESSAGE_KIND_ERROR:
        translate_failure(result, DETENT_MESSAGE_REFUSAL, source->error);
        break;
    case PB_SERVER_MESSAGE_KIND_SNAPSHOT:
        result->view = (detent_message){.kind = DETENT_MESSAGE_SNAPSHOT, .tick = source->snapshot->tick};
        break;
    case PB_SERVER_MESSAGE_KIND_TELEMETRY:
        gauges_copy_telemetry(&result->telemetry, source->telemetry);
        result->view = (detent_message){.kind = DETENT_MESSAGE_TELEMETRY,
                                        .tick = source->telemetry->tick,
                                        .body = source->telemetry->body,
                                        .telemetry = &result->telemetry};
        break;
    case PB_SERVER_MESSAGE_KIND_EVENT:
        translate_event(result, source->event, own_client_id);
        break;
    default:
        break;
    }
    return result->view.kind ? &result->view : NULL;
}
