// /metrics says what happened, in a form that Prometheus takes, to those who may know.

#include "histogram.h"
#include "scrape.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <time.h>

#define EXPECT(series, value) assert_near(scrape_value(metrics, series), value, 0)

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

// Returns once the world has run for that many snapshots and is paused again.
static void run_yard(test_server *test, int snapshots) {
    wire *watcher = test_server_join(test, "yard", "");
    wire_ask(watcher, "'resume': {}");
    for (int i = 0; i < snapshots; i++)
        wire_await(watcher, "'snapshot': {}");
    wire_ask(watcher, "'pause': {}");
}

static void promtool_finds_no_fault_in_them(void **state) {
    run_yard(*state, 2);
    child promtool;
    child_start(&promtool, ARGS(PROMTOOL_PATH, "check", "metrics"), NULL);
    child_write(&promtool, scrape_metrics(*state));
    outcome result = child_finish(&promtool);
    outcome_expect(&result, 0);
    outcome_free(&result);
}

static void worlds_and_clients_are_counted_and_add_no_series(void **state) {
    test_server *test = *state;
    size_t lines = count_lines(scrape_metrics(test));
    test_server_create(test, "meadow");
    wire_ask(test->backend, "'world': 'void', 'createWorld': {'builtinScene': 'empty'}");
    test_server_join(test, "meadow", "'takeSeat': true");
    test_server_join(test, "yard", "");
    wire_refused(test->backend, "'world': 'nowhere', 'pause': {}", "unknownWorld", "world");

    const char *metrics = scrape_metrics(test);
    EXPECT("detent_worlds{state=\"running\"}", 1);
    EXPECT("detent_worlds{state=\"paused\"}", 2);
    EXPECT("detent_bodies", 8);
    EXPECT("detent_players", 1);
    EXPECT("detent_clients", 2);
    EXPECT("detent_accepted_connections_total", 5);
    EXPECT("detent_connections", 5); // The first scrape's is still open.
    EXPECT("detent_build_info{version=\"" DETENT_VERSION "\"}", 1);
    assert_int_equal(count_lines(metrics), lines);
    assert_true(!strstr(metrics, "meadow") && !strstr(metrics, "nowhere"));

    assert_near(scrape_value(metrics, "process_start_time_seconds"), (double)time(NULL), 300);
    assert_in_range(scrape_value(metrics, "process_open_fds"), 5, scrape_value(metrics, "process_max_fds"));
    assert_true(scrape_value(metrics, "process_resident_memory_bytes") > 1e6);
    assert_true(scrape_value(metrics, "process_cpu_seconds_total") > 0);
}

// The times are in µs.
static void expect_histogram(const char *metrics, const char *name, const histogram *times) {
    char series[128];
    double least = 0, most = 0;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        least += (double)(times->counts[i] * (i > 0 ? histogram_bound(i - 1) + 1 : 0)) / 1e6;
        most += (double)(times->counts[i] * (histogram_bound(i) + 1)) / 1e6;
    }
    snprintf(series, sizeof series, "%s_sum", name);
    assert_near(scrape_value(metrics, series), (least + most) / 2, (most - least) / 2 + 2e-6);
    for (uint64_t bound = 32; bound < 2000000; bound *= 2) {
        uint64_t below = 0;
        for (size_t i = 0; i < histogram_bucket(bound); i++)
            below += times->counts[i];
        snprintf(series, sizeof series, "%s_bucket{le=\"%.6f\"}", name, (double)bound / 1e6);
        EXPECT(series, (double)below);
    }
}

static void every_tick_is_in_the_histograms_or_skipped(void **state) {
    test_server *test = *state;
    wire *watcher = test_server_join(test, "yard", "");
    wire_ask(watcher, "'resume': {}");
    child_stall(&test->server.process, 400); // longer than a world catches up on
    run_yard(test, 8);

    const pb_world_info *yard = wire_ask(test->backend, "'listWorlds': {}")->world_list->worlds[0];
    const char *metrics = scrape_metrics(test);
    assert_true(yard->skipped_ticks > 0);
    EXPECT("detent_skipped_ticks_total", (double)yard->skipped_ticks);
    EXPECT("detent_tick_duration_seconds_count", (double)yard->tick);
    EXPECT("detent_tick_lateness_seconds_bucket{le=\"+Inf\"}", (double)yard->tick);

    const pb_worker_load *load = wire_ask(test->backend, "'getLoad': {}")->load->workers[0];
    histogram duration = {0}, lateness = {0};
    histogram_add_message(&duration, load->tick_time);
    histogram_add_message(&lateness, load->lateness);
    expect_histogram(metrics, "detent_tick_duration_seconds", &duration);
    expect_histogram(metrics, "detent_tick_lateness_seconds", &lateness);
}

// With one thread to serve them all, each write has been counted before the next request is read.
static void bytes_are_counted_exactly(void **state) {
    static const char head[] = "GET /metrics HTTP/1.1\r\nHost: localhost\r\n";
    const char *first = scrape_fetch(*state, head), *metrics = scrape_fetch(*state, head);
    EXPECT("detent_sent_bytes_total", scrape_value(first, "detent_sent_bytes_total") + (double)strlen(first));
    EXPECT("detent_received_bytes_total",
           scrape_value(first, "detent_received_bytes_total") + (double)strlen(head) + 2);
}

static void a_workers_bytes_are_counted_too(void **state) {
    wire *member = test_server_join(*state, "yard", "");
    for (int i = 0; i < 100; i++)
        wire_ask(member, "'spawn': {'type': 'static', 'position': {'x': %d}, 'userData': '%0200d'}", i, 0);
    size_t read = member->bytes_read;
    wire_ask(member, "'ping': {}");
    const char *metrics = scrape_metrics(*state);
    assert_true(scrape_value(metrics, "detent_received_bytes_total") > 100 * 200);
    assert_true(scrape_value(metrics, "detent_sent_bytes_total") >= (double)read);
}

static void refusals_and_disconnects_are_counted_by_reason(void **state) {
    test_server *test = *state;
    wire *member = test_server_join(test, "yard", ""), *rude = test_server_open(test, 0),
         *leaver = test_server_connect(test);
    wire_refused(test->backend, "'world': 'yard', 'applyImpulse': {'body': 'ghost'}", "unknownBody",
                 "applyImpulse.body");
    wire_refused(member, "'applyImpulse': {'body': 'ghost'}", "unknownBody", "applyImpulse.body");
    wire_refused(test->backend, "'world': 'moon', 'pause': {}", "unknownWorld", "world");
    wire_send(rude, "'ping': {}");
    wire_await_goodbye(rude, "handshakeRequired");
    wire_close(rude);
    shutdown(leaver->fd, SHUT_WR);
    wire_expect_end(leaver);

    const char *metrics = scrape_metrics(test);
    EXPECT("detent_refusals_total{reason=\"unknown_body\"}", 2);
    EXPECT("detent_refusals_total{reason=\"unknown_world\"}", 1);
    EXPECT("detent_refusals_total{reason=\"overloaded\"}", 0);
    EXPECT("detent_disconnects_total{reason=\"handshake_required\"}", 1);
    EXPECT("detent_disconnects_total{reason=\"client_closed\"}", 1);
    EXPECT("detent_disconnects_total{reason=\"too_slow\"}", 0);
}

static void a_world_that_faults_is_counted(void **state) {
    test_server *test = *state;
    for (int i = 0; i < 4; i++)
        wire_ask(test->backend, "'world': 'yard', 'spawn': {'shapes': [{'circle': {'radius': 1}}]}");
    wire_refused(test->backend, "'world': 'yard', 'step': {'ticks': 2}", "wrongState", "step");
    const char *metrics = scrape_metrics(test);
    EXPECT("detent_world_faults_total", 1);
}

static void expect_answer(test_server *test, const char *scheme, const char *credential, const char *part) {
    char head[4096];
    snprintf(head, sizeof head, "GET /metrics HTTP/1.1\r\nHost: a.example\r\nAuthorization: %s %s\r\n",
             scheme, credential);
    const char *response = scrape_fetch(test, head);
    assert_contains(response, part);
    assert_int_equal(strstr(response, "detent_worlds") != NULL, strcmp(part, "200 OK") == 0);
}

static void with_a_secret_they_need_a_backends_token(void **state) {
    test_server *test = *state;
    const char *bare = scrape_fetch(test, "GET /metrics HTTP/1.1\r\nHost: localhost\r\n");
    assert_contains(bare, "401 Unauthorized");
    assert_contains(bare, "WWW-Authenticate: Bearer\r\n");

    char claims[1024];
    token good = token_for("backend", "prometheus", "");
    expect_answer(test, "Bearer", good.text, "200 OK");
    expect_answer(test, "bearer ", good.text, "200 OK");
    expect_answer(test, "Basic", good.text, "401 Unauthorized");
    expect_answer(test, "Bearer", "", "401 Unauthorized");
    expect_answer(test, "Bearer", token_for("player", "ann", "yard").text, "403 Forbidden");
    expect_answer(test, "Bearer", token_for("spectator", "bob", "yard").text, "403 Forbidden");
    expect_answer(test, "Bearer",
                  token_sign("HS256", SERVER_SECRET, "'role': 'backend', 'sub': 'p', 'exp': 1").text,
                  "expired");
    snprintf(claims, sizeof claims, "'role': 'backend', 'sub': 'p', 'exp': %jd", (intmax_t)time(NULL) + 3600);
    expect_answer(test, "Bearer", token_sign("HS256", "another secret", claims).text, "401 Unauthorized");

    char long_one[3000];
    snprintf(long_one, sizeof long_one, "%02900d", 0);
    expect_answer(test, "Bearer", long_one, "401 Unauthorized");
}

static void with_no_secret_no_web_page_can_read_them(void **state) {
    expect_answer(*state, "Bearer", "", "--allow-host");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(promtool_finds_no_fault_in_them),
        SERVER_TEST(worlds_and_clients_are_counted_and_add_no_series),
        SERVER_TEST(every_tick_is_in_the_histograms_or_skipped),
        SERVER_TEST(bytes_are_counted_exactly),
        SERVER_TEST(a_workers_bytes_are_counted_too),
        SERVER_TEST(refusals_and_disconnects_are_counted_by_reason),
        SERVER_TEST_WITH(a_world_that_faults_is_counted, "--max-contacts", "1"),
        SECURE_TEST(with_a_secret_they_need_a_backends_token),
        SERVER_TEST(with_no_secret_no_web_page_can_read_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
