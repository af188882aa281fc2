// A playing emitter's look, for the moment.
#include "particles/look.h"

#include "draw/half.h"
#include "draw/style.h"
#include "geometry/vector.h"

// Keeps products of settings finite as floats.
static const double LARGEST_SETTING = 1e9;
// Past this a float has no room for the fraction of a frame.
static const float LAST_COUNTABLE_FRAME = 0x1p22F;
static const float TURN = 6.283185307F;

enum
{
    DRAW_TINT,
    DRAW_HUE,
    DRAW_AXIS,
    DRAW_STRETCH,
    DRAW_PIVOT,
    DRAW_SOFTNESS,
    DRAW_INTENSITY,
};

void tp_look_value(const tp_emitter *emitter, const tp_value *value, uint32_t draw, float out[4])
{
    double low[4], high[4];
    if (value->kind == TEPHRA_VALUE_CURVE)
        tp_curve_get(&value->curve, tp_timeline_phase(emitter->def, emitter->timeline.time), low);
    else
        tp_operand_get(&value->a, emitter->effect->params, low);
    if (value->kind == TEPHRA_VALUE_RANGE)
    {
        uint32_t key = (uint32_t)tp_mix64(emitter->effect->seed);
        tp_operand_get(&value->b, emitter->effect->params, high);
        for (uint32_t c = 0; c < 4; c++)
            low[c] += (high[c] - low[c]) * tp_random(key, draw, value->draw_once ? 0 : c);
    }
    for (int c = 0; c < 4; c++)
        out[c] = (float)TP_MIN(TP_MAX(low[c], -LARGEST_SETTING), LARGEST_SETTING);
}

// A parameter can be negative where a constant cannot.
static float amount_of(const tp_emitter *emitter, const tp_value *value, uint32_t draw)
{
    float numbers[4];
    tp_look_value(emitter, value, draw, numbers);
    return TP_MAX(numbers[0], 0);
}

static void recolor(tephra_style *style, const float tint[4], float hue)
{
    float *channels[] = {&style->tint.r, &style->tint.g, &style->tint.b, &style->tint.a};
    for (int c = 0; c < 4; c++)
        *channels[c] = TP_MIN(*channels[c] * TP_MAX(tint[c], 0), c < 3 ? TP_LARGEST_HALF : 1);
    if (hue != 0)
        style->hue = fmodf(fmodf(style->hue + hue, TURN) + TURN, TURN);
}

bool tp_effect_style(const tp_emitter *emitter, tephra_style *style)
{
    const tp_effect *effect = emitter->effect;
    const tp_effect_look *shared = effect->definition->look;
    *style = TP_PLAIN_STYLE;
    if (shared)
    {
        float tint[4], hue[4];
        tp_look_value(emitter, &shared->tint, DRAW_TINT, tint);
        tp_look_value(emitter, &shared->hue, DRAW_HUE, hue);
        recolor(style, tint, hue[0]);
    }
    if (effect->recoloring.set)
        recolor(style, effect->recoloring.tint, effect->recoloring.hue);
    return (shared || effect->recoloring.set) && !tp_same_style(style, &TP_PLAIN_STYLE);
}

bool tp_look_style(const tp_emitter *emitter, tephra_style *style)
{
    const tp_look *look = emitter->def->look;
    bool recolored = tp_effect_style(emitter, style);
    if (!look)
        return recolored;
    float intensity = amount_of(emitter, &look->intensity, DRAW_INTENSITY);
    recolor(style, (const float[]){intensity, intensity, intensity, 1}, 0);
    style->softness = amount_of(emitter, &look->softness, DRAW_SOFTNESS) * emitter->effect->scale;
    style->columns = look->flipbook.columns;
    style->rows = look->flipbook.rows;
    style->frames = look->flipbook.frames;
    return !tp_same_style(style, &TP_PLAIN_STYLE);
}

static void orient(const tp_emitter *emitter, tephra_quad_rule *rule)
{
    const tp_look *look = emitter->def->look;
    float given[4];
    tp_look_value(emitter, &look->axis, DRAW_AXIS, given);
    tephra_vec3 axis = tp_direction(tp_vec3_of(given), TP_UP);
    tephra_quat turn =
        look->axis_space == TEPHRA_SPACE_LOCAL ? emitter->effect->pose.rotation : TP_NO_ROTATION;
    if (look->facing == TEPHRA_FACING_AXIS)
    {
        rule->up = tp_rotate(turn, axis);
        return;
    }
    // Upright on a wall, and with its top forward on a floor.
    tephra_vec3 right = tp_direction(tp_cross(TP_UP, axis), (tephra_vec3){1, 0, 0});
    rule->right = tp_rotate(turn, right);
    rule->up = tp_rotate(turn, tp_cross(axis, right));
}

static void pace_frames(const tp_emitter *emitter, tephra_quad_rule *rule)
{
    const tp_flipbook *flipbook = &emitter->def->look->flipbook;
    double phase = tp_timeline_phase(emitter->def, emitter->timeline.time);
    float ends[2];
    for (int end = 0; end < 2; end++)
    {
        double given = tp_value_number(&flipbook->pace, emitter->effect->params, phase, end);
        ends[end] = (float)TP_MIN(TP_MAX(given, 0), LARGEST_SETTING);
    }
    float pace = fmaxf(ends[0], ends[1]), frames = (float)flipbook->frames;
    rule->slowing = pace > 0 ? fabsf(ends[1] - ends[0]) / pace : 0;
    rule->frames = frames;
    rule->per_second = flipbook->timed ? pace : 0;
    rule->per_life = flipbook->timed ? 0 : pace * frames;
    float shown = !flipbook->timed ? ceilf(rule->per_life) : flipbook->loop ? HUGE_VALF : frames;
    rule->last_frame = TP_MIN(TP_MAX(shown - 1, 0), LAST_COUNTABLE_FRAME);
    rule->random_start = flipbook->random_start;
    rule->blend = flipbook->blend;
}

tephra_quad_rule tp_look_rule(const tp_emitter *emitter, const tp_eye *eye)
{
    const tp_look *look = emitter->def->look;
    float pivot[4], hand = tp_dot(tp_cross(eye->forward, eye->up), eye->right) > 0 ? 1 : -1;
    tp_look_value(emitter, &look->pivot, DRAW_PIVOT, pivot);
    tephra_quad_rule rule = {
        .facing = look->facing,
        .right = eye->right,
        .up = eye->up,
        .ahead = tp_scale(eye->forward, eye->perspective ? 0 : hand),
        .perspective = eye->perspective ? hand : 0,
        .stretch = amount_of(emitter, &look->stretch, DRAW_STRETCH),
        .pivot = {pivot[0], pivot[1]},
    };
    if (look->facing >= TEPHRA_FACING_AXIS)
        orient(emitter, &rule);
    pace_frames(emitter, &rule);
    return rule;
}

float tp_look_reach(const tp_emitter *emitter, float size, float (*top_speed)(const tp_emitter *))
{
    if (tp_form_of(emitter->def) != TP_FORM_QUADS)
        return tp_sprite_reach(size);
    const tp_look *look = emitter->def->look;
    float pivot[4], stretch = amount_of(emitter, &look->stretch, DRAW_STRETCH);
    tp_look_value(emitter, &look->pivot, DRAW_PIVOT, pivot);
    float height = stretch > 0 ? size + stretch * top_speed(emitter) : size;
    return fminf(hypotf(size * (0.5F + fabsf(pivot[0])), height * (0.5F + fabsf(pivot[1]))), 1e18F);
}
