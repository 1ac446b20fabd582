#include "keeper.h"

#include "log.h"
#include "room_state.h"
#include "server.h"

// Work that goes to the vault's writer, and comes back to the room's worker.
typedef struct {
    chore out;
    task back;
    bool under_way, succeeded;
    fault why;
} round_trip;

struct keeper {
    vault *into;
    room *subject; // null once it has been destroyed
    worker *home;
    char *name;
    caller creator, destroyer;
    uint64_t last_tick; // for the destroyer
    unsigned serial;
    uint64_t due;                // when the next checkpoint may be taken, in ms on the loop's clock
    uint64_t saved, taken;       // the room's count of changes: on the disk, and in the last checkpoint taken
    uint64_t saved_at, taken_at; // when the disk was last known to be up to date, and when that was taken
    bool failing;
    atomic_bool erased; // or about to be, so nothing more may be written
    round_trip writing, erasure;
    arena memory; // These two are the writer's while `writing` is under way.
    const pb_checkpoint *checkpoint;
};

static void answer_destroyer(const keeper *self) {
    pb_reply reply = PB_REPLY_INIT;
    reply.tick = self->last_tick;
    fault why;
    if (self->erasure.succeeded) {
        caller_reply(self->destroyer, &reply);
        return;
    }
    fault_set(&why, PB_ERROR_CODE_STORAGE_FAILED, "destroyWorld",
              "the world has ended, but will come back at the next start: %s", self->erasure.why.message);
    caller_refuse(self->destroyer, &why);
}

// The room and the writer can be done with it in either order.
static void destroy_if_idle(keeper *self) {
    if (self->subject || self->writing.under_way || self->erasure.under_way)
        return;
    if (self->destroyer.inbox)
        answer_destroyer(self);
    free(self->name);
    free(self);
}

static void write_checkpoint(chore *out) {
    keeper *self = CONTAINER_OF(out, keeper, writing.out);
    self->writing.succeeded =
        self->erased || vault_write(self->into, self->name, self->checkpoint, &self->writing.why);
    arena_free(&self->memory);
    loop_post(&self->home->loop, &self->writing.back);
}

static void answer_creator(keeper *self) {
    fault why;
    if (!self->subject || self->erased) {
        fault_set(&why, PB_ERROR_CODE_UNKNOWN_WORLD, "world", "the world was destroyed");
        caller_refuse(self->creator, &why);
    } else if (self->writing.succeeded) {
        room_answer_creator(self->creator, room_describe(self->subject, &self->memory));
        arena_free(&self->memory);
    } else {
        directory_retire(&self->home->server->worlds, self->subject, &self->subject->ending);
        fault_set(&why, PB_ERROR_CODE_STORAGE_FAILED, "createWorld", "the world could not be stored: %s",
                  self->writing.why.message);
        caller_refuse(self->creator, &why);
    }
    self->creator = (caller){0};
}

// A disk that stays full is logged once for each world, and counted every time.
static void on_written(task *back) {
    keeper *self = CONTAINER_OF(back, keeper, writing.back);
    bool written = self->writing.succeeded;
    self->writing.under_way = false;
    if (written) {
        self->saved = self->taken;
        self->saved_at = self->taken_at;
    }
    if (!written && !self->failing)
        log_error("world \"%s\" could not be saved: %s", self->name, self->writing.why.message);
    else if (written && self->failing && !self->erased)
        log_info("world \"%s\" is being saved again", self->name);
    self->failing = !written;
    if (self->creator.inbox)
        answer_creator(self);
    destroy_if_idle(self);
}

static void erase_files(chore *out) {
    keeper *self = CONTAINER_OF(out, keeper, erasure.out);
    self->erasure.succeeded = vault_erase(self->into, self->name, &self->erasure.why);
    loop_post(&self->home->loop, &self->erasure.back);
}

static void on_erased(task *back) {
    keeper *self = CONTAINER_OF(back, keeper, erasure.back);
    self->erasure.under_way = false;
    if (!self->erasure.succeeded)
        log_error("world \"%s\" will come back at the next start unless its files are removed: %s",
                  self->name, self->erasure.why.message);
    destroy_if_idle(self);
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
    self->writing.under_way = true;
    self->taken = room_changes(self->subject);
    self->taken_at = uv_now(&self->home->loop.uv);
    self->due = self->taken_at + spacing(self);
    self->checkpoint = room_save(self->subject, &self->memory);
    scribe_post(&self->into->writer, &self->writing.out);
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
    self->writing = (round_trip){.out.run = write_checkpoint, .back.run = on_written};
    self->erasure = (round_trip){.out.run = erase_files, .back.run = on_erased};
    return self;
}

void keeper_start(keeper *self) {
    const double golden = 0.6180339887498949; // Its multiples fill a circle evenly.
    if (!self->writing.under_way)
        take(self);
    self->saved_at = self->taken_at = uv_now(&self->home->loop.uv); // Nothing has changed until now.
    self->due = self->taken_at + (uint64_t)((double)spacing(self) * (1 - fmod(self->serial * golden, 1)));
}

bool keeper_is_behind(const keeper *self) {
    return self->saved != room_changes(self->subject);
}

uint64_t keeper_poll(keeper *self, uint64_t now) {
    if (!keeper_is_behind(self))
        self->saved_at = now;
    else if (!self->writing.under_way && now >= self->due)
        take(self);
    return now - self->saved_at;
}

void keeper_flush(keeper *self) {
    if (keeper_is_behind(self))
        take(self);
}

void keeper_erase(keeper *self) {
    self->erased = true;
    self->erasure.under_way = true; // The worker looks at it only once the room has been destroyed.
    scribe_post(&self->into->writer, &self->erasure.out);
}

void keeper_release(keeper *self, caller destroyer) {
    self->destroyer = destroyer;
    self->last_tick = room_tick(self->subject);
    self->subject = NULL;
    destroy_if_idle(self);
}
