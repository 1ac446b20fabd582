#include "worker.h"

#include "alloc.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>

static void on_stop(task *stop) {
    uv_stop(&CONTAINER_OF(stop, worker, stop)->loop.uv);
}

int worker_init(worker *self, unsigned index) {
    *self = (worker){.index = index, .stop.run = on_stop};
    share_init_group(&self->unjoined, &self->ticker.requests);
    int error = loop_init(&self->loop);
    return error ? error : ticker_init(&self->ticker, &self->loop);
}

static void run(void *argument) {
    worker *self = argument;
    char name[16];
    snprintf(name, sizeof name, "worker-%u", self->index % 1000);
    pthread_setname_np(pthread_self(), name);
    prctl(PR_SET_TIMERSLACK, 1UL); // ns by which the kernel may lengthen the ticker's sleep
    uv_run(&self->loop.uv, UV_RUN_DEFAULT);
}

int worker_start_thread(worker *self) {
    self->alive_at = uv_hrtime() / 1000000;
    int error = uv_thread_create(&self->thread, run, self);
    return error ? error : -pthread_getcpuclockid(self->thread, &self->cpu_clock);
}

bool worker_is_stalled(const worker *self) {
    return uv_hrtime() / 1000000 > self->alive_at + WORKER_STALL_MS;
}

void worker_join_thread(worker *self) {
    loop_post(&self->loop, &self->stop);
    uv_thread_join(&self->thread);
}

void worker_close(worker *self) {
    uv_close((uv_handle_t *)&self->housekeeping, NULL);
    uv_close((uv_handle_t *)&self->storage, NULL);
    ticker_close(&self->ticker);
    loop_close(&self->loop);
    arena_free(&self->request_memory);
}
