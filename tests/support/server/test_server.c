#include "test_server.h"

#include "pattern.h"

#include <jwt.h>
#include <time.h>

static const char yard[] =
    "'bodies': ["
    "{'name': 'floor', 'type': 'static', 'position': {'y': -20}},"
    "{'name': 'box', 'userData': 'cargo', 'shapes': [{'box': {'width': 2, 'height': 0.5}}]},"
    "{'name': 'red', 'seat': true, 'position': {'y': 10}, 'shapes': [{'circle': {'radius': 1}}]},"
    "{'name': 'blue', 'seat': true, 'position': {'y': 20}, 'shapes': [{'circle': {'radius': 1}}]}]";

static int set_up(void **state, bool secure) {
    const char *const *given = *state ? *state : ARGS("--workers", "2");
    test_server *self = *state = alloc(sizeof *self);
    const char *arguments[32] = {"--secret-file", self->secret.path};
    for (size_t i = 0; given[i]; i++)
        arguments[2 + i] = given[i];
    if (secure)
        self->secret = scratch_create("secret", SERVER_SECRET " \r\n");
    server_process_start(&self->server, secure ? arguments : arguments + 2);
    self->backend = test_server_connect(self);
    test_server_create(self, "yard");
    return 0;
}

int test_server_setup(void **state) {
    return set_up(state, false);
}

int test_server_setup_secure(void **state) {
    return set_up(state, true);
}

token token_sign(const char *algorithm, const char *secret, const char *claims) {
    json_t *parsed = pattern_parse(claims);
    char *json = json_dumps(parsed, 0);
    jwt_t *unsigned_token;
    require(jwt_new(&unsigned_token) == 0 && jwt_add_grants_json(unsigned_token, json) == 0 &&
                jwt_set_alg(unsigned_token, jwt_str_alg(algorithm), (const unsigned char *)secret,
                            secret ? (int)strlen(secret) : 0) == 0,
            "cannot sign %s", json);
    char *text = jwt_encode_str(unsigned_token);
    token result;
    snprintf(result.text, sizeof result.text, "%s", text);
    free(text);
    jwt_free(unsigned_token);
    free(json);
    json_decref(parsed);
    return result;
}

token token_for(const char *role, const char *subject, const char *world) {
    char claims[512];
    snprintf(claims, sizeof claims, "'role': '%s', 'sub': '%s', 'world': '%s', 'exp': %jd", role, subject,
             world, (intmax_t)time(NULL) + 3600);
    return token_sign("HS256", SERVER_SECRET, claims);
}

int test_server_teardown(void **state) {
    test_server *self = *state;
    if (!self->stopped)
        server_process_stop(&self->server);
    for (size_t i = 0; i < self->wires.count; i++) {
        wire_close(self->wires.items[i]);
        free(self->wires.items[i]);
    }
    free(self->wires.items);
    if (self->secret.path[0])
        scratch_remove(&self->secret);
    free(self);
    return 0;
}

wire *test_server_open(test_server *self, int receive_buffer) {
    wire *client = alloc(sizeof *client);
    *ARRAY_PUSH(&self->wires) = client;
    wire_open(client, self->server.port, receive_buffer);
    return client;
}

wire *test_server_connect_as(test_server *self, const char *role, const char *subject, const char *world) {
    wire *client = test_server_open(self, 0);
    client->client_id = wire_ask(client, "'hello': {'protocolVersion': 1, 'token': '%s'}",
                                 token_for(role, subject, world).text)
                            ->welcome->client_id;
    return client;
}

wire *test_server_play(test_server *self, const char *subject, const char *world, const char *options) {
    wire *client = test_server_connect_as(self, "player", subject, world);
    wire_ask(client, "'join': {%s}", options);
    return client;
}

wire *test_server_connect(test_server *self) {
    if (self->secret.path[0])
        return test_server_connect_as(self, "backend", "rules", "");
    wire *client = test_server_open(self, 0);
    wire_greet(client);
    return client;
}

wire *test_server_join(test_server *self, const char *world, const char *options) {
    wire *client = test_server_connect(self);
    wire_ask(client, "'world': '%s', 'join': {%s}", world, options);
    return client;
}

uint32_t test_server_create(test_server *self, const char *world) {
    return wire_ask(self->backend, "'world': '%s', 'createWorld': {'paused': true, 'scene': {%s}}", world,
                    yard)
        ->created->worker;
}

void test_server_await_clients(test_server *self, uint32_t clients) {
    for (time_t began = time(NULL); time(NULL) - began < PATIENCE_MS / 1000;) {
        const pb_world_list *list = wire_ask(self->backend, "'listWorlds': {}")->world_list;
        for (size_t i = 0; i < list->n_worlds; i++) {
            if (strcmp(list->worlds[i]->name, "yard") == 0 && list->worlds[i]->clients == clients)
                return;
        }
    }
    fail_msg("the yard never had %u clients", clients);
}

outcome test_server_stop(test_server *self, int signal) {
    self->stopped = true;
    child_signal(&self->server.process, signal);
    outcome result = child_finish(&self->server.process);
    outcome_expect(&result, 0);
    return result;
}
