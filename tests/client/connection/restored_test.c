// libdetent and `detent` while their server is restarted on the same port and data folder.

#include "alloc.h"
#include "cli.h"
#include "scratch.h"
#include "test_client.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>

static const detent_route in_yard = {.world = "yard"};

// The server makes checkpoints only as it starts and stops, so a crash takes the yard back to its start.
typedef struct {
    server_process server;
    scratch folder;
    detent_client *backend;
    detent_client *client; // a player in the red seat
    const detent_world *world;
} fixture;

static void start_server(fixture *test, const char *address) {
    server_process_start(&test->server,
                         ARGS("--listen", address, "--data-dir", test->folder.path, "--workers", "1",
                              "--checkpoint-interval", "3600", "--grace", "600"));
    test->backend = detent_connect(&(detent_options){.address = test->server.address});
}

static void stop_server(fixture *test, int signal_number) {
    detent_close(test->backend);
    child_signal(&test->server.process, signal_number);
    outcome result = child_finish(&test->server.process);
    outcome_expect(&result, signal_number == SIGKILL ? 128 + SIGKILL : 0);
    outcome_free(&result);
}

static void restart(fixture *test, int signal_number) {
    server_process old = test->server;
    stop_server(test, signal_number);
    start_server(test, old.address);
}

static int start_fixture(void **state) {
    fixture *test = *state = alloc(sizeof *test);
    test->folder = scratch_create_folder();
    start_server(test, "127.0.0.1:0");
    test_client_create_yard(test->backend);
    test->client = detent_connect(
        &(detent_options){.address = test->server.address, .reconnect = true, .interpolate = true});
    reply_to(test->client, detent_join(test->client, "yard", &(detent_join_options){.take_seat = true}));
    test->world = detent_world_of(test->client);
    return 0;
}

static int stop_fixture(void **state) {
    fixture *test = *state;
    detent_close(test->client);
    stop_server(test, SIGTERM);
    scratch_remove_folder(&test->folder);
    free(test);
    return 0;
}

// Returns whether the player has its place back.
static bool await_return(const fixture *test, uint32_t restores, uint64_t restored_tick) {
    const detent_message *news = next_of_kind(test->client, DETENT_MESSAGE_WORLD_RESTORED);
    assert_int_equal(news->tick, restored_tick);
    assert_int_equal(news->worlds[0].restores, restores);
    assert_int_equal(test->world->restores, restores);
    assert_int_equal(test->world->restored_tick, restored_tick);
    const detent_message *back = next_of_kind(test->client, DETENT_MESSAGE_RECONNECTED);
    require(!back->error, "%s", back->error->text);
    return back->resumed;
}

static void step(const fixture *test, uint32_t ticks) {
    uint64_t tick = reply_to(test->backend, detent_step(test->backend, "yard", ticks))->tick;
    assert_non_null(detent_wait_tick(test->client, tick, PATIENCE_MS));
}

static void run_at(const fixture *test, double speed) {
    detent_target_velocity run = {.velocity = {speed, 0}};
    detent_request input = detent_send_input(test->client, &(detent_input){.velocity = &run}, NULL);
    while (test->world->last_input != input) {
        const detent_message *message = detent_poll(test->client, PATIENCE_MS);
        require(message && !message->error, "%s",
                (message ? message->error : detent_last_error(test->client))->text);
    }
}

static void a_player_resumes_where_a_stopped_server_left_off(void **state) {
    fixture *test = *state;
    uint64_t player = test->world->player;
    run_at(test, 2);
    step(test, 60);
    double x = detent_body_by_id(test->client, RED)->position.x;
    assert_true(x > 1);

    restart(test, SIGTERM);
    assert_int_equal(next_of_kind(test->client, DETENT_MESSAGE_CONNECTION_LOST)->error->code,
                     DETENT_ERROR_SHUTTING_DOWN);
    assert_true(await_return(test, 1, 60));
    assert_int_equal(test->world->player, player);
    assert_int_equal(test->world->seat, RED);
    assert_int_equal(test->world->last_input, 0);
    assert_near(detent_body_by_id(test->client, RED)->position.x, x, 0);
    run_at(test, -2);
    step(test, 60);
    assert_near(detent_body_by_id(test->client, RED)->velocity.x, -2, 0.01);
}

static void after_a_crash_the_mirror_and_the_picture_go_back_with_the_world(void **state) {
    enum { AHEAD = 36000 }; // ticks: more than the server could catch up on while the test waits
    fixture *test = *state;
    detent_client *client = test->client;
    reply_to(test->backend, detent_resume(test->backend, &in_yard));
    restart(test, SIGTERM);
    uint64_t saved = next_of_kind(client, DETENT_MESSAGE_WORLD_RESTORED)->tick;
    next_of_kind(client, DETENT_MESSAGE_RECONNECTED);

    reply_to(test->backend, detent_pause(test->backend, &in_yard));
    reply_to(test->backend, detent_destroy_body(test->backend, (detent_ref){.id = BOX}, &in_yard));
    reply_to(test->backend,
             detent_spawn(test->backend, "{\"name\": \"later\", \"type\": \"static\"}", &in_yard));
    reply_to(test->backend,
             detent_teleport(test->backend,
                             &(detent_placement){.body.id = RED, .position = &(detent_vec2){-100, 10}},
                             &in_yard));
    step(test, AHEAD);
    reply_to(client,
             detent_set_interest(
                 client, &(detent_interest){.area = {.width = 500, .height = 500, .follow.name = "later"}}));
    reply_to(test->backend, detent_resume(test->backend, &in_yard));
    run_at(test, -1);
    assert_true(detent_render_tick(client) >= AHEAD);

    restart(test, SIGKILL);
    assert_true(await_return(test, 2, saved));
    assert_in_range(test->world->tick, saved, AHEAD - 1);
    assert_non_null(detent_body_by_id(client, BOX));
    assert_null(detent_body_by_name(client, "later"));
    assert_int_equal(test->world->last_input, 0);
    assert_near(detent_pose_at(client, detent_body_by_id(client, RED), detent_render_tick(client)).position.x,
                0, 0.01);

    run_at(test, 2);
    while (detent_body_by_id(client, RED)->velocity.x != 2)
        test_client_await_snapshot(&(test_client){.client = client});
    uint64_t moving_from = test->world->tick;
    double shown;
    while ((shown = detent_render_tick(client)) < (double)moving_from + 12 || !detent_read_clock(client))
        test_client_await_snapshot(&(test_client){.client = client});
    const detent_body *red = detent_body_by_id(client, RED);
    double behind = ((double)test->world->tick - shown) / 60; // s
    assert_true(behind >= 0);
    assert_near(detent_pose_at(client, red, shown).position.x, red->position.x - 2 * behind, 0.02);
    assert_in_range((uint64_t)detent_read_clock(client)->tick, moving_from, AHEAD - 1);
}

static void a_player_that_is_newer_than_the_checkpoint_joins_afresh(void **state) {
    fixture *test = *state;
    step(test, 60);
    restart(test, SIGKILL);
    assert_false(await_return(test, 1, 0));
    assert_int_equal(test->world->tick, 0);
    assert_int_equal(test->world->seat, RED);
    run_at(test, 1);
}

static void a_lost_connection_to_a_restored_world_is_no_new_restore(void **state) {
    fixture *test = *state;
    restart(test, SIGTERM);
    await_return(test, 1, 0);
    step(test, 10);
    assert_int_equal(shutdown(detent_fd(test->client), SHUT_RDWR), 0);
    next_of_kind(test->client, DETENT_MESSAGE_CONNECTION_LOST);
    next_of_kind(test->client, DETENT_MESSAGE_SNAPSHOT);
    const detent_message *next = detent_poll(test->client, PATIENCE_MS);
    assert_true(next && next->kind == DETENT_MESSAGE_RECONNECTED && next->resumed);
}

static void going_back_to_the_same_checkpoint_again_is_a_restore_too(void **state) {
    fixture *test = *state;
    detent_bytes saved = reply_to(test->backend, detent_save_world(test->backend, "yard"))->checkpoint;
    scratch file = scratch_create_bytes("yard.detsave", saved.data, saved.size);
    for (int i = 0; i < 2; i++) {
        step(test, 10);
        restart(test, SIGKILL); // The player does not poll, and so stays away until the yard is loaded.
        EXPECT(0, "destroyed", "destroy", "yard");
        EXPECT(0, "loaded yard at tick 0", "load", file.path);
        assert_true(await_return(test, 1, 0));
    }
    scratch_remove(&file);
}

static void watch_and_bots_fail_and_the_next_watch_tells_of_the_restore(void **state) {
    fixture *test = *state;
    step(test, 7);
    child watch, bots;
    cli_start(&watch, test->server.address, ARGS("watch", "yard"));
    child_read_line(&watch);
    cli_start(&bots, test->server.address, ARGS("bots", "--players", "1", "--seconds", "600"));
    const detent_message *list;
    do
        list = reply_to(test->backend, detent_list_worlds(test->backend));
    while (list->world_count < 2 || list->worlds[0].players == 0);

    restart(test, SIGTERM);
    cli_finish(&watch, 1, "shutting down");
    cli_finish(&bots, 1, "cannot destroy the bots' worlds");
    EXPECT(0, ", restored at tick 7\n", "watch", "yard", "--count", "1");
    EXPECT(0, "  1  no\n", "worlds");
    EXPECT(0, "  1  no\n", "top", "--count", "1", "--interval", "0.01");
}

static void a_world_is_recorded_if_its_creator_says_so(void **state) {
    fixture *test = *state;
    detent_create_options options = {.builtin_scene = "empty", .record = &(bool){true}};
    assert_true(
        reply_to(test->backend, detent_create_world(test->backend, "a", &options))->worlds->recording);
    EXPECT(0, "60 Hz, recording\n", "create", "b", "empty", "--record");
    EXPECT(0, "  0  yes\n", "worlds");

    char path[sizeof test->folder + 16];
    snprintf(path, sizeof path, "%s/b.detsave", test->folder.path);
    EXPECT(0, "saved b", "save", "b", path);
    EXPECT(0, "60 Hz, recording\n", "load", path, "c");
    EXPECT(0, "60 Hz\n", "load", path, "d", "--no-record");
}

#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, start_fixture, stop_fixture)

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_player_resumes_where_a_stopped_server_left_off),
        FIXTURE_TEST(after_a_crash_the_mirror_and_the_picture_go_back_with_the_world),
        FIXTURE_TEST(a_player_that_is_newer_than_the_checkpoint_joins_afresh),
        FIXTURE_TEST(a_lost_connection_to_a_restored_world_is_no_new_restore),
        FIXTURE_TEST(going_back_to_the_same_checkpoint_again_is_a_restore_too),
        FIXTURE_TEST(watch_and_bots_fail_and_the_next_watch_tells_of_the_restore),
        FIXTURE_TEST(a_world_is_recorded_if_its_creator_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
