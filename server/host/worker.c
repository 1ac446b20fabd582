#include "worker.h"

#include "alloc.h"
#include "keeper.h"
#include "log.h"
#include "room.h"
#include "server.h"
#include "session.h"

#include <pthread.h>
#include <stdio.h>

static void log_stall(worker *watched) {
    bool stalled = worker_is_stalled(watched);
    if (stalled && !watched->logged_as_stalled)
        log_error("worker %u has not ticked for %d s", watched->index, WORKER_STALL_MS / 1000);
    else if (!stalled && watched->logged_as_stalled)
        log_info("worker %u is ticking again", watched->index);
    watched->logged_as_stalled = stalled;
}

static void on_patrol(uv_timer_t *patrol) {
    worker *self = CONTAINER_OF(patrol, worker, patrol);
    session *client;
    LIST_FOREACH (client, &self->sessions, link) {
        session_patrol(client);
    }
    rooms_patrol(self);
    self->patrolled_at = uv_hrtime() / 1000000;
    load_gauge_update(&self->gauge, self->ticker.busy);
    for (unsigned i = 0; self == &self->server->lobby && i < self->server->options.workers; i++)
        log_stall(&self->server->workers[i]);
}

static void on_storing(uv_timer_t *storing) {
    rooms_store(CONTAINER_OF(storing, worker, storing));
}

static void on_stop(task *stop) {
    uv_stop(&CONTAINER_OF(stop, worker, stop)->loop.uv);
}

int worker_init(worker *self, struct server *owner, unsigned index) {
    *self = (worker){.server = owner, .index = index, .stop.run = on_stop};
    int error = loop_init(&self->loop);
    if (!error)
        error = ticker_init(&self->ticker, &self->loop);
    if (!error)
        error = uv_timer_init(&self->loop.uv, &self->patrol);
    if (!error)
        error = uv_timer_init(&self->loop.uv, &self->storing);
    return error ? error : uv_timer_start(&self->patrol, on_patrol, WORKER_PATROL_MS, WORKER_PATROL_MS);
}

static void run(void *argument) {
    worker *self = argument;
    char name[16];
    snprintf(name, sizeof name, "worker-%u", self->index % 1000);
    pthread_setname_np(pthread_self(), name);
    uv_run(&self->loop.uv, UV_RUN_DEFAULT);
}

int worker_start_thread(worker *self) {
    uint32_t period = keeper_poll_period(self->server->options.checkpoint_interval_ms);
    if (self->server->store)
        uv_timer_start(&self->storing, on_storing, period, period);
    self->patrolled_at = uv_hrtime() / 1000000;
    int error = uv_thread_create(&self->thread, run, self);
    return error ? error : -pthread_getcpuclockid(self->thread, &self->cpu_clock);
}

bool worker_is_stalled(const worker *self) {
    return uv_hrtime() / 1000000 > self->patrolled_at + WORKER_STALL_MS;
}

void worker_join_thread(worker *self) {
    loop_post(&self->loop, &self->stop);
    uv_thread_join(&self->thread);
}

void worker_close(worker *self) {
    uv_close((uv_handle_t *)&self->patrol, NULL);
    uv_close((uv_handle_t *)&self->storing, NULL);
    ticker_close(&self->ticker);
    loop_close(&self->loop);
    arena_free(&self->request_memory);
}
