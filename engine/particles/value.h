// A setting as an effect holds it: a constant, a parameter, a range or a curve.
#ifndef TEPHRA_PARTICLES_VALUE_H
#define TEPHRA_PARTICLES_VALUE_H

#include <tephra/definition.h>

/// The part of a curve between two keys. At t it adds rise * clamp((t - start) * scale, 0, 1), so a
/// curve is a sum with no search in it.
typedef struct tp_ramp
{
    float start, scale;
    float rise[4];
} tp_ramp;

/// What easing adds to a ramp's rise, as a + b * x at the ramp's fraction x, times x again.
typedef struct tp_bend
{
    float a[4], b[4];
} tp_bend;

typedef struct tp_curve
{
    float first[4];
    uint32_t ramp_count, key_count;
    const tp_ramp *ramps;
    const tp_bend *bends; // for each ramp, or null if all are straight
    const tephra_key *keys;
    const tephra_ease *eases; // for each key, or null
} tp_curve;

typedef struct tp_operand
{
    double constant[4];
    int32_t param; // the effect's, or -1
    bool scalar, point;
} tp_operand;

typedef struct tp_value
{
    tephra_value_kind kind;
    uint32_t components;
    bool draw_once; // one random number serves every component of a range
    tp_curve curve;
    tp_operand a, b;
} tp_value;

/// `params` holds four numbers for each of the effect's parameters.
void tp_operand_get(const tp_operand *operand, const double *params, double out[4]);

static inline tephra_ease tp_ease_after(const tephra_value *curve, uint32_t key)
{
    return curve->eases ? curve->eases[key] : curve->ease;
}

/// One component from `key` to the next, as the factors of x, x^2 and x^3 for x from 0 to 1.
void tp_curve_cubic(const tephra_value *curve, uint32_t key, int component, double factors[3]);

/// At a jump, the value after it.
void tp_curve_get(const tp_curve *curve, double time, double out[4]);

/// The first component: `phase` is where a curve is read, and `draw` where a range is.
double tp_value_number(const tp_value *value, const double *params, double phase, double draw);

/// The least and greatest that the first `components` can be.
void tp_value_limits(const tp_value *value, const double *params, uint32_t components,
                     double *least, double *greatest);

static inline bool tp_value_uses_params(const tp_value *value)
{
    return value->a.param >= 0 || value->b.param >= 0;
}

#endif
