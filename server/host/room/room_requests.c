#include "room_requests.h"

#include "checkpoint.h"
#include "checkpointer.h"
#include "finder.h"
#include "frame.h"
#include "log.h"
#include "membership.h"
#include "room_lifecycle.h"
#include "sorted.h"
#include "spelling.h"

#include <string.h>

enum {
    MAX_MESSAGE = 1024, // bytes
    MAX_STATE_BODIES = 1000,
    ENVELOPE = 64, // bytes that a reply adds to its result, at most
};

enum { USUAL_TARGETS = 100, USUAL_PLAYERS = 1000 }; // in an answer, if no number is given

typedef struct {
    room *room;
    member *sender; // null if it has not joined
    pb_client_message *message;
    requester from;
    arena *memory; // for the reply
    pb_reply reply;
    bool no_reply; // none is due, or something else will send it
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

// An owner may command a body that is for nobody to see, but not find it.
static bool can_be_found(const void *context, uint32_t id) {
    const member *client = context;
    const sim_entity *body = sim_body_with_id(client->room->world, id);
    return sim_body_visibility(body) != PB_VISIBILITY_NOBODY && is_in_sight(client, id);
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

// A press pays for its release too, and holding a button is free.
static bool submit_buttons(request *in, fault *why) {
    uint64_t next = sim_tick(in->room->world) + 1,
             tick = in->message->at_tick > next ? in->message->at_tick : next;
    button_meter after = in->sender->buttons;
    size_t presses = button_meter_count(&after, in->message->input->buttons, tick);
    if ((presses && !room_charge_events(in->room, in->sender, PB_TOPIC_BUTTONS, presses * ENVELOPE, why)) ||
        !submit_as_player(in, why))
        return false;
    in->sender->buttons = after;
    return true;
}

// Only a refusal is answered, so a running world has nothing to send unless it raised an event.
static bool apply_input(request *in, fault *why) {
    room *self = in->room;
    in->no_reply = true;
    const sim_player *player = playing(in);
    if (in->sender->prediction.active)
        prediction_feed_note_input(&in->sender->prediction, self->world, in->sender->client,
                                   in->message->at_tick, member_clock());
    bool applied =
        player && PB_HAS(in->message->input, buttons) ? submit_buttons(in, why) : submit_as_player(in, why);
    const void *for_next[] = {in->sender,
                              in->sender->ticket->account,
                              in->from.inbox,
                              self,
                              self->world,
                              player,
                              player ? sim_body_with_id(self->world, player->seat) : NULL};
    memcpy(in->sender->conn->prefetched, for_next, sizeof for_next);
    if (sim_event_count(self->world) > 0 || sim_is_paused(self->world) || self->status.paused)
        room_settle_soon(self);
    if (room_stands_still(self) && in->from.role == PB_ROLE_BACKEND) { // A test that steps it hears at once.
        in->sender->needs_snapshot = true;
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
        if (in->room->checkpointer)
            checkpointer_reserve_ids(in->room->checkpointer);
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

static bool on_step(request *in, fault *why) {
    in->no_reply = true;
    return room_begin_step(in->room, in->message->step, in->from, why);
}

static bool on_end_turn(request *in, fault *why) {
    return room_end_turn(in->room, in->message->end_turn, in->from.inbox, why);
}

static bool on_destroy_world(request *in, fault *why) {
    (void)why;
    log_info("world \"%s\" destroyed", in->room->name);
    in->no_reply = true;
    room_destroy(in->room, in->from);
    return true;
}

static bool on_reset_world(request *in, fault *why) {
    room *self = in->room;
    if (!rules_reset_world(self->world, ROOM_AS_HOST(self), why))
        return false;
    log_info("world \"%s\" reset at tick %ju", self->name, (uintmax_t)sim_tick(self->world));
    rules_start(self->world, ROOM_AS_HOST(self));
    room_settle(self, inbox_client(in->from.inbox));
    return true;
}

static bool on_leave(request *in, fault *why) {
    (void)why;
    membership_part(in->sender, MEMBER_LEAVES);
    room_stop_waiting_for(in->room, in->from.inbox);
    return true;
}

static bool on_set_interest(request *in, fault *why) {
    interest wanted;
    const sim_player *player = playing(in);
    if (!membership_read_interest(in->room, in->sender->who, player, player, player ? player->seat : 0,
                                  in->message->set_interest, &wanted, why))
        return false;
    broadcaster_set_interest(&in->room->broadcaster, in->sender, &wanted);
    if (room_stands_still(in->room))
        broadcaster_refresh(&in->room->broadcaster, in->sender, true);
    return true;
}

static bool on_predict(request *in, fault *why) {
    member *client = in->sender;
    if (!playing(in))
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "", "is for a client that has joined as a player");
    if (in->message->predict->stop) {
        prediction_feed_stop(&client->prediction, in->room->world, client->client);
        room_settle_soon(in->room);
        return true;
    }
    prediction_feed_start(&client->prediction, &client->reader, member_clock());
    client->needs_snapshot = true;
    room_refresh(client);
    return true;
}

static bool on_subscribe_telemetry(request *in, fault *why) {
    return broadcaster_follow(&in->room->broadcaster, in->sender, in->message->subscribe_telemetry, why);
}

static bool check_subscribe(pb_role role, const pb_client_message *message, fault *why) {
    (void)role;
    for (size_t i = 0; i < message->subscribe->n_topics; i++) {
        pb_topic topic = message->subscribe->topics[i];
        if (topic == PB_TOPIC_PLAYERS || topic == PB_TOPIC_MESSAGES || topic == PB_TOPIC_BUTTONS)
            return fault_deny(why, "topics", "players, messages and buttons are for backends");
    }
    return !PB_GET(message->subscribe, lockstep, false) || fault_deny(why, "lockstep", "is for backends");
}

static bool on_subscribe(request *in, fault *why) {
    room *self = in->room;
    const pb_subscribe *wanted = in->message->subscribe;
    if (!lockstep_check_request(&self->lockstep, in->from.inbox, wanted, why) ||
        !event_router_subscribe(&self->events, in->sender, in->from, wanted, why))
        return false;
    if (PB_GET(wanted, lockstep, false))
        lockstep_add(&self->lockstep, in->from.inbox, wanted);
    else
        room_stop_waiting_for(self, in->from.inbox);
    return true;
}

static bool on_unsubscribe(request *in, fault *why) {
    room_stop_waiting_for(in->room, in->from.inbox);
    return event_router_subscribe(&in->room->events, in->sender, in->from, NULL, why);
}

static bool check_query(pb_role role, const pb_client_message *message, fault *why) {
    (void)role;
    return (!PB_HAS(message->query, tick) || fault_deny(why, "tick", "is for backends")) &&
           (message->query->player == 0 || fault_deny(why, "player", "is for backends"));
}

static uint32_t most_hits(const pb_client_message *message) {
    return sim_query_most_hits(message->query);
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
    in->reply.hits = sim_query(in->room->world, query, (sim_filter){viewer ? can_be_found : NULL, viewer},
                               in->memory, why);
    return in->reply.hits != NULL;
}

static bool check_find_bodies(pb_role role, const pb_client_message *message, fault *why) {
    (void)role;
    return message->find_bodies->test_case != PB_FIND_BODIES_TEST_HIDDEN_FROM_TEAM ||
           fault_deny(why, "hiddenFromTeam", "is for backends");
}

static uint32_t most_found(const pb_client_message *message) {
    return finder_most_hits(message->find_bodies);
}

static bool on_find_bodies(request *in, fault *why) {
    const member *viewer = in->from.role == PB_ROLE_PLAYER ? in->sender : NULL;
    in->reply.result_case = PB_REPLY_RESULT_HITS;
    in->reply.hits = finder_find(in->room->world, in->message->find_bodies,
                                 (sim_filter){viewer ? can_be_found : NULL, viewer}, in->memory, why);
    return in->reply.hits != NULL;
}

static uint32_t most_targets(const pb_client_message *message) {
    return PB_GET(message->get_targets, max_bodies, USUAL_TARGETS);
}

static bool on_get_targets(request *in, fault *why) {
    in->reply.result_case = PB_REPLY_RESULT_TARGET_LIST;
    in->reply.target_list = sim_list_targets(in->room->world, in->message->get_targets, in->memory, why);
    return in->reply.target_list != NULL;
}

static uint32_t most_players(const pb_client_message *message) {
    (void)message;
    return USUAL_PLAYERS;
}

static bool on_list_players(request *in, fault *why) {
    (void)why;
    in->reply.result_case = PB_REPLY_RESULT_PLAYER_LIST;
    in->reply.player_list = sim_list_players(in->room->world, in->memory);
    return true;
}

static bool check_reply_size(const request *in, const char *noun, size_t size, fault *why) {
    uint32_t most = in->room->context->options.max_queued;
    most = most < FRAME_MAX_RESPONSE ? most : FRAME_MAX_RESPONSE;
    return size + ENVELOPE <= most ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
                     "the %s has %zu bytes, and a reply at most %u (--max-queued, up to 64 MiB)", noun, size,
                     most - ENVELOPE);
}

static bool on_save_world(request *in, fault *why) {
    buffer bytes = {0};
    checkpoint_encode(&bytes, in->room->name, room_save(in->room, in->memory));
    size_t size = bytes.size;
    in->reply.result_case = PB_REPLY_RESULT_CHECKPOINT;
    in->reply.checkpoint = (ProtobufCBinaryData){size, arena_copy(in->memory, bytes.data, size)};
    buffer_free(&bytes);
    return check_reply_size(in, "checkpoint", size, why);
}

// Gives each once, by rising id. `ids` has room for them all.
static bool find_bodies(const sim *world, const pb_get_state *asked, id_list *ids, fault *why) {
    for (size_t i = 0, place; i < asked->n_bodies; i++) {
        const sim_entity *body = sim_body_find(world, asked->bodies[i], why);
        if (!body)
            return fault_within(why, "bodies[%zu]", i);
        if (!ARRAY_SEARCH(ids, &body->id, sim_id_order, &place))
            *ARRAY_INSERT(ids, place) = body->id;
    }
    return true;
}

static bool on_get_state(request *in, fault *why) {
    const pb_get_state *asked = in->message->get_state;
    id_list only = {(uint32_t[MAX_STATE_BODIES]){0}, .capacity = MAX_STATE_BODIES};
    if (asked->n_bodies > MAX_STATE_BODIES)
        return fault_invalid(why, "bodies", "must be at most %d, got %zu", MAX_STATE_BODIES, asked->n_bodies);
    if (!find_bodies(in->room->world, asked, &only, why))
        return false;
    buffer bytes = {0};
    publisher_describe(&in->room->broadcaster.snapshots, only.count > 0 ? &only : NULL, &bytes);
    pb_snapshot *state = message_decode(&pb_snapshot_descriptor, bytes.data, bytes.size, in->memory);
    buffer_free(&bytes);
    if (asked->properties_only)
        *state = *PB_NEW(snapshot, .tick = state->tick, .paused = state->paused,
                         .properties = state->properties, .n_properties = state->n_properties);
    in->reply.result_case = PB_REPLY_RESULT_STATE;
    in->reply.state = state;
    return check_reply_size(in, "state", protobuf_c_message_get_packed_size(&state->base), why);
}

static bool on_give_body(request *in, fault *why) {
    return membership_give(in->room, in->message->give_body, why);
}

static bool on_kick(request *in, fault *why) {
    if (playing(in) && playing(in)->id == in->message->kick->player)
        return fault_invalid(why, "player", "is this connection itself; send leave");
    return membership_kick(in->room, in->message->kick, why);
}

static bool check_size(ProtobufCBinaryData data, fault *why) {
    return data.len <= MAX_MESSAGE ||
           fault_invalid(why, "data", "must be at most %d bytes long, got %zu", MAX_MESSAGE, data.len);
}

static bool on_tell_player(request *in, fault *why) {
    const pb_tell_player *tell = in->message->tell_player;
    if (!check_size(tell->data, why) ||
        (tell->player && !sim_player_find(in->room->world, tell->player, why)))
        return false;
    const member *addressee = places_member(&in->room->places, tell->player);
    pb_message *told = PB_NEW(message, .data = tell->data);
    if (!tell->player || addressee)
        event_router_tell(&in->room->events, ROOM_EVENT(in->room, MESSAGE, .message = told), addressee);
    return true;
}

static bool on_tell_backend(request *in, fault *why) {
    const pb_tell_backend *tell = in->message->tell_backend;
    if (!playing(in))
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "", "is for a client that has joined as a player");
    if (!check_size(tell->data, why) ||
        !room_charge_events(in->room, in->sender, PB_TOPIC_MESSAGES, tell->data.len + ENVELOPE, why))
        return false;
    pb_message *told =
        PB_NEW(message, .data = tell->data, .player = playing(in)->id, .seen_tick = tell->seen_tick);
    pb_event *event = ROOM_EVENT(in->room, MESSAGE, .message = told);
    rules_tell(in->room->world, event);
    event_router_send(&in->room->events, event, NULL);
    return true;
}

static bool on_tell_rules(request *in, fault *why) {
    pb_message *told = PB_NEW(message, .data = in->message->tell_rules->data);
    return check_size(told->data, why) &&
           (rules_tell(in->room->world, ROOM_EVENT(in->room, MESSAGE, .message = told)) ||
            fault_set(why, PB_ERROR_CODE_WRONG_STATE, "", "the world has no rules"));
}

static bool on_set_rules(request *in, fault *why) {
    room *self = in->room;
    if (!rules_replace(self->world, in->message->set_rules, ROOM_AS_HOST(self), why))
        return false;
    log_info("world \"%s\" has new rules", self->name);
    rules_start(self->world, ROOM_AS_HOST(self));
    room_settle(self, inbox_client(in->from.inbox));
    return true;
}

// A command has its row in the engine, and what needs no room has its own in session/requests.c.
static const struct {
    request_handler *handle;
    request_rule rule;
} table[] = {
    [PB_CLIENT_MESSAGE_REQUEST_PING] = {.handle = on_ping}, // which the session passes on
    [PB_CLIENT_MESSAGE_REQUEST_STEP] = {on_step, {.exclusive = true}},
    [PB_CLIENT_MESSAGE_REQUEST_END_TURN] = {.handle = on_end_turn},
    [PB_CLIENT_MESSAGE_REQUEST_SAVE_WORLD] = {on_save_world, {.exclusive = true}},
    [PB_CLIENT_MESSAGE_REQUEST_GET_STATE] = {on_get_state, {.exclusive = true}},
    [PB_CLIENT_MESSAGE_REQUEST_DESTROY_WORLD] = {on_destroy_world, {.exclusive = true}},
    [PB_CLIENT_MESSAGE_REQUEST_RESET_WORLD] = {on_reset_world, {.exclusive = true}},
    [PB_CLIENT_MESSAGE_REQUEST_LEAVE] = {on_leave,
                                         {{ANYONE, 1}, .before_joining = true, .members_only = true}},
    [PB_CLIENT_MESSAGE_REQUEST_SET_INTEREST] = {on_set_interest, {{ANYONE, 5}, .members_only = true}},
    [PB_CLIENT_MESSAGE_REQUEST_PREDICT] = {on_predict, {{SIM_PLAYERS, 250}, .members_only = true}},
    [PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE_TELEMETRY] = {on_subscribe_telemetry,
                                                       {{ANYONE, 10}, .members_only = true}},
    [PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE] = {on_subscribe, {{ANYONE, 10}, .check = check_subscribe}},
    [PB_CLIENT_MESSAGE_REQUEST_UNSUBSCRIBE] = {on_unsubscribe, {.permission = {ANYONE, 10}}},
    [PB_CLIENT_MESSAGE_REQUEST_QUERY] = {on_query,
                                         {{ANYONE, 5}, .check = check_query, .most_items = most_hits}},
    [PB_CLIENT_MESSAGE_REQUEST_FIND_BODIES] =
        {on_find_bodies, {{ANYONE, 10}, .check = check_find_bodies, .most_items = most_found}},
    [PB_CLIENT_MESSAGE_REQUEST_GET_TARGETS] = {on_get_targets,
                                               {{SIM_SPECTATORS, 20}, .most_items = most_targets}},
    [PB_CLIENT_MESSAGE_REQUEST_LIST_PLAYERS] = {on_list_players, {.most_items = most_players}},
    [PB_CLIENT_MESSAGE_REQUEST_GIVE_BODY] = {.handle = on_give_body},
    [PB_CLIENT_MESSAGE_REQUEST_KICK] = {.handle = on_kick},
    [PB_CLIENT_MESSAGE_REQUEST_TELL_PLAYER] = {.handle = on_tell_player},
    [PB_CLIENT_MESSAGE_REQUEST_TELL_BACKEND] = {on_tell_backend, {{SIM_PLAYERS, 5}, .members_only = true}},
    [PB_CLIENT_MESSAGE_REQUEST_TELL_RULES] = {.handle = on_tell_rules},
    [PB_CLIENT_MESSAGE_REQUEST_SET_RULES] = {.handle = on_set_rules},
};

bool room_requests_serve_rules(void *context, pb_client_message *message, pb_reply *reply, arena *memory,
                               fault *why) {
    room *self = context;
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_TELL_BACKEND) {
        pb_message *told = PB_NEW(message, .data = message->tell_backend->data);
        if (!check_size(told->data, why))
            return false;
        event_router_send(&self->events, ROOM_EVENT(self, MESSAGE, .message = told), NULL);
        return true;
    }
    request in = {self, NULL, message, {.role = PB_ROLE_BACKEND}, memory, .reply = PB_REPLY_INIT};
    bool served = table[message->request_case].handle(&in, why);
    *reply = in.reply;
    return served;
}

request_rule room_requests_rule(const pb_client_message *message) {
    const sim_permission *command = sim_command_permission(message);
    if (command)
        return (request_rule){.permission = *command};
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_STEP && PB_GET(message->step, concurrent, false))
        return (request_rule){.concurrent = true};
    return message->request_case < COUNT_OF(table) ? table[message->request_case].rule : (request_rule){0};
}

static bool dispatch(request *in, fault *why) {
    pb_request_kind kind = in->message->request_case;
    if (in->sender && membership_has_limited_view(in->room, in->sender->who) &&
        !check_in_sight(in, &in->message->input->base, why))
        return message_blame_request(in->message, why);
    if (in->room->playback.replayer && !playback_check_request(&in->room->playback, in->message, why))
        return false;
    if (kind == PB_CLIENT_MESSAGE_REQUEST_INPUT && in->sender) // The session refuses any other.
        return apply_input(in, why);
    if (sim_is_command(in->message))
        return apply_command(in, why);
    if (kind >= COUNT_OF(table) || !table[kind].handle)
        return fault_set(why, PB_ERROR_CODE_UNSUPPORTED, "", "this server cannot do that");
    return table[kind].handle(in, why) || message_blame_request(in->message, why);
}

void room_requests_handle(room *self, member *sender, pb_client_message *message, requester from) {
    request in = {self, sender, message, from, &self->home->request_memory, .reply = PB_REPLY_INIT};
    in.reply.tick = sim_tick(self->world);
    fault why;
    if (!dispatch(&in, &why))
        requester_refuse(from, &why);
    else if (!in.no_reply)
        requester_reply(from, &in.reply);
}
