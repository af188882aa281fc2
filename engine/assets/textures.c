#include "assets/textures.h"

#include <math.h>
#include <string.h>

enum
{
    DOT_SIDE = 64,
};

static size_t texture_size(uint32_t width, uint32_t height)
{
    return sizeof(tp_texture) + (size_t)width * height * 4;
}

// The pixels follow the record, and are left for the caller to write.
static tp_texture *add(tp_textures *textures, uint32_t width, uint32_t height)
{
    tp_texture *texture = tp_allocate(textures->context, texture_size(width, height));
    if (!texture)
        return NULL;
    tp_handle handle = tp_handles_add(&textures->handles, textures->context, texture);
    if (handle.generation == 0)
    {
        tp_release(textures->context, texture, texture_size(width, height));
        return NULL;
    }
    *texture = (tp_texture){
        .image = {handle.index, ++textures->revisions, width, height, (uint8_t *)(texture + 1)},
        .references = 1,
    };
    return texture;
}

static uint8_t srgb_byte(float linear)
{
    float curve = 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
    return (uint8_t)lroundf(255 * (linear <= 0.0031308F ? 12.92F * linear : curve));
}

// White, solid at the centre and clear at the rim, with no visible edge at either.
static void paint_soft_dot(uint8_t *pixel, bool premultiplied)
{
    for (int y = 0; y < DOT_SIDE; y++)
        for (int x = 0; x < DOT_SIDE; x++, pixel += 4)
        {
            float centre = (DOT_SIDE - 1) / 2.0F;
            float distance = hypotf((float)x - centre, (float)y - centre) / centre;
            float inside = fmaxf(1 - distance * distance, 0);
            float alpha = inside * inside;
            memset(pixel, premultiplied ? srgb_byte(alpha) : 255, 3);
            pixel[3] = (uint8_t)lroundf(255 * alpha);
        }
}

tephra_result tp_textures_init(tp_textures *textures, tp_context *context)
{
    *textures = (tp_textures){.context = context};
    for (int premultiplied = 0; premultiplied < 2; premultiplied++)
    {
        tp_texture *dot = textures->soft_dots[premultiplied] = add(textures, DOT_SIDE, DOT_SIDE);
        if (!dot)
            return TEPHRA_ERROR_MEMORY;
        paint_soft_dot((uint8_t *)(dot + 1), premultiplied);
    }
    return TEPHRA_OK;
}

const tephra_image *tp_textures_white(tp_textures *textures)
{
    if (!textures->white && (textures->white = add(textures, 1, 1)) != NULL)
        memset(textures->white + 1, 255, 4);
    return textures->white ? &textures->white->image : NULL;
}

const tephra_image *tp_textures_soft_line(tp_textures *textures, tephra_blend blend)
{
    bool premultiplied = blend == TEPHRA_BLEND_PREMULTIPLIED;
    tp_texture **line = &textures->soft_lines[premultiplied];
    const uint8_t *dot = textures->soft_dots[premultiplied]->image.pixels;
    if (!*line && (*line = add(textures, 1, DOT_SIDE)) != NULL)
        for (size_t y = 0; y < DOT_SIDE; y++)
            memcpy((uint8_t *)(*line + 1) + 4 * y, dot + 4 * (y * DOT_SIDE + DOT_SIDE / 2), 4);
    return *line ? &(*line)->image : NULL;
}

static void discard(tp_textures *textures, tp_texture *texture)
{
    tp_handles_remove(&textures->handles, texture->image.slot);
    uint32_t rows_within = texture->owner ? 0 : texture->image.height;
    tp_image_release(texture->owner, &texture->adopted);
    tp_release(textures->context, texture, texture_size(texture->image.width, rows_within));
}

void tp_textures_evict(tp_textures *textures, const tp_context *owner)
{
    for (uint32_t slot = 0; slot < textures->handles.count; slot++)
    {
        tp_texture *texture = textures->handles.slots[slot].object;
        if (texture && texture->owner == owner)
            discard(textures, texture);
    }
}

void tp_textures_destroy(tp_textures *textures)
{
    for (uint32_t slot = 0; slot < textures->handles.count; slot++)
        if (textures->handles.slots[slot].object)
            discard(textures, textures->handles.slots[slot].object);
    tp_handles_destroy(&textures->handles, textures->context);
}

static tephra_texture hand_out(const tp_textures *textures, tp_texture *texture)
{
    texture->held_by_creator = true;
    uint32_t slot = texture->image.slot;
    return (tephra_texture){slot, textures->handles.slots[slot].generation};
}

tephra_texture tp_textures_add(tp_textures *textures, uint32_t width, uint32_t height,
                               const uint8_t *pixels)
{
    if (!pixels || TP_MIN(width, height) == 0 || TP_MAX(width, height) > TEPHRA_MAX_TEXTURE_SIDE)
    {
        tp_fail(textures->context, TEPHRA_ERROR_INVALID,
                "a texture needs pixels and sides of 1 to %d, not %u by %u",
                TEPHRA_MAX_TEXTURE_SIDE, width, height);
        return (tephra_texture){0};
    }
    tp_texture *texture = add(textures, width, height);
    if (!texture)
        return (tephra_texture){0};
    memcpy(texture + 1, pixels, (size_t)width * height * 4);
    return hand_out(textures, texture);
}

tephra_texture tp_textures_adopt(tp_textures *textures, tp_image *image, tp_context *owner)
{
    tp_texture *texture = add(textures, image->width, 0);
    if (!texture)
        return (tephra_texture){0};
    texture->image.height = image->height;
    texture->image.pixels = image->pixels;
    texture->adopted = *image;
    texture->owner = owner;
    *image = (tp_image){0};
    return hand_out(textures, texture);
}

tp_texture *tp_textures_find(const tp_textures *textures, tephra_texture handle)
{
    return tp_handles_get(&textures->handles, handle.index, handle.generation);
}

void tp_textures_disown(tp_textures *textures, tephra_texture handle)
{
    tp_texture *texture = tp_textures_find(textures, handle);
    if (!texture || !texture->held_by_creator)
        return;
    texture->held_by_creator = false;
    tp_textures_release(textures, texture);
}

tp_texture *tp_textures_acquire(tp_textures *textures, tephra_texture handle, tephra_blend blend)
{
    tp_texture *texture = textures->soft_dots[blend == TEPHRA_BLEND_PREMULTIPLIED];
    if (handle.generation != 0)
        texture = tp_textures_find(textures, handle);
    if (texture)
        texture->references++;
    return texture;
}

void tp_textures_release(tp_textures *textures, tp_texture *texture)
{
    if (texture && --texture->references == 0)
        discard(textures, texture);
}
