// The natives that make a pack's meshes, and the way back to the pack for their files. The rules
// are in tephra.fx.definitions.meshes.
#include "runtime.h"

#include "world/meshes.h"

typedef struct finder
{
    tp_runtime *runtime;
    tp_context *context; // which outlives the runtime, as the mesh may
    int id;
} finder;

typedef struct search
{
    int id;
    const char *path;
    tephra_mesh_file *file;
} search;

// Lua keeps the strings that it returns until it is next asked.
static int ask_pack(lua_State *lua)
{
    const search *self = lua_touserdata(lua, 1);
    tp_push_entry(lua, "locate_mesh_file");
    lua_pushinteger(lua, self->id);
    lua_pushstring(lua, self->path);
    lua_call(lua, 2, 1);
    self->file->path = tp_string_field(lua, "path");
    self->file->fault = tp_string_field(lua, "fault");
    lua_getfield(lua, -1, "bytes");
    self->file->bytes = lua_tolstring(lua, -1, &self->file->size);
    return 0;
}

static void locate(void *user, const char *path, tephra_mesh_file *file)
{
    const finder *self = user;
    if (!tp_runtime_protect(self->runtime, ask_pack, &(search){self->id, path, file}))
        *file = (tephra_mesh_file){.fault = self->runtime->message};
}

static void release_finder(void *user)
{
    tp_release(((finder *)user)->context, user, sizeof(finder));
}

static void read_material(lua_State *lua, void *item)
{
    double color[4] = {0};
    tp_numbers_field(lua, "color", color);
    *(tephra_mesh_material *)item = (tephra_mesh_material){
        .name = tp_string_field(lua, "name"),
        .color = {(float)color[0], (float)color[1], (float)color[2], (float)color[3]},
        .texture = tp_texture_field(lua, "texture"),
        .blend = color[3] < 1 ? TEPHRA_BLEND_ALPHA : TEPHRA_BLEND_OPAQUE};
}

static tephra_mesh open_file(lua_State *lua, tp_runtime *runtime)
{
    tephra_mesh_desc desc = tephra_mesh_desc_default();
    desc.path = tp_string_field(lua, "path");
    desc.source = tp_string_field(lua, "source");
    desc.locate = locate;
    desc.on_release = release_finder;
    const finder found = {runtime, runtime->context, (int)tp_number_field(lua, "id", 0)};
    desc.user = tp_allocate(runtime->context, sizeof found);
    if (!desc.user)
        return (tephra_mesh){0};
    *(finder *)desc.user = found;
    tephra_mesh mesh = tephra_mesh_open(runtime->world, &desc);
    if (!mesh.generation)
        release_finder(desc.user);
    return mesh;
}

static tephra_mesh make_box(lua_State *lua, tp_runtime *runtime)
{
    tephra_mesh_material material = {0};
    tephra_vec3 size = {0};
    tp_read_field(lua, "material", &material, read_material);
    tp_vec3_field(lua, "size", &size);
    return tephra_mesh_box(runtime->world, size, material.name ? &material : NULL);
}

static tephra_mesh cut(lua_State *lua, tp_runtime *runtime)
{
    tephra_mesh_material material = {0};
    tephra_fracture_desc desc = tephra_fracture_desc_default();
    tp_read_field(lua, "material", &material, read_material);
    desc.inside = material.name ? &material : NULL;
    desc.source = tp_string_field(lua, "source");
    desc.pieces = (uint32_t)tp_number_field(lua, "pieces", desc.pieces);
    desc.seed = (uint64_t)(int64_t)tp_number_field(lua, "seed", (double)desc.seed);
    desc.uv_scale = (float)tp_number_field(lua, "uv_scale", desc.uv_scale);
    return tephra_mesh_fracture(runtime->world, tp_mesh_field(lua, "whole"), &desc);
}

// native.make_mesh(recipe): the two halves of a handle, or nil and why not.
static int make_mesh(lua_State *lua)
{
    static const char *const forms[] = {"file", "box", "voronoi", NULL};
    static tephra_mesh (*const makers[])(lua_State *, tp_runtime *) = {open_file, make_box, cut};
    lua_settop(lua, 1);
    tephra_mesh mesh = makers[tp_choice_field(lua, "form", forms)](lua, tp_runtime_of(lua));
    if (!mesh.generation)
        return tp_return_failure(lua);
    if (tp_boolean_field(lua, "confined"))
        tp_world_confine_mesh(tp_runtime_of(lua)->world, mesh);
    lua_pushnumber(lua, mesh.index);
    lua_pushnumber(lua, mesh.generation);
    return 2;
}

// native.try_mesh(mesh): loads it now. True, or nil and why not.
static int try_mesh(lua_State *lua)
{
    lua_settop(lua, 1);
    if (tp_world_try_mesh(tp_runtime_of(lua)->world, tp_mesh_field(lua, "handle")) != TEPHRA_OK)
        return tp_return_failure(lua);
    lua_pushboolean(lua, true);
    return 1;
}

// native.release_mesh(mesh)
static int release_mesh(lua_State *lua)
{
    lua_settop(lua, 1);
    tephra_mesh_release(tp_runtime_of(lua)->world, tp_mesh_field(lua, "handle"));
    return 0;
}

const luaL_Reg tp_mesh_natives[] = {
    {"make_mesh", make_mesh},
    {"try_mesh", try_mesh},
    {"release_mesh", release_mesh},
    {NULL, NULL},
};
