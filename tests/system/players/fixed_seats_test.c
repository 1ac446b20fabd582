// What keeps a player from seeing the whole map by taking each seat in turn.

#include "base64.h"
#include "test_server.h"

#include <stdio.h>

#define TAKE_SEAT "'join': {'takeSeat': true}"
#define FIX_SEAT "'world': 'yard', 'giveBody': {'body': '%s', 'player': %ju, 'fixSeat': true}"

enum { BOX = 2, RED, BLUE };

static wire *greet_with(test_server *test, const char *text) {
    wire *client = test_server_open(test, 0);
    wire_send(client, "'hello': {'protocolVersion': 1, 'token': '%s'}", text);
    return client;
}

static wire *claim(test_server *test, const char *seat) {
    char claims[256];
    snprintf(claims, sizeof claims,
             "'role': 'player', 'sub': 'ann', 'world': 'yard', 'exp': 4102444800, 'seat': %s", seat);
    return greet_with(test, token_sign("HS256", SERVER_SECRET, claims).text);
}

static void a_token_fixes_a_seat_by_name_or_by_id(void **state) {
    const char *const seats[] = {"'blue'", "4"};
    for (size_t i = 0; i < COUNT_OF(seats); i++) {
        wire *ann = claim(*state, seats[i]);
        wire_refused(ann, "'join': {'seat': 'red'}", "permissionDenied", "join.seat");
        wire_refused(ann, "'join': {'seat': 'green'}", "permissionDenied", "join.seat");
        assert_int_equal(wire_ask(ann, TAKE_SEAT)->joined->seat, BLUE);
        wire_ask(ann, "'leave': {}");
        assert_int_equal(wire_ask(ann, "'join': {'seat': 'blue'}")->joined->seat, BLUE);
        wire_ask(ann, "'leave': {}");
    }
}

static void a_claim_that_cannot_be_met_gives_no_other_seat(void **state) {
    test_server_play(*state, "bob", "yard", "'seat': 'blue'");
    wire_refused(claim(*state, "'blue'"), TAKE_SEAT, "noSeat", "join.takeSeat");
    wire_refused(claim(*state, "'green'"), TAKE_SEAT, "noSeat", "join.takeSeat");
    const char *const senseless[] = {"0", "3.5", "4294967296", "''", "true"};
    for (size_t i = 0; i < COUNT_OF(senseless); i++)
        assert_contains(wire_expect(claim(*state, senseless[i]), "'goodbye': {'code': 'unauthenticated'}")
                            ->goodbye->message,
                        "\"seat\"");
}

static void the_command_line_signs_the_claim_and_fixes_a_seat(void **state) {
    test_server *test = *state;
    outcome minted = child_run(ARGS(DETENT_PATH, "token", "--secret-file", test->secret.path, "--role",
                                    "player", "--world", "yard", "--seat", "blue"),
                               NULL);
    outcome_expect(&minted, 0);
    wire *ann = greet_with(test, strtok(minted.out, "\n"));
    outcome_free(&minted);
    const pb_joined *joined = wire_ask(ann, TAKE_SEAT)->joined;
    assert_int_equal(joined->seat, BLUE);
    char id[32];
    snprintf(id, sizeof id, "%ju", (uintmax_t)joined->player->id);

    wire_ask(test->backend, "'world': 'yard', 'giveBody': {'body': 'blue'}");
    outcome given = child_run(ARGS(DETENT_PATH, "give", "yard", "box", id, "--fix-seat", "--server",
                                   test->server.address, "--token", token_for("backend", "cli", "").text),
                              NULL);
    outcome_expect(&given, 0);
    outcome_free(&given);
    wire_ask(ann, "'leave': {}");
    assert_int_equal(wire_ask(ann, TAKE_SEAT)->joined->seat, BOX);
}

static void a_backend_fixes_a_seat_until_it_gives_the_body_again(void **state) {
    test_server *test = *state;
    wire *ann = test_server_connect_as(test, "player", "ann", "yard");
    uintmax_t id = wire_ask(ann, "'join': {'seat': 'blue'}")->joined->player->id;
    wire_send(test->backend, FIX_SEAT, "red", id);
    wire_expect(test->backend, "'error': {'code': 'wrongState', 'path': 'giveBody.fixSeat'}");
    wire_ask(test->backend, FIX_SEAT, "blue", id);
    wire_ask(ann, "'leave': {}");

    ProtobufCBinaryData saved = wire_ask(test->backend, "'world': 'yard', 'saveWorld': {}")->checkpoint;
    buffer text = {0};
    base64_encode(&text, saved.data, saved.len);
    wire_ask(test->backend, "'world': 'yard', 'destroyWorld': {}");
    wire_ask(test->backend, "'createWorld': {'checkpoint': '%.*s'}", (int)text.size, text.data);
    buffer_free(&text);

    ann = test_server_connect_as(test, "player", "ann", "yard");
    wire_refused(ann, "'join': {'seat': 'red'}", "permissionDenied", "join.seat");
    assert_int_equal(wire_ask(ann, TAKE_SEAT)->joined->seat, BLUE);
    wire_ask(ann, "'leave': {}");
    wire_ask(test->backend, "'world': 'yard', 'giveBody': {'body': 'blue'}");
    assert_int_equal(wire_ask(ann, TAKE_SEAT)->joined->seat, RED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST(a_token_fixes_a_seat_by_name_or_by_id),
        SECURE_TEST(a_claim_that_cannot_be_met_gives_no_other_seat),
        SECURE_TEST(the_command_line_signs_the_claim_and_fixes_a_seat),
        SECURE_TEST(a_backend_fixes_a_seat_until_it_gives_the_body_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
