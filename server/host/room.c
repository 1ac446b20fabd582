#include "room.h"

#include "log.h"
#include "message.h"
#include "server.h"

#include <stdatomic.h>
#include <string.h>

enum {
    MAX_STEP_TICKS = 1000000,
    STEP_SLICE_NS = 1000000, // A long step request gives way to other worlds this often.
};

typedef struct {
    caller from;
    uint64_t until; // the tick that it is waiting for
} step_request;

struct room {
    char *name;
    worker *home;
    sim *world;
    sim_settings settings;
    audience audience;
    metronome clock;
    task start, stepping;
    ARRAY(step_request) steps; // oldest first

    // Copies for other threads to list.
    struct {
        atomic_uint_least64_t tick, skipped_ticks;
        atomic_uint bodies, seats, players, clients;
        atomic_bool paused;
    } shown;
};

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
    size_t size = strlen(self->name) + 1;
    info->name = memcpy(arena_alloc(memory, size), self->name, size);
    info->tick_rate = self->settings.tick_rate;
    info->snapshot_rate = self->settings.snapshot_rate;
    info->gravity = message_create(&pb_vec2_descriptor, memory);
    info->gravity->x = self->settings.gravity_x;
    info->gravity->y = self->settings.gravity_y;
    info->worker = self->home->index;
    info->tick = self->shown.tick;
    info->skipped_ticks = self->shown.skipped_ticks;
    info->paused = self->shown.paused;
    info->bodies = self->shown.bodies;
    info->seats = self->shown.seats;
    info->players = self->shown.players;
    info->clients = self->shown.clients;
    return info;
}

static void show(room *self, bool members_changed) {
    uint32_t seats = (uint32_t)sim_seat_count(self->world);
    if (members_changed || seats != self->shown.seats) {
        self->shown.seats = seats;
        self->shown.players = audience_player_count(&self->audience);
        self->shown.clients = self->audience.member_count;
    }
    self->shown.tick = sim_tick(self->world);
    self->shown.paused = sim_is_paused(self->world);
    self->shown.bodies = (uint32_t)sim_body_count(self->world);
}

// A join is answered once its first snapshot is on its way.
static void answer_join(room *self, member *newcomer) {
    if (!newcomer->joining.inbox || newcomer->owed)
        return;
    arena memory = {0};
    pb_joined joined = PB_JOINED_INIT;
    joined.world = room_describe(self, &memory);
    joined.seat = newcomer->seat;
    pb_reply reply = PB_REPLY_INIT;
    reply.tick = sim_tick(self->world);
    reply.result_case = PB_REPLY_RESULT_JOINED;
    reply.joined = &joined;
    caller_reply(newcomer->joining, &reply);
    newcomer->joining = (caller){0};
    arena_free(&memory);
}

static void publish(room *self, bool on_beat, uint64_t insisted) {
    audience_send_snapshot(&self->audience, on_beat, insisted);
    member *each;
    TAILQ_FOREACH (each, &self->audience.members, link) {
        answer_join(self, each);
    }
}

// Brings everything outside the simulation into line with it. Returns whether it has just paused
// or resumed.
static bool settle(room *self) {
    for (size_t i = 0; i < sim_event_count(self->world); i++) {
        pb_event *event = sim_event_at(self->world, i);
        if (event->kind_case == PB_EVENT_KIND_WORLD_FAULTED)
            log_line("world \"%s\" paused at tick %ju: %s", self->name, (uintmax_t)room_tick(self),
                     event->world_faulted->message);
        audience_send_event(&self->audience, event);
    }
    sim_clear_events(self->world);

    bool paused = sim_is_paused(self->world), switched = paused != self->shown.paused;
    if (paused)
        ticker_stop(&self->clock);
    else
        ticker_start(&self->home->ticker, &self->clock, self->settings.tick_rate);
    show(self, false);
    return switched;
}

// After a command: a running world's changes wait for its next snapshot, but a paused one has none.
static void settle_command(room *self, uint64_t client) {
    if (settle(self) || sim_is_paused(self->world))
        publish(self, false, client);
}

static bool is_at_rest(const room *self) {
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

static void advance(room *self) {
    bool stepped = sim_step(self->world);
    bool interrupted = settle(self) || !stepped;
    if (interrupted || publisher_has_beat(&self->audience.snapshots))
        publish(self, !interrupted, 0);

    fault why;
    if (!stepped)
        fault_set(&why, PB_ERROR_CODE_WRONG_STATE, "step", "the world faulted after tick %ju",
                  (uintmax_t)room_tick(self));
    while (self->steps.count > 0 && (!stepped || self->steps.items[0].until <= room_tick(self)))
        finish_step(self, stepped ? NULL : &why);
}

static void on_tick(metronome *clock, uint64_t skipped) {
    room *self = CONTAINER_OF(clock, room, clock);
    self->shown.skipped_ticks += skipped;
    sim_prefetch(self->world);
    sim_apply_due(self->world);
    if (sim_is_paused(self->world))
        settle_command(self, 0);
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
    settle(CONTAINER_OF(start, room, start));
}

room *room_create(const char *name, sim *world, worker *home, unsigned serial) {
    room *self = alloc(sizeof *self);
    self->name = alloc_string(name);
    self->home = home;
    self->world = world;
    self->settings = *sim_settings_of(world);
    self->clock.on_tick = on_tick;
    self->start.run = on_start;
    self->stepping.run = on_stepping;
    audience_init(&self->audience, world, self->name, serial);
    show(self, true);
    loop_post(&home->loop, &self->start);
    return self;
}

static void dismiss(room *self, member *leaver) {
    if (leaver->joining.inbox) {
        fault why;
        fault_set(&why, PB_ERROR_CODE_UNKNOWN_WORLD, "world", "the world was destroyed");
        caller_refuse(leaver->joining, &why);
        leaver->joining = (caller){0};
    }
    audience_remove(&self->audience, leaver);
    leaver->room = NULL;
}

void room_destroy(room *self) {
    sim_abandon_targets(self->world);
    settle(self);
    pb_world_destroyed destroyed = PB_WORLD_DESTROYED_INIT;
    pb_event event = PB_EVENT_INIT;
    event.tick = sim_tick(self->world);
    event.kind_case = PB_EVENT_KIND_WORLD_DESTROYED;
    event.world_destroyed = &destroyed;
    audience_send_event(&self->audience, &event);
    while (!TAILQ_EMPTY(&self->audience.members))
        dismiss(self, TAILQ_FIRST(&self->audience.members));

    fault why;
    fault_set(&why, PB_ERROR_CODE_UNKNOWN_WORLD, "world", "the world was destroyed");
    while (self->steps.count > 0)
        finish_step(self, &why);

    ticker_stop(&self->clock);
    loop_cancel(&self->home->loop, &self->stepping);
    audience_free(&self->audience);
    sim_destroy(self->world);
    free(self->steps.items);
    free(self->name);
    free(self);
}

static bool begin_step(room *self, const pb_step *step, caller from, fault *why) {
    uint32_t ticks = PB_GET(step, ticks, 1);
    if (ticks < 1 || ticks > MAX_STEP_TICKS)
        return fault_invalid(why, "step.ticks", "must be 1 to %d, got %u", MAX_STEP_TICKS, ticks);
    if (!sim_is_paused(self->world))
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "step", "the world is running; pause it first");
    uint64_t start = self->steps.count > 0 ? self->steps.items[self->steps.count - 1].until : room_tick(self);
    *ARRAY_PUSH(&self->steps) = (step_request){from, start + ticks};
    loop_defer(&self->home->loop, &self->stepping);
    return true;
}

void room_handle(room *self, const pb_client_message *message, caller from) {
    fault why;
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_PING) {
        server_answer_ping(self->home->server, message->ping, room_tick(self), from);
    } else if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_STEP) {
        if (!begin_step(self, message->step, from, &why))
            caller_refuse(from, &why);
    } else {
        pb_reply reply = PB_REPLY_INIT;
        audience_note_commander(&self->audience, from.inbox);
        bool applied = sim_submit(self->world, message, inbox_client(from.inbox), 0, &reply, &why);
        settle_command(self, inbox_client(from.inbox));
        if (applied)
            caller_reply(from, &reply);
        else
            caller_refuse(from, &why);
    }
}

void room_handle_input(member *player, const pb_client_message *message, caller from) {
    room *self = player->room;
    pb_ref seat = PB_REF_INIT;
    seat.by_case = PB_REF_BY_ID;
    seat.id = player->seat;
    pb_input input = *message->input;
    input.body = &seat;
    pb_client_message seated = *message;
    seated.input = &input;

    pb_reply unsent = PB_REPLY_INIT;
    fault why;
    bool applied = sim_body_with_id(self->world, player->seat)
                       ? sim_submit(self->world, &seated, player->client, 0, &unsent, &why)
                       : fault_set(&why, PB_ERROR_CODE_NO_SEAT, "input", "your seat's body was destroyed");
    if (sim_event_count(self->world) > 0 || sim_is_paused(self->world) || self->shown.paused)
        settle_command(self, 0);
    if (!applied)
        caller_refuse(from, &why);
}

bool room_subscribe(member *client, const pb_subscribe_telemetry *request, fault *why) {
    return audience_subscribe(&client->room->audience, client, request, why);
}

bool room_set_interest(member *client, const pb_interest *request, fault *why) {
    room *self = client->room;
    if (!audience_set_interest(&self->audience, client, request, why))
        return false;
    if (is_at_rest(self))
        audience_refresh(&self->audience, client, true);
    return true;
}

void room_join(room *self, member *newcomer, const pb_join *join, caller from) {
    fault why;
    if (!audience_add(&self->audience, newcomer, join, &why)) {
        fault_within(&why, "join");
        caller_refuse(from, &why);
        return;
    }
    newcomer->room = self;
    newcomer->joining = from;
    show(self, true);
    room_refresh(newcomer);
}

void room_leave(member *leaver) {
    room *self = leaver->room;
    dismiss(self, leaver);
    if (leaver->seat)
        sim_vacate(self->world, leaver->seat, leaver->client);
    show(self, true);
    settle_command(self, 0);
}

void room_refresh(member *client) {
    room *self = client->room;
    if (!self || !client->owed || !is_at_rest(self))
        return;
    audience_refresh(&self->audience, client, false);
    answer_join(self, client);
}
