// A client that is on a worker already can ask for a new world before that worker has started it. The server
// runs in this process, so that the test can choose that order.

#include "durable_server.h"
#include "scenes.h"
#include "server.h"
#include "session_loop.h"
#include "tcp.h"

#include <fcntl.h>

static void open_server(server *host, const char *data_dir) {
    enum { AMPLE = 1 << 20 };
    server_options options = {.workers = 1,
                              .data_dir = data_dir,
                              .record = true,
                              .record_quota = AMPLE,
                              .checkpoint_interval_ms = AMPLE,
                              .handshake_timeout_ms = AMPLE,
                              .frame_timeout_ms = AMPLE,
                              .idle_timeout_ms = AMPLE,
                              .max_connections = 1,
                              .max_worlds = 1,
                              .max_step = 1,
                              .max_frame = AMPLE,
                              .max_player_frame = AMPLE,
                              .max_queued = AMPLE,
                              .max_rate = AMPLE,
                              .world_limits = sim_default_limits};
    fault why;
    assert_true(endpoint_resolve("127.0.0.1:0", &options.address, &why));
    assert_true(server_open(host, &options, NULL, &why));
}

static void a_recording_has_the_commands_of_a_client_that_came_before_its_world_started(void **state) {
    durable_server *test = *state;
    server host;
    fault why;
    open_server(&host, durable_server_path(test, ""));
    room_plan plan = {.name = "yard", .world = scenes_build("empty", &sim_default_limits, &why)};
    sim_set_paused(plan.world, true);
    assert_non_null(directory_add(&host.worlds, plan, INFINITY, &test->memory, &why));

    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    assert_int_equal(fcntl(ends[0], F_SETFL, O_NONBLOCK), 0);
    wire client = {.fd = ends[1]};
    wire_queue(&client, "'hello': {'protocolVersion': 1}");
    wire_queue(&client, "'world': 'yard', 'join': {}");
    uint32_t spawn = wire_send(&client, "'spawn': {'shapes': [{'circle': {'radius': 1}}]}");

    // The worker serves its sockets for as long as they have work, and only then what was posted to it.
    worker *home = &host.context.workers[0];
    session_open(&host.worlds, home, tcp_accept(ends[0]));
    conn_receive(&LIST_FIRST(&home->sessions)->conn);
    while (!TAILQ_EMPTY(&home->loop.deferred))
        loop_run_deferred(&home->loop);
    assert_true(server_start(&host, &why));

    wire_reply(&client, spawn);
    const pb_reply *stepped = wire_ask(&client, "'step': {}");
    assert_true(server_close(&host));
    outcome result = durable_server_replay(test, durable_server_recording(test, "yard"), ARGS("--hash"), 0);
    assert_contains(result.out, stepped->stepped->state_hash);
    outcome_free(&result);
    wire_close(&client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DURABLE_TEST(a_recording_has_the_commands_of_a_client_that_came_before_its_world_started),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
