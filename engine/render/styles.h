// What the fragment shaders need to know of a tephra_style.
#ifndef TEPHRA_RENDER_STYLES_H
#define TEPHRA_RENDER_STYLES_H

#include "render/backend.h"

/// The material has a style.
tp_style_block tp_style_block_of(const tephra_material *material, const tephra_view *view);

/// The cheapest that the layout has, and that can draw the material on this surface.
tp_shading tp_shading_of(tephra_vertex_layout layout, const tephra_material *material,
                         const tp_surface_block *surface);

#endif
