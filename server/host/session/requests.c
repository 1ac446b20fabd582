#include "requests.h"

#include "capabilities.h"
#include "creation.h"
#include "log.h"
#include "membership.h"
#include "room_requests.h"
#include "session_limits.h"

#include <string.h>

enum { MAX_UNANSWERED = 16384 }; // of a connection's requests, which only concurrent steps can reach

typedef struct {
    session *session;
    pb_client_message *message;
    request_rule rule;
    requester from;
    request_outcome outcome;
} request;

// Either answers the requester, or sees to it that something will, or returns false and the fault.
typedef bool request_handler(request *in, fault *why);

static arena *memory(const request *in) {
    return &in->session->home->request_memory;
}

// The joined room, if the request is about that one.
static room *own_room(const request *in) {
    room *joined = in->session->member.room;
    const char *name = in->message->world;
    return joined && (!name[0] || strcmp(name, joined->name) == 0) ? joined : NULL;
}

static bool check_world_is_named(const request *in, fault *why) {
    return in->message->world[0] || own_room(in) ||
           fault_invalid(why, "world", "is required, as this connection has joined none");
}

// A request on its way to another thread, and then waiting there for its turn.
typedef struct {
    room_task work;
    queued_request queued;
    buffer message;
} remote_request;

static void free_remote_request(remote_request *self) {
    buffer_free(&self->message);
    free(self);
}

static void refuse_remote_request(queued_request *queued) {
    room_refuse_as_destroyed(queued->from);
    free_remote_request(CONTAINER_OF(queued, remote_request, queued));
}

// Only a backend can change a world from outside it, so what anyone else has left behind is wasted work.
static void run_remote_request(queued_request *queued) {
    remote_request *self = CONTAINER_OF(queued, remote_request, queued);
    if (queued->from.role != PB_ROLE_BACKEND && inbox_is_closed(queued->from.inbox)) {
        inbox_release(queued->from.inbox);
    } else {
        arena *scratch = &self->work.room->home->request_memory;
        pb_client_message *message =
            message_decode(&pb_client_message_descriptor, self->message.data, self->message.size, scratch);
        room_requests_handle(self->work.room, NULL, message, queued->from);
        arena_reset(scratch);
    }
    free_remote_request(self);
}

static void queue_remote_request(task *work) {
    remote_request *self = CONTAINER_OF(work, remote_request, work.task);
    request_queue_add(&self->work.room->posted, &self->work.room->shares, &self->queued);
}

// The answers to all the remote requests that are out may come at once, and must not count as a failure to
// read.
static unsigned weigh(const request *in, size_t size) {
    enum { ITEMS_PER_KILOBYTE = 16 };
    uint32_t items = in->rule.most_items ? in->rule.most_items(in->message) : 0;
    if (in->rule.concurrent)
        return 0;
    return in->rule.exclusive ? REQUESTER_MAX_WEIGHT
                              : 1 + (unsigned)(size >> 10) + items / ITEMS_PER_KILOBYTE;
}

static bool send_remote_request(request *in, fault *why) {
    if (!check_world_is_named(in, why))
        return false;
    remote_request *job = alloc(sizeof *job);
    *job = (remote_request){.work.task.run = queue_remote_request,
                            .queued = {run_remote_request, refuse_remote_request}};
    message_encode(&job->message, &in->message->base);
    in->from = job->queued.from = requester_put_on_hold(in->from, weigh(in, job->message.size));

    const char *name = own_room(in) ? own_room(in)->name : in->message->world;
    bool last = in->message->request_case == PB_CLIENT_MESSAGE_REQUEST_DESTROY_WORLD;
    if (directory_post(in->session->worlds, name, &job->work, last, why))
        return true;
    free_remote_request(job);
    return false;
}

static bool on_room_request(request *in, fault *why) {
    if (in->rule.concurrent && inbox_unanswered(in->from.inbox) >= MAX_UNANSWERED)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "step.concurrent",
                         "a connection can have at most %d requests unanswered", MAX_UNANSWERED);
    if (own_room(in) && !in->rule.exclusive) {
        room_requests_handle(own_room(in), &in->session->member, in->message,
                             in->rule.concurrent ? requester_put_on_hold(in->from, 0) : in->from);
        return true;
    }
    if (in->message->request_case == PB_CLIENT_MESSAGE_REQUEST_INPUT)
        return fault_set(why, PB_ERROR_CODE_NO_SEAT, "input", "needs a seat; join the world with takeSeat");
    if (!in->rule.members_only)
        return send_remote_request(in, why);
    fault_set(why, PB_ERROR_CODE_WRONG_STATE, "", "this connection has not joined that world");
    return message_blame_request(in->message, why);
}

static bool on_heartbeat(request *in, fault *why) {
    (void)why;
    prediction_feed *prediction = &in->session->member.prediction;
    if (prediction->active)
        prediction_feed_note_heartbeat(prediction, in->message->at_tick, member_clock());
    return true;
}

static bool on_ping(request *in, fault *why) {
    if (in->message->world[0] || own_room(in))
        return on_room_request(in, why);
    pb_pong *pong = server_context_answer_ping(in->session->context, in->message->ping, memory(in));
    requester_reply(in->from, REPLY(PONG, .pong = pong));
    return true;
}

static bool on_second_hello(request *in, fault *why) {
    (void)in;
    return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "hello", "was already sent");
}

static bool on_list_worlds(request *in, fault *why) {
    (void)why;
    pb_world_list *list = directory_list(in->session->worlds, in->session->who.world, memory(in));
    requester_reply(in->from, REPLY(WORLD_LIST, .world_list = list));
    return true;
}

static bool on_get_load(request *in, fault *why) {
    (void)why;
    requester_reply(in->from,
                    REPLY(LOAD, .load = server_context_describe_load(in->session->context, memory(in))));
    return true;
}

// The world is built here, which for a client that has joined none is off the threads that tick.
static bool on_create_world(request *in, fault *why) {
    return creation_handle(in->session->worlds, in->message->world, in->message->create_world, &in->from,
                           memory(in), why);
}

static bool check_join(pb_role role, const pb_client_message *message, fault *why) {
    const char *field = auth_playing_field(message->join);
    return role == PB_ROLE_PLAYER || !field || fault_deny(why, field, "a spectator may not play");
}

static bool on_join(request *in, fault *why) {
    session *joiner = in->session;
    if (joiner->who.role != PB_ROLE_BACKEND)
        in->message->world = joiner->who.world;
    if (joiner->member.room)
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "join",
                         "this connection is in world \"%s\"; leave it first", joiner->member.room->name);
    if (!check_world_is_named(in, why))
        return false;
    if (inbox_owed(joiner->inbox) > 0) { // A member's commands would overtake those still on their way.
        in->outcome.offer_again = true;
        return true;
    }
    room *ready;
    worker *home = directory_find(joiner->worlds, in->message->world, joiner->home, &ready, why);
    if (ready) {
        inbox_set_destination(joiner->inbox, &joiner->conn); // The room may have sent events from elsewhere.
        membership_join(ready, &joiner->member, in->message->join,
                        requester_put_on_hold(in->from, REQUESTER_MAX_WEIGHT));
    } else if (home) {
        in->outcome = (request_outcome){.offer_again = true, .move_to = home};
    }
    return home != NULL;
}

// Any other request is for a room, and has its row in room_requests.c.
static const struct {
    request_handler *handle;
    request_rule rule;
} table[] = {
    [PB_CLIENT_MESSAGE_REQUEST_HELLO] = {on_second_hello, {{ANYONE, 1}, .before_joining = true}},
    [PB_CLIENT_MESSAGE_REQUEST_HEARTBEAT] = {on_heartbeat, {{ANYONE, 1}, .before_joining = true}},
    [PB_CLIENT_MESSAGE_REQUEST_PING] = {on_ping, {{ANYONE, 1}, .before_joining = true}},
    [PB_CLIENT_MESSAGE_REQUEST_LIST_WORLDS] = {on_list_worlds, {{ANYONE, 10}, .before_joining = true}},
    [PB_CLIENT_MESSAGE_REQUEST_JOIN] = {on_join,
                                        {{ANYONE, 250}, .before_joining = true, .check = check_join}},
    [PB_CLIENT_MESSAGE_REQUEST_GET_LOAD] = {.handle = on_get_load},
    [PB_CLIENT_MESSAGE_REQUEST_CREATE_WORLD] = {.handle = on_create_world},
};

static bool check_rule(const request *in, pb_role role, fault *why) {
    if (!(in->rule.permission.roles & 1U << role))
        return fault_deny(why, "", "a %s may not do this", auth_role_name(role));
    if (role == PB_ROLE_PLAYER && !in->rule.before_joining && !own_room(in))
        return fault_deny(why, "", "a player may do this only once it has joined its world");
    return !in->rule.check || in->rule.check(role, in->message, why);
}

// What depends on the state of a world, such as who owns a body, is checked there.
static bool check_permission(const request *in, const identity *who, fault *why) {
    if (in->message->world[0] && strcmp(in->message->world, who->world) != 0)
        return fault_deny(why, "world", "this %s's token is for world \"%s\"", auth_role_name(who->role),
                          who->world);
    if (!check_rule(in, who->role, why))
        return message_blame_request(in->message, why);
    return who->role == PB_ROLE_PLAYER || in->message->at_tick == 0 ||
           fault_deny(why, "atTick", "a spectator may not schedule anything");
}

static bool dispatch(request *in, request_handler *handle, fault *why) {
    const identity *who = &in->session->who;
    bool backend = who->role == PB_ROLE_BACKEND; // which may do everything
    if (in->message->request_case == PB_CLIENT_MESSAGE_REQUEST_NOT_SET)
        return fault_invalid(why, "", "the message holds no request");
    if (!backend && !check_permission(in, who, why))
        return false;
    if (in->message->at_tick != 0 && !sim_is_command(in->message) && handle != on_heartbeat)
        return fault_invalid(why, "atTick", "is only for commands that change a world");
    if (handle(in, why))
        return true;
    if (why->code == PB_ERROR_CODE_UNKNOWN_WORLD && !backend) // It may suggest another's name.
        fault_set(why, why->code, "world", "there is no world named \"%s\"", who->world);
    return false;
}

// A hello may have fields that this server does not know: it is how a newer client finds that out.
static bool greet(request *in, fault *why) {
    const pb_client_message *message = in->message;
    if (message->request_case != PB_CLIENT_MESSAGE_REQUEST_HELLO)
        return fault_set(why, PB_ERROR_CODE_HANDSHAKE_REQUIRED, "", "the first message must be hello");
    if (message->hello->protocol_version != PROTOCOL_VERSION)
        return fault_set(why, PB_ERROR_CODE_UNSUPPORTED_VERSION, "hello.protocolVersion",
                         "this server speaks version %d, got %u", PROTOCOL_VERSION,
                         message->hello->protocol_version);
    const server_options *options = &in->session->context->options;
    identity *who = &in->session->who;
    if (!auth_identify(options, message->hello->token, who, why))
        return false;
    if (!admission_admit(&in->session->context->admission, &in->session->ticket,
                         (applicant){who->role, who->world, who->subject}, session_now(in->session), why))
        return false;
    pb_welcome *welcome =
        PB_NEW(welcome, .role = who->role, .world = who->world,
               .idle_timeout = options->idle_timeout_ms / 1e3, .protocol_version = PROTOCOL_VERSION,
               .server_version = DETENT_VERSION, .client_id = in->session->member.client);
    capabilities_list(welcome, memory(in));
    requester_reply(in->from, REPLY(WELCOME, .welcome = welcome));
    log_debug("client %ju is a %s", (uintmax_t)welcome->client_id, auth_role_name(who->role));
    in->session->state = SESSION_OPEN;
    return true;
}

// A request that has to move or to wait is offered again, and pays only once.
static bool charge(const request *in, fault *why) {
    unsigned cost = session_is_backend(in->session) ? 0 : in->rule.permission.cost;
    return in->session->paid || session_limits_charge(in->session, cost ? cost : 1, why);
}

request_outcome requests_handle(session *client, pb_client_message *message, bool sanitized) {
    pb_request_kind kind = message->request_case;
    request_handler *handle = kind < COUNT_OF(table) ? table[kind].handle : NULL;
    request in = {.session = client,
                  .message = message,
                  .rule = handle ? table[kind].rule : room_requests_rule(message),
                  .from = {client->inbox, &client->context->errors, message->seq, client->who.role,
                           .direct = &client->conn}};
    fault why;
    if (client->state == SESSION_GREETING) {
        if (!greet(&in, &why))
            session_close(client, &why);
    } else if (!charge(&in, &why)) {
        session_close(client, &why);
    } else if (!(sanitized || message_sanitize(&message->base, &why)) ||
               !dispatch(&in, handle ? handle : on_room_request, &why)) {
        requester_refuse(in.from, &why);
    }
    client->paid = in.outcome.offer_again;
    return in.outcome;
}
