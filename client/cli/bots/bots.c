// The load tester. docs/bots.md says what it measures, and how.

#include "bot_pool.h"
#include "capacity.h"
#include "load_test.h"
#include "text.h"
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
    if (args->given.stall && !args->given.stall_every)
        return fault_invalid(why, "--stall", "needs --stall-every");
    if (args->audience && (!args->secret_file || !text_is_printable(args->audience)))
        return fault_invalid(why, "--audience",
                             args->secret_file ? "must be printable UTF-8" : "needs --secret-file");
    if (args->given.find_capacity && args->save && strcmp(args->save, "-") == 0)
        return fault_invalid(why, "--save", "needs a file with --find-capacity, which prints its trials");
    return bad_network_check(args, why) && arguments_check_recording(args, why) &&
           arguments_check_interest(args, why);
}

// If the run is cut off from its worlds, as by a restart of a server that keeps them, they end by themselves.
// Worlds with only spectators count as empty, so the timeout has to outlast the run.
static double choose_empty_timeout(const arguments *args) {
    const double slack = 300, longest = 1e6; // s
    double seconds = args->ramp + args->timeout + args->warmup + args->seconds + slack;
    return seconds <= longest ? seconds : 0;
}

static exit_status run_once(context *ctx, const report_files *files) {
    load_test run = {.worlds = ctx->args.worlds, .players = ctx->args.players};
    exit_status status = load_test_run(&run, ctx);
    if (run.record && report_files_publish(files, &run.figures, &run.verdicts, &ctx->args) != EXIT_OK)
        status = EXIT_FAILED;
    load_test_free(&run);
    return status;
}

// With the secret, the connection that makes the worlds needs no token from the user either.
static exit_status connect_as_backend(context *ctx) {
    exit_status status = ctx->args.secret_file ? context_read_secret(ctx) : EXIT_OK;
    if (status != EXIT_OK)
        return status;
    if (!ctx->args.secret_file || ctx->args.token)
        return context_connect(ctx);
    char *token = context_sign(ctx, (token_claims){.role = PB_ROLE_BACKEND});
    ctx->args.token = token;
    status = token ? context_connect(ctx) : complain("cannot sign a token");
    ctx->args.token = NULL;
    free(token);
    return status;
}

static exit_status run_bots(context *ctx) {
    exit_status status = connect_as_backend(ctx);
    if (status != EXIT_OK)
        return status;
    if (ctx->args.given.predict && !detent_has_capability(ctx->client, "predict"))
        return complain("the server is too old for --predict");
    fault why;
    if (!behaviour_prepare(&ctx->args, &ctx->source.memory, &why)) {
        complain("%s", fault_describe(&why).text);
        return EXIT_USAGE;
    }
    bot_pool_defer_signals();
    ctx->args.empty_timeout = choose_empty_timeout(&ctx->args);
    report_files files;
    status = report_files_open(&files, &ctx->args);
    if (status == EXIT_OK)
        status = ctx->args.given.find_capacity ? capacity_find(ctx, &files) : run_once(ctx, &files);
    return report_files_close(&files, status);
}

VERB(bots, "bots", "Load the server with players, and measure it", .run = run_bots, .own_json = true,
     .uses = {TAKES(bots_scene),  TAKES(bots_world), TAKES(worlds),
              TAKES(players),     TAKES(spectators), TAKES(behaviour),
              TAKES(seed),        TAKES(ramp),       TAKES(warmup),
              TAKES(seconds),     INTEREST,          TAKES(plain),
              THRESHOLDS,         BAD_NETWORK,       TAKES(churn),
              TAKES(secret_file), TAKES(audience),   TAKES(html),
              TAKES(junit),       TAKES(save),       TAKES(find_capacity),
              TAKES(up_to),       TAKES(record),     TAKES(no_record),
              TAKES(predict),     TAKES(script),     TAKES(compact_version)},
     .details =
         "Each bot has its own connection and sends 20 inputs a second. Worlds that the bots create\n"
         "are destroyed at the end. MIX is wander, chase, drive, walk, shoot, idle, slow or churn, or\n"
         "several with weights. For --scene shooter, the default is shoot. An area follows each bot's\n"
         "seat, unless --center or --follow is given. With --script, MIX can have script, which is then\n"
         "the default, and slow and churn run the script too. With --secret-file, each bot signs a\n"
         "player's token. --delay, --stall-every and --bandwidth put a bad network in between.",
     .examples = "bots --scene arena --worlds 4 --players 16 --seconds 10 --json\n"
                 "bots --world arena --players 8 --seconds 60\n"
                 "bots --worlds 8 --behaviour wander=80,chase=10,slow=5,churn=5 --ramp 5\n"
                 "bots --scene track --behaviour drive --area 80x60 --max-latency 100\n"
                 "bots --scene platformer --players 1 --predict --warmup 2\n"
                 "bots --scene shooter --script shooter\n"
                 "bots --churn 2 --delay 100 --jitter 10 --max-effect 300 --html bots.html\n"
                 "bots --find-capacity --warmup 1 --seconds 5",
     .offline = true, // It connects once it has a token.
     .check = check_bots, .load = request_file_load_scene);
