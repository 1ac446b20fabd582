// Whether an arena's players are served in full beside clients that misbehave.

#include "bad_clients.h"
#include "benchmarks.h"
#include "report.h"
#include "trial.h"
#include "usage.h"

#include <stdio.h>

enum { SECONDS = 12, SECONDS_PER_WAVE = 2, CLIENTS_PER_WAVE = 6 * BAD_CLIENT_KINDS };

void bench_hostile(void) {
    void *state = (void *)ARGS("--workers", "1", "--scene", "arena", "--handshake-timeout", "1",
                               "--idle-timeout", "2", "--grace", "0.5");
    test_server_setup_secure(&state);
    test_server *test = state;
    workload load = {.worlds = 1, .players = ARENA_PLAYERS, .seconds = SECONDS};
    child bots;
    trial_start_bots(&bots, &test->server, load,
                     ARGS("--world", "arena", "--token", token_for("backend", "bots", "").text));
    for (int wave = 0; wave < SECONDS / SECONDS_PER_WAVE; wave++) {
        for (int i = 0; i < CLIENTS_PER_WAVE; i++) {
            char subject[32];
            snprintf(subject, sizeof subject, "pest-%d-%d", wave, i);
            bad_clients_add(test, i % BAD_CLIENT_KINDS, subject);
        }
        usage_wait(SECONDS_PER_WAVE);
    }
    trial run = trial_finish_bots(&bots, load);
    test_server_teardown(&state);
    report_require("errors", run.faults, -INFINITY, 0);
    report_at_least("share of the workload served", run.pace, 0.97);
}
