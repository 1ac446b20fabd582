// A server's life under Agones.

#include "agones_server.h"
#include "freeze.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNAVAILABLE                                                                                          \
    "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 33\r\n\r\n{\"code\":14,\"message\":\"not ready\"}"

static void expect_worlds(agones_server *test, const char *worlds) {
    assert_matches(wire_ask(&test->backend, "'listWorlds': {}")->world_list, "'worlds': [%s]", worlds);
}

static void start_match(agones_server *test, const char *const arguments[]) {
    agones_server_start_ready(test, arguments);
    sidecar_allocate(&test->sidecar, "'detent/scene': 'arena'");
    agones_server_await_log(test, "world \"arena\" created");
}

// Whatever the server meant to send on what it had heard, it has sent by the end of this.
static void let_beats_pass(agones_server *test, int count) {
    while (count-- > 0)
        sidecar_drop_stream(&test->sidecar);
}

static void a_match_runs_from_allocation_to_shutdown(void **state) {
    agones_server *test = *state;
    agones_server_start_ready(test, NULL);
    sidecar_await(&test->sidecar, ROUTE_HEALTH);
    assert_int_equal(wire_ask(&test->backend, "'listWorlds': {}")->world_list->n_worlds, 0);

    sidecar_allocate(&test->sidecar,
                     "'detent/scene': 'arena', 'detent/world': 'final', 'detent/empty-timeout': '2'");
    agones_server_await_log(test, "world \"final\" created");
    wire_ask(&test->backend, "'world': 'final', 'join': {'takeSeat': true}");
    wire_await(&test->backend, "'snapshot': {}");
    let_beats_pass(test, 2);
    assert_int_equal(test->sidecar.requests[ROUTE_SHUTDOWN], 0);
    wire_ask(&test->backend, "'leave': {}");
    agones_server_expect_shutdown(test, "having stood empty for 2 s");
    assert_int_equal(test->sidecar.requests[ROUTE_READY], 1);
}

static void a_scene_may_be_a_file_which_names_the_world(void **state) {
    agones_server *test = *state;
    scratch scene = scratch_create("pit.json", "{\"tickRate\": 30}");
    agones_server_start_ready(test, NULL);
    sidecar_allocate(&test->sidecar, "'detent/scene': '%s', 'detent/world': ''", scene.path);
    agones_server_await_log(test, "created for the allocation");
    expect_worlds(test, "{'name': 'pit', 'tickRate': 30}");
    scratch_remove(&scene);
}

static void expect_refusal(const char *annotations, const char *logged) {
    void *test;
    agones_server_setup(&test);
    // This world would never end, and must not keep the server.
    agones_server_start_ready(test, ARGS("--scene", "empty", "--workers", "1"));
    sidecar_allocate(&((agones_server *)test)->sidecar, "%s", annotations);
    agones_server_expect_shutdown(test, logged);
    agones_server_teardown(&test);
}

static void a_bad_annotation_is_named_and_frees_the_server(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'detent/scene': 'areena'", "detent/scene: there is no built-in scene named \"areena\""},
        {"'detent/scene': '-'", "no built-in scene named \"-\""},
        {"'detent/scene': 'a\\nforged'", "named \"a?forged\""},
        {"'detent/scene': 'arena\\u0000x'", "detent/scene: must be text"},
        {"'detent/scene': 'levels/secret'", "detent/scene: must be a built-in scene or a .json file"},
        {"'detent/scene': 'missing.json'", "detent/scene: missing.json: No such file"},
        {"'detent/scenes': 'arena'", "detent/scenes: is not known; there are: detent/scene,"},
        {"'detent/world': 'final'", "detent/world: needs detent/scene"},
        {"'detent/scene': 'arena', 'detent/world': 'a\\tb'", "detent/world: must be UTF-8 text"},
        {"'detent/empty-timeout': '1m'", "detent/empty-timeout: must be a number of seconds, got \"1m\""},
        {"'detent/empty-timeout': '0'", "detent/empty-timeout: must be 0.1 to 1000000 seconds, got 0"},
        {"'detent/empty-timeout': 'nan'", "seconds, got nan"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(cases[i][0], cases[i][1]);

    scratch scene = scratch_create("pit.json", "{\n\"tickRate\": -1}");
    char annotation[512];
    snprintf(annotation, sizeof annotation, "'detent/scene': '%s'", scene.path);
    expect_refusal(annotation, "pit.json:2:");
    assert_int_equal(unlink(scene.path), 0);
    assert_int_equal(mkfifo(scene.path, 0600), 0);
    expect_refusal(annotation, "pit.json: not a regular file");
    scratch_remove(&scene);
}

static void with_no_scene_a_backend_creates_the_matches(void **state) {
    agones_server *test = *state;
    agones_server_start_ready(test, NULL);
    wire_ask(&test->backend, "'world': 'warm-up', 'createWorld': {'builtinScene': 'empty'}");
    wire_ask(&test->backend, "'world': 'warm-up', 'destroyWorld': {}");
    let_beats_pass(test, 1);
    sidecar_allocate(&test->sidecar, "'mode': 'ranked'");
    agones_server_await_log(test, "a backend has 60 s");
    wire_ask(&test->backend, "'world': 'one', 'createWorld': {'builtinScene': 'empty'}");
    wire_ask(&test->backend, "'world': 'two', 'createWorld': {'builtinScene': 'empty'}");
    wire_ask(&test->backend, "'world': 'one', 'destroyWorld': {}");
    let_beats_pass(test, 2);
    assert_int_equal(test->sidecar.requests[ROUTE_SHUTDOWN], 0);
    wire_ask(&test->backend, "'world': 'two', 'destroyWorld': {}");
    agones_server_expect_shutdown(test, "its last match has ended");
}

static void an_allocation_that_nobody_uses_is_given_up(void **state) {
    agones_server *test = *state;
    agones_server_start_ready(test, NULL);
    sidecar_allocate(&test->sidecar, "'detent/empty-timeout': '0.1'");
    agones_server_expect_shutdown(test, "no world was created in time");
}

static void each_allocation_starts_one_match_and_a_bad_one_spares_the_others(void **state) {
    agones_server *test = *state;
    start_match(test, NULL);
    sidecar_allocate(&test->sidecar, "'detent/world': 'second'");
    agones_server_await_log(test, "world \"second\" created");
    wire_ask(&test->backend, "'world': 'second', 'destroyWorld': {}");
    sidecar_set_state(&test->sidecar, "Allocated");
    sidecar_allocate(&test->sidecar, "'detent/scene': 'areena', 'detent/world': 'third'");
    agones_server_await_log(test, "cannot start the allocation's match");
    let_beats_pass(test, 2);
    expect_worlds(test, "{'name': 'arena'}");
    assert_int_equal(test->sidecar.requests[ROUTE_SHUTDOWN], 0);
}

static void the_server_serves_and_retries_until_the_sidecar_is_up(void **state) {
    agones_server *test = *state;
    agones_server_start(test, NULL);
    agones_server_await_log(test, "will be tried again: connection refused");
    wire_ask(&test->backend, "'ping': {}");
    sidecar_listen(&test->sidecar);
    sidecar_await(&test->sidecar, ROUTE_READY);
    sidecar_await(&test->sidecar, ROUTE_HEALTH);
}

static void a_call_that_fails_is_made_again(void **state) {
    agones_server *test = *state;
    sidecar *side = &test->sidecar;
    side->answers[ROUTE_WATCH] = "SSH-2.0\r\n";
    side->answers[ROUTE_READY] = side->answers[ROUTE_SHUTDOWN] = UNAVAILABLE;
    side->answers[ROUTE_HEALTH] = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{";
    sidecar_listen(side);
    agones_server_start(test, NULL);
    sidecar_await(side, ROUTE_HEALTH);
    sidecar_await(side, ROUTE_HEALTH);
    agones_server_await_log(test, "the response is not HTTP");
    agones_server_await_log(test, "the connection closed early");
    assert_int_equal(side->requests[ROUTE_READY], 0);

    side->answers[ROUTE_WATCH] = NULL;
    sidecar_await(side, ROUTE_READY);
    side->answers[ROUTE_READY] = NULL;
    sidecar_await(side, ROUTE_READY);
    sidecar_allocate(side, "'detent/scene': 'arena', 'detent/empty-timeout': '0.1'");
    sidecar_await(side, ROUTE_SHUTDOWN);
    side->answers[ROUTE_SHUTDOWN] = NULL;
    agones_server_expect_shutdown(test, "the status is 503");
}

static void a_call_that_hangs_is_given_up_and_so_is_a_shutdown(void **state) {
    agones_server *test = *state;
    start_match(test, NULL);
    struct pollfd unanswered = {.fd = test->sidecar.listener, .events = POLLIN};
    assert_int_equal(poll(&unanswered, 1, PATIENCE_MS), 1);
    wire_ask(&test->backend, "'world': 'arena', 'destroyWorld': {}");
    outcome result = agones_server_finish(test);
    assert_contains(result.err, "there was no answer in time");
    assert_contains(result.err, "Agones has not confirmed the shutdown");
    outcome_free(&result);
}

static void a_broken_stream_is_opened_again_and_misses_no_allocation(void **state) {
    agones_server *test = *state;
    sidecar *side = &test->sidecar;
    agones_server_start_ready(test, NULL);
    static const char *const breaks[] = {"{\"error\":{\"code\":14,\"message\":\"EOF\"}}\n", "[{\n", ""};
    for (size_t i = 0; i < COUNT_OF(breaks); i++) {
        sidecar_send_chunk(side, breaks[i], strlen(breaks[i]));
        sidecar_await(side, ROUTE_WATCH);
    }
    agones_server_await_log(test, "expected the game server, got: {\"error\"");
    agones_server_await_log(test, "the stream ended");

    enum { ENDLESS = 5 << 20, MOST_ANNOTATIONS = 256 << 10 };
    char *endless = alloc(ENDLESS);
    sidecar_send_chunk(side, endless, ENDLESS);
    free(endless);
    agones_server_await_log(test, "too long");
    sidecar_allocate(side, "'detent/scene': 'arena', 'notes': '%*s'", MOST_ANNOTATIONS, "");
    sidecar_await(side, ROUTE_WATCH);
    agones_server_await_log(test, "world \"arena\" created");
    assert_int_equal(side->requests[ROUTE_READY], 1);
}

static void a_sidecar_that_restarts_is_told_again_what_it_had_not_recorded(void **state) {
    agones_server *test = *state;
    sidecar *side = &test->sidecar;
    side->forgetful = true;
    agones_server_start_ready(test, NULL);
    sidecar_await(side, ROUTE_HEALTH);
    sidecar_await(side, ROUTE_HEALTH);
    assert_int_equal(side->requests[ROUTE_READY], 1);
    sidecar_drop_stream(side);
    sidecar_await(side, ROUTE_READY);

    // Until the shutdown is recorded the server stays, but takes no world.
    sidecar_allocate(side, "'detent/empty-timeout': '0.1'");
    sidecar_await(side, ROUTE_SHUTDOWN);
    wire_refused(&test->backend, "'createWorld': {'builtinScene': 'empty'}", "shuttingDown", "");
    side->forgetful = false;
    sidecar_drop_stream(side);
    agones_server_expect_shutdown(test, "Agones has the server as Shutdown");
}

static void a_ready_whose_answer_was_lost_cannot_undo_an_allocation(void **state) {
    agones_server *test = *state;
    test->sidecar.answers[ROUTE_READY] = "";
    start_match(test, NULL);
    sidecar_catch_up(&test->sidecar);
    unsigned before = test->sidecar.requests[ROUTE_READY];
    let_beats_pass(test, 3);
    assert_int_equal(test->sidecar.requests[ROUTE_READY], before);
}

// Ends the match, after checking that it is the only one and that the server has never reported ready again.
static void expect_only_match(agones_server *test, const char *logged, const char *world, unsigned readies) {
    let_beats_pass(test, 3);
    agones_server_await_log(test, logged);
    expect_worlds(test, world);
    wire_ask(&test->backend, "'world': 'arena', 'destroyWorld': {}");
    agones_server_expect_shutdown(test, "its last match has ended");
    assert_int_equal(test->sidecar.requests[ROUTE_READY], readies);
}

static void a_server_that_restarts_allocated_starts_the_match_and_is_not_ready(void **state) {
    agones_server *test = *state;
    sidecar_allocate(&test->sidecar, "'detent/scene': 'track', 'detent/world': 'arena'");
    sidecar_listen(&test->sidecar);
    agones_server_start(test, NULL);
    expect_only_match(test, "world \"arena\" created for the allocation, from track", "{'name': 'arena'}", 0);
}

static void a_server_that_is_killed_in_a_match_goes_on_with_it(void **state) {
    agones_server *test = *state;
    scratch volume = scratch_create_folder();
    start_match(test, ARGS("--data-dir", volume.path));
    // Files are written in order, so the match is on the disk before this is.
    wire_ask(&test->backend, "'world': 'later', 'createWorld': {'builtinScene': 'empty'}");
    wire_ask(&test->backend, "'world': 'later', 'destroyWorld': {}");
    agones_server_kill(test);

    agones_server_start(test, ARGS("--data-dir", volume.path));
    sidecar_await(&test->sidecar, ROUTE_WATCH);
    expect_only_match(test, "world \"arena\" is running already", "{'name': 'arena', 'restores': 1}", 1);
    scratch_remove_folder(&volume);
}

static void health_is_withheld_while_a_worker_does_not_tick(void **state) {
    agones_server *test = *state;
    agones_server_start_ready(test, ARGS("--workers", "2"));
    sidecar_await(&test->sidecar, ROUTE_HEALTH);
    sidecar_await(&test->sidecar, ROUTE_HEALTH);
    pid_t worker = freeze_thread(&test->server.process, "worker-1");
    agones_server_await_log(test, "withholding health");
    let_beats_pass(test, 1);
    unsigned before = test->sidecar.requests[ROUTE_HEALTH];
    let_beats_pass(test, 6); // Health is due at every fourth or fifth.
    unsigned after = test->sidecar.requests[ROUTE_HEALTH];
    freeze_end(worker);
    assert_int_equal(after, before);
    sidecar_await(&test->sidecar, ROUTE_HEALTH);
}

static void a_draining_server_stays_healthy_until_its_match_ends(void **state) {
    agones_server *test = *state;
    start_match(test, ARGS("--drain-timeout", "3600"));
    test->sidecar.forgetful = true; // as it is of a game server that is being deleted
    child_signal(&test->server.process, SIGTERM);
    agones_server_await_log(test, "draining");
    sidecar_catch_up(&test->sidecar);
    sidecar_await(&test->sidecar, ROUTE_HEALTH);
    assert_int_equal(test->sidecar.requests[ROUTE_SHUTDOWN], 0);
    wire_ask(&test->backend, "'world': 'arena', 'destroyWorld': {}");
    agones_server_expect_shutdown(test, "it was told to stop");
}

// Agones allocates only servers that are Ready or Allocated.
static void a_draining_server_is_reserved_and_an_allocation_that_crosses_does_not_end_it(void **state) {
    agones_server *test = *state;
    sidecar *side = &test->sidecar;
    agones_server_start_ready(test, ARGS("--drain-timeout", "3600", "--scene", "empty"));
    child_signal(&test->server.process, SIGTERM);
    sidecar_await(side, ROUTE_RESERVE);
    agones_server_await_log(test, "Agones has the server as Reserved");

    sidecar_allocate(side, "'detent/scene': 'arena'");
    sidecar_await(side, ROUTE_RESERVE);
    let_beats_pass(test, 2);
    assert_int_equal(side->requests[ROUTE_SHUTDOWN], 0);
    expect_worlds(test, "{'name': 'empty'}");
    wire_ask(&test->backend, "'world': 'empty', 'destroyWorld': {}");
    agones_server_expect_shutdown(test, "it came as the server began to drain");
}

static void a_server_that_drains_in_a_match_asks_until_it_is_reserved(void **state) {
    agones_server *test = *state;
    start_match(test, ARGS("--drain-timeout", "3600"));
    test->sidecar.answers[ROUTE_RESERVE] = UNAVAILABLE;
    child_signal(&test->server.process, SIGTERM);
    sidecar_await(&test->sidecar, ROUTE_RESERVE);
    test->sidecar.answers[ROUTE_RESERVE] = NULL;
    sidecar_await(&test->sidecar, ROUTE_RESERVE);
    agones_server_await_log(test, "Agones has the server as Reserved");
    wire_ask(&test->backend, "'world': 'arena', 'destroyWorld': {}");
    agones_server_expect_shutdown(test, "it was told to stop");
}

static void a_drain_that_runs_out_of_time_tells_agones_too(void **state) {
    agones_server *test = *state;
    start_match(test, ARGS("--drain-timeout", "0.1"));
    child_signal(&test->server.process, SIGTERM);
    agones_server_expect_shutdown(test, "run out of time");
}

static void a_draining_server_is_never_ready(void **state) {
    agones_server *test = *state;
    agones_server_start(test, ARGS("--drain-timeout", "3600", "--scene", "empty"));
    child_signal(&test->server.process, SIGTERM);
    agones_server_await_log(test, "draining");
    sidecar_listen(&test->sidecar);
    let_beats_pass(test, 3);
    assert_int_equal(test->sidecar.requests[ROUTE_READY], 0);
}

static void sigterm_does_not_wait_for_a_sidecar_that_never_came(void **state) {
    agones_server *test = *state;
    agones_server_start(test, NULL);
    child_signal(&test->server.process, SIGTERM);
    outcome result = agones_server_finish(test);
    assert_null(strstr(result.err, "asking Agones"));
    outcome_free(&result);
}

static void a_port_that_is_no_port_is_refused(void **state) {
    (void)state;
    static const char *const ports[] = {"0", "65536", "-1", "http"};
    for (size_t i = 0; i < COUNT_OF(ports); i++) {
        setenv("AGONES_SDK_HTTP_PORT", ports[i], true);
        outcome result = child_run(ARGS(DETENTD_PATH, "--listen", "127.0.0.1:0"), NULL);
        outcome_expect(&result, 2);
        assert_contains(result.err, "AGONES_SDK_HTTP_PORT: must be a port from 1 to 65535");
        outcome_free(&result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AGONES_TEST(a_match_runs_from_allocation_to_shutdown),
        AGONES_TEST(a_scene_may_be_a_file_which_names_the_world),
        cmocka_unit_test(a_bad_annotation_is_named_and_frees_the_server),
        AGONES_TEST(with_no_scene_a_backend_creates_the_matches),
        AGONES_TEST(an_allocation_that_nobody_uses_is_given_up),
        AGONES_TEST(each_allocation_starts_one_match_and_a_bad_one_spares_the_others),
        AGONES_TEST(the_server_serves_and_retries_until_the_sidecar_is_up),
        AGONES_TEST(a_call_that_fails_is_made_again),
        AGONES_TEST(a_call_that_hangs_is_given_up_and_so_is_a_shutdown),
        AGONES_TEST(a_broken_stream_is_opened_again_and_misses_no_allocation),
        AGONES_TEST(a_sidecar_that_restarts_is_told_again_what_it_had_not_recorded),
        AGONES_TEST(a_ready_whose_answer_was_lost_cannot_undo_an_allocation),
        AGONES_TEST(a_server_that_restarts_allocated_starts_the_match_and_is_not_ready),
        AGONES_TEST(a_server_that_is_killed_in_a_match_goes_on_with_it),
        AGONES_TEST(health_is_withheld_while_a_worker_does_not_tick),
        AGONES_TEST(a_draining_server_stays_healthy_until_its_match_ends),
        AGONES_TEST(a_draining_server_is_reserved_and_an_allocation_that_crosses_does_not_end_it),
        AGONES_TEST(a_server_that_drains_in_a_match_asks_until_it_is_reserved),
        AGONES_TEST(a_drain_that_runs_out_of_time_tells_agones_too),
        AGONES_TEST(a_draining_server_is_never_ready),
        AGONES_TEST(sigterm_does_not_wait_for_a_sidecar_that_never_came),
        AGONES_TEST(a_port_that_is_no_port_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
