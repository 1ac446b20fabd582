#include "pod.h"

#include <signal.h>

int pod_setup(void **state) {
    pod *self = *state = alloc(sizeof *self);
    sidecar_open(&self->sidecar);
    return 0;
}

int pod_teardown(void **state) {
    pod *self = *state;
    if (self->running) {
        child_signal(&self->server.process, SIGINT);
        outcome result = pod_finish(self);
        outcome_free(&result);
    }
    sidecar_close(&self->sidecar);
    free(self);
    return 0;
}

void pod_start(pod *self, const char *const arguments[]) {
    server_fixture_start(&self->server, arguments);
    self->running = true;
    wire_open(&self->backend, self->server.port, 0);
    if (!getenv("DETENT_SECRET_FILE"))
        wire_greet(&self->backend);
}

void pod_start_ready(pod *self, const char *const arguments[]) {
    sidecar_set_state(&self->sidecar, "Scheduled");
    sidecar_listen(&self->sidecar);
    pod_start(self, arguments);
    sidecar_await(&self->sidecar, ROUTE_READY);
}

void pod_await_log(const pod *self, const char *text) {
    child_await_error(&self->server.process, text);
}

static outcome finish(pod *self, int status) {
    self->running = false;
    outcome result = child_finish(&self->server.process);
    wire_close(&self->backend);
    outcome_expect(&result, status);
    return result;
}

void pod_kill(pod *self) {
    child_signal(&self->server.process, SIGKILL);
    outcome result = finish(self, 128 + SIGKILL);
    outcome_free(&result);
}

outcome pod_finish(pod *self) {
    return finish(self, 0);
}

void pod_expect_shutdown(pod *self, const char *logged) {
    sidecar_await(&self->sidecar, ROUTE_SHUTDOWN);
    outcome result = pod_finish(self);
    assert_contains(result.err, logged);
    require(!strstr(result.err, "has not confirmed"), "%s", result.err);
    outcome_free(&result);
}
