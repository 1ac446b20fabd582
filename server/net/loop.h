// A libuv loop, and work that is queued for it by its own thread or by another.

#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

// A count that one thread keeps and any may read.
typedef atomic_uint_least64_t counter;

// With one writer, there is no need to lock the bus.
static inline void counter_add(counter *self, uint64_t amount) {
    atomic_store_explicit(self, atomic_load_explicit(self, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

// Embed one in the object that it works on. It can be in one queue at a time.
typedef struct task {
    void (*run)(struct task *self);
    TAILQ_ENTRY(task) link;
    bool deferred;
} task;

typedef TAILQ_HEAD(task_queue, task) task_queue;

typedef struct {
    uv_loop_t uv;
    uv_idle_t idle;
    uv_async_t wake;
    task_queue deferred;
    bool awaited;    // Someone is waiting on what the loop does, so it should not put off waking.
    uv_mutex_t lock; // guards `posted`
    task_queue posted;
    counter received, sent; // bytes, by its connections
} loop;

// Returns 0 or a libuv error.
int loop_init(loop *self);

// Every other handle must be closing, and no task queued.
void loop_close(loop *self);

// From the loop's own thread: runs the task once, before the loop next waits, however often it is
// asked for until then. A task that defers itself lets I/O and ticks have their turn first.
void loop_defer(loop *self, task *work);
void loop_cancel(loop *self, task *work);

// Runs what has been deferred so far, or as much of it as fits in a turn.
void loop_run_deferred(loop *self);

// From any thread. Tasks run in the order posted.
void loop_post(loop *self, task *work);

// Runs what has been posted so far, or as much of it as fits in a turn. Returns whether there was anything.
bool loop_run_posted(loop *self);
