#include "baseline.h"

#include "check.h"
#include "usage.h"

#include <stdio.h>
#include <unistd.h>

#define PEER_DIR SOURCE_DIR "/build/peer"

static const char arena_file[] = SOURCE_DIR "/server/scenes/arena.json";
static const char peer_server[] = PEER_DIR "/server.js", peer_bots[] = PEER_DIR "/bots.js";

static json_t *ask_for_totals(child *server) {
    child_write(server, "\n");
    return json_loads(child_read_line(server), 0, NULL);
}

static double growth(const json_t *before, const json_t *after, const char *key) {
    return trial_figure(after, key) - trial_figure(before, key);
}

static trial measure(child *server, workload load) {
    json_t *before = ask_for_totals(server);
    double began = usage_now(), cores = usage_cores(server->pid, load.seconds);
    json_t *after = ask_for_totals(server);
    double seconds = usage_now() - began;

    double snapshots = growth(before, after, "snapshots"), moving = growth(before, after, "movingBodies");
    trial result = {.cores = cores,
                    .peak_megabytes = usage_peak_megabytes(server->pid),
                    .moving_bodies = moving / snapshots,
                    .bytes_per_moving_body = growth(before, after, "bytes") / moving};
    trial_set_rates(&result, load, growth(before, after, "ticks") / load.worlds / seconds,
                    growth(before, after, "inputs") / seconds, snapshots / seconds);
    json_decref(before);
    json_decref(after);
    return result;
}

static void finish(child *program) {
    outcome ending = child_finish(program);
    outcome_expect(&ending, 0);
    outcome_free(&ending);
}

static trial run(workload load, const char *const server_command[], const char *const bots_command[]) {
    child server, bots;
    char port[8];
    child_start(&server, server_command, NULL);
    const char *line = child_read_line(&server);
    require(sscanf(line, "listening on 127.0.0.1:%7s", port) == 1, "the server said: %s", line);
    child_start(&bots, bots_command, ARGS(port));
    child_read_line(&bots);

    usage_wait(load.warmup);
    trial result = measure(&server, load);
    finish(&server);
    finish(&bots);
    return result;
}

trial baseline_run_floor(workload load, const trial *model) {
    const char *input = NUMBER(round(model->bytes_per_input));
    const char *snapshot = NUMBER(round(model->bytes_per_snapshot));
    return run(load, ARGS(FLOOR_SERVER_PATH, arena_file, NUMBER(load.worlds), input, snapshot),
               ARGS(FLOOR_BOTS_PATH, NUMBER(load.worlds * load.players), input));
}

bool baseline_peer_is_installed(void) {
    if (access(PEER_DIR "/node_modules", F_OK) == 0)
        return true;
    fputs("The peer is not in " PEER_DIR ". ./dev bench installs it.\n", stderr);
    return false;
}

trial baseline_run_peer(workload load, const char *fields) {
    setenv("NODE_ENV", "production", true);
    unsetenv("COLYSEUS_CLOUD"); // With it, Colyseus would not listen where it is told to.
    return run(load, ARGS("node", peer_server, "arena", arena_file, NUMBER(load.worlds), fields),
               ARGS("node", peer_bots, "arena", NUMBER(load.worlds * load.players)));
}
