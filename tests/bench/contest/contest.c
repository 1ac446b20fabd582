#include "contest.h"

#include "health.h"
#include "report.h"
#include "settings.h"
#include "system_calls.h"
#include "usage.h"

enum { TURNS = 8 }; // for each contestant, in a round

// A turn starts with time to deal with what came during the stop, and to warm the caches. Its window is a
// whole number of snapshots. Together they outlast the 250 ms that the others would catch up.
#define SETTLING 0.05 // s
#define WINDOW 0.25   // s

#define COUNTING 0.5 // s, for calls or spawns: a whole number of shots

// A server that is behind, and uses so much of a core, is too slow for the load.
#define SATURATED 0.9

// A contestant, and what it has done in this round.
typedef struct {
    const char *name;
    contestant who;
    extra_count counts;
    results *out;

    double joined_tick;
    bool warm;
    totals sums;    // over the windows
    double seconds; // that `sums` cover
    double cores;   // summed over the turns
} runner;

typedef ARRAY(runner) runner_list;

static totals read_totals(runner *self) {
    return self->who.kind->read_totals(&self->who);
}

// All play at once, which is quicker, and each stops at the same age.
static void warm_up(runner_list *all) {
    for (size_t i = 0; i < all->count; i++)
        contestant_continue(&all->items[i].who);
    double deadline = usage_now() + 2 * PATIENCE_MS / 1e3;
    for (size_t cold = all->count; cold > 0; usage_wait(0.1)) {
        require(usage_now() < deadline, "the servers are too slow to warm up");
        for (runner *each = all->items; each < all->items + all->count; each++) {
            if (each->warm ||
                contestant_seconds(&each->who, read_totals(each).ticks - each->joined_tick) < ARENA_WARMUP)
                continue;
            each->warm = true;
            contestant_stop(&each->who);
            cold--;
        }
    }
}

// Asking for the totals costs the server time, so its clock is read between the two questions.
static void take_turn(runner *self) {
    contestant_continue(&self->who);
    usage_wait(SETTLING);
    totals before = read_totals(self);
    double began = usage_now();
    self->cores += usage_cores(contestant_pid(&self->who), WINDOW);
    totals after = read_totals(self);
    self->seconds += usage_now() - began;
    contestant_stop(&self->who);

    self->sums.ticks += after.ticks - before.ticks;
    self->sums.inputs += after.inputs - before.inputs;
    self->sums.bytes_read += after.bytes_read - before.bytes_read;
    self->sums.bytes_written += after.bytes_written - before.bytes_written;
    self->sums.moving_bodies += after.moving_bodies - before.moving_bodies;
}

// A server that tracing holds back reads several inputs with one call, so such a count is no use.
static double count_calls(runner *self) {
    double ticks = read_totals(self).ticks, calls = system_calls_count(contestant_pid(&self->who), COUNTING);
    double advanced = contestant_seconds(&self->who, read_totals(self).ticks - ticks);
    return advanced < FULL_PACE * COUNTING ? NAN : calls / COUNTING / self->who.worlds;
}

static double count_spawns(runner *self) {
    double spawns = self->who.kind->count_spawns(&self->who), ticks = read_totals(self).ticks;
    usage_wait(COUNTING);
    spawns = self->who.kind->count_spawns(&self->who) - spawns;
    return spawns * TICK_RATE / (read_totals(self).ticks - ticks);
}

// The peer can be too slow for the load. Then all that is known is that it needs more than it has used, and
// it is charged only that.
static bool is_saturated(const runner *self, double speed, double cores) {
    return self->who.kind == &contestant_peer && speed < FULL_PACE && cores > SATURATED;
}

static void finish(runner *self) {
    contestant *who = &self->who;
    results *out = self->out;
    contestant_continue(who);
    usage_wait(SETTLING);
    if (self->counts == COUNT_CALLS)
        series_add(&out->calls, count_calls(self));
    if (self->counts == COUNT_SPAWNS)
        series_add(&out->spawns, count_spawns(self));
    series_add(&out->megabytes, usage_peak_megabytes(contestant_pid(who)));
    double age = contestant_seconds(who, read_totals(self).ticks - self->joined_tick);
    record played = who->kind->finish(who);

    const totals *sums = &self->sums;
    double players = who->worlds * ARENA_PLAYERS, cores = self->cores / TURNS;
    double advanced = contestant_seconds(who, sums->ticks), speed = advanced / self->seconds;
    double inputs = isnan(sums->inputs) ? sums->bytes_read / played.bytes_per_input : sums->inputs;
    bool saturated = is_saturated(self, speed, cores);
    series_add(&out->cost, 1000 * cores / who->worlds / (saturated ? 1 : speed));
    series_add(&out->client_bytes, sums->bytes_written / advanced / players);
    series_add(&out->bytes_per_moving_body, sums->bytes_written / sums->moving_bodies);
    series_add(&out->moving_bodies, played.moving_bodies);
    series_add(&out->faults, played.faults);
    series_add(saturated ? &out->saturated_pace : &out->tick_pace, speed);
    if (saturated)
        return;
    series_add(&out->input_pace, inputs / self->seconds / INPUT_RATE / players);
    series_add(&out->snapshot_pace, played.snapshots / age / SNAPSHOT_RATE / players);
}

// The order moves on by one in each round, so that none is always first.
static void play_round(runner_list *all, size_t round) {
    for (size_t i = 0; i < all->count; i++) {
        runner *each = &all->items[(round + i) % all->count];
        *each = (runner){.name = each->name, .who = each->who, .counts = each->counts, .out = each->out};
        each->who.kind->start(&each->who, (int)round + 1);
        each->joined_tick = read_totals(each).ticks;
        contestant_stop(&each->who);
    }
    warm_up(all);
    for (size_t turn = 0; turn < TURNS * all->count; turn++)
        take_turn(&all->items[(round + turn) % all->count]);
    for (size_t i = 0; i < all->count; i++)
        finish(&all->items[(round + i) % all->count]);
}

static void require_pace(const char *name, const char *what, series pace) {
    report_require(LABEL("%s: share of the %s served", name, what), series_mean(pace), FULL_PACE, INFINITY);
}

static void check(const runner *self) {
    const char *name = self->who.program ? LABEL("%s at the other commit", self->name) : self->name;
    const results *out = self->out;
    report_require(LABEL("%s: errors", name), series_most(out->faults), -INFINITY, 0);
    if (out->saturated_pace.count > 0)
        report_figure(LABEL("%s: share of the ticks served when too slow", name),
                      series_mean(out->saturated_pace));
    if (out->tick_pace.count == 0)
        return;
    require_pace(name, "ticks", out->tick_pace);
    require_pace(name, "inputs", out->input_pace);
    require_pace(name, "snapshots", out->snapshot_pace);
}

void contest_run(entry *entries, size_t count) {
    runner_list all = {0};
    for (entry *each = entries; each < entries + count; each++) {
        runner entered = {.name = each->name, .who = each->who, .counts = each->counts, .out = &each->ours};
        *ARRAY_PUSH(&all) = entered;
        if (each->compared && trial_other_server_knows(each->who.scene)) {
            entered.who.program = settings.other_server;
            entered.out = &each->theirs;
            *ARRAY_PUSH(&all) = entered;
        }
    }
    for (int round = 0; round < settings.rounds; round++)
        play_round(&all, (size_t)round);
    for (size_t i = 0; i < all.count; i++)
        check(&all.items[i]);
    free(all.items);
}

void contest_report_cost(const entry *self) {
    report_estimate(LABEL("%s: CPU, ms per world-second", self->name), series_estimate(self->ours.cost));
    if (self->compared)
        report_change(LABEL("%s: CPU", self->name), self->ours.cost, self->theirs.cost, MARGIN_OF_TIME);
}
