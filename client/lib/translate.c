#include "translate.h"

#include "definition.h"
#include "gauges.h"

// The public enums are cast to and from the schema's. A value added to one must be added to the other.
#define SAME_VALUE(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #ours " must match the schema")
SAME_VALUE(DETENT_ERROR_REPLACED, PB_ERROR_CODE_REPLACED);
SAME_VALUE(DETENT_BODY_KINEMATIC, PB_BODY_TYPE_KINEMATIC);
SAME_VALUE(DETENT_TARGET_LINEAR, PB_TARGET_KIND_LINEAR);
SAME_VALUE(DETENT_END_REFERENCE_DESTROYED, PB_END_REASON_REFERENCE_DESTROYED);
SAME_VALUE(DETENT_AXES_Y, PB_AXES_Y);
SAME_VALUE(DETENT_ANGLE_LOOK_AHEAD_IMPULSE, PB_ANGLE_METHOD_LOOK_AHEAD_IMPULSE);
SAME_VALUE(DETENT_VELOCITY_FORCE, PB_VELOCITY_METHOD_FORCE);
SAME_VALUE(DETENT_PENDULUM_DRIVEN, PB_PENDULUM_MODE_DRIVEN);
SAME_VALUE(DETENT_VIEW_SIDE, PB_VEHICLE_VIEW_SIDE);
SAME_VALUE(DETENT_CAUSE_UNDERPOWERED, PB_CAUSE_UNDERPOWERED);

void translate_free(translation *result) {
    free(result->worlds.items);
    free(result->causes.items);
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

static void set_error(translation *result, detent_message_kind kind, const pb_error *error) {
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
                                                      .worker = info->worker};
    }
    result->view.worlds = result->worlds.items;
    result->view.world_count = count;
}

static void set_explanation(translation *result, const pb_explanation *source) {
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
        set_explanation(result, reply->explanation);
        break;
    default:
        break;
    }
}

static void translate_event(translation *result, const pb_event *event, uint64_t own_client_id) {
    detent_message *view = &result->view;
    view->request = event->client == own_client_id ? event->seq : 0;
    view->tick = event->tick;
    view->world = event->world;
    view->client_id = event->client;
    switch (event->kind_case) {
    case PB_EVENT_KIND_COMMAND_FAILED:
        set_error(result, DETENT_MESSAGE_COMMAND_FAILED, event->command_failed);
        break;
    case PB_EVENT_KIND_REACHED:
        view->kind = DETENT_MESSAGE_REACHED;
        view->body = event->reached->body;
        view->target = (detent_target_kind)event->reached->target;
        break;
    case PB_EVENT_KIND_BLOCKED:
        view->kind = DETENT_MESSAGE_BLOCKED;
        view->body = event->blocked->body;
        view->target = (detent_target_kind)event->blocked->target;
        break;
    case PB_EVENT_KIND_TARGET_ENDED:
        view->kind = DETENT_MESSAGE_TARGET_ENDED;
        view->body = event->target_ended->body;
        view->target = (detent_target_kind)event->target_ended->target;
        view->reason = (detent_end_reason)event->target_ended->reason;
        break;
    case PB_EVENT_KIND_EXPLANATION:
        view->kind = DETENT_MESSAGE_EXPLANATION;
        set_explanation(result, event->explanation);
        break;
    case PB_EVENT_KIND_WORLD_FAULTED:
        set_error(result, DETENT_MESSAGE_WORLD_FAULTED,
                  &(pb_error){.path = "", .message = event->world_faulted->message});
        break;
    case PB_EVENT_KIND_WORLD_DESTROYED:
        view->kind = DETENT_MESSAGE_WORLD_DESTROYED;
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
        set_error(result, DETENT_MESSAGE_REFUSAL, source->error);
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
