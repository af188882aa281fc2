// The native that parses a pack's manifest. The rules are in tephra.fx.packs.manifest.
#include "runtime.h"

#include <cJSON.h>

static void push_scalar(lua_State *lua, const cJSON *item)
{
    if (cJSON_IsString(item))
        lua_pushstring(lua, item->valuestring);
    else if (cJSON_IsNumber(item))
        lua_pushnumber(lua, item->valuedouble);
    else if (cJSON_IsBool(item))
        lua_pushboolean(lua, cJSON_IsTrue(item));
    else if (cJSON_IsNull(item))
        lua_pushnil(lua);
    else
        lua_newtable(lua);
}

// A list's nulls become false, and an object has only the key `object`.
static void push_member(lua_State *lua, const cJSON *member)
{
    push_scalar(lua, member);
    if (cJSON_IsObject(member))
    {
        lua_pushboolean(lua, true);
        lua_setfield(lua, -2, "object");
    }
    int index = 0;
    for (const cJSON *item = cJSON_IsArray(member) ? member->child : NULL; item; item = item->next)
    {
        if (cJSON_IsNull(item))
            lua_pushboolean(lua, false);
        else
            push_scalar(lua, item);
        lua_rawseti(lua, -2, ++index);
    }
}

static int push_members(lua_State *lua)
{
    const cJSON *object = *(void **)lua_touserdata(lua, 1);
    if (!cJSON_IsObject(object))
        return 0;
    lua_newtable(lua);
    for (const cJSON *member = object->child; member; member = member->next)
    {
        push_member(lua, member);
        lua_setfield(lua, -2, member->string);
    }
    return 1;
}

// native.json(text): an object's members, with lists one level deep. Otherwise
// nil and, if the text is not JSON, the offset of the fault.
static int parse_json(lua_State *lua)
{
    const char *text = luaL_checkstring(lua, 1);
    const char *end = text;
    int push = tp_prepare_push(lua, push_members);
    cJSON *root = cJSON_ParseWithOpts(text, &end, true);
    if (!root)
    {
        lua_pushnil(lua);
        lua_pushinteger(lua, end - text);
        return 2;
    }
    bool pushed = tp_push_protected(lua, push, root);
    cJSON_Delete(root);
    return pushed ? 1 : lua_error(lua);
}

const luaL_Reg tp_json_natives[] = {
    {"json", parse_json},
    {NULL, NULL},
};
