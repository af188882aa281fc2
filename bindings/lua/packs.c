// Mounting. Lua loads a pack into a tp_pack, and only a complete one reaches the world.
#include "runtime.h"

#include "base/arena.h"
#include "base/names.h"

#include <stdio.h>
#include <string.h>

// Something of the world's that a pack has a reference to.
typedef struct tp_holding
{
    struct tp_holding *next;
    tp_definition *definition;
    tephra_texture texture;
} tp_holding;

struct tp_pack
{
    tp_pack *next;
    tp_arena arena;
    tephra_pack_info info;
    tp_holding *holdings, **end;
};

static tp_pack *create_pack(tp_context *context, const char *path, bool trusted)
{
    tp_arena arena = {.context = context};
    tp_pack *pack = tp_arena_array(&arena, 1, sizeof *pack);
    const char *kept_path = pack ? tp_arena_string(&arena, path) : NULL;
    if (!kept_path)
    {
        tp_arena_destroy(arena);
        return NULL;
    }
    *pack = (tp_pack){
        .arena = arena, .info = {.path = kept_path, .trusted = trusted}, .end = &pack->holdings};
    return pack;
}

static void destroy_pack(tephra_world *world, tp_pack *pack)
{
    for (tp_holding *holding = pack->holdings; holding; holding = holding->next)
    {
        if (holding->texture.generation)
            tephra_texture_release(world, holding->texture);
        if (!holding->definition)
            continue;
        tp_world_uninstall(world, holding->definition);
        tp_world_release_definition(world, holding->definition);
    }
    tp_arena_destroy(pack->arena);
}

void tp_packs_destroy(tp_runtime *runtime)
{
    while (runtime->packs)
    {
        tp_pack *pack = runtime->packs;
        runtime->packs = pack->next;
        destroy_pack(runtime->world, pack);
    }
}

static tp_holding *add_holding(tp_pack *pack)
{
    tp_holding *holding = tp_arena_array(&pack->arena, 1, sizeof *holding);
    if (!holding)
        return NULL;
    *pack->end = holding;
    pack->end = &holding->next;
    return holding;
}

const tephra_effect_info *tp_pack_compile(tp_runtime *runtime, const tephra_effect_desc *desc)
{
    tp_holding *holding = add_holding(runtime->loading);
    if (!holding)
        return NULL;
    holding->definition = tp_world_compile(runtime->world, desc);
    return holding->definition ? tp_definition_info(holding->definition) : NULL;
}

tephra_texture tp_pack_decode_texture(tp_runtime *runtime, const char *name, const void *data,
                                      size_t size)
{
    tp_holding *holding = add_holding(runtime->loading);
    if (!holding)
        return (tephra_texture){0};
    holding->texture = tephra_texture_decode(runtime->world, name, data, size);
    return holding->texture;
}

// The link that points at the pack called `name`, or else the null one at the end of the list.
static tp_pack **find_pack(tp_runtime *runtime, const char *name)
{
    tp_pack **link = &runtime->packs;
    while (*link && strcmp((*link)->info.name, name) != 0)
        link = &(*link)->next;
    return link;
}

// native.mounted(name): the path of the pack with that name, or nil.
static int mounted_path(lua_State *lua)
{
    const tp_pack *pack = *find_pack(tp_runtime_of(lua), luaL_checkstring(lua, 1));
    lua_pushstring(lua, pack ? pack->info.path : NULL);
    return 1;
}

const luaL_Reg tp_pack_natives[] = {
    {"mounted", mounted_path},
    {NULL, NULL},
};

static int load_pack(lua_State *lua)
{
    tp_pack *pack = lua_touserdata(lua, 1);
    tp_push_entry(lua, "load");
    lua_pushstring(lua, pack->info.path);
    lua_pushboolean(lua, pack->info.trusted);
    lua_call(lua, 2, 2);
    pack->info.name = tp_arena_string(&pack->arena, lua_tostring(lua, -2));
    pack->info.version = tp_arena_string(&pack->arena, lua_tostring(lua, -1));
    return 0;
}

static void install_pack(tp_runtime *runtime, tp_pack *pack)
{
    // The pack may have been renamed since its path was last mounted.
    tp_pack **link = &runtime->packs;
    while (*link && strcmp((*link)->info.path, pack->info.path) != 0)
        link = &(*link)->next;
    if (!*link)
        link = find_pack(runtime, pack->info.name);
    tp_pack *replaced = *link;
    pack->next = replaced ? replaced->next : NULL;
    *link = pack;
    if (replaced)
        destroy_pack(runtime->world, replaced);

    for (tp_holding *holding = pack->holdings; holding; holding = holding->next)
        if (holding->definition)
            tp_world_install(runtime->world, holding->definition);
    tp_world_offer_default_pack(runtime->world, pack->info.name);
}

static tephra_result mount_pack(tp_runtime *runtime, const char *path, bool trusted)
{
    if (!path || !*path)
        return tp_fail(runtime->context, TEPHRA_ERROR_INVALID, "a path to mount is empty");
    tp_pack *pack = create_pack(runtime->context, path, trusted);
    if (!pack)
        return TEPHRA_ERROR_MEMORY;

    uint64_t failures = runtime->heap.failures;
    runtime->failure = TEPHRA_ERROR_INVALID;
    runtime->loading = pack;
    bool loaded = tp_runtime_protect(runtime, load_pack, pack);
    runtime->loading = NULL;
    runtime->loading_chunk = NULL;
    lua_sethook(runtime->thread, NULL, 0, 0);

    // A script can catch the error for a lack of memory, and go on with a part missing.
    tephra_result result = TEPHRA_OK;
    if (runtime->heap.failures != failures || runtime->failure == TEPHRA_ERROR_MEMORY ||
        (loaded && !(pack->info.name && pack->info.version)))
        result = tp_fail(runtime->context, TEPHRA_ERROR_MEMORY, "%s: out of memory", path);
    else if (!loaded)
        result = tp_fail(runtime->context, runtime->failure, "%s", runtime->message);

    if (result == TEPHRA_OK)
        install_pack(runtime, pack);
    else
        destroy_pack(runtime->world, pack);
    return result;
}

void tephra_mount_desc_init(tephra_mount_desc *desc, size_t size)
{
    const tephra_mount_desc defaults = {.trusted = false};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

static tephra_result check_ready(tephra_world *world, const char *call)
{
    const tp_runtime *runtime = tp_runtime_find(world);
    if (runtime && runtime->loading)
        return tp_fail(runtime->context, TEPHRA_ERROR_INVALID,
                       "%s cannot be called while a pack is loading", call);
    return tp_world_check_idle(world, call);
}

static tephra_result mount_packs(tp_runtime *runtime, const char *const *paths, uint32_t count,
                                 bool trusted)
{
    tp_context *context = runtime->context;
    tephra_result first = TEPHRA_OK;
    char faults[TP_MESSAGE_SIZE] = "";
    for (uint32_t i = 0; i < count; i++)
    {
        tephra_result result = mount_pack(runtime, paths[i], trusted);
        if (result == TEPHRA_OK)
            continue;
        if (first == TEPHRA_OK)
            first = result;
        tp_fail(context, first, "%s%s%s", faults, *faults ? "\n" : "", context->last_error);
        memcpy(faults, context->last_error, sizeof faults);
    }
    return first == TEPHRA_OK ? TEPHRA_OK : tp_fail(context, first, "%s", faults);
}

tephra_result tephra_world_mount(tephra_world *world, const char *const *paths, uint32_t count,
                                 const tephra_mount_desc *desc)
{
    tp_context *context = tp_world_context(world);
    tephra_mount_desc options = tephra_mount_desc_default();
    tephra_result result = check_ready(world, "tephra_world_mount");
    if (result == TEPHRA_OK)
        result = tp_read_desc(context, &options, sizeof options, desc, "tephra_mount_desc");
    if (result != TEPHRA_OK || count == 0)
        return result;
    if (!paths)
        return tp_fail(context, TEPHRA_ERROR_INVALID, "the list of paths to mount is null");
    tp_runtime *runtime = tp_runtime_require(world);
    return runtime ? mount_packs(runtime, paths, count, options.trusted) : context->last_result;
}

tephra_result tephra_world_unmount(tephra_world *world, const char *pack)
{
    tephra_result result = check_ready(world, "tephra_world_unmount");
    if (result != TEPHRA_OK)
        return result;
    const char *name = pack ? pack : "";
    tp_runtime *runtime = tp_runtime_find(world);
    tp_pack **link = runtime ? find_pack(runtime, name) : NULL;
    if (link && *link)
    {
        tp_pack *found = *link;
        *link = found->next;
        destroy_pack(world, found);
        return TEPHRA_OK;
    }
    tp_suggestion suggestion = {.typed = name};
    for (const tp_pack *other = runtime ? runtime->packs : NULL; other; other = other->next)
        tp_suggestion_offer(&suggestion, other->info.name);
    return tp_fail(tp_world_context(world), TEPHRA_ERROR_NOT_FOUND, "no pack \"%s\" is mounted%s",
                   name, tp_suggestion_text(&suggestion));
}

const tephra_pack_info *tephra_world_pack_at(tephra_world *world, uint32_t index)
{
    const tp_runtime *runtime = tp_runtime_find(world);
    const tp_pack *pack = runtime ? runtime->packs : NULL;
    for (; pack && index > 0; index--)
        pack = pack->next;
    return pack ? &pack->info : NULL;
}

static int check_scripts(lua_State *lua)
{
    tp_push_entry(lua, "check");
    lua_call(lua, 0, 0);
    return 0;
}

tephra_result tephra_world_check_scripts(tephra_world *world)
{
    tephra_result result = check_ready(world, "tephra_world_check_scripts");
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
