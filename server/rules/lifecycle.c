// Loads, runs, saves and replaces a world's rules.

#include "internal.h"

#include "message.h"
#include "sim_players.h"

#include <string.h>

enum {
    MAX_SOURCE = 512 << 10,  // bytes
    MANY_WAITING = 64 << 10, // bytes of events
};

static const sandbox_dialect dialect = {"rules", "rules.lua", "tick", events_can_be_handled, output_print};

static rules *rules_of(const sim *world) {
    return sim_listener_context(world);
}

bool rules_exist(const sim *world) {
    return rules_of(world) != NULL;
}

static void destroy(void *context) {
    rules *self = context;
    sandbox_close(&self->box);
    buffer_free(&self->waiting.bytes);
    buffer_free(&self->put_off.bytes);
    free(self->timers.items);
    free(self->source);
    free(self);
}

// Copies each entry of the table at `from` into that at `to`.
static void copy_entries(lua_State *lua, int from, int to) {
    for (lua_pushnil(lua); lua_next(lua, from);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, to);
    }
}

// The file's top level runs at every restart and replacement. It may add to `state`, but what was there
// stays.
static int load(lua_State *lua) {
    enum { STATE = 1, KEPT, NEW_STATE };
    lua_getglobal(lua, "state");
    lua_newtable(lua);
    copy_entries(lua, STATE, KEPT);
    sandbox_load(lua, rules_in(lua)->source);
    lua_getglobal(lua, "state");
    copy_entries(lua, KEPT, NEW_STATE);
    handlers_read(lua);
    return 0;
}

static bool check_source(const pb_rules *source, fault *why) {
    if (source->file[0] && !source->source[0])
        return fault_invalid(
            why, "file",
            "has not been read, or is empty. The server opens no path, so send the text as \"source\"");
    return strlen(source->source) <= MAX_SOURCE ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "source", "must be at most %d KiB", MAX_SOURCE >> 10);
}

// Returns NULL and the fault if they are refused. The world is not touched.
static rules *prepare(sim *world, const pb_rules *source, const pb_saved_rules *saved, const rules_host *host,
                      fault *why) {
    if (!check_source(source, why))
        return NULL;
    rules *self = alloc(sizeof *self);
    *self = (rules){.world = world,
                    .host = host,
                    .source = alloc_string(source->source),
                    .started = saved->started,
                    .ticked = saved->ticked};
    sandbox_open(&self->box, &dialect, source->file);
    self->box.random = saved->random;
    trigonometry_open(self->box.lua);
    world_table_open(self->box.lua);
    lua_newtable(self->box.lua);
    lua_setglobal(self->box.lua, "timers");
    self->box.loaded = tables_restore(self, saved, why) && timers_restore(self, saved, why) &&
                       interpreter_run(&self->box, load, START_BUDGET, why) &&
                       events_restore(self, saved, why);
    self->host = NULL;
    if (!self->box.loaded) {
        destroy(self);
        return NULL;
    }
    return self;
}

// They take the place of any that the world had.
static void take_charge(rules *self) {
    uint64_t contacts = 1 << PB_EVENT_KIND_CONTACT | 1 << PB_EVENT_KIND_CONTACT_ENDED;
    sim_listen(self->world,
               (sim_listener){events_keep, destroy, self, .wants_contacts = self->box.kinds & contacts});
}

static bool install(sim *world, const pb_rules *source, const pb_saved_rules *saved, const rules_host *host,
                    fault *why) {
    rules *self = prepare(world, source, saved, host, why);
    if (self)
        take_charge(self);
    return self != NULL;
}

#define UNSTARTED(world, seed) PB_NEW(saved_rules, .ticked = sim_tick(world), .random = (seed))

static bool install_new(sim *world, const pb_rules *source, const rules_host *host, fault *why) {
    return install(world, source, UNSTARTED(world, source->seed), host, why);
}

static sim *discard(sim *world, fault *why) {
    sim_destroy(world);
    fault_within(why, "rules");
    return NULL;
}

sim *rules_create_world(const pb_scene *scene, const sim_limits *limits, fault *why) {
    sim *world = sim_create(scene, limits, why);
    return !world || !scene->rules || install_new(world, scene->rules, NULL, why) ? world
                                                                                  : discard(world, why);
}

sim *rules_restore_world(const pb_checkpoint *saved, const sim_limits *limits, bool trusted, fault *why) {
    sim *world = sim_restore(saved, limits, trusted, why);
    if (!world || !saved->rules)
        return world;
    const pb_rules *source = PB_NEW(rules, .source = saved->rules->source, .file = saved->rules->file);
    return install(world, source, saved->rules, NULL, why) ? world : discard(world, why);
}

pb_saved_rules *rules_save(const sim *world, const rules_host *host, arena *memory) {
    rules *self = rules_of(world);
    if (!self)
        return NULL;
    self->host = host;
    sim_tell_listener(self->world);
    pb_saved_rules *out = message_create(&pb_saved_rules_descriptor, memory);
    out->source = arena_copy(memory, self->source, strlen(self->source) + 1);
    out->file = self->source[0] ? arena_copy(memory, self->box.file, strlen(self->box.file) + 1) : out->file;
    out->started = self->started;
    out->ticked = self->ticked;
    out->random = self->box.random;
    tables_save(self, out, memory);
    timers_save(self, out, memory);
    events_save(self, out, memory);
    self->host = NULL;
    return out;
}

static void resume(sim *world) {
    sim_submit(world, RAW_REQUEST(RESUME, .resume = PB_NEW(resume)), 0, 0, PB_NEW(reply), &(fault){0});
}

bool rules_replace(sim *world, const pb_rules *source, const rules_host *host, fault *why) {
    if (!rules_of(world))
        return install_new(world, source, host, why);
    bool stopped = rules_of(world)->stopped_world;
    arena memory = {0};
    bool replaced = install(world, source, rules_save(world, host, &memory), host, why);
    arena_free(&memory);
    if (replaced && stopped)
        resume(world);
    return replaced;
}

// Rules that start afresh meet the players who are there as if each had just come.
static void introduce_players(sim *world) {
    for (size_t i = 0; i < sim_player_count(world); i++) {
        pb_player player = sim_player_describe(sim_player_at(world, i));
        pb_event *event = PB_NEW(event, .tick = sim_tick(world) + 1, .kind_case = PB_EVENT_KIND_PLAYER_JOINED,
                                 .player_joined = &player);
        rules_tell(world, event);
        event->kind_case = PB_EVENT_KIND_PLAYER_DROPPED;
        if (!player.connected)
            rules_tell(world, event);
    }
}

static bool reset_to(sim *world, const pb_scene *scene, const rules_host *host, fault *why) {
    const rules *old = rules_of(world);
    if (!old)
        return sim_reset(world, scene, why);
    rules *fresh =
        prepare(world, PB_NEW(rules, .source = old->source, .file = old->source[0] ? old->box.file : ""),
                UNSTARTED(world, scene->rules ? scene->rules->seed : 0), host, why);
    if (!fresh)
        return fault_within(why, "rules");
    if (!sim_reset(world, scene, why)) {
        destroy(fresh);
        return false;
    }
    if (old->stopped_world)
        resume(world);
    sim_tell_listener(world); // What has happened so far ends with the old rules.
    take_charge(fresh);
    introduce_players(world);
    return true;
}

bool rules_reset_world(sim *world, const rules_host *host, fault *why) {
    arena memory = {0};
    const pb_scene *scene = sim_scene(world, &memory, why);
    bool reset = scene && reset_to(world, scene, host, why);
    arena_free(&memory);
    return reset;
}

static int start(lua_State *lua) {
    if (handlers_push(lua, ON_START))
        lua_call(lua, 0, 0);
    rules_in(lua)->started = true;
    return 0;
}

static uint64_t coming_tick(const rules *self) {
    return sim_tick(self->world) + 1;
}

static int catch_up(lua_State *lua) {
    rules *self = rules_in(lua);
    events_deliver(lua);
    timers_fire(lua);
    bool due = self->ticked != coming_tick(self);
    self->ticked = coming_tick(self);
    if (due && handlers_push(lua, ON_STEP)) {
        lua_pushinteger(lua, (lua_Integer)self->ticked);
        lua_call(lua, 1, 0);
    }
    events_deliver(lua);
    return 0;
}

static bool run(rules *self, lua_CFunction body, int64_t budget, const rules_host *host) {
    fault why;
    self->host = host;
    bool finished = interpreter_run(&self->box, body, budget, &why);
    self->host = NULL;
    self->stopped_world = !finished && !sim_is_paused(self->world);
    if (!finished)
        sim_halt(self->world, why.message);
    return finished;
}

bool rules_start(sim *world, const rules_host *host) {
    rules *self = rules_of(world);
    if (!self || self->started)
        return true;
    sim_count_change(world);
    return run(self, start, START_BUDGET, host);
}

static bool has_work(rules *self) {
    sim_tell_listener(self->world);
    if (!self->box.has_on_step)
        self->ticked = coming_tick(self);
    return self->ticked != coming_tick(self) || events_waiting(self) > 0 || timers_are_due(self);
}

bool rules_run(sim *world, const rules_host *host) {
    rules *self = rules_of(world);
    if (!self)
        return true;
    sim_apply_due(world);
    return rules_start(world, host) && (!has_work(self) || run(self, catch_up, TICK_BUDGET, host));
}

bool rules_are_behind(const sim *world) {
    const rules *self = rules_of(world);
    return self && self->started && events_waiting(self) > MANY_WAITING;
}

bool rules_tell(sim *world, const pb_event *event) {
    if (!rules_of(world))
        return false;
    sim_tell_listener(world);
    sim_count_change(world);
    events_keep(rules_of(world), event);
    return true;
}

size_t rules_memory(const sim *world) {
    return rules_of(world) ? rules_of(world)->box.memory : 0;
}
