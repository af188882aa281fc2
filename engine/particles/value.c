#include "particles/value.h"

#include "base/context.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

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

void tp_curve_get(const tp_curve *curve, double time, double out[4])
{
    uint32_t next = 0;
    while (next < curve->key_count && curve->keys[next].time <= time)
        next++;
    if (next == 0 || next == curve->key_count)
    {
        memcpy(out, curve->keys[next == 0 ? 0 : next - 1].value, 4 * sizeof *out);
        return;
    }
    const tephra_key *from = &curve->keys[next - 1], *to = &curve->keys[next];
    double along = (time - from->time) / (to->time - from->time);
    for (int c = 0; c < 4; c++)
        out[c] = from->value[c] + (to->value[c] - from->value[c]) * along;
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
