// The part of `world` that reads the mirror. Its tables have the same fields as those that rules get.

#include "internal.h"

#include <math.h>

enum { WORK_PER_BODY = 300, WORK_PER_VALUE = 30 };

detent_pose reading_pose(const detent_client *client, const detent_body *body) {
    return detent_pose_at(client, body, (double)detent_world_of(client)->tick);
}

const char *const reading_types[] = {[DETENT_BODY_DYNAMIC] = "dynamic",
                                     [DETENT_BODY_STATIC] = "static",
                                     [DETENT_BODY_KINEMATIC] = "kinematic",
                                     NULL};

// Each of these sets a field of the table at the top of the stack.

static void set_number(lua_State *lua, const char *name, double value) {
    lua_pushnumber(lua, value);
    lua_setfield(lua, -2, name);
}

static void set_integer(lua_State *lua, const char *name, lua_Integer value) {
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, name);
}

static void set_boolean(lua_State *lua, const char *name, bool value) {
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, name);
}

static void set_text(lua_State *lua, const char *name, const char *value) {
    lua_pushstring(lua, value);
    lua_setfield(lua, -2, name);
}

static void push_pair(lua_State *lua, detent_vec2 pair) {
    lua_createtable(lua, 0, 2);
    set_number(lua, "x", pair.x);
    set_number(lua, "y", pair.y);
}

static void set_pair(lua_State *lua, const char *name, detent_vec2 pair) {
    push_pair(lua, pair);
    lua_setfield(lua, -2, name);
}

static void push_properties(lua_State *lua, detent_properties properties) {
    interpreter_charge(lua, WORK_PER_VALUE * (double)properties.count);
    lua_createtable(lua, 0, (int)properties.count);
    for (size_t i = 0; i < properties.count; i++) {
        const char *name = properties.items[i].name;
        detent_value value = properties.items[i].value;
        if (value.kind == DETENT_VALUE_TEXT)
            set_text(lua, name, value.text);
        else if (value.kind == DETENT_VALUE_BOOLEAN)
            set_boolean(lua, name, value.boolean);
        else if (fabs(value.number) < 0x1p53 && value.number == floor(value.number))
            set_integer(lua, name, (lua_Integer)value.number);
        else
            set_number(lua, name, value.number);
    }
}

static void set_vehicle(lua_State *lua, const detent_vehicle *vehicle) {
    lua_createtable(lua, 0, 6);
    set_text(lua, "view", vehicle->view == DETENT_VIEW_SIDE ? "side" : "topDown");
    set_integer(lua, "gear", vehicle->gear);
    set_integer(lua, "targetGear", vehicle->target_gear);
    set_boolean(lua, "automatic", vehicle->automatic);
    set_number(lua, "engineSpeed", vehicle->engine_speed);
    lua_createtable(lua, DETENT_WHEEL_COUNT, 0);
    for (int i = 0; i < DETENT_WHEEL_COUNT; i++) {
        const detent_wheel_pose *wheel = &vehicle->wheels[i];
        push_pair(lua, wheel->position);
        set_number(lua, "jounce", wheel->jounce);
        set_number(lua, "steer", wheel->steer);
        set_number(lua, "roll", wheel->roll);
        set_boolean(lua, "grounded", wheel->grounded);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_setfield(lua, -2, "wheels");
    lua_setfield(lua, -2, "vehicle");
}

static void set_character(lua_State *lua, const detent_character *character) {
    lua_createtable(lua, 0, 2);
    set_boolean(lua, "grounded", character->grounded);
    set_integer(lua, "ground", character->ground);
    lua_setfield(lua, -2, "character");
}

// The first argument is a name, an id or nil.
static const detent_body *find_body(lua_State *lua) {
    const detent_client *client = script_client(lua);
    if (lua_type(lua, 1) == LUA_TSTRING) {
        interpreter_charge(lua, (double)detent_world_of(client)->body_count);
        return detent_body_by_name(client, lua_tostring(lua, 1));
    }
    lua_Integer id = luaL_optinteger(lua, 1, 0);
    return id > 0 && id <= UINT32_MAX ? detent_body_by_id(client, (uint32_t)id) : NULL;
}

static int give_nil(lua_State *lua) {
    lua_pushnil(lua);
    return 1;
}

static int give_integer(lua_State *lua, uint64_t value) {
    lua_pushinteger(lua, (lua_Integer)value);
    return 1;
}

static int read_body(lua_State *lua) {
    const int most_fields = 16;
    const detent_client *client = script_client(lua);
    const detent_body *body = find_body(lua);
    if (!body)
        return give_nil(lua);
    interpreter_charge(lua, WORK_PER_BODY);
    detent_pose pose = reading_pose(client, body);
    lua_createtable(lua, 0, most_fields);
    set_integer(lua, "id", body->id);
    set_text(lua, "name", body->name);
    set_pair(lua, "position", pose.position);
    set_number(lua, "angle", pose.angle);
    set_pair(lua, "velocity", body->velocity);
    set_number(lua, "angularVelocity", body->angular_velocity);
    set_boolean(lua, "asleep", body->asleep);
    set_text(lua, "type", body->type <= DETENT_BODY_KINEMATIC ? reading_types[body->type] : NULL);
    set_boolean(lua, "seat", body->seat);
    set_boolean(lua, "fixedRotation", body->fixed_rotation);
    set_integer(lua, "team", detent_team_of(client, body->id));
    set_text(lua, "prefab", detent_prefab_of(client, body->id));
    if (body->vehicle)
        set_vehicle(lua, body->vehicle);
    const detent_character *character = detent_character_of(client, body->id);
    if (character)
        set_character(lua, character);
    detent_properties properties = detent_properties_of(client, body->id);
    if (properties.count > 0) {
        push_properties(lua, properties);
        lua_setfield(lua, -2, "properties");
    }
    return 1;
}

static void push_shape(lua_State *lua, const detent_body *body, size_t index) {
    const detent_shape *shape = &body->shapes[index];
    interpreter_charge(lua, WORK_PER_BODY + WORK_PER_VALUE * (double)shape->vertex_count);
    lua_newtable(lua);
    set_boolean(lua, "sensor", shape->sensor);
    set_boolean(lua, "opaque", detent_is_opaque(script_client(lua), body->id, index));
    set_boolean(lua, "oneWay", detent_is_one_way(script_client(lua), body->id, index));
    if (shape->kind == DETENT_SHAPE_CIRCLE) {
        set_pair(lua, "center", shape->center);
        set_number(lua, "radius", shape->radius);
        return;
    }
    set_boolean(lua, "closed", shape->closed);
    lua_createtable(lua, (int)shape->vertex_count, 0);
    for (size_t i = 0; i < shape->vertex_count; i++) {
        push_pair(lua, shape->vertices[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "vertices");
}

static int read_shapes(lua_State *lua) {
    const detent_body *body = find_body(lua);
    if (!body)
        return give_nil(lua);
    lua_createtable(lua, (int)body->shape_count, 0);
    for (size_t i = 0; i < body->shape_count; i++) {
        push_shape(lua, body, i);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int read_team(lua_State *lua) {
    const detent_body *body = find_body(lua);
    return body ? give_integer(lua, detent_team_of(script_client(lua), body->id)) : give_nil(lua);
}

static int read_properties(lua_State *lua) {
    push_properties(lua, detent_properties_of(script_client(lua), 0));
    return 1;
}

static const detent_world *world_of(lua_State *lua) {
    return detent_world_of(script_client(lua));
}

static int read_seat(lua_State *lua) {
    return world_of(lua)->seat ? give_integer(lua, world_of(lua)->seat) : give_nil(lua);
}

static int read_player(lua_State *lua) {
    return give_integer(lua, world_of(lua)->player);
}

static int read_tick(lua_State *lua) {
    return give_integer(lua, world_of(lua)->tick);
}

static int read_gravity(lua_State *lua) {
    push_pair(lua, world_of(lua)->gravity);
    return 1;
}

void reading_open(lua_State *lua) {
    static const luaL_Reg functions[] = {{"body", read_body},        {"shapes", read_shapes},
                                         {"team", read_team},        {"properties", read_properties},
                                         {"seat", read_seat},        {"player", read_player},
                                         {"tick", read_tick},        {"gravity", read_gravity},
                                         {"random", library_random}, {0}};
    luaL_setfuncs(lua, functions, 0);
}
