#include "translate.h"

#include "convert.h"

static void set_contact(translation *result, const pb_contact *source) {
    result->contact = (detent_contact){.body_a = source->body_a,
                                       .body_b = source->body_b,
                                       .point = definition_vec2(source->point),
                                       .normal = definition_vec2(source->normal),
                                       .impulse = source->impulse};
    result->view.kind = DETENT_MESSAGE_CONTACT;
    result->view.contact = &result->contact;
}

static void set_touch(translation *result, detent_message_kind kind, const pb_sensor_touch *source) {
    result->view.kind = kind;
    result->view.sensor = source->sensor;
    result->view.body = source->body;
}

static void set_broken_joint(translation *result, const pb_joint_broken *source) {
    result->broken_joint = (detent_broken_joint){.name = source->name,
                                                 .body_a = source->body_a,
                                                 .body_b = source->body_b,
                                                 .force = source->force,
                                                 .torque = source->torque};
    result->view.kind = DETENT_MESSAGE_JOINT_BROKEN;
    result->view.joint = source->joint;
    result->view.broken_joint = &result->broken_joint;
}

static void set_out_of_bounds(translation *result, const pb_out_of_bounds *source) {
    result->out_of_bounds =
        (detent_out_of_bounds){.position = definition_vec2(source->position), .destroyed = source->destroyed};
    result->view.kind = DETENT_MESSAGE_OUT_OF_BOUNDS;
    result->view.body = source->body;
    result->view.out_of_bounds = &result->out_of_bounds;
}

// An event that names no player is left with no kind, and so is passed over.
static void set_player(translation *result, detent_message_kind kind, pb_player *source) {
    if (!source)
        return;
    result->view.kind = kind;
    translate_players(result, &source, 1);
}

static void set_note(translation *result, const pb_message *source) {
    result->data.size = 0;
    if (source->data.len > 0)
        buffer_append(&result->data, source->data.data, source->data.len);
    buffer_append(&result->data, "", 1);
    result->note = (detent_note){.player = source->player,
                                 .data = (const char *)result->data.data,
                                 .size = source->data.len,
                                 .seen_tick = source->seen_tick};
    result->view.kind = DETENT_MESSAGE_NOTE;
    result->view.note = &result->note;
}

void translate_event(translation *result, const pb_event *event, uint64_t own_client_id) {
    detent_message *view = &result->view;
    view->request = event->client == own_client_id ? event->seq : 0;
    view->tick = event->tick;
    view->world = event->world;
    view->client_id = event->client;
    switch (event->kind_case) {
    case PB_EVENT_KIND_COMMAND_FAILED:
        translate_failure(result, DETENT_MESSAGE_COMMAND_FAILED, event->command_failed);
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
        view->end_reason = (detent_end_reason)event->target_ended->reason;
        break;
    case PB_EVENT_KIND_EXPLANATION:
        view->kind = DETENT_MESSAGE_EXPLANATION;
        translate_explanation(result, event->explanation);
        break;
    case PB_EVENT_KIND_WORLD_FAULTED:
        translate_failure(result, DETENT_MESSAGE_WORLD_FAULTED,
                          &(pb_error){.path = "", .message = event->world_faulted->message});
        view->ids = (detent_ids){event->world_faulted->bodies, event->world_faulted->n_bodies};
        break;
    case PB_EVENT_KIND_WORLD_DESTROYED:
        view->kind = DETENT_MESSAGE_WORLD_DESTROYED;
        break;
    case PB_EVENT_KIND_CONTACT:
        set_contact(result, event->contact);
        break;
    case PB_EVENT_KIND_SENSOR_ENTERED:
        set_touch(result, DETENT_MESSAGE_SENSOR_ENTERED, event->sensor_entered);
        break;
    case PB_EVENT_KIND_SENSOR_EXITED:
        set_touch(result, DETENT_MESSAGE_SENSOR_EXITED, event->sensor_exited);
        break;
    case PB_EVENT_KIND_JOINT_BROKEN:
        set_broken_joint(result, event->joint_broken);
        break;
    case PB_EVENT_KIND_OUT_OF_BOUNDS:
        set_out_of_bounds(result, event->out_of_bounds);
        break;
    case PB_EVENT_KIND_PLAYER_JOINED:
        set_player(result, DETENT_MESSAGE_PLAYER_JOINED, event->player_joined);
        break;
    case PB_EVENT_KIND_PLAYER_DROPPED:
        set_player(result, DETENT_MESSAGE_PLAYER_DROPPED, event->player_dropped);
        break;
    case PB_EVENT_KIND_PLAYER_RESUMED:
        set_player(result, DETENT_MESSAGE_PLAYER_RESUMED, event->player_resumed);
        break;
    case PB_EVENT_KIND_PLAYER_CHANGED:
        set_player(result, DETENT_MESSAGE_PLAYER_CHANGED, event->player_changed);
        break;
    case PB_EVENT_KIND_PLAYER_LEFT:
        set_player(result, DETENT_MESSAGE_PLAYER_LEFT, event->player_left->player);
        view->leave_reason = (detent_leave_reason)event->player_left->reason;
        break;
    case PB_EVENT_KIND_MESSAGE:
        set_note(result, event->message);
        break;
    default:
        break;
    }
}
