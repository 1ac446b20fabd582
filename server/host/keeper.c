#include "keeper.h"

#include "log.h"
#include "room_state.h"
#include "server.h"

struct keeper {
    vault *into;
    room *subject; // null once it has been destroyed
    worker *home;
    char *name;
    caller creator;
    unsigned serial;
    uint64_t due;                // when the next checkpoint may be taken, in ms on the loop's clock
    uint64_t saved, taken;       // the room's count of changes: on the disk, and in the last checkpoint taken
    uint64_t saved_at, taken_at; // when the disk was last known to be up to date, and when that was taken
    bool failing;
    atomic_bool erased;

    // While it is `busy`, these are the writer's.
    bool busy, written;
    chore writing;
    task finishing;
    arena memory;
    const pb_checkpoint *checkpoint;
    fault why;
};

static void destroy(keeper *self) {
    free(self->name);
    free(self);
}

static void write_checkpoint(chore *writing) {
    keeper *self = CONTAINER_OF(writing, keeper, writing);
    self->written = self->erased || vault_write(self->into, self->name, self->checkpoint, &self->why);
    arena_free(&self->memory);
    loop_post(&self->home->loop, &self->finishing);
}

static void answer_creator(keeper *self) {
    fault why;
    if (self->subject && self->written) {
        room_answer_creator(self->creator, room_describe(self->subject, &self->memory));
        arena_free(&self->memory);
    } else if (self->subject) {
        directory_retire(&self->home->server->worlds, self->subject, &self->subject->ending);
        fault_set(&why, PB_ERROR_CODE_STORAGE_FAILED, "createWorld", "the world could not be stored: %s",
                  self->why.message);
        caller_refuse(self->creator, &why);
    } else {
        fault_set(&why, PB_ERROR_CODE_UNKNOWN_WORLD, "world", "the world was destroyed");
        caller_refuse(self->creator, &why);
    }
    self->creator = (caller){0};
}

// A disk that stays full is logged once for each world, and counted every time.
static void on_finishing(task *finishing) {
    keeper *self = CONTAINER_OF(finishing, keeper, finishing);
    self->busy = false;
    if (self->written) {
        self->saved = self->taken;
        self->saved_at = self->taken_at;
    }
    if (!self->written && !self->failing)
        log_error("world \"%s\" could not be saved: %s", self->name, self->why.message);
    else if (self->written && self->failing && !self->erased)
        log_info("world \"%s\" is being saved again", self->name);
    self->failing = !self->written;
    if (self->creator.inbox)
        answer_creator(self);
    if (!self->subject)
        destroy(self);
}

uint32_t keeper_poll_period(uint32_t interval_ms) {
    return interval_ms / 10 < WORKER_PATROL_MS ? interval_ms / 10 : WORKER_PATROL_MS;
}

// The interval, less one poll for which a checkpoint may be noticed late, and one in which to write it.
static uint64_t spacing(const keeper *self) {
    uint32_t interval = self->home->server->options.checkpoint_interval_ms;
    return interval - 2 * keeper_poll_period(interval);
}

static void take(keeper *self) {
    self->busy = true;
    self->taken = room_changes(self->subject);
    self->taken_at = uv_now(&self->home->loop.uv);
    self->due = self->taken_at + spacing(self);
    self->checkpoint = room_save(self->subject, &self->memory);
    scribe_post(&self->into->writer, &self->writing);
}

keeper *keeper_create(vault *into, room *subject, unsigned serial, caller creator) {
    keeper *self = alloc(sizeof *self);
    self->into = into;
    self->subject = subject;
    self->home = room_home(subject);
    self->name = alloc_string(room_name(subject));
    self->creator = creator;
    self->serial = serial;
    self->saved = UINT64_MAX;
    self->writing.run = write_checkpoint;
    self->finishing.run = on_finishing;
    return self;
}

void keeper_start(keeper *self) {
    const double golden = 0.6180339887498949; // Its multiples fill a circle evenly.
    take(self);
    self->saved_at = self->taken_at;
    self->due -= (uint64_t)((double)spacing(self) * fmod(self->serial * golden, 1));
}

bool keeper_is_behind(const keeper *self) {
    return self->saved != room_changes(self->subject);
}

uint64_t keeper_poll(keeper *self, uint64_t now) {
    if (!keeper_is_behind(self))
        self->saved_at = now;
    else if (!self->busy && now >= self->due)
        take(self);
    return now - self->saved_at;
}

void keeper_flush(keeper *self) {
    if (keeper_is_behind(self))
        take(self);
}

void keeper_release(keeper *self) {
    self->subject = NULL;
    if (!self->busy)
        destroy(self);
}

typedef struct {
    chore work;
    vault *from;
    char *name;
} erasure;

static void erase(chore *work) {
    erasure *job = CONTAINER_OF(work, erasure, work);
    fault why;
    if (!vault_erase(job->from, job->name, &why))
        log_error("world \"%s\" will come back at the next start unless its files are removed: %s", job->name,
                  why.message);
    free(job->name);
    free(job);
}

void keeper_erase(keeper *self) {
    self->erased = true;
    erasure *job = alloc(sizeof *job);
    *job = (erasure){{.run = erase}, self->into, alloc_string(self->name)};
    scribe_post(&self->into->writer, &job->work);
}

typedef struct {
    chore work;
    caller to;
    uint64_t tick;
} receipt;

static void send_receipt(chore *work) {
    receipt *job = CONTAINER_OF(work, receipt, work);
    pb_reply reply = PB_REPLY_INIT;
    reply.tick = job->tick;
    caller_reply(job->to, &reply);
    free(job);
}

void keeper_reply_when_written(vault *into, caller to, uint64_t tick) {
    receipt *job = alloc(sizeof *job);
    *job = (receipt){{.run = send_receipt}, to, tick};
    scribe_post(&into->writer, &job->work);
}
