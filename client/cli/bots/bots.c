// The load tester. docs/bots.md says what it measures, and how.

#include "bot_pool.h"
#include "capacity.h"
#include "report.h"
#include "verb.h"

#include <string.h>

static bool check_bots(const arguments *args, fault *why) {
    uint64_t per_world = (uint64_t)args->players + args->spectators;
    if (args->given.bots_world && (args->given.bots_scene || args->given.worlds))
        return fault_invalid(why, "--world", "joins a world that exists, so it takes no --scene or --worlds");
    if (args->given.bots_world && (args->given.record || args->given.no_record))
        return fault_invalid(why, "--world",
                             "joins a world that exists, so it takes no --record or --no-record");
    if (per_world == 0)
        return fault_invalid(why, "--players", "must be above zero, unless there are --spectators");
    if (per_world > MAX_BOTS / args->worlds)
        return fault_invalid(why, "", "--worlds times --players and --spectators must be at most %d",
                             MAX_BOTS);
    if (args->given.up_to && !args->given.find_capacity)
        return fault_invalid(why, "--up-to", "needs --find-capacity");
    if (args->given.find_capacity && args->given.bots_world && args->players == 0)
        return fault_invalid(why, "--players", "must be above zero for --find-capacity to raise it");
    if (args->given.predict && args->players == 0)
        return fault_invalid(why, "--predict", "needs --players, as a spectator cannot predict");
    if (!behaviour_mix_read(&(behaviour_mix){0}, args->behaviour, why))
        return fault_within(why, "--behaviour");
    return arguments_check_recording(args, why) && arguments_check_interest(args, why);
}

// If the run is cut off from its worlds, as by a restart of a server that keeps them, they end by themselves.
// Worlds with only spectators count as empty, so the timeout has to outlast the run.
static double choose_empty_timeout(const arguments *args) {
    const double slack = 300, longest = 1e6; // s
    double seconds = args->ramp + args->timeout + args->warmup + args->seconds + slack;
    return seconds <= longest ? seconds : 0;
}

static exit_status run_once(context *ctx) {
    load_test run = {.worlds = ctx->args.worlds, .players = ctx->args.players};
    exit_status status = load_test_run(&run, ctx);
    if (!run.has_figures)
        return status;
    if (ctx->args.given.json)
        json_map_print(stdout, report_json(&run));
    else
        report_print(&run);
    fflush(stdout);
    for (size_t i = 0; i < run.breach_count; i++)
        status = complain("failed %s: %s", run.breaches[i].option, run.breaches[i].reason.text);
    return status;
}

static exit_status run_bots(context *ctx) {
    if (ctx->args.given.predict && !detent_has_capability(ctx->client, "predict"))
        return complain("the server is too old for --predict");
    fault why;
    if (!behaviour_prepare(&ctx->args, &ctx->source.memory, &why)) {
        complain("%s", fault_describe(&why).text);
        return EXIT_USAGE;
    }
    bot_pool_defer_signals();
    ctx->args.empty_timeout = choose_empty_timeout(&ctx->args);
    return ctx->args.given.find_capacity ? capacity_find(ctx) : run_once(ctx);
}

VERB(bots, "bots", "Load the server with players, and measure it", .run = run_bots, .own_json = true,
     .uses = {TAKES(bots_scene),    TAKES(bots_world),  TAKES(worlds),
              TAKES(players),       TAKES(spectators),  TAKES(behaviour),
              TAKES(seed),          TAKES(ramp),        TAKES(warmup),
              TAKES(seconds),       INTEREST,           TAKES(plain),
              TAKES(max_errors),    TAKES(max_skipped), TAKES(min_tick_hz),
              TAKES(max_lateness),  TAKES(max_latency), TAKES(max_gap),
              TAKES(find_capacity), TAKES(up_to),       TAKES(record),
              TAKES(no_record),     TAKES(predict),     TAKES(script)},
     .details =
         "Each bot has its own connection and sends 20 inputs a second. Worlds that the bots create\n"
         "are destroyed at the end. MIX is wander, chase, drive, walk, shoot, idle, slow or churn, or\n"
         "several with weights. For --scene shooter, the default is shoot. An area follows each bot's\n"
         "seat, unless --center or --follow is given. With --script, MIX can have script, which is then\n"
         "the default, and slow and churn run the script too.",
     .examples = "bots --scene arena --worlds 4 --players 16 --seconds 10 --json\n"
                 "bots --world arena --players 8 --seconds 60\n"
                 "bots --worlds 8 --behaviour wander=80,chase=10,slow=5,churn=5 --ramp 5\n"
                 "bots --scene track --behaviour drive --area 80x60 --max-latency 100\n"
                 "bots --scene platformer --players 1 --predict --warmup 2\n"
                 "bots --scene shooter --script shooter\n"
                 "bots --find-capacity --warmup 1 --seconds 5",
     .check = check_bots, .load = request_file_load_scene);
