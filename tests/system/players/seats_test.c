// Players: their seats, their inputs, and what is left when they go.

#include "test_server.h"

#define TAKE_SEAT "'takeSeat': true"
#define GO_RIGHT "'input': {'targetVelocity': {'velocity': {'x': 5}}}"

enum { RED = 3, BLUE = 4 };

static uint32_t seat_given(wire *client, const char *options) {
    return wire_ask(client, "'world': 'yard', 'join': {%s}", options)->joined->seat;
}

// Stops the red seat dead, and returns the speed that its targets then bring it back to.
static double speed_regained(test_server *test) {
    wire_ask(test->backend, "'world': 'yard', 'teleport': {'body': 'red', 'velocity': {}}");
    wire_ask(test->backend, "'world': 'yard', 'step': {'ticks': 30}");
    wire *witness = test_server_connect(test);
    wire_send(witness, "'world': 'yard', 'join': {}");
    return wire_expect(witness, "'snapshot': {'ids': [1, 2, 3, 4]}")->snapshot->velocity_x[RED - 1];
}

static void seats_are_given_in_order_until_none_is_left(void **state) {
    test_server *test = *state;
    assert_int_equal(seat_given(test_server_connect(test), TAKE_SEAT), RED);
    assert_int_equal(seat_given(test_server_connect(test), TAKE_SEAT), BLUE);

    wire *third = test_server_connect(test);
    wire_refused(third, "'world': 'yard', 'join': {" TAKE_SEAT "}", "noSeat", "join.takeSeat");
    assert_matches(wire_ask(third, "'world': 'yard', 'join': {}")->joined,
                   "'seat': 0, 'world': {'seats': 2, 'players': 2, 'clients': 3}");
    wire_refused(third, GO_RIGHT, "noSeat", "input");
}

static void a_named_seat_must_be_a_seat_and_free(void **state) {
    assert_int_equal(seat_given(test_server_connect(*state), "'seat': 'blue'"), BLUE);
    wire *other = test_server_connect(*state);
    wire_refused(other, "'world': 'yard', 'join': {'seat': 'blue'}", "noSeat", "join.seat");
    wire_refused(other, "'world': 'yard', 'join': {'seat': 'box'}", "unsuitableBody", "join.seat");
    wire_refused(other, "'world': 'yard', 'join': {'seat': 'green'}", "unknownBody", "join.seat");
}

static void a_freed_seat_goes_to_the_next_player_with_no_input_acknowledged(void **state) {
    wire *first = test_server_join(*state, "yard", TAKE_SEAT), *next = test_server_connect(*state);
    wire_send(first, GO_RIGHT);
    wire_ask(first, "'leave': {}");
    wire_send(next, "'world': 'yard', 'join': {" TAKE_SEAT "}");
    wire_expect(next, "'snapshot': {'lastInput': 0}");
    wire_expect(next, "'reply': {'joined': {'seat': %d}}", RED);
}

static void an_input_is_acknowledged_in_its_senders_snapshots_alone(void **state) {
    wire *red = test_server_join(*state, "yard", TAKE_SEAT),
         *blue = test_server_join(*state, "yard", TAKE_SEAT);
    uint32_t input = wire_send(red, GO_RIGHT);
    wire_expect(red, "'snapshot': {'tick': 0, 'lastInput': %u}", input);
    wire_send(red, "'step': {}");
    wire_expect(red, "'snapshot': {'tick': 1, 'ids': [%d], 'lastInput': %u}", RED, input);
    wire_expect(blue, "'snapshot': {'tick': 1, 'ids': [%d], 'lastInput': 0}", RED);
}

static void a_scheduled_input_is_acknowledged_when_its_tick_comes(void **state) {
    wire *player = test_server_join(*state, "yard", TAKE_SEAT);
    uint32_t input = wire_send(player, "'atTick': 2, " GO_RIGHT);
    wire_send(player, "'step': {}");
    wire_expect(player, "'snapshot': {'tick': 1, 'ids': [], 'lastInput': 0}");
    wire_send(player, "'step': {}");
    wire_await(player, "'snapshot': {'tick': 2, 'ids': [%d], 'lastInput': %u}", RED, input);
}

static void an_input_is_only_for_a_seat_of_ones_own_that_still_exists(void **state) {
    wire *player = test_server_join(*state, "yard", TAKE_SEAT);
    wire_refused(player, "'input': {'body': 'blue'}", "permissionDenied", "input.body");
    wire_ask(player, "'destroyBody': {'body': 'red'}");
    wire_refused(player, GO_RIGHT, "noSeat", "input");
}

static void a_players_targets_and_scheduled_inputs_end_when_it_drops(void **state) {
    test_server *test = *state;
    wire *player = test_server_join(test, "yard", TAKE_SEAT);
    wire_send(player, GO_RIGHT);
    wire_send(player, "'atTick': 40, " GO_RIGHT);
    wire_ask(player, "'ping': {}");
    assert_near(speed_regained(test), 5, 0.005);

    wire_close(player);
    test_server_await_clients(test, 1);
    assert_near(speed_regained(test), 0, 0);
}

static void a_backends_targets_outlive_its_connection(void **state) {
    test_server *test = *state;
    wire *backend = test_server_join(test, "yard", "");
    wire_ask(backend, "'setTargetVelocity': {'body': 'red', 'velocity': {'x': 5}}");
    wire_close(backend);
    test_server_await_clients(test, 0);
    assert_near(speed_regained(test), 5, 0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(seats_are_given_in_order_until_none_is_left),
        SERVER_TEST(a_named_seat_must_be_a_seat_and_free),
        SERVER_TEST(a_freed_seat_goes_to_the_next_player_with_no_input_acknowledged),
        SERVER_TEST(an_input_is_acknowledged_in_its_senders_snapshots_alone),
        SERVER_TEST(a_scheduled_input_is_acknowledged_when_its_tick_comes),
        SERVER_TEST(an_input_is_only_for_a_seat_of_ones_own_that_still_exists),
        SERVER_TEST(a_players_targets_and_scheduled_inputs_end_when_it_drops),
        SERVER_TEST(a_backends_targets_outlive_its_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
