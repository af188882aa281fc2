// Vector arithmetic in doubles, for the work that is done once when a mesh loads. It keeps to the
// operations that IEEE 754 rounds exactly, so every machine gets the same bits.
#ifndef TEPHRA_GEOMETRY_PRECISE_H
#define TEPHRA_GEOMETRY_PRECISE_H

#include "base/boxes.h"
#include "base/random.h"

typedef tephra_position tp_dvec;

static inline tp_dvec tp_dvec_of(const float *v)
{
    return (tp_dvec){v[0], v[1], v[2]};
}

static inline tp_dvec tp_dadd(tp_dvec a, tp_dvec b)
{
    return (tp_dvec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline tp_dvec tp_dsub(tp_dvec a, tp_dvec b)
{
    return tp_position_minus(a, b);
}

static inline tp_dvec tp_dscale(tp_dvec v, double s)
{
    return (tp_dvec){v.x * s, v.y * s, v.z * s};
}

static inline tp_dvec tp_dlerp(tp_dvec a, tp_dvec b, double t)
{
    return tp_position_plus(a, tp_dsub(b, a), t);
}

static inline double tp_ddot(tp_dvec a, tp_dvec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tp_dvec tp_dcross(tp_dvec a, tp_dvec b)
{
    return (tp_dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A triangle's normal times twice its area.
static inline tp_dvec tp_dnormal(tp_dvec a, tp_dvec b, tp_dvec c)
{
    return tp_dcross(tp_dsub(b, a), tp_dsub(c, a));
}

/// `v` with length 1, or `fallback` if it has none.
static inline tp_dvec tp_dunit(tp_dvec v, tp_dvec fallback)
{
    double length = tp_position_length(v);
    return length > 0 ? tp_dscale(v, 1 / length) : fallback;
}

/// A unit vector at right angles to `unit`. It is level, unless `unit` is nearly upright.
static inline tp_dvec tp_dacross(tp_dvec unit)
{
    tp_dvec up = fabs(unit.y) < 0.9 ? (tp_dvec){0, 1, 0} : (tp_dvec){0, 0, -1};
    return tp_dunit(tp_dcross(up, unit), (tp_dvec){1, 0, 0});
}

/// Equal positions have equal hashes, 0 and -0 too.
static inline uint64_t tp_hash_position(const float *position)
{
    uint64_t hash = 1;
    for (int c = 0; c < 3; c++)
        hash = tp_mix64(tp_hash_words(hash, &(float){position[c] + 0.0f}, 1));
    return hash;
}

static inline tp_dvec tp_box_span(const tp_box *box)
{
    return tp_dsub(tp_dvec_of(box->max), tp_dvec_of(box->min));
}

static inline tp_dvec tp_box_middle(const tp_box *box)
{
    return tp_dlerp(tp_dvec_of(box->min), tp_dvec_of(box->max), 0.5);
}

/// The largest coordinate in the box, whatever its sign: what rounding to floats goes by.
static inline double tp_box_reach(const tp_box *box)
{
    float reach = 0;
    for (int c = 0; c < 3; c++)
        reach = fmaxf(reach, fmaxf(-box->min[c], box->max[c]));
    return reach;
}

#endif
