#include "fields.h"

#include "base/context.h"

#include <lauxlib.h>
#include <string.h>

enum
{
    STACK_NEEDED = 32,
};

void tp_begin_reading(lua_State *lua)
{
    lua_settop(lua, 1);
    luaL_checkstack(lua, STACK_NEEDED, NULL);
    lua_newtable(lua);
    lua_pushvalue(lua, 1);
}

void *tp_new_array(lua_State *lua, int list, size_t count, size_t item_size)
{
    void *items = memset(lua_newuserdata(lua, count * item_size), 0, count * item_size);
    lua_rawseti(lua, list, (int)lua_objlen(lua, list) + 1);
    return items;
}

void *tp_read_list(lua_State *lua, const char *key, uint32_t *count, size_t item_size,
                   tp_item_reader *read)
{
    lua_getfield(lua, -1, key);
    *count = lua_istable(lua, -1) ? (uint32_t)lua_objlen(lua, -1) : 0;
    char *items = *count > 0 ? tp_new_array(lua, TP_SCRATCH, *count, item_size) : NULL;
    for (uint32_t i = 0; i < *count; i++)
    {
        lua_rawgeti(lua, -1, (int)i + 1);
        read(lua, items + i * item_size);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return items;
}

void tp_read_field(lua_State *lua, const char *key, void *item, tp_item_reader *read)
{
    lua_getfield(lua, -1, key);
    if (!lua_isnil(lua, -1))
        read(lua, item);
    lua_pop(lua, 1);
}

int tp_choice_field(lua_State *lua, const char *key, const char *const *names)
{
    lua_getfield(lua, -1, key);
    int choice = luaL_checkoption(lua, lua_gettop(lua), names[0], names);
    lua_pop(lua, 1);
    return choice;
}

void tp_read_string(lua_State *lua, void *item)
{
    *(const char **)item = lua_tostring(lua, -1);
}

bool tp_has_field(lua_State *lua, const char *key)
{
    lua_getfield(lua, -1, key);
    bool present = !lua_isnil(lua, -1);
    lua_pop(lua, 1);
    return present;
}

double tp_number_field(lua_State *lua, const char *key, double fallback)
{
    lua_getfield(lua, -1, key);
    double number = lua_isnil(lua, -1) ? fallback : lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return number;
}

const char *tp_string_field(lua_State *lua, const char *key)
{
    lua_getfield(lua, -1, key);
    const char *text = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
    lua_pop(lua, 1);
    return text;
}

bool tp_boolean_field(lua_State *lua, const char *key)
{
    lua_getfield(lua, -1, key);
    bool value = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return value;
}

uint32_t tp_numbers_field(lua_State *lua, const char *key, double *numbers)
{
    lua_getfield(lua, -1, key);
    int count = lua_istable(lua, -1) ? (int)TP_MIN(lua_objlen(lua, -1), 4) : 0;
    for (int i = 0; i < count; i++)
    {
        lua_rawgeti(lua, -1, i + 1);
        numbers[i] = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return (uint32_t)count;
}

bool tp_position_field(lua_State *lua, const char *key, tephra_position *position)
{
    double v[4] = {0};
    if (!tp_numbers_field(lua, key, v))
        return false;
    *position = (tephra_position){v[0], v[1], v[2]};
    return true;
}

bool tp_vec3_field(lua_State *lua, const char *key, tephra_vec3 *vector)
{
    double v[4] = {0};
    if (!tp_numbers_field(lua, key, v))
        return false;
    *vector = (tephra_vec3){(float)v[0], (float)v[1], (float)v[2]};
    return true;
}

bool tp_quat_field(lua_State *lua, const char *key, tephra_quat *rotation)
{
    double v[4];
    if (tp_numbers_field(lua, key, v) != 4)
        return false;
    *rotation = (tephra_quat){(float)v[0], (float)v[1], (float)v[2], (float)v[3]};
    return true;
}

tephra_mesh tp_mesh_field(lua_State *lua, const char *key)
{
    double handle[4] = {0};
    tp_numbers_field(lua, key, handle);
    return (tephra_mesh){(uint32_t)handle[0], (uint32_t)handle[1]};
}

tephra_texture tp_texture_field(lua_State *lua, const char *key)
{
    double handle[4] = {0};
    tp_numbers_field(lua, key, handle);
    return (tephra_texture){(uint32_t)handle[0], (uint32_t)handle[1]};
}

static void read_operand(lua_State *lua, void *item)
{
    tephra_operand *operand = item;
    operand->param = tp_string_field(lua, "param");
    tp_numbers_field(lua, "constant", operand->constant);
    operand->scalar = tp_boolean_field(lua, "scalar");
}

static void read_key(lua_State *lua, void *item)
{
    tephra_key *key = item;
    key->time = tp_number_field(lua, "time", 0);
    tp_numbers_field(lua, "value", key->value);
}

static void read_ease(lua_State *lua, void *item)
{
    *(tephra_ease *)item = (tephra_ease)lua_tointeger(lua, -1);
}

static void read_value(lua_State *lua, void *item)
{
    static const char *const kinds[] = {"unset", "single", "range", "curve", NULL};
    tephra_value *value = item;
    *value = (tephra_value){.kind = (tephra_value_kind)tp_choice_field(lua, "kind", kinds)};
    tp_read_field(lua, "a", &value->a, read_operand);
    tp_read_field(lua, "b", &value->b, read_operand);
    value->keys = tp_read_list(lua, "keys", &value->key_count, sizeof(tephra_key), read_key);
    uint32_t count; // none, or as many as keys
    value->eases = tp_read_list(lua, "eases", &count, sizeof(tephra_ease), read_ease);
}

void tp_value_field(lua_State *lua, const char *key, tephra_value *value)
{
    tp_read_field(lua, key, value, read_value);
}

void tp_set_string(lua_State *lua, const char *key, const char *text)
{
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

void tp_set_number(lua_State *lua, const char *key, double number)
{
    lua_pushnumber(lua, number);
    lua_setfield(lua, -2, key);
}

bool tp_push_protected(lua_State *lua, int push, void *data)
{
    *(void **)lua_touserdata(lua, push + 1) = data;
    return lua_pcall(lua, 1, 1, 0) == LUA_OK;
}

int tp_prepare_push(lua_State *lua, lua_CFunction push)
{
    lua_pushcfunction(lua, push);
    lua_newuserdata(lua, sizeof(void *));
    return lua_gettop(lua) - 1;
}
