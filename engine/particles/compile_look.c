#include "particles/look.h"

void tephra_flipbook_desc_init(tephra_flipbook_desc *desc, size_t size)
{
    tephra_flipbook_desc defaults = {.columns = 1, .rows = 1, .loop = true};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

void tephra_look_desc_init(tephra_look_desc *desc, size_t size)
{
    tp_write_desc(desc, size, &(tephra_look_desc){.axis_space = TEPHRA_SPACE_LOCAL}, sizeof *desc);
}

void tephra_effect_look_desc_init(tephra_effect_look_desc *look, size_t size)
{
    tp_write_desc(look, size, &(tephra_effect_look_desc){0}, sizeof *look);
}

static bool is_set(const tephra_value *value)
{
    return value->kind != TEPHRA_VALUE_UNSET;
}

bool tp_compile_effect_look(const tp_compiler *compiler, const tephra_effect_desc *desc)
{
    static const tephra_param tint = {"tint", TEPHRA_TYPE_COLOR, {1, 1, 1, 1}};
    static const tephra_param hue = {"hue", TEPHRA_TYPE_FLOAT, {0}};
    if (!desc->look)
        return true;
    tephra_effect_look_desc given = tephra_effect_look_desc_default();
    tp_effect_look *look = tp_arena_array(compiler->arena, 1, sizeof *look);
    compiler->definition->look = look;
    return look &&
           tp_compile_read_desc(compiler, &given, sizeof given, desc->look, 0,
                                "tephra_effect_look_desc") &&
           tp_compile_value(compiler, &tint, &given.tint, true, &look->tint) &&
           tp_compile_value(compiler, &hue, &given.hue, false, &look->hue);
}

static bool compile_setting(const tp_compiler *compiler, const tp_emitter_def *emitter,
                            tephra_param setting, const tephra_value *given, tp_value *value)
{
    return tp_compile_value(compiler, &setting, given, setting.type == TEPHRA_TYPE_FLOAT, value) &&
           tp_compile_check_duration(compiler, emitter, value, setting.name);
}

static bool check_cells(const tp_compiler *compiler, const char *name, uint32_t count,
                        uint32_t pixels)
{
    if (count < 1 || count > TEPHRA_MAX_FLIPBOOK_SIDE)
        return tp_compile_error(compiler, "needs a flipbook of 1 to %d \"%s\", not %u",
                                TEPHRA_MAX_FLIPBOOK_SIDE, name, count);
    return count <= pixels ||
           tp_compile_error(compiler, "has a flipbook of %u \"%s\", but its texture has only %u",
                            count, name, pixels);
}

static bool compile_flipbook(const tp_compiler *compiler, const tp_emitter_def *emitter,
                             const tephra_flipbook_desc *given, tp_flipbook *flipbook)
{
    tephra_flipbook_desc desc = tephra_flipbook_desc_default();
    const tephra_image *image = emitter->material.image;
    if (given &&
        !tp_compile_read_desc(compiler, &desc, sizeof desc, given, 0, "tephra_flipbook_desc"))
        return false;
    if (!check_cells(compiler, "columns", desc.columns, image->width) ||
        !check_cells(compiler, "rows", desc.rows, image->height))
        return false;
    uint32_t cells = desc.columns * desc.rows;
    if (desc.frames > cells)
        return tp_compile_error(compiler, "has a flipbook of %u \"frames\", but only %u cells",
                                desc.frames, cells);
    bool timed = is_set(&desc.fps);
    if (timed && is_set(&desc.cycles))
        return tp_compile_error(compiler, "has a flipbook with both \"cycles\" and \"fps\"");

    *flipbook = (tp_flipbook){.columns = desc.columns,
                              .rows = desc.rows,
                              .frames = desc.frames ? desc.frames : cells,
                              .timed = timed,
                              .loop = desc.loop,
                              .random_start = desc.random_start,
                              .blend = desc.blend};
    tephra_param pace = {timed ? "fps" : "cycles", TEPHRA_TYPE_FLOAT, {1}};
    return compile_setting(compiler, emitter, pace, timed ? &desc.fps : &desc.cycles,
                           &flipbook->pace);
}

// A setting that would do nothing is a mistake that the artist could not otherwise find.
static bool check_combination(const tp_compiler *compiler, const tephra_look_desc *desc,
                              tephra_blend blend)
{
    if ((unsigned)desc->facing > TEPHRA_FACING_FLAT ||
        (unsigned)desc->axis_space > TEPHRA_SPACE_LOCAL)
        return tp_compile_error(compiler, "has an unknown facing or axis space");
    if (is_set(&desc->stretch) && desc->facing != TEPHRA_FACING_VELOCITY)
        return tp_compile_error(compiler, "has a \"stretch\", which needs the facing \"velocity\"");
    if (is_set(&desc->axis) && desc->facing < TEPHRA_FACING_AXIS)
        return tp_compile_error(compiler,
                                "has an \"axis\", which needs the facing \"axis\" or \"flat\"");
    if (is_set(&desc->softness) && blend == TEPHRA_BLEND_OPAQUE)
        return tp_compile_error(compiler, "has a \"softness\", so it cannot be opaque");
    return true;
}

static bool check_axis(const tp_compiler *compiler, const tp_value *axis)
{
    if (tp_value_uses_params(axis))
        return !axis->a.point && !axis->b.point
                   ? true
                   : tp_compile_error(compiler, "needs a direction for \"axis\", not a point");
    double least, greatest;
    tp_value_limits(axis, NULL, 3, &least, &greatest);
    return least != 0 || greatest != 0 ||
           tp_compile_error(compiler, "needs an \"axis\" that is not zero");
}

static bool compile_settings(const tp_compiler *compiler, const tp_emitter_def *emitter,
                             const tephra_look_desc *desc, tp_look *look)
{
    const struct
    {
        tephra_param setting;
        const tephra_value *given;
        tp_value *value;
    } settings[] = {
        {{"axis", TEPHRA_TYPE_VEC3, {0, 1, 0}}, &desc->axis, &look->axis},
        {{"stretch", TEPHRA_TYPE_FLOAT, {0}}, &desc->stretch, &look->stretch},
        {{"pivot", TEPHRA_TYPE_VEC2, {0}}, &desc->pivot, &look->pivot},
        {{"softness", TEPHRA_TYPE_FLOAT, {0}}, &desc->softness, &look->softness},
        {{"intensity", TEPHRA_TYPE_FLOAT, {1}}, &desc->intensity, &look->intensity},
    };
    for (size_t i = 0; i < TP_COUNT_OF(settings); i++)
        if (!compile_setting(compiler, emitter, settings[i].setting, settings[i].given,
                             settings[i].value))
            return false;
    return check_axis(compiler, &look->axis);
}

static bool compile_own_look(const tp_compiler *compiler, const tephra_look_desc *given,
                             tp_emitter_def *emitter)
{
    tephra_look_desc desc = tephra_look_desc_default();
    tp_look *look = tp_arena_array(compiler->arena, 1, sizeof *look);
    emitter->look = look;
    if (!look ||
        !tp_compile_read_desc(compiler, &desc, sizeof desc, given, 0, "tephra_look_desc") ||
        !check_combination(compiler, &desc, emitter->material.blend) ||
        !compile_settings(compiler, emitter, &desc, look) ||
        !compile_flipbook(compiler, emitter, desc.flipbook, &look->flipbook))
        return false;
    look->facing = desc.facing;
    look->axis_space = desc.axis_space;
    if (desc.facing != TEPHRA_FACING_CAMERA || is_set(&desc.pivot) || desc.flipbook)
        look->form = TP_FORM_QUADS;
    return true;
}

bool tp_compile_look(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                     tp_emitter_def *emitter)
{
    emitter->texture =
        tp_textures_acquire(compiler->definition->textures, desc->texture, desc->blend);
    if (!emitter->texture)
        return tp_compile_error(compiler, "uses a texture that has been released");
    emitter->material = (tephra_material){.blend = desc->blend, .image = &emitter->texture->image};

    const tp_effect_look *shared = compiler->definition->look;
    if (shared && (!tp_compile_check_duration(compiler, emitter, &shared->tint, "tint") ||
                   !tp_compile_check_duration(compiler, emitter, &shared->hue, "hue")))
        return false;
    return !desc->look || compile_own_look(compiler, desc->look, emitter);
}

void tp_release_look(const tp_definition *definition, const tp_emitter_def *emitter)
{
    tp_textures_release(definition->textures, emitter->texture);
}
