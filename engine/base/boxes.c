#include "base/boxes.h"

tp_box tp_box_transform(const tp_box *box, const tp_basis *basis, tephra_vec3 offset)
{
    tp_box result = {{offset.x, offset.y, offset.z}, {offset.x, offset.y, offset.z}};
    for (int from = 0; from < 3; from++)
        for (int to = 0; to < 3; to++)
        {
            float a = basis->axes[from][to] * box->min[from];
            float b = basis->axes[from][to] * box->max[from];
            result.min[to] += a < b ? a : b;
            result.max[to] += a < b ? b : a;
        }
    return result;
}

static void clip_axis(double from, double way, double low, double high, double *span)
{
    if (way == 0)
    {
        if (from < low || from > high)
            span[1] = -1;
        return;
    }
    double a = (low - from) / way, b = (high - from) / way;
    span[0] = TP_MAX(span[0], TP_MIN(a, b));
    span[1] = TP_MIN(span[1], TP_MAX(a, b));
}

bool tp_bounds_clip(const tephra_bounds *bounds, double margin, tephra_position from,
                    tephra_position way, double *span)
{
    clip_axis(from.x, way.x, bounds->min.x - margin, bounds->max.x + margin, span);
    clip_axis(from.y, way.y, bounds->min.y - margin, bounds->max.y + margin, span);
    clip_axis(from.z, way.z, bounds->min.z - margin, bounds->max.z + margin, span);
    return span[0] <= span[1];
}
