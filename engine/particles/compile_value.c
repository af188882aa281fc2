#include "particles/compiler.h"

#include "base/names.h"
#include "base/space.h"

#include <string.h>

// Steep enough that a ramp between two keys at one time is a jump.
static const float JUMP_SCALE = 1e30F;
// A jump starts just before its time, so that the later key holds at the time itself.
static const float JUMP_LEAD = 1e-7F;

typedef struct value_compiler
{
    const tp_compiler *compiler;
    const tephra_param *setting;
    uint32_t components;
    bool is_unsigned;
} value_compiler;

static bool is_vector(tephra_type type)
{
    return type == TEPHRA_TYPE_VEC2 || type == TEPHRA_TYPE_VEC3 || type == TEPHRA_TYPE_VEC4;
}

static bool copy_numbers(const value_compiler *self, const double *given, uint32_t count,
                         double *numbers)
{
    for (uint32_t c = 0; c < count; c++)
    {
        if (!tp_is_usable(given[c]))
            return tp_compile_error(self->compiler, "needs a finite \"%s\", not %g",
                                    self->setting->name, given[c]);
        if (self->is_unsigned && given[c] < 0)
            return tp_compile_error(self->compiler, "cannot have a negative \"%s\" (%g)",
                                    self->setting->name, given[c]);
        numbers[c] = given[c];
    }
    return true;
}

static bool fits(tephra_type param, tephra_type setting)
{
    if (param == TEPHRA_TYPE_FLOAT && is_vector(setting))
        return true;
    if (param == TEPHRA_TYPE_BOOL || setting == TEPHRA_TYPE_BOOL)
        return param == setting;
    return tephra_type_components(param) == tephra_type_components(setting);
}

static bool compile_param(const value_compiler *self, const char *name, tp_operand *operand)
{
    const tephra_effect_info *effect = &self->compiler->definition->info;
    tp_suggestion suggestion = {.typed = name};
    operand->param = tp_param_index(effect->params, effect->param_count, &suggestion);
    if (operand->param < 0)
        return tp_compile_error(self->compiler,
                                "uses parameter \"%.80s\", which effect \"%s\" does not declare%s",
                                name, effect->name, tp_suggestion_text(&suggestion));

    tephra_type type = effect->params[operand->param].type;
    if (!fits(type, self->setting->type))
        return tp_compile_error(self->compiler,
                                "needs a %s for \"%s\", but parameter \"%s\" is a %s",
                                tephra_type_name(self->setting->type), self->setting->name, name,
                                tephra_type_name(type));
    operand->scalar = tephra_type_components(type) == 1;
    operand->point = type == TEPHRA_TYPE_POINT;
    return true;
}

static bool compile_operand(const value_compiler *self, const tephra_operand *given,
                            tp_operand *operand)
{
    if (given->param)
        return compile_param(self, given->param, operand);
    operand->scalar = given->scalar;
    return copy_numbers(self, given->constant, given->scalar ? 1 : self->components,
                        operand->constant);
}

static bool compile_keys(const value_compiler *self, const tephra_value *given, tephra_key *keys)
{
    for (uint32_t i = 0; i < given->key_count; i++)
    {
        double time = given->keys[i].time;
        if (!(time >= (i == 0 ? 0 : keys[i - 1].time) && time <= 1))
            return tp_compile_error(
                self->compiler,
                "needs curve times that rise from 0 to 1, but key %u of \"%s\" is at %g", i + 1,
                self->setting->name, time);
        keys[i].time = time;
        if (!copy_numbers(self, given->keys[i].value, self->components, keys[i].value))
            return false;
    }
    return true;
}

static bool is_jump(const tephra_value *curve, uint32_t key)
{
    return tp_ease_after(curve, key) == TEPHRA_EASE_STEP ||
           curve->keys[key + 1].time - curve->keys[key].time < JUMP_LEAD;
}

static bool compile_eases(const value_compiler *self, const tephra_value *given, tp_ramp *ramps,
                          tp_curve *curve)
{
    bool straight = true;
    for (uint32_t i = 0; i < curve->key_count; i++)
    {
        if ((unsigned)tp_ease_after(given, i) > TEPHRA_EASE_STEP)
            return tp_compile_error(self->compiler, "has an unknown ease for \"%s\"",
                                    self->setting->name);
        straight &= tp_ease_after(given, i) == TEPHRA_EASE_LINEAR;
    }
    if (straight)
        return true;
    tp_arena *arena = self->compiler->arena;
    tephra_ease *eases = tp_arena_array(arena, curve->key_count, sizeof *eases);
    tp_bend *bends = eases ? tp_arena_array(arena, curve->key_count, sizeof *bends) : NULL;
    if (!bends)
        return false;
    tephra_value own = {.key_count = curve->key_count, .keys = curve->keys, .eases = eases};
    for (uint32_t i = 0; i < curve->ramp_count; i++)
    {
        eases[i] = tp_ease_after(given, i);
        for (int c = 0; c < 4 && !is_jump(given, i); c++)
        {
            double factors[3];
            tp_curve_cubic(&own, i, c, factors);
            ramps[i].rise[c] = (float)factors[0];
            bends[i].a[c] = (float)factors[1];
            bends[i].b[c] = (float)factors[2];
        }
    }
    curve->eases = eases;
    curve->bends = bends;
    return true;
}

static bool compile_curve(const value_compiler *self, const tephra_value *given, tp_curve *curve)
{
    uint32_t count = given->key_count;
    if (count == 0)
        return tp_compile_error(self->compiler, "has a curve with no keys for \"%s\"",
                                self->setting->name);
    if (!tp_compile_check_count(self->compiler, given->keys, count, TEPHRA_MAX_KEYS,
                                "keys in a curve"))
        return false;
    tephra_key *keys = tp_arena_array(self->compiler->arena, count, sizeof *keys);
    tp_ramp *ramps = keys ? tp_arena_array(self->compiler->arena, count, sizeof *ramps) : NULL;
    if (!ramps || !compile_keys(self, given, keys))
        return false;

    *curve = (tp_curve){.key_count = count, .ramp_count = count - 1, .ramps = ramps, .keys = keys};
    for (int c = 0; c < 4; c++)
        curve->first[c] = (float)keys[0].value[c];
    for (uint32_t i = 0; i + 1 < count; i++)
    {
        bool jump = is_jump(given, i);
        ramps[i].start = jump ? (float)keys[i + 1].time - JUMP_LEAD : (float)keys[i].time;
        ramps[i].scale = jump ? JUMP_SCALE : (float)(1 / (keys[i + 1].time - keys[i].time));
        for (int c = 0; c < 4; c++)
            ramps[i].rise[c] = (float)(keys[i + 1].value[c] - keys[i].value[c]);
    }
    return compile_eases(self, given, ramps, curve);
}

bool tp_compile_value(const tp_compiler *compiler, const tephra_param *setting,
                      const tephra_value *given, bool is_unsigned, tp_value *value)
{
    value_compiler self = {compiler, setting, tephra_type_components(setting->type), is_unsigned};
    *value = (tp_value){
        .kind = given->kind, .components = self.components, .a.param = -1, .b.param = -1};
    switch (given->kind)
    {
    case TEPHRA_VALUE_UNSET:
        value->kind = TEPHRA_VALUE_SINGLE;
        memcpy(value->a.constant, setting->value, self.components * sizeof(double));
        return true;
    case TEPHRA_VALUE_SINGLE:
        return compile_operand(&self, &given->a, &value->a);
    case TEPHRA_VALUE_RANGE:
        if (!compile_operand(&self, &given->a, &value->a) ||
            !compile_operand(&self, &given->b, &value->b))
            return false;
        value->draw_once = !is_vector(setting->type) || (value->a.scalar && value->b.scalar);
        return true;
    case TEPHRA_VALUE_CURVE:
        return compile_curve(&self, given, &value->curve);
    }
    return tp_compile_error(compiler, "has a value of no known kind for \"%s\"", setting->name);
}

bool tp_compile_check_duration(const tp_compiler *compiler, const tp_emitter_def *emitter,
                               const tp_value *value, const char *setting)
{
    if (value->kind != TEPHRA_VALUE_CURVE || isfinite(emitter->duration))
        return true;
    return tp_compile_error(compiler,
                            "has a curve for \"%s\", which runs over the emitter's duration: give "
                            "emitter \"%s\" a duration",
                            setting, emitter->info.name);
}
