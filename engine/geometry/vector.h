// Arithmetic on the public vector and quaternion types, by value.
#ifndef TEPHRA_GEOMETRY_VECTOR_H
#define TEPHRA_GEOMETRY_VECTOR_H

#include "base/space.h"

static inline tephra_vec3 tp_vec3_of(const float *v)
{
    return (tephra_vec3){v[0], v[1], v[2]};
}

static inline tephra_vec3 tp_add(tephra_vec3 a, tephra_vec3 b)
{
    return (tephra_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline tephra_vec3 tp_sub(tephra_vec3 a, tephra_vec3 b)
{
    return (tephra_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline tephra_vec3 tp_scale(tephra_vec3 v, float s)
{
    return (tephra_vec3){v.x * s, v.y * s, v.z * s};
}

/// a + b * s
static inline tephra_vec3 tp_add_scaled(tephra_vec3 a, tephra_vec3 b, float s)
{
    return (tephra_vec3){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}

static inline float tp_dot(tephra_vec3 a, tephra_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tephra_vec3 tp_cross(tephra_vec3 a, tephra_vec3 b)
{
    return (tephra_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float tp_length(tephra_vec3 v)
{
    return sqrtf(tp_dot(v, v));
}

/// `v` with length 1, or `fallback` if it has none.
static inline tephra_vec3 tp_direction(tephra_vec3 v, tephra_vec3 fallback)
{
    float length = tp_length(v);
    return length > 1e-18f ? tp_scale(v, 1 / length) : fallback;
}

#define TP_UP ((tephra_vec3){0, 1, 0})

static inline tephra_vec3 tp_rotate(tephra_quat q, tephra_vec3 v)
{
    tephra_vec3 axis = {q.x, q.y, q.z}, twice = tp_scale(tp_cross(axis, v), 2);
    return tp_add(tp_add_scaled(v, twice, q.w), tp_cross(axis, twice));
}

static inline tephra_quat tp_quat_inverse(tephra_quat q)
{
    return (tephra_quat){-q.x, -q.y, -q.z, q.w};
}

static inline tephra_vec3 tp_unrotate(tephra_quat q, tephra_vec3 v)
{
    return tp_rotate(tp_quat_inverse(q), v);
}

/// `b` first, then `a`.
static inline tephra_quat tp_quat_times(tephra_quat a, tephra_quat b)
{
    return (tephra_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                         a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                         a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                         a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// The turn from one rotation to another, the short way round, as its axis times its angle.
static inline tephra_vec3 tp_turn_between(tephra_quat from, tephra_quat to)
{
    tephra_quat turn = tp_quat_times(to, tp_quat_inverse(from));
    tephra_vec3 axis = tp_scale((tephra_vec3){turn.x, turn.y, turn.z}, turn.w < 0 ? -1 : 1);
    float sine = tp_length(axis);
    return sine > 1e-7f ? tp_scale(axis, 2 * atan2f(sine, fabsf(turn.w)) / sine) : (tephra_vec3){0};
}

#endif
