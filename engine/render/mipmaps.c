#include "render/mipmaps.h"

#include <math.h>
#include <string.h>

_Static_assert(TEPHRA_MAX_TEXTURE_SIDE < 1 << TP_MAX_MIP_LEVELS, "a level for each halving");

enum
{
    LINEAR_STEPS = 16384, // five to the finest step of 8-bit sRGB
};

typedef struct srgb_tables
{
    float to_linear[256];
    uint8_t from_linear[LINEAR_STEPS + 1];
} srgb_tables;

static float srgb_to_linear(float value)
{
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static void fill_tables(srgb_tables *tables)
{
    int step = 0;
    for (int code = 0; code < 256; code++)
    {
        tables->to_linear[code] = srgb_to_linear((float)code / 255);
        float next_code_from = srgb_to_linear(((float)code + 0.5F) / 255) * LINEAR_STEPS;
        for (; step <= LINEAR_STEPS && (float)step < next_code_from; step++)
            tables->from_linear[step] = (uint8_t)code;
    }
}

static uint8_t encode(const srgb_tables *tables, float linear)
{
    return tables->from_linear[(size_t)(TP_MIN(linear, 1) * (2 * LINEAR_STEPS) + 1) / 2];
}

static void premultiply_level(const srgb_tables *tables, const tp_mip_level *level)
{
    uint8_t *end = level->pixels + (size_t)level->width * level->height * 4;
    for (uint8_t *pixel = level->pixels; pixel < end; pixel += 4)
        for (int c = 0; c < 3; c++)
            pixel[c] = encode(tables, tables->to_linear[pixel[c]] * (float)pixel[3] / 255);
}

// The source pixels, along one axis, that a pixel of the next level covers.
typedef struct footprint
{
    uint32_t count;
    float weights[3];
} footprint;

// An odd side has no pairs, so each pixel covers two and a bit, and nothing is dropped or shifted.
static footprint footprint_at(uint32_t index, uint32_t source_side)
{
    if (source_side == 1)
        return (footprint){1, {1}};
    if (source_side % 2 == 0)
        return (footprint){2, {0.5F, 0.5F}};
    uint32_t half = source_side / 2;
    float side = (float)source_side;
    return (footprint){
        3, {(float)(half - index) / side, (float)half / side, (float)(index + 1) / side}};
}

static void average(const srgb_tables *tables, const tp_mip_level *source, uint32_t x, uint32_t y,
                    uint8_t *result)
{
    footprint across = footprint_at(x, source->width);
    footprint down = footprint_at(y, source->height);
    float sum[4] = {0};
    for (size_t row = 0; row < down.count; row++)
    {
        const uint8_t *pixel =
            source->pixels + (((size_t)y * 2 + row) * source->width + (size_t)x * 2) * 4;
        for (size_t column = 0; column < across.count; column++, pixel += 4)
        {
            float weight = across.weights[column] * down.weights[row];
            for (int c = 0; c < 3; c++)
                sum[c] += tables->to_linear[pixel[c]] * weight;
            sum[3] += (float)pixel[3] * weight;
        }
    }
    for (int c = 0; c < 3; c++)
        result[c] = encode(tables, sum[c]);
    result[3] = (uint8_t)lrintf(sum[3]);
}

static void halve(const srgb_tables *tables, const tp_mip_level *source, const tp_mip_level *level)
{
    uint8_t *pixel = level->pixels;
    for (uint32_t y = 0; y < level->height; y++)
        for (uint32_t x = 0; x < level->width; x++, pixel += 4)
            average(tables, source, x, y, pixel);
}

static size_t level_bytes(const tp_mip_level *level)
{
    return (size_t)level->width * level->height * 4;
}

bool tp_mipmaps_build(tp_context *context, const tephra_image *image, bool premultiply,
                      tp_mipmaps *mipmaps)
{
    *mipmaps = (tp_mipmaps){0};
    tp_mip_level *levels = mipmaps->levels;
    for (uint32_t i = 0; TP_MAX(image->width, image->height) >> i > 0; i++)
    {
        levels[i].width = TP_MAX(image->width >> i, 1);
        levels[i].height = TP_MAX(image->height >> i, 1);
        mipmaps->bytes += level_bytes(&levels[i]);
        mipmaps->level_count++;
    }
    levels[0].pixels = tp_allocate(context, mipmaps->bytes);
    if (!levels[0].pixels)
        return false;

    srgb_tables tables;
    fill_tables(&tables);
    memcpy(levels[0].pixels, image->pixels, level_bytes(&levels[0]));
    if (premultiply)
        premultiply_level(&tables, &levels[0]);
    for (uint32_t i = 1; i < mipmaps->level_count; i++)
    {
        levels[i].pixels = levels[i - 1].pixels + level_bytes(&levels[i - 1]);
        halve(&tables, &levels[i - 1], &levels[i]);
    }
    return true;
}

void tp_mipmaps_release(tp_context *context, tp_mipmaps *mipmaps)
{
    tp_release(context, mipmaps->levels[0].pixels, mipmaps->bytes);
    *mipmaps = (tp_mipmaps){0};
}
