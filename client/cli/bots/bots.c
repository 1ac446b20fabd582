// The load tester. docs/bots.md says what it measures, and how.

#include "capacity.h"
#include "report.h"
#include "swarm.h"
#include "verbs.h"

#include <sys/resource.h>

bool check_bots(const arguments *args, fault *why) {
    uint64_t per_world = (uint64_t)args->players + args->spectators;
    if (args->given[OPT_WORLD] && (args->given[OPT_SCENE] || args->given[OPT_WORLDS]))
        return fault_invalid(why, "--world", "joins a world that exists, so it takes no --scene or --worlds");
    if (args->given[OPT_WORLD] && (args->given[OPT_RECORD] || args->given[OPT_NO_RECORD]))
        return fault_invalid(why, "--world",
                             "joins a world that exists, so it takes no --record or --no-record");
    if (per_world == 0)
        return fault_invalid(why, "--players", "must be above zero, unless there are --spectators");
    if (per_world > MAX_BOTS / args->worlds)
        return fault_invalid(why, "", "--worlds times --players and --spectators must be at most %d",
                             MAX_BOTS);
    if (args->given[OPT_UP_TO] && !args->given[OPT_FIND_CAPACITY])
        return fault_invalid(why, "--up-to", "needs --find-capacity");
    if (args->given[OPT_FIND_CAPACITY] && args->given[OPT_WORLD] && args->players == 0)
        return fault_invalid(why, "--players", "must be above zero for --find-capacity to raise it");
    if (!mix_read(&(mix){0}, args->behaviour, why))
        return fault_within(why, "--behaviour");
    return check_create(args, why) && arguments_check_interest(args, why);
}

static void raise_descriptor_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

// If the run is cut off from its worlds, as by a restart of a server that keeps them, they end by themselves.
// Worlds with only spectators count as empty, so the timeout has to outlast the run.
static double choose_empty_timeout(const arguments *args) {
    const double slack = 300, longest = 1e6; // s
    double seconds = args->ramp + args->timeout + args->warmup + args->seconds + slack;
    return seconds <= longest ? seconds : 0;
}

static exit_status run_once(job *work) {
    trial run = {.worlds = work->args.worlds, .players = work->args.players};
    exit_status status = trial_run(&run, work);
    if (!run.has_figures)
        return status;
    verdict outcome = verdict_reach(&run, &work->args);
    if (work->args.given[OPT_JSON])
        json_map_print(stdout, report_json(&run, &outcome));
    else
        report_print(&run);
    fflush(stdout);
    for (size_t i = 0; i < outcome.count; i++)
        status = complain("failed %s: %s", outcome.breaches[i].option, outcome.breaches[i].text);
    return status;
}

exit_status run_bots(job *work) {
    raise_descriptor_limit();
    swarm_defer_signals();
    work->args.empty_timeout = choose_empty_timeout(&work->args);
    return work->args.given[OPT_FIND_CAPACITY] ? capacity_find(work) : run_once(work);
}
