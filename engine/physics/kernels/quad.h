// Four floats at once: SSE2, which every x86-64 processor has, or else loops.
#ifndef TEPHRA_PHYSICS_KERNELS_QUAD_H
#define TEPHRA_PHYSICS_KERNELS_QUAD_H

#include "base/cpu.h"

#include <math.h>
#include <string.h>

#if defined(TP_X86_64)

typedef __m128 quad;

#define quad_load _mm_loadu_ps
#define quad_store _mm_storeu_ps
#define quad_splat _mm_set1_ps
#define quad_add _mm_add_ps
#define quad_sub _mm_sub_ps
#define quad_mul _mm_mul_ps
#define quad_over _mm_div_ps
#define quad_root _mm_sqrt_ps
#define quad_least _mm_min_ps
#define quad_most _mm_max_ps

static inline uint32_t quad_bits_below(quad a, quad b)
{
    return (uint32_t)_mm_movemask_ps(_mm_cmplt_ps(a, b));
}

static inline quad quad_if_below(quad a, quad b, quad then, quad otherwise)
{
    quad below = _mm_cmplt_ps(a, b);
    return _mm_or_ps(_mm_and_ps(below, then), _mm_andnot_ps(below, otherwise));
}

static inline void quad_transpose(quad *a, quad *b, quad *c, quad *d)
{
    _MM_TRANSPOSE4_PS(*a, *b, *c, *d);
}

#else

typedef struct quad
{
    float at[4];
} quad;

#define LANEWISE(value)                                                                            \
    quad result;                                                                                   \
    for (int i = 0; i < 4; i++)                                                                    \
        result.at[i] = (value);                                                                    \
    return result

// clang-format off
static inline quad quad_load(const float *from) { LANEWISE(from[i]); }
static inline void quad_store(float *to, quad a) { memcpy(to, a.at, sizeof a); }
static inline quad quad_splat(float a) { LANEWISE(a); }
static inline quad quad_add(quad a, quad b) { LANEWISE(a.at[i] + b.at[i]); }
static inline quad quad_sub(quad a, quad b) { LANEWISE(a.at[i] - b.at[i]); }
static inline quad quad_mul(quad a, quad b) { LANEWISE(a.at[i] * b.at[i]); }
static inline quad quad_over(quad a, quad b) { LANEWISE(a.at[i] / b.at[i]); }
static inline quad quad_root(quad a) { LANEWISE(sqrtf(a.at[i])); }
static inline quad quad_least(quad a, quad b) { LANEWISE(a.at[i] < b.at[i] ? a.at[i] : b.at[i]); }
static inline quad quad_most(quad a, quad b) { LANEWISE(a.at[i] > b.at[i] ? a.at[i] : b.at[i]); }
static inline quad quad_if_below(quad a, quad b, quad then, quad otherwise) { LANEWISE(a.at[i] < b.at[i] ? then.at[i] : otherwise.at[i]); }
// clang-format on

static inline uint32_t quad_bits_below(quad a, quad b)
{
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits |= (uint32_t)(a.at[i] < b.at[i]) << i;
    return bits;
}

static inline void quad_transpose(quad *a, quad *b, quad *c, quad *d)
{
    const quad rows[4] = {*a, *b, *c, *d};
    quad *columns[4] = {a, b, c, d};
    for (int i = 0; i < 16; i++)
        columns[i / 4]->at[i % 4] = rows[i % 4].at[i / 4];
}

#endif

#endif
