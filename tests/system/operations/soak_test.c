// Ordinary bots, beside clients that flood, stall, fall silent and come and go. DETENT_SOAK_ROUNDS lengthens
// it.

#include "bad_clients.h"

#include <dirent.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>

enum { EACH = 6, WARM_UP_ROUNDS = 2, USUAL_ROUNDS = 6, BOTS = 16, TICKS_PER_SNAPSHOT = 3 };

static size_t count_descriptors(pid_t pid) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    DIR *folder = opendir(path);
    require(folder, "cannot read %s", path);
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static double resident_megabytes(pid_t pid) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/statm", pid);
    FILE *file = fopen(path, "r");
    double pages = 0;
    require(file && fscanf(file, "%*f %lf", &pages) == 1, "cannot read %s", path);
    fclose(file);
    return pages * 4096 / 1e6;
}

static void await_connections(test_server *test, wire *watcher, uint64_t count) {
    for (int waits = 0; wire_ask(test->backend, "'getLoad': {}")->load->connections != count; waits++) {
        require(waits < PATIENCE_MS / 50, "the server never came to %ju connections", (uintmax_t)count);
        wire_await(watcher, "'snapshot': {}");
    }
}

static void play_round(test_server *test, wire *watcher, int round) {
    size_t first = test->wires.count;
    for (int i = 0; i < EACH * BAD_CLIENT_KINDS; i++) {
        char subject[32];
        snprintf(subject, sizeof subject, "pest-%d-%d", round, i);
        bad_clients_add(test, i % BAD_CLIENT_KINDS, subject);
        wire_ask(watcher, "'ping': {}");
        wire_ask(test->backend, "'ping': {}");
    }
    await_connections(test, watcher, BOTS + 3);
    for (size_t i = first; i < test->wires.count; i++)
        wire_close(test->wires.items[i]);
}

static double number_in(const json_t *report, const char *key) {
    require(json_is_number(json_object_get(report, key)), "the bots did not report %s", key);
    return json_number_value(json_object_get(report, key));
}

static void memory_stays_flat_no_descriptor_leaks_and_the_bots_get_their_snapshots(void **state) {
    test_server *test = *state;
    pid_t server = test->server.process.pid;
    const char *asked = getenv("DETENT_SOAK_ROUNDS");
    int rounds = asked ? (int)strtol(asked, NULL, 10) : USUAL_ROUNDS;
    wire *watcher = test_server_join(test, "arena", "'compact': true");
    size_t descriptors = count_descriptors(server);
    child bots;
    child_start(
        &bots,
        ARGS(DETENT_PATH, "--server", test->server.address, "--token", token_for("backend", "bots", "").text),
        ARGS("bots", "--world", "arena", "--players", "16", "--seconds", "3600", "--json"));
    await_connections(test, watcher, BOTS + 3);

    double warm = 0;
    for (int round = 0; round < rounds; round++) {
        warm = round == WARM_UP_ROUNDS ? resident_megabytes(server) : warm;
        play_round(test, watcher, round);
    }
    double last = resident_megabytes(server);
    child_signal(&bots, SIGINT);
    outcome result = child_finish(&bots);
    json_t *report = json_loads(result.out, 0, NULL);
    // How many ticks there were in the time is for the benchmark to judge.
    double due = number_in(report, "tickHz") * number_in(report, "seconds") / TICKS_PER_SNAPSHOT;
    double share = number_in(report, "snapshots") / BOTS / due;
    print_message("%d rounds: %.1f MB, then %.1f MB; the bots got %.4f of their snapshots at %.2f Hz\n",
                  rounds, warm, last, share, number_in(report, "tickHz"));
    assert_true(last < warm + 4); // Each round's clients hold more than this between them.
    assert_true(number_in(report, "clients") == BOTS && number_in(report, "errors") == 0);
    assert_true(share > 0.97);

    await_connections(test, watcher, 2);
    assert_int_equal(count_descriptors(server), descriptors);
    assert_int_equal(wire_ask(test->backend, "'world': 'arena', 'listPlayers': {}")->player_list->n_players,
                     0);
    json_decref(report);
    outcome_free(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST_WITH(memory_stays_flat_no_descriptor_leaks_and_the_bots_get_their_snapshots, "--workers",
                         "1", "--scene", "arena", "--handshake-timeout", "1", "--idle-timeout", "2",
                         "--grace", "0.5"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
