// Kills a busy server at random moments, and holds each restart to what had been acknowledged.

#include "durable_server.h"
#include "frame.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

#define FLAGS ARGS("--record", "--checkpoint-interval", "0.05", "--grace", "3600")

enum {
    KILLS = 50,
    MATCHES = 6,
    MAX_LIFE_US = 200000,
    LONG_LIFE_TICKS = 75, // for one in ten to run first, so that its recordings are flushed again
};

// A world that lasts through every kill, and the player who steers in it.
typedef struct {
    const char *scene;
    const char *input; // up to its last number, which is two objects deep
    char resume_token[64];
    wire *player;
    uint64_t restored_tick, seen_tick;
} fixture;

// A name whose world is created and destroyed over and over, by a connection of its own.
typedef struct {
    char name[16];
    wire *backend;
    unsigned generation; // of the last that was asked for, which is told by its gravity
    bool exists;         // as last acknowledged
    bool changing;       // A request is unanswered, so a kill may leave it either way.
} match;

typedef struct {
    durable_server *server;
    unsigned short moments[3], moves[3]; // Two seeds, as the number of moves before a kill varies.
    fixture fixtures[2];
    match matches[MATCHES];
    unsigned kept, stayed_gone, in_doubt; // counts of matches at restarts
} trial;

static unsigned below(trial *self, unsigned limit) {
    return (unsigned)nrand48(self->moves) % limit;
}

static uint64_t microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

// Returns NULL once all that has come has been read.
static const pb_server_message *next_so_far(wire *client) {
    frame next;
    while (frame_parse(client->in.data, client->in.size, FRAME_MAX_RESPONSE, &next) != FRAME_COMPLETE) {
        if (poll(&(struct pollfd){client->fd, POLLIN, 0}, 1, 0) != 1 || !wire_receive(client))
            return NULL;
    }
    client->mute = true;
    const pb_server_message *message = wire_next(client);
    require(message->kind_case != PB_SERVER_MESSAGE_KIND_ERROR &&
                message->kind_case != PB_SERVER_MESSAGE_KIND_GOODBYE,
            "%s: %s", message->error->path, message->error->message);
    return message;
}

static void read_answers(trial *self) {
    for (match *each = self->matches; each < self->matches + MATCHES; each++) {
        for (const pb_server_message *message; (message = next_so_far(each->backend));) {
            if (message->kind_case == PB_SERVER_MESSAGE_KIND_REPLY) {
                each->exists = !each->exists;
                each->changing = false;
            }
        }
    }
    for (fixture *each = self->fixtures; each < self->fixtures + COUNT_OF(self->fixtures); each++) {
        for (const pb_server_message *message; (message = next_so_far(each->player));) {
            if (message->kind_case == PB_SERVER_MESSAGE_KIND_SNAPSHOT)
                each->seen_tick = message->snapshot->tick;
        }
    }
}

// Only one name is recorded, or replaying would take most of the test's time.
static void change(trial *self, match *target) {
    if (target->changing)
        return;
    target->changing = true;
    if (target->exists)
        wire_send(target->backend, "'world': '%s', 'destroyWorld': {}", target->name);
    else
        wire_send(target->backend,
                  "'world': '%s', 'createWorld': {'record': %s, 'scene': {'gravity': {'y': %.17g}, "
                  "'bodies': [{'shapes': [{'circle': {'radius': 1}}]}]}}",
                  target->name, target == self->matches ? "true" : "false", ++target->generation / 64.0);
}

// Every body that is spawned is due to be destroyed, by a command that a checkpoint has to keep.
static void play(trial *self, const fixture *world, unsigned round, unsigned move) {
    wire_send(world->player, "%s%g}}", world->input, below(self, 200) / 100.0 - 1);
    if (below(self, 8) > 0)
        return;
    wire_queue(world->player,
               "'spawn': {'name': 'shot-%u-%u', 'position': {'x': %u, 'y': 8}, 'angularVelocity': 20, "
               "'shapes': [{'box': {'width': 1, 'height': 0.3}}]}",
               round, move, below(self, 10));
    wire_send(world->player, "'atTick': %ju, 'destroyBody': {'body': 'shot-%u-%u'}",
              (uintmax_t)world->restored_tick + 100, round, move);
}

static void load_and_kill(trial *self, unsigned round) {
    const fixture *clock = &self->fixtures[0];
    uint64_t least_tick = clock->restored_tick + (round % 10 ? 0 : LONG_LIFE_TICKS);
    uint64_t life = (uint64_t)nrand48(self->moments) % MAX_LIFE_US, end = microseconds() + life;
    for (unsigned move = 0; clock->seen_tick < least_tick || microseconds() < end; move++) {
        end = clock->seen_tick < least_tick ? microseconds() + life : end;
        read_answers(self);
        play(self, &self->fixtures[move % COUNT_OF(self->fixtures)], round, move);
        if (below(self, 2) == 0)
            change(self, &self->matches[below(self, MATCHES)]);
        ppoll(NULL, 0, &(struct timespec){.tv_nsec = below(self, 6000000)}, NULL); // paces the load
    }
    if (round % 2) // However fast the disk is, some kills come with a change under way.
        change(self, &self->matches[below(self, MATCHES)]);

    const child *server = &self->server->base.server.process;
    child_signal(server, SIGKILL);
    assert_int_equal(poll(&(struct pollfd){server->lifeline, 0, 0}, 1, PATIENCE_MS), 1);
    read_answers(self);
    durable_server_end(self->server, SIGKILL, 128 + SIGKILL);
    require(!strstr(self->server->log, "error:"), "in round %u:\n%s", round, self->server->log);
}

static const pb_world_info *find_world(const pb_world_list *list, const char *name) {
    for (size_t i = 0; i < list->n_worlds; i++) {
        if (strcmp(list->worlds[i]->name, name) == 0)
            return list->worlds[i];
    }
    return NULL;
}

static void check_match(trial *self, match *each, const pb_world_info *found) {
    require(each->changing || each->exists == (found != NULL), "%s %s", each->name,
            found ? "has come back" : "is lost");
    if (found)
        assert_near(found->gravity->y, each->generation / 64.0, 0);
    ++*(each->changing ? &self->in_doubt : found ? &self->kept : &self->stayed_gone);
    each->exists = found != NULL;
    each->changing = false;
    each->backend = test_server_connect(&self->server->base);
}

static void resume(trial *self, fixture *each, unsigned restores) {
    each->player = test_server_connect(&self->server->base);
    const pb_joined *joined = wire_ask(each->player, "'world': '%s', 'join': {'resumeToken': '%s'}",
                                       each->scene, each->resume_token)
                                  ->joined;
    assert_matches(joined, "'resumed': true, 'world': {'restores': %u, 'recording': true, 'paused': false}",
                   restores);
    assert_true(joined->world->restored_tick >= each->restored_tick);
    each->seen_tick = each->restored_tick = joined->world->restored_tick;
}

static void restart_and_check(trial *self, unsigned restores) {
    const pb_world_list *list =
        wire_ask(durable_server_start(self->server, FLAGS), "'listWorlds': {}")->world_list;
    for (match *each = self->matches; each < self->matches + MATCHES; each++)
        check_match(self, each, find_world(list, each->name));
    for (size_t i = 0; i < COUNT_OF(self->fixtures); i++)
        resume(self, &self->fixtures[i], restores);
    assert_int_equal(durable_server_find(self->server, "worlds/*.damaged-*").count, 0);
}

static void seat_players(trial *self) {
    wire *backend = durable_server_start(self->server, FLAGS);
    for (fixture *each = self->fixtures; each < self->fixtures + COUNT_OF(self->fixtures); each++) {
        wire_ask(backend, "'world': '%s', 'createWorld': {'builtinScene': '%s'}", each->scene, each->scene);
        const pb_reply *reply = wire_ask(test_server_connect(&self->server->base),
                                         "'world': '%s', 'join': {'takeSeat': true}", each->scene);
        snprintf(each->resume_token, sizeof each->resume_token, "%s", reply->joined->resume_token);
    }
    durable_server_end(self->server, SIGTERM, 0);
}

// Returns how many of them a kill had cut short after ten ticks or more.
static unsigned replay_all(durable_server *test, path_list recordings) {
    unsigned cut_short = 0;
    for (size_t i = 0; i < recordings.count; i++) {
        outcome result = durable_server_replay(test, recordings.items[i], ARGS("--every", "10"), 0);
        cut_short += result.out[0] && strstr(result.err, "is unfinished");
        outcome_free(&result);
    }
    return cut_short;
}

static void every_restart_opens_every_world_and_every_recording_replays(void **state) {
    trial run = {
        .server = *state,
        .moments = {8, 50, 9},
        .moves = {1, 2, 3},
        .fixtures = {
            {"arena", "'input': {'targetVelocity': {'velocity': {'x': 3}}, 'targetAngle': {'angle': "},
            {"hills", "'input': {'drive': {'throttle': 0.3, 'steer': "}}};
    for (size_t i = 0; i < MATCHES; i++)
        snprintf(run.matches[i].name, sizeof run.matches[i].name, "match%zu", i);
    seat_players(&run);
    unsigned round = 1;
    for (; round <= KILLS || !run.kept || !run.stayed_gone || !run.in_doubt; round++) {
        restart_and_check(&run, round);
        load_and_kill(&run, round);
    }
    restart_and_check(&run, round);
    durable_server_end(run.server, SIGTERM, 0);
    require(!strstr(run.server->log, "error:"), "%s", run.server->log);

    path_list recordings = durable_server_find(run.server, "recordings/*");
    unsigned cut_short = replay_all(run.server, recordings);
    print_message(
        "matches: %u kept, %u stayed gone, %u in doubt; recordings: %zu, of which %u were cut short\n",
        run.kept, run.stayed_gone, run.in_doubt, recordings.count, cut_short);
    assert_true(cut_short > 0);
    assert_true(run.fixtures[0].restored_tick > KILLS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DURABLE_TEST(every_restart_opens_every_world_and_every_recording_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
