// A world's textures, as pixels in memory. Renderers mirror them by slot and revision.
#ifndef TEPHRA_ASSETS_TEXTURES_H
#define TEPHRA_ASSETS_TEXTURES_H

#include "assets/image.h"
#include "base/handles.h"

#include <tephra/draw.h>

typedef struct tp_texture
{
    tephra_image image;
    uint32_t references;
    bool held_by_creator;
    tp_image adopted;  // no pixels if they follow this record
    tp_context *owner; // of `adopted`
} tp_texture;

typedef struct tp_textures
{
    tp_context *context;
    tp_handles handles;
    uint32_t revisions;
    tp_texture *soft_dots[2];          ///< With straight alpha, and premultiplied.
    tp_texture *soft_lines[2], *white; ///< Null until they are asked for.
} tp_textures;

tephra_result tp_textures_init(tp_textures *textures, tp_context *context);
void tp_textures_destroy(tp_textures *textures);

/// Returns the null handle on failure.
tephra_texture tp_textures_add(tp_textures *textures, uint32_t width, uint32_t height,
                               const uint8_t *pixels);

/// The same without a copy: on success the texture takes `*image`, to release through `owner`.
tephra_texture tp_textures_adopt(tp_textures *textures, tp_image *image, tp_context *owner);

/// Drops the reference that tp_textures_add() gave; a second call does nothing.
void tp_textures_disown(tp_textures *textures, tephra_texture handle);

/// Adds a reference. The null handle gives the soft dot for `blend`, and a stale one null.
tp_texture *tp_textures_acquire(tp_textures *textures, tephra_texture handle, tephra_blend blend);
/// These two last as long as the textures do. Null if memory runs out.
const tephra_image *tp_textures_white(tp_textures *textures);
/// One texel wide: the middle column of the soft dot.
const tephra_image *tp_textures_soft_line(tp_textures *textures, tephra_blend blend);
/// Null for the null handle, or a stale one.
tp_texture *tp_textures_find(const tp_textures *textures, tephra_texture handle);
/// Frees every texture that came through `owner`, whoever holds it.
void tp_textures_evict(tp_textures *textures, const tp_context *owner);
void tp_textures_release(tp_textures *textures, tp_texture *texture);

#endif
