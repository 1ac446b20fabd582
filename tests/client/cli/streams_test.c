// The verbs of `detent` that read or write a stream: watch, send and play.

#include "cli.h"
#include "scratch.h"
#include "test_client.h"

#include <signal.h>

#define PUSH "{\"applyImpulse\": {\"body\": \"box\", \"impulse\": {\"x\": 0.001}}}\n"

static void start_watching(child *watch, const test_client *test) {
    cli_start(watch, test->server.address, ARGS("watch", "yard", "--json"));
    assert_contains(child_read_line(watch), "{\"tick\": 0, ");
}

static void watch_prints_the_whole_state_at_joining_and_stops_at_its_count(void **state) {
    test_client *test = *state;
    json_t *line = cli_json(test->server.address, ARGS("watch", "yard", "--count", "1"));
    assert_int_equal(json_array_size(json_at(line, "bodies")), YARD_BODIES);
    assert_string_equal(string_at(line, "bodies.0.name"), "floor");
    assert_near(number_at(line, "bodies.1.angularVelocity"), 0, 0);
    assert_int_equal(json_array_size(json_at(line, "events")), 0);
    json_decref(line);

    reply_to(test->client, detent_resume(test->client, NULL));
    child watch;
    cli_start(&watch, test->server.address, ARGS("watch", "yard", "--json", "--count", "3"));
    for (int i = 0; i < 3; i++)
        assert_contains(child_read_line(&watch), "\"name\": \"floor\"");
    outcome rest = child_finish(&watch);
    outcome_expect(&rest, 0);
    assert_string_equal(rest.out, "");
    outcome_free(&rest);
}

static void expect_to_see_only(json_t *line, const char *name) {
    assert_int_equal(json_array_size(json_at(line, "bodies")), 1);
    assert_string_equal(string_at(line, "bodies.0.name"), name);
    json_decref(line);
}

static void watch_can_ask_for_part_of_a_world(void **state) {
    test_client *test = *state;
    expect_to_see_only(JSON_OF("watch", "yard", "--count", "1", "--area", "30x4", "--center", "-5", "10"),
                       "red");
    expect_to_see_only(JSON_OF("watch", "yard", "--count", "1", "--area", "4x4", "--follow", "blue"), "blue");
    EXPECT(1, "snapshotRate", "watch", "yard", "--snapshot-rate", "21");
    EXPECT(1, "byteBudget", "watch", "yard", "--byte-budget", "1");
}

static void watch_takes_no_seat_and_shows_other_clients_events_until_the_world_ends(void **state) {
    test_client *test = *state;
    child watch;
    start_watching(&watch, test);
    assert_int_equal(reply_to(test->client, detent_list_worlds(test->client))->worlds->players, 0);
    detent_set_target_angle(test->client, &(detent_target_angle){.body.id = BOX, .angle = 1}, NULL);
    test_client_step(test, 30, BOX);

    const char *text;
    while (!strstr(text = child_read_line(&watch), "reached")) {
    }
    json_t *line = parse_json(text);
    assert_near(number_at(line, "events.0.reached.body"), BOX, 0);
    assert_near(number_at(line, "bodies.1.angle"), 1, 0.002);
    json_decref(line);

    detent_destroy_world(test->client, NULL);
    cli_finish(&watch, 0, "\"worldDestroyed\"");
}

static void watch_ends_cleanly_on_ctrl_c_and_when_its_reader_goes(void **state) {
    child interrupted, unread;
    start_watching(&interrupted, *state);
    child_signal(&interrupted, SIGINT);
    cli_finish(&interrupted, 0, "");
    start_watching(&unread, *state);
    child_close_output(&unread);
    cli_finish(&unread, 0, "");
}

static void watch_fails_when_the_server_goes(void **state) {
    (void)state;
    server_process server;
    server_process_start(&server, ARGS("--scene", "arena"));
    child watch;
    cli_start(&watch, server.address, ARGS("watch", "arena"));
    assert_contains(child_read_line(&watch), "arena: tick ");
    server_process_stop(&server);
    cli_finish(&watch, 1, "shutting down");
}

static void watch_draws_a_map_and_a_table_that_fit_the_terminal(void **state) {
    enum { ROWS = 20, COLUMNS = 40, ESCAPES = sizeof "\033[H\033[K\r" };
    test_client *test = *state;
    child watch;
    child_start_on_terminal(
        &watch, ARGS(DETENT_PATH, "--server", test->server.address, "watch", "yard", "--count", "1"), ROWS,
        COLUMNS);
    outcome screen = child_finish(&watch);
    outcome_expect(&screen, 0);
    assert_contains(screen.out, "yard: tick 0 (paused)");
    assert_contains(screen.out, "##########");
    assert_contains(screen.out, "@");
    assert_contains(screen.out, " 2  box ");
    int rows = 0;
    for (char *rest = screen.out, *line; (line = strsep(&rest, "\n")); rows++)
        assert_true(strlen(line) < COLUMNS + ESCAPES);
    assert_true(rows <= ROWS);
    outcome_free(&screen);
}

// A push is too slight to show in a compact snapshot.
static double exact_speed_of_box(const test_client *test) {
    json_t *line = JSON_OF("watch", "yard", "--count", "1");
    double speed = number_at(line, "bodies.1.velocity.x");
    json_decref(line);
    return speed;
}

static void expect_send(const test_client *test, const char *text, int status, const char *part) {
    scratch file = scratch_create("commands.jsonl", text);
    cli_expect(test->server.address, ARGS("send", "yard", file.path), status, part);
    scratch_remove(&file);
}

static void send_applies_a_file_in_order_and_reports_each_refusal_at_its_place(void **state) {
    test_client *test = *state;
    expect_send(test, PUSH "\r\n{\"step\": {\"ticks\": 5}}\r\n" PUSH, 0, "3 sent, 0 refused");
    expect_send(test, PUSH "{\"teleport\": {\"body\": \"bx\", \"angle\": 1}}\n" PUSH, 1,
                "commands.jsonl:2:15: teleport.body: ");
    assert_near(exact_speed_of_box(test), 0.004, 1e-6);
    assert_int_equal(reply_to(test->client, detent_ping(test->client, "yard"))->tick, 5);
}

static void send_reports_a_refused_input_and_a_scheduled_command_that_fails_meanwhile(void **state) {
    expect_send(*state, "{\"input\": {\"targetAngle\": {\"angle\": 1}}}", 1, "commands.jsonl:1:");
    expect_send(
        *state,
        "{\"step\": {}}\n{\"atTick\": 3, \"destroyBody\": {\"body\": 77}}\n{\"step\": {\"ticks\": 5}}", 1,
        "commands.jsonl:2:");
}

static void send_sends_nothing_from_a_file_with_a_mistake(void **state) {
    expect_send(*state, PUSH "{\"applyImpluse\": {}}", 2, "commands.jsonl:2:2: ");
    assert_near(exact_speed_of_box(*state), 0, 0);
}

static void send_gets_through_a_file_far_longer_than_its_window(void **state) {
    enum { LINES = 10000 };
    test_client *test = *state;
    reply_to(test->client, detent_leave(test->client));
    child send;
    cli_start(&send, test->server.address, ARGS("send", "yard", "-", "--json"));
    for (int i = 0; i < LINES; i++)
        child_write(&send, PUSH);
    cli_finish(&send, 0, "{\"sent\": 10000, \"refused\": 0}");
    reply_to(test->client, detent_join(test->client, "yard", NULL));
    assert_near(test_client_body(test, BOX)->velocity.x, LINES * 0.001, 0.01);
}

static void play_steers_its_seat_and_survives_a_bad_line(void **state) {
    test_client *test = *state;
    reply_to(test->client, detent_resume(test->client, NULL));
    child play;
    cli_start(&play, test->server.address, ARGS("play", "yard", "--seat", "blue"));
    assert_contains(child_read_line(&play), "playing as blue");
    child_write(&play, "\nleft\n-2 1 90deg\r\n");
    while (fabs(test_client_body(test, BLUE)->angle - M_PI / 2) > 0.002)
        test_client_await_snapshot(test);
    assert_near(test_client_body(test, BLUE)->velocity.x, -2, 0.002);
    cli_finish(&play, 2, "standard input:2: must be \"VX VY\"");
}

static void play_exits_with_1_only_if_its_seat_or_an_input_is_refused(void **state) {
    test_client *test = *state;
    cli_expect(test->server.address, ARGS("play", "yard", "--json"), 0, "\"seat\": 4");
    cli_expect(test->server.address, ARGS("play", "yard", "--seat", "box"), 1, "join.seat: ");
    child play;
    cli_start(&play, test->server.address, ARGS("play", "yard"));
    child_write(&play, "1e9 0");
    cli_finish(&play, 1, "input.targetVelocity");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(watch_prints_the_whole_state_at_joining_and_stops_at_its_count),
        CLIENT_TEST(watch_can_ask_for_part_of_a_world),
        CLIENT_TEST(watch_takes_no_seat_and_shows_other_clients_events_until_the_world_ends),
        CLIENT_TEST(watch_ends_cleanly_on_ctrl_c_and_when_its_reader_goes),
        cmocka_unit_test(watch_fails_when_the_server_goes),
        CLIENT_TEST(watch_draws_a_map_and_a_table_that_fit_the_terminal),
        CLIENT_TEST(send_applies_a_file_in_order_and_reports_each_refusal_at_its_place),
        CLIENT_TEST(send_reports_a_refused_input_and_a_scheduled_command_that_fails_meanwhile),
        CLIENT_TEST(send_sends_nothing_from_a_file_with_a_mistake),
        CLIENT_TEST(send_gets_through_a_file_far_longer_than_its_window),
        CLIENT_TEST(play_steers_its_seat_and_survives_a_bad_line),
        CLIENT_TEST(play_exits_with_1_only_if_its_seat_or_an_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
