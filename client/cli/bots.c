// Sets the stage for a swarm of bots, clears it away, and reports what they measured.

#include "swarm.h"
#include "table.h"
#include "verbs.h"
#include "worlds.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>

enum { MAX_BOTS = 50000 }; // One address has ports for little more.

typedef ARRAY(char *) name_list;

bool check_bots(const arguments *args, fault *why) {
    if (args->given[OPT_WORLD] && (args->given[OPT_SCENE] || args->given[OPT_WORLDS]))
        return fault_invalid(why, "--world", "joins a world that exists, so it takes no --scene or --worlds");
    return (uint64_t)args->worlds * args->players <= MAX_BOTS ||
           fault_invalid(why, "", "--worlds times --players must be at most %d", MAX_BOTS);
}

static void raise_descriptor_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

// Returns false if the server does not say.
static bool count_skipped_ticks(job *work, const name_list *worlds, uint64_t *total) {
    const detent_message *list = job_await(work, detent_list_worlds(work->client));
    *total = 0;
    for (size_t i = 0; list && i < list->world_count; i++) {
        for (size_t own = 0; own < worlds->count; own++) {
            if (strcmp(list->worlds[i].name, worlds->items[own]) == 0)
                *total += list->worlds[i].skipped_ticks;
        }
    }
    return list != NULL;
}

static double ratio(double amount, double per) {
    return per > 0 ? amount / per : 0;
}

static void report(const job *work, const swarm_result *result, size_t worlds, uint64_t skipped_ticks) {
    double bytes = (double)result->bytes, client_seconds = (double)result->clients * result->seconds;
    const struct {
        const char *key, *label;
        int decimals;
        double value;
    } figures[] = {
        {"worlds", "worlds", 0, (double)worlds},
        {"clients", "bots that joined", 0, (double)result->clients},
        {"errors", "errors", 0, (double)result->errors},
        {"seconds", "seconds measured", 3, result->seconds},
        {"inputs", "inputs sent", 0, (double)result->inputs},
        {"snapshots", "snapshots received", 0, (double)result->received.snapshots},
        {"tickHz", "ticks a second", 3, meter_tick_rate(&result->received)},
        {"skippedTicks", "ticks skipped", 0, (double)skipped_ticks},
        {"bytesPerClientSecond", "bytes a second to each bot", 1, ratio(bytes, client_seconds)},
        {"bytesPerMovingBody", "bytes per moving body", 3,
         ratio(bytes, (double)result->received.moving_bodies)},
    };

    if (work->args.given[OPT_JSON]) {
        json_t *json = json_object();
        for (size_t i = 0; i < COUNT_OF(figures); i++) {
            double scale = pow(10, figures[i].decimals), value = round(figures[i].value * scale) / scale;
            json_object_set_new(json, figures[i].key,
                                figures[i].decimals ? json_real(value) : json_integer((json_int_t)value));
        }
        json_map_print(stdout, json);
        return;
    }
    table grid = table_start("MEASURE,VALUE");
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        table_text(&grid, figures[i].label);
        table_number(&grid, figures[i].decimals, figures[i].value);
    }
    table_print(&grid);
}

static exit_status play(job *work, const name_list *worlds) {
    uint64_t skipped_before, skipped_after;
    if (!count_skipped_ticks(work, worlds, &skipped_before))
        return EXIT_FAILED;
    swarm_result result = swarm_run(&(swarm_plan){.address = detent_session_of(work->client)->address,
                                                  .worlds = worlds->items,
                                                  .world_count = worlds->count,
                                                  .players = work->args.players,
                                                  .join_seconds = work->args.timeout,
                                                  .play_seconds = work->args.seconds,
                                                  .seed = work->args.seed});
    result.errors += !count_skipped_ticks(work, worlds, &skipped_after);
    report(work, &result, worlds->count, skipped_after > skipped_before ? skipped_after - skipped_before : 0);
    return result.errors ? EXIT_FAILED : EXIT_OK;
}

static exit_status create_worlds(job *work, name_list *worlds) {
    exit_status status = EXIT_OK;
    for (const detent_message *reply;
         worlds->count < work->args.worlds && (reply = worlds_create(work, NULL, &status));)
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

exit_status run_bots(job *work) {
    raise_descriptor_limit();
    swarm_defer_signals();
    name_list worlds = {0};
    exit_status status;
    if (work->args.given[OPT_WORLD]) {
        *ARRAY_PUSH(&worlds) = alloc_string(work->args.route.world);
        status = play(work, &worlds);
    } else {
        status = create_worlds(work, &worlds);
        if (status == EXIT_OK)
            status = play(work, &worlds);
        if (!destroy_worlds(work, &worlds))
            status = complain("cannot destroy the bots' worlds: %s", detent_last_error(work->client)->text);
    }
    for (size_t i = 0; i < worlds.count; i++)
        free(worlds.items[i]);
    free(worlds.items);
    return status;
}
