// The arena workload against a real server. The CPU figures span the bots' whole run, so they
// include creating the worlds and joining them.

#include "benchmarks.h"
#include "report.h"
#include "server_fixture.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#define WORLDS 32
#define PLAYERS 16
#define TICK_RATE 60

#define QUOTE(token) #token
#define TEXT_OF(number) QUOTE(number)

static double seconds_on(clockid_t clock) {
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? (double)now.tv_sec + (double)now.tv_nsec / 1e9 : NAN;
}

static double cpu_seconds(pid_t pid) {
    clockid_t clock;
    return clock_getcpuclockid(pid, &clock) == 0 ? seconds_on(clock) : NAN;
}

static double peak_megabytes(pid_t pid) {
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    FILE *status = fopen(path, "r");
    if (!status)
        return NAN;
    double kibibytes = NAN;
    while (fgets(line, sizeof line, status))
        sscanf(line, "VmHWM: %lf", &kibibytes);
    fclose(status);
    return kibibytes * 1024 / 1e6;
}

// Returns the bots' summary, or NULL if they gave none.
static json_t *run_bots(const server_fixture *server) {
    outcome result =
        child_run(ARGS(DETENT_PATH, "--server", server->address, "bots", "--scene", "arena", "--json"),
                  ARGS("--worlds", TEXT_OF(WORLDS), "--players", TEXT_OF(PLAYERS), "--seconds", "10"));
    if (result.status != 0)
        fputs(result.err, stderr);
    json_t *summary = json_loads(result.out, 0, NULL);
    outcome_free(&result);
    return summary;
}

static double figure(const json_t *summary, const char *key) {
    const json_t *value = json_object_get(summary, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

void bench_capacity(void) {
    server_fixture server;
    server_fixture_start(&server, ARGS("--workers", "1"));
    pid_t pid = server.process.pid;
    double began = seconds_on(CLOCK_MONOTONIC), cpu_before = cpu_seconds(pid);
    json_t *summary = run_bots(&server);
    double cores = (cpu_seconds(pid) - cpu_before) / (seconds_on(CLOCK_MONOTONIC) - began);

    report_at_least("clients", figure(summary, "clients"), WORLDS * PLAYERS);
    report_at_most("errors", figure(summary, "errors"), 0);
    report_at_least("tick rate, as a share of 60 Hz", figure(summary, "tickHz") / TICK_RATE, 0.99);
    report_at_most("skipped ticks", figure(summary, "skippedTicks"), 0);
    report_figure("server CPU, ms per world-second", cores * 1000 / WORLDS);
    report_figure("server CPU, share of one core", cores);
    report_at_most("server peak memory, MB", peak_megabytes(pid), 64);
    json_decref(summary);
    server_fixture_stop(&server);
}
