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

typedef struct tp_curve
{
    float first[4];
    uint32_t ramp_count, key_count;
    const tp_ramp *ramps;
    const tephra_key *keys;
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
