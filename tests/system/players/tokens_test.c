// Who gets in, and what is kept out of the log.

#include "base64.h"
#include "test_server.h"

#include <openssl/hmac.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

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
        {"HS256", SERVER_SECRET, PLAYER "," LATER ", 'nbf': '4102444000'", "\"nbf\" must be a number"},
        {"HS256", SERVER_SECRET, PLAYER "," LATER ", 'nbf': '1'", "\"nbf\" must be a number"},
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

static void expect_welcome(test_server *test, const char *text) {
    assert_matches(
        wire_ask(test_server_open(test, 0), "'hello': {'protocolVersion': 1, 'token': '%s'}", text)->welcome,
        "'role': 'player'");
}

// The server reads its clock later than this test does, which can only help an `nbf` and harm an `exp`.
static void times_may_have_fractions_and_be_five_seconds_out(void **state) {
    char claims[256];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double seconds = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
    snprintf(claims, sizeof claims, PLAYER ", 'exp': %.3f", seconds - 0.01);
    expect_welcome(*state, token_sign("HS256", SERVER_SECRET, claims).text);
    snprintf(claims, sizeof claims, PLAYER ", 'exp': %.3f", seconds - 5.01);
    expect_refusal(*state, token_sign("HS256", SERVER_SECRET, claims).text, "expired");
    snprintf(claims, sizeof claims, PLAYER "," LATER ", 'nbf': %.3f", seconds + 4.99);
    expect_welcome(*state, token_sign("HS256", SERVER_SECRET, claims).text);
    expect_welcome(*state, token_sign("HS256", SERVER_SECRET, PLAYER "," LATER ", 'nbf': null").text);
}

static void append_base64url(buffer *out, const void *bytes, size_t size) {
    size_t start = out->size;
    base64_encode(out, bytes, size);
    while (out->data[out->size - 1] == '=')
        out->size--;
    for (uint8_t *digit = out->data + start; digit < out->data + out->size; digit++)
        *digit = *digit == '+' ? '-' : *digit == '/' ? '_' : *digit;
}

// By hand, as libjwt writes a header of its own.
static token sign_with_header(const char *header) {
    const char claims[] =
        "{\"role\": \"player\", \"sub\": \"ann\", \"world\": \"yard\", \"exp\": 4102444800}";
    buffer text = {0};
    append_base64url(&text, header, strlen(header));
    buffer_append_text(&text, ".");
    append_base64url(&text, claims, strlen(claims));
    uint8_t signature[EVP_MAX_MD_SIZE];
    unsigned size;
    HMAC(EVP_sha256(), SERVER_SECRET, strlen(SERVER_SECRET), text.data, text.size, signature, &size);
    buffer_append_text(&text, ".");
    append_base64url(&text, signature, size);
    token result;
    snprintf(result.text, sizeof result.text, "%.*s", (int)text.size, (char *)text.data);
    buffer_free(&text);
    return result;
}

static void a_header_with_another_type_or_a_critical_extension_is_refused_by_name(void **state) {
    expect_welcome(*state, sign_with_header("{\"alg\": \"HS256\"}").text);
    expect_welcome(*state, sign_with_header("{\"alg\": \"HS256\", \"typ\": \"jwt\", \"kid\": \"7\"}").text);
    expect_refusal(*state, sign_with_header("{\"alg\": \"HS256\", \"typ\": \"at+jwt\"}").text, "\"typ\"");
    expect_refusal(*state, sign_with_header("{\"alg\": \"HS256\", \"crit\": [\"x\"], \"x\": 1}").text,
                   "\"crit\"");
    expect_refusal(*state, sign_with_header("{\"alg\": \"HS256\", \"crit\": []}").text, "\"crit\"");
}

static void restart(test_server *test, const char *const arguments[]) {
    server_process_stop(&test->server);
    server_process_start(&test->server, arguments);
}

static void the_audience_is_checked_only_if_the_server_has_one(void **state) {
    test_server *test = *state;
    token other = token_sign("HS256", SERVER_SECRET, PLAYER "," LATER ", 'aud': 'chat'");
    expect_welcome(test, other.text);

    restart(test, ARGS("--secret-file", test->secret.path, "--audience", "game"));
    expect_refusal(test, other.text, "\"aud\" must be \"game\"");
    expect_refusal(test, token_sign("HS256", SERVER_SECRET, PLAYER "," LATER).text, "\"aud\"");
    expect_refusal(test, token_sign("HS256", SERVER_SECRET, PLAYER "," LATER ", 'aud': ['Game', 1]").text,
                   "\"aud\"");
    expect_welcome(test,
                   token_sign("HS256", SERVER_SECRET, PLAYER "," LATER ", 'aud': ['chat', 'game']").text);

    outcome made = child_run(ARGS(DETENT_PATH, "token", "--secret-file", test->secret.path),
                             ARGS("--role", "player", "--world", "yard", "--audience", "game"));
    outcome_expect(&made, 0);
    expect_welcome(test, strtok(made.out, "\n"));
    outcome_free(&made);
}

static void sighup_takes_new_secrets_unless_one_is_bad_and_drops_nobody(void **state) {
    test_server *test = *state;
    scratch second = scratch_create("second", "the second secret");
    restart(test, ARGS("--secret-file", test->secret.path, "--secret-file", second.path));
    wire *veteran = test_server_connect(test);
    token old = token_sign("HS256", SERVER_SECRET, PLAYER "," LATER);
    token kept = token_sign("HS256", "the second secret", PLAYER "," LATER);
    token new = token_sign("HS256", "the third secret", PLAYER "," LATER);

    scratch_write(test->secret.path, "the third secret\n");
    scratch_write(second.path, "");
    child_signal(&test->server.process, SIGHUP);
    child_await_error(&test->server.process, "keeping the secrets that are in use");
    expect_welcome(test, old.text);
    expect_welcome(test, kept.text);
    expect_refusal(test, new.text, "signed by HS256");

    scratch_write(second.path, "the second secret");
    child_signal(&test->server.process, SIGHUP);
    child_await_error(&test->server.process, "reloaded the secrets");
    expect_refusal(test, old.text, "signed by HS256");
    expect_welcome(test, kept.text);
    expect_welcome(test, new.text);
    wire_ask(veteran, "'ping': {}");
    scratch_remove(&second);
}

static void a_file_is_one_secret_whatever_lines_it_has_or_commas_its_name_has(void **state) {
    scratch file = scratch_create("a,b", "one line\nand another\n");
    setenv("DETENT_SECRET_FILE", file.path, 1);
    restart(*state, NULL);
    unsetenv("DETENT_SECRET_FILE");
    expect_welcome(*state, token_sign("HS256", "one line\nand another", PLAYER "," LATER).text);
    expect_refusal(*state, token_sign("HS256", "one line", PLAYER "," LATER).text, "signed by HS256");
    scratch_remove(&file);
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
        {"needs --secret-file", "--audience", "game"},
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
        SECURE_TEST(times_may_have_fractions_and_be_five_seconds_out),
        SECURE_TEST(a_header_with_another_type_or_a_critical_extension_is_refused_by_name),
        SECURE_TEST(the_audience_is_checked_only_if_the_server_has_one),
        SECURE_TEST(sighup_takes_new_secrets_unless_one_is_bad_and_drops_nobody),
        SECURE_TEST(a_file_is_one_secret_whatever_lines_it_has_or_commas_its_name_has),
        SERVER_TEST(without_a_secret_a_token_is_ignored),
        SECURE_TEST(no_secret_or_token_reaches_the_log),
        cmocka_unit_test(a_secret_that_is_missing_or_empty_and_half_of_tls_are_bad_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
