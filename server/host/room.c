// A room's life, from tick to tick.

#include "room_state.h"

#include "log.h"
#include "message.h"
#include "server.h"

#include <string.h>

enum { STEP_SLICE_NS = 1000000 }; // A long step request gives way to other worlds this often.

const char *room_name(const room *self) {
    return self->name;
}

worker *room_home(const room *self) {
    return self->home;
}

uint64_t room_tick(const room *self) {
    return sim_tick(self->world);
}

pb_world_info *room_describe(const room *self, arena *memory) {
    pb_world_info *info = message_create(&pb_world_info_descriptor, memory);
    info->name = arena_copy(memory, self->name, strlen(self->name) + 1);
    info->tick_rate = self->settings.tick_rate;
    info->snapshot_rate = self->settings.snapshot_rate;
    info->gravity = message_create(&pb_vec2_descriptor, memory);
    info->gravity->x = self->settings.gravity_x;
    info->gravity->y = self->settings.gravity_y;
    info->worker = self->home->index;
    info->tick = self->shown.tick;
    info->skipped_ticks = self->shown.skipped_ticks;
    info->late_inputs = self->shown.late_inputs;
    info->paused = self->shown.paused;
    info->bodies = self->shown.bodies;
    info->seats = self->shown.seats;
    info->players = self->shown.players;
    info->clients = self->shown.clients;
    info->recording = self->shown.recording;
    info->restores = self->restores;
    info->restored_tick = self->restored_tick;
    info->replay = self->reel != NULL;
    if (self->shown.reel_ended)
        info->replay_end = arena_copy(memory, self->reel_end.message, strlen(self->reel_end.message) + 1);
    return info;
}

void room_answer_creator(caller creator, pb_world_info *made) {
    pb_reply reply = PB_REPLY_INIT;
    reply.result_case = PB_REPLY_RESULT_CREATED;
    reply.created = made;
    caller_reply(creator, &reply);
}

#define SHOW(self, field, value) atomic_store_explicit(&(self)->shown.field, value, memory_order_relaxed)

static void show(room *self) {
    SHOW(self, tick, sim_tick(self->world));
    SHOW(self, paused, sim_is_paused(self->world));
    SHOW(self, bodies, (uint32_t)sim_body_count(self->world));
    SHOW(self, seats, (uint32_t)sim_seat_count(self->world));
    SHOW(self, players, self->players.count);
    SHOW(self, clients, self->audience.member_count);
}

pb_event room_event(const room *self, pb_event_kind kind) {
    pb_event event = PB_EVENT_INIT;
    event.tick = sim_tick(self->world) + 1;
    event.kind_case = kind;
    return event;
}

static void publish(room *self, bool on_beat, uint64_t insisted) {
    self->unpublished = false;
    audience_send_snapshot(&self->audience, on_beat, insisted);
    member *each;
    TAILQ_FOREACH (each, &self->audience.members, link) {
        membership_answer_join(self, each);
    }
}

// Brings everything outside the simulation into line with it. Returns whether it has just paused
// or resumed.
static bool settle(room *self) {
    for (size_t i = 0; i < sim_event_count(self->world); i++) {
        pb_event *event = sim_event_at(self->world, i);
        if (event->kind_case == PB_EVENT_KIND_WORLD_FAULTED) {
            self->home->server->incidents.world_faults++;
            log_error("world \"%s\" paused at tick %ju: %s", self->name, (uintmax_t)room_tick(self),
                      event->world_faulted->message);
        }
        notices_send(&self->notices, event, NULL);
    }
    sim_clear_events(self->world);
    if (self->census != sim_census(self->world))
        membership_reseat(self);
    self->census = sim_census(self->world);

    bool paused = sim_is_paused(self->world), switched = paused != self->shown.paused;
    if (paused)
        ticker_stop(&self->clock);
    else
        ticker_start(&self->home->ticker, &self->clock, self->settings.tick_rate);
    show(self);
    return switched;
}

// A running world's changes wait for its next snapshot, but a paused one has none.
void room_settle(room *self, uint64_t insisted) {
    if (settle(self) || sim_is_paused(self->world))
        publish(self, false, insisted);
}

void room_settle_soon(room *self) {
    if (settle(self))
        publish(self, false, 0);
    else
        self->unpublished = sim_is_paused(self->world);
}

bool room_is_at_rest(const room *self) {
    return sim_is_paused(self->world) && self->steps.count == 0;
}

// Answers the oldest step request: with its result, or with `failure` if there is one.
static void finish_step(room *self, fault *failure) {
    caller from = self->steps.items[0].from;
    memmove(self->steps.items, self->steps.items + 1, --self->steps.count * sizeof *self->steps.items);
    if (failure) {
        caller_refuse(from, failure);
        return;
    }
    publish(self, false, inbox_client(from.inbox));
    sim_hash hash = sim_state_hash(self->world);
    pb_stepped stepped = PB_STEPPED_INIT;
    stepped.state_hash = hash.text;
    pb_reply reply = PB_REPLY_INIT;
    reply.tick = sim_tick(self->world);
    reply.result_case = PB_REPLY_RESULT_STEPPED;
    reply.stepped = &stepped;
    caller_reply(from, &reply);
}

static bool step_world(room *self, fault *why) {
    if (self->reel)
        return room_replay_step(self, why);
    return sim_step(self->world) || fault_set(why, PB_ERROR_CODE_WRONG_STATE, "step",
                                              "the world faulted after tick %ju", (uintmax_t)room_tick(self));
}

static void advance(room *self) {
    fault why;
    bool stepped = step_world(self, &why);
    bool interrupted = settle(self) || !stepped;
    if (interrupted || publisher_has_beat(&self->audience.snapshots))
        publish(self, !interrupted, 0);

    while (self->steps.count > 0 && (!stepped || self->steps.items[0].until <= room_tick(self)))
        finish_step(self, stepped ? NULL : &why);
}

static void on_tick(metronome *clock, uint64_t skipped) {
    room *self = CONTAINER_OF(clock, room, clock);
    self->shown.skipped_ticks += skipped;
    sim_prefetch(self->world);
    sim_apply_due(self->world);
    if (sim_is_paused(self->world))
        room_settle(self, 0);
    else
        advance(self);
}

static void on_stepping(task *stepping) {
    room *self = CONTAINER_OF(stepping, room, stepping);
    for (uint64_t end = uv_hrtime() + STEP_SLICE_NS; self->steps.count > 0 && uv_hrtime() < end;)
        advance(self);
    if (self->steps.count > 0)
        loop_defer(&self->home->loop, stepping);
}

static void on_start(task *start) {
    room *self = CONTAINER_OF(start, room, start);
    LIST_INSERT_HEAD(&self->home->rooms, self, link);
    self->empty_since = uv_now(&self->home->loop.uv);
    room_storage_start(self);
    settle(self);
}

static void on_ending(task *ending) {
    room_destroy(CONTAINER_OF(ending, room, ending), (caller){0});
}

bool room_read_empty_timeout(double seconds, const char *path, uint64_t *milliseconds, fault *why) {
    const double shortest = 0.1, longest = 1e6;
    if (!(seconds >= shortest && seconds <= longest))
        return fault_invalid(why, path, "must be %g to %.0f seconds, got %g", shortest, longest, seconds);
    *milliseconds = (uint64_t)llround(seconds * 1000);
    return true;
}

room *room_create(const room_plan *plan, worker *home, unsigned serial) {
    room *self = alloc(sizeof *self);
    self->name = alloc_string(plan->name);
    self->home = home;
    self->world = plan->world;
    self->settings = *sim_settings_of(self->world);
    self->empty_timeout_ms = plan->empty_timeout_ms;
    self->reel = plan->reel;
    self->clock.on_tick = on_tick;
    self->start.run = on_start;
    self->stepping.run = on_stepping;
    self->ending.run = on_ending;
    audience_init(&self->audience, self->world, serial);
    players_init(&self->players, self->world);
    self->notices =
        (notices){.world = self->world, .world_name = self->name, .members = &self->audience.members};
    room_storage_open(self, plan, serial);
    show(self);
    loop_post(&home->loop, &self->start);
    return self;
}

void rooms_patrol(worker *home) {
    uint64_t now = uv_now(&home->loop.uv);
    room *each;
    LIST_FOREACH (each, &home->rooms, link) {
        membership_expire(each, now);
        if (each->unpublished && room_is_at_rest(each))
            publish(each, false, 0);
        if (each->empty_timeout_ms && each->players.count == 0 &&
            now >= each->empty_since + each->empty_timeout_ms &&
            directory_retire(&home->server->worlds, each, &each->ending))
            log_info("world \"%s\" ended, having stood empty for %g s", each->name,
                     (double)each->empty_timeout_ms / 1e3);
    }
}

void room_destroy(room *self, caller destroyer) {
    sim_abandon_targets(self->world);
    settle(self);
    pb_world_destroyed destroyed = PB_WORLD_DESTROYED_INIT;
    pb_event event = room_event(self, PB_EVENT_KIND_WORLD_DESTROYED);
    event.world_destroyed = &destroyed;
    notices_send(&self->notices, &event, NULL);
    while (!TAILQ_EMPTY(&self->audience.members))
        membership_dismiss(self, TAILQ_FIRST(&self->audience.members));

    fault why;
    fault_set(&why, PB_ERROR_CODE_UNKNOWN_WORLD, "world", "the world was destroyed");
    while (self->steps.count > 0)
        finish_step(self, &why);
    room_storage_close(self, destroyer);

    ticker_stop(&self->clock);
    loop_cancel(&self->home->loop, &self->stepping);
    LIST_REMOVE(self, link);
    notices_free(&self->notices);
    players_free(&self->players);
    audience_free(&self->audience);
    if (self->reel)
        replayer_close(self->reel);
    sim_destroy(self->world);
    free(self->steps.items);
    free(self->name);
    free(self);
}

bool room_begin_step(room *self, const pb_step *step, caller from, fault *why) {
    uint32_t ticks = PB_GET(step, ticks, 1);
    uint32_t most = self->home->server->options.max_step;
    if (ticks < 1)
        return fault_invalid(why, "step.ticks", "must be at least 1");
    if (ticks > most)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "step.ticks",
                         "must be at most %u (--max-step), got %u", most, ticks);
    if (!sim_is_paused(self->world))
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "step", "the world is running; pause it first");
    uint64_t start = self->steps.count > 0 ? self->steps.items[self->steps.count - 1].until : room_tick(self);
    *ARRAY_PUSH(&self->steps) = (step_request){from, start + ticks};
    loop_defer(&self->home->loop, &self->stepping);
    return true;
}

void room_refresh(member *client) {
    room *self = client->room;
    if (!self || !client->owed || !room_is_at_rest(self))
        return;
    audience_refresh(&self->audience, client, false);
    membership_answer_join(self, client);
}
