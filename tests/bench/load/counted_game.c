#include "counted_game.h"

#include "callgrind.h"
#include "detent.h"
#include "pattern.h"
#include "report.h"
#include "test_server.h"
#include "trial.h"

#include <pthread.h>
#include <signal.h>

enum { TICKS_PER_BEAT = TICK_RATE / SNAPSHOT_RATE };
enum { SPEED = 6 }; // m/s

typedef struct {
    const counted_game *game;
    const char *program;
    int beats;

    server_process server;
    detent_client *backend;
    ARRAY(detent_client *) clients; // world by world
    double instructions;
} session;

#define WORLD(index) LABEL("world%d", index)

static detent_client *connect_as(const session *self, const char *role, const char *subject,
                                 const char *world) {
    return detent_connect(&(detent_options){.address = self->server.address,
                                            .token = token_for(role, subject, world).text,
                                            .connect_timeout_ms = PATIENCE_MS});
}

// Nothing that comes before the reply may be an error.
static void await(detent_client *client, detent_request request) {
    const detent_message *message;
    do {
        message = request ? detent_poll(client, PATIENCE_MS) : NULL;
        require(message && !message->error, "%s",
                (message ? message->error : detent_last_error(client))->text);
    } while (message->request != request);
}

static bool create_worlds(session *self) {
    const detent_create_options options = {.scene_json = self->game->scene, .paused = true};
    for (int i = 0; i < self->game->worlds; i++) {
        if (detent_wait(self->backend, detent_create_world(self->backend, WORLD(i), &options), PATIENCE_MS))
            continue;
        require(strcmp(self->program, DETENTD_PATH) != 0, "%s", detent_last_error(self->backend)->text);
        return false;
    }
    return true;
}

static void join_worlds(session *self) {
    int each_world = self->game->players + self->game->spectators;
    for (int i = 0; i < self->game->worlds * each_world; i++) {
        bool plays = i % each_world < self->game->players;
        const char *world = WORLD(i / each_world);
        detent_client *client = connect_as(self, plays ? "player" : "spectator", LABEL("client%d", i), world);
        await(client, detent_join(client, world, &(detent_join_options){.take_seat = plays}));
        *ARRAY_PUSH(&self->clients) = client;
    }
}

// Takes the JSON, which lacks its closing brackets.
static detent_request send_json(detent_client *client, detent_route route, buffer *json,
                                const char *closing) {
    buffer_append(json, closing, strlen(closing) + 1);
    char *text = pattern_requote((const char *)json->data);
    detent_request request = detent_send_json(client, text, &route);
    require(request, "%s in %s", detent_last_error(client)->text, text);
    free(text);
    buffer_free(json);
    return request;
}

// An input has no reply, so a ping follows it. Waiting for that also reads the client's snapshots.
//
// Nothing may depend on the clock. So the server is stopped until all have arrived, and the inputs are for a
// later tick: one that changed a paused world would bring a snapshot if the step were slow to come.
static void send_inputs(session *self, int beat) {
    const counted_game *game = self->game;
    detent_request *pings = alloc(self->clients.count * sizeof *pings);
    child_signal(&self->server.process, SIGSTOP);
    for (size_t i = 0; i < self->clients.count; i++) {
        if ((int)i % (game->players + game->spectators) < game->players) {
            buffer json = {0};
            buffer_append_text(&json, "{'input': {");
            game->write_input(&json, (int)i, beat);
            send_json(self->clients.items[i], (detent_route){.at_tick = TICKS_PER_BEAT * (uint64_t)beat + 2},
                      &json, "}}");
        }
        pings[i] = detent_ping(self->clients.items[i], NULL);
    }
    child_signal(&self->server.process, SIGCONT);
    for (size_t i = 0; i < self->clients.count; i++)
        await(self->clients.items[i], pings[i]);
    free(pings);
}

static void play_beat(session *self, int beat) {
    const counted_game *game = self->game;
    send_inputs(self, beat);
    for (int i = 0; i < game->worlds; i++) {
        if (game->write_commands) {
            buffer json = {0};
            buffer_append_text(&json, "{'batch': {'commands': [");
            game->write_commands(&json, game->size, beat);
            await(self->backend, send_json(self->backend, (detent_route){.world = WORLD(i)}, &json, "]}}"));
        }
        await(self->backend, detent_step(self->backend, WORLD(i), TICKS_PER_BEAT));
    }
}

// Without a secret every client would be a backend, whose commands each bring a snapshot in a paused world.
static void *run_session(void *argument) {
    session *self = argument;
    scratch secret = scratch_create("secret", SERVER_SECRET);
    server_process_start_under(
        &self->server, ARGS(CALLGRIND, self->program),
        ARGS("--workers", "1", "--secret-file", secret.path, "--handshake-timeout", "60"));
    self->backend = connect_as(self, "backend", "bench", "");
    bool created = create_worlds(self);
    if (created)
        join_worlds(self);
    for (int beat = 0; created && beat < self->beats; beat++)
        play_beat(self, beat);

    child_signal(&self->server.process, SIGTERM);
    for (size_t i = 0; i < self->clients.count; i++)
        detent_close(self->clients.items[i]);
    detent_close(self->backend);
    free(self->clients.items);
    double instructions = callgrind_finish(&self->server.process);
    self->instructions = created ? instructions : NAN;
    scratch_remove(&secret);
    return NULL;
}

instruction_counts counted_game_play(const counted_game *game, const char *server, int beats) {
    session idle = {.game = game, .program = server},
            played = {.game = game, .program = server, .beats = beats};
    pthread_t beside;
    require(pthread_create(&beside, NULL, run_session, &idle) == 0, "no thread");
    run_session(&played);
    pthread_join(beside, NULL);
    return (instruction_counts){idle.instructions,
                                (played.instructions - idle.instructions) * SNAPSHOT_RATE / beats};
}

char *counted_game_scene(const char *name) {
    outcome printed = child_run(ARGS(DETENTD_PATH, "scene", name), NULL);
    outcome_expect(&printed, 0);
    free(printed.err);
    return printed.out;
}

void counted_game_wander(buffer *json, int player, int beat) {
    int second = (beat + player) / INPUT_RATE;
    double heading = remainder(2.4 * player + 1.7 * second * second, 2 * M_PI);
    buffer_print(json, "'targetVelocity': {'velocity': {'x': %f, 'y': %f}, 'maxAcceleration': 30},",
                 SPEED * cos(heading), SPEED * sin(heading));
    buffer_print(json, "'targetAngle': {'angle': %f, 'maxSpeed': 10, 'maxAcceleration': 60}", heading);
}
