#include "agones_server.h"

#include <signal.h>

int agones_server_setup(void **state) {
    agones_server *self = *state = alloc(sizeof *self);
    sidecar_open(&self->sidecar);
    return 0;
}

int agones_server_teardown(void **state) {
    agones_server *self = *state;
    if (self->running) {
        child_signal(&self->server.process, SIGINT);
        outcome result = agones_server_finish(self);
        outcome_free(&result);
    }
    sidecar_close(&self->sidecar);
    free(self);
    return 0;
}

void agones_server_start(agones_server *self, const char *const arguments[]) {
    server_process_start(&self->server, arguments);
    self->running = true;
    wire_open(&self->backend, self->server.port, 0);
    if (!getenv("DETENT_SECRET_FILE"))
        wire_greet(&self->backend);
}

void agones_server_start_ready(agones_server *self, const char *const arguments[]) {
    sidecar_set_state(&self->sidecar, "Scheduled");
    sidecar_listen(&self->sidecar);
    agones_server_start(self, arguments);
    sidecar_await(&self->sidecar, ROUTE_READY);
}

void agones_server_await_log(const agones_server *self, const char *text) {
    child_await_error(&self->server.process, text);
}

static outcome finish(agones_server *self, int status) {
    self->running = false;
    outcome result = child_finish(&self->server.process);
    wire_close(&self->backend);
    outcome_expect(&result, status);
    return result;
}

void agones_server_kill(agones_server *self) {
    child_signal(&self->server.process, SIGKILL);
    outcome result = finish(self, 128 + SIGKILL);
    outcome_free(&result);
}

outcome agones_server_finish(agones_server *self) {
    return finish(self, 0);
}

void agones_server_expect_shutdown(agones_server *self, const char *logged) {
    sidecar_await(&self->sidecar, ROUTE_SHUTDOWN);
    outcome result = agones_server_finish(self);
    assert_contains(result.err, logged);
    require(!strstr(result.err, "has not confirmed"), "%s", result.err);
    outcome_free(&result);
}
