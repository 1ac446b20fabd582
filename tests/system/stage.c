#include "stage.h"

#include <time.h>

static const char yard[] =
    "'bodies': ["
    "{'name': 'floor', 'type': 'static', 'position': {'y': -20}},"
    "{'name': 'box', 'userData': 'cargo', 'shapes': [{'box': {'width': 2, 'height': 0.5}}]},"
    "{'name': 'red', 'seat': true, 'position': {'y': 10}, 'shapes': [{'circle': {'radius': 1}}]},"
    "{'name': 'blue', 'seat': true, 'position': {'y': 20}, 'shapes': [{'circle': {'radius': 1}}]}]";

int stage_setup(void **state) {
    const char *const *arguments = *state;
    stage *self = *state = alloc(sizeof *self);
    server_fixture_start(&self->server, arguments ? arguments : ARGS("--workers", "2"));
    self->backend = stage_connect(self);
    stage_create(self, "yard");
    return 0;
}

int stage_teardown(void **state) {
    stage *self = *state;
    if (!self->stopped)
        server_fixture_stop(&self->server);
    for (size_t i = 0; i < self->wires.count; i++) {
        wire_close(self->wires.items[i]);
        free(self->wires.items[i]);
    }
    free(self->wires.items);
    free(self);
    return 0;
}

wire *stage_open(stage *self, int receive_buffer) {
    wire *client = alloc(sizeof *client);
    *ARRAY_PUSH(&self->wires) = client;
    wire_open(client, self->server.port, receive_buffer);
    return client;
}

wire *stage_connect(stage *self) {
    wire *client = stage_open(self, 0);
    wire_greet(client);
    return client;
}

wire *stage_join(stage *self, const char *world, const char *options) {
    wire *client = stage_connect(self);
    wire_ask(client, "'world': '%s', 'join': {%s}", world, options);
    return client;
}

uint32_t stage_create(stage *self, const char *world) {
    return wire_ask(self->backend, "'world': '%s', 'createWorld': {'paused': true, 'scene': {%s}}", world,
                    yard)
        ->created->worker;
}

void stage_await_clients(stage *self, uint32_t clients) {
    for (time_t began = time(NULL); time(NULL) - began < PATIENCE_MS / 1000;) {
        const pb_world_list *list = wire_ask(self->backend, "'listWorlds': {}")->world_list;
        for (size_t i = 0; i < list->n_worlds; i++) {
            if (strcmp(list->worlds[i]->name, "yard") == 0 && list->worlds[i]->clients == clients)
                return;
        }
    }
    fail_msg("the yard never had %u clients", clients);
}

outcome stage_stop(stage *self, int signal) {
    self->stopped = true;
    child_signal(&self->server.process, signal);
    outcome result = child_finish(&self->server.process);
    outcome_expect(&result, 0);
    return result;
}
