#include "script.h"

#include "console.h"
#include "document.h"
#include "internal.h"
#include "raw.h"
#include "spelling.h"
#include "splitmix.h"

#include <inttypes.h>
#include <string.h>

enum { WORK_PER_REQUEST = 1000 };

// Events

// Those that a player can be sent. Some come without a subscription.
static const struct {
    unsigned kind;
    pb_topic topic;
} events[] = {
    {PB_EVENT_KIND_MESSAGE, PB_TOPIC_UNSPECIFIED},     {PB_EVENT_KIND_PLAYER_CHANGED, PB_TOPIC_UNSPECIFIED},
    {PB_EVENT_KIND_WORLD_RESET, PB_TOPIC_UNSPECIFIED}, {PB_EVENT_KIND_CONTACT, PB_TOPIC_CONTACTS},
    {PB_EVENT_KIND_CONTACT_ENDED, PB_TOPIC_CONTACTS},  {PB_EVENT_KIND_SENSOR_ENTERED, PB_TOPIC_SENSORS},
    {PB_EVENT_KIND_SENSOR_EXITED, PB_TOPIC_SENSORS},   {PB_EVENT_KIND_JOINT_BROKEN, PB_TOPIC_JOINTS},
    {PB_EVENT_KIND_REACHED, PB_TOPIC_TARGETS},         {PB_EVENT_KIND_BLOCKED, PB_TOPIC_TARGETS},
    {PB_EVENT_KIND_TARGET_ENDED, PB_TOPIC_TARGETS},    {PB_EVENT_KIND_OUT_OF_BOUNDS, PB_TOPIC_BOUNDS},
    {PB_EVENT_KIND_LANDED, PB_TOPIC_CHARACTERS},       {PB_EVENT_KIND_JUMPED, PB_TOPIC_CHARACTERS},
    {PB_EVENT_KIND_CRUSHED, PB_TOPIC_CRUSHES},
};

static bool hears(const ProtobufCFieldDescriptor *kind) {
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        if (events[i].kind == kind->id)
            return true;
    }
    return false;
}

// To just what has a handler, as the rest would add to the load.
static void subscribe(script *self) {
    pb_topic topics[COUNT_OF(events)];
    pb_subscribe *request = PB_NEW(subscribe, .topics = topics);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        if (events[i].topic && handlers_want(&self->box, events[i].kind))
            topics[request->n_topics++] = events[i].topic;
    }
    if (request->n_topics > 0)
        raw_ask(self->client, NULL, request);
}

// Requests

static spelling name_of_request(const ProtobufCMessageDescriptor *type) {
    return spelling_of_field(message_request_field(type));
}

// Returns a message that lasts until the next, or NULL and the fault.
static void *read_message(lua_State *lua, int index, const ProtobufCMessageDescriptor *type, fault *why) {
    arena_reset(&sandbox_in(lua)->scratch);
    ProtobufCMessage *message = values_read(lua, index, type, why);
    interpreter_charge(lua, WORK_PER_REQUEST);
    return message && message_sanitize(message, why) ? message : NULL;
}

// Its upvalue is the request's type.
static int send_request(lua_State *lua) {
    detent_client *client = script_client(lua);
    const ProtobufCMessageDescriptor *type = lua_touserdata(lua, lua_upvalueindex(1));
    if (lua_gettop(lua) == 0)
        lua_newtable(lua);
    fault why;
    void *request = read_message(lua, 1, type, &why);
    if (!request)
        return luaL_error(lua, "world.%s: %s", name_of_request(type).text, fault_describe(&why).text);
    if (raw_ask(client, NULL, request)) {
        lua_pushboolean(lua, true);
        return 1;
    }
    lua_pushnil(lua);
    lua_pushstring(lua, detent_last_error(client)->text);
    return 2;
}

// Loading

static void print(lua_State *lua, const char *line) {
    if (!sandbox_in(lua)->loaded) // Every bot would say the same.
        return;
    console_erase_progress();
    complain("bot %" PRIu64 ": %.*s", script_in(lua)->number, MAX_PRINTED, line);
}

static const sandbox_dialect dialect = {"bots", "script.lua", "turn", hears, print};

static void open_world(lua_State *lua) {
    static const ProtobufCMessageDescriptor *const requests[] = {
        &pb_tell_backend_descriptor, &pb_input_descriptor, &pb_interest_descriptor, &pb_subscribe_descriptor};
    lua_newtable(lua);
    reading_open(lua);
    search_open(lua);
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        lua_pushlightuserdata(lua, (void *)requests[i]);
        lua_pushcclosure(lua, send_request, 1);
        lua_setfield(lua, -2, name_of_request(requests[i]).text);
    }
    lua_setglobal(lua, "world");
}

static void open_bot(lua_State *lua, script_identity identity) {
    lua_newtable(lua);
    lua_pushinteger(lua, (lua_Integer)identity.number);
    lua_setfield(lua, -2, "number");
    lua_pushstring(lua, identity.behaviour);
    lua_setfield(lua, -2, "behaviour");
    lua_pushinteger(lua, TURN_RATE);
    lua_setfield(lua, -2, "turnRate");
    lua_setglobal(lua, "bot");
}

static int load(lua_State *lua) {
    sandbox_load(lua, script_in(lua)->text);
    handlers_read(lua);
    return 0;
}

script *script_create(script_source source, script_identity identity, fault *why) {
    script *self = alloc(sizeof *self);
    *self = (script){.number = identity.number, .text = source.text};
    sandbox_open(&self->box, &dialect, source.file);
    uint64_t mixed = splitmix_bits(&identity.seed) + identity.number;
    self->box.random = splitmix_bits(&mixed);
    open_world(self->box.lua);
    open_bot(self->box.lua, identity);
    lua_newtable(self->box.lua);
    lua_setglobal(self->box.lua, "state");
    self->box.loaded = interpreter_run(&self->box, load, START_BUDGET, why);
    if (self->box.loaded)
        return self;
    script_destroy(self);
    return NULL;
}

void script_destroy(script *self) {
    if (!self)
        return;
    sandbox_close(&self->box);
    free(self);
}

// Sources

static const struct {
    const char *name;
    const unsigned char *text;
    size_t size;
} builtins[] = {
#include "builtin_scripts.inc"
};

script_source script_builtin(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (strcmp(builtins[i].name, name) == 0)
            return (script_source){builtins[i].name, (const char *)builtins[i].text};
    }
    return (script_source){0};
}

static bool read_file(script_source *out, const char *name, arena *memory, fault *why) {
    pb_rules *file = PB_NEW(rules, .source = "", .file = (char *)name);
    if (document_read_rules(NULL, file, memory, why)) {
        *out = (script_source){strcmp(name, "-") == 0 ? "" : name, file->source};
        return true;
    }
    fault_invalid(why, "", "%s", why->message);
    for (size_t i = 0; i < COUNT_OF(builtins) && !strpbrk(name, "./"); i++)
        fault_invalid(why, "", "%s%s %s", why->message, i ? "," : "; the built-in scripts are",
                      builtins[i].name);
    return false;
}

bool script_read(script_source *out, const char *name, arena *memory, fault *why) {
    *out = script_builtin(name);
    if (!out->text && !read_file(out, name, memory, why))
        return false;
    script *trial = script_create(*out, (script_identity){.number = 1, .behaviour = "script"}, why);
    bool plays = trial && (trial->box.has_on_step ||
                           fault_invalid(why, "", "%s: has no function on.turn", trial->box.file));
    script_destroy(trial);
    return plays;
}

// Running

static int start(lua_State *lua) {
    const detent_world *world = detent_world_of(script_client(lua));
    if (lua_getglobal(lua, "world") == LUA_TTABLE) {
        lua_pushinteger(lua, world->tick_rate);
        lua_setfield(lua, -2, "tickRate");
    }
    lua_settop(lua, 0);
    if (handlers_push(lua, ON_START))
        lua_call(lua, 0, 0);
    return 0;
}

bool script_start(script *self, detent_client *client, fault *why) {
    self->client = client;
    self->turns_left = 0;
    subscribe(self);
    return interpreter_run(&self->box, start, START_BUDGET, why);
}

static int hear(lua_State *lua) {
    handlers_call(lua, script_in(lua)->event);
    return 0;
}

bool script_hear(script *self, fault *why) {
    const pb_server_message *message = raw_received(self->client);
    if (!message || message->kind_case != PB_SERVER_MESSAGE_KIND_EVENT ||
        !handlers_want(&self->box, message->event->kind_case))
        return true;
    self->event = message->event;
    self->turns_left = 0;
    return interpreter_run(&self->box, hear, TICK_BUDGET, why);
}

// The handler has returned, so the nearest line to blame is its first.
static int refuse_result(lua_State *lua, const char *what, const char *problem) {
    lua_Debug function;
    handlers_push(lua, ON_STEP);
    lua_getinfo(lua, ">S", &function);
    return luaL_error(lua, "%s:%d: on.turn returned a bad %s: %s", sandbox_in(lua)->file,
                      function.linedefined, what, problem);
}

static int take_turn(lua_State *lua) {
    enum { INPUT = 1, TURNS };
    script *self = script_in(lua);
    if (!handlers_push(lua, ON_STEP))
        return 0;
    lua_pushinteger(lua, (lua_Integer)detent_world_of(self->client)->tick);
    lua_call(lua, 1, TURNS);
    self->turns_left = lua_isnil(lua, TURNS) ? 1 : lua_tointeger(lua, TURNS);
    if (self->turns_left < 1)
        return refuse_result(lua, "number of turns", "must be a whole number above zero");
    if (!lua_toboolean(lua, INPUT))
        return 0;
    fault why;
    self->input = read_message(lua, INPUT, &pb_input_descriptor, &why);
    return self->input ? 0 : refuse_result(lua, "input", fault_describe(&why).text);
}

bool script_take_turn(script *self, pb_input **input, fault *why) {
    uint32_t seat = detent_world_of(self->client)->seat;
    *input = NULL;
    if (self->turns_left == 0 || seat != self->seat) {
        self->input = NULL;
        self->seat = seat;
        self->turns_left = 1;
        if (!interpreter_run(&self->box, take_turn, TICK_BUDGET, why))
            return false;
    }
    self->turns_left--;
    if (self->input) {
        self->sent = *self->input;
        *input = &self->sent;
    }
    return true;
}
