#include "io_thread.h"

#include <pthread.h>
#include <stdlib.h>

static void run(void *argument) {
    io_thread *self = argument;
    pthread_setname_np(pthread_self(), self->name);
    uv_mutex_lock(&self->lock);
    for (io_job *next; (next = STAILQ_FIRST(&self->queue)) || !self->stopping;) {
        if (!next) {
            uv_cond_wait(&self->changed, &self->lock);
            continue;
        }
        STAILQ_REMOVE_HEAD(&self->queue, link);
        uv_mutex_unlock(&self->lock);
        next->run(next);
        uv_mutex_lock(&self->lock);
        self->done++;
        uv_cond_broadcast(&self->changed);
    }
    uv_mutex_unlock(&self->lock);
}

void io_thread_start(io_thread *self, const char *name) {
    *self = (io_thread){.name = name};
    STAILQ_INIT(&self->queue);
    if (uv_mutex_init(&self->lock) != 0 || uv_cond_init(&self->changed) != 0 ||
        uv_thread_create(&self->thread, run, self) != 0)
        abort();
}

void io_thread_post(io_thread *self, io_job *work) {
    uv_mutex_lock(&self->lock);
    STAILQ_INSERT_TAIL(&self->queue, work, link);
    self->posted++;
    uv_cond_broadcast(&self->changed);
    uv_mutex_unlock(&self->lock);
}

void io_thread_wait(io_thread *self) {
    uv_mutex_lock(&self->lock);
    for (uint64_t posted = self->posted; self->done < posted;)
        uv_cond_wait(&self->changed, &self->lock);
    uv_mutex_unlock(&self->lock);
}

void io_thread_stop(io_thread *self) {
    uv_mutex_lock(&self->lock);
    self->stopping = true;
    uv_cond_broadcast(&self->changed);
    uv_mutex_unlock(&self->lock);
    uv_thread_join(&self->thread);
    uv_cond_destroy(&self->changed);
    uv_mutex_destroy(&self->lock);
}
