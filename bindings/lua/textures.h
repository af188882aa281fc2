// The images that packs have decoded, so that a reload decodes only those that changed.
#ifndef TEPHRA_LUA_TEXTURES_H
#define TEPHRA_LUA_TEXTURES_H

#include "world/internal.h"

typedef struct tp_runtime tp_runtime;

/// Starts zeroed.
typedef struct tp_pack_textures
{
    struct tp_decoded *items;
    size_t count, capacity;
} tp_pack_textures;

/// Decodes an image, unless a pack holds one from the same file and bytes. The null handle on
/// failure.
tephra_texture tp_pack_decode_texture(tp_runtime *runtime, const char *name, const void *data,
                                      size_t size);

/// The textures themselves go with the world.
void tp_pack_textures_destroy(tp_pack_textures *textures, tp_context *context);

#endif
