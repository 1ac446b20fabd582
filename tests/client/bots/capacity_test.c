// `detent bots --find-capacity`. What gives way here is a count of errors, which no machine's speed moves.

#include "alloc.h"
#include "cli.h"
#include "mock_server.h"
#include "scratch.h"
#include "test_client.h"

// Trials too short to tell a tick rate, and no limit on how late the ticks are.
#define SEARCH                                                                                               \
    "bots", "--find-capacity", "--seconds", "0.000001", "--max-skipped", "60000", "--max-lateness", "60000"

static void the_search_doubles_then_bisects_and_says_what_gave_way(void **state) {
    test_client *test = *state;
    scratch scene = scratch_create(
        "solo.json", "{\"bodies\": [{\"seat\": true, \"shapes\": [{\"circle\": {\"radius\": 1}}]}]}");
    child bots; // In each world, one of the two finds no seat.
    cli_start(&bots, test->server.address,
              ARGS(SEARCH, "--scene", scene.path, "--players", "2", "--max-errors", "5", "--json"));
    static const int loads[] = {1, 2, 4, 8, 6, 5};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        json_t *trial = parse_json(child_read_line(&bots));
        assert_near(number_at(trial, "worlds"), loads[i], 0);
        json_decref(trial);
    }
    outcome result = child_finish(&bots);
    outcome_expect(&result, 0);
    json_t *report = parse_json(result.out);
    assert_near(number_at(report, "clients"), 5, 0);
    assert_near(number_at(report, "capacity.worlds"), 5, 0);
    assert_true(json_is_false(json_at(report, "capacity.atLeast")));
    assert_near(number_at(report, "capacity.gaveWay.worlds"), 6, 0);
    assert_string_equal(string_at(report, "capacity.gaveWay.failed.0"), "--max-errors");
    json_decref(report);
    outcome_free(&result);
    scratch_remove(&scene);
    assert_int_equal(reply_to(test->client, detent_list_worlds(test->client))->world_count, 1);
}

static void the_search_stops_at_its_bound_and_at_the_last_free_seat(void **state) {
    test_client *test = *state;
    EXPECT(0, "Capacity in worlds: at least 3, with 3 bots. Beyond that, --up-to", SEARCH, "--players", "1",
           "--up-to", "3");
    EXPECT(0, "Capacity in players: at least 2, with 2 bots. Beyond that, the world has no more free seats",
           SEARCH, "--world", "yard", "--players", "1");
}

static void the_search_fails_if_no_load_holds(void **state) {
    test_client *test = *state;
    EXPECT(1, "no load held", SEARCH, "--worlds", "2", "--players", "17");
}

static void a_refusal_as_overloaded_is_a_load_that_gave_way(void **state) {
    (void)state;
    mock_server mock = mock_server_reserve();
    mock_server_listen(&mock);
    child bots;
    cli_start(&bots, mock.address, ARGS(SEARCH, "--worlds", "2"));
    mock_server_accept(&mock);
    pb_server_message answer = PB_SERVER_MESSAGE_INIT;
    pb_reply reply = PB_REPLY_INIT;
    pb_error busy = PB_ERROR_INIT;
    busy.code = PB_ERROR_CODE_OVERLOADED;
    answer.seq = DETENT_HELLO;
    answer.kind_case = PB_SERVER_MESSAGE_KIND_REPLY;
    answer.reply = &reply;
    mock_server_send(&mock, &answer);
    answer.kind_case = PB_SERVER_MESSAGE_KIND_ERROR;
    answer.error = &busy;
    for (answer.seq++; answer.seq <= DETENT_HELLO + 2; answer.seq++)
        mock_server_send(&mock, &answer);
    assert_string_equal(child_read_line(&bots), "worlds 2: the server refused a world as overloaded");
    assert_string_equal(child_read_line(&bots), "worlds 1: the server refused a world as overloaded");
    cli_finish(&bots, 1, "no load held");
    mock_server_close(&mock);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refusal_as_overloaded_is_a_load_that_gave_way),
        CLIENT_TEST(the_search_doubles_then_bisects_and_says_what_gave_way),
        CLIENT_TEST(the_search_stops_at_its_bound_and_at_the_last_free_seat),
        CLIENT_TEST(the_search_fails_if_no_load_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
