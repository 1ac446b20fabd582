// How late ticks begin, beside a timer that has nothing else to do. What the machine does to any
// sleeper, it does to both.

#include "benchmarks.h"
#include "check.h"
#include "health.h"
#include "probe.h"
#include "report.h"
#include "usage.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { WORLDS = 32, SECONDS = 10 };
enum { WAKE_RATE = 8 * TICK_RATE }; // Hz; a worker wakes for each of its groups of worlds

// Detent's deadlines divide each second evenly. These fall halfway between them, so that the two do
// not wake together and contend. A stall makes every deadline in it late, as it does every tick.
static histogram time_bare_timer(double seconds) {
    int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    require(timer >= 0, "timerfd_create: %s", strerror(errno));
    histogram lateness = {0};
    double first = ceil(usage_now() * WAKE_RATE) + 0.5;
    for (int beat = 0; beat < seconds * WAKE_RATE; beat++) {
        double due = (first + beat) / WAKE_RATE;
        struct itimerspec when = {.it_value = {(time_t)due, (long)(1e9 * fmod(due, 1))}};
        uint64_t expiries;
        require(timerfd_settime(timer, TFD_TIMER_ABSTIME, &when, NULL) == 0 &&
                    read(timer, &expiries, sizeof expiries) > 0,
                "timerfd: %s", strerror(errno));
        histogram_record(&lateness, (uint64_t)(1e6 * fmax(usage_now() - due, 0)));
    }
    close(timer);
    return lateness;
}

void bench_lateness(void) {
    workload load = trial_arenas(WORLDS, SECONDS);
    server_process server;
    child bots;
    server_process_start_with_defaults(&server, ARGS("--workers", "1"));
    trial_start_bots(&bots, &server, load, ARGS("--scene", "arena", "--worlds", NUMBER(WORLDS)));
    usage_wait(load.warmup);

    tick_record before = probe_ticks(&server);
    histogram bare = time_bare_timer(load.seconds), ticks = probe_ticks_since(&server, &before).lateness;
    trial run = trial_finish_bots(&bots, load);
    server_process_stop(&server);

    health served = {0};
    health_add(&served, &run);
    health_report(&served);
    report_figure("bare timer: median, ms", probe_milliseconds(&bare, 0.5));
    report_figure("bare timer: 99th percentile, ms", probe_milliseconds(&bare, 0.99));
    report_figure("ticks: median, ms", probe_milliseconds(&ticks, 0.5));
    report_figure("ticks: 99th percentile, ms", probe_milliseconds(&ticks, 0.99));
    report_at_most("ticks: p99 above the bare timer's, ms",
                   probe_milliseconds(&ticks, 0.99) - probe_milliseconds(&bare, 0.99), 1);
}
