#include "runtime.h"

#include "base/files.h"

#include <string.h>

typedef struct tp_decoded
{
    uint64_t path, digest; // of the file's name and of its bytes
    tephra_texture texture;
} tp_decoded;

tephra_texture tp_pack_decode_texture(tp_runtime *runtime, const char *name, const void *data,
                                      size_t size)
{
    tp_pack_textures *held = &runtime->textures;
    uint64_t digest = tp_digest(data, size), path = tp_digest(name, strlen(name));
    for (size_t i = 0; i < held->count; i++)
        if (held->items[i].digest == digest && held->items[i].path == path)
            return held->items[i].texture;
    if (!tp_reserve(runtime->context, &held->items, &held->capacity, held->count + 1,
                    sizeof(tp_decoded)))
        return (tephra_texture){0};
    tephra_texture texture = tephra_texture_decode(runtime->world, name, data, size);
    if (texture.generation)
        held->items[held->count++] = (tp_decoded){path, digest, texture};
    return texture;
}

// native.texture_bytes(index, generation)
static int texture_bytes(lua_State *lua)
{
    tephra_texture texture = {(uint32_t)luaL_checknumber(lua, 1),
                              (uint32_t)luaL_checknumber(lua, 2)};
    lua_pushnumber(lua, (double)tp_world_texture_bytes(tp_runtime_of(lua)->world, texture));
    return 1;
}

// native.keep_textures(set): lets go of all but those whose handles' indices are in the set.
static int keep_textures(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    tp_pack_textures *held = &runtime->textures;
    for (size_t i = held->count; i-- > 0; lua_pop(lua, 1))
    {
        lua_rawgeti(lua, 1, (int)held->items[i].texture.index);
        if (lua_toboolean(lua, -1))
            continue;
        tephra_texture_release(runtime->world, held->items[i].texture);
        held->items[i] = held->items[--held->count];
    }
    return 0;
}

const luaL_Reg tp_texture_natives[] = {
    {"keep_textures", keep_textures},
    {"texture_bytes", texture_bytes},
    {NULL, NULL},
};

void tp_pack_textures_destroy(tp_pack_textures *textures, tp_context *context)
{
    tp_release(context, textures->items, textures->capacity * sizeof(tp_decoded));
}
