// The readers that lie in Lua, or lead into it: settings, manifests, payloads, the rewriter,
// patterns and zips.
#include "fuzz.h"

#include "runtime.h"

#include <tephra/script.h>

#include <stdio.h>
#include <stdlib.h>

static const char CHECKER[] = "fuzz.checker"; // in the registry

static void start_lua(rig *self)
{
    assert_non_null(tp_runtime_require(self->world));
}

// The script that has the target's name returns a function. That takes an input, returns why it
// was refused if it was, and raises an error if a promise is broken.
static void load_checker(rig *self)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/%s.lua", FUZZ_FOLDER, self->target->name);
    start_lua(self);
    lua_State *lua = tp_runtime_find(self->world)->state;
    if (luaL_dofile(lua, path))
        fail_msg("%s", lua_tostring(lua, -1));
    lua_setfield(lua, LUA_REGISTRYINDEX, CHECKER);
}

static bool feed_checker(rig *self, span input)
{
    lua_State *lua = tp_runtime_find(self->world)->state;
    lua_getfield(lua, LUA_REGISTRYINDEX, CHECKER);
    lua_pushlstring(lua, (const char *)input.data, input.size);
    if (lua_pcall(lua, 1, 1, 0) != LUA_OK)
        fail_msg("%s", lua_tostring(lua, -1));
    bool taken = lua_isnil(lua, -1);
    if (!taken)
        check_message(lua_tostring(lua, -1), "fuzz");
    lua_pop(lua, 1);
    return taken;
}

// Returns the bounds of what the pack's effect has become after two steps.
static tephra_bounds play_pack(rig *self, const char *path)
{
    tephra_world *world = self->world;
    if (tephra_world_mount(world, &path, 1, NULL) != TEPHRA_OK)
        fail_msg("%s", tephra_world_last_error(world));
    tephra_play_desc desc = tephra_play_desc_default();
    desc.seeded = true;
    tephra_effect effect = tephra_world_play(world, "fuzz:fuzz", &desc);
    assert_int_not_equal(effect.generation, 0);
    run_for(world, 0.125, 0.0625);
    tephra_bounds bounds = {0};
    tephra_world_bounds(world, &bounds);
    tephra_effect_kill(world, effect);
    assert_ok(tephra_world_unmount(world, path));
    const char *error = tephra_world_poll_log(world, TEPHRA_LOG_ERROR);
    if (error)
        fail_msg("%s", error);
    return bounds;
}

static bool feed_settings(rig *self, span input)
{
    shelf_put(&self->shelf, "fuzz.xml", input.data, input.size);
    shelf_put(&self->shelf, "puff.tga", TWO_PIXELS, sizeof TWO_PIXELS - 1);
    const char *script = tephra_world_import_settings(self->world, "fuzz.xml");
    if (!script)
        check_message(tephra_world_last_error(self->world), "fuzz.xml:");
    const char *max = script ? strstr(script, "  max = ") : NULL;
    if (max && self->thorough && strtol(max + strlen("  max = "), NULL, 10) <= 1000)
    {
        shelf_put_text(&self->shelf, "fuzz.lua", script);
        tephra_bounds direct = play_pack(self, "fuzz.xml"), imported = play_pack(self, "fuzz.lua");
        assert_memory_equal(&direct, &imported, sizeof direct);
    }
    assert_int_equal(check_reports(self->world, "fuzz.xml:"), 0);
    return script != NULL;
}

// Each component of each field must give back the number that it was given.
static void use_fields(rig *self, const char *payload, const tephra_module_info *module)
{
    static const char SCRIPT[] =
        "local fx, fields = require('tephra'), { %s }\n"
        "local function visit(own, use)\n"
        "  for index, field in ipairs(fields) do\n"
        "    if field[2] == 1 then use(own, field[1], 4 * index) end\n"
        "    for axis = 1, field[2] == 1 and 0 or field[2] do\n"
        "      use(own[field[1]], ({ 'x', 'y', 'z', 'w' })[axis], 4 * index + axis - 1)\n"
        "    end\n"
        "  end\n"
        "end\n"
        "local module = fx.module { name = 'fields', payload = '%s',\n"
        "  spawn = function(_, own) visit(own, function(t, k, n) t[k] = n end) end,\n"
        "  update = function(_, own) visit(own, function(t, k, n) assert(t[k] == n) end) end }\n"
        "fx.effect { name = 'fuzz', emitters = {\n"
        "  fx.emitter { rate = 20, max = 4, modules = { module {} } } } }\n";
    char fields[8192] = "", script[20000];
    for (size_t i = 0, at = 0; i < module->field_count; i++)
        at += (size_t)snprintf(fields + at, sizeof fields - at, "{ '%s', %u }, ",
                               module->fields[i].name,
                               tephra_type_components(module->fields[i].type));
    snprintf(script, sizeof script, SCRIPT, fields, payload);
    shelf_put_text(&self->shelf, "fuzz.lua", script);
    play_pack(self, "fuzz.lua");
    check_reports(self->world, "fuzz.lua:");
}

static const tephra_module_info *declare(tephra_world *world, const char *name, const char *payload)
{
    recipe effect;
    recipe_init(&effect, name);
    effect.effect.source = "fuzz.c:1";
    recipe_add_custom(&effect, "fields", payload, NULL);
    if (tephra_world_define_effect(world, &effect.effect) != TEPHRA_OK)
        return NULL;
    return tephra_world_find_effect(world, name)->emitters[0]->modules[0];
}

// Writes the fields as the plainest declaration, and checks that they tile their columns.
static void spell_fields(const tephra_module_info *module, char *text, size_t size)
{
    uint32_t columns = 0;
    *text = '\0';
    for (size_t i = 0, at = 0; i < module->field_count; i++)
    {
        const tephra_field *field = &module->fields[i];
        assert_int_equal(field->column, module->column + columns);
        columns += tephra_type_components(field->type);
        at += (size_t)snprintf(text + at, size - at, "%s %s;", tephra_type_name(field->type),
                               field->name);
    }
    assert_int_equal(columns, module->column_count);
    assert_true(4 * columns <= TEPHRA_MAX_PAYLOAD);
}

static bool feed_payload(rig *self, span input)
{
    char *payload = span_copy(input), plain[8192], again[8192];
    const tephra_effect_info *before = tephra_world_find_effect(self->world, "c:given");
    const tephra_module_info *module = declare(self->world, "c:given", payload);
    free(payload);
    if (!module)
    {
        check_message(tephra_world_last_error(self->world), "fuzz.c:1: ");
        assert_ptr_equal(tephra_world_find_effect(self->world, "c:given"), before);
        return false;
    }
    spell_fields(module, plain, sizeof plain);
    module = declare(self->world, "c:plain", plain);
    assert_non_null(module);
    spell_fields(module, again, sizeof again);
    assert_string_equal(again, plain);
    if (self->thorough)
        use_fields(self, plain, module);
    return true;
}

static bool feed_zip(rig *self, span input)
{
    shelf_put(&self->shelf, "fuzz.zip", input.data, input.size);
    return feed_checker(self, input);
}

const fuzz_target fuzz_settings = {"settings", .prepare = start_lua, .feed = feed_settings};
const fuzz_target fuzz_payload = {"payload", .prepare = start_lua, .feed = feed_payload};
const fuzz_target fuzz_manifest = {"manifest", .prepare = load_checker, .feed = feed_checker};
const fuzz_target fuzz_rewriter = {"rewriter", .prepare = load_checker, .feed = feed_checker};
const fuzz_target fuzz_patterns = {"patterns", .prepare = load_checker, .feed = feed_checker};
const fuzz_target fuzz_zip = {"zip", .prepare = load_checker, .feed = feed_zip};
