#include "painter.h"

bool tp_painter_fit(tp_painter *painter, tp_sheet image, tp_extent extent, tp_reason *reason)
{
    tp_extent *now = &painter->extents[image];
    if (now->width == extent.width && now->height == extent.height)
        return true;
    *now = extent;
    if (painter->make(painter, image))
        return true;
    *now = (tp_extent){0};
    return tp_because(reason, "the graphics driver cannot draw at %ux%u", extent.width,
                      extent.height);
}

void tp_quad_vertices(const tp_vertex *corners, tp_vertex *vertices)
{
    static const int order[6] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 6; i++)
        vertices[i] = corners[order[i]];
}
