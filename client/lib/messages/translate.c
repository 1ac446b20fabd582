#include "translate.h"

#include "convert.h"

#include <string.h>

// The public enums are cast to and from the schema's. A value added to one must be added to the other.
#define SAME_VALUE(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #ours " must match the schema")
SAME_VALUE(DETENT_ERROR_BACKEND_FAILED, PB_ERROR_CODE_BACKEND_FAILED);
SAME_VALUE(DETENT_BODY_KINEMATIC, PB_BODY_TYPE_KINEMATIC);
SAME_VALUE(DETENT_TARGET_LINEAR, PB_TARGET_KIND_LINEAR);
SAME_VALUE(DETENT_END_REFERENCE_DESTROYED, PB_END_REASON_REFERENCE_DESTROYED);
SAME_VALUE(DETENT_AXES_Y, PB_AXES_Y);
SAME_VALUE(DETENT_ANGLE_LOOK_AHEAD_IMPULSE, PB_ANGLE_METHOD_LOOK_AHEAD_IMPULSE);
SAME_VALUE(DETENT_VELOCITY_FORCE, PB_VELOCITY_METHOD_FORCE);
SAME_VALUE(DETENT_PENDULUM_DRIVEN, PB_PENDULUM_MODE_DRIVEN);
SAME_VALUE(DETENT_VIEW_SIDE, PB_VEHICLE_VIEW_SIDE);
SAME_VALUE(DETENT_CAUSE_NO_GRAVITY, PB_CAUSE_NO_GRAVITY);
SAME_VALUE(DETENT_ROLE_SPECTATOR, PB_ROLE_SPECTATOR);
SAME_VALUE(DETENT_LEAVE_TIMED_OUT, PB_LEAVE_REASON_TIMED_OUT);
SAME_VALUE(DETENT_TOPIC_BUTTONS, 1 << PB_TOPIC_BUTTONS);
SAME_VALUE(DETENT_AUDIENCE_BACKEND, PB_AUDIENCE_BACKEND);
SAME_VALUE(DETENT_VISIBILITY_NOBODY, PB_VISIBILITY_NOBODY);
SAME_VALUE(DETENT_FALLOFF_NONE, PB_FALLOFF_NONE);

// These two are for what the view points to, which lasts as long as it does.
#define STORE(result, type, ...) arena_copy(&(result)->memory, &(type){__VA_ARGS__}, sizeof(type))
#define STORE_ARRAY(result, type, count)                                                                     \
    ((count) > 0 ? arena_alloc(&(result)->memory, (count) * sizeof(type)) : NULL)

const detent_error *translate_error(error_translation *result, const fault *source) {
    result->source = *source;
    result->text = fault_describe(source);
    result->view = (detent_error){.code = (detent_error_code)source->code,
                                  .path = result->source.path,
                                  .message = result->source.message,
                                  .text = result->text.text};
    return &result->view;
}

static void set_error(translation *result, const pb_error *error) {
    fault_from_error(&result->error.source, error);
    result->view.error = translate_error(&result->error, &result->error.source);
}

static void set_worlds(translation *result, pb_world_info *const *worlds, size_t count) {
    detent_world_info *out = STORE_ARRAY(result, detent_world_info, count);
    for (size_t i = 0; i < count; i++) {
        const pb_world_info *info = worlds[i];
        out[i] = (detent_world_info){.name = info->name,
                                     .tick = info->tick,
                                     .skipped_ticks = info->skipped_ticks,
                                     .tick_rate = info->tick_rate,
                                     .snapshot_rate = info->snapshot_rate,
                                     .gravity = convert_vec2(info->gravity),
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
    result->view.worlds = out;
    result->view.world_count = count;
}

static void set_explanation(translation *result, const pb_explanation *source) {
    detent_cause *causes = STORE_ARRAY(result, detent_cause, source->n_causes);
    for (size_t i = 0; i < source->n_causes; i++)
        causes[i] = (detent_cause)source->causes[i];
    result->view.explanation = STORE(result, detent_explanation, .text = source->text, .causes = causes,
                                     .cause_count = source->n_causes, .obstacle = source->obstacle);
    result->view.body = source->body;
}

static void set_players(translation *result, pb_player *const *players, size_t count) {
    detent_player *out = STORE_ARRAY(result, detent_player, count);
    for (size_t i = 0; i < count; i++) {
        const pb_player *player = players[i];
        out[i] = (detent_player){.id = player->id,
                                 .subject = player->subject,
                                 .seat = player->seat,
                                 .bodies = {player->bodies, player->n_bodies},
                                 .connected = player->connected,
                                 .late_inputs = player->late_inputs};
    }
    result->view.players = out;
    result->view.player_count = count;
}

static void set_hits(translation *result, const pb_hits *source) {
    detent_hit *out = STORE_ARRAY(result, detent_hit, source->n_hits);
    for (size_t i = 0; i < source->n_hits; i++) {
        const pb_hit *hit = source->hits[i];
        out[i] = (detent_hit){.body = hit->body,
                              .name = hit->name,
                              .point = convert_vec2(hit->point),
                              .normal = convert_vec2(hit->normal),
                              .distance = hit->distance};
    }
    result->view.hits = out;
    result->view.hit_count = source->n_hits;
    result->view.more_hits = source->more;
}

static void translate_reply(translation *result, const pb_reply *reply) {
    detent_message *view = &result->view;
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
        set_explanation(result, reply->explanation);
        break;
    case PB_REPLY_RESULT_HITS:
        set_hits(result, reply->hits);
        break;
    case PB_REPLY_RESULT_PLAYER_LIST:
        set_players(result, reply->player_list->players, reply->player_list->n_players);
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

static void set_note(translation *result, const pb_message *source) {
    char *data = arena_alloc(&result->memory, source->data.len + 1);
    if (source->data.len > 0)
        memcpy(data, source->data.data, source->data.len);
    data[source->data.len] = '\0';
    result->view.note = STORE(result, detent_note, .player = source->player, .data = data,
                              .size = source->data.len, .seen_tick = source->seen_tick);
}

// An event that names no player gets no kind, and so is passed over.
static detent_message_kind set_player(translation *result, detent_message_kind kind, pb_player *source) {
    set_players(result, &source, source != NULL);
    return source ? kind : 0;
}

static detent_message_kind set_target(detent_message *view, detent_message_kind kind, uint32_t body,
                                      pb_target_kind target) {
    view->body = body;
    view->target = (detent_target_kind)target;
    return kind;
}

// Of a Contact or a ContactEnded.
#define TOUCH_OF(result, source)                                                                             \
    STORE(result, detent_touch, sizeof(detent_touch), (source)->body_a, (source)->body_b,                    \
          PB_GET(source, shape_a, DETENT_UNKNOWN_SHAPE), PB_GET(source, shape_b, DETENT_UNKNOWN_SHAPE),      \
          (source)->impulse)

static detent_message_kind set_sensor(translation *result, detent_message_kind kind,
                                      const pb_sensor_touch *source) {
    result->view.sensor = source->sensor;
    result->view.body = source->body;
    result->touch = STORE(result, detent_touch, sizeof(detent_touch), source->sensor, source->body,
                          PB_GET(source, sensor_shape, DETENT_UNKNOWN_SHAPE),
                          PB_GET(source, shape, DETENT_UNKNOWN_SHAPE), 0);
    return kind;
}

static void set_character_event(translation *result, uint32_t body, uint32_t ground, double speed) {
    result->view.body = body;
    result->character_event =
        STORE(result, detent_character_event, sizeof(detent_character_event), speed, .ground = ground);
}

static detent_message_kind set_button(translation *result, detent_message_kind kind,
                                      const pb_button_change *source) {
    result->view.body = source->body;
    result->button = STORE(result, detent_button_event, sizeof(detent_button_event), source->player,
                           source->seen_tick, .button = source->button);
    return kind;
}

// Returns the message's kind, or 0 for one that this release does not know.
static detent_message_kind translate_event(translation *result, const pb_event *event) {
    detent_message *view = &result->view;
    switch (event->kind_case) {
    case PB_EVENT_KIND_COMMAND_FAILED:
        set_error(result, event->command_failed);
        return DETENT_MESSAGE_COMMAND_FAILED;
    case PB_EVENT_KIND_REACHED:
        return set_target(view, DETENT_MESSAGE_REACHED, event->reached->body, event->reached->target);
    case PB_EVENT_KIND_BLOCKED:
        return set_target(view, DETENT_MESSAGE_BLOCKED, event->blocked->body, event->blocked->target);
    case PB_EVENT_KIND_TARGET_ENDED:
        view->end_reason = (detent_end_reason)event->target_ended->reason;
        return set_target(view, DETENT_MESSAGE_TARGET_ENDED, event->target_ended->body,
                          event->target_ended->target);
    case PB_EVENT_KIND_EXPLANATION:
        set_explanation(result, event->explanation);
        return DETENT_MESSAGE_EXPLANATION;
    case PB_EVENT_KIND_WORLD_FAULTED:
        set_error(result, &(pb_error){.path = "", .message = event->world_faulted->message});
        view->ids = (detent_ids){event->world_faulted->bodies, event->world_faulted->n_bodies};
        return DETENT_MESSAGE_WORLD_FAULTED;
    case PB_EVENT_KIND_WORLD_RESET:
        return DETENT_MESSAGE_WORLD_RESET;
    case PB_EVENT_KIND_TURN:
        result->turn = STORE(result, detent_turn, sizeof(detent_turn), event->turn->id,
                             .repeat = event->turn->repeat != 0);
        return DETENT_MESSAGE_TURN;
    case PB_EVENT_KIND_WORLD_DESTROYED:
        return DETENT_MESSAGE_WORLD_DESTROYED;
    case PB_EVENT_KIND_CONTACT:
        view->contact =
            STORE(result, detent_contact, .body_a = event->contact->body_a, .body_b = event->contact->body_b,
                  .point = convert_vec2(event->contact->point),
                  .normal = convert_vec2(event->contact->normal), .impulse = event->contact->impulse);
        result->touch = TOUCH_OF(result, event->contact);
        return DETENT_MESSAGE_CONTACT;
    case PB_EVENT_KIND_CONTACT_ENDED:
        result->touch = TOUCH_OF(result, event->contact_ended);
        return DETENT_MESSAGE_CONTACT_ENDED;
    case PB_EVENT_KIND_CRUSHED:
        view->body = event->crushed->body;
        return DETENT_MESSAGE_CRUSHED;
    case PB_EVENT_KIND_SENSOR_ENTERED:
        return set_sensor(result, DETENT_MESSAGE_SENSOR_ENTERED, event->sensor_entered);
    case PB_EVENT_KIND_SENSOR_EXITED:
        return set_sensor(result, DETENT_MESSAGE_SENSOR_EXITED, event->sensor_exited);
    case PB_EVENT_KIND_JOINT_BROKEN:
        view->joint = event->joint_broken->joint;
        view->broken_joint =
            STORE(result, detent_broken_joint, .name = event->joint_broken->name,
                  .body_a = event->joint_broken->body_a, .body_b = event->joint_broken->body_b,
                  .force = event->joint_broken->force, .torque = event->joint_broken->torque);
        return DETENT_MESSAGE_JOINT_BROKEN;
    case PB_EVENT_KIND_OUT_OF_BOUNDS:
        view->body = event->out_of_bounds->body;
        view->out_of_bounds =
            STORE(result, detent_out_of_bounds, .position = convert_vec2(event->out_of_bounds->position),
                  .destroyed = event->out_of_bounds->destroyed);
        return DETENT_MESSAGE_OUT_OF_BOUNDS;
    case PB_EVENT_KIND_LANDED:
        set_character_event(result, event->landed->body, event->landed->ground, event->landed->speed);
        return DETENT_MESSAGE_LANDED;
    case PB_EVENT_KIND_JUMPED:
        set_character_event(result, event->jumped->body, event->jumped->ground, 0);
        return DETENT_MESSAGE_JUMPED;
    case PB_EVENT_KIND_BUTTON_PRESSED:
        return set_button(result, DETENT_MESSAGE_BUTTON_PRESSED, event->button_pressed);
    case PB_EVENT_KIND_BUTTON_RELEASED:
        return set_button(result, DETENT_MESSAGE_BUTTON_RELEASED, event->button_released);
    case PB_EVENT_KIND_PLAYER_JOINED:
        return set_player(result, DETENT_MESSAGE_PLAYER_JOINED, event->player_joined);
    case PB_EVENT_KIND_PLAYER_DROPPED:
        return set_player(result, DETENT_MESSAGE_PLAYER_DROPPED, event->player_dropped);
    case PB_EVENT_KIND_PLAYER_RESUMED:
        return set_player(result, DETENT_MESSAGE_PLAYER_RESUMED, event->player_resumed);
    case PB_EVENT_KIND_PLAYER_CHANGED:
        return set_player(result, DETENT_MESSAGE_PLAYER_CHANGED, event->player_changed);
    case PB_EVENT_KIND_PLAYER_LEFT:
        view->leave_reason = (detent_leave_reason)event->player_left->reason;
        return set_player(result, DETENT_MESSAGE_PLAYER_LEFT, event->player_left->player);
    case PB_EVENT_KIND_MESSAGE:
        set_note(result, event->message);
        return DETENT_MESSAGE_NOTE;
    default:
        return 0;
    }
}

const detent_message *translate(translation *result, const pb_server_message *source,
                                uint64_t own_client_id) {
    detent_message *view = &result->view;
    arena_reset(&result->memory);
    result->character_event = NULL;
    result->touch = NULL;
    result->button = NULL;
    result->turn = NULL;
    switch (source->kind_case) {
    case PB_SERVER_MESSAGE_KIND_REPLY:
        *view = (detent_message){
            .kind = DETENT_MESSAGE_REPLY, .request = source->seq, .tick = source->reply->tick};
        translate_reply(result, source->reply);
        return view;
    case PB_SERVER_MESSAGE_KIND_ERROR:
        *view = (detent_message){.kind = DETENT_MESSAGE_REFUSAL, .request = source->seq};
        set_error(result, source->error);
        return view;
    case PB_SERVER_MESSAGE_KIND_SNAPSHOT:
        *view = (detent_message){.kind = DETENT_MESSAGE_SNAPSHOT, .tick = source->snapshot->tick};
        return view;
    case PB_SERVER_MESSAGE_KIND_TELEMETRY:
        *view = (detent_message){.kind = DETENT_MESSAGE_TELEMETRY,
                                 .tick = source->telemetry->tick,
                                 .body = source->telemetry->body};
        view->telemetry = convert_telemetry(STORE_ARRAY(result, detent_telemetry, 1), source->telemetry);
        return view;
    case PB_SERVER_MESSAGE_KIND_EVENT:
        *view = (detent_message){
            .tick = source->event->tick, .world = source->event->world, .client_id = source->event->client};
        view->request = view->client_id == own_client_id ? source->event->seq : 0;
        view->kind = translate_event(result, source->event);
        return view->kind ? view : NULL;
    default:
        return NULL;
    }
}
