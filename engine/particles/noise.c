#include "particles/noise.h"

#include <tephra/module.h>

static uint32_t split(double skewed, float *within)
{
    // Past 2^52 a double has no fraction, and NaN has no cell.
    double whole = fabs(skewed) < 0x1p52 ? floor(skewed) : skewed;
    *within = fabs(skewed) < 0x1p52 ? (float)(skewed - whole) : 0;
    return fabs(skewed) < 0x1p52 ? (uint32_t)(int64_t)whole : 0;
}

tp_noise_origin tp_noise_origin_at(tephra_position point, uint32_t seed)
{
    double skew = (point.x + point.y + point.z) / 3;
    tp_noise_origin origin = {.cell = tp_mix32(seed + 1)};
    origin.cell += split(point.x + skew, &origin.within.x) * TP_NOISE_STRIDES[0];
    origin.cell += split(point.y + skew, &origin.within.y) * TP_NOISE_STRIDES[1];
    origin.cell += split(point.z + skew, &origin.within.z) * TP_NOISE_STRIDES[2];
    return origin;
}

double tephra_noise(double x, double y, double z, uint32_t seed)
{
    tp_noise_origin origin = tp_noise_origin_at((tephra_position){x, y, z}, seed);
    tp_simplex simplex = tp_simplex_at(&origin, (tephra_vec3){0});
    float sum = 0;
    for (int corner = 0; corner < 4; corner++)
    {
        tephra_vec3 way = simplex.ways[corner];
        uint32_t bits = simplex.hashes[corner];
        tephra_vec3 slope = {(float)(bits & 2) - 1, (float)(bits >> 1 & 2) - 1,
                             (float)(bits >> 2 & 2) - 1};
        float fade = 0.5F - tp_dot(way, way);
        fade = (fade + fabsf(fade)) / 2;
        sum += fade * fade * fade * fade * tp_dot(slope, way);
    }
    return 62 * sum; // the sum is at most 0.0161
}
