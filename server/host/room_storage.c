// A room and the disk: what its checkpoints hold, and how it starts from one.

#include "room_state.h"

#include "message.h"
#include "server.h"

bool room_plan_restore(room_plan *plan, const pb_checkpoint *saved, const sim_limits *limits, bool trusted,
                       fault *why) {
    if (!players_check_saved(saved, why) ||
        (saved->empty_timeout_ms && !room_read_empty_timeout((double)saved->empty_timeout_ms / 1e3,
                                                             "emptyTimeout", &plan->empty_timeout_ms, why)))
        return false;
    plan->restored = saved;
    plan->record = !PB_HAS(saved, record) ? RECORD_AS_SERVER : saved->record ? RECORD_ALWAYS : RECORD_NEVER;
    return (plan->world = sim_restore(saved->world, limits, trusted, why)) || fault_within(why, "world");
}

pb_checkpoint *room_save(const room *self, arena *memory) {
    pb_checkpoint *saved = message_create(&pb_checkpoint_descriptor, memory);
    saved->world = sim_save(self->world, memory);
    players_save(&self->players, saved, memory);
    saved->restores = self->restores;
    saved->empty_timeout_ms = self->empty_timeout_ms;
    if (self->record != RECORD_AS_SERVER)
        PB_SET(saved, record, self->record == RECORD_ALWAYS);
    return saved;
}

uint64_t room_changes(const room *self) {
    return sim_changes(self->world) + self->players.changes;
}

void room_storage_open(room *self, const room_plan *plan, unsigned serial) {
    const server *host = self->home->server;
    self->record = plan->record;
    if (plan->restored) {
        self->restores = plan->restored->restores + (plan->restored->restores < UINT32_MAX);
        self->restored_tick = sim_tick(self->world);
        players_restore(&self->players, plan->restored, self->name);
    }
    if (host->store) {
        self->keeper = keeper_create(&host->store->checkpoints, self, serial, plan->creator);
        self->shown.recording =
            self->record == RECORD_ALWAYS || (self->record == RECORD_AS_SERVER && host->options.record);
    }
}

void room_storage_start(room *self) {
    const server *host = self->home->server;
    players_await_all(&self->players, uv_now(&self->home->loop.uv) + host->options.grace_ms);
    if (self->keeper)
        keeper_start(self->keeper);
    if (self->shown.recording)
        self->recorder = recorder_start(&host->store->recordings, self->name, self->world);
    buffer unwanted = sim_take_start(self->world);
    buffer_free(&unwanted);
}

void rooms_store(worker *home) {
    uint64_t now = uv_now(&home->loop.uv), longest = 0;
    room *each;
    LIST_FOREACH (each, &home->rooms, link) {
        uint64_t waited = keeper_poll(each->keeper, now);
        longest = waited > longest ? waited : longest;
        if (each->recorder) {
            recorder_poll(each->recorder, now);
            each->shown.recording = recorder_is_running(each->recorder);
        }
    }
    home->unsaved_ms = longest;
}

void room_flush(room *self) {
    if (self->keeper)
        keeper_flush(self->keeper);
}

bool room_is_unsaved(const room *self) {
    return self->keeper && keeper_is_behind(self->keeper);
}

void room_erase(room *self) {
    if (self->keeper)
        keeper_erase(self->keeper);
}

void room_storage_close(room *self, caller destroyer) {
    pb_reply reply = PB_REPLY_INIT;
    reply.tick = sim_tick(self->world);
    if (self->recorder)
        recorder_finish(self->recorder);
    if (self->keeper)
        keeper_release(self->keeper, destroyer);
    else if (destroyer.inbox)
        caller_reply(destroyer, &reply);
}
