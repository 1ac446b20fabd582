// HTTP on the server's one port, and which pages may use it.

#include "scrape.h"
#include "ws.h"

#include <stdio.h>

#define OWN "Host: localhost:7420\r\n"
#define GET_WS "GET /ws HTTP/1.1\r\n" WS_HEADERS

typedef struct {
    int status;
    const char *head;
} exchange;

static void check_all(test_server *test, const exchange *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *response = scrape_fetch(test, cases[i].head);
        require(strncmp(response, "HTTP/1.1 ", 9) == 0 && strtol(response + 9, NULL, 10) == cases[i].status,
                "expected %d for:\n%.300s\ngot:\n%.300s", cases[i].status, cases[i].head, response);
    }
    wire_ask(test->backend, "'world': 'yard', 'step': {}");
}

static void the_page_is_served_whole_and_may_load_nothing_else(void **state) {
    const char *page = scrape_fetch(*state, "GET /?world=arena HTTP/1.1\r\n" OWN),
               *body = strstr(page, "\r\n\r\n") + 4;
    assert_contains(page, "Content-Security-Policy: default-src 'none'");
    assert_contains(body, "</html>");
    char length[64];
    snprintf(length, sizeof length, "Content-Length: %zu\r\n", strlen(body));
    assert_contains(page, length);
    const char *head = scrape_fetch(*state, "HEAD / HTTP/1.1\r\n" OWN);
    assert_contains(head, length);
    assert_string_equal(strstr(head, "\r\n\r\n"), "\r\n\r\n");
}

static void no_web_page_can_drive_a_server_that_has_no_secret(void **state) {
    static const exchange cases[] = {
        {101, GET_WS OWN},
        {101, GET_WS OWN "Origin: http://localhost:7420\r\n"},
        {101, GET_WS OWN "Origin: https://Game.Example\r\n"},
        {101, GET_WS "Host: 127.0.0.1:1\r\n"},
        {101, GET_WS "Host: [::1]:7420\r\nOrigin: http://[::1]:7420\r\n"},
        {101, GET_WS "Host: box.lan:7420\r\nOrigin: http://box.lan:7420\r\n"},
        {403, GET_WS OWN "Origin: http://localhost:3000\r\n"},
        {403, GET_WS OWN "Origin: http://game.example\r\n"},
        {403, GET_WS OWN "Origin: https://game.example.other.example\r\n"},
        {403, GET_WS OWN "Origin: null\r\n"},
        {403, "GET / HTTP/1.1\r\n" OWN "Origin: https://other.example\r\n"},
        {403, GET_WS "Host: other.example:7420\r\nOrigin: http://other.example:7420\r\n"},
        {403, GET_WS "Host: localhost.other.example\r\n"},
        {403, GET_WS "Host: 192.0.2.1\r\n"},
        {403, GET_WS},
        {403, "GET / HTTP/1.1\r\nHost: other.example\r\n"},
        {200, "GET /healthz HTTP/1.1\r\nHost: other.example\r\n"},
    };
    test_server *test = *state;
    check_all(test, cases, COUNT_OF(cases));
    child_await_error(&test->server.process,
                      "403 for /, with Host \"other.example\" and Origin \"\": That Host");
    child_await_error(&test->server.process, "and Origin \"http://localhost:3000\": Pages from that origin");
}

static void with_a_secret_any_host_will_do_but_not_any_origin(void **state) {
    static const exchange cases[] = {
        {101, GET_WS "Host: play.example\r\nOrigin: https://play.example\r\n"},
        {403, GET_WS "Host: play.example\r\nOrigin: https://other.example\r\n"},
    };
    check_all(*state, cases, COUNT_OF(cases));
}

static void a_bad_request_is_told_so_and_closes_that_connection_alone(void **state) {
    static char huge[20000], long_host[2000];
    snprintf(huge, sizeof huge, "GET / HTTP/1.1\r\nCookie: %017000d\r\n", 0);
    snprintf(long_host, sizeof long_host, "GET / HTTP/1.1\r\nHost: %01100d\r\n", 0);
    const exchange cases[] = {
        {200, "GET /healthz HTTP/1.0\n"},
        {404, "GET /../etc/passwd HTTP/1.1\r\n" OWN},
        {405, "POST / HTTP/1.1\r\n" OWN "Content-Length: 5\r\n"},
        {400, "GETT / HTTP/1.1\r\n" OWN},
        {400, "GET / HTTP/1.1\r\nno colon\r\n"},
        {400, "GET / HTTP/1.1\r\n" OWN "Host: other.example\r\n"},
        {400, long_host},
        {431, huge},
        {426, "GET /ws HTTP/1.1\r\n" OWN},
        {400, "GET /ws HTTP/1.1\r\n" OWN
              "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
              "Sec-WebSocket-Key: c2hvcnQ=\r\n"},
    };
    check_all(*state, cases, COUNT_OF(cases));
}

static void a_frame_that_starts_as_http_or_tls_does_is_still_a_frame(void **state) {
    const int lengths[] = {'G', 'P', 22}, around_token = 8;
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        wire *client = test_server_open(*state, 0);
        uint32_t seq = wire_queue(client, "'hello': {'protocolVersion': 1, 'token': '%0*d'}",
                                  lengths[i] - around_token, 0);
        assert_int_equal(client->out.data[0], lengths[i]);
        wire_write(client, client->out.data, client->out.size);
        wire_reply(client, seq);
    }
}

static void a_full_server_is_still_healthy(void **state) {
    assert_contains(scrape_fetch(*state, "GET /healthz HTTP/1.1\r\n" OWN), "200 OK");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(the_page_is_served_whole_and_may_load_nothing_else),
        SERVER_TEST_WITH(no_web_page_can_drive_a_server_that_has_no_secret, "--allow-origin",
                         "https://game.example/", "--allow-host", "box.lan"),
        SECURE_TEST(with_a_secret_any_host_will_do_but_not_any_origin),
        SERVER_TEST(a_bad_request_is_told_so_and_closes_that_connection_alone),
        SERVER_TEST(a_frame_that_starts_as_http_or_tls_does_is_still_a_frame),
        SERVER_TEST_WITH(a_full_server_is_still_healthy, "--max-connections", "1"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
