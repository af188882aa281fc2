#include "draw/style.h"
#include "particles/look.h"
#include "world/drawing/figure_builder.h"
#include "world/drawing/particles.h"
#include "world/world.h"

void tp_figure_drawing_destroy(tp_figure_drawing *drawing, tp_context *context)
{
    tp_release(context, drawing->pieces, drawing->piece_capacity * sizeof(tp_figure_piece));
    tp_release(context, drawing->segments,
               drawing->segment_capacity * sizeof(tephra_strip_segment));
    tp_release(context, drawing->particles,
               drawing->particle_capacity * sizeof(tephra_mesh_particle));
    tp_release(context, drawing->order, drawing->order_capacity * sizeof(tp_ranked));
    tp_release(context, drawing->appearances, drawing->appearance_capacity * sizeof(tp_appearance));
}

bool tp_builder_add_piece(const tp_figure_builder *builder, const tp_figure_piece *piece)
{
    tp_figure_drawing *drawing = builder->drawing;
    if (piece->count == 0)
        return true;
    if (!tp_reserve(&builder->world->context, &drawing->pieces, &drawing->piece_capacity,
                    drawing->piece_count + 1, sizeof *piece))
        return false;
    drawing->pieces[drawing->piece_count++] = *piece;
    return true;
}

void tp_builder_sort_by_depth(const tp_figure_builder *builder)
{
    tp_ranked *order = builder->drawing->order;
    uint32_t count = builder->emitter->count;
    for (uint32_t i = 0; i < count; i++)
    {
        tephra_vec3 position = tp_builder_place(
            builder, tp_vector_in(tp_lanes(builder->emitter, order[i].index)->position));
        order[i].key = tp_back_to_front(tp_dot(builder->eye->forward, position));
    }
    tp_sort(order, order + count, count);
}

static void survey_block(const tp_figure_builder *builder, uint32_t first)
{
    const tp_emitter *emitter = builder->emitter;
    const tephra_block *block = tp_lanes(emitter, first);
    uint32_t count = TP_MIN(emitter->count - first, (uint32_t)TEPHRA_LANES);
    tp_looks looks;
    builder->world->kernels->looks(emitter, block, count, &looks);
    for (uint32_t lane = 0; lane < count; lane++)
    {
        uint32_t id = block->id[lane];
        tp_appearance *own = &builder->drawing->appearances[first + lane];
        float intensity = tp_figure_number(&builder->settings, TP_FIGURE_INTENSITY, id);
        tp_figure_draw(&builder->settings, TP_FIGURE_COLOR, id, own->color);
        for (size_t c = 0; c < 4; c++)
            own->color[c] *= looks.color[c * TEPHRA_LANES + lane] * (c < 3 ? intensity : 1);
        for (size_t c = 0; c < 3; c++)
            own->size[c] = fabsf(looks.size[c * TEPHRA_LANES + lane]);
        // Ids wrap, so birth order is by their distance from the next.
        builder->drawing->order[first + lane] = (tp_ranked){id - emitter->next_id, first + lane};
    }
}

// The arcs between two edges have no close bound until they are built.
static bool may_be_seen(const tp_figure_builder *builder)
{
    const tp_figure *figure = builder->figure;
    bool solid = figure->blend == TEPHRA_BLEND_OPAQUE;
    if (!figure->mesh && builder->eye->pass == (solid ? TEPHRA_PASS_BLENDED : TEPHRA_PASS_SOLID))
        return false;
    if (figure->edged)
        return true;
    tp_box box = builder->emitter->extent;
    float margin = 0;
    tp_figure_widen(builder->emitter, builder->world->kernels, &box, &margin);
    box = tp_box_transform(&box, &builder->placement.basis, builder->placement.offset);
    return tp_eye_sees(builder->eye, &box, margin);
}

static bool build(tp_figure_drawing *drawing, tephra_world *world, const tp_eye *eye,
                  const tp_emitter *emitter)
{
    tp_figure_builder builder = {world,
                                 drawing,
                                 eye,
                                 emitter,
                                 emitter->def->figure,
                                 .placement = tp_emitter_placement(emitter, eye)};
    if (!may_be_seen(&builder))
        return true;
    uint32_t count = emitter->count;
    if (!tp_reserve(&world->context, &drawing->order, &drawing->order_capacity, 2 * (size_t)count,
                    sizeof(tp_ranked)) ||
        !tp_reserve(&world->context, &drawing->appearances, &drawing->appearance_capacity, count,
                    sizeof(tp_appearance)))
        return false;
    tp_figure_resolve(emitter, &builder.settings);
    for (uint32_t first = 0; first < count; first += TEPHRA_LANES)
        survey_block(&builder, first);
    tp_sort(drawing->order, drawing->order + count, count);
    return builder.figure->mesh ? tp_build_mesh_particles(&builder) : tp_build_strips(&builder);
}

bool tp_figure_drawing_collect(tp_figure_drawing *drawing, tephra_world *world, const tp_eye *eye)
{
    drawing->piece_count = drawing->segment_count = drawing->particle_count = drawing->added = 0;
    for (uint32_t slot = 0; slot < world->effects.count; slot++)
    {
        const tp_effect *effect = tp_world_effect_at(world, slot);
        if (!effect || !effect->definition->has_figures)
            continue;
        for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
        {
            const tp_emitter *emitter = &effect->emitters[i];
            if (!emitter->figure || emitter->count == 0)
                continue;
            tp_time_account *outer = tp_charge_emitter(emitter->def);
            bool built = build(drawing, world, eye, emitter);
            tp_charge(&world->context.stopwatch, outer);
            if (!built)
                return false;
        }
    }
    return true;
}

static void copy_instances(const tephra_world *world, const tp_drawable *drawable, uint32_t first,
                           uint32_t count, void *instances)
{
    (void)world;
    size_t stride = drawable->geometry->stride;
    memcpy(instances, (const char *)drawable->source + first * stride, count * stride);
}

static const tp_geometry strips = {TEPHRA_DRAW_STRIPS, TEPHRA_LAYOUT_STRIP_SEGMENT,
                                   sizeof(tephra_strip_segment), false, copy_instances};
static const tp_geometry mesh_particles = {TEPHRA_DRAW_MESH_PARTICLES, TEPHRA_LAYOUT_MESH_PARTICLE,
                                           sizeof(tephra_mesh_particle), false, copy_instances};

static bool find_style(const tp_emitter *emitter, tephra_style *style)
{
    tp_effect_style(emitter, style);
    float softness[4];
    tp_look_value(emitter, &emitter->def->figure->settings[TP_FIGURE_SOFTNESS], 0, softness);
    style->softness = fmaxf(softness[0], 0) * emitter->effect->scale;
    return !tp_same_style(style, &TP_PLAIN_STYLE);
}

void tp_figure_drawing_add(tp_figure_drawing *drawing, const tp_emitter *emitter,
                           tp_batches *batches, const tp_eye *eye, uint32_t siblings)
{
    tephra_style style;
    bool styled = find_style(emitter, &style);
    while (drawing->added < drawing->piece_count &&
           drawing->pieces[drawing->added].emitter == emitter)
    {
        const tp_figure_piece *piece = &drawing->pieces[drawing->added++];
        tp_drawable drawable = {
            .geometry = piece->mesh.data ? &mesh_particles : &strips,
            .source = piece->mesh.data ? (const void *)(drawing->particles + piece->first)
                                       : drawing->segments + piece->first,
            .material =
                styled ? tp_batches_restyle(batches, &piece->material, &style) : &piece->material,
            .mesh = piece->mesh.data ? &piece->mesh : NULL,
            .count = piece->count,
            .box = piece->box,
        };
        tp_batches_add(batches, eye, drawable, siblings);
    }
}
