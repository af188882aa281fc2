// Eight floats at once. The kernels are compiled twice: with AVX2, and with two quads.
#ifndef TEPHRA_PHYSICS_KERNELS_OCTET_H
#define TEPHRA_PHYSICS_KERNELS_OCTET_H

#include "physics/state.h"

#include <string.h>

// Inlining all of it takes minutes to compile in halves, or with a sanitizer's checks.
#if defined(TP_KERNELS_AVX2) && !defined(TP_SANITIZED)
#define INLINE static TP_ALWAYS_INLINE
#else
#define INLINE static inline
#endif

#ifdef TP_KERNELS_AVX2

#include <immintrin.h>

#define KERNEL(name) tp_##name##_avx2

typedef __m256 octet;

// clang-format off
INLINE octet load(const float *from) { return _mm256_loadu_ps(from); }
INLINE void store(float *to, octet a) { _mm256_storeu_ps(to, a); }
INLINE octet splat(float a) { return _mm256_set1_ps(a); }
INLINE octet add(octet a, octet b) { return _mm256_add_ps(a, b); }
INLINE octet sub(octet a, octet b) { return _mm256_sub_ps(a, b); }
INLINE octet mul(octet a, octet b) { return _mm256_mul_ps(a, b); }
INLINE octet over(octet a, octet b) { return _mm256_div_ps(a, b); }
INLINE octet mul_add(octet a, octet b, octet c) { return _mm256_fmadd_ps(a, b, c); }
INLINE octet mul_from(octet a, octet b, octet c) { return _mm256_fnmadd_ps(a, b, c); }
INLINE octet root(octet a) { return _mm256_sqrt_ps(a); }
INLINE octet least(octet a, octet b) { return _mm256_min_ps(a, b); }
INLINE octet most(octet a, octet b) { return _mm256_max_ps(a, b); }
INLINE uint32_t bits_below(octet a, octet b) { return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ)); }
INLINE octet if_below(octet a, octet b, octet then, octet otherwise) { return _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps(a, b, _CMP_LT_OQ)); }
// clang-format on

INLINE float least_lane(octet a)
{
    __m128 half = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_min_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_min_ss(half, _mm_movehdup_ps(half)));
}

INLINE void transpose(octet m[TP_OCTET])
{
    octet pairs[8], fours[8];
    for (int i = 0; i < 8; i += 2)
    {
        pairs[i] = _mm256_unpacklo_ps(m[i], m[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_ps(m[i], m[i + 1]);
    }
    for (int i = 0; i < 8; i += 4)
    {
        fours[i] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0x44);
        fours[i + 1] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0xEE);
        fours[i + 2] = _mm256_shuffle_ps(pairs[i + 1], pairs[i + 3], 0x44);
        fours[i + 3] = _mm256_shuffle_ps(pairs[i + 1], pairs[i + 3], 0xEE);
    }
    for (int i = 0; i < 4; i++)
    {
        m[i] = _mm256_permute2f128_ps(fours[i], fours[i + 4], 0x20);
        m[i + 4] = _mm256_permute2f128_ps(fours[i], fours[i + 4], 0x31);
    }
}

#else

#include "physics/kernels/quad.h"

#define KERNEL(name) tp_##name##_portable

typedef struct octet
{
    quad low, high;
} octet;

// clang-format off
INLINE octet load(const float *from) { return (octet){quad_load(from), quad_load(from + 4)}; }
INLINE void store(float *to, octet a) { quad_store(to, a.low); quad_store(to + 4, a.high); }
INLINE octet splat(float a) { return (octet){quad_splat(a), quad_splat(a)}; }
INLINE octet add(octet a, octet b) { return (octet){quad_add(a.low, b.low), quad_add(a.high, b.high)}; }
INLINE octet sub(octet a, octet b) { return (octet){quad_sub(a.low, b.low), quad_sub(a.high, b.high)}; }
INLINE octet mul(octet a, octet b) { return (octet){quad_mul(a.low, b.low), quad_mul(a.high, b.high)}; }
INLINE octet over(octet a, octet b) { return (octet){quad_over(a.low, b.low), quad_over(a.high, b.high)}; }
INLINE octet mul_add(octet a, octet b, octet c) { return add(c, mul(a, b)); }
INLINE octet mul_from(octet a, octet b, octet c) { return sub(c, mul(a, b)); }
INLINE octet root(octet a) { return (octet){quad_root(a.low), quad_root(a.high)}; }
INLINE octet least(octet a, octet b) { return (octet){quad_least(a.low, b.low), quad_least(a.high, b.high)}; }
INLINE octet most(octet a, octet b) { return (octet){quad_most(a.low, b.low), quad_most(a.high, b.high)}; }
INLINE uint32_t bits_below(octet a, octet b) { return quad_bits_below(a.low, b.low) | quad_bits_below(a.high, b.high) << 4; }
// clang-format on

INLINE octet if_below(octet a, octet b, octet then, octet otherwise)
{
    return (octet){quad_if_below(a.low, b.low, then.low, otherwise.low),
                   quad_if_below(a.high, b.high, then.high, otherwise.high)};
}

INLINE float least_lane(octet a)
{
    float lanes[4];
    quad_store(lanes, quad_least(a.low, a.high));
    return TP_MIN(TP_MIN(lanes[0], lanes[1]), TP_MIN(lanes[2], lanes[3]));
}

static inline void transpose(octet m[TP_OCTET])
{
    for (int i = 0; i < TP_OCTET; i += 4)
    {
        quad_transpose(&m[i].low, &m[i + 1].low, &m[i + 2].low, &m[i + 3].low);
        quad_transpose(&m[i].high, &m[i + 1].high, &m[i + 2].high, &m[i + 3].high);
    }
    for (int i = 0; i < 4; i++)
    {
        quad held = m[i].high;
        m[i].high = m[i + 4].low;
        m[i + 4].low = held;
    }
}

#endif

/// Eight vectors.
typedef struct octet3
{
    octet x, y, z;
} octet3;

INLINE octet3 splat3(tephra_vec3 v)
{
    return (octet3){splat(v.x), splat(v.y), splat(v.z)};
}

INLINE octet3 load3(const float *from, size_t stride)
{
    return (octet3){load(from), load(from + stride), load(from + 2 * stride)};
}

INLINE void store3(float *to, size_t stride, octet3 v)
{
    store(to, v.x);
    store(to + stride, v.y);
    store(to + 2 * stride, v.z);
}

INLINE octet3 add3(octet3 a, octet3 b)
{
    return (octet3){add(a.x, b.x), add(a.y, b.y), add(a.z, b.z)};
}

INLINE octet3 sub3(octet3 a, octet3 b)
{
    return (octet3){sub(a.x, b.x), sub(a.y, b.y), sub(a.z, b.z)};
}

INLINE octet3 scale3(octet3 a, octet s)
{
    return (octet3){mul(a.x, s), mul(a.y, s), mul(a.z, s)};
}

/// a + b * s
INLINE octet3 plus3(octet3 a, octet3 b, octet s)
{
    return (octet3){mul_add(b.x, s, a.x), mul_add(b.y, s, a.y), mul_add(b.z, s, a.z)};
}

/// a - b * s
INLINE octet3 minus3(octet3 a, octet3 b, octet s)
{
    return (octet3){mul_from(b.x, s, a.x), mul_from(b.y, s, a.y), mul_from(b.z, s, a.z)};
}

INLINE octet dot3(octet3 a, octet3 b)
{
    return mul_add(a.z, b.z, mul_add(a.y, b.y, mul(a.x, b.x)));
}

INLINE octet3 cross3(octet3 a, octet3 b)
{
    return (octet3){mul_from(a.z, b.y, mul(a.y, b.z)), mul_from(a.x, b.z, mul(a.z, b.x)),
                    mul_from(a.y, b.x, mul(a.x, b.y))};
}

INLINE octet3 apply3(const tp_basis *basis, octet3 v)
{
    const float(*m)[3] = basis->axes;
    return (octet3){dot3(splat3((tephra_vec3){m[0][0], m[1][0], m[2][0]}), v),
                    dot3(splat3((tephra_vec3){m[0][1], m[1][1], m[2][1]}), v),
                    dot3(splat3((tephra_vec3){m[0][2], m[1][2], m[2][2]}), v)};
}

/// The first lane with the least value.
INLINE uint32_t lane_of(octet a, float lowest)
{
    return tp_lowest_bit(~bits_below(splat(lowest), a)) % TP_OCTET;
}

INLINE tephra_vec3 negated(tephra_vec3 v)
{
    return (tephra_vec3){-v.x, -v.y, -v.z};
}

/// Undoes a rotation.
INLINE tephra_vec3 unapply(const tp_basis *basis, tephra_vec3 v)
{
    return (tephra_vec3){tp_dot(tp_vec3_of(basis->axes[0]), v),
                         tp_dot(tp_vec3_of(basis->axes[1]), v),
                         tp_dot(tp_vec3_of(basis->axes[2]), v)};
}

INLINE tephra_vec3 symmetric_times(const tp_symmetric *m, tephra_vec3 v)
{
    return (tephra_vec3){m->xx * v.x + m->xy * v.y + m->xz * v.z,
                         m->xy * v.x + m->yy * v.y + m->yz * v.z,
                         m->xz * v.x + m->yz * v.y + m->zz * v.z};
}

#endif
