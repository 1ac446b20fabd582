// Lua's values for the schema's messages. Those that come from Lua pass through the JSON reader, so they are
// held to the same rules as a scene file, in the same words.

#include "sandbox.h"

#include "base64.h"
#include "json_map.h"
#include "message.h"
#include "spelling.h"

#include <math.h>
#include <string.h>

enum { WORK_PER_VALUE = 50 };

// To Lua

static void push_json(lua_State *lua, json_t *json) {
    const char *key;
    json_t *value;
    if (json_is_object(json)) {
        lua_createtable(lua, 0, (int)json_object_size(json));
        json_object_foreach (json, key, value) {
            push_json(lua, value);
            lua_setfield(lua, -2, key);
        }
    } else if (json_is_array(json)) {
        lua_createtable(lua, (int)json_array_size(json), 0);
        for (size_t i = 0; i < json_array_size(json); i++) {
            push_json(lua, json_array_get(json, i));
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
    } else if (json_is_string(json)) {
        lua_pushstring(lua, json_string_value(json));
    } else if (json_is_integer(json)) {
        lua_pushinteger(lua, json_integer_value(json));
    } else if (json_is_real(json)) {
        lua_pushnumber(lua, json_real_value(json));
    } else if (json_is_boolean(json)) {
        lua_pushboolean(lua, json_is_true(json));
    } else {
        lua_pushnil(lua);
    }
}

void values_push_json(lua_State *lua, json_t *json) {
    sandbox *self = sandbox_in(lua);
    json_decref(self->json); // if an error cut the last one short
    self->json = json;
    push_json(lua, json);
    self->json = NULL;
    json_decref(json);
}

bool values_are_bare(const void *type) {
    return type == &pb_ref_descriptor || type == &pb_property_value_descriptor;
}

static void push_message(lua_State *lua, const ProtobufCMessage *message) {
    const ProtobufCMessageDescriptor *type = message->descriptor;
    if (values_are_bare(type)) {
        values_push_json(lua, json_map_write(message));
        return;
    }
    luaL_checkstack(lua, 4, NULL);
    lua_createtable(lua, 0, (int)type->n_fields);
    for (unsigned i = 0; i < type->n_fields; i++) {
        values_push_field(lua, message, &type->fields[i]);
        lua_setfield(lua, -2, spelling_of_field(&type->fields[i]).text);
    }
}

static void push_value(lua_State *lua, const ProtobufCFieldDescriptor *field, const void *value) {
    const ProtobufCBinaryData *bytes = value;
    const ProtobufCEnumValue *named;
    switch (field->type) {
    case PROTOBUF_C_TYPE_DOUBLE:
        lua_pushnumber(lua, *(const double *)value);
        break;
    case PROTOBUF_C_TYPE_FLOAT:
        lua_pushnumber(lua, json_map_shorten(*(const float *)value));
        break;
    case PROTOBUF_C_TYPE_SINT32:
        lua_pushinteger(lua, *(const int32_t *)value);
        break;
    case PROTOBUF_C_TYPE_UINT64:
        lua_pushinteger(lua, (lua_Integer)(*(const uint64_t *)value));
        break;
    case PROTOBUF_C_TYPE_BOOL:
        lua_pushboolean(lua, *(const protobuf_c_boolean *)value);
        break;
    case PROTOBUF_C_TYPE_ENUM:
        named = protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)value);
        lua_pushstring(lua, named ? spelling_of_value(field->descriptor, named).text : NULL);
        break;
    case PROTOBUF_C_TYPE_STRING:
        lua_pushstring(lua, *(char *const *)value ? *(char *const *)value : "");
        break;
    case PROTOBUF_C_TYPE_BYTES:
        lua_pushlstring(lua, (const char *)bytes->data, bytes->len);
        break;
    case PROTOBUF_C_TYPE_MESSAGE:
        push_message(lua, *(ProtobufCMessage *const *)value);
        break;
    default: // The schema's other types are of 32 bits and unsigned, as a test checks.
        lua_pushinteger(lua, *(const uint32_t *)value);
    }
}

void values_push_field(lua_State *lua, const ProtobufCMessage *message,
                       const ProtobufCFieldDescriptor *field) {
    field_values values = field_values_of(message, field);
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        if (values.count > 0)
            push_value(lua, field, values.first);
        else
            lua_pushnil(lua);
        return;
    }
    lua_newtable(lua);
    for (size_t i = 0; i < values.count; i++) {
        const void *value = values.first + i * field_value_size(field);
        if (field_is_map(field)) {
            const ProtobufCMessage *entry = *(ProtobufCMessage *const *)value;
            values_push_field(lua, entry, &entry->descriptor->fields[0]);
            values_push_field(lua, entry, &entry->descriptor->fields[1]);
        } else {
            lua_pushinteger(lua, (lua_Integer)i + 1);
            push_value(lua, field, value);
        }
        lua_rawset(lua, -3);
    }
}

// From Lua. Each of these reads the top of the stack, and leaves more on it if it fails. The schema says what
// a table is meant to be, and bounds the depth.

static json_t *refuse(const char *message, const char *detail, fault *why) {
    fault_invalid(why, "", "%s%s", message, detail);
    return NULL;
}

static const char *read_text(lua_State *lua, int index) {
    size_t length;
    const char *text = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &length) : NULL;
    return text && strlen(text) == length ? text : NULL;
}

static json_t *read_string(lua_State *lua, bool as_bytes, fault *why) {
    size_t length;
    const char *text = lua_tolstring(lua, -1, &length);
    sandbox_in(lua)->left -= (int64_t)(length / 4);
    if (!as_bytes) {
        json_t *json = json_string(read_text(lua, -1));
        return json ? json : refuse("must be UTF-8 text with no zero byte", "", why);
    }
    buffer encoded = {0};
    base64_encode(&encoded, (const uint8_t *)text, length);
    json_t *json = json_stringn_nocheck(length ? (const char *)encoded.data : "", encoded.size);
    buffer_free(&encoded);
    return json;
}

static json_t *read_object(lua_State *lua, const ProtobufCMessageDescriptor *type, bool is_map, fault *why);

static json_t *read_value(lua_State *lua, const ProtobufCFieldDescriptor *field, fault *why) {
    if ((sandbox_in(lua)->left -= WORK_PER_VALUE) < 0)
        return refuse("is too large", "", why);
    int type = lua_type(lua, -1);
    if (field->type == PROTOBUF_C_TYPE_BYTES && type != LUA_TSTRING)
        return refuse("must be a string, got a ", luaL_typename(lua, -1), why);
    switch (type) {
    case LUA_TBOOLEAN:
        return json_boolean(lua_toboolean(lua, -1));
    case LUA_TNUMBER:
        return isfinite(lua_tonumber(lua, -1)) ? json_real(lua_tonumber(lua, -1))
                                               : refuse("must be a finite number", "", why);
    case LUA_TSTRING:
        return read_string(lua, field->type == PROTOBUF_C_TYPE_BYTES, why);
    case LUA_TTABLE:
        return field->type == PROTOBUF_C_TYPE_MESSAGE && !values_are_bare(field->descriptor)
                   ? read_object(lua, field->descriptor, false, why)
                   : refuse("cannot be a table",
                            field->descriptor == &pb_ref_descriptor ? "; give a name or an id" : "", why);
    default:
        return refuse("cannot be a ", luaL_typename(lua, -1), why);
    }
}

static json_t *read_list(lua_State *lua, const ProtobufCFieldDescriptor *field, fault *why) {
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        count++;
    json_t *list = json_array();
    for (lua_Integer i = 1; i <= count; i++) {
        bool missing = lua_rawgeti(lua, -1, i) == LUA_TNIL;
        if (json_array_append_new(list,
                                  missing ? refuse("must be a list, with no gaps and no other keys", "", why)
                                          : read_value(lua, field, why))) {
            if (!missing)
                fault_within(why, "[%jd]", (intmax_t)i - 1);
            json_decref(list);
            return NULL;
        }
        lua_pop(lua, 1);
    }
    return list;
}

// An unknown key is left for the JSON reader to refuse.
static json_t *read_member(lua_State *lua, const ProtobufCMessageDescriptor *type, const char *key,
                           fault *why) {
    const ProtobufCFieldDescriptor *field = type->fields, *end = field + type->n_fields;
    while (field < end && !spelling_matches(key, field->name))
        field++;
    if (field == end)
        return json_null();
    if (field->label != PROTOBUF_C_LABEL_REPEATED || !lua_istable(lua, -1))
        return read_value(lua, field, why);
    return field_is_map(field) ? read_object(lua, field->descriptor, true, why) : read_list(lua, field, why);
}

static json_t *read_object(lua_State *lua, const ProtobufCMessageDescriptor *type, bool is_map, fault *why) {
    if (!lua_checkstack(lua, 4))
        return refuse("is too large", "", why);
    json_t *object = json_object();
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        const char *key = read_text(lua, -2);
        json_t *value = !key     ? json_null()
                        : is_map ? read_value(lua, &type->fields[1], why)
                                 : read_member(lua, type, key, why);
        sandbox_in(lua)->left -= (int64_t)(key ? strlen(key) : 0);
        if (json_object_set_new(object, key, value) == 0)
            continue;
        if (value)
            refuse("must have names as its keys", type == &pb_vec2_descriptor ? ", as in {x = 1, y = 2}" : "",
                   why);
        else
            fault_within(why, "%s", key);
        json_decref(object);
        return NULL;
    }
    return object;
}

void *values_read(lua_State *lua, int index, const ProtobufCMessageDescriptor *type, fault *why) {
    int top = lua_gettop(lua);
    lua_pushvalue(lua, index);
    json_t *json = read_value(
        lua, &(ProtobufCFieldDescriptor){.type = PROTOBUF_C_TYPE_MESSAGE, .descriptor = type}, why);
    lua_settop(lua, top);
    void *message = json ? json_map_read(type, json, &sandbox_in(lua)->scratch, why) : NULL;
    json_decref(json);
    return message;
}
