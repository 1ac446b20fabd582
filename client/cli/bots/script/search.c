// The part of `world` that looks through the mirror's bodies, which Lua would do slowly.

#include "internal.h"

#include "ray.h"
#include "spelling.h"

#include <math.h>
#include <string.h>

// Filters

typedef enum { EITHER, NO, YES } wish;

// Zero lets every body pass. The strings belong to a table on the stack.
typedef struct {
    const detent_client *client;
    wish seat, asleep, enemy, owned;
    const char *type, *prefab;
    detent_body_type type_number;
    uint32_t own_team;
} filter;

static const struct {
    const char *name;
    int type;
    size_t offset;
} keys[] = {
    {"seat", LUA_TBOOLEAN, offsetof(filter, seat)},   {"asleep", LUA_TBOOLEAN, offsetof(filter, asleep)},
    {"enemy", LUA_TBOOLEAN, offsetof(filter, enemy)}, {"owned", LUA_TBOOLEAN, offsetof(filter, owned)},
    {"type", LUA_TSTRING, offsetof(filter, type)},    {"prefab", LUA_TSTRING, offsetof(filter, prefab)},
};

static int refuse_key(lua_State *lua, const char *name) {
    spelling_guess guess = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        spelling_consider(&guess, keys[i].name);
    fault why;
    spelling_refuse(&guess, PB_ERROR_CODE_INVALID_ARGUMENT, "", "filter", &why);
    return luaL_error(lua, "%s", why.message);
}

// The value is at the top of the stack, and its key under it.
static int read_key(lua_State *lua, filter *self) {
    const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "?";
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (strcmp(name, keys[i].name) != 0)
            continue;
        if (lua_type(lua, -1) != keys[i].type)
            return luaL_error(lua, "the filter %s must be a %s", name, lua_typename(lua, keys[i].type));
        void *field = (char *)self + keys[i].offset;
        if (keys[i].type == LUA_TSTRING)
            *(const char **)field = lua_tostring(lua, -1);
        else
            *(wish *)field = lua_toboolean(lua, -1) ? YES : NO;
        return 0;
    }
    return refuse_key(lua, name);
}

// Charges for trying it on every body.
static filter read_filter(lua_State *lua, int index) {
    filter self = {.client = script_client(lua)};
    const detent_world *world = detent_world_of(self.client);
    interpreter_charge(lua, (double)world->body_count);
    if (lua_isnoneornil(lua, index))
        return self;
    luaL_checktype(lua, index, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1))
        read_key(lua, &self);
    while (self.type && strcmp(self.type, reading_types[self.type_number]) != 0) {
        if (!reading_types[++self.type_number])
            luaL_error(lua, "the filter type must be dynamic, static or kinematic");
    }
    self.own_team = self.enemy ? detent_team_of(self.client, world->seat) : 0;
    return self;
}

static bool grants(wish wanted, bool value) {
    return wanted != (value ? NO : YES);
}

// With no team, everyone else is.
static bool is_enemy(const filter *self, const detent_body *body) {
    return body->seat && body->id != detent_world_of(self->client)->seat &&
           (self->own_team == 0 || detent_team_of(self->client, body->id) != self->own_team);
}

static bool is_owned(const filter *self, const detent_body *body) {
    detent_ids owned = detent_world_of(self->client)->owned;
    for (size_t i = 0; i < owned.count; i++) {
        if (owned.ids[i] == body->id)
            return true;
    }
    return false;
}

static inline bool passes(const filter *self, const detent_body *body) {
    return grants(self->seat, body->seat) && grants(self->asleep, body->asleep) &&
           (!self->enemy || grants(self->enemy, is_enemy(self, body))) &&
           (!self->owned || grants(self->owned, is_owned(self, body))) &&
           (!self->type || body->type == self->type_number) &&
           (!self->prefab || strcmp(self->prefab, detent_prefab_of(self->client, body->id)) == 0);
}

// Rays

// Returns the share of the ray that comes before its first crossing, which is above 1 for a miss.
static double cross_body(lua_State *lua, ray line, const detent_body *body) {
    detent_pose pose = reading_pose(script_in(lua)->client, body);
    ray local = ray_as_seen_from(line, pose.position, pose.angle);
    double least = INFINITY;
    for (const detent_shape *shape = body->shapes; shape < body->shapes + body->shape_count; shape++) {
        sandbox_in(lua)->left -= 1 + (int64_t)shape->vertex_count;
        least = shape->sensor ? least : fmin(least, ray_meet_shape(local, shape, true));
    }
    return least;
}

static double read_coordinate(lua_State *lua, int index, const char *name) {
    lua_getfield(lua, index, name);
    luaL_argexpected(lua, lua_isnil(lua, -1) || lua_isnumber(lua, -1), index,
                     "a point such as {x = 1, y = 2}");
    double value = lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static detent_vec2 read_point(lua_State *lua, int index) {
    luaL_checktype(lua, index, LUA_TTABLE);
    return (detent_vec2){read_coordinate(lua, index, "x"), read_coordinate(lua, index, "y")};
}

// The functions

static int give_found(lua_State *lua, const detent_body *body, double distance) {
    if (!body) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushinteger(lua, body->id);
    lua_pushnumber(lua, distance);
    return 2;
}

static int cast_ray(lua_State *lua) {
    ray line = {.from = read_point(lua, 1)};
    line.along = minus(read_point(lua, 2), line.from);
    filter wanted = read_filter(lua, 3);
    const detent_world *world = detent_world_of(wanted.client);
    const detent_body *first = NULL;
    double least = 1;
    for (size_t i = 0; i < world->body_count; i++) {
        const detent_body *body = &world->bodies[i];
        double share =
            body->id != world->seat && passes(&wanted, body) ? cross_body(lua, line, body) : INFINITY;
        if (share <= least) {
            first = body;
            least = share;
        }
    }
    return give_found(lua, first, least * hypot(line.along.x, line.along.y));
}

static int find_nearest(lua_State *lua) {
    filter wanted = read_filter(lua, 1);
    const detent_world *world = detent_world_of(wanted.client);
    const detent_body *own = detent_body_by_id(wanted.client, world->seat), *nearest = NULL;
    if (!own)
        return give_found(lua, NULL, 0);
    detent_vec2 from = reading_pose(wanted.client, own).position;
    double least = INFINITY; // m²
    for (size_t i = 0; i < world->body_count; i++) {
        const detent_body *body = &world->bodies[i];
        if (body == own || !passes(&wanted, body))
            continue;
        detent_vec2 away = minus(reading_pose(wanted.client, body).position, from);
        if (dot(away, away) < least) {
            nearest = body;
            least = dot(away, away);
        }
    }
    return give_found(lua, nearest, sqrt(least));
}

static int list_bodies(lua_State *lua) {
    filter wanted = read_filter(lua, 1);
    const detent_world *world = detent_world_of(wanted.client);
    lua_Integer count = 0;
    lua_newtable(lua);
    for (size_t i = 0; i < world->body_count; i++) {
        if (passes(&wanted, &world->bodies[i])) {
            lua_pushinteger(lua, world->bodies[i].id);
            lua_rawseti(lua, -2, ++count);
        }
    }
    return 1;
}

void search_open(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"bodies", list_bodies}, {"nearest", find_nearest}, {"ray", cast_ray}, {0}};
    luaL_setfuncs(lua, functions, 0);
}
