#include "checkpointer.h"

#include "log.h"

enum { RETRY_MS = 1000 };

// Work that goes to the checkpoint_dir's writer, and comes back to the room's worker.
typedef struct {
    io_job out;
    task back;
    worker *back_at; // where that is posted
    bool under_way, succeeded;
    fault why;
} round_trip;

struct checkpointer {
    checkpoint_dir *into;
    room *subject;          // null once it has been destroyed
    _Atomic(worker *) home; // Only its thread changes this.
    char *name;
    requester creator, destroyer;
    uint64_t last_tick; // for the destroyer
    unsigned serial;
    uint64_t due;                // when the next checkpoint may be taken, in ms on the loop's clock
    uint64_t saved, taken;       // the room's count of changes: on the disk, and in the last checkpoint taken
    uint64_t saved_at, taken_at; // when the disk was last known to be up to date, and when that was taken
    sim_ids taken_ids;           // the last ids in that checkpoint
    bool failing, ids_skipped;
    atomic_bool erased; // or about to be, so nothing more may be written
    round_trip writing, erasure;
    arena memory; // These two are the writer's while `writing` is under way.
    const pb_checkpoint *checkpoint;
};

// The room and the writer can be done with it in either order.
static void destroy_if_idle(checkpointer *self) {
    if (self->subject || self->writing.under_way || self->erasure.under_way)
        return;
    if (self->destroyer.inbox && self->erasure.succeeded) {
        requester_reply(self->destroyer, PB_NEW(reply, .tick = self->last_tick));
    } else if (self->destroyer.inbox) {
        fault why;
        fault_set(&why, PB_ERROR_CODE_STORAGE_FAILED, "destroyWorld",
                  "the world has ended, but will come back at the next start: %s", self->erasure.why.message);
        requester_refuse(self->destroyer, &why);
    }
    free(self->name);
    free(self);
}

static void send_back(const checkpointer *self, round_trip *trip) {
    trip->back_at = self->home;
    loop_post(&trip->back_at->loop, &trip->back);
}

// The room may have left since the trip was sent back, or be just about to arrive.
static bool has_found_room(const checkpointer *self, const round_trip *trip) {
    return trip->back_at == self->home && (!self->subject || self->subject->at_home);
}

static void write_checkpoint(io_job *out) {
    checkpointer *self = CONTAINER_OF(out, checkpointer, writing.out);
    self->writing.succeeded =
        self->erased || checkpoint_dir_write(self->into, self->name, self->checkpoint, &self->writing.why);
    arena_free(&self->memory);
    send_back(self, &self->writing);
}

static void answer_creator(checkpointer *self) {
    fault why;
    if (!self->subject || self->erased) {
        room_refuse_as_destroyed(self->creator);
    } else if (self->writing.succeeded) {
        pb_world_info *created = room_describe(self->subject, &self->memory);
        if (self->subject->warns)
            sim_warn(self->subject->world, created, &self->memory);
        requester_reply(self->creator, REPLY(CREATED, .created = created));
        arena_free(&self->memory);
    } else {
        self->subject->retire(self->subject);
        fault_set(&why, PB_ERROR_CODE_STORAGE_FAILED, "createWorld", "the world could not be stored: %s",
                  self->writing.why.message);
        requester_refuse(self->creator, &why);
    }
    self->creator = (requester){0};
}

// Players' ids follow the server's count of clients. That is rounded down, so that they stay small on a quiet
// one.
static sim_ids last_ids(const checkpointer *self) {
    uint64_t clients = self->subject->context->clients_seen;
    return sim_last_ids(self->subject->world, clients - clients % (RESERVED_IDS / 10));
}

static void allow_ids(const checkpointer *self, uint64_t count) {
    sim_ids highest = self->taken_ids;
    for (int series = 0; series < SIM_ID_SERIES; series++)
        highest.of[series] += count;
    sim_reserve_ids(self->subject->world, highest);
}

// A disk that stays full is logged once for each world, and counted every time.
static void on_written(task *back) {
    checkpointer *self = CONTAINER_OF(back, checkpointer, writing.back);
    if (!has_found_room(self, &self->writing)) {
        send_back(self, &self->writing);
        return;
    }
    bool written = self->writing.succeeded;
    self->writing.under_way = false;
    if (written) {
        self->saved = self->taken;
        self->saved_at = self->taken_at;
        if (self->subject)
            allow_ids(self, RESERVED_IDS);
    } else {
        self->saved = UINT64_MAX; // It may have been taken for its ids alone.
        self->due = self->due < self->taken_at + RETRY_MS ? self->due : self->taken_at + RETRY_MS;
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

static void erase_files(io_job *out) {
    checkpointer *self = CONTAINER_OF(out, checkpointer, erasure.out);
    self->erasure.succeeded = checkpoint_dir_erase(self->into, self->name, &self->erasure.why);
    send_back(self, &self->erasure);
}

static void on_erased(task *back) {
    checkpointer *self = CONTAINER_OF(back, checkpointer, erasure.back);
    if (!has_found_room(self, &self->erasure)) {
        send_back(self, &self->erasure);
        return;
    }
    self->erasure.under_way = false;
    if (!self->erasure.succeeded)
        log_error("world \"%s\" will come back at the next start unless its files are removed: %s",
                  self->name, self->erasure.why.message);
    destroy_if_idle(self);
}

uint32_t checkpointer_poll_period(uint32_t interval_ms) {
    return interval_ms / 10 < HOUSEKEEPING_MS ? interval_ms / 10 : HOUSEKEEPING_MS;
}

// The interval, less one poll for which a checkpoint may be noticed late, and one in which to write it.
static uint64_t spacing(const checkpointer *self) {
    uint32_t interval = self->subject->context->options.checkpoint_interval_ms;
    return interval - 2 * checkpointer_poll_period(interval);
}

static void take(checkpointer *self) {
    self->writing.under_way = true;
    self->taken = sim_changes(self->subject->world);
    self->taken_at = uv_now(&self->home->loop.uv);
    self->due = self->taken_at + spacing(self);
    self->taken_ids = last_ids(self);
    pb_checkpoint *saved = room_save(self->subject, &self->memory);
    saved->last_player = self->taken_ids.of[SIM_PLAYER_IDS];
    self->checkpoint = saved;
    io_thread_post(&self->into->writer, &self->writing.out);
}

checkpointer *checkpointer_create(room *subject, unsigned serial, requester creator, bool ids_skipped) {
    checkpointer *self = alloc(sizeof *self);
    self->into = &subject->context->store->checkpoints;
    self->subject = subject;
    self->home = subject->home;
    self->name = alloc_string(subject->name);
    self->creator = creator;
    self->serial = serial;
    self->ids_skipped = ids_skipped;
    self->saved = UINT64_MAX;
    self->writing = (round_trip){.out.run = write_checkpoint, .back.run = on_written};
    self->erasure = (round_trip){.out.run = erase_files, .back.run = on_erased};
    return self;
}

void checkpointer_start(checkpointer *self) {
    const double golden = 0.6180339887498949; // Its multiples fill a circle evenly.
    if (!self->writing.under_way)
        take(self);
    allow_ids(self, self->ids_skipped && !self->writing.succeeded ? 0 : RESERVED_IDS);
    self->saved_at = self->taken_at = uv_now(&self->home->loop.uv); // Nothing has changed until now.
    self->due = self->taken_at + (uint64_t)((double)spacing(self) * (1 - fmod(self->serial * golden, 1)));
}

bool checkpointer_is_behind(const checkpointer *self) {
    return self->saved != sim_changes(self->subject->world);
}

void checkpointer_reserve_ids(checkpointer *self) {
    sim_ids last = last_ids(self);
    for (int series = 0; series < SIM_ID_SERIES && !self->writing.under_way && !self->failing; series++) {
        if (last.of[series] - self->taken_ids.of[series] >= RESERVED_IDS / 4)
            take(self);
    }
}

uint64_t checkpointer_poll(checkpointer *self, uint64_t now) {
    checkpointer_reserve_ids(self);
    if (!checkpointer_is_behind(self))
        self->saved_at = now;
    else if (!self->writing.under_way && now >= self->due)
        take(self);
    return now - self->saved_at;
}

void checkpointer_flush(checkpointer *self) {
    if (checkpointer_is_behind(self))
        take(self);
}

void checkpointer_move(checkpointer *self, worker *destination) {
    self->home = destination;
}

void checkpointer_erase(checkpointer *self) {
    self->erased = true;
    self->erasure.under_way = true; // The worker looks at it only once the room has been destroyed.
    io_thread_post(&self->into->writer, &self->erasure.out);
}

void checkpointer_release(checkpointer *self, requester destroyer) {
    self->destroyer = destroyer;
    self->last_tick = sim_tick(self->subject->world);
    self->subject = NULL;
    destroy_if_idle(self);
}
