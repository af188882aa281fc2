#include "draw/batches.h"

#include <tephra/ring.h>

enum
{
    LOOK_BACK = 64, // items that a drawable tries to join, which keeps batching linear
    BYTES_EACH =
        sizeof(tp_drawable) + sizeof(tephra_draw_item) + sizeof(tp_batch) + 2 * sizeof(tp_ranked),
};

void tp_batches_destroy(tp_batches *batches, tp_context *context)
{
    tp_release(context, batches->drawables, (size_t)batches->capacity * BYTES_EACH);
    *batches = (tp_batches){0};
}

bool tp_batches_begin(tp_batches *batches, tp_context *context, uint32_t most)
{
    batches->drawable_count = batches->item_count = 0;
    batches->sprite_count = batches->staged_count = batches->mesh_instance_count = 0;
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
    batches->order = (tp_ranked *)(batches->batches + capacity);
    batches->spare = batches->order + capacity;
    return true;
}

static bool boxes_meet(const tp_box *a, const tp_box *b)
{
    for (int c = 0; c < 3; c++)
        if (a->min[c] > b->max[c] || b->min[c] > a->max[c])
            return false;
    return true;
}

void tp_batches_add(tp_batches *batches, const tp_eye *eye, tp_drawable drawable, uint32_t siblings)
{
    if (!tp_eye_sees(eye, &drawable.box, drawable.margin))
        return;
    drawable.depth =
        (tp_eye_depth(eye, drawable.box.min) + tp_eye_depth(eye, drawable.box.max)) / 2;
    bool mingles = false;
    for (uint32_t i = siblings; i < batches->drawable_count; i++)
    {
        const tp_drawable *sibling = &batches->drawables[i];
        if (!boxes_meet(&sibling->box, &drawable.box))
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
    if (drawable->ring)
        return (tephra_draw_item){TEPHRA_DRAW_RING, TEPHRA_LAYOUT_RING_PARTICLE, drawable->material,
                                  .stride = sizeof(tephra_ring_particle), .ring = drawable->ring};
    if (drawable->mesh)
        return (tephra_draw_item){TEPHRA_DRAW_MESH, TEPHRA_LAYOUT_MESH_INSTANCE, drawable->material,
                                  .stride = sizeof(tephra_mesh_instance), .mesh = drawable->mesh};
    return (tephra_draw_item){TEPHRA_DRAW_SPRITES, TEPHRA_LAYOUT_SPRITE, drawable->material,
                              .stride = sizeof(tephra_sprite)};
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
        if (same_blend && other->image == material->image && !item->ring &&
            item->mesh == drawable->mesh)
            return count - back;
        if ((!same_blend || tp_needs_sorting(other->blend)) &&
            rects_meet(&batches->batches[count - back].cover, cover))
            break;
    }
    batches->items[count] = item_for(drawable);
    batches->batches[count] = (tp_batch){.cover = *cover};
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

    for (uint32_t i = 0; i < batches->item_count; i++)
    {
        tephra_draw_item *item = &batches->items[i];
        if (item->kind != TEPHRA_DRAW_SPRITES)
            continue;
        item->offset = (size_t)batches->sprite_count * item->stride;
        batches->batches[i].first = batches->sprite_count;
        batches->batches[i].staged = batches->staged_count;
        batches->sprite_count += item->count;
        if (tp_needs_sorting(item->material->blend))
            batches->staged_count += item->count;
    }
    for (uint32_t i = 0; i < batches->item_count; i++)
    {
        tephra_draw_item *item = &batches->items[i];
        if (item->kind != TEPHRA_DRAW_MESH)
            continue;
        batches->batches[i].first = batches->sprite_count + batches->mesh_instance_count;
        item->offset = (size_t)batches->batches[i].first * item->stride;
        batches->mesh_instance_count += item->count;
    }
}
