// Who gets in, and what is kept out of the log.

#include "test_server.h"

#include <signal.h>
#include <stdio.h>

#define LATER "'exp': 4102444800"
#define PLAYER "'role': 'player', 'sub': 'ann', 'world': 'yard'"

static void expect_refusal(test_server *test, const char *text, const char *cause) {
    wire *client = test_server_open(test, 0);
    wire_queue(client, "'hello': {'protocolVersion': 1, 'token': '%s'}", text);
    wire_send(client, "'world': 'yard', 'destroyWorld': {}");
    const pb_error *goodbye =
        wire_expect(client, "'goodbye': {'code': 'unauthenticated', 'path': 'hello.token'}")->goodbye;
    assert_contains(goodbye->message, cause);
    wire_expect_end(client);
}

static void a_token_must_be_signed_by_hs256_with_the_secret_and_have_every_claim(void **state) {
    static const char *const cases[][4] = {
        {"HS256", "another secret", PLAYER "," LATER, "signed by HS256"},
        {"HS256", SERVER_SECRET " ", PLAYER "," LATER, "signed by HS256"},
        {"HS512", SERVER_SECRET, PLAYER "," LATER, "signed by HS256"},
        {"none", NULL, PLAYER "," LATER, "signed by HS256"},
        {"HS256", SERVER_SECRET, PLAYER, "\"exp\""},
        {"HS256", SERVER_SECRET, PLAYER ", 'exp': '4102444800'", "\"exp\""},
        {"HS256", SERVER_SECRET, PLAYER ", 'exp': 1700000000", "expired"},
        {"HS256", SERVER_SECRET, PLAYER "," LATER ", 'nbf': 4102444000", "not valid for another"},
        {"HS256", SERVER_SECRET, "'role': 'admin', 'sub': 'ann'," LATER, "\"role\""},
        {"HS256", SERVER_SECRET, "'sub': 'ann'," LATER, "\"role\""},
        {"HS256", SERVER_SECRET, "'role': 'backend'," LATER, "\"sub\""},
        {"HS256", SERVER_SECRET, "'role': 'backend', 'sub': 'two\\nlines'," LATER, "\"sub\""},
        {"HS256", SERVER_SECRET, "'role': 'spectator', 'sub': 'ann'," LATER, "\"world\""},
        {"HS256", SERVER_SECRET, "'role': 'player', 'sub': 'ann', 'world': ''," LATER, "\"world\""},
    };
    test_server *test = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(test, token_sign(cases[i][0], cases[i][1], cases[i][2]).text, cases[i][3]);
    expect_refusal(test, "", "needs a token");

    token good = token_sign("HS256", SERVER_SECRET, PLAYER ", 'exp': 4102444800.5");
    for (token cut = good; cut.text[1];) {
        cut.text[strlen(cut.text) - 1] = '\0';
        expect_refusal(test, cut.text, "signed by HS256");
    }
    assert_matches(
        wire_ask(test_server_open(test, 0), "'hello': {'protocolVersion': 1, 'token': '%s'}", good.text)
            ->welcome,
        "'role': 'player', 'world': 'yard', 'idleTimeout': 3600.0");
    wire_ask(test->backend, "'world': 'yard', 'ping': {}");
}

static void without_a_secret_a_token_is_ignored(void **state) {
    assert_matches(
        wire_ask(test_server_open(*state, 0), "'hello': {'protocolVersion': 1, 'token': 'junk'}")->welcome,
        "'role': 'backend'");
}

static void no_secret_or_token_reaches_the_log(void **state) {
    test_server *test = *state;
    token expired = token_sign("HS256", SERVER_SECRET, PLAYER ", 'exp': 1");
    expect_refusal(test, expired.text, "expired");
    wire *player = test_server_connect_as(test, "player", "ann", "yard");
    char resume[64];
    snprintf(resume, sizeof resume, "%s",
             wire_ask(player, "'join': {'takeSeat': true}")->joined->resume_token);
    wire_ask(test_server_connect_as(test, "player", "ann", "yard"), "'join': {'resumeToken': '%s'}", resume);

    outcome result = test_server_stop(test, SIGTERM);
    assert_contains(result.err, "expired");
    assert_contains(result.err, "joined again");
    const char *secrets[] = {SERVER_SECRET, "eyJ", strrchr(expired.text, '.'), resume};
    for (size_t i = 0; i < COUNT_OF(secrets); i++)
        assert_true(!strstr(result.err, secrets[i]) && !strstr(result.out, secrets[i]));
    outcome_free(&result);
}

static void a_secret_that_is_missing_or_empty_and_half_of_tls_are_bad_usage(void **state) {
    (void)state;
    scratch blank = scratch_create("blank", " \n");
    const char *const cases[][5] = {
        {"is empty", "--secret-file", blank.path},
        {"cannot read", "--secret-file", "no-such-file"},
        {"go together", "--tls-cert", blank.path},
        {"as a certificate in PEM", "--tls-cert", blank.path, "--tls-key", blank.path},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome result = child_run(ARGS(DETENTD_PATH, "--listen", "127.0.0.1:0"),
                                   ARGS(cases[i][1], cases[i][2], cases[i][3], cases[i][4]));
        outcome_expect(&result, 2);
        assert_contains(result.err, cases[i][0]);
        outcome_free(&result);
    }
    scratch_remove(&blank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST(a_token_must_be_signed_by_hs256_with_the_secret_and_have_every_claim),
        SERVER_TEST(without_a_secret_a_token_is_ignored),
        SECURE_TEST(no_secret_or_token_reaches_the_log),
        cmocka_unit_test(a_secret_that_is_missing_or_empty_and_half_of_tls_are_bad_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
