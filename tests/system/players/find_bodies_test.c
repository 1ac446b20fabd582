// Finding taken seats, and what a team cannot see.

#include "cli.h"
#include "test_server.h"

#define DISC "'shapes': [{'circle': {'radius': 0.5}}]"
#define SEAT(name, team, y)                                                                                  \
    "{'name': '" name "', 'seat': true, 'team': " #team                                                      \
    ", 'visibility': 'lineOfSight', 'position': {'y': " #y "}, " DISC "}, "
#define FIND(fields) "'world': 'game', 'findBodies': {" fields "}"

static wire *create(test_server *test) {
    wire_ask(test->backend,
             "'world': 'game', 'createWorld': {'paused': true, 'scene': {'bodies': [" SEAT("red", 1, 0)
                 SEAT("scout", 1, 2)
                     SEAT("blue", 2,
                          8) "{'name': 'mine', 'team': 2, 'visibility': 'team', 'position': {'x': 3}, " DISC
                             "},"
                             "{'type': 'static', 'position': {'y': 4}, 'shapes': [{'box': {'width': 20, "
                             "'height': 1}, 'opaque': true}]}]}}");
    return test->backend;
}

static void a_team_sees_what_any_of_its_seats_does(void **state) {
    test_server *test = *state;
    wire *backend = create(test);
    assert_matches(wire_ask(backend, FIND("'hiddenFromTeam': 1"))->hits,
                   "'hits': [{'name': 'blue'}, {'name': 'mine'}]");
    assert_matches(wire_ask(backend, FIND("'hiddenFromTeam': 2, 'maxHits': 1"))->hits,
                   "'hits': [{'name': 'red'}], 'more': true");
    wire_ask(backend, "'world': 'game', 'teleport': {'body': 'scout', 'position': {'y': 6}}");
    assert_matches(wire_ask(backend, FIND("'hiddenFromTeam': 1"))->hits, "'hits': [{'name': 'mine'}]");
    cli_expect(test->server.address, ARGS("hidden", "game", "1"), 0, "mine");
    cli_expect(test->server.address, ARGS("reset-world", "game"), 0, "reset game at tick 0");
    cli_expect(test->server.address, ARGS("hidden", "game", "1"), 0, "blue");

    wire_refused(backend, FIND(""), "invalidArgument", "findBodies");
    wire_refused(backend, FIND("'hiddenFromTeam': 0"), "invalidArgument", "findBodies.hiddenFromTeam");
    wire_refused(backend, FIND("'takenSeats': true, 'maxHits': 0"), "invalidArgument", "findBodies.maxHits");
}

static void too_many_looks_are_refused(void **state) {
    wire *backend = create(*state);
    for (int i = 0; i < 640; i++)
        wire_ask(backend,
                 "'world': 'game', 'spawn': {'seat': true, 'team': %d, 'visibility': 'lineOfSight',"
                 " 'position': {'x': %d, 'y': 20}, " DISC "}",
                 1 + i % 2, 2 * i);
    wire_refused(backend, FIND("'hiddenFromTeam': 1"), "limitExceeded", "findBodies.hiddenFromTeam");
    assert_int_equal(wire_ask(backend, FIND("'hiddenFromTeam': 3"))->hits->n_hits, 644);
}

static void a_player_finds_only_the_taken_seats_that_it_sees(void **state) {
    test_server *test = *state;
    wire *backend = create(test), *ann = test_server_play(test, "ann", "game", "'seat': 'red'");
    test_server_play(test, "bob", "game", "'seat': 'blue'");
    assert_matches(wire_ask(backend, FIND("'takenSeats': true"))->hits,
                   "'hits': [{'name': 'red'}, {'name': 'blue'}]");
    assert_matches(wire_ask(ann, FIND("'takenSeats': true"))->hits, "'hits': [{'name': 'red'}]");
    wire_refused(ann, "'findBodies': {'hiddenFromTeam': 1}", "permissionDenied", "findBodies.hiddenFromTeam");
    wire *outsider = test_server_connect_as(test, "player", "eve", "game");
    wire_refused(outsider, FIND("'takenSeats': true"), "permissionDenied", "findBodies");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_team_sees_what_any_of_its_seats_does),
        SERVER_TEST(too_many_looks_are_refused),
        SECURE_TEST(a_player_finds_only_the_taken_seats_that_it_sees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
