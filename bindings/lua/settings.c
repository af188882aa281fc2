// Settings files: their XML as tables, and their import. The rules are in tephra.fx.settings.
#include "runtime.h"

#include "assets/image.h"
#include "assets/xml.h"

#include <tephra/script.h>

static const char IMPORTED[] = "tephra.imported"; // the registry's key for the latest import

// NOLINTNEXTLINE(misc-no-recursion): no deeper than TP_XML_MAX_DEPTH
static void push_node(lua_State *lua, const tp_xml_node *node)
{
    luaL_checkstack(lua, 2, NULL);
    lua_newtable(lua);
    tp_set_string(lua, "name", node->name);
    tp_set_number(lua, "line", node->line);
    lua_pushlstring(lua, node->text ? node->text : "", node->length);
    lua_setfield(lua, -2, "text");
    lua_pushboolean(lua, node->is_attribute);
    lua_setfield(lua, -2, "is_attribute");
    int index = 0;
    for (const tp_xml_node *child = node->first; child; child = child->next)
    {
        push_node(lua, child);
        lua_rawseti(lua, -2, ++index);
    }
}

static int push_tree(lua_State *lua)
{
    push_node(lua, *(const tp_xml_node **)lua_touserdata(lua, 1));
    return 1;
}

// native.xml(text, name): the root element, or nil and why not.
static int parse_xml(lua_State *lua)
{
    size_t size;
    const char *text = luaL_checklstring(lua, 1, &size), *name = luaL_checkstring(lua, 2);
    int push = tp_prepare_push(lua, push_tree);

    tp_arena arena = {.context = tp_runtime_of(lua)->context};
    const tp_xml_node *root = tp_xml_parse(&arena, name, text, size);
    bool parsed = root, pushed = parsed && tp_push_protected(lua, push, (void *)root);
    tp_arena_destroy(arena);
    if (!parsed)
        return tp_return_failure(lua);
    return pushed ? 1 : lua_error(lua);
}

// native.image_fault(bytes, name): why the image cannot be decoded, or nil.
static int image_fault(lua_State *lua)
{
    tp_context *context = tp_runtime_of(lua)->context;
    size_t size;
    const char *bytes = luaL_checklstring(lua, 1, &size);
    tp_image image;
    if (tp_image_decode(context, luaL_checkstring(lua, 2), bytes, size, &image) != TEPHRA_OK)
        return tp_return_failure(lua) - 1;
    tp_image_release(context, &image);
    return 0;
}

const luaL_Reg tp_settings_natives[] = {
    {"xml", parse_xml},
    {"image_fault", image_fault},
    {NULL, NULL},
};

typedef struct importing
{
    const char *path, *script;
} importing;

static int run_import(lua_State *lua)
{
    importing *job = lua_touserdata(lua, 1);
    tp_push_entry(lua, "import");
    lua_pushstring(lua, job->path);
    lua_call(lua, 1, 1);
    job->script = lua_tostring(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, IMPORTED);
    return 0;
}

const char *tephra_world_import_settings(tephra_world *world, const char *path)
{
    tp_context *context = tp_world_context(world);
    if (tp_world_check_idle(world, "tephra_world_import_settings") != TEPHRA_OK)
        return NULL;
    if (!path || !*path)
    {
        tp_fail(context, TEPHRA_ERROR_INVALID, "the path to import is empty");
        return NULL;
    }
    tp_runtime *runtime = tp_runtime_require(world);
    if (!runtime)
        return NULL;
    importing job = {path, NULL};
    uint64_t failures = runtime->heap.failures;
    runtime->failure = TEPHRA_ERROR_INVALID;
    bool done = tp_runtime_protect(runtime, run_import, &job);
    if (runtime->heap.failures != failures || runtime->failure == TEPHRA_ERROR_MEMORY)
        tp_fail(context, TEPHRA_ERROR_MEMORY, "%s: out of memory", path);
    else if (!done)
        tp_fail(context, runtime->failure, "%s", runtime->message);
    else
        return job.script;
    return NULL;
}
