// The engine's trigonometry in place of Lua's, so that rules give the same result on every machine.

#include "internal.h"

#include "trig.h"

static int give(lua_State *lua, double result) {
    lua_pushnumber(lua, result);
    return 1;
}

static int sine(lua_State *lua) {
    return give(lua, trig_sin(luaL_checknumber(lua, 1)));
}

static int cosine(lua_State *lua) {
    return give(lua, trig_cos(luaL_checknumber(lua, 1)));
}

static int tangent(lua_State *lua) {
    return give(lua, trig_tan(luaL_checknumber(lua, 1)));
}

static int arc_sine(lua_State *lua) {
    return give(lua, trig_asin(luaL_checknumber(lua, 1)));
}

static int arc_cosine(lua_State *lua) {
    double x = luaL_checknumber(lua, 1);
    return give(lua, trig_atan2(sqrt((1 - x) * (1 + x)), x));
}

static int arc_tangent(lua_State *lua) {
    return give(lua, trig_atan2(luaL_checknumber(lua, 1), luaL_optnumber(lua, 2, 1)));
}

void trigonometry_open(lua_State *lua) {
    static const luaL_Reg functions[] = {{"sin", sine},
                                         {"cos", cosine},
                                         {"tan", tangent},
                                         {"asin", arc_sine},
                                         {"acos", arc_cosine},
                                         {"atan", arc_tangent},
                                         {0}};
    lua_getglobal(lua, "math");
    luaL_setfuncs(lua, functions, 0);
    lua_pop(lua, 1);
}
