#include "room_requests.h"

#include "checkpoint.h"
#include "frame.h"
#include "membership.h"
#include "message.h"
#include "spelling.h"

enum {
    MAX_MESSAGE = 1024, // bytes
    ENVELOPE = 64,      // bytes that a reply adds to its result, at most
};

typedef struct {
    room *room;
    member *sender; // null if it has not joined, which requests.c allows only for some
    pb_client_message *message;
    requester from;
    arena *memory; // for the reply
    pb_reply reply;
} request;

// Fills in the reply, or returns false and a fault whose path starts inside the request.
typedef bool request_handler(request *in, fault *why);

static const sim_player *playing(const request *in) {
    return in->sender ? in->sender->player : NULL;
}

static bool is_in_sight(const void *context, uint32_t id) {
    const member *client = context;
    return member_sees(client, id) || (client->player && sim_player_owns(client->player, id));
}

// Even an error about a body would say that it exists.
static bool check_in_sight(const request *in, const ProtobufCMessage *part, fault *why) {
    if (part->descriptor == &pb_ref_descriptor) {
        const sim_entity *body = sim_body_find(in->room->world, (const pb_ref *)part, why);
        return (body && is_in_sight(in->sender, body->id)) ||
               fault_deny(why, "", "is not a body that you can see");
    }
    for (unsigned index = 0; index < part->descriptor->n_fields; index++) {
        const ProtobufCFieldDescriptor *field = &part->descriptor->fields[index];
        field_values values = field_values_of(part, field);
        for (size_t i = 0; field->type == PROTOBUF_C_TYPE_MESSAGE && i < values.count; i++) {
            if (!check_in_sight(in, ((ProtobufCMessage **)values.first)[i], why))
                return fault_within(why, "%s", spelling_of_field(field).text);
        }
    }
    return true;
}

static bool submit_as_player(request *in, fault *why) {
    const sim_player *player = playing(in);
    uint64_t late_before = player ? player->late_inputs : 0;
    bool applied = sim_submit_as_player(in->room->world, player, in->message, &in->reply, why);
    if (player && player->late_inputs != late_before)
        in->room->status.late_inputs++;
    return applied;
}

// Only a refusal is answered, so a running world has nothing to send unless it raised an event.
static bool apply_input(request *in, fault *why) {
    room *self = in->room;
    bool applied = submit_as_player(in, why);
    if (sim_event_count(self->world) > 0 || sim_is_paused(self->world) || self->status.paused)
        room_settle_soon(self);
    if (room_is_at_rest(self) &&
        in->from.role == PB_ROLE_BACKEND) { // A test that steps a world hears at once.
        in->sender->owed = true;
        room_refresh(in->sender);
    }
    return applied;
}

static bool apply_command(request *in, fault *why) {
    bool applied =
        in->from.role == PB_ROLE_PLAYER
            ? submit_as_player(in, why)
            : sim_submit(in->room->world, in->message, inbox_client(in->from.inbox), 0, &in->reply, why);
    if (in->from.role == PB_ROLE_BACKEND) {
        event_router_expect(&in->room->events, in->from.inbox);
        room_settle(in->room, inbox_client(in->from.inbox));
    } else {
        room_settle_soon(in->room);
    }
    return applied;
}

static bool on_ping(request *in, fault *why) {
    (void)why;
    in->reply.result_case = PB_REPLY_RESULT_PONG;
    in->reply.pong = server_context_answer_ping(in->room->context, in->message->ping, in->memory);
    return true;
}

static bool on_leave(request *in, fault *why) {
    (void)why;
    membership_leave(in->sender);
    return true;
}

static bool on_set_interest(request *in, fault *why) {
    interest wanted;
    if (!membership_read_interest(in->room, in->sender->who, playing(in), playing(in),
                                  playing(in) ? playing(in)->seat : 0, in->message->set_interest, &wanted,
                                  why))
        return false;
    broadcaster_set_interest(&in->room->broadcaster, in->sender, &wanted);
    if (room_is_at_rest(in->room))
        broadcaster_refresh(&in->room->broadcaster, in->sender, true);
    return true;
}

static bool on_subscribe_telemetry(request *in, fault *why) {
    return broadcaster_follow(&in->room->broadcaster, in->sender, in->message->subscribe_telemetry, why);
}

static bool on_subscribe(request *in, fault *why) {
    return event_router_subscribe(&in->room->events, in->sender, in->from, in->message->subscribe, why);
}

static bool on_unsubscribe(request *in, fault *why) {
    return event_router_subscribe(&in->room->events, in->sender, in->from, NULL, why);
}

static bool on_query(request *in, fault *why) {
    const pb_query *query = in->message->query;
    const member *viewer = in->from.role == PB_ROLE_PLAYER ? in->sender : NULL;
    if (query->player) {
        if (!sim_player_find(in->room->world, query->player, why))
            return false;
        if (!(viewer = places_member(&in->room->places, query->player)))
            return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "player",
                             "is not connected, so it sees nothing");
    }
    in->reply.result_case = PB_REPLY_RESULT_HITS;
    in->reply.hits =
        sim_query(in->room->world, query, (sim_filter){viewer ? is_in_sight : NULL, viewer}, in->memory, why);
    return in->reply.hits != NULL;
}

static bool on_get_targets(request *in, fault *why) {
    in->reply.result_case = PB_REPLY_RESULT_TARGET_LIST;
    in->reply.target_list = sim_list_targets(in->room->world, in->message->get_targets, in->memory, why);
    return in->reply.target_list != NULL;
}

static bool on_list_players(request *in, fault *why) {
    (void)why;
    pb_player_list *list = message_create(&pb_player_list_descriptor, in->memory);
    list->n_players = sim_player_count(in->room->world);
    list->players = arena_alloc(in->memory, list->n_players * sizeof *list->players);
    for (size_t i = 0; i < list->n_players; i++) {
        pb_player described = sim_player_describe(sim_player_at(in->room->world, i));
        list->players[i] = arena_copy(in->memory, &described, sizeof described);
    }
    in->reply.result_case = PB_REPLY_RESULT_PLAYER_LIST;
    in->reply.player_list = list;
    return true;
}

static bool on_save_world(request *in, fault *why) {
    uint32_t most = in->room->context->options.max_queued;
    most = most < FRAME_MAX_RESPONSE ? most : FRAME_MAX_RESPONSE;
    buffer bytes = {0};
    checkpoint_encode(&bytes, in->room->name, room_save(in->room, in->memory));
    bool fits = bytes.size + ENVELOPE <= most ||
                fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
                          "the checkpoint has %zu bytes, and a reply at most %u (--max-queued, up to 64 MiB)",
                          bytes.size, most - ENVELOPE);
    if (fits) {
        in->reply.result_case = PB_REPLY_RESULT_CHECKPOINT;
        in->reply.checkpoint =
            (ProtobufCBinaryData){bytes.size, arena_copy(in->memory, bytes.data, bytes.size)};
    }
    buffer_free(&bytes);
    return fits;
}

static bool on_give_body(request *in, fault *why) {
    return membership_give(in->room, in->message->give_body, why);
}

static bool on_kick(request *in, fault *why) {
    if (playing(in) && playing(in)->id == in->message->kick->player)
        return fault_invalid(why, "player", "is this connection itself; send leave");
    return membership_kick(in->room, in->message->kick, why);
}

static bool compose(const request *in, ProtobufCBinaryData data, pb_event *event, fault *why) {
    *event = room_event(in->room, PB_EVENT_KIND_MESSAGE);
    event->message = message_create(&pb_message_descriptor, in->memory);
    event->message->data = data;
    return data.len <= MAX_MESSAGE ||
           fault_invalid(why, "data", "must be at most %d bytes long, got %zu", MAX_MESSAGE, data.len);
}

static bool on_tell_player(request *in, fault *why) {
    const pb_tell_player *tell = in->message->tell_player;
    const member *addressee = places_member(&in->room->places, tell->player);
    pb_event event;
    if (!compose(in, tell->data, &event, why) ||
        (tell->player && !sim_player_find(in->room->world, tell->player, why)))
        return false;
    if (!tell->player || addressee)
        event_router_tell(&in->room->events, &event, addressee);
    return true;
}

static bool on_tell_backend(request *in, fault *why) {
    pb_event event;
    if (!playing(in))
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "", "is for a client that has joined as a player");
    if (!compose(in, in->message->tell_backend->data, &event, why))
        return false;
    event.message->player = playing(in)->id;
    event.message->seen_tick = in->message->tell_backend->seen_tick;
    event_router_send(&in->room->events, &event, NULL);
    return true;
}

// Any other request is a step, an input or a command for the simulation.
static request_handler *const handlers[] = {
    [PB_CLIENT_MESSAGE_REQUEST_PING] = on_ping,
    [PB_CLIENT_MESSAGE_REQUEST_LEAVE] = on_leave,
    [PB_CLIENT_MESSAGE_REQUEST_SET_INTEREST] = on_set_interest,
    [PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE_TELEMETRY] = on_subscribe_telemetry,
    [PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE] = on_subscribe,
    [PB_CLIENT_MESSAGE_REQUEST_UNSUBSCRIBE] = on_unsubscribe,
    [PB_CLIENT_MESSAGE_REQUEST_QUERY] = on_query,
    [PB_CLIENT_MESSAGE_REQUEST_GET_TARGETS] = on_get_targets,
    [PB_CLIENT_MESSAGE_REQUEST_LIST_PLAYERS] = on_list_players,
    [PB_CLIENT_MESSAGE_REQUEST_SAVE_WORLD] = on_save_world,
    [PB_CLIENT_MESSAGE_REQUEST_GIVE_BODY] = on_give_body,
    [PB_CLIENT_MESSAGE_REQUEST_KICK] = on_kick,
    [PB_CLIENT_MESSAGE_REQUEST_TELL_PLAYER] = on_tell_player,
    [PB_CLIENT_MESSAGE_REQUEST_TELL_BACKEND] = on_tell_backend,
};

static bool dispatch(request *in, fault *why) {
    pb_request_kind kind = in->message->request_case;
    if (in->sender && in->from.role == PB_ROLE_PLAYER &&
        membership_has_limited_view(in->room, in->sender->who) &&
        !check_in_sight(in, &in->message->input->base, why))
        return message_blame_request(in->message, why);
    if (in->room->playback.replayer && !playback_check_request(&in->room->playback, in->message, why))
        return false;
    if (kind == PB_CLIENT_MESSAGE_REQUEST_INPUT)
        return apply_input(in, why);
    if (kind == PB_CLIENT_MESSAGE_REQUEST_STEP)
        return room_begin_step(in->room, in->message->step, in->from, why);
    if (sim_is_command(in->message))
        return apply_command(in, why);
    if (kind >= COUNT_OF(handlers) || !handlers[kind])
        return fault_set(why, PB_ERROR_CODE_UNSUPPORTED, "", "this server cannot do that");
    return handlers[kind](in, why) || message_blame_request(in->message, why);
}

void room_requests_handle(room *self, member *sender, pb_client_message *message, requester from) {
    request in = {self, sender, message, from, &self->home->request_memory, PB_REPLY_INIT};
    in.reply.tick = sim_tick(self->world);
    fault why;
    if (!dispatch(&in, &why))
        requester_refuse(from, &why);
    else if (message->request_case != PB_CLIENT_MESSAGE_REQUEST_INPUT &&
             message->request_case != PB_CLIENT_MESSAGE_REQUEST_STEP)
        requester_reply(from, &in.reply);
}
