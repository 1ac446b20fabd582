// A thread that does slow work on files, in the order given, so that no tick waits for a disk.

#pragma once

#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

// Embed one in the object that it works on, which `run` may free.
typedef struct io_job {
    void (*run)(struct io_job *self);
    STAILQ_ENTRY(io_job) link;
} io_job;

typedef struct {
    const char *name; // of the thread
    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t changed;
    STAILQ_HEAD(, io_job) queue;
    uint64_t posted, done; // counts of jobs
    bool stopping;
} io_thread;

void io_thread_start(io_thread *self, const char *name);

// From any thread.
void io_thread_post(io_thread *self, io_job *work);

// These wait until all that has been posted so far is done.
void io_thread_wait(io_thread *self);
void io_thread_stop(io_thread *self);
