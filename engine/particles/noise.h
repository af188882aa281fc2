// Noise on a lattice of tetrahedra. It has no branch and no table, so a loop over it vectorises.
#ifndef TEPHRA_PARTICLES_NOISE_H
#define TEPHRA_PARTICLES_NOISE_H

#include "base/cpu.h"
#include "base/random.h"
#include "geometry/vector.h"

/// A point of the noise as a cell and a place within it, so that floats need only reach from there.
typedef struct tp_noise_origin
{
    tephra_vec3 within;
    uint32_t cell; // a sum of the cell's coordinates times TP_NOISE_STRIDES, with the seed
} tp_noise_origin;

static const uint32_t TP_NOISE_STRIDES[3] = {0x8da6b343U, 0xd8163841U, 0xcb1ab31fU};

tp_noise_origin tp_noise_origin_at(tephra_position point, uint32_t seed);

/// The four corners round a point: the way from each, and its random bits.
typedef struct tp_simplex
{
    tephra_vec3 ways[4];
    uint32_t hashes[4];
} tp_simplex;

/// Leaves the part of `*value` above a whole number, and returns that. For magnitudes below 2^22.
static TP_ALWAYS_INLINE uint32_t tp_take_whole(float *value)
{
    float shifted = (*value - 0.5F) + 0x1.8p23F;
    uint32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    *value -= shifted - 0x1.8p23F;
    return bits - 0x4b400000U;
}

static TP_ALWAYS_INLINE void tp_simplex_corner(tp_simplex *simplex, int corner, tephra_vec3 way,
                                               uint32_t cell, bool x, bool y, bool z)
{
    float back = (float)corner * (1 / 6.0F);
    simplex->ways[corner] =
        (tephra_vec3){way.x + (x ? back - 1 : back), way.y + (y ? back - 1 : back),
                      way.z + (z ? back - 1 : back)};
    simplex->hashes[corner] =
        tp_mix32(cell + (x ? TP_NOISE_STRIDES[0] : 0) + (y ? TP_NOISE_STRIDES[1] : 0) +
                 (z ? TP_NOISE_STRIDES[2] : 0));
}

static TP_ALWAYS_INLINE tp_simplex tp_simplex_at(const tp_noise_origin *origin, tephra_vec3 offset)
{
    float skew = (offset.x + offset.y + offset.z) * (1 / 3.0F);
    float x = offset.x + skew + origin->within.x, y = offset.y + skew + origin->within.y;
    float z = offset.z + skew + origin->within.z;
    uint32_t cell = origin->cell + tp_take_whole(&x) * TP_NOISE_STRIDES[0] +
                    tp_take_whole(&y) * TP_NOISE_STRIDES[1] +
                    tp_take_whole(&z) * TP_NOISE_STRIDES[2];
    float unskew = (x + y + z) * (1 / 6.0F);
    tephra_vec3 way = {x - unskew, y - unskew, z - unskew};

    // The path through the cell takes the axes from the greatest coordinate to the least.
    bool xy = x >= y, yz = y >= z, xz = x >= z, yx = x < y, zy = y < z, zx = x < z;
    tp_simplex simplex;
    tp_simplex_corner(&simplex, 0, way, cell, false, false, false);
    tp_simplex_corner(&simplex, 1, way, cell, xy & xz, yx & yz, zx & zy);
    tp_simplex_corner(&simplex, 2, way, cell, xy | xz, yx | yz, zx | zy);
    tp_simplex_corner(&simplex, 3, way, cell, true, true, true);
    return simplex;
}

/// Three numbers within 2^31 of 0, from five bits each.
static TP_ALWAYS_INLINE tephra_vec3 tp_random_vector(uint32_t bits)
{
    return (tephra_vec3){(float)(int32_t)bits, (float)(int32_t)(bits << 5),
                         (float)(int32_t)(bits << 10)};
}

/// Adds the curl of the corner's potential, (1/2 - d.d)^4 (a + b x d) for random a and b, over 8.
static TP_ALWAYS_INLINE tephra_vec3 tp_add_curl(tephra_vec3 sum, tephra_vec3 d, uint32_t hash)
{
    tephra_vec3 a = tp_random_vector(hash), b = tp_random_vector(hash << 15);
    float square = tp_dot(d, d), fade = square < 0.5F ? 0.5F - square : 0;
    tephra_vec3 curl = tp_add_scaled(tp_cross(a, d), d, tp_dot(d, b));
    curl = tp_add_scaled(curl, b, 0.125F - 1.25F * square);
    return tp_add_scaled(sum, curl, fade * fade * fade);
}

/// A flow with no divergence, whose speed has a root mean square of 1.
static TP_ALWAYS_INLINE tephra_vec3 tp_curl_noise(const tp_noise_origin *origin, tephra_vec3 offset)
{
    tp_simplex simplex = tp_simplex_at(origin, offset);
    tephra_vec3 sum = tp_add_curl((tephra_vec3){0}, simplex.ways[0], simplex.hashes[0]);
    sum = tp_add_curl(sum, simplex.ways[1], simplex.hashes[1]);
    sum = tp_add_curl(sum, simplex.ways[2], simplex.hashes[2]);
    sum = tp_add_curl(sum, simplex.ways[3], simplex.hashes[3]);
    return tp_scale(sum, 69.0F * 0x1p-31F);
}

#endif
