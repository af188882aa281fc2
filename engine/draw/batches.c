#include "draw/batches.h"

#include "draw/style.h"

enum
{
    LOOK_BACK = 64, // items that a drawable tries to join, which keeps batching linear
    BYTES_EACH = sizeof(tp_drawable) + sizeof(tephra_draw_item) + sizeof(tp_batch) +
                 sizeof(tp_styled) + 2 * sizeof(tp_ranked),
};

void tp_batches_destroy(tp_batches *batches, tp_context *context)
{
    tp_release(context, batches->drawables, (size_t)batches->capacity * BYTES_EACH);
    *batches = (tp_batches){0};
}

bool tp_batches_begin(tp_batches *batches, tp_context *context, uint32_t most)
{
    batches->drawable_count = batches->item_count = 0;
    if (most <= batches->capacity)
        return true;

    tp_batches_destroy(batches, context);
    uint32_t capacity = most + most / 2;
    batches->drawables = tp_allocate(context, (size_t)capacity * BYTES_EACH);
    if (!batches->drawables)
        return false;
    batches->capacity = capacity;
    batches->items = (tephra_draw_item *)(batches->drawables + capacity);
    batches->batches = (tp_batch *)(batches->items + capacity);
    batches->styled = (tp_styled *)(batches->batches + capacity);
    batches->order = (tp_ranked *)(batches->styled + capacity);
    batches->spare = batches->order + capacity;
    return true;
}

const tephra_material *tp_batches_restyle(tp_batches *batches, const tephra_material *material,
                                          const tephra_style *style)
{
    tp_styled *styled = &batches->styled[batches->drawable_count];
    *styled = (tp_styled){*material, *style};
    styled->material.style = &styled->style;
    return &styled->material;
}

void tp_batches_add(tp_batches *batches, const tp_eye *eye, tp_drawable drawable, uint32_t siblings)
{
    bool solid = drawable.material->blend == TEPHRA_BLEND_OPAQUE;
    if (eye->pass == (solid ? TEPHRA_PASS_BLENDED : TEPHRA_PASS_SOLID) ||
        !tp_eye_sees(eye, &drawable.box, drawable.margin))
        return;
    drawable.depth =
        (tp_eye_depth(eye, drawable.box.min) + tp_eye_depth(eye, drawable.box.max)) / 2;
    bool mingles = false;
    for (uint32_t i = siblings; i < batches->drawable_count; i++)
    {
        const tp_drawable *sibling = &batches->drawables[i];
        if (!tp_boxes_overlap(&sibling->box, &drawable.box))
            continue;
        drawable.depth = mingles ? TP_MIN(drawable.depth, sibling->depth) : sibling->depth;
        mingles = true;
    }
    batches->drawables[batches->drawable_count++] = drawable;
}

static bool rects_meet(const tp_rect *a, const tp_rect *b)
{
    return a->min[0] <= b->max[0] && b->min[0] <= a->max[0] && a->min[1] <= b->max[1] &&
           b->min[1] <= a->max[1];
}

static tephra_draw_item item_for(const tp_drawable *drawable)
{
    const tp_geometry *geometry = drawable->geometry;
    return (tephra_draw_item){.kind = geometry->kind,
                              .layout = geometry->layout,
                              .material = drawable->material,
                              .stride = geometry->stride,
                              .ring = drawable->ring,
                              .mesh = drawable->mesh};
}

static bool same_mesh(const tephra_mesh_draw *a, const tephra_mesh_draw *b)
{
    if (!a || !b)
        return a == b;
    return a->id == b->id && a->material == b->material && a->first_part == b->first_part &&
           a->part_count == b->part_count && a->least_opacity == b->least_opacity &&
           a->most_opacity == b->most_opacity && a->unlit == b->unlit;
}

// A drawable may join an earlier item if it changes nothing by passing those in between: either
// they cover different parts of the screen, or their blend does not care about order.
static uint32_t find_item(tp_batches *batches, const tp_drawable *drawable, const tp_rect *cover)
{
    const tephra_material *material = drawable->material;
    uint32_t count = batches->item_count;
    for (uint32_t back = 1; !drawable->ring && back <= TP_MIN(count, (uint32_t)LOOK_BACK); back++)
    {
        const tephra_draw_item *item = &batches->items[count - back];
        const tephra_material *other = item->material;
        bool same_blend = other->blend == material->blend;
        if (same_blend && other->image == material->image && other->repeats == material->repeats &&
            same_mesh(item->mesh, drawable->mesh) &&
            batches->batches[count - back].geometry == drawable->geometry &&
            tp_same_style(other->style, material->style))
            return count - back;
        if ((!same_blend || tp_needs_sorting(other->blend)) &&
            rects_meet(&batches->batches[count - back].cover, cover))
            break;
    }
    batches->items[count] = item_for(drawable);
    batches->batches[count] = (tp_batch){.geometry = drawable->geometry, .cover = *cover};
    return batches->item_count++;
}

static void join_item(tp_batches *batches, const tp_eye *eye, tp_drawable *drawable)
{
    tp_rect cover = tp_eye_cover(eye, &drawable->box, drawable->margin);
    drawable->item = find_item(batches, drawable, &cover);
    drawable->first = batches->items[drawable->item].count;
    batches->items[drawable->item].count += drawable->count;

    tp_rect *all = &batches->batches[drawable->item].cover;
    for (int c = 0; c < 2; c++)
    {
        all->min[c] = TP_MIN(all->min[c], cover.min[c]);
        all->max[c] = TP_MAX(all->max[c], cover.max[c]);
    }
}

static void count_instances(tp_batches *batches)
{
    memset(batches->regions, 0, sizeof batches->regions);
    batches->instance_count = batches->staged_count = 0;
    batches->staged_bytes = 0;
    for (uint32_t i = 0; i < batches->item_count; i++)
    {
        const tephra_draw_item *item = &batches->items[i];
        tp_batch *batch = &batches->batches[i];
        tp_region *region = &batches->regions[item->layout];
        if (!batch->geometry->write)
            continue;
        batch->first = region->count;
        region->count += item->count;
        region->stride = item->stride;
        batches->instance_count += item->count;
        batch->sorted = batch->geometry->sorts && tp_needs_sorting(item->material->blend);
        if (!batch->sorted)
            continue;
        batch->staged = batches->staged_count;
        batch->staged_offset = batches->staged_bytes;
        batches->staged_count += item->count;
        batches->staged_bytes += (size_t)item->count * item->stride;
    }
}

static void place_instances(tp_batches *batches)
{
    batches->vertex_bytes = 0;
    for (tp_region *region = batches->regions; region < batches->regions + TP_LAYOUT_COUNT;
         region++)
    {
        region->offset = batches->vertex_bytes;
        batches->vertex_bytes += (size_t)region->count * region->stride;
    }
    for (uint32_t i = 0; i < batches->item_count; i++)
    {
        tephra_draw_item *item = &batches->items[i];
        if (batches->batches[i].geometry->write)
            item->offset = batches->regions[item->layout].offset +
                           (size_t)batches->batches[i].first * item->stride;
    }
}

void tp_batches_finish(tp_batches *batches, const tp_eye *eye)
{
    for (uint32_t i = 0; i < batches->drawable_count; i++)
    {
        const tp_drawable *drawable = &batches->drawables[i];
        bool opaque = drawable->material->blend == TEPHRA_BLEND_OPAQUE;
        batches->order[i] = (tp_ranked){opaque ? 0 : tp_back_to_front(drawable->depth), i};
    }
    tp_sort(batches->order, batches->spare, batches->drawable_count);
    for (uint32_t i = 0; i < batches->drawable_count; i++)
        join_item(batches, eye, &batches->drawables[batches->order[i].index]);
    count_instances(batches);
    place_instances(batches);
}
