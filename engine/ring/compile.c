#include "particles/compiler.h"
#include "ring/state.h"

void tephra_ring_desc_init(tephra_ring_desc *desc, size_t size)
{
    tp_write_desc(desc, size, &(tephra_ring_desc){0}, sizeof *desc);
}

static bool check_modules(const tp_compiler *compiler, const tp_emitter_def *emitter)
{
    for (uint32_t i = 0; i < emitter->info.module_count; i++)
        if (emitter->modules[i].kind < TP_POSITION ||
            emitter->modules[i].kind > TP_INHERIT_VELOCITY)
            return tp_compile_error(
                compiler,
                "is a ring emitter, so it cannot have module \"%s\": only the built-in "
                "ones that give a position or a velocity at birth",
                emitter->modules[i].info.name);
    return true;
}

static bool compile_settings(const tp_compiler *compiler, const tephra_ring_desc *desc,
                             tp_emitter_def *emitter, tp_ring_def *ring)
{
    bool has_end = desc->end_size.kind != TEPHRA_VALUE_UNSET;
    const struct
    {
        tephra_param setting;
        const tephra_value *given;
        tp_value *value;
        bool is_unsigned, may_range;
    } settings[] = {
        {{"lifetime", TEPHRA_TYPE_FLOAT, {1}}, &desc->lifetime, &ring->lifetime, true, false},
        {{"lifetime_randomness", TEPHRA_TYPE_FLOAT, {0}},
         &desc->lifetime_randomness,
         &ring->lifetime_randomness,
         true,
         false},
        {{"end_velocity", TEPHRA_TYPE_FLOAT, {1}},
         &desc->end_velocity,
         &ring->end_velocity,
         false,
         false},
        {{"gravity", TEPHRA_TYPE_VEC3, {0}}, &desc->gravity, &ring->gravity, false, false},
        {{"start_size", TEPHRA_TYPE_FLOAT, {1}}, &desc->start_size, &ring->start_size, false, true},
        {{"end_size", TEPHRA_TYPE_FLOAT, {1}},
         has_end ? &desc->end_size : &desc->start_size,
         &ring->end_size,
         false,
         true},
        {{"spin", TEPHRA_TYPE_FLOAT, {0}}, &desc->spin, &ring->spin, false, true},
        {{"color", TEPHRA_TYPE_COLOR, {1, 1, 1, 1}}, &desc->color, &ring->color, false, true},
        {{"color_amount", TEPHRA_TYPE_FLOAT, {0}},
         &desc->color_amount,
         &ring->color_amount,
         true,
         false},
    };
    for (size_t i = 0; i < TP_COUNT_OF(settings); i++)
    {
        const char *name = settings[i].setting.name;
        tp_value *value = settings[i].value;
        if (!tp_compile_value(compiler, &settings[i].setting, settings[i].given,
                              settings[i].is_unsigned, value) ||
            !tp_compile_check_duration(compiler, emitter, value, name))
            return false;
        if (value->kind == TEPHRA_VALUE_RANGE && !settings[i].may_range)
            return tp_compile_error(compiler, "cannot have a range for \"%s\"%s", name,
                                    value == &ring->lifetime
                                        ? ": give the longest, and a lifetime_randomness"
                                        : ", which all of a ring's particles share");
        emitter->varies |= tp_value_uses_params(value) || value->kind == TEPHRA_VALUE_CURVE;
    }
    emitter->varies |= emitter->info.space == TEPHRA_SPACE_LOCAL; // gravity follows the rotation
    return true;
}

static bool check_lifetime(const tp_compiler *compiler, const tp_value *lifetime)
{
    if (tp_value_uses_params(lifetime))
        return true;
    double least, greatest;
    tp_value_limits(lifetime, NULL, 1, &least, &greatest);
    if (least > 0 && greatest <= TEPHRA_MAX_RING_LIFETIME)
        return true;
    return tp_compile_error(compiler, "needs a \"lifetime\" above 0 and at most %d, not %g",
                            TEPHRA_MAX_RING_LIFETIME, least > 0 ? greatest : least);
}

bool tp_ring_compile(const tp_compiler *compiler, const tephra_emitter_desc *emitter_desc,
                     tp_emitter_def *emitter)
{
    tephra_ring_desc desc = tephra_ring_desc_default();
    if (!tp_compile_read_desc(compiler, &desc, sizeof desc, emitter_desc->ring, 0,
                              "tephra_ring_desc") ||
        !check_modules(compiler, emitter))
        return false;
    if (!(desc.min_interval >= 0 && tp_is_usable(desc.min_interval)))
        return tp_compile_error(compiler, "needs a finite \"min_interval\" of 0 or more, not %g",
                                desc.min_interval);
    if ((unsigned)desc.motion > TEPHRA_MOTION_COURSE)
        return tp_compile_error(compiler, "has an unknown \"motion\"");

    tp_ring_def *ring = tp_arena_array(compiler->arena, 1, sizeof *ring);
    if (!ring || !compile_settings(compiler, &desc, emitter, ring) ||
        !check_lifetime(compiler, &ring->lifetime))
        return false;
    ring->motion = desc.motion;
    ring->min_interval = desc.min_interval;
    ring->has_color_amount = desc.color_amount.kind != TEPHRA_VALUE_UNSET;

    emitter->total = desc.total;
    emitter->store = &tp_ring_store;
    emitter->store_def = ring;
    emitter->memory = TP_RING_HEADER + emitter->info.max * sizeof(tephra_ring_particle);
    emitter->info.ring = true;
    emitter->info.column_count = emitter->info.base_field_count = 0;
    return true;
}
