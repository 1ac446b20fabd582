// libdetent and `detent` over TLS.

#include "alloc.h"
#include "certificates.h"
#include "cli.h"
#include "mock_server.h"
#include "test_client.h"
#include "test_relay.h"

#include <stdio.h>

typedef struct {
    certificates files;
    server_process server;
    char by_name[64]; // its address
} fixture;

static fixture *start_fixture(void **state, const char *names, int days) {
    fixture *test = *state = alloc(sizeof *test);
    test->files = certificates_create(names, days);
    server_process_start(&test->server,
                         ARGS("--tls-cert", test->files.certificate.path, "--tls-key", test->files.key.path));
    snprintf(test->by_name, sizeof test->by_name, "tls://localhost:%u", test->server.port);
    return test;
}

static int stop_fixture(void **state) {
    fixture *test = *state;
    server_process_stop(&test->server);
    certificates_remove(&test->files);
    free(test);
    return 0;
}

static void expect_welcome(detent_options options) {
    detent_client *client = detent_connect(&options);
    reply_to(client, DETENT_HELLO);
    detent_close(client);
}

static void expect_failure(detent_options options, detent_error_code code, const char *part) {
    detent_client *client = detent_connect(&options);
    assert_contains(failure_of(client, detent_wait(client, DETENT_HELLO, PATIENCE_MS), code)->text, part);
    assert_false(detent_is_open(client));
    detent_close(client);
}

static void a_certificate_for_a_name_is_good_for_that_name_alone(void **state) {
    const fixture *test = start_fixture(state, "DNS:localhost", 1);
    const char *ca = test->files.authority.path, *numeric = test->server.address;
    expect_welcome((detent_options){.address = test->by_name, .tls_ca_file = ca});
    expect_welcome((detent_options){.address = numeric, .tls_ca_file = ca, .tls_name = "localhost"});
    expect_failure((detent_options){.address = numeric, .tls_ca_file = ca}, DETENT_ERROR_TLS,
                   "is not for 127.0.0.1");
    expect_failure((detent_options){.address = numeric, .tls_ca_file = ca, .tls_name = "other.test"},
                   DETENT_ERROR_TLS, "is not for other.test");
    expect_failure((detent_options){.address = numeric, .tls_ca_file = ca, .tls_name = ""},
                   DETENT_ERROR_INVALID_ARGUMENT, "TLS name");

    // The bots connect by number, and must still ask for the name.
    cli_expect(test->by_name, ARGS("--tls-ca", ca, "bots", "--players", "3", "--seconds", "0.01", "--json"),
               0, "\"clients\": 3");
}

static void a_certificate_for_an_address_is_good_for_that_address_alone(void **state) {
    const fixture *test = start_fixture(state, "IP:127.0.0.1", 1);
    const char *ca = test->files.authority.path;
    EXPECT(0, "NAME", "--tls-ca", ca, "worlds");
    cli_expect(test->by_name, ARGS("--tls-ca", ca, "worlds"), 1, "is not for localhost");
    EXPECT(1, "connect with --tls", "worlds");
}

static void only_the_given_authority_or_else_the_systems_is_trusted(void **state) {
    const fixture *test = start_fixture(state, "DNS:localhost", 1);
    certificates stranger = certificates_create("DNS:localhost", 1);
    detent_options by_system = {.address = test->by_name},
                   by_stranger = {.address = test->by_name, .tls_ca_file = stranger.authority.path};
    expect_failure(by_system, DETENT_ERROR_TLS, "is not trusted");
    setenv("SSL_CERT_FILE", test->files.authority.path, true);
    expect_welcome(by_system);
    expect_failure(by_stranger, DETENT_ERROR_TLS, "is not trusted");
    unsetenv("SSL_CERT_FILE");
    certificates_remove(&stranger);
}

static void an_expired_certificate_is_refused(void **state) {
    const fixture *test = start_fixture(state, "DNS:localhost", -1);
    expect_failure((detent_options){.address = test->by_name, .tls_ca_file = test->files.authority.path},
                   DETENT_ERROR_TLS, "has expired");
}

static void a_server_without_tls_is_named_as_such(void **state) {
    (void)state;
    mock_server plain = mock_server_reserve();
    mock_server_listen(&plain);
    detent_client *client = detent_connect(&(detent_options){.address = plain.address, .tls = true});
    mock_server_accept(&plain);
    mock_server_send_bytes(&plain, "HTTP/1.1 400 Bad Request\r\n", 26);
    assert_contains(
        failure_of(client, detent_wait(client, DETENT_HELLO, PATIENCE_MS), DETENT_ERROR_TLS)->text,
        "does not speak TLS");
    detent_close(client);
    mock_server_close(&plain);
}

static void large_messages_and_a_reconnection_go_through_it(void **state) {
    enum { BODIES = 100, USER_DATA = 4000 };
    const fixture *test = start_fixture(state, "IP:127.0.0.1", 1);
    relay *network = test_relay_start(test->server.address, (network_conditions){0});
    detent_client *client = detent_connect(&(detent_options){
        .address = relay_address(network), .tls_ca_file = test->files.authority.path, .reconnect = true});
    test_client_create_yard(client);
    char body[USER_DATA + 64];
    for (int i = 0; i < BODIES; i++) {
        snprintf(body, sizeof body, "{\"type\": \"static\", \"userData\": \"%0*d\"}", USER_DATA, i);
        detent_spawn(client, body, &(detent_route){.world = "yard"});
    }
    reply_to(client, detent_join(client, "yard", &(detent_join_options){.take_seat = true}));

    relay_cut(network);
    for (int i = 0; i < BODIES; i++) // Writing to a connection that has been reset must not raise SIGPIPE.
        detent_ping(client, NULL);
    assert_true(next_of_kind(client, DETENT_MESSAGE_RECONNECTED)->resumed);
    const detent_body *last = detent_body_by_id(client, YARD_BODIES + BODIES);
    require(last, "the last body is missing");
    assert_string_equal(last->user_data + USER_DATA - 3, "099");
    detent_close(client);
    relay_stop(network);
}

#define FIXTURE_TEST(name) cmocka_unit_test_teardown(name, stop_fixture)

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_certificate_for_a_name_is_good_for_that_name_alone),
        FIXTURE_TEST(a_certificate_for_an_address_is_good_for_that_address_alone),
        FIXTURE_TEST(only_the_given_authority_or_else_the_systems_is_trusted),
        FIXTURE_TEST(an_expired_certificate_is_refused),
        cmocka_unit_test(a_server_without_tls_is_named_as_such),
        FIXTURE_TEST(large_messages_and_a_reconnection_go_through_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
