// The relay between real sockets, as a library and as `detent relay`. No test sets an upper bound on a time.

#include "cli.h"
#include "mock_server.h"
#include "monotonic.h"
#include "server_process.h"
#include "test_relay.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    mock_server server;
    relay *network;
    int client;
} pair;

static int dial(const char *address) {
    struct sockaddr_in to = {.sin_family = AF_INET,
                             .sin_port = htons((uint16_t)strtol(strchr(address, ':') + 1, NULL, 10)),
                             .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(fd >= 0 && connect(fd, (struct sockaddr *)&to, sizeof to) == 0, "cannot connect to %s", address);
    return fd;
}

static pair pair_open(network_conditions conditions) {
    pair self = {.server = mock_server_reserve()};
    mock_server_listen(&self.server);
    self.network = test_relay_start(self.server.address, conditions);
    self.client = dial(relay_address(self.network));
    mock_server_accept(&self.server);
    return self;
}

static void pair_close(pair *self) {
    relay_stop(self->network);
    mock_server_close(&self->server);
    close(self->client);
}

// Returns the next byte, 0 at the end, or minus the error.
static int hear(int fd) {
    assert_int_equal(poll(&(struct pollfd){fd, POLLIN, 0}, 1, PATIENCE_MS), 1);
    char byte = 0;
    return recv(fd, &byte, 1, 0) < 0 ? -errno : byte;
}

static void say(int fd, char byte) {
    assert_int_equal(send(fd, &byte, 1, MSG_NOSIGNAL), 1);
}

static void exchange(int client, int server) {
    say(client, 'q');
    assert_int_equal(hear(server), 'q');
    say(server, 'a');
    assert_int_equal(hear(client), 'a');
}

static void a_round_trip_takes_at_least_the_delay_less_the_jitter(void **state) {
    (void)state;
    pair test = pair_open((network_conditions){.delay = 0.03, .jitter = 0.005});
    for (int i = 0; i < 5; i++) {
        double start = monotonic_now();
        exchange(test.client, test.server.peer);
        assert_true(monotonic_now() - start >= 0.025);
    }
    pair_close(&test);
}

static void a_half_close_follows_its_bytes_and_leaves_the_other_way_open(void **state) {
    (void)state;
    pair test = pair_open((network_conditions){.delay = 0.02});
    say(test.client, 'q');
    shutdown(test.client, SHUT_WR);
    assert_int_equal(hear(test.server.peer), 'q');
    assert_int_equal(hear(test.server.peer), 0);
    say(test.server.peer, 'a');
    mock_server_hang_up(&test.server);
    assert_int_equal(hear(test.client), 'a');
    assert_int_equal(hear(test.client), 0);
    pair_close(&test);
}

static void a_reset_follows_its_bytes(void **state) {
    (void)state;
    pair test = pair_open((network_conditions){.delay = 0.02});
    exchange(test.client, test.server.peer);
    say(test.server.peer, 'z');
    setsockopt(test.server.peer, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
               sizeof(struct linger));
    mock_server_hang_up(&test.server);
    assert_int_equal(hear(test.client), 'z');
    assert_int_equal(hear(test.client), -ECONNRESET);
    pair_close(&test);
}

static void a_client_is_closed_if_the_server_is_not_there(void **state) {
    (void)state;
    mock_server absent = mock_server_reserve();
    relay *network = test_relay_start(absent.address, (network_conditions){0});
    int client = dial(relay_address(network));
    assert_int_equal(hear(client), 0);
    close(client);
    relay_stop(network);
    mock_server_close(&absent);
}

// The sender goes on until it is held up, and only then does the receiver read.
static void a_flood_is_held_back_and_arrives_whole(void **state) {
    (void)state;
    enum { PERIOD = 251, PIECE = 256 * PERIOD, FAR_TOO_MUCH = 256 << 20 };
    static uint8_t pattern[PIECE + PERIOD], got[PIECE];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (uint8_t)(i % PERIOD);
    pair test = pair_open((network_conditions){.delay = 0.004, .jitter = 0.002});
    size_t sent = 0, received = 0;
    while (poll(&(struct pollfd){test.client, POLLOUT, 0}, 1, 100) == 1) {
        ssize_t size = send(test.client, pattern + sent % PERIOD, PIECE, MSG_DONTWAIT);
        assert_true(size > 0 && sent < FAR_TOO_MUCH);
        sent += (size_t)size;
    }
    shutdown(test.client, SHUT_WR);
    for (ssize_t size; (size = recv(test.server.peer, got, sizeof got, 0)) > 0; received += (size_t)size)
        assert_memory_equal(got, pattern + received % PERIOD, (size_t)size);
    assert_int_equal(received, sent);
    pair_close(&test);
}

static void the_program_delays_stalls_on_a_signal_and_ends_on_another(void **state) {
    (void)state;
    server_process server;
    server_process_start(&server, NULL);
    child process;
    cli_start(&process, server.address,
              ARGS("relay", "--listen", "127.0.0.1:0", "--delay", "40", "--stall", "150", "--json"));
    json_t *listening = parse_json(child_read_line(&process));
    const char *address = string_at(listening, "address");
    int client = dial(address);
    json_t *pong = cli_json(address, ARGS("ping")); // So the relay has accepted `client` too.
    assert_true(number_at(pong, "roundTripMs") >= 40);

    double start = monotonic_now();
    child_signal(&process, SIGUSR1);
    assert_contains(child_read_line(&process), "\"stallMs\": 150");
    dprintf(client, "GET /healthz HTTP/1.1\r\nHost: %s\r\n\r\n", address);
    assert_int_equal(hear(client), 'H');
    assert_true(monotonic_now() - start >= 0.15);

    cli_expect(server.address, ARGS("relay", "--listen", address), 1, "Address already in use");
    cli_expect(server.address, ARGS("relay", "--listen", "7421"), 2, "must be HOST:PORT");
    cli_expect(server.address, ARGS("relay", "--jitter", "10"), 2, "--jitter: must be at most --delay");
    cli_expect(server.address, ARGS("relay", "--stall-every", "1e-9"), 2, "must be at least 0.001");
    child_signal(&process, SIGTERM);
    cli_finish(&process, 0, "");
    close(client);
    json_decref(pong);
    json_decref(listening);
    server_process_stop(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_trip_takes_at_least_the_delay_less_the_jitter),
        cmocka_unit_test(a_half_close_follows_its_bytes_and_leaves_the_other_way_open),
        cmocka_unit_test(a_reset_follows_its_bytes),
        cmocka_unit_test(a_client_is_closed_if_the_server_is_not_there),
        cmocka_unit_test(a_flood_is_held_back_and_arrives_whole),
        cmocka_unit_test(the_program_delays_stalls_on_a_signal_and_ends_on_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
