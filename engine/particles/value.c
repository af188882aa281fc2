#include "particles/value.h"

#include "base/context.h"
#include "base/random.h"

#include <math.h>

static const struct
{
    const char *name;
    uint32_t components;
} TYPES[] = {
    [TEPHRA_TYPE_FLOAT] = {"float", 1},     [TEPHRA_TYPE_VEC2] = {"vec2", 2},
    [TEPHRA_TYPE_VEC3] = {"vec3", 3},       [TEPHRA_TYPE_VEC4] = {"vec4", 4},
    [TEPHRA_TYPE_COLOR] = {"color", 4},     [TEPHRA_TYPE_BOOL] = {"boolean", 1},
    [TEPHRA_TYPE_POINT] = {"point", 3},     [TEPHRA_TYPE_INT32] = {"int32_t", 1},
    [TEPHRA_TYPE_UINT32] = {"uint32_t", 1},
};

uint32_t tephra_type_components(tephra_type type)
{
    return (size_t)type < TP_COUNT_OF(TYPES) ? TYPES[type].components : 1;
}

const char *tephra_type_name(tephra_type type)
{
    return (size_t)type < TP_COUNT_OF(TYPES) ? TYPES[type].name : "unknown";
}

float tephra_random(uint32_t key, uint32_t id, uint32_t draw)
{
    return tp_random(key, id, draw);
}

tephra_value tephra_number(double value)
{
    return (tephra_value){.kind = TEPHRA_VALUE_SINGLE, .a = {.constant = {value}, .scalar = true}};
}

tephra_value tephra_vector(double x, double y, double z)
{
    return tephra_rgba(x, y, z, 0);
}

tephra_value tephra_rgba(double r, double g, double b, double a)
{
    return (tephra_value){.kind = TEPHRA_VALUE_SINGLE, .a.constant = {r, g, b, a}};
}

tephra_value tephra_parameter(const char *name)
{
    return (tephra_value){.kind = TEPHRA_VALUE_SINGLE, .a.param = name};
}

tephra_value tephra_range(tephra_value min, tephra_value max)
{
    return (tephra_value){.kind = TEPHRA_VALUE_RANGE, .a = min.a, .b = max.a};
}

tephra_value tephra_curve(const tephra_key *keys, uint32_t count)
{
    return (tephra_value){.kind = TEPHRA_VALUE_CURVE, .keys = keys, .key_count = count};
}

void tp_operand_get(const tp_operand *operand, const double *params, double out[4])
{
    const double *source =
        operand->param < 0 ? operand->constant : params + 4 * (size_t)operand->param;
    for (int c = 0; c < 4; c++)
        out[c] = source[operand->scalar ? 0 : c];
}

// Fritsch and Butland's weighted harmonic mean, which never lets a cubic overshoot. A curve is
// level outside its keys, so it leaves the first and meets the last with no slope.
static double smooth_slope(const tephra_value *curve, uint32_t key, int c)
{
    if (key == 0 || key + 1 == curve->key_count)
        return 0;
    const tephra_key *at = &curve->keys[key];
    double before = at->time - at[-1].time, after = at[1].time - at->time;
    double climbed = at->value[c] - at[-1].value[c], ahead = at[1].value[c] - at->value[c];
    if (!(climbed * ahead > 0 && before > 0 && after > 0))
        return 0;
    return 3 * (before + after) /
           ((before + 2 * after) * before / climbed + (2 * before + after) * after / ahead);
}

void tp_curve_cubic(const tephra_value *curve, uint32_t key, int component, double factors[3])
{
    static const double END_SLOPES[][2] = {
        [TEPHRA_EASE_IN] = {0, 2},       [TEPHRA_EASE_OUT] = {2, 0},
        [TEPHRA_EASE_IN_CUBIC] = {0, 3}, [TEPHRA_EASE_OUT_CUBIC] = {3, 0},
        [TEPHRA_EASE_STEP] = {0, 0},
    };
    const tephra_key *from = &curve->keys[key], *to = from + 1;
    tephra_ease ease = tp_ease_after(curve, key);
    double rise = ease == TEPHRA_EASE_STEP ? 0 : to->value[component] - from->value[component];
    if (ease == TEPHRA_EASE_LINEAR || (unsigned)ease > TEPHRA_EASE_STEP)
    {
        factors[0] = rise;
        factors[1] = factors[2] = 0;
        return;
    }
    double start = END_SLOPES[ease][0] * rise, end = END_SLOPES[ease][1] * rise;
    if (ease == TEPHRA_EASE_SMOOTH)
    {
        start = smooth_slope(curve, key, component) * (to->time - from->time);
        end = smooth_slope(curve, key + 1, component) * (to->time - from->time);
    }
    factors[0] = start;
    factors[1] = 3 * rise - 2 * start - end;
    factors[2] = start + end - 2 * rise;
}

void tephra_curve_at(const tephra_value *curve, double time, double *value)
{
    uint32_t next = 0;
    while (next < curve->key_count && curve->keys[next].time <= time)
        next++;
    for (int c = 0; c < 4; c++)
        value[c] = curve->key_count > 0 ? curve->keys[next == 0 ? 0 : next - 1].value[c] : 0;
    if (next == 0 || next == curve->key_count)
        return;
    const tephra_key *from = &curve->keys[next - 1], *to = from + 1;
    double x = (time - from->time) / (to->time - from->time), factors[3];
    for (int c = 0; c < 4; c++)
    {
        if (from->value[c] == to->value[c])
            continue;
        tp_curve_cubic(curve, next - 1, c, factors);
        value[c] += x * (factors[0] + x * (factors[1] + x * factors[2]));
    }
}

void tp_curve_get(const tp_curve *curve, double time, double out[4])
{
    tephra_value keys = {.key_count = curve->key_count, .keys = curve->keys, .eases = curve->eases};
    tephra_curve_at(&keys, time, out);
}

double tp_value_number(const tp_value *value, const double *params, double phase, double draw)
{
    double a[4], b[4];
    if (value->kind == TEPHRA_VALUE_CURVE)
        tp_curve_get(&value->curve, phase, a);
    else
        tp_operand_get(&value->a, params, a);
    if (value->kind != TEPHRA_VALUE_RANGE)
        return a[0];
    tp_operand_get(&value->b, params, b);
    return a[0] + (b[0] - a[0]) * draw;
}

static void widen(const double sample[4], uint32_t components, double *least, double *greatest)
{
    for (uint32_t c = 0; c < components; c++)
    {
        *least = TP_MIN(*least, sample[c]);
        *greatest = TP_MAX(*greatest, sample[c]);
    }
}

void tp_value_limits(const tp_value *value, const double *params, uint32_t components,
                     double *least, double *greatest)
{
    *least = HUGE_VAL;
    *greatest = -HUGE_VAL;
    if (value->kind == TEPHRA_VALUE_CURVE)
    {
        for (uint32_t key = 0; key < value->curve.key_count; key++)
            widen(value->curve.keys[key].value, components, least, greatest);
        return;
    }
    double end[4];
    tp_operand_get(&value->a, params, end);
    widen(end, components, least, greatest);
    tp_operand_get(value->kind == TEPHRA_VALUE_RANGE ? &value->b : &value->a, params, end);
    widen(end, components, least, greatest);
}
