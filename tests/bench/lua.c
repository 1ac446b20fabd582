// What Lua costs: rules on the server, and scripts in the bots.

#include "benchmarks.h"
#include "contest.h"
#include "health.h"
#include "report.h"
#include "scratch.h"
#include "test_rules.h"
#include "usage.h"

enum { WORLDS = 16, TARGET_PERCENT = 10 };

// On each server, the bots press a button 64 times a second.
enum { NO_RULES, COUNTING, SCORING, SERVERS };

static const char counting[] = "function on.buttonPressed() state.shots = (state.shots or 0) + 1 end";
static const char scoring[] = "function on.buttonPressed(event)\n"
                              "  state.shots = (state.shots or 0) + 1\n"
                              "  local x = world.body(event.body).position.x\n"
                              "  assert(world.setProperties { values = { score = state.shots + x // 1 } })\n"
                              "end\n";

static scratch save_ruled_arena(const char *source) {
    json_t *scene = json_load_file(SOURCE_DIR "/server/scenes/arena.json", 0, NULL);
    json_object_set_new(scene, "rules", json_pack("{ss}", "source", source));
    char *text = json_dumps(scene, 0);
    scratch file = scratch_create("ruled.json", text);
    free(text);
    json_decref(scene);
    return file;
}

static entry pressing(const char *name, const char *scene, bool compared) {
    return (entry){
        .name = name,
        .who = {.kind = &contestant_detent, .scene = scene, .worlds = WORLDS, .behaviour = "shoot"},
        .compared = compared};
}

void bench_rules(void) {
    scratch counter = save_ruled_arena(counting), scorer = save_ruled_arena(scoring);
    entry all[] = {[NO_RULES] = pressing("no rules", "arena", false),
                   [COUNTING] = pressing("counting", counter.path, false),
                   [SCORING] = pressing("a read and a command", scorer.path, true)};
    contest_run(all, SERVERS);
    scratch_remove(&counter);
    scratch_remove(&scorer);
    for (int i = 0; i < SERVERS; i++)
        contest_report_cost(&all[i]);
    for (int i = COUNTING; i < SERVERS; i++)
        report_estimate_at_most(
            LABEL("%% added by %s for each event", all[i].name),
            estimate_scaled(series_ratio(all[i].ours.cost, all[NO_RULES].ours.cost), 100, -100),
            TARGET_PERCENT);

    sim *world = test_rules_create(scoring);
    report_at_most("Lua's memory at the start, kB", (double)rules_memory(world) / 1e3, 100);
    sim_destroy(world);
}

// Scripted bots

enum { ROUNDS = 3, SHOOTERS = 32, SECONDS = 6 };

// Adds to what the bots used.
static trial play(const char *option, const char *value, series *cores, series *megabytes) {
    workload load = trial_arenas(SHOOTERS, SECONDS);
    server_process server;
    server_process_start_with_defaults(&server, ARGS("--workers", "1"));
    child bots;
    trial_start_bots(&bots, &server, load,
                     ARGS("--scene", "shooter", "--worlds", NUMBER(SHOOTERS), option, value));
    usage_wait(load.warmup);
    series_add(cores, usage_cores(bots.pid, load.seconds - 1));
    series_add(megabytes, usage_peak_megabytes(bots.pid));
    trial run = trial_finish_bots(&bots, load);
    server_process_stop(&server);
    return run;
}

void bench_scripts(void) {
    series cores = {0}, megabytes = {0}, workload_cores = {0};
    health served = {0};
    for (int round = 0; round < ROUNDS; round++) {
        trial run = play("--script", "shooter", &cores, &megabytes);
        health_add(&served, &run);
        play("--behaviour", "shoot", &workload_cores, &(series){0});
    }
    health_report(&served);
    report_estimate_at_most("--script shooter: the bots' cores", series_estimate(cores), 0.9);
    report_figure("--script shooter: the bots' peak memory, MB", series_mean(megabytes));
    report_estimate("--behaviour shoot: the bots' cores", series_estimate(workload_cores));
}
