// What rules cost an arena. The two servers run at once, so that any drift in the machine's speed falls on
// both.

#include "benchmarks.h"
#include "health.h"
#include "report.h"
#include "scratch.h"
#include "series.h"
#include "test_rules.h"
#include "usage.h"

#include <stdio.h>

enum { WORLDS = 8, SECONDS = 6, TARGET_PERCENT = 10 };

// Each event reads a body and sets a property. The figure also has the cost of raising one event a tick.
static const char source[] = "function on.tick(tick) world.input { body = 'wall1', buttons = tick % 2 } end\n"
                             "function on.buttonPressed(event)\n"
                             "  state.count = (state.count or 0) + 1\n"
                             "  local score = state.count + math.floor(world.body('player1').position.x)\n"
                             "  assert(world.setProperties { values = { score = score } })\n"
                             "end\n"
                             "on.buttonReleased = on.buttonPressed\n";

static scratch save_ruled_arena(void) {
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

static void compare(const char *const scenes[2], series costs[2], health *served) {
    workload load = trial_arenas(WORLDS, SECONDS);
    server_process servers[2];
    child bots[2];
    double used[2];
    for (int i = 0; i < 2; i++) {
        server_process_start_with_defaults(&servers[i], ARGS("--workers", "1"));
        trial_start_bots(&bots[i], &servers[i], load, ARGS("--scene", scenes[i], "--worlds", NUMBER(WORLDS)));
    }
    usage_wait(load.warmup);
    for (int i = 0; i < 2; i++)
        used[i] = -usage_seconds(servers[i].process.pid);
    usage_wait(load.seconds);
    for (int i = 0; i < 2; i++)
        used[i] += usage_seconds(servers[i].process.pid);
    for (int i = 0; i < 2; i++) {
        trial run = trial_finish_bots(&bots[i], load);
        run.cores = used[i] / load.seconds;
        server_process_stop(&servers[i]);
        health_add(served, &run);
        series_add(&costs[i], trial_world_cost(&run, load));
    }
}

void bench_rules(void) {
    scratch ruled = save_ruled_arena();
    series costs[2] = {0}, added = {0};
    health served = {0};
    for (int round = 0; round < ROUNDS; round++) {
        compare(ARGS("arena", ruled.path), costs, &served);
        series_add(&added, 100 * (costs[1].values[round] / costs[0].values[round] - 1));
    }
    scratch_remove(&ruled);
    health_report(&served);
    report_figure("without rules: CPU, ms per world-second", series_median(costs[0]));
    report_figure("with rules: CPU, ms per world-second", series_median(costs[1]));
    report_at_most("added by 60 events a second, %", series_median(added), TARGET_PERCENT);

    sim *world = test_rules_create(source);
    report_at_most("Lua's memory at the start, kB", (double)rules_memory(world) / 1e3, 100);
    sim_destroy(world);
}
