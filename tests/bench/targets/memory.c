// The memory of 64 worlds with their 1,024 players, and whether one worker holds so many.
//
// The peak is read after so much play, however long that takes. With 64 shooters on a small machine the
// server or the bots can fall behind, so the inputs that came for each tick are shown too.

#include "benchmarks.h"
#include "contestant.h"
#include "health.h"
#include "report.h"
#include "settings.h"
#include "usage.h"

enum { WORLDS = 64, SECONDS = 12, MOST_SECONDS = 90 };

typedef struct {
    series megabytes;
    double speed, cores; // the first as a share of the tick rate
    double inputs;       // from a player, for each second of play
} footprint;

static footprint measure(const char *program, const char *scene) {
    contestant who = {.kind = &contestant_detent, .scene = scene, .worlds = WORLDS, .program = program};
    who.kind->start(&who, 1);
    totals first = who.kind->read_totals(&who), last = first;
    double played = 0;
    double began = usage_now(), used = usage_seconds(contestant_pid(&who));
    while (played < SECONDS && usage_now() < began + MOST_SECONDS) {
        usage_wait(0.5);
        last = who.kind->read_totals(&who);
        played = contestant_seconds(&who, last.ticks - first.ticks);
    }
    double seconds = usage_now() - began;
    footprint result = {.speed = played / seconds,
                        .cores = (usage_seconds(contestant_pid(&who)) - used) / seconds};
    series_add(&result.megabytes, usage_peak_megabytes(contestant_pid(&who)));
    record game = who.kind->finish(&who);
    result.inputs =
        (last.bytes_read - first.bytes_read) / game.bytes_per_input / (WORLDS * ARENA_PLAYERS * played);
    report_require(LABEL("%ss: errors", scene), game.faults, -INFINITY, 0);
    report_require(LABEL("%ss: seconds played", scene), played, SECONDS, INFINITY);
    return result;
}

static footprint weigh(const char *scene, double target) {
    footprint ours = measure(DETENTD_PATH, scene), theirs = {0};
    if (trial_other_server_knows(scene))
        theirs = measure(settings.other_server, scene);
    report_at_most(LABEL("%ss: peak memory, MB", scene), series_mean(ours.megabytes), target);
    report_change(LABEL("%ss: memory", scene), ours.megabytes, theirs.megabytes, MARGIN_OF_MEMORY);
    report_figure(LABEL("%ss: CPU, share of one core", scene), ours.cores);
    report_figure(LABEL("%ss: inputs per player and world-second", scene), ours.inputs);
    return ours;
}

void bench_memory(void) {
    footprint arenas = weigh("arena", 36);
    report_at_least("arenas: tick rate, as a share of 60 Hz", arenas.speed, FULL_PACE);
    report_require("arenas: share of the inputs served", arenas.inputs / INPUT_RATE, FULL_PACE, INFINITY);
    report_figure("shooters: tick rate, as a share of 60 Hz", weigh("shooter", 64).speed);
}
