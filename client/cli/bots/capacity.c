// The load doubles until a trial gives way. Bisection then closes in on the capacity.

#include "capacity.h"

#include "report.h"

#include <string.h>

enum { RESOLUTION = 16 }; // The search ends within one part in this many.

typedef struct {
    job *work;
    const char *unit;    // "worlds" or "players"
    uint32_t most;       // that may be tried
    const char *ceiling; // why no more may be
    uint32_t held, gave; // the highest load that held and the lowest that did not; zero for none
    trial best, worst;   // at those loads
    bool interrupted;
    bool cut_short; // by a trial that could not be staged
} search;

static void lower_ceiling(search *self, uint32_t most, const char *reason) {
    if (most < self->most) {
        self->most = most;
        self->ceiling = reason;
    }
}

static bool find_ceiling(search *self) {
    job *work = self->work;
    const arguments *args = &work->args;
    lower_ceiling(self, args->up_to, "--up-to allows no more");
    lower_ceiling(self,
                  args->given[OPT_WORLD] ? MAX_BOTS - args->spectators
                                         : MAX_BOTS / (args->players + args->spectators),
                  "one process can run no more bots");
    if (!args->given[OPT_WORLD])
        return true;
    const detent_message *list = job_await(work, detent_list_worlds(work->client));
    for (size_t i = 0; list && i < list->world_count; i++) {
        const detent_world_info *world = &list->worlds[i];
        if (strcmp(world->name, args->route.world) == 0 && world->seats > world->players)
            lower_ceiling(self, world->seats - world->players, "the world has no more free seats");
    }
    return list != NULL;
}

// Returns zero when the search is over.
static uint32_t next_load(const search *self) {
    if (self->interrupted || self->cut_short || self->held == self->most)
        return 0;
    if (self->gave == 0)
        return 2 * self->held < self->most ? 2 * self->held : self->most;
    uint32_t doubt = self->gave - self->held;
    return doubt > 1 && doubt > self->held / RESOLUTION ? self->held + doubt / 2 : 0;
}

// Returns NULL if the load held.
static const char *what_gave_way(const trial *run, const verdict *outcome) {
    if (run->overloaded)
        return "the server refused a world as overloaded";
    if (outcome->count > 0)
        return outcome->breaches[0].text;
    return trial_is_held_back_by_bots(run) ? "the bots could not keep up" : NULL;
}

static json_t *describe_trial(const search *self, uint32_t load, const trial *run, const verdict *outcome) {
    return run->overloaded ? json_pack("{sI sb}", self->unit, (json_int_t)load, "overloaded", true)
                           : report_json(run, outcome);
}

static exit_status try_load(search *self, uint32_t load) {
    const arguments *args = &self->work->args;
    trial run = {.worlds = args->given[OPT_WORLD] ? 1 : load,
                 .players = args->given[OPT_WORLD] ? load : args->players};
    exit_status status = trial_run(&run, self->work);
    self->cut_short = status != EXIT_OK;
    self->interrupted = run.interrupted;
    if (self->cut_short || self->interrupted)
        return status;

    verdict outcome = verdict_reach(&run, args);
    const char *failure = what_gave_way(&run, &outcome);
    *(failure ? &self->gave : &self->held) = load;
    *(failure ? &self->worst : &self->best) = run;
    job_print(self->work, describe_trial(self, load, &run, &outcome), "%s %u: %s", self->unit, load,
              failure ? failure : "held");
    fflush(stdout);
    return status;
}

static const char *why_it_ended(const search *self, const verdict *beyond) {
    if (self->interrupted)
        return "the search was interrupted";
    if (self->cut_short)
        return "the next trial could not be run";
    return self->gave ? what_gave_way(&self->worst, beyond) : self->ceiling;
}

static void conclude(const search *self) {
    const arguments *args = &self->work->args;
    const trial *shown = self->held ? &self->best : &self->worst;
    verdict outcome = verdict_reach(shown, args), beyond = verdict_reach(&self->worst, args);
    const char *reason = why_it_ended(self, &beyond);
    bool bots_gave_way = trial_is_held_back_by_bots(&self->worst);
    bool is_lower_bound = !self->gave || bots_gave_way || self->interrupted || self->cut_short;

    if (args->given[OPT_JSON]) {
        json_t *json = report_json(shown, &outcome);
        json_object_set_new(
            json, "capacity",
            json_pack("{sI sI sb ss so}", self->unit, (json_int_t)self->held, "clients",
                      (json_int_t)self->best.clients, "atLeast", is_lower_bound, "reason", reason, "gaveWay",
                      self->gave ? describe_trial(self, self->gave, &self->worst, &beyond) : json_null()));
        json_map_print(stdout, json);
        return;
    }
    putchar('\n');
    report_print(shown);
    printf("\nCapacity in %s: %s%u, with %zu bots. Beyond that, %s.\n", self->unit,
           is_lower_bound ? "at least " : "", self->held, self->best.clients, reason);
    if (bots_gave_way)
        puts("The bots were the bottleneck there, so the server may hold more.");
}

exit_status capacity_find(job *work) {
    const arguments *args = &work->args;
    search self = {.work = work, .unit = args->given[OPT_WORLD] ? "players" : "worlds", .most = UINT32_MAX};
    if (!find_ceiling(&self))
        return EXIT_FAILED;
    uint32_t first = args->given[OPT_WORLD] ? args->players : args->worlds;
    exit_status status = EXIT_OK;
    for (uint32_t load = first < self.most ? first : self.most; load > 0; load = next_load(&self))
        status = try_load(&self, load);
    if (self.held || self.worst.has_figures)
        conclude(&self);
    return status != EXIT_OK || self.held ? status : complain("no load held");
}
