// Mounting and unmounting. The rules are in tephra.fx.packs.mounts.
#include "runtime.h"

// native.offer_default_pack(name)
static int offer_default_pack(lua_State *lua)
{
    tp_world_offer_default_pack(tp_runtime_of(lua)->world, luaL_checkstring(lua, 1));
    return 0;
}

const luaL_Reg tp_pack_natives[] = {
    {"offer_default_pack", offer_default_pack},
    {NULL, NULL},
};

void tephra_mount_desc_init(tephra_mount_desc *desc, size_t size)
{
    const tephra_mount_desc defaults = {.trusted = false};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

typedef struct mounting
{
    const char *const *paths;
    uint32_t count;
    bool trusted;
} mounting;

static int mount_packs(lua_State *lua)
{
    const mounting *self = lua_touserdata(lua, 1);
    tp_push_entry(lua, "mount");
    lua_newtable(lua);
    for (uint32_t i = 0; i < self->count; i++)
    {
        lua_pushstring(lua, self->paths[i]);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    lua_pushboolean(lua, self->trusted);
    lua_call(lua, 2, 2);
    tephra_result result = (tephra_result)luaL_optinteger(lua, -1, TEPHRA_ERROR_INVALID);
    lua_pop(lua, 1);
    tp_change_return_faults(lua, result);
    return 0;
}

tephra_result tephra_world_mount(tephra_world *world, const char *const *paths, uint32_t count,
                                 const tephra_mount_desc *desc)
{
    tp_context *context = tp_world_context(world);
    tephra_mount_desc options = tephra_mount_desc_default();
    tephra_result result = tp_change_check_ready(world, "tephra_world_mount");
    if (result == TEPHRA_OK)
        result = tp_read_desc(context, &options, sizeof options, desc, "tephra_mount_desc");
    if (result != TEPHRA_OK || count == 0)
        return result;
    if (!paths)
        return tp_fail(context, TEPHRA_ERROR_INVALID, "the list of paths to mount is null");
    for (uint32_t i = 0; i < count; i++)
        if (!paths[i] || !*paths[i])
            return tp_fail(context, TEPHRA_ERROR_INVALID, "a path to mount is empty");
    tp_runtime *runtime = tp_runtime_require(world);
    if (!runtime)
        return context->last_result;
    return tp_change(runtime, "mount", mount_packs, &(mounting){paths, count, options.trusted});
}

static int unmount_pack(lua_State *lua)
{
    const char *const *name = (const char *const *)lua_touserdata(lua, 1);
    tp_push_entry(lua, "unmount");
    lua_pushstring(lua, *name);
    lua_call(lua, 1, 1);
    tp_change_return_faults(lua, TEPHRA_ERROR_NOT_FOUND);
    return 0;
}

tephra_result tephra_world_unmount(tephra_world *world, const char *pack)
{
    tephra_result result = tp_change_check_ready(world, "tephra_world_unmount");
    if (result != TEPHRA_OK)
        return result;
    const char *name = pack ? pack : "";
    tp_runtime *runtime = tp_runtime_find(world);
    if (runtime)
        return tp_change(runtime, "unmount", unmount_pack, (void *)&name);
    return tp_fail(tp_world_context(world), TEPHRA_ERROR_NOT_FOUND, "no pack \"%s\" is mounted",
                   name);
}

static int check_scripts(lua_State *lua)
{
    tp_push_entry(lua, "check");
    lua_call(lua, 0, 0);
    return 0;
}

tephra_result tephra_world_check_scripts(tephra_world *world)
{
    tephra_result result = tp_change_check_ready(world, "tephra_world_check_scripts");
    tp_runtime *runtime = tp_runtime_find(world);
    if (result != TEPHRA_OK || !runtime)
        return result;
    uint64_t failures = runtime->heap.failures;
    runtime->rehearsing = true;
    bool done = tp_runtime_protect(runtime, check_scripts, NULL);
    runtime->rehearsing = false;
    if (done)
        return TEPHRA_OK;
    result = runtime->heap.failures == failures ? TEPHRA_ERROR_INVALID : TEPHRA_ERROR_MEMORY;
    return tp_fail(runtime->context, result, "%s", runtime->message);
}
