// What Lua costs: rules on the server, and scripts in the bots.

#include "benchmarks.h"
#include "health.h"
#include "report.h"
#include "scratch.h"
#include "series.h"
#include "test_rules.h"
#include "usage.h"

#include <stdio.h>

enum { WORLDS = 6, SECONDS = 6, TARGET_PERCENT = 10 };

// On each server, the bots press a button 64 times a second.
enum { NO_RULES, COUNTING, SCORING, SERVERS };

static const char counting[] = "function on.buttonPressed() state.shots = (state.shots or 0) + 1 end";
static const char scoring[] = "function on.buttonPressed(event)\n"
                              "  state.shots = (state.shots or 0) + 1\n"
                              "  local x = world.body(event.body).position.x\n"
                              "  assert(world.setProperties { values = { score = state.shots + x // 1 } })\n"
                              "end\n";

static scratch save_ruled_arena(const char *source) {
    outcome arena_scene = child_run(ARGS(DETENTD_PATH, "scene", "arena"), NULL);
    json_t *scene = json_loads(arena_scene.out, 0, NULL);
    json_object_set_new(scene, "rules", json_pack("{ss}", "source", source));
    char *text = json_dumps(scene, 0);
    scratch file = scratch_create("ruled.json", text);
    free(text);
    json_decref(scene);
    outcome_free(&arena_scene);
    return file;
}

// The servers run at once, so that they share any drift in the machine's speed.
static void compare(const char *const scenes[SERVERS], series costs[SERVERS], health *served) {
    workload load = trial_arenas(WORLDS, SECONDS);
    server_process servers[SERVERS];
    child bots[SERVERS];
    double used[SERVERS];
    for (int i = 0; i < SERVERS; i++) {
        server_process_start_with_defaults(&servers[i], ARGS("--workers", "1"));
        trial_start_bots(&bots[i], &servers[i], load,
                         ARGS("--scene", scenes[i], "--behaviour", "shoot", "--worlds", NUMBER(WORLDS)));
    }
    usage_wait(load.warmup);
    for (int i = 0; i < SERVERS; i++)
        used[i] = -usage_seconds(servers[i].process.pid);
    usage_wait(load.seconds);
    for (int i = 0; i < SERVERS; i++)
        used[i] += usage_seconds(servers[i].process.pid);
    for (int i = 0; i < SERVERS; i++) {
        trial run = trial_finish_bots(&bots[i], load);
        run.cores = used[i] / load.seconds;
        server_process_stop(&servers[i]);
        health_add(served, &run);
        series_add(&costs[i], trial_world_cost(&run, load));
    }
}

void bench_rules(void) {
    scratch counter = save_ruled_arena(counting), scorer = save_ruled_arena(scoring);
    series costs[SERVERS] = {0}, added[SERVERS] = {0};
    health served = {0};
    for (int round = 0; round < ROUNDS; round++) {
        compare(ARGS("arena", counter.path, scorer.path), costs, &served);
        for (int i = COUNTING; i < SERVERS; i++)
            series_add(&added[i], 100 * (costs[i].values[round] / costs[NO_RULES].values[round] - 1));
    }
    scratch_remove(&counter);
    scratch_remove(&scorer);
    health_report(&served);
    report_figure("without rules: CPU, ms per world-second", series_median(costs[NO_RULES]));
    report_at_most("% added by counting each event", series_median(added[COUNTING]), TARGET_PERCENT);
    report_at_most("% with a read and a command for each", series_median(added[SCORING]), TARGET_PERCENT);

    sim *world = test_rules_create(scoring);
    report_at_most("Lua's memory at the start, kB", (double)rules_memory(world) / 1e3, 100);
    sim_destroy(world);
}

// Scripted bots

enum { SHOOTERS = 32 }; // worlds

// Its `cores` and `peak_megabytes` are the bots'.
static trial play(const char *option, const char *value) {
    workload load = trial_arenas(SHOOTERS, SECONDS);
    server_process server;
    server_process_start_with_defaults(&server, ARGS("--workers", "1"));
    child bots;
    trial_start_bots(&bots, &server, load,
                     ARGS("--scene", "shooter", "--worlds", NUMBER(SHOOTERS), option, value));
    usage_wait(load.warmup);
    double cores = usage_cores(bots.pid, load.seconds - 1), megabytes = usage_peak_megabytes(bots.pid);
    trial run = trial_finish_bots(&bots, load);
    server_process_stop(&server);
    run.cores = cores;
    run.peak_megabytes = megabytes;
    return run;
}

void bench_scripts(void) {
    series cores = {0}, megabytes = {0}, workload_cores = {0};
    health served = {0};
    for (int round = 0; round < ROUNDS; round++) {
        trial run = play("--script", "shooter");
        health_add(&served, &run);
        series_add(&cores, run.cores);
        series_add(&megabytes, run.peak_megabytes);
        series_add(&workload_cores, play("--behaviour", "shoot").cores);
    }
    health_report(&served);
    report_at_most("--script shooter: the bots' cores", series_median(cores), 0.9);
    report_figure("--script shooter: the bots' peak memory, MB", series_median(megabytes));
    report_figure("--behaviour shoot: the bots' cores", series_median(workload_cores));
}
