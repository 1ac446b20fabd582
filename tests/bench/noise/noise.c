#include "noise.h"

#include "big_scene.h"
#include "report.h"
#include "scrape.h"
#include "usage.h"

#include <errno.h>
#include <sys/socket.h>

#define IN_WORLD "'world': '" BIG_SCENE_WORLD "', "
#define WHOLE_WORLD_QUERY IN_WORLD "'query': {'circle': {'radius': 9999}, 'maxHits': 1}"

// Queries cost 5 of a player's 10,000 messages, so these are within its rate however fast they are answered.
enum { MOST_QUERIES = 1900 };

// Keeps that many queries waiting, while there are any left to send.
static void query(wire *client, int waiting, int most, double until) {
    uint32_t first = client->seq + 1;
    for (int i = 1; i < waiting; i++)
        wire_queue(client, WHOLE_WORLD_QUERY);
    int answered = 0;
    for (; answered < most && usage_now() < until; answered++) {
        if (answered + waiting <= most)
            wire_send(client, WHOLE_WORLD_QUERY);
        wire_reply(client, first + (uint32_t)answered);
    }
    report_at_least("queries answered", answered, 1);
}

void noise_area_queries(test_server *test, double until) {
    query(test_server_play(test, "pest", BIG_SCENE_WORLD, "'takeSeat': true"), 50, MOST_QUERIES, until);
}

void noise_unjoined_spectator(test_server *test, double until) {
    query(test_server_connect_as(test, "spectator", "pest", BIG_SCENE_WORLD), 1000, 1000, until);
}

// Leaves the hello to go with the next request, so that a refusal is no failure.
static wire *open_as(test_server *test, const char *role) {
    wire *client = test_server_open(test, 0);
    wire_queue(client, "'hello': {'protocolVersion': 1, 'token': '%s'}",
               token_for(role, "pest", BIG_SCENE_WORLD).text);
    return client;
}

// Returns false once the server has closed the connection.
static bool discard_input(const wire *client) {
    char bytes[64 << 10];
    ssize_t size;
    do
        size = recv(client->fd, bytes, sizeof bytes, MSG_DONTWAIT);
    while (size > 0);
    return size < 0 && errno == EAGAIN;
}

// An area gives each its own feed, and this one holds the whole world.
void noise_many_connections(test_server *test, double until) {
    wire *feeds[50];
    for (size_t i = 0; i < COUNT_OF(feeds); i++) {
        feeds[i] = open_as(test, "spectator");
        wire_send(feeds[i], "'join': {'interest': {'area': {'center': {}, 'width': 999, 'height': 999}}}");
    }
    int open = 0;
    for (; usage_now() < until; usage_wait(0.005)) {
        open = 0;
        for (size_t i = 0; i < COUNT_OF(feeds); i++)
            open += discard_input(feeds[i]);
    }
    report_at_least("feeds let in, of 50", open, 1);
}

// Reads all that has been sent to a backend so far. Returns false if it has been dropped.
static bool catch_up(wire *backend) {
    return wire_answer(backend, wire_send(backend, IN_WORLD "'ping': {}"))->kind_case ==
           PB_SERVER_MESSAGE_KIND_REPLY;
}

void noise_message_flood(test_server *test, double until) {
    enum { MOST_ROUNDS = 500, MESSAGES = 1500, KILOBYTE_IN_BASE64 = 1364 };
    wire_ask(test->backend, IN_WORLD "'subscribe': {'topics': ['messages']}");
    wire flood = {.fd = -1};
    for (int i = 0; i < MESSAGES; i++)
        wire_queue(&flood, "'tellBackend': {'data': '%0*d'}", KILOBYTE_IN_BASE64, 0);
    bool connected = true;
    for (int round = 0; connected && round < MOST_ROUNDS && usage_now() < until; round++) {
        wire *player = open_as(test, "player");
        wire_answer(player, wire_send(player, "'join': {'takeSeat': true}"));
        send(player->fd, flood.out.data, flood.out.size, MSG_NOSIGNAL);
        usage_wait(0.02);
        connected = catch_up(test->backend);
        wire_close(player);
    }
    wire_close(&flood);
    report_at_least("MiB of messages that reached the backend", (double)test->backend->bytes_read / (1 << 20),
                    1);
    report_at_most("backends dropped", !connected, 0);
}

// Each command fails when its tick comes, in an event of over a hundred bytes.
void noise_event_burst(test_server *test, double until) {
    enum { COMMANDS = 35000, AT_ONCE = 500 };
    (void)until;
    wire *backend = test->backend;
    wire_ask(backend, IN_WORLD "'pause': {}");
    uintmax_t due = wire_ask(backend, IN_WORLD "'ping': {}")->tick + 2;
    for (int i = 1; i <= COMMANDS; i++) {
        wire_queue(backend, IN_WORLD "'atTick': %ju, 'destroyBody': {'body': 'x%063d'}", due, 0);
        if (i % AT_ONCE == 0)
            catch_up(backend);
    }
    size_t before = backend->bytes_read;
    double cpu = usage_seconds(test->server.process.pid);
    const pb_server_message *end = wire_answer(backend, wire_send(backend, IN_WORLD "'step': {'ticks': 2}"));
    report_figure("server's CPU until they are read, ms",
                  1000 * (usage_seconds(test->server.process.pid) - cpu));
    report_at_least("MiB of events in the tick", (double)(backend->bytes_read - before) / (1 << 20), 4);
    report_at_most("backends dropped", end->kind_case != PB_SERVER_MESSAGE_KIND_REPLY, 0);
}

// It ends with the server.
void noise_long_step(test_server *test, double until) {
    uint64_t before = wire_ask(test->backend, IN_WORLD "'pause': {}")->tick;
    wire_send(test_server_connect(test), IN_WORLD "'step': {'ticks': 1000000}");
    usage_wait(until - usage_now());
    report_at_least("ticks stepped", (double)(wire_ask(test->backend, IN_WORLD "'ping': {}")->tick - before),
                    2);
}

void noise_silent_sockets(test_server *test, double until) {
    for (int i = 0; i < 300; i++)
        test_server_open(test, 0);
    int unhealthy = 0;
    for (; usage_now() < until; usage_wait(0.25))
        unhealthy += !strstr(scrape_fetch(test, "GET /healthz HTTP/1.1\r\n"), "200 OK");
    report_at_most("failures of /healthz", unhealthy, 0);
}
