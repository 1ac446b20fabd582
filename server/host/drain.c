#include "drain.h"

#include "log.h"

static void finish(drain *self) {
    self->state = DRAIN_OVER;
    uv_timer_stop(&self->deadline);
    if (self->watcher)
        self->watcher->on_drained(self->watcher);
    else
        uv_stop(self->deadline.loop);
}

static void on_emptied(uv_async_t *emptied) {
    drain *self = CONTAINER_OF(emptied, drain, emptied);
    if (directory_count(self->worlds) > 0) // Another has been made since.
        return;
    if (self->state == DRAIN_WAITING) {
        log_info("drained: the last world has ended");
        finish(self);
    } else if (self->state == DRAIN_NOT_BEGUN && self->watcher) {
        self->watcher->on_empty(self->watcher);
    }
}

static void on_deadline(uv_timer_t *deadline) {
    drain *self = CONTAINER_OF(deadline, drain, deadline);
    log_warning("the drain has run out of time (--drain-timeout); worlds left: %zu",
                directory_count(self->worlds));
    finish(self);
}

int drain_init(drain *self, loop *home, directory *worlds) {
    *self = (drain){.worlds = worlds};
    worlds->emptied = &self->emptied;
    int error = uv_timer_init(&home->uv, &self->deadline);
    return error ? error : uv_async_init(&home->uv, &self->emptied, on_emptied);
}

void drain_close(drain *self) {
    uv_close((uv_handle_t *)&self->emptied, NULL);
    uv_close((uv_handle_t *)&self->deadline, NULL);
}

void drain_begin(drain *self, uint32_t timeout_ms) {
    directory_seal(self->worlds);
    size_t left = directory_count(self->worlds);
    if (left == 0 || timeout_ms == 0) {
        finish(self);
        return;
    }
    log_info("draining for up to %g s, or until another signal; worlds left: %zu", timeout_ms / 1e3, left);
    self->state = DRAIN_WAITING;
    uv_timer_start(&self->deadline, on_deadline, timeout_ms, 0);
}
