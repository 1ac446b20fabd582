#include "room_lifecycle.h"

#include "checkpointer.h"
#include "log.h"
#include "membership.h"
#include "message.h"

bool room_read_empty_timeout(double seconds, const char *path, uint64_t *milliseconds, fault *why) {
    const double shortest = 0.1, longest = 1e6;
    if (!(seconds >= shortest && seconds <= longest))
        return fault_invalid(why, path, "must be %g to %.0f seconds, got %g", shortest, longest, seconds);
    *milliseconds = (uint64_t)llround(seconds * 1000);
    return true;
}

bool room_plan_restore(room_plan *plan, const pb_checkpoint *saved, const sim_limits *limits, bool trusted,
                       fault *why) {
    if (!places_check_saved(saved, why) ||
        (saved->empty_timeout_ms && !room_read_empty_timeout((double)saved->empty_timeout_ms / 1e3,
                                                             "emptyTimeout", &plan->empty_timeout_ms, why)))
        return false;
    plan->restored = saved;
    plan->record = !PB_HAS(saved, record) ? RECORD_AS_SERVER : saved->record ? RECORD_ALWAYS : RECORD_NEVER;
    return (plan->world = rules_restore_world(saved, limits, trusted, why)) != NULL;
}

static void on_start(task *start) {
    room *self = CONTAINER_OF(start, room, start);
    self->at_home = true;
    LIST_INSERT_HEAD(&self->home->rooms, self, link);
    self->empty_since = uv_now(&self->home->loop.uv);
    for (size_t i = 0; i < self->places.count; i++)
        self->places.items[i].expires = self->empty_since + self->context->options.grace_ms;
    if (self->checkpointer)
        checkpointer_start(self->checkpointer);
    if (self->status.recording)
        self->recorder = recorder_start(&self->context->store->recordings, self->name, self->world);
    buffer unwanted = sim_take_start(self->world);
    buffer_free(&unwanted);
    rules_start(self->world, ROOM_AS_HOST(self));
    room_sync(self);
}

static void on_ending(task *ending) {
    room_destroy(CONTAINER_OF(ending, room, ending), (requester){0});
}

// One that cannot be read is no reason to lose the world.
static void restore_fault(room *self, const pb_checkpoint *saved) {
    arena memory = {0};
    ProtobufCMessage *faulted =
        PB_HAS(saved, fault)
            ? message_decode(&pb_world_faulted_descriptor, saved->fault.data, saved->fault.len, &memory)
            : NULL;
    if (faulted && message_sanitize(faulted, &(fault){0}))
        message_encode(&self->fault, faulted);
    self->fault_tick = sim_tick(self->world);
    arena_free(&memory);
}

room *room_create(const room_plan *plan, server_context *context, worker *home, unsigned serial) {
    room *self = alloc(sizeof *self);
    *self = (room){.world = plan->world,
                   .home = home,
                   .context = context,
                   .name = alloc_string(plan->name),
                   .start.run = on_start,
                   .ending.run = on_ending,
                   .empty_timeout_ms = plan->empty_timeout_ms,
                   .record = plan->record,
                   .warns = plan->warns,
                   .playback.replayer = plan->recording};
    TAILQ_INIT(&self->held);
    room_init(self, serial);
    if (plan->restored) {
        self->restores = plan->restored->restores + (plan->restored->restores < UINT32_MAX);
        self->restored_tick = sim_tick(self->world);
        places_restore(&self->places, self->world, plan->restored);
        fixed_seats_restore(&self->fixed_seats, plan->restored);
        restore_fault(self, plan->restored);
    }
    if (context->store) {
        self->checkpointer = checkpointer_create(self, serial, plan->creator, plan->ids_skipped);
        self->status.recording =
            self->record == RECORD_ALWAYS || (self->record == RECORD_AS_SERVER && context->options.record);
    }
    room_update_status(self);
    return self;
}

void room_expire(room *self, uint64_t now) {
    membership_expire(self, now);
    room_watch_turn(self);
    if (room_is_at_rest(self) && rules_are_behind(self->world)) {
        rules_run(self->world, ROOM_AS_HOST(self));
        room_settle_soon(self);
    }
    if (self->unpublished && room_stands_still(self))
        room_publish(self, false, 0);
    if (self->empty_timeout_ms && self->places.count == 0 &&
        now >= self->empty_since + self->empty_timeout_ms && self->retire(self))
        log_info("world \"%s\" ended, having stood empty for %g s", self->name,
                 (double)self->empty_timeout_ms / 1e3);
}

uint64_t room_store(room *self, uint64_t now) {
    uint64_t waited = checkpointer_poll(self->checkpointer, now);
    if (self->recorder) {
        recorder_poll(self->recorder, now);
        self->status.recording = recorder_is_running(self->recorder);
    }
    return waited;
}

uint64_t room_resume_recording(room *self, uint64_t now) {
    if (!self->recorder || !recorder_can_resume(self->recorder))
        return 0;
    uint64_t began = uv_hrtime();
    self->recorder = recorder_resume(self->recorder, now);
    self->status.recording = recorder_is_running(self->recorder);
    return uv_hrtime() - began;
}

void room_destroy(room *self, requester destroyer) {
    sim_abandon_targets(self->world);
    room_sync(self);
    event_router_send(&self->events,
                      ROOM_EVENT(self, WORLD_DESTROYED, .world_destroyed = PB_NEW(world_destroyed)), NULL);
    while (!TAILQ_EMPTY(&self->broadcaster.members))
        membership_dismiss(self, TAILQ_FIRST(&self->broadcaster.members));
    for (size_t i = 0; i < self->steps.count; i++)
        room_refuse_as_destroyed(self->steps.items[i].from);
    request_queue_refuse_all(&self->posted);
    if (self->recorder)
        recorder_finish(self->recorder);
    if (self->checkpointer)
        checkpointer_release(self->checkpointer, destroyer);
    else if (destroyer.inbox)
        requester_reply(destroyer, PB_NEW(reply, .tick = sim_tick(self->world)));

    ticker_stop(&self->timer);
    share_leave(&self->stepping);
    share_leave(&self->shares.whole);
    LIST_REMOVE(self, link);
    event_router_free(&self->events);
    lockstep_free(&self->lockstep);
    free(self->places.items);
    free(self->fixed_seats.items);
    broadcaster_free(&self->broadcaster);
    if (self->playback.replayer)
        replayer_close(self->playback.replayer);
    sim_destroy(self->world);
    free(self->steps.items);
    buffer_free(&self->fault);
    free(self->name);
    free(self);
}
