// `world`: a function for each request that the schema has for rules, and a few for reading.

#include "internal.h"

#include "body_json.h"
#include "characters.h"
#include "json_map.h"
#include "message.h"
#include "sim_players.h"
#include "spelling.h"
#include "vehicles.h"

enum { WORK_PER_REQUEST = 300, WORK_PER_QUERY = 1000, WORK_PER_BODY = 300, WORK_PER_PROPERTY = 30 };

rules *world_table_require(lua_State *lua) {
    sandbox_require_loaded(lua);
    return rules_in(lua);
}

// Requests

bool world_table_has(const ProtobufCFieldDescriptor *field) {
    switch (field->id) {
    case PB_CLIENT_MESSAGE_REQUEST_QUERY:
    case PB_CLIENT_MESSAGE_REQUEST_GET_TARGETS:
    case PB_CLIENT_MESSAGE_REQUEST_LIST_PLAYERS:
    case PB_CLIENT_MESSAGE_REQUEST_GIVE_BODY:
    case PB_CLIENT_MESSAGE_REQUEST_KICK:
    case PB_CLIENT_MESSAGE_REQUEST_TELL_PLAYER:
    case PB_CLIENT_MESSAGE_REQUEST_TELL_BACKEND:
        return true;
    default:
        return sim_is_command(PB_NEW(client_message, .request_case = field->id));
    }
}

static bool check_player(const sim *world, uint64_t id, fault *why) {
    return id == 0 || sim_player_find(world, id, why);
}

static bool log_message(rules *self, const char *addressee, ProtobufCBinaryData data) {
    output_log(self, LOG_LEVEL_INFO, "to %s: %.*s", addressee, (int)data.len,
               data.len ? (char *)data.data : "");
    return true;
}

// With no server, messages go to the log.
static bool serve_alone(rules *self, const pb_client_message *request, pb_reply *reply, fault *why) {
    sim *world = self->world;
    const sim_player *player;
    char name[32];
    switch (request->request_case) {
    case PB_CLIENT_MESSAGE_REQUEST_QUERY:
        reply->result_case = PB_REPLY_RESULT_HITS;
        return check_player(world, request->query->player, why) &&
               (reply->hits = sim_query(world, request->query, (sim_filter){0}, &self->box.scratch, why));
    case PB_CLIENT_MESSAGE_REQUEST_GET_TARGETS:
        reply->result_case = PB_REPLY_RESULT_TARGET_LIST;
        return (reply->target_list = sim_list_targets(world, request->get_targets, &self->box.scratch, why));
    case PB_CLIENT_MESSAGE_REQUEST_LIST_PLAYERS:
        reply->result_case = PB_REPLY_RESULT_PLAYER_LIST;
        return (reply->player_list = sim_list_players(world, &self->box.scratch));
    case PB_CLIENT_MESSAGE_REQUEST_GIVE_BODY:
        return sim_give_body(world, request->give_body, why);
    case PB_CLIENT_MESSAGE_REQUEST_KICK:
        if ((player = sim_player_find(world, request->kick->player, why)))
            sim_leave(world, player, PB_LEAVE_REASON_KICKED);
        return player;
    case PB_CLIENT_MESSAGE_REQUEST_TELL_PLAYER:
        snprintf(name, sizeof name, "player %ju", (uintmax_t)request->tell_player->player);
        return check_player(world, request->tell_player->player, why) &&
               log_message(self, request->tell_player->player ? name : "everyone",
                           request->tell_player->data);
    default:
        return log_message(self, "the backend", request->tell_backend->data);
    }
}

static bool serve(rules *self, pb_client_message *request, pb_reply *reply, fault *why) {
    if (sim_is_command(request))
        return sim_submit(self->world, request, 0, 0, reply, why);
    if (request->at_tick)
        return fault_invalid(why, "atTick", "is only for commands");
    self->box.left -= WORK_PER_QUERY;
    return (self->host ? self->host->serve(self->host->context, request, reply, &self->box.scratch, why)
                       : serve_alone(self, request, reply, why)) ||
           message_blame_request(request, why);
}

// The arguments are the request and, if it is to wait, a table with `atTick` and `tag`.
static pb_client_message *read_request(lua_State *lua, const ProtobufCFieldDescriptor *field, fault *why) {
    arena *memory = &sandbox_in(lua)->scratch;
    pb_client_message *request = lua_isnoneornil(lua, 2)
                                     ? message_create(&pb_client_message_descriptor, memory)
                                     : values_read(lua, 2, &pb_client_message_descriptor, why);
    if (!request)
        return NULL;
    if (request->request_case || request->world[0]) {
        fault_invalid(why, "", "the second argument takes only atTick, tag and seq");
        return NULL;
    }
    request->request_case = field->id;
    request->input = lua_isnoneornil(lua, 1) ? message_create(field->descriptor, memory)
                                             : values_read(lua, 1, field->descriptor, why);
    if (request->input && message_sanitize(&request->input->base, why))
        return request;
    message_blame_request(request, why);
    return NULL;
}

// Its upvalue is the field of ClientMessage.
static int send_request(lua_State *lua) {
    rules *self = world_table_require(lua);
    arena_reset(&self->box.scratch);
    fault why = {0};
    pb_reply reply = PB_REPLY_INIT;
    pb_client_message *request = read_request(lua, lua_touserdata(lua, lua_upvalueindex(1)), &why);
    interpreter_charge(lua, WORK_PER_REQUEST);
    if (!request || !serve(self, request, &reply, &why)) {
        if (why.code == PB_ERROR_CODE_INVALID_ARGUMENT) // which is a slip, and few callers look
            output_warn(self, "%s: %s", interpreter_where(lua).text, fault_describe(&why).text);
        lua_pushnil(lua);
        lua_pushstring(lua, fault_describe(&why).text);
        return 2;
    }
    if (reply.result_case)
        values_push_field(lua, &reply.base,
                          protobuf_c_message_descriptor_get_field(&pb_reply_descriptor, reply.result_case));
    else
        lua_pushboolean(lua, true);
    return 1;
}

// Reading

static const sim_entity *find_body(lua_State *lua) {
    const sim *world = world_table_require(lua)->world;
    if (lua_type(lua, 1) == LUA_TSTRING)
        return sim_body_find(
            world, PB_NEW(ref, .by_case = PB_REF_BY_NAME, .name = (char *)lua_tostring(lua, 1)), &(fault){0});
    lua_Integer id = luaL_optinteger(lua, 1, 0);
    return id > 0 && id <= UINT32_MAX ? sim_body_with_id(world, (uint32_t)id) : NULL;
}

static void set_float(lua_State *lua, const char *name, float value) {
    lua_pushnumber(lua, json_map_shorten(value));
    lua_setfield(lua, -2, name);
}

static void set_pair(lua_State *lua, const char *name, float x, float y) {
    lua_createtable(lua, 0, 2);
    set_float(lua, "x", x);
    set_float(lua, "y", y);
    lua_setfield(lua, -2, name);
}

// A short cut for the usual body, as a JSON object costs more than the table. A test holds the two to the
// same fields.
static void push_plain_body(lua_State *lua, const sim_entity *body) {
    const int fields = 8;
    sim_state state = sim_body_state(body);
    lua_createtable(lua, 0, fields);
    lua_pushinteger(lua, body->id);
    lua_setfield(lua, -2, "id");
    lua_pushstring(lua, body->name);
    lua_setfield(lua, -2, "name");
    set_pair(lua, "position", state.x, state.y);
    set_float(lua, "angle", state.angle);
    set_pair(lua, "velocity", state.velocity_x, state.velocity_y);
    set_float(lua, "angularVelocity", state.angular_velocity);
    lua_pushboolean(lua, state.asleep);
    lua_setfield(lua, -2, "asleep");
    values_push_json(lua, body_json_write_properties(sim_body_properties(body)));
    lua_setfield(lua, -2, "properties");
}

static int read_body(lua_State *lua) {
    const sim_entity *body = find_body(lua);
    size_t properties = body ? sim_body_properties(body)->list.count : 0;
    interpreter_charge(lua, WORK_PER_BODY + WORK_PER_PROPERTY * (double)properties);
    if (body && !sim_body_is_vehicle(body) && !sim_body_is_character(body))
        push_plain_body(lua, body);
    else
        values_push_json(lua, body ? body_json_write(rules_in(lua)->world, body, false) : NULL);
    return 1;
}

static int read_team(lua_State *lua) {
    const sim_entity *body = find_body(lua);
    if (body)
        lua_pushinteger(lua, sim_body_team(body));
    else
        lua_pushnil(lua);
    return 1;
}

static int read_owner(lua_State *lua) {
    const sim_entity *body = find_body(lua);
    if (body && sim_body_owner(body))
        lua_pushinteger(lua, (lua_Integer)sim_body_owner(body)->id);
    else
        lua_pushnil(lua);
    return 1;
}

static int list_bodies(lua_State *lua) {
    const sim *world = world_table_require(lua)->world;
    interpreter_charge(lua, (double)sim_body_count(world));
    lua_createtable(lua, (int)sim_body_count(world), 0);
    for (size_t i = 0; i < sim_body_count(world); i++) {
        lua_pushinteger(lua, sim_body_at(world, i)->id);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int read_properties(lua_State *lua) {
    const sim_properties *properties = sim_world_properties(world_table_require(lua)->world);
    interpreter_charge(lua, WORK_PER_PROPERTY * (double)properties->list.count);
    json_t *json = body_json_write_properties(properties);
    values_push_json(lua, json ? json : json_object());
    return 1;
}

static int read_tick(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)sim_tick(world_table_require(lua)->world));
    return 1;
}

void world_table_open(lua_State *lua) {
    static const luaL_Reg own[] = {{"body", read_body},
                                   {"bodies", list_bodies},
                                   {"team", read_team},
                                   {"owner", read_owner},
                                   {"properties", read_properties},
                                   {"tick", read_tick},
                                   {"random", library_random},
                                   {"after", timers_after},
                                   {"every", timers_every},
                                   {"cancel", timers_cancel},
                                   {0}};
    lua_newtable(lua);
    luaL_setfuncs(lua, own, 0);
    lua_pushinteger(lua, sim_settings_of(rules_in(lua)->world)->tick_rate);
    lua_setfield(lua, -2, "tickRate");
    for (unsigned i = 0; i < pb_client_message_descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &pb_client_message_descriptor.fields[i];
        if (!world_table_has(field))
            continue;
        lua_pushlightuserdata(lua, (void *)field);
        lua_pushcclosure(lua, send_request, 1);
        lua_setfield(lua, -2, spelling_of_field(field).text);
    }
    lua_setglobal(lua, "world");
}
