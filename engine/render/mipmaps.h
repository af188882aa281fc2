// Prepares a texture's pixels for filtering, the same way for every back end.
#ifndef TEPHRA_RENDER_MIPMAPS_H
#define TEPHRA_RENDER_MIPMAPS_H

#include "base/context.h"

#include <tephra/draw.h>

enum
{
    TP_MAX_MIP_LEVELS = 14,
};

/// sRGB bytes of colour that was premultiplied in linear light, with linear alpha.
typedef struct tp_mip_level
{
    uint32_t width, height;
    uint8_t *pixels;
} tp_mip_level;

typedef struct tp_mipmaps
{
    uint32_t level_count;
    tp_mip_level levels[TP_MAX_MIP_LEVELS];
    size_t bytes;
} tp_mipmaps;

/// Makes every level down to 1 by 1. Premultiplying keeps the colour of clear pixels from bleeding
/// into their neighbours; turn `premultiply` off for an image that already is.
bool tp_mipmaps_build(tp_context *context, const tephra_image *image, bool premultiply,
                      tp_mipmaps *mipmaps);

void tp_mipmaps_release(tp_context *context, tp_mipmaps *mipmaps);

#endif
