#include "render/styles.h"

#include <math.h>

enum
{
    // Where the texels of a mipmap straddle cells, a margin is left unread. In a cell of fewer
    // texels than this it would eat into the picture.
    LEAST_RAGGED_CELL = 16,
};

// Window depth d is at (a * d + b) / (c * d + e) along the view, so two depths lie
// |d1 - d0| / |(c * d0 + e) * (c * d1 + e)| apart, once c and e are scaled to make |ae - bc| 1.
static void describe_depth(tp_style_block *block, const tephra_view *view, float softness)
{
    const float *lens = view->projection;
    bool from_zero = view->clip_depth == TEPHRA_CLIP_ZERO_TO_ONE;
    double slope = from_zero ? 1 : 2, lowest = from_zero ? 0 : -1;
    double determinant = fabs((double)lens[10] * lens[15] - (double)lens[11] * lens[14]) * slope;
    if (!view->scene_depth || determinant == 0)
        return;
    block->softness = softness;
    block->depth_terms[0] = (float)(slope * lens[11] / sqrt(determinant));
    block->depth_terms[1] = (float)((lowest * lens[11] - lens[10]) / sqrt(determinant));
}

static void describe_cells(tp_style_block *block, const tephra_style *style,
                           const tephra_image *image)
{
    int exact = -1, last = 0;
    while (image->width % (style->columns << (exact + 1)) == 0 &&
           image->height % (style->rows << (exact + 1)) == 0)
        exact++;
    uint32_t side = TP_MIN(image->width / style->columns, image->height / style->rows);
    while (side >> (last + 1) >= LEAST_RAGGED_CELL)
        last++;
    block->grid[0] = (float)style->columns;
    block->grid[1] = (float)style->rows;
    block->texels[0] = (float)image->width;
    block->texels[1] = (float)image->height;
    block->frames = (float)style->frames;
    block->exact_level = (float)exact;
    block->last_level = (float)TP_MAX(exact, last);
}

tp_style_block tp_style_block_of(const tephra_material *material, const tephra_view *view)
{
    const tephra_style *style = material->style;
    tp_style_block block = {.tint = style->tint, .hue = style->hue * (6 / 6.283185307F)};
    describe_depth(&block, view, style->softness);
    describe_cells(&block, style, material->image);
    return block;
}

tp_shading tp_shading_of(tephra_vertex_layout layout, const tephra_material *material,
                         const tp_surface_block *surface)
{
    const tephra_style *style = material->style;
    bool plain = surface->cutout == 0 && surface->depth_sign == 0 && surface->encode_srgb == 0;
    tp_shading shading = !style ? (plain ? TP_SHADING_PLAIN : TP_SHADING_FULL)
                         : style->columns * style->rows > 1 ? TP_SHADING_FLIPBOOK
                                                            : TP_SHADING_STYLED;
    while (!tp_layouts[layout].fragment_shaders[shading])
        shading = shading == TP_SHADING_PLAIN ? TP_SHADING_FULL : shading - 1;
    return shading;
}
