#include "room.h"

#include "log.h"
#include "message.h"
#include "sorted.h"

#include <string.h>

enum { STEP_TURN_NS = 200000 }; // A long step request gives way this often, or after each tick.
enum { MAX_CONCURRENT_STEPS = 64 };

pb_world_info *room_describe(const room *self, arena *memory) {
    pb_world_info *info = message_create(&pb_world_info_descriptor, memory);
    info->name = arena_copy(memory, self->name, strlen(self->name) + 1);
    info->tick_rate = self->settings.tick_rate;
    info->snapshot_rate = self->settings.snapshot_rate;
    pb_vec2 *gravity = PB_NEW(vec2, .x = self->settings.gravity_x, .y = self->settings.gravity_y);
    info->gravity = arena_copy(memory, gravity, sizeof *gravity);
    info->worker = self->home->index;
    info->tick = self->status.tick;
    info->skipped_ticks = self->status.skipped_ticks;
    info->late_inputs = self->status.late_inputs;
    info->paused = self->status.paused;
    info->bodies = self->status.bodies;
    info->seats = self->status.seats;
    info->players = self->status.players;
    info->clients = self->status.clients;
    info->recording = self->status.recording;
    info->restores = self->restores;
    info->restored_tick = self->restored_tick;
    info->replay = self->playback.replayer != NULL;
    if (self->playback.ended)
        info->replay_end =
            arena_copy(memory, self->playback.end.message, strlen(self->playback.end.message) + 1);
    return info;
}

void room_refuse_as_destroyed(requester waiting) {
    fault why;
    fault_set(&why, PB_ERROR_CODE_UNKNOWN_WORLD, "world", "the world was destroyed");
    requester_refuse(waiting, &why);
}

#define SET_STATUS(self, field, value)                                                                       \
    atomic_store_explicit(&(self)->status.field, value, memory_order_relaxed)

void room_update_status(room *self) {
    SET_STATUS(self, tick, sim_tick(self->world));
    SET_STATUS(self, paused, sim_is_paused(self->world));
    SET_STATUS(self, bodies, (uint32_t)sim_body_count(self->world));
    SET_STATUS(self, seats, (uint32_t)sim_seat_count(self->world));
    SET_STATUS(self, players, (uint32_t)sim_player_count(self->world));
    SET_STATUS(self, clients, self->broadcaster.member_count);
}

void room_clear_usage(room *self) {
    self->timer.ticks = self->timer.spent = self->shares.whole.spent = self->services = 0;
}

// The fault that the world is paused for, or NULL.
static pb_world_faulted *read_fault(const room *self, arena *memory) {
    if (self->fault.size == 0)
        return NULL;
    return message_decode(&pb_world_faulted_descriptor, self->fault.data, self->fault.size, memory);
}

// Answers a join once its first snapshot is on its way.
static void answer_join(room *self, member *newcomer) {
    if (!newcomer->joining.inbox || newcomer->needs_snapshot)
        return;
    arena memory = {0};
    pb_joined *joined = PB_NEW(joined, .world = room_describe(self, &memory));
    pb_player described;
    if (newcomer->player) {
        player_place *place = places_find(&self->places, newcomer->player->id);
        described = sim_player_describe(newcomer->player);
        joined->player = &described;
        joined->seat = described.seat;
        joined->resume_token = place->resume_token;
        joined->resumed = place->resumed;
    }
    if ((joined->fault = read_fault(self, &memory)))
        *joined->fault = event_router_censor_fault(newcomer, *joined->fault);
    requester_reply(newcomer->joining, REPLY(JOINED, .tick = sim_tick(self->world), .joined = joined));
    newcomer->joining = (requester){0};
    arena_free(&memory);
}

void room_publish(room *self, bool periodic, uint64_t forced) {
    self->unpublished = false;
    broadcaster_send_snapshot(&self->broadcaster, periodic, forced);
    member *each;
    TAILQ_FOREACH (each, &self->broadcaster.members, link) {
        answer_join(self, each);
    }
}

static void note_fault(room *self, const pb_world_faulted *faulted) {
    self->context->errors.world_faults++;
    log_error("world \"%s\" paused at tick %ju: %s", self->name, (uintmax_t)sim_tick(self->world),
              faulted->message);
    self->fault.size = 0;
    message_encode(&self->fault, &faulted->base);
    self->fault_tick = sim_tick(self->world);
}

// It goes by the event, as a replay resets its world too.
static void note_reset(room *self) {
    self->fault.size = 0;
    broadcaster_start_over(&self->broadcaster);
}

void room_send_events(room *self) {
    for (size_t i = 0; i < sim_event_count(self->world); i++) {
        pb_event *event = sim_event_at(self->world, i);
        if (event->kind_case == PB_EVENT_KIND_WORLD_FAULTED)
            note_fault(self, event->world_faulted);
        else if (event->kind_case == PB_EVENT_KIND_WORLD_RESET)
            note_reset(self);
        member *owner = event->kind_case == PB_EVENT_KIND_PLAYER_CHANGED
                            ? places_member(&self->places, event->player_changed->id)
                            : NULL;
        if (owner)
            member_set_seat(owner, event->player_changed->seat);
        event_router_queue(&self->events, event, owner);
    }
    if (sim_event_count(self->world) > 0)
        event_router_flush(&self->events);
    sim_clear_events(self->world);
}

bool room_charge_events(room *self, const member *sender, pb_topic topic, size_t bytes, fault *why) {
    if (event_router_backlog(&self->events, topic) <= self->context->options.max_queued / 4 ||
        account_charge_events(sender->ticket->account, topic, bytes, uv_now(&self->home->loop.uv)))
        return true;
    self->context->admission.hits[LIMIT_BACKEND_BEHIND]++;
    return fault_set(
        why, PB_ERROR_CODE_OVERLOADED, "",
        "a backend is behind by over a quarter of --max-queued, and this player has had its share");
}

bool room_sync(room *self) {
    room_send_events(self);
    bool paused = sim_is_paused(self->world), switched = paused != self->status.paused;
    if (!paused || sim_tick(self->world) != self->fault_tick)
        self->fault.size = 0;
    if (paused)
        ticker_stop(&self->timer);
    else
        ticker_start(&self->home->ticker, &self->timer, self->settings.tick_rate);
    if (!paused && self->lockstep.awaited) {
        self->lockstep.awaited = NULL;
        share_wait(&self->stepping, &self->shares, true);
    }
    room_update_status(self);
    return switched;
}

// A running world's changes wait for its next snapshot, but a paused one has none.
void room_settle(room *self, uint64_t forced) {
    if (room_sync(self) || sim_is_paused(self->world))
        room_publish(self, false, forced);
}

void room_settle_soon(room *self) {
    if (room_sync(self))
        room_publish(self, false, 0);
    else
        self->unpublished = sim_is_paused(self->world);
}

bool room_is_at_rest(const room *self) {
    return sim_is_paused(self->world) && self->steps.count == 0;
}

bool room_stands_still(const room *self) {
    return room_is_at_rest(self) || self->lockstep.awaited;
}

static void finish_oldest_step(room *self) {
    requester from = self->steps.items[0].from;
    ARRAY_REMOVE(&self->steps, 0);
    if (self->steps.count == 0)
        lockstep_end_steps(&self->lockstep);
    room_publish(self, false, inbox_client(from.inbox));
    sim_hash hash = sim_state_hash(self->world);
    pb_stepped *stepped = PB_NEW(stepped, .state_hash = hash.text);
    requester_reply(from, REPLY(STEPPED, .tick = sim_tick(self->world), .stepped = stepped));
}

static void fail_steps(room *self, fault *why) {
    self->lockstep.awaited = NULL;
    room_publish(self, false, 0);
    for (size_t i = 0; i < self->steps.count; i++)
        requester_refuse(self->steps.items[i].from, why);
    self->steps.count = 0;
}

static bool has_member(const room *self, uint64_t client) {
    const member *each = TAILQ_FIRST(&self->broadcaster.members);
    while (each && each->client != client)
        each = TAILQ_NEXT(each, link);
    return each != NULL;
}

static void give_turn(room *self, lockstep_backend *next) {
    uint64_t client = inbox_client(next->inbox);
    if (has_member(self, client))
        room_publish(self, false, client);
    else
        self->unpublished = true;
    lockstep_begin_turn(&self->lockstep, next);
}

// Does what comes between two ticks: gives a turn, or answers the steps that are done. Returns whether a step
// can have its next tick now.
static bool serve_steps(room *self) {
    if (self->lockstep.awaited)
        return false;
    bool waits = sim_is_paused(self->world);
    if (!waits || !lockstep_next(&self->lockstep)) {
        while (self->steps.count > 0 && self->steps.items[0].until <= sim_tick(self->world))
            finish_oldest_step(self);
    }
    if (self->steps.count == 0 || !waits)
        return self->steps.count > 0;
    fault why;
    if (!lockstep_check_present(&self->lockstep, &why)) {
        fail_steps(self, &why);
        return false;
    }
    lockstep_backend *next = lockstep_next(&self->lockstep);
    if (next)
        give_turn(self, next);
    return !next;
}

// The rules run once before a step, because each run has a budget of its own.
static bool step_world(room *self, bool rules_have_run, fault *why) {
    if (self->playback.replayer)
        return playback_step(&self->playback, self->world, why);
    if ((rules_have_run || rules_run(self->world, ROOM_AS_HOST(self))) && sim_step(self->world))
        return true;
    room_send_events(self); // One of them has the cause.
    arena memory = {0};
    const pb_world_faulted *cause = read_fault(self, &memory);
    fault_set(why, PB_ERROR_CODE_WRONG_STATE, "step", "the world faulted after tick %ju%s%s",
              (uintmax_t)sim_tick(self->world), cause ? ": " : "", cause ? cause->message : "");
    arena_free(&memory);
    return false;
}

static void advance(room *self, bool rules_have_run) {
    fault why;
    bool stepped = step_world(self, rules_have_run, &why);
    bool interrupted = room_sync(self) || !stepped;
    if (interrupted || publisher_is_due(&self->broadcaster.snapshots))
        room_publish(self, !interrupted, 0);

    if (stepped)
        lockstep_note_tick(&self->lockstep, sim_is_paused(self->world) && self->steps.count > 0);
    else
        fail_steps(self, &why);
}

static void on_tick(tick_timer *timer, uint64_t skipped) {
    room *self = CONTAINER_OF(timer, room, timer);
    self->status.skipped_ticks += skipped;
    sim_prefetch(self->world);
    sim_apply_due(self->world);
    if (!sim_is_paused(self->world)) // They may pause it.
        rules_run(self->world, ROOM_AS_HOST(self));
    if (sim_is_paused(self->world))
        room_settle(self, 0);
    else
        advance(self, true);
    serve_steps(self);
}

static void on_stepping(share *stepping) {
    room *self = CONTAINER_OF(stepping, room, stepping);
    for (uint64_t end = uv_hrtime() + STEP_TURN_NS; serve_steps(self); advance(self, false)) {
        if (uv_hrtime() >= end) {
            share_wait(stepping, &self->shares, true);
            return;
        }
    }
}

void room_init(room *self, unsigned serial) {
    self->settings = *sim_settings_of(self->world);
    self->timer.on_tick = on_tick;
    self->stepping.run = on_stepping;
    share_init_group(&self->shares, &self->home->ticker.requests);
    broadcaster_init(&self->broadcaster, self->world, serial);
    self->lockstep = (lockstep){.world = self->world, .world_name = self->name};
    self->events = (event_router){.world = self->world,
                                  .world_name = self->name,
                                  .members = &self->broadcaster.members,
                                  .lockstep = &self->lockstep};
}

static bool check_concurrency(const room *self, bool concurrent, const inbox *sender, fault *why) {
    if (!concurrent)
        return !lockstep_includes(&self->lockstep, sender) ||
               fault_set(why, PB_ERROR_CODE_WRONG_STATE, "concurrent",
                         "must be set, or this backend could not end the turns that the step waits for");
    size_t waiting = 0;
    for (size_t i = 0; i < self->steps.count; i++)
        waiting += self->steps.items[i].concurrent;
    return waiting < MAX_CONCURRENT_STEPS ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "concurrent",
                     "at most %d such steps can wait for one world", MAX_CONCURRENT_STEPS);
}

bool room_begin_step(room *self, const pb_step *step, requester from, fault *why) {
    uint32_t ticks = PB_GET(step, ticks, 1);
    uint32_t most = self->context->options.max_step;
    if (ticks < 1)
        return fault_invalid(why, "ticks", "must be at least 1");
    if (ticks > most)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "ticks",
                         "must be at most %u (--max-step), got %u", most, ticks);
    if (!sim_is_paused(self->world))
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "", "the world is running; pause it first");
    bool concurrent = PB_GET(step, concurrent, false);
    if (!check_concurrency(self, concurrent, from.inbox, why))
        return false;
    if (self->steps.count == 0)
        lockstep_begin_steps(&self->lockstep);
    uint64_t start =
        self->steps.count > 0 ? self->steps.items[self->steps.count - 1].until : sim_tick(self->world);
    *ARRAY_PUSH(&self->steps) = (step_request){from, start + ticks, concurrent};
    share_wait(&self->stepping, &self->shares, true);
    return true;
}

// A step that is done is answered here and now, so that the backend may leave with its next request.
bool room_end_turn(room *self, const pb_end_turn *request, const inbox *sender, fault *why) {
    if (!lockstep_end_turn(&self->lockstep, sender, request->id, why))
        return false;
    if (request->failure[0]) {
        fault failure;
        fault_set(&failure, PB_ERROR_CODE_BACKEND_FAILED, "step",
                  "the backend (client %ju) failed at tick %ju: %s", (uintmax_t)inbox_client(sender),
                  (uintmax_t)sim_tick(self->world), request->failure);
        fail_steps(self, &failure);
    } else if (serve_steps(self)) {
        share_wait(&self->stepping, &self->shares, true);
    }
    return true;
}

void room_stop_waiting_for(room *self, const inbox *client) {
    bool needed = sim_is_paused(self->world) && self->steps.count > 0;
    lockstep_remove(&self->lockstep, client, needed);
    fault why;
    if (needed && !lockstep_check_present(&self->lockstep, &why))
        fail_steps(self, &why);
}

void room_watch_turn(room *self) {
    fault why;
    if (self->lockstep.awaited &&
        !(lockstep_check_present(&self->lockstep, &why) && lockstep_check_timeout(&self->lockstep, &why)))
        fail_steps(self, &why);
}

void room_refresh(member *client) {
    room *self = client->room;
    if (!self || !client->needs_snapshot || !room_stands_still(self))
        return;
    broadcaster_refresh(&self->broadcaster, client, false);
    answer_join(self, client);
}

pb_checkpoint *room_save(const room *self, arena *memory) {
    pb_checkpoint *saved = sim_save(self->world, memory);
    places_save(&self->places, saved, memory);
    fixed_seats_save(&self->fixed_seats, saved, memory);
    saved->rules = rules_save(self->world, ROOM_AS_HOST(self), memory);
    saved->restores = self->restores;
    saved->empty_timeout_ms = self->empty_timeout_ms;
    if (self->fault.size > 0)
        PB_SET(saved, fault,
               ((ProtobufCBinaryData){self->fault.size,
                                      arena_copy(memory, self->fault.data, self->fault.size)}));
    if (self->record != RECORD_AS_SERVER)
        PB_SET(saved, record, self->record == RECORD_ALWAYS);
    return saved;
}
