#include "loop.h"

#include "alloc.h"

enum { TURN_NS = 1000000 }; // of tasks; then a tick that has come due goes first

void loop_run_deferred(loop *self) {
    task end_of_turn = {0};
    TAILQ_INSERT_TAIL(&self->deferred, &end_of_turn, link);
    uint64_t end = uv_hrtime() + TURN_NS;
    for (task *work; (work = TAILQ_FIRST(&self->deferred)) != &end_of_turn && uv_hrtime() < end;) {
        loop_cancel(self, work);
        work->run(work);
    }
    TAILQ_REMOVE(&self->deferred, &end_of_turn, link);
    if (TAILQ_EMPTY(&self->deferred))
        uv_idle_stop(&self->idle);
}

static void on_idle(uv_idle_t *idle) {
    loop_run_deferred(CONTAINER_OF(idle, loop, idle));
}

static void on_wake(uv_async_t *wake) {
    loop *self = CONTAINER_OF(wake, loop, wake);
    self->awaited = true;
    loop_run_posted(self);
}

int loop_init(loop *self) {
    TAILQ_INIT(&self->deferred);
    TAILQ_INIT(&self->posted);
    int error = uv_loop_init(&self->uv);
    if (!error)
        error = uv_idle_init(&self->uv, &self->idle);
    if (!error)
        error = uv_async_init(&self->uv, &self->wake, on_wake);
    return error ? error : uv_mutex_init(&self->lock);
}

void loop_close(loop *self) {
    uv_close((uv_handle_t *)&self->idle, NULL);
    uv_close((uv_handle_t *)&self->wake, NULL);
    uv_run(&self->uv, UV_RUN_NOWAIT);
    if (uv_loop_close(&self->uv) != 0 || !TAILQ_EMPTY(&self->deferred) || !TAILQ_EMPTY(&self->posted))
        abort(); // Something leaked. Every test that stops a server relies on this check.
    uv_mutex_destroy(&self->lock);
}

void loop_defer(loop *self, task *work) {
    if (work->deferred)
        return;
    work->deferred = true;
    TAILQ_INSERT_TAIL(&self->deferred, work, link);
    uv_idle_start(&self->idle, on_idle);
}

void loop_cancel(loop *self, task *work) {
    if (work->deferred)
        TAILQ_REMOVE(&self->deferred, work, link);
    work->deferred = false;
}

void loop_post(loop *self, task *work) {
    uv_mutex_lock(&self->lock);
    TAILQ_INSERT_TAIL(&self->posted, work, link);
    uv_mutex_unlock(&self->lock);
    uv_async_send(&self->wake);
}

bool loop_run_posted(loop *self) {
    task_queue due = TAILQ_HEAD_INITIALIZER(due);
    uv_mutex_lock(&self->lock);
    TAILQ_CONCAT(&due, &self->posted, link);
    uv_mutex_unlock(&self->lock);
    if (TAILQ_EMPTY(&due))
        return false;

    uint64_t end = uv_hrtime() + TURN_NS;
    do {
        task *work = TAILQ_FIRST(&due);
        TAILQ_REMOVE(&due, work, link); // Running a task may free it or post it again.
        work->run(work);
    } while (!TAILQ_EMPTY(&due) && uv_hrtime() < end);

    if (!TAILQ_EMPTY(&due)) { // They go back, ahead of any that have been posted since.
        uv_mutex_lock(&self->lock);
        TAILQ_CONCAT(&due, &self->posted, link);
        TAILQ_CONCAT(&self->posted, &due, link);
        uv_mutex_unlock(&self->lock);
        uv_async_send(&self->wake);
    }
    return true;
}
