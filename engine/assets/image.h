// Decodes image files.
#ifndef TEPHRA_ASSETS_IMAGE_H
#define TEPHRA_ASSETS_IMAGE_H

#include "base/context.h"

/// RGBA bytes, top row first.
typedef struct tp_image
{
    uint32_t width, height;
    uint8_t *pixels;
} tp_image;

/// Reads a PNG, JPEG, TGA or BMP file's bytes. `name` starts the message of a failure.
tephra_result tp_image_decode(tp_context *context, const char *name, const void *bytes, size_t size,
                              tp_image *image);

void tp_image_release(tp_context *context, tp_image *image);

#endif
