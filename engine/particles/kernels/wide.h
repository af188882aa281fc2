// The intrinsics, for the loops that a compiler does not vectorise well: those that hold many
// values in registers, reduce, or transpose. Without AVX2 a `wide` is one float.
#ifndef TEPHRA_PARTICLES_KERNELS_WIDE_H
#define TEPHRA_PARTICLES_KERNELS_WIDE_H

#include "draw/half.h"

#include <tephra/draw.h>

#include <math.h>

#ifdef TP_KERNELS_AVX2

#include <immintrin.h>

enum
{
    WIDTH = 8,
};
typedef __m256 wide;
typedef __m256 wide_mask;

// clang-format off
static inline wide wide_load(const float *from) { return _mm256_loadu_ps(from); }
static inline void wide_store(float *to, wide a) { _mm256_storeu_ps(to, a); }
static inline wide wide_splat(float a) { return _mm256_set1_ps(a); }
static inline wide wide_add(wide a, wide b) { return _mm256_add_ps(a, b); }
static inline wide wide_mul(wide a, wide b) { return _mm256_mul_ps(a, b); }
static inline wide wide_mul_add(wide a, wide b, wide c) { return _mm256_fmadd_ps(a, b, c); }
static inline wide wide_sub(wide a, wide b) { return _mm256_sub_ps(a, b); }
static inline wide wide_div(wide a, wide b) { return _mm256_div_ps(a, b); }
static inline wide wide_sqrt(wide a) { return _mm256_sqrt_ps(a); }
static inline wide wide_abs(wide a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a); }
// If `a` is NaN, these two give `b`.
static inline wide wide_min(wide a, wide b) { return _mm256_min_ps(a, b); }
static inline wide wide_max(wide a, wide b) { return _mm256_max_ps(a, b); }
static inline wide_mask wide_less(wide a, wide b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
static inline wide_mask wide_both(wide_mask a, wide_mask b) { return _mm256_and_ps(a, b); }
static inline uint64_t wide_bits(wide_mask mask) { return (unsigned)_mm256_movemask_ps(mask); }
static inline wide wide_or_zero(wide_mask keep, wide a) { return _mm256_and_ps(keep, a); }
static inline wide wide_choose(wide_mask first, wide a, wide b) { return _mm256_blendv_ps(b, a, first); }
static inline wide wide_unless(wide_mask drop, wide a) { return _mm256_andnot_ps(drop, a); }
static inline wide_mask wide_either(wide_mask a, wide_mask b) { return _mm256_or_ps(a, b); }
static inline wide_mask wide_but_not(wide_mask a, wide_mask b) { return _mm256_andnot_ps(b, a); }
static inline wide wide_lane_numbers(void) { return _mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7); }
// clang-format on

/// Flags are integers, 1 or 0.
static inline wide_mask wide_load_flags(const uint32_t *from)
{
    __m256i flags = _mm256_loadu_si256((const __m256i *)from);
    return _mm256_castsi256_ps(_mm256_cmpgt_epi32(flags, _mm256_setzero_si256()));
}

static inline void wide_store_flags(uint32_t *to, wide_mask which, wide_mask flags)
{
    __m256i ones = _mm256_srli_epi32(_mm256_castps_si256(flags), 31);
    wide_store((float *)to, wide_choose(which, _mm256_castsi256_ps(ones), wide_load((float *)to)));
}

static inline wide wide_or_nan(wide_mask keep, wide a)
{
    return _mm256_or_ps(a, _mm256_xor_ps(keep, _mm256_castsi256_ps(_mm256_set1_epi32(-1))));
}

static inline float wide_greatest(wide a)
{
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
}

// Two half floats in each lane.
static inline wide pack_halves(wide low, wide high)
{
    __m128i a = _mm256_cvtps_ph(low, _MM_FROUND_TO_NEAREST_INT);
    __m128i b = _mm256_cvtps_ph(high, _MM_FROUND_TO_NEAREST_INT);
    return _mm256_castsi256_ps(
        _mm256_set_m128i(_mm_unpackhi_epi16(a, b), _mm_unpacklo_epi16(a, b)));
}

// Transposes within each half of the registers.
static inline void transpose_four(wide a, wide b, wide c, wide d, wide rows[4])
{
    wide ab_low = _mm256_unpacklo_ps(a, b), ab_high = _mm256_unpackhi_ps(a, b);
    wide cd_low = _mm256_unpacklo_ps(c, d), cd_high = _mm256_unpackhi_ps(c, d);
    rows[0] = _mm256_shuffle_ps(ab_low, cd_low, 0x44);
    rows[1] = _mm256_shuffle_ps(ab_low, cd_low, 0xEE);
    rows[2] = _mm256_shuffle_ps(ab_high, cd_high, 0x44);
    rows[3] = _mm256_shuffle_ps(ab_high, cd_high, 0xEE);
}

static inline void wide_store_sprites(tephra_sprite *sprites, const wide position[3], wide rotation,
                                      const wide size[2], const wide color[4])
{
    wide front[4], back[4];
    transpose_four(position[0], position[1], position[2], rotation, front);
    transpose_four(size[0], size[1], pack_halves(color[0], color[1]),
                   pack_halves(color[2], color[3]), back);
    for (int i = 0; i < 4; i++)
        wide_store((float *)&sprites[i], _mm256_permute2f128_ps(front[i], back[i], 0x20));
    for (int i = 0; i < 4; i++)
        wide_store((float *)&sprites[i + 4], _mm256_permute2f128_ps(front[i], back[i], 0x31));
}

#else

enum
{
    WIDTH = 1,
};
typedef float wide;
typedef bool wide_mask;

// clang-format off
static inline wide wide_load(const float *from) { return *from; }
static inline void wide_store(float *to, wide a) { *to = a; }
static inline wide wide_splat(float a) { return a; }
static inline wide wide_add(wide a, wide b) { return a + b; }
static inline wide wide_mul(wide a, wide b) { return a * b; }
static inline wide wide_mul_add(wide a, wide b, wide c) { return a * b + c; }
static inline wide wide_sub(wide a, wide b) { return a - b; }
static inline wide wide_div(wide a, wide b) { return a / b; }
static inline wide wide_sqrt(wide a) { return sqrtf(a); }
static inline wide wide_abs(wide a) { return fabsf(a); }
static inline wide wide_min(wide a, wide b) { return a < b ? a : b; }
static inline wide wide_max(wide a, wide b) { return a > b ? a : b; }
static inline wide_mask wide_less(wide a, wide b) { return a < b; }
static inline wide_mask wide_both(wide_mask a, wide_mask b) { return a && b; }
static inline uint64_t wide_bits(wide_mask mask) { return mask; }
static inline wide wide_or_zero(wide_mask keep, wide a) { return keep ? a : 0; }
static inline wide wide_choose(wide_mask first, wide a, wide b) { return first ? a : b; }
static inline wide wide_unless(wide_mask drop, wide a) { return drop ? 0 : a; }
static inline wide_mask wide_either(wide_mask a, wide_mask b) { return a || b; }
static inline wide_mask wide_but_not(wide_mask a, wide_mask b) { return a && !b; }
static inline wide_mask wide_load_flags(const uint32_t *from) { return *from != 0; }
static inline void wide_store_flags(uint32_t *to, wide_mask which, wide_mask flags) { *to = which ? flags : *to; }
static inline wide wide_lane_numbers(void) { return 0; }
static inline wide wide_or_nan(wide_mask keep, wide a) { return keep ? a : NAN; }
static inline float wide_greatest(wide a) { return a; }
// clang-format on

static inline void wide_store_sprites(tephra_sprite *sprites, const wide position[3], wide rotation,
                                      const wide size[2], const wide color[4])
{
    *sprites = (tephra_sprite){
        {position[0], position[1], position[2]},
        rotation,
        {size[0], size[1]},
        {tp_half(color[0]), tp_half(color[1]), tp_half(color[2]), tp_half(color[3])},
    };
}

#endif

/// NaN gives `low`.
static inline wide wide_clamp(wide a, float low, float high)
{
    return wide_min(wide_max(a, wide_splat(low)), wide_splat(high));
}

static inline float wide_least(wide a)
{
    return -wide_greatest(wide_mul(a, wide_splat(-1)));
}

#endif
