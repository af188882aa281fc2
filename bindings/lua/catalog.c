#include "runtime.h"

static const tp_catalog_kind *const kinds[] = {
    &tp_effect_kind,
    &tp_destructible_kind,
    &tp_scene_kind,
};

tp_script_definition *tp_new_script_definition(lua_State *lua, const tp_catalog_kind *kind)
{
    int id = (int)tp_number_field(lua, "id", 0);
    tp_script_definition *user = lua_newuserdata(lua, sizeof *user);
    *user = (tp_script_definition){.runtime = tp_runtime_of(lua), .kind = kind, .id = id};
    lua_setfield(lua, -2, "user");
    return user;
}

static int forget_definition(lua_State *lua)
{
    int id = ((const tp_script_definition *)lua_touserdata(lua, 1))->id;
    tp_push_entry(lua, "release");
    lua_pushinteger(lua, id);
    lua_call(lua, 1, 0);
    return 0;
}

// If memory is too short even for this, the definition's record stays until the world goes.
void tp_script_on_release(void *user)
{
    tp_script_definition *self = user;
    self->definition = NULL;
    tp_runtime_protect(self->runtime, forget_definition, self);
}

static void release_definition(const tp_script_definition *user)
{
    user->kind->release(user->runtime->world, user->definition);
}

bool tp_pack_hold(tp_script_definition *user, void *definition)
{
    tp_holdings *held = &user->runtime->held;
    user->definition = definition;
    if (!definition)
        return false;
    if (!tp_reserve(user->runtime->context, (void *)&held->drafts, &held->draft_capacity,
                    held->draft_count + 1, sizeof(tp_script_definition *)))
    {
        release_definition(user);
        return false;
    }
    held->drafts[held->draft_count++] = user;
    return true;
}

void tp_catalog_drop_drafts(tp_runtime *runtime)
{
    tp_holdings *held = &runtime->held;
    while (held->draft_count > 0)
        release_definition(held->drafts[--held->draft_count]);
}

static void read_definition(lua_State *lua, void *item)
{
    lua_getfield(lua, -1, "user");
    *(tp_script_definition **)item = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
}

static void read_pack(lua_State *lua, void *item)
{
    *(tephra_pack_info *)item =
        (tephra_pack_info){tp_string_field(lua, "name"), tp_string_field(lua, "version"),
                           tp_string_field(lua, "path"), tp_boolean_field(lua, "trusted")};
}

static void read_patch(lua_State *lua, void *item)
{
    *(tephra_patch_info *)item =
        (tephra_patch_info){tp_string_field(lua, "kind"), tp_string_field(lua, "target"),
                            tp_string_field(lua, "pack"), tp_string_field(lua, "source")};
}

// Takes the table on top of the stack, which is also TP_SCRATCH and so keeps the arrays.
static tp_catalog *read_catalog(lua_State *lua)
{
    tp_catalog *self = tp_new_array(lua, TP_SCRATCH, 1, sizeof *self);
    self->definitions =
        (tp_script_definition **)tp_read_list(lua, "definitions", &self->definition_count,
                                              sizeof(tp_script_definition *), read_definition);
    self->packs = tp_read_list(lua, "packs", &self->pack_count, sizeof *self->packs, read_pack);
    self->patches =
        tp_read_list(lua, "patches", &self->patch_count, sizeof *self->patches, read_patch);
    self->chains = tp_read_list(lua, "chains", &(uint32_t){0}, sizeof(tp_chain), tp_read_chain);
    self->anchor = luaL_ref(lua, LUA_REGISTRYINDEX);
    for (uint32_t i = 0; i < self->definition_count; i++)
        self->definitions[i]->kind->retain(self->definitions[i]->definition);
    return self;
}

void tp_catalog_release(tp_runtime *runtime, tp_catalog *catalog)
{
    if (!catalog)
        return;
    for (uint32_t i = 0; i < catalog->definition_count; i++)
        release_definition(catalog->definitions[i]);
    luaL_unref(runtime->thread, LUA_REGISTRYINDEX, catalog->anchor);
}

// All go out and come in again, so that the world lists them in load order.
static void swap(tephra_world *world, const tp_catalog *out, const tp_catalog *in)
{
    for (uint32_t i = 0; out && i < out->definition_count; i++)
        out->definitions[i]->kind->uninstall(world, out->definitions[i]->definition);
    for (uint32_t i = 0; in && i < in->definition_count; i++)
        in->definitions[i]->kind->install(world, in->definitions[i]->definition);
}

static void follow(tephra_world *world)
{
    for (size_t i = 0; i < TP_COUNT_OF(kinds); i++)
        if (kinds[i]->follow)
            kinds[i]->follow(world);
}

// native.install(catalog, on_trial): true, or nil and why nothing has changed.
static int install(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    tp_holdings *held = &runtime->held;
    bool on_trial = lua_toboolean(lua, 2);
    // A script can catch the error for a lack of memory, and go on with a part missing.
    if (tp_change_is_starved(runtime))
        return luaL_error(lua, "not enough memory");
    lua_settop(lua, 1);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 1);
    tp_catalog *next = read_catalog(lua), *old = held->current;

    swap(runtime->world, old, next);
    if (tp_world_migrate(runtime->world, on_trial) != TEPHRA_OK)
    {
        swap(runtime->world, next, old);
        tp_catalog_release(runtime, next);
        return tp_return_failure(lua);
    }
    held->current = next;
    runtime->installed = true;
    follow(runtime->world);
    if (on_trial && !held->proven)
        held->proven = old;
    else
        tp_catalog_release(runtime, old);
    if (!on_trial)
        tp_catalog_release(runtime, tp_catalog_end_trial(runtime, true));
    lua_pushboolean(lua, true);
    return 1;
}

tp_catalog *tp_catalog_end_trial(tp_runtime *runtime, bool passed)
{
    tp_holdings *held = &runtime->held;
    tp_catalog *loser = held->proven;
    held->proven = NULL;
    if (passed || !loser)
        return loser;
    swap(runtime->world, held->current, loser);
    tp_catalog *failed = held->current;
    held->current = loser;
    follow(runtime->world);
    return failed;
}

void tp_push_state(lua_State *lua, const tp_catalog *catalog)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, catalog->anchor);
    lua_getfield(lua, -1, "state");
    lua_remove(lua, -2);
}

// native.states(): the `state` of the current catalog, and of the proven one, if there are any.
static int push_states(lua_State *lua)
{
    const tp_holdings *held = &tp_runtime_of(lua)->held;
    lua_settop(lua, 0);
    if (held->current)
        tp_push_state(lua, held->current);
    if (held->proven)
        tp_push_state(lua, held->proven);
    return lua_gettop(lua);
}

// native.is_held(user): whether the engine still has that definition.
static int is_held(lua_State *lua)
{
    lua_pushboolean(lua,
                    ((const tp_script_definition *)lua_touserdata(lua, 1))->definition != NULL);
    return 1;
}

// native.set_faults(list)
static int set_faults(lua_State *lua)
{
    tp_holdings *held = &tp_runtime_of(lua)->held;
    lua_settop(lua, 1);
    if (held->faults)
        lua_rawseti(lua, LUA_REGISTRYINDEX, held->faults);
    else
        held->faults = luaL_ref(lua, LUA_REGISTRYINDEX);
    return 0;
}

const luaL_Reg tp_catalog_natives[] = {
    {"install", install}, {"states", push_states}, {"is_held", is_held}, {"set_faults", set_faults},
    {NULL, NULL},
};

void tp_catalog_destroy(tp_runtime *runtime)
{
    tp_holdings *held = &runtime->held;
    tp_catalog_release(runtime, held->current);
    tp_catalog_release(runtime, held->proven);
    tp_release(runtime->context, (void *)held->drafts,
               held->draft_capacity * sizeof(tp_script_definition *));
}

static const tp_catalog *current_catalog(tephra_world *world)
{
    const tp_runtime *runtime = tp_runtime_find(world);
    return runtime ? runtime->held.current : NULL;
}

const tephra_pack_info *tephra_world_pack_at(tephra_world *world, uint32_t index)
{
    const tp_catalog *catalog = current_catalog(world);
    return catalog && index < catalog->pack_count ? &catalog->packs[index] : NULL;
}

const tephra_patch_info *tephra_world_patch_at(tephra_world *world, uint32_t index)
{
    const tp_catalog *catalog = current_catalog(world);
    return catalog && index < catalog->patch_count ? &catalog->patches[index] : NULL;
}

const char *tephra_world_pack_error_at(tephra_world *world, uint32_t index)
{
    const tp_runtime *runtime = tp_runtime_find(world);
    if (!runtime || !runtime->held.faults || index >= INT32_MAX)
        return NULL;
    lua_State *lua = runtime->thread;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, runtime->held.faults);
    lua_rawgeti(lua, -1, (int)index + 1);
    const char *message = lua_tostring(lua, -1);
    lua_pop(lua, 2);
    return message;
}
