// A thread that does slow work on files, in the order given, so that no tick waits for a disk.

#pragma once

#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

// Embed one in the object that it works on, which `run` may free.
typedef struct chore {
    void (*run)(struct chore *self);
    STAILQ_ENTRY(chore) link;
} chore;

typedef struct {
    const char *name; // of the thread
    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t changed;
    STAILQ_HEAD(, chore) queue;
    uint64_t posted, done; // counts of chores
    bool stopping;
} scribe;

void scribe_start(scribe *self, const char *name);

// From any thread.
void scribe_post(scribe *self, chore *work);

// These wait until all that has been posted so far is done.
void scribe_wait(scribe *self);
void scribe_stop(scribe *self);
