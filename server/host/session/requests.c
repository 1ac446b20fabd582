#include "requests.h"

#include "capabilities.h"
#include "creation.h"
#include "log.h"
#include "membership.h"
#include "message.h"
#include "permissions.h"
#include "room_requests.h"

#include <string.h>
#include <time.h>

typedef struct {
    session *session;
    pb_client_message *message;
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

// A request on its way to another thread.
typedef struct {
    room_task work;
    requester from;
    buffer message;
} remote_request;

static void run_remote_request(task *work) {
    remote_request *self = CONTAINER_OF(work, remote_request, work.task);
    room *target = self->work.room;
    arena *scratch = &target->home->request_memory;
    pb_client_message *message =
        message_decode(&pb_client_message_descriptor, self->message.data, self->message.size, scratch);
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_DESTROY_WORLD) {
        log_info("world \"%s\" destroyed", target->name);
        room_destroy(target, self->from);
    } else {
        room_requests_handle(target, NULL, message, self->from);
    }
    arena_reset(scratch);
    buffer_free(&self->message);
    free(self);
}

// The answers to all the remote requests that are out may come at once, and must not count as a failure to
// read.
static unsigned weigh_answer(const pb_client_message *message) {
    enum { AREA_HITS = 1000, TARGETS = 100, PLAYERS = 1000 }; // when no other number is given
    enum { ITEMS_PER_KILOBYTE = 16 };
    uint32_t items = 0;
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_QUERY)
        items = PB_GET(message->query, max_hits,
                       message->query->shape_case == PB_QUERY_SHAPE_RAY ? 1 : AREA_HITS);
    else if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_GET_TARGETS)
        items = PB_GET(message->get_targets, max_bodies, TARGETS);
    else if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_LIST_PLAYERS)
        items = PLAYERS;
    return items / ITEMS_PER_KILOBYTE;
}

static bool send_remote_request(request *in, bool holds_up_the_rest, fault *why) {
    if (!check_world_is_named(in, why))
        return false;
    remote_request *job = alloc(sizeof *job);
    job->work.task.run = run_remote_request;
    message_encode(&job->message, &in->message->base);
    unsigned weight = holds_up_the_rest ? REQUESTER_MAX_WEIGHT
                                        : 1 + (unsigned)(job->message.size >> 10) + weigh_answer(in->message);
    in->from = job->from = requester_put_on_hold(in->from, weight);

    const char *name = own_room(in) ? own_room(in)->name : in->message->world;
    bool last = in->message->request_case == PB_CLIENT_MESSAGE_REQUEST_DESTROY_WORLD;
    if (directory_post(in->session->worlds, name, &job->work, last, why))
        return true;
    buffer_free(&job->message);
    free(job);
    return false;
}

static bool on_room_request(request *in, fault *why) {
    if (!own_room(in))
        return send_remote_request(in, false, why);
    room_requests_handle(own_room(in), &in->session->member, in->message, in->from);
    return true;
}

static bool on_member_request(request *in, fault *why) {
    if (own_room(in))
        return on_room_request(in, why);
    fault_set(why, PB_ERROR_CODE_WRONG_STATE, "", "this connection has not joined that world");
    return message_blame_request(in->message, why);
}

// The connection's later requests wait for the answer.
static bool on_exclusive(request *in, fault *why) {
    return send_remote_request(in, true, why);
}

static bool on_input(request *in, fault *why) {
    return own_room(in)
               ? on_room_request(in, why)
               : fault_set(why, PB_ERROR_CODE_NO_SEAT, "input", "needs a seat; join the world with takeSeat");
}

static bool on_heartbeat(request *in, fault *why) {
    (void)in, (void)why;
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
    requester_reply(in->from,
                    REPLY(WORLD_LIST, .world_list = directory_list(in->session->worlds,
                                                                   in->session->who.world, memory(in))));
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

static bool on_join(request *in, fault *why) {
    session *joiner = in->session;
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
    if (ready)
        membership_join(ready, &joiner->member, in->message->join,
                        requester_put_on_hold(in->from, REQUESTER_MAX_WEIGHT));
    else if (home)
        in->outcome = (request_outcome){.offer_again = true, .move_to = home};
    return home != NULL;
}

// Any other request is for a room, which the sender need not have joined.
static request_handler *const handlers[] = {
    [PB_CLIENT_MESSAGE_REQUEST_HELLO] = on_second_hello,
    [PB_CLIENT_MESSAGE_REQUEST_HEARTBEAT] = on_heartbeat,
    [PB_CLIENT_MESSAGE_REQUEST_PING] = on_ping,
    [PB_CLIENT_MESSAGE_REQUEST_INPUT] = on_input,
    [PB_CLIENT_MESSAGE_REQUEST_LIST_WORLDS] = on_list_worlds,
    [PB_CLIENT_MESSAGE_REQUEST_GET_LOAD] = on_get_load,
    [PB_CLIENT_MESSAGE_REQUEST_CREATE_WORLD] = on_create_world,
    [PB_CLIENT_MESSAGE_REQUEST_DESTROY_WORLD] = on_exclusive,
    [PB_CLIENT_MESSAGE_REQUEST_STEP] = on_exclusive,
    [PB_CLIENT_MESSAGE_REQUEST_SAVE_WORLD] = on_exclusive,
    [PB_CLIENT_MESSAGE_REQUEST_JOIN] = on_join,
    [PB_CLIENT_MESSAGE_REQUEST_LEAVE] = on_member_request,
    [PB_CLIENT_MESSAGE_REQUEST_SET_INTEREST] = on_member_request,
    [PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE_TELEMETRY] = on_member_request,
    [PB_CLIENT_MESSAGE_REQUEST_TELL_BACKEND] = on_member_request,
};

static bool dispatch(request *in, fault *why) {
    pb_client_message *message = in->message;
    identity *who = &in->session->who;
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_NOT_SET)
        return fault_invalid(why, "", "the message holds no request");
    if (!permissions_check(who, own_room(in), message, why))
        return false;
    if (message->at_tick != 0 && !sim_is_command(message))
        return fault_invalid(why, "atTick", "is only for commands that change a world");
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_JOIN && who->role != PB_ROLE_BACKEND)
        message->world = who->world;

    request_handler *handler =
        message->request_case < COUNT_OF(handlers) ? handlers[message->request_case] : NULL;
    if ((handler ? handler : on_room_request)(in, why))
        return true;
    if (why->code == PB_ERROR_CODE_UNKNOWN_WORLD &&
        who->role != PB_ROLE_BACKEND) // It may suggest another's name.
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
    if (!auth_identify(&options->secret, message->hello->token, (double)time(NULL), who, why))
        return false;
    pb_welcome welcome = PB_WELCOME_INIT;
    arena memory = {0};
    capabilities_list(&welcome, &memory);
    welcome.role = who->role;
    welcome.world = who->world;
    welcome.idle_timeout = options->idle_timeout_ms / 1e3;
    welcome.protocol_version = PROTOCOL_VERSION;
    welcome.server_version = DETENT_VERSION;
    welcome.client_id = in->session->member.client;
    requester_reply(in->from, REPLY(WELCOME, .welcome = &welcome));
    arena_free(&memory);
    log_debug("client %ju is a %s", (uintmax_t)welcome.client_id, auth_role_name(who->role));
    in->session->state = SESSION_OPEN;
    return true;
}

request_outcome requests_handle(session *client, pb_client_message *message) {
    request in = {.session = client,
                  .message = message,
                  .from = {.inbox = client->inbox,
                           .errors = &client->context->errors,
                           .seq = message->seq,
                           .role = client->who.role,
                           .direct = &client->conn}};
    fault why;
    if (client->state == SESSION_GREETING) {
        if (!greet(&in, &why))
            session_close(client, &why);
    } else if (!message_sanitize(&message->base, &why) || !dispatch(&in, &why)) {
        requester_refuse(in.from, &why);
    }
    return in.outcome;
}
