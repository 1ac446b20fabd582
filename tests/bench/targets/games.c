// What the two games cost, beside the floor and the peer.

#include "benchmarks.h"
#include "contest.h"
#include "report.h"
#include "trial.h"

enum { WORLDS = 16 };
enum { SHOT_RATE = 4 * ARENA_PLAYERS }; // Hz, in a shooter, but for those who are dead

// The games are chaotic, so no two servers do quite the same work.
#define LIKENESS 0.15

// The peer keeps about 15% fewer of an arena's bodies awake. Less work is in its favour, and not in Detent's.
#define LEAST_OF_PEER 0.75

static entry detent(const char *name, const char *scene, bool compared) {
    return (entry){.name = name,
                   .who = {.kind = &contestant_detent, .scene = scene, .worlds = WORLDS},
                   .compared = compared};
}

static entry peer(const char *name, const char *scene, const char *fields) {
    return (entry){.name = name,
                   .who = {.kind = &contestant_peer, .scene = scene, .worlds = WORLDS, .fields = fields}};
}

static void compare_work(const char *what, series ours, const entry *rival, series theirs) {
    report_figure(LABEL("%s: %s", rival->name, what), series_mean(theirs));
    report_require(LABEL("%s: %s, over Detent's", rival->name, what), series_mean(theirs) / series_mean(ours),
                   rival->who.kind == &contestant_peer ? LEAST_OF_PEER : 1 - LIKENESS, 1 + LIKENESS);
}

// The peer is judged by the better of its two encodings.
static series lesser(series first, series second) {
    return series_mean(first) < series_mean(second) ? first : second;
}

static void report_peer(const entry *self) {
    contest_report_cost(self);
    report_estimate(LABEL("%s: peak memory, MB", self->name), series_estimate(self->ours.megabytes));
}

// The arena

enum { ARENA, FLOOR, ARENA_FLOATS, ARENA_SHORTS, ARENA_ENTRIES };

// They cannot be counted where tracing is forbidden or too slow, which spoils nothing else.
static void report_calls(const entry *own, const entry *bare) {
    report_estimate("Detent: system calls per world-second", series_estimate(own->ours.calls));
    report_estimate("floor: system calls per world-second", series_estimate(bare->ours.calls));
    report_estimate("system calls, over the floor's", series_ratio(own->ours.calls, bare->ours.calls));
    if (own->theirs.calls.count && !isnan(series_ratio(own->ours.calls, own->theirs.calls).value))
        report_change("system calls", own->ours.calls, own->theirs.calls, MARGIN_OF_TIME);
}

static void play_arena(size_t entries) {
    trial model = trial_run(trial_arenas(WORLDS, 1));
    entry all[] = {
        [ARENA] = detent("Detent", "arena", true),
        [FLOOR] = {.name = "floor",
                   .who = {.kind = &contestant_floor,
                           .scene = "arena",
                           .worlds = WORLDS,
                           .input_bytes = model.bytes_per_input,
                           .snapshot_bytes = model.bytes_per_snapshot}},
        [ARENA_FLOATS] = peer("peer", "arena", "float"),
        [ARENA_SHORTS] = peer("16-bit peer", "arena", "16-bit"),
    };
    all[ARENA].counts = all[FLOOR].counts = COUNT_CALLS;
    contest_run(all, entries);

    const results *ours = &all[ARENA].ours;
    report_figure("Detent: bodies awake", series_mean(ours->moving_bodies));
    for (size_t i = FLOOR; i < entries; i++)
        compare_work("bodies awake", ours->moving_bodies, &all[i], all[i].ours.moving_bodies);
    report_calls(&all[ARENA], &all[FLOOR]);
    contest_report_cost(&all[ARENA]);
    report_estimate("Detent: peak memory, MB", series_estimate(ours->megabytes));
    contest_report_cost(&all[FLOOR]);
    for (size_t i = ARENA_FLOATS; i < entries; i++) {
        report_peer(&all[i]);
        report_estimate(LABEL("%s: bytes per moving body", all[i].name),
                        series_estimate(all[i].ours.bytes_per_moving_body));
    }
    report_estimate_at_most("CPU, over the floor's", series_ratio(ours->cost, all[FLOOR].ours.cost), 1.15);
    if (entries == ARENA_ENTRIES) {
        series cost = lesser(all[ARENA_FLOATS].ours.cost, all[ARENA_SHORTS].ours.cost);
        report_estimate_at_most("CPU, over the peer's", series_ratio(ours->cost, cost), 1.0 / 3);
    }
}

void bench_arena(void) {
    play_arena(ARENA_ENTRIES);
}

void bench_floor(void) {
    play_arena(ARENA_FLOATS);
}

// The shooter

enum { SHOOTER, PLAIN_ARENA, SHOOTER_FLOATS, SHOOTER_SHORTS, SHOOTER_ENTRIES };

static void report_client_bytes(const entry *self) {
    report_estimate(LABEL("%s: bytes per client-second", self->name),
                    series_estimate(self->ours.client_bytes));
}

static void play_shooter(size_t entries) {
    entry all[] = {
        [SHOOTER] = detent("Detent", "shooter", true),
        [PLAIN_ARENA] = detent("arena", "arena", false),
        [SHOOTER_FLOATS] = peer("peer", "shooter", "float"),
        [SHOOTER_SHORTS] = peer("16-bit peer", "shooter", "16-bit"),
    };
    all[SHOOTER].counts = all[SHOOTER_FLOATS].counts = all[SHOOTER_SHORTS].counts = COUNT_SPAWNS;
    contest_run(all, entries);

    const results *ours = &all[SHOOTER].ours;
    report_figure("Detent: spawns per world-second", series_mean(ours->spawns));
    report_figure("Detent: moving bodies in view", series_mean(ours->moving_bodies));
    report_require("Detent: spawns per world-second", series_mean(ours->spawns), (1 - LIKENESS) * SHOT_RATE,
                   (1 + LIKENESS) * SHOT_RATE);
    for (size_t i = SHOOTER_FLOATS; i < entries; i++) {
        compare_work("spawns per world-second", ours->spawns, &all[i], all[i].ours.spawns);
        compare_work("moving bodies in view", ours->moving_bodies, &all[i], all[i].ours.moving_bodies);
    }
    contest_report_cost(&all[SHOOTER]);
    report_estimate("Detent: peak memory, MB", series_estimate(ours->megabytes));
    report_client_bytes(&all[SHOOTER]);
    report_change("bytes", ours->client_bytes, all[SHOOTER].theirs.client_bytes, MARGIN_OF_COUNT);
    contest_report_cost(&all[PLAIN_ARENA]);
    for (size_t i = SHOOTER_FLOATS; i < entries; i++) {
        report_peer(&all[i]);
        report_client_bytes(&all[i]);
    }
    report_estimate_at_most("CPU, over the arena's", series_ratio(ours->cost, all[PLAIN_ARENA].ours.cost), 2);
    if (entries == SHOOTER_ENTRIES) {
        const results *floats = &all[SHOOTER_FLOATS].ours, *shorts = &all[SHOOTER_SHORTS].ours;
        report_estimate_at_most("CPU, over the peer's",
                                series_ratio(ours->cost, lesser(floats->cost, shorts->cost)), 0.25);
        report_estimate("bytes per client, over the peer's with floats",
                        series_ratio(ours->client_bytes, floats->client_bytes));
        report_estimate_at_most(
            "bytes per client, over the peer's",
            series_ratio(ours->client_bytes, lesser(floats->client_bytes, shorts->client_bytes)), 0.1);
    }
}

void bench_shooter(void) {
    play_shooter(SHOOTER_ENTRIES);
}

void bench_games(void) {
    play_shooter(SHOOTER_FLOATS);
}
