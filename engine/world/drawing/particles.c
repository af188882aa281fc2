#include "world/drawing/particles.h"

#include "particles/look.h"
#include "ring/emitter.h"
#include "world/world.h"

enum
{
    RING_SLOT_BITS = 24, // a ring's id is its emitter's serial above its effect's slot
};

tp_placement tp_emitter_placement(const tp_emitter *emitter, const tp_eye *eye)
{
    tp_transform transform = tp_emitter_transform(emitter);
    return (tp_placement){transform.basis,
                          tp_narrow(tp_position_minus(transform.origin, eye->position))};
}

static void write_sprites(const tephra_world *world, const tp_drawable *drawable, uint32_t first,
                          uint32_t count, void *instances)
{
    tp_placement placement = tp_emitter_placement(drawable->source, &world->drawing.eye);
    world->kernels->sprites(drawable->source, first, count, &placement, instances);
}

static void write_quads(const tephra_world *world, const tp_drawable *drawable, uint32_t first,
                        uint32_t count, void *instances)
{
    tp_placement placement = tp_emitter_placement(drawable->source, &world->drawing.eye);
    tephra_quad_rule rule = tp_look_rule(drawable->source, &world->drawing.eye);
    world->kernels->quads(drawable->source, first, count, &placement, &rule, instances);
}

// By tp_form.
static const tp_geometry from_blocks[] = {
    {TEPHRA_DRAW_SPRITES, TEPHRA_LAYOUT_SPRITE, sizeof(tephra_sprite), true, write_sprites},
    {TEPHRA_DRAW_SPRITES, TEPHRA_LAYOUT_QUAD, sizeof(tephra_quad), true, write_quads},
};
static const tp_geometry from_ring[] = {
    {TEPHRA_DRAW_RING, TEPHRA_LAYOUT_RING_PARTICLE, sizeof(tephra_ring_particle), false, NULL},
    {TEPHRA_DRAW_RING, TEPHRA_LAYOUT_RING_QUAD, sizeof(tephra_ring_particle), false, NULL},
};

static void add_sprites(const tp_emitter *emitter, tp_batches *batches, const tp_eye *eye,
                        uint32_t siblings)
{
    const tp_emitter_def *def = emitter->def;
    tp_placement placement = tp_emitter_placement(emitter, eye);
    tephra_style style;
    tp_drawable drawable = {
        .geometry = &(def->info.ring ? from_ring : from_blocks)[tp_form_of(def)],
        .source = emitter,
        .material = tp_look_style(emitter, &style)
                        ? tp_batches_restyle(batches, &def->material, &style)
                        : &def->material,
        .count = emitter->count,
        .box = tp_box_transform(&emitter->extent, &placement.basis, placement.offset),
        .margin = def->store->margin(emitter),
    };
    if (def->info.ring)
        drawable.ring = tp_ring_show(
            emitter, emitter->serial << RING_SLOT_BITS | emitter->effect->handle.index, eye);
    tp_batches_add(batches, eye, drawable, siblings);
}

uint32_t tp_effect_drawables(const tp_effect *effect)
{
    return effect->definition->info.emitter_count;
}

void tp_effect_add_drawables(tp_effect *effect, tp_figure_drawing *figures, tp_batches *batches,
                             const tp_eye *eye)
{
    uint32_t siblings = batches->drawable_count;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        const tp_emitter *emitter = &effect->emitters[i];
        if (emitter->count > 0 && emitter->def->figure)
            tp_figure_drawing_add(figures, emitter, batches, eye, siblings);
        if (emitter->count > 0 && !emitter->def->hides_sprites)
            add_sprites(emitter, batches, eye, siblings);
    }
    effect->drawn |= batches->drawable_count > siblings;
}

bool tp_world_has_ring(const tephra_world *world, uint64_t id)
{
    uint32_t slot = id & ((1U << RING_SLOT_BITS) - 1);
    const tp_effect *effect = slot < world->effects.count ? tp_world_effect_at(world, slot) : NULL;
    for (uint32_t i = 0; effect && i < effect->definition->info.emitter_count; i++)
        if (effect->emitters[i].serial == id >> RING_SLOT_BITS)
            return true;
    return false;
}
