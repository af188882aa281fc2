#ifndef TEPHRA_DRAW_STYLE_H
#define TEPHRA_DRAW_STYLE_H

#include <tephra/draw.h>

/// Changes nothing.
#define TP_PLAIN_STYLE ((tephra_style){.tint = {1, 1, 1, 1}, .columns = 1, .rows = 1, .frames = 1})

/// Either may be null.
static inline bool tp_same_style(const tephra_style *a, const tephra_style *b)
{
    if (!a || !b)
        return a == b;
    return a->tint.r == b->tint.r && a->tint.g == b->tint.g && a->tint.b == b->tint.b &&
           a->tint.a == b->tint.a && a->hue == b->hue && a->softness == b->softness &&
           a->columns == b->columns && a->rows == b->rows && a->frames == b->frames;
}

#endif
