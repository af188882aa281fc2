// A sky that shades from one colour at the horizon to another overhead, and fog that fades
// into it.
#ifndef TEPHRA_CLI_SKY_H
#define TEPHRA_CLI_SKY_H

#include "painter.h"

/// Covers the target, which must have no depth.
void tp_sky_draw(tp_painter *painter, const tephra_view *view, tephra_color horizon,
                 tephra_color zenith);

/// Blends the sky over what TP_SHEET_DEPTH has, wholly from `distance` on the level.
void tp_sky_draw_fog(tp_painter *painter, const tephra_view *view, tephra_color horizon,
                     tephra_color zenith, float distance);

#endif
