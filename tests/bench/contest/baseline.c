// The floor and the peer as contestants. Each is a pair of programs.
//
// The server prints `listening on 127.0.0.1:PORT`. It answers each newline on its standard input with a line
// of JSON that has its totals so far: `ticks`, `inputs` and, summed over the players, `snapshots`,
// `movingBodies` and `bytes`. The peer adds `spawns`. It ends when its input does.
//
// The bots get the port as their last argument, and print a line once all are playing.

#include "contestant.h"
#include "report.h"
#include "trial.h"

#include <unistd.h>

#define PEER_DIR SOURCE_DIR "/build/peer"
#define SCENE_FILE(name) LABEL("server/scenes/%s.json", name)

static json_t *ask(contestant *self) {
    child_write(&self->host->server.process, "\n");
    return json_loads(child_read_line(&self->host->server.process), 0, NULL);
}

static void start(contestant *self, const char *const server_command[], const char *const bots_command[]) {
    self->host = alloc(sizeof *self->host);
    server_process_start_command(&self->host->server, server_command, NULL);
    child_start(&self->bots, bots_command, ARGS(NUMBER(self->host->server.port)));
    child_read_line(&self->bots);
    self->at_start = ask(self);
}

static void start_floor(contestant *self, int seed) {
    const char *input = NUMBER(round(self->input_bytes)), *snapshot = NUMBER(round(self->snapshot_bytes));
    start(self, ARGS(FLOOR_SERVER_PATH, SCENE_FILE(self->scene), NUMBER(self->worlds), input, snapshot),
          ARGS(FLOOR_BOTS_PATH, NUMBER(self->worlds * ARENA_PLAYERS), input, NUMBER(seed)));
}

static void start_peer(contestant *self, int seed) {
    (void)seed;
    static const char server[] = PEER_DIR "/server.js", bots[] = PEER_DIR "/bots.js";
    require(access(PEER_DIR "/node_modules", F_OK) == 0, "./dev bench has not installed the peer in %s",
            PEER_DIR);
    setenv("NODE_ENV", "production", true);
    unsetenv("COLYSEUS_CLOUD"); // With it, Colyseus would not listen where it is told to.
    start(self,
          ARGS("node", server, self->scene, SCENE_FILE(self->scene), NUMBER(self->worlds), self->fields),
          ARGS("node", bots, self->scene, NUMBER(self->worlds * ARENA_PLAYERS)));
}

static totals read_totals(contestant *self) {
    json_t *answer = ask(self);
    totals sums = {.ticks = trial_figure(answer, "ticks"),
                   .inputs = trial_figure(answer, "inputs"),
                   .bytes_read = NAN,
                   .bytes_written = trial_figure(answer, "bytes"),
                   .moving_bodies = trial_figure(answer, "movingBodies")};
    json_decref(answer);
    return sums;
}

static double count_spawns(contestant *self) {
    json_t *answer = ask(self);
    double spawns = trial_figure(answer, "spawns");
    json_decref(answer);
    return spawns;
}

static void end(child *program) {
    outcome ending = child_finish(program);
    outcome_expect(&ending, 0);
    outcome_free(&ending);
}

static double since_start(const contestant *self, const json_t *answer, const char *key) {
    return trial_figure(answer, key) - trial_figure(self->at_start, key);
}

static record finish(contestant *self) {
    json_t *answer = ask(self);
    double snapshots = since_start(self, answer, "snapshots");
    record played = {.snapshots = snapshots,
                     .moving_bodies = since_start(self, answer, "movingBodies") / snapshots,
                     .bytes_per_input = NAN};
    json_decref(answer);
    json_decref(self->at_start);
    end(&self->host->server.process);
    end(&self->bots);
    free(self->host);
    return played;
}

const contestant_kind contestant_floor = {start_floor, read_totals, count_spawns, finish};
const contestant_kind contestant_peer = {start_peer, read_totals, count_spawns, finish};
