// The level ground under a picture, in the sun of the view's lighting, and the shadows on it.
#ifndef TEPHRA_CLI_GROUND_H
#define TEPHRA_CLI_GROUND_H

#include "painter.h"

#include <tephra/world.h>

typedef struct tp_ground
{
    const tephra_camera *camera; ///< Above it. Its scale suits the distance to the target.
    const tephra_view *view;
    double height;
    uint32_t shadow_side;       ///< Of the shadow map, or 0 if nothing casts one.
    const tephra_color *albedo; ///< Null for a studio's floor, which also fades much sooner.
} tp_ground;

/// What is drawn with this leaves a depth above 0 wherever it shades the ground.
tephra_view tp_ground_shadow_view(const tp_ground *ground);

/// Into the target, after that has been drawn into TP_SHEET_SHADOW.
void tp_ground_draw(const tp_ground *ground, tp_painter *painter);

#endif
