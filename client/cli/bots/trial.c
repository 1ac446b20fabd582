#include "trial.h"

#include "monotonic.h"
#include "swarm.h"
#include "worlds.h"

#include <string.h>
#include <time.h>

static const double max_cpu_share = 0.9;                  // of the one core that the bots can use
static const double max_own_lateness = 0.5e3 / TURN_RATE; // ms at p99: half a turn

typedef ARRAY(char *) name_list;

static double cpu_now(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

// Returns false if the server does not say.
static bool count_skipped_ticks(job *work, const name_list *worlds, uint64_t *total) {
    const detent_message *list =
        detent_wait(work->client, detent_list_worlds(work->client), work->timeout_ms);
    *total = 0;
    for (size_t i = 0; list && i < list->world_count; i++) {
        for (size_t own = 0; own < worlds->count; own++) {
            if (strcmp(list->worlds[i].name, worlds->items[own]) == 0)
                *total += list->worlds[i].skipped_ticks;
        }
    }
    return list != NULL;
}

static swarm_plan make_plan(const trial *self, const job *work, const name_list *worlds) {
    static const detent_vec2 origin;
    const arguments *args = &work->args;
    detent_join_options options = {.plain = args->given[OPT_PLAIN], .interest = arguments_interest(args)};
    swarm_plan plan = {.control = work->client,
                       .worlds = worlds->items,
                       .world_count = worlds->count,
                       .players = self->players,
                       .spectators = args->spectators,
                       .player = options,
                       .spectator = options,
                       .seed = args->seed,
                       .ramp = args->ramp,
                       .join_timeout = args->timeout};
    plan.player.take_seat = true;
    if (args->given[OPT_AREA] && !args->given[OPT_CENTER] && !args->given[OPT_FOLLOW])
        plan.spectator.interest.area.center = &origin;
    mix_read(&plan.behaviours, args->behaviour, &(fault){0}); // It has been checked.
    return plan;
}

// Returns false if the server does not give its side.
static bool measure(trial *self, job *work, swarm *all) {
    const commons *shared = swarm_commons(all);
    self->setup_failures = shared->counts.failures;

    detent_request first = server_load_ask(work->client);
    double cpu_before = cpu_now();
    swarm_start_counting(all);
    swarm_play(all, "measuring", work->args.seconds);
    swarm_finish_counting(all);
    self->seconds = monotonic_now() - shared->counted_from;
    self->cpu_seconds = cpu_now() - cpu_before;
    detent_request last = server_load_ask(work->client);

    self->counts = shared->counts;
    self->clients = shared->joined;
    self->tick_rate = shared->tick_rate;
    self->interrupted = swarm_was_interrupted(all);
    self->has_figures = true;
    return server_load_between(work->client, first, last, work->timeout_ms, &self->server);
}

static exit_status play(trial *self, job *work, const name_list *worlds) {
    uint64_t skipped_before, skipped_after;
    if (!count_skipped_ticks(work, worlds, &skipped_before))
        return job_fail(work);
    swarm_plan plan = make_plan(self, work, worlds);
    swarm *all = swarm_create(&plan);
    if (!all)
        return EXIT_FAILED;
    swarm_gather(all);
    swarm_play(all, "warming up", work->args.warmup);
    if (measure(self, work, all) && count_skipped_ticks(work, worlds, &skipped_after)) {
        self->skipped_ticks = skipped_after > skipped_before ? skipped_after - skipped_before : 0;
    } else {
        const detent_error *error = detent_last_error(work->client);
        errors_add(&self->setup_failures, errors_kind_of(error).text, error->text);
    }
    swarm_destroy(all);
    return EXIT_OK;
}

static exit_status create_worlds(job *work, size_t count, name_list *worlds) {
    exit_status status = EXIT_OK;
    for (const detent_message *reply; worlds->count < count && (reply = worlds_create(work, NULL, &status));)
        *ARRAY_PUSH(worlds) = alloc_string(reply->worlds->name);
    return status;
}

// One that someone else has destroyed is no reason to leave the rest; a silent server is.
static bool destroy_worlds(job *work, const name_list *worlds) {
    for (size_t i = 0; i < worlds->count; i++) {
        if (!detent_wait(work->client, detent_destroy_world(work->client, worlds->items[i]),
                         work->timeout_ms) &&
            detent_last_error(work->client)->code != DETENT_ERROR_UNKNOWN_WORLD)
            return false;
    }
    return true;
}

exit_status trial_run(trial *self, job *work) {
    name_list worlds = {0};
    exit_status status;
    if (work->args.given[OPT_WORLD]) {
        *ARRAY_PUSH(&worlds) = alloc_string(work->args.route.world);
        status = play(self, work, &worlds);
    } else {
        status = create_worlds(work, self->worlds, &worlds);
        self->overloaded = status == EXIT_OK && worlds.count < self->worlds;
        if (status == EXIT_OK && !self->overloaded)
            status = play(self, work, &worlds);
        if (!destroy_worlds(work, &worlds))
            status = complain("cannot destroy the bots' worlds: %s", detent_last_error(work->client)->text);
    }
    for (size_t i = 0; i < worlds.count; i++)
        free(worlds.items[i]);
    free(worlds.items);
    return status;
}

uint64_t trial_errors(const trial *self) {
    return self->setup_failures.total + self->counts.failures.total;
}

double trial_cpu_share(const trial *self) {
    return self->seconds > 0 ? self->cpu_seconds / self->seconds : 0;
}

bool trial_is_held_back_by_bots(const trial *self) {
    bool is_long_enough = self->seconds >= 1.0 / TURN_RATE;
    return is_long_enough && (trial_cpu_share(self) > max_cpu_share ||
                              tally_percentile_ms(&self->counts.own_lateness, 0.99) > max_own_lateness);
}
