// What checkpoints and recording cost. The two servers run at the same time, so that the machine's drift,
// which is larger than the difference, falls on both alike.

#include "benchmarks.h"
#include "big_scene.h"
#include "checkpoint.h"
#include "health.h"
#include "report.h"
#include "scenes.h"
#include "settings.h"
#include "usage.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

enum { WORLDS = 8, SECONDS = 10, BIG_SIDE = 100 };

typedef struct {
    server_process server;
    child bots;
    double used; // processor seconds at the start of the window
} contender;

static double bytes_in(const scratch *data, const char *files) {
    char pattern[512];
    snprintf(pattern, sizeof pattern, "%s/%s", data->path, files);
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return NAN;
    double bytes = found.gl_pathc == WORLDS ? 0 : NAN;
    struct stat status;
    for (size_t i = 0; i < found.gl_pathc; i++)
        bytes += stat(found.gl_pathv[i], &status) == 0 ? (double)status.st_size : NAN;
    globfree(&found);
    return bytes;
}

typedef struct {
    series bare, stored, checkpoint_bytes, recording_rate;
    health served;
} figures;

// The two take turns at starting first.
static void play_round(figures *all, int round) {
    workload load = trial_arenas(WORLDS, SECONDS);
    scratch data = scratch_create_folder();
    contender pair[2], *bare = &pair[round % 2], *stored = &pair[1 - round % 2];
    server_process_start_with_defaults(&bare->server, ARGS("--workers", "1"));
    server_process_start_with_defaults(&stored->server,
                                       ARGS("--workers", "1", "--data-dir", data.path, "--record"));
    for (int i = 0; i < 2; i++)
        trial_start_bots(&pair[i].bots, &pair[i].server, load,
                         ARGS("--scene", "arena", "--worlds", NUMBER(WORLDS)));
    usage_wait(load.warmup);

    double recorded = bytes_in(&data, "recordings/*.detrec"), costs[2];
    for (int i = 0; i < 2; i++)
        pair[i].used = usage_seconds(pair[i].server.process.pid);
    usage_wait(load.seconds);
    for (int i = 0; i < 2; i++)
        costs[i] =
            1000 * (usage_seconds(pair[i].server.process.pid) - pair[i].used) / (WORLDS * load.seconds);
    series_add(&all->recording_rate,
               (bytes_in(&data, "recordings/*.detrec") - recorded) / (WORLDS * load.seconds));
    series_add(&all->checkpoint_bytes, bytes_in(&data, "worlds/*.detsave") / WORLDS);
    series_add(&all->bare, costs[bare - pair]);
    series_add(&all->stored, costs[stored - pair]);

    for (int i = 0; i < 2; i++) {
        trial run = trial_finish_bots(&pair[i].bots, load);
        health_add(&all->served, &run);
        server_process_stop(&pair[i].server);
    }
    scratch_remove_folder(&data);
}

// Only the copying holds up a world's ticks.
static void time_big_world(void) {
    scratch scene = big_scene_create(BIG_SIDE);
    sim *world = scenes_load(scene.path, &sim_default_limits, &(document_report){0});
    scratch_remove(&scene);
    series copying = {0}, restoring = {0};
    buffer bytes = {0};
    for (int round = 0; round < settings.rounds; round++) {
        sim_step(world);
        arena memory = {0};
        double began = usage_now();
        const pb_checkpoint *saved = sim_save(world, &memory);
        series_add(&copying, 1000 * (usage_now() - began));
        bytes.size = 0;
        checkpoint_encode(&bytes, "big", saved);

        began = usage_now();
        fault why;
        const pb_checkpoint *read = checkpoint_decode(bytes.data, bytes.size, NULL, &memory, &why);
        sim *restored = read ? sim_restore(read, &sim_default_limits, true, &why) : NULL;
        series_add(&restoring, restored ? 1000 * (usage_now() - began) : NAN);
        if (restored)
            sim_destroy(restored);
        arena_free(&memory);
    }
    report_figure("10,000 bodies: checkpoint, kB", (double)bytes.size / 1e3);
    report_figure("  ms on the worker, to copy it", series_mean(copying));
    report_figure("  ms to restore it", series_mean(restoring));
    buffer_free(&bytes);
    sim_destroy(world);
}

void bench_storage(void) {
    figures all = {0};
    for (int round = 0; round < settings.rounds; round++)
        play_round(&all, round);
    health_report(&all.served);
    report_estimate("in memory: CPU, ms per world-second", series_estimate(all.bare));
    report_estimate("stored and recorded: the same", series_estimate(all.stored));
    report_estimate_at_most("CPU with storage, over without", series_ratio(all.stored, all.bare), 1.1);
    report_figure("an arena's checkpoint, kB", series_mean(all.checkpoint_bytes) / 1e3);
    report_figure("an arena's recording, kB a second", series_mean(all.recording_rate) / 1e3);
    time_big_world();
}
