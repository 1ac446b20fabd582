#include "served.h"

#include "frame.h"
#include "fuzz.h"
#include "invariants.h"
#include "message.h"
#include "modes.h"
#include "test_server.h"

#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static const struct {
    pb_role role;
    const char *role_name, *subject;
} cast[] = {
    {PB_ROLE_BACKEND, "backend", "rules"}, {PB_ROLE_PLAYER, "player", "ann"},
    {PB_ROLE_PLAYER, "player", "bob"},     {PB_ROLE_SPECTATOR, "spectator", "cleo"},
    {PB_ROLE_PLAYER, "player", "ann"},
};

static uint16_t port;
static wire keeper;    // a backend that makes and destroys each script's world
static char world[32]; // Each script has its own, and its own subjects, so that it inherits no debts.

static void *serve(void *secret_path) {
    char *arguments[] = {"detentd",     "--listen",
                         "127.0.0.1:0", "--workers",
                         "2",           "--log-level",
                         "error",       "--secret-file",
                         secret_path,   "--max-bodies",
                         "128",         "--max-joints",
                         "32",          "--max-contacts",
                         "500",         "--max-scheduled",
                         "16",          "--max-query-work",
                         "100",         "--max-step",
                         "20",          "--max-load",
                         "100",         "--idle-timeout",
                         "3600",        NULL};
    serve_main(COUNT_OF(arguments) - 1, arguments);
    abort();
}

// libFuzzer's alarm would cut short a wait on a socket. Each of those has a deadline of its own.
static void mask_alarm(int how) {
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(how, &alarm, NULL);
}

static void connect_as(wire *client, size_t part) {
    char subject[64];
    snprintf(subject, sizeof subject, "%s-%s", cast[part].subject, world);
    wire_open(client, port, 0);
    // Closing resets the connection, or a long run would use up the ports.
    setsockopt(client->fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = true}, sizeof(struct linger));
    wire_ask(client, "'hello': {'protocolVersion': 1, 'token': '%s'}",
             token_for(cast[part].role_name, subject, world).text);
}

void served_start(void) {
    scratch secret = scratch_create("secret", SERVER_SECRET);
    int ends[2], out = dup(STDOUT_FILENO);
    char line[64] = "";
    pthread_t thread;
    mask_alarm(SIG_BLOCK);
    insist(pipe(ends) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0);
    insist(pthread_create(&thread, NULL, serve, secret.path) == 0 &&
           read(ends[0], line, sizeof line - 1) > 0);
    dup2(out, STDOUT_FILENO);
    port = (uint16_t)strtol(strrchr(line, ':') + 1, NULL, 10);
    connect_as(&keeper, 0);
    mask_alarm(SIG_UNBLOCK);
    scratch_remove(&secret);
    // libFuzzer takes only the signals that nobody has.
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
}

// The table of roles in the manual.
static bool may_be_granted(pb_role role, pb_request_kind kind) {
    switch (kind) {
    case PB_CLIENT_MESSAGE_REQUEST_PING:
    case PB_CLIENT_MESSAGE_REQUEST_LIST_WORLDS:
    case PB_CLIENT_MESSAGE_REQUEST_JOIN:
    case PB_CLIENT_MESSAGE_REQUEST_LEAVE:
    case PB_CLIENT_MESSAGE_REQUEST_SET_INTEREST:
    case PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE_TELEMETRY:
    case PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE:
    case PB_CLIENT_MESSAGE_REQUEST_UNSUBSCRIBE:
    case PB_CLIENT_MESSAGE_REQUEST_QUERY:
    case PB_CLIENT_MESSAGE_REQUEST_FIND_BODIES:
    case PB_CLIENT_MESSAGE_REQUEST_EXPLAIN:
        return true;
    case PB_CLIENT_MESSAGE_REQUEST_GET_TARGETS:
        return role != PB_ROLE_PLAYER;
    case PB_CLIENT_MESSAGE_REQUEST_TELL_BACKEND:
    case PB_CLIENT_MESSAGE_REQUEST_PREDICT:
    case PB_CLIENT_MESSAGE_REQUEST_SET_TARGET_ANGLE:
    case PB_CLIENT_MESSAGE_REQUEST_SET_TARGET_VELOCITY:
    case PB_CLIENT_MESSAGE_REQUEST_SET_TARGET_POSITION:
    case PB_CLIENT_MESSAGE_REQUEST_CLEAR_TARGETS:
    case PB_CLIENT_MESSAGE_REQUEST_DRIVE:
    case PB_CLIENT_MESSAGE_REQUEST_SHIFT_GEAR:
    case PB_CLIENT_MESSAGE_REQUEST_WALK:
    case PB_CLIENT_MESSAGE_REQUEST_CANCEL_SCHEDULED:
        return role != PB_ROLE_SPECTATOR;
    default:
        return role == PB_ROLE_BACKEND;
    }
}

enum { UNAWAITED = 1u << 30 }; // the seq of a request whose answer, if it has one, is passed over

static void transmit(wire *client, pb_client_message request, uint32_t seq) {
    request.seq = seq;
    request.world = world;
    frame_append(&client->out, &request.base);
    // The server may have said goodbye already, which the next read finds.
    send(client->fd, client->out.data, client->out.size, MSG_NOSIGNAL);
    client->out.size = 0;
}

// A step's tag says what its backend does in each turn: nothing, or fail with those words.
static void end_any_turn(wire *client, const pb_client_message *step, const pb_server_message *message) {
    if (message->kind_case != PB_SERVER_MESSAGE_KIND_EVENT ||
        message->event->kind_case != PB_EVENT_KIND_TURN || message->event->turn->id == 0)
        return;
    pb_end_turn *end = PB_NEW(end_turn, .id = message->event->turn->id, .failure = step->tag);
    transmit(client,
             *PB_NEW(client_message, .request_case = PB_CLIENT_MESSAGE_REQUEST_END_TURN, .end_turn = end),
             UNAWAITED);
}

// Returns the answer, or a goodbye.
static const pb_server_message *ask(wire *client, const pb_client_message *request) {
    transmit(client, *request, ++client->seq);
    for (;;) {
        pb_server_message *message = (pb_server_message *)wire_next(client);
        invariants_check_message(&message->base);
        bool is_error = message->kind_case == PB_SERVER_MESSAGE_KIND_ERROR;
        bool answers =
            (message->kind_case == PB_SERVER_MESSAGE_KIND_REPLY || is_error) && message->seq != UNAWAITED;
        end_any_turn(client, request, message);
        insist(!answers || message->seq == client->seq);
        if (answers || message->kind_case == PB_SERVER_MESSAGE_KIND_GOODBYE)
            return message;
    }
}

static void play(wire *client, size_t part, const pb_client_message *request) {
    pb_request_kind kind = request->request_case;
    if (kind == PB_CLIENT_MESSAGE_REQUEST_HELLO) {
        wire_close(client);
        return;
    }
    if (client->fd < 0)
        connect_as(client, part);
    if (kind == PB_CLIENT_MESSAGE_REQUEST_INPUT || kind == PB_CLIENT_MESSAGE_REQUEST_HEARTBEAT) {
        transmit(client, *request, UNAWAITED);
        play(client, part,
             PB_NEW(client_message, .request_case = PB_CLIENT_MESSAGE_REQUEST_PING,
                    .ping = &(pb_ping)PB_PING_INIT));
        return;
    }
    const pb_server_message *answer = ask(client, request);
    insist(answer->kind_case != PB_SERVER_MESSAGE_KIND_REPLY || may_be_granted(cast[part].role, kind));
    if (answer->kind_case != PB_SERVER_MESSAGE_KIND_GOODBYE)
        return;
    insist(cast[part].role != PB_ROLE_BACKEND);
    wire_close(client);
}

void served_play(const script *text, const pb_scene *scene) {
    static unsigned scripts;
    snprintf(world, sizeof world, "world-%u", ++scripts);
    mask_alarm(SIG_BLOCK);
    play(&keeper, 0,
         PB_NEW(client_message, .request_case = PB_CLIENT_MESSAGE_REQUEST_CREATE_WORLD,
                .create_world =
                    PB_NEW(create_world, .paused = true, .source_case = PB_CREATE_WORLD_SOURCE_SCENE,
                           .scene = (pb_scene *)scene)));
    wire clients[COUNT_OF(cast)];
    for (size_t part = 0; part < COUNT_OF(cast); part++)
        clients[part] = (wire){.fd = -1};
    for (size_t i = 0; i < text->count; i++) {
        size_t part = text->requests[i]->seq % COUNT_OF(cast);
        play(&clients[part], part, text->requests[i]);
    }
    play(&keeper, 0,
         PB_NEW(client_message, .request_case = PB_CLIENT_MESSAGE_REQUEST_DESTROY_WORLD,
                .destroy_world = &(pb_destroy_world)PB_DESTROY_WORLD_INIT));
    for (size_t part = 0; part < COUNT_OF(cast); part++)
        wire_close(&clients[part]);
    mask_alarm(SIG_UNBLOCK);
}
