#include "assets/meshes.h"
#include "particles/orientation.h"
#include "particles/ribbon.h"
#include "particles/trail.h"

static const double SHORTEST_TRAIL = 0.001, LONGEST_TRAIL = 3600; // seconds

enum
{
    TRAIL_SEGMENTS = 12,
    BEAM_SEGMENTS = 32,
};

void tephra_figure_desc_init(tephra_figure_desc *desc, size_t size)
{
    tephra_figure_desc defaults = {.attached = true, .seconds = 0.5, .lit = true};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

static bool compile_settings(const tp_compiler *compiler, const tephra_figure_desc *desc,
                             const tp_emitter_def *emitter, tp_figure *figure)
{
    double loss = desc->kind == TEPHRA_FIGURE_TRAIL;
    const struct
    {
        tephra_param param;
        const tephra_value *given;
        bool is_unsigned;
    } settings[TP_FIGURE_SETTINGS] = {
        [TP_FIGURE_COLOR] = {{"color", TEPHRA_TYPE_COLOR, {1, 1, 1, 1}}, &desc->color, false},
        [TP_FIGURE_INTENSITY] = {{"intensity", TEPHRA_TYPE_FLOAT, {1}}, &desc->intensity, true},
        [TP_FIGURE_SOFTNESS] = {{"softness", TEPHRA_TYPE_FLOAT, {0}}, &desc->softness, true},
        [TP_FIGURE_WIDTH] = {{"width", TEPHRA_TYPE_FLOAT, {1}}, &desc->width, true},
        [TP_FIGURE_TILE] = {{"tile", TEPHRA_TYPE_FLOAT, {0}}, &desc->tile, true},
        [TP_FIGURE_SCROLL] = {{"scroll", TEPHRA_TYPE_FLOAT, {0}}, &desc->scroll, false},
        [TP_FIGURE_TAPER] = {{"taper", TEPHRA_TYPE_FLOAT, {loss}}, &desc->taper, false},
        [TP_FIGURE_FADE] = {{"fade", TEPHRA_TYPE_FLOAT, {loss}}, &desc->fade, true},
        [TP_FIGURE_FROM] = {{"from", TEPHRA_TYPE_VEC3, {0}}, &desc->from, false},
        [TP_FIGURE_TO] = {{"to", TEPHRA_TYPE_VEC3, {0}}, &desc->to, false},
        [TP_FIGURE_JITTER] = {{"jitter", TEPHRA_TYPE_FLOAT, {0}}, &desc->jitter, true},
        [TP_FIGURE_FLICKER] = {{"flicker", TEPHRA_TYPE_FLOAT, {20}}, &desc->flicker, true},
        [TP_FIGURE_FORK_LENGTH] = {{"fork_length", TEPHRA_TYPE_FLOAT, {0.4}},
                                   &desc->fork_length,
                                   true},
        [TP_FIGURE_FORK_ANGLE] = {{"fork_angle", TEPHRA_TYPE_FLOAT, {0.7}},
                                  &desc->fork_angle,
                                  true},
    };
    for (int i = 0; i < TP_FIGURE_SETTINGS; i++)
        if (!tp_compile_value(compiler, &settings[i].param, settings[i].given,
                              settings[i].is_unsigned, &figure->settings[i]) ||
            !tp_compile_check_duration(compiler, emitter, &figure->settings[i],
                                       settings[i].param.name))
            return false;
    return true;
}

static bool compile_segments(const tp_compiler *compiler, uint32_t given, uint32_t usual,
                             uint32_t most, tp_figure *figure)
{
    figure->segments = given ? given : usual;
    return given <= most ||
           tp_compile_error(compiler, "needs 1 to %u \"segments\", not %u", most, given);
}

static bool compile_ribbon(const tp_compiler *compiler, const tephra_figure_desc *desc,
                           tp_figure *figure)
{
    figure->edged = desc->from.kind != TEPHRA_VALUE_UNSET || desc->to.kind != TEPHRA_VALUE_UNSET;
    bool ranged = desc->from.kind == TEPHRA_VALUE_RANGE;
    if (ranged || desc->to.kind == TEPHRA_VALUE_RANGE)
        return tp_compile_error(compiler, "cannot have a range for \"%s\", an edge of its ribbon",
                                ranged ? "from" : "to");
    return true;
}

static bool compile_trail(const tp_compiler *compiler, const tephra_figure_desc *desc,
                          tp_figure *figure)
{
    if (!(desc->seconds >= SHORTEST_TRAIL && desc->seconds <= LONGEST_TRAIL))
        return tp_compile_error(compiler, "needs %g to %g \"seconds\" of trail, not %g",
                                SHORTEST_TRAIL, LONGEST_TRAIL, desc->seconds);
    return compile_segments(compiler, desc->segments, TRAIL_SEGMENTS, TEPHRA_MAX_TRAIL_SEGMENTS,
                            figure);
}

static bool compile_beam(const tp_compiler *compiler, const tephra_figure_desc *desc,
                         tp_figure *figure)
{
    if (desc->forks > TEPHRA_MAX_BEAM_FORKS)
        return tp_compile_error(compiler, "needs 0 to %d \"forks\", not %u", TEPHRA_MAX_BEAM_FORKS,
                                desc->forks);
    figure->forks = desc->forks;
    return compile_segments(compiler, desc->segments, BEAM_SEGMENTS, TEPHRA_MAX_BEAM_SEGMENTS,
                            figure);
}

static bool compile_mesh(const tp_compiler *compiler, const tephra_figure_desc *desc,
                         const tp_emitter_def *emitter, tp_figure *figure)
{
    figure->orientation = tp_orientation_column(emitter);
    figure->mesh = tp_meshes_acquire(compiler->definition->meshes, desc->mesh);
    if (!figure->mesh)
        return tp_compile_error(compiler, "needs a \"mesh\" that has not been released");
    tp_mesh_want(figure->mesh, TP_PRIORITY_HIGH);
    tp_mesh_release(figure->mesh); // wanting it holds it too
    return true;
}

static bool compile_kind(const tp_compiler *compiler, const tephra_figure_desc *desc,
                         const tp_emitter_def *emitter, tp_figure *figure)
{
    switch (desc->kind)
    {
    case TEPHRA_FIGURE_RIBBON:
        return compile_ribbon(compiler, desc, figure);
    case TEPHRA_FIGURE_TRAIL:
        return compile_trail(compiler, desc, figure);
    case TEPHRA_FIGURE_BEAM:
        return compile_beam(compiler, desc, figure);
    case TEPHRA_FIGURE_MESH:
        return compile_mesh(compiler, desc, emitter, figure);
    }
    return tp_compile_error(compiler, "has a figure of no known kind");
}

static void add_columns(tp_emitter_def *emitter, const tp_figure *figure)
{
    uint32_t columns = figure->kind == TEPHRA_FIGURE_RIBBON  ? tp_ribbon_columns(figure)
                       : figure->kind == TEPHRA_FIGURE_TRAIL ? tp_trail_columns(figure)
                                                             : 0;
    size_t bytes = columns * sizeof(float[TEPHRA_LANES]);
    emitter->info.column_count += columns;
    emitter->block_size += (uint32_t)bytes;
    emitter->memory += bytes * tp_blocks_for(emitter->info.max);
}

static bool compile_texture(const tp_compiler *compiler, const tephra_figure_desc *desc,
                            tp_figure *figure)
{
    if ((unsigned)desc->blend > TEPHRA_BLEND_OPAQUE)
        return tp_compile_error(compiler, "has a figure with an unknown blend");
    if (desc->texture.generation == 0)
        return true;
    figure->texture =
        tp_textures_acquire(compiler->definition->textures, desc->texture, desc->blend);
    return figure->texture || tp_compile_error(compiler, "uses a texture that has been released");
}

bool tp_compile_figure(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                       tp_emitter_def *emitter)
{
    if (!desc->figure)
        return true;
    if (desc->ring)
        return tp_compile_error(compiler,
                                "is a ring emitter, whose \"render\" can only be sprites");
    tephra_figure_desc given = tephra_figure_desc_default();
    tp_figure *figure = tp_arena_array(compiler->arena, 1, sizeof *figure);
    if (!figure || !tp_compile_read_desc(compiler, &given, sizeof given, desc->figure, 0,
                                         "tephra_figure_desc"))
        return false;

    *figure = (tp_figure){
        .kind = given.kind,
        .column = emitter->info.column_count,
        .segments = 1,
        .seconds = given.seconds,
        .attached = given.attached,
        .parts = given.parts,
        .lit = given.lit,
        .at_particle = {given.from_particle, given.to_particle},
        .orientation = -1,
        .blend = given.blend,
    };
    emitter->figure = figure;
    compiler->definition->has_figures = true;
    emitter->hides_sprites = !given.sprites;
    if (!compile_kind(compiler, &given, emitter, figure) ||
        !compile_settings(compiler, &given, emitter, figure) ||
        !compile_texture(compiler, &given, figure))
        return false;
    if (emitter->info.max > TEPHRA_MAX_FIGURE_SEGMENTS / tp_figure_segments(figure))
        return tp_compile_error(compiler, "can have a \"max\" of at most %u with what it draws",
                                TEPHRA_MAX_FIGURE_SEGMENTS / tp_figure_segments(figure));
    add_columns(emitter, figure);
    return true;
}

void tp_release_figure(const tp_definition *definition, const tp_emitter_def *emitter)
{
    if (!emitter->figure)
        return;
    tp_textures_release(definition->textures, emitter->figure->texture);
    if (emitter->figure->mesh)
        tp_mesh_unwant(emitter->figure->mesh);
}

size_t tp_figure_draw_bytes(const tp_emitter_def *emitter)
{
    const tp_figure *figure = emitter->figure;
    if (!figure)
        return 0;
    size_t segments = (size_t)emitter->info.max * (tp_figure_segments(figure) + 1);
    return (segments + (figure->edged ? TP_ARC_SEGMENTS : 0)) * sizeof(tephra_strip_segment);
}
