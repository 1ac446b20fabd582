// The load doubles until a test fails. Bisection then closes in on the capacity.

#include "capacity.h"

#include "load_test.h"
#include "report.h"

#include <string.h>

enum { RESOLUTION = 16 }; // The search ends within one part in this many.

typedef struct {
    context *ctx;
    const char *unit;      // "worlds" or "players"
    uint32_t most;         // that may be tried
    const char *ceiling;   // why no more may be
    uint32_t held, failed; // the highest load that held and the lowest that did not; zero for none
    load_test best, worst; // at those loads
    const char *cut_short; // why the search could not go on, or NULL
} search;

static void lower_ceiling(search *self, uint32_t most, const char *reason) {
    if (most < self->most) {
        self->most = most;
        self->ceiling = reason;
    }
}

static bool find_ceiling(search *self) {
    context *ctx = self->ctx;
    const arguments *args = &ctx->args;
    lower_ceiling(self,
                  args->given.bots_world ? MAX_BOTS - args->spectators
                                         : MAX_BOTS / (args->players + args->spectators),
                  "one process can run no more bots");
    if (!args->given.bots_world)
        return true;
    const detent_message *list = context_await(ctx, detent_list_worlds(ctx->client));
    for (size_t i = 0; list && i < list->world_count; i++) {
        const detent_world_info *world = &list->worlds[i];
        if (strcmp(world->name, args->bots_world) == 0 && world->seats > world->players)
            lower_ceiling(self, world->seats - world->players, "the world has no more free seats");
    }
    return list != NULL;
}

// Returns zero when the search is over.
static uint32_t next_load(const search *self) {
    if (self->cut_short || self->held == self->most)
        return 0;
    if (self->failed == 0)
        return 2 * self->held < self->most ? 2 * self->held : self->most;
    uint32_t gap = self->failed - self->held;
    return gap > 1 && gap > self->held / RESOLUTION ? self->held + gap / 2 : 0;
}

// Returns NULL if the load held.
static const char *why_it_failed(const load_test *run) {
    if (run->overloaded)
        return "the server refused a world as overloaded";
    const verdict *failure = verdicts_first_failure(&run->verdicts);
    if (failure)
        return failure->reason.text;
    return run->figures.limited_by_bots ? "the bots could not keep up" : NULL;
}

static json_t *describe_test(const search *self, uint32_t load, const load_test *run) {
    return run->overloaded ? json_pack("{sI sb}", self->unit, (json_int_t)load, "overloaded", true)
                           : report_json(&run->figures, &run->verdicts);
}

static exit_status try_load(search *self, uint32_t load) {
    const arguments *args = &self->ctx->args;
    load_test run = {.worlds = args->given.bots_world ? 1 : load,
                     .players = args->given.bots_world ? load : args->players};
    exit_status status = load_test_run(&run, self->ctx);
    if (run.figures.interrupted || status != EXIT_OK) {
        self->cut_short =
            run.figures.interrupted ? "the search was interrupted" : "the next trial could not be run";
        load_test_free(&run);
        return status;
    }

    const char *failure = why_it_failed(&run);
    *(failure ? &self->failed : &self->held) = load;
    load_test *kept = failure ? &self->worst : &self->best;
    load_test_free(kept);
    *kept = run;
    context_print(self->ctx, describe_test(self, load, &run), "%s %u: %s", self->unit, load,
                  failure ? failure : "held");
    fflush(stdout);
    return status;
}

static void conclude(const search *self, const load_test *shown) {
    const char *limit = self->failed ? why_it_failed(&self->worst) : self->ceiling;
    const char *reason = self->cut_short ? self->cut_short : limit;
    bool is_lower_bound = !self->failed || self->worst.figures.limited_by_bots || self->cut_short;

    if (self->ctx->args.given.json) {
        json_t *json = report_json(&shown->figures, &shown->verdicts);
        json_object_set_new(
            json, "capacity",
            json_pack("{sI sI sb ss so}", self->unit, (json_int_t)self->held, "clients",
                      (json_int_t)self->best.figures.clients, "atLeast", is_lower_bound, "reason", reason,
                      "gaveWay",
                      self->failed ? describe_test(self, self->failed, &self->worst) : json_null()));
        json_map_print(stdout, json);
        return;
    }
    putchar('\n');
    report_print(&shown->figures);
    printf("\nCapacity in %s: %s%u, with %zu bots. Beyond that, %s.\n", self->unit,
           is_lower_bound ? "at least " : "", self->held, (size_t)self->best.figures.clients, reason);
    if (self->worst.figures.limited_by_bots)
        puts("The bots were the bottleneck there, so the server may hold more.");
}

exit_status capacity_find(context *ctx, const report_files *files) {
    const arguments *args = &ctx->args;
    search self = {.ctx = ctx,
                   .unit = args->given.bots_world ? "players" : "worlds",
                   .most = args->up_to,
                   .ceiling = "--up-to allows no more"};
    if (!find_ceiling(&self))
        return EXIT_FAILED;
    uint32_t first = args->given.bots_world ? args->players : args->worlds;
    exit_status status = EXIT_OK;
    for (uint32_t load = first < self.most ? first : self.most; load > 0; load = next_load(&self))
        status = try_load(&self, load);
    const load_test *shown = self.held ? &self.best : &self.worst;
    if (shown->record) {
        conclude(&self, shown);
        report_files_write(files, &shown->figures, &shown->verdicts);
    }
    load_test_free(&self.best);
    load_test_free(&self.worst);
    return status != EXIT_OK || self.held ? status : complain("no load held");
}
