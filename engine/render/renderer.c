#include "render/renderer.h"

#include <string.h>

void tp_renderer_init(tp_renderer *renderer, tp_context *context, tp_backend *backend,
                      tp_scene scene)
{
    *renderer = (tp_renderer){.context = context, .backend = backend, .scene = scene};
}

static void drop_mirror(tp_renderer *renderer, tp_mirror *mirror)
{
    for (size_t i = 0; i < TP_COUNT_OF(mirror->textures); i++)
        if (mirror->textures[i])
        {
            renderer->backend->calls->destroy_texture(renderer->backend, mirror->textures[i]);
            renderer->stats.textures--;
        }
    *mirror = (tp_mirror){0};
}

void tp_renderer_destroy(tp_renderer *renderer)
{
    tp_backend *backend = renderer->backend;
    backend->calls->begin(backend);
    for (size_t slot = 0; slot < renderer->mirror_capacity; slot++)
        drop_mirror(renderer, &renderer->mirrors[slot]);
    backend->calls->end(backend);
    backend->calls->destroy(backend);
    tp_release(renderer->context, renderer->mirrors, renderer->mirror_capacity * sizeof(tp_mirror));
}

static void drop_stale_mirrors(tp_renderer *renderer)
{
    const tp_scene *scene = &renderer->scene;
    for (uint32_t slot = 0; slot < renderer->mirror_capacity; slot++)
    {
        tp_mirror *mirror = &renderer->mirrors[slot];
        if ((mirror->textures[0] || mirror->textures[1]) &&
            !scene->has_image(scene->user, slot, mirror->revision))
            drop_mirror(renderer, mirror);
    }
}

static bool reserve_mirror(tp_renderer *renderer, uint32_t slot)
{
    size_t before = renderer->mirror_capacity;
    if (slot < before)
        return true;
    if (!tp_reserve(renderer->context, &renderer->mirrors, &renderer->mirror_capacity,
                    (size_t)slot + 1, sizeof(tp_mirror)))
        return false;
    memset(renderer->mirrors + before, 0, (renderer->mirror_capacity - before) * sizeof(tp_mirror));
    return true;
}

static uintptr_t *texture_of(const tp_renderer *renderer, const tephra_material *material)
{
    tp_mirror *mirror = &renderer->mirrors[material->image->slot];
    return &mirror->textures[material->blend == TEPHRA_BLEND_PREMULTIPLIED];
}

static bool upload_texture(tp_renderer *renderer, const tephra_material *material)
{
    const tephra_image *image = material->image;
    if (!reserve_mirror(renderer, image->slot))
        return false;
    uintptr_t *texture = texture_of(renderer, material);
    if (*texture)
        return true;

    tp_mipmaps mipmaps;
    if (!tp_mipmaps_build(renderer->context, image, material->blend != TEPHRA_BLEND_PREMULTIPLIED,
                          &mipmaps))
        return false;
    *texture = renderer->backend->calls->create_texture(renderer->backend, &mipmaps);
    tp_mipmaps_release(renderer->context, &mipmaps);
    renderer->mirrors[image->slot].revision = image->revision;
    renderer->stats.textures += *texture != 0;
    return *texture != 0;
}

static bool take_room(tp_renderer *renderer, uint32_t stride, uint32_t count, tp_ring_span *span)
{
    tp_backend *backend = renderer->backend;
    tp_ring *ring = &renderer->ring;
    tp_ring_retire(ring, backend->calls->passed_fence(backend));
    if (tp_ring_take(ring, stride, count, span))
        return true;

    size_t capacity = tp_ring_next_capacity(ring, (size_t)stride * count);
    bool replaced = backend->calls->replace_buffer(backend, capacity);
    tp_ring_reset(ring, replaced ? capacity : 0);
    renderer->stats.ring_bytes = ring->capacity;
    renderer->stats.ring_buffers += replaced;
    return tp_ring_take(ring, stride, count, span);
}

static bool upload_sprites(tp_renderer *renderer, uint32_t count, tp_ring_span *span)
{
    tp_backend *backend = renderer->backend;
    if (!take_room(renderer, sizeof(tephra_sprite), count, span))
        return false;
    char *buffer = backend->calls->map(backend);
    if (!buffer)
        return false;
    tp_sprite_target target = {
        .parts = {(void *)(buffer + span->offset[0]), (void *)(buffer + span->offset[1])},
        .split = span->count[0],
    };
    renderer->scene.fill(renderer->scene.user, &target);
    backend->calls->unmap(backend, span, sizeof(tephra_sprite));
    renderer->stats.bytes_uploaded += (uint64_t)count * sizeof(tephra_sprite);
    renderer->stats.ring_splits += span->count[0] > 0 && span->count[1] > 0;
    return true;
}

// Rewrites clip Z for the other convention, so that depth comes out as the view meant it.
static void convert_clip_depth(float *matrix, tephra_clip_depth to)
{
    for (float *column = matrix; column < matrix + 16; column += 4)
        column[2] =
            to == TEPHRA_CLIP_ZERO_TO_ONE ? (column[2] + column[3]) / 2 : 2 * column[2] - column[3];
}

static tp_pass describe_pass(const tp_backend *backend, const tephra_view *view,
                             const tephra_draw_list *list)
{
    tp_pass pass = {
        .camera.right = {list->right.x, list->right.y, list->right.z},
        .camera.up = {list->up.x, list->up.y, list->up.z},
        .surfaces[TEPHRA_BLEND_ALPHA] = {.fades = 1, .covers = 1},
        .surfaces[TEPHRA_BLEND_ADDITIVE] = {.fades = 1},
        .surfaces[TEPHRA_BLEND_PREMULTIPLIED] = {.covers = 1},
        .surfaces[TEPHRA_BLEND_OPAQUE] = {.covers = 1, .cutout = 1},
        .reversed_z = view->reversed_z,
        .scene_depth = view->scene_depth,
    };
    memcpy(pass.camera.view_projection, list->view_projection, sizeof list->view_projection);
    if (view->clip_depth != backend->clip_depth)
        convert_clip_depth(pass.camera.view_projection, backend->clip_depth);
    for (int blend = 0; blend < TP_BLEND_COUNT; blend++)
    {
        if (view->scene_depth)
            pass.surfaces[blend].depth_sign = view->reversed_z ? -1 : 1;
        pass.surfaces[blend].encode_srgb = backend->encode_srgb;
    }
    return pass;
}

// An item that lies across the ring's wrap takes a draw for each side.
static void draw_item(tp_renderer *renderer, const tephra_draw_item *item, const tp_ring_span *span)
{
    uint32_t item_first = (uint32_t)(item->offset / item->stride);
    uint32_t part_first = 0;
    for (int part = 0; part < 2; part++)
    {
        uint32_t first = TP_MAX(item_first, part_first);
        uint32_t end = TP_MIN(item_first + item->count, part_first + span->count[part]);
        if (first < end)
        {
            tp_sprite_draw draw = {
                .blend = item->material->blend,
                .texture = *texture_of(renderer, item->material),
                .offset = span->offset[part] + (size_t)(first - part_first) * item->stride,
                .count = end - first,
            };
            renderer->backend->calls->draw_sprites(renderer->backend, &draw);
            renderer->stats.draw_calls++;
        }
        part_first += span->count[part];
    }
}

static bool draw_list(tp_renderer *renderer, const tephra_view *view, const tephra_draw_list *list)
{
    tp_backend *backend = renderer->backend;
    for (uint32_t i = 0; i < list->item_count; i++)
        if (!upload_texture(renderer, list->items[i].material))
            return false;
    tp_ring_span span;
    if (!upload_sprites(renderer, list->sprite_count, &span))
        return false;

    tp_pass pass = describe_pass(backend, view, list);
    backend->calls->set_pass(backend, &pass);
    for (uint32_t i = 0; i < list->item_count; i++)
        draw_item(renderer, &list->items[i], &span);
    tp_ring_fence(&renderer->ring, backend->calls->insert_fence(backend));
    renderer->stats.sprites = list->sprite_count;
    return true;
}

tephra_result tp_renderer_draw(tp_renderer *renderer, const tephra_view *view,
                               const tephra_draw_list *list)
{
    renderer->stats.sprites = 0;
    renderer->stats.draw_calls = 0;
    renderer->stats.bytes_uploaded = 0;

    tp_backend *backend = renderer->backend;
    backend->calls->begin(backend);
    drop_stale_mirrors(renderer);
    bool drawn = list->sprite_count == 0 || draw_list(renderer, view, list);
    backend->calls->end(backend);
    return drawn ? TEPHRA_OK : renderer->context->last_result;
}
