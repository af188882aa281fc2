#include "render/renderer.h"

#include "render/styles.h"

#include <math.h>
#include <string.h>

void tp_renderer_init(tp_renderer *renderer, tp_context *context, tp_backend *backend,
                      tp_scene scene)
{
    *renderer = (tp_renderer){.context = context, .backend = backend, .scene = scene};
    renderer->rings = (tp_rings){.context = context,
                                 .backend = backend,
                                 .fences = &renderer->fences,
                                 .stats = &renderer->stats};
    renderer->meshes =
        (tp_mesh_copies){.context = context, .backend = backend, .stats = &renderer->stats};
    renderer->poses =
        (tp_pose_copy){.context = context, .backend = backend, .stats = &renderer->stats};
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

static void drop_upload_buffer(tp_renderer *renderer)
{
    if (renderer->upload.handle)
        renderer->backend->calls->destroy_buffer(renderer->backend, &renderer->upload);
}

void tp_renderer_destroy(tp_renderer *renderer)
{
    tp_backend *backend = renderer->backend;
    backend->calls->begin(backend);
    for (size_t slot = 0; slot < renderer->mirror_capacity; slot++)
        drop_mirror(renderer, &renderer->mirrors[slot]);
    tp_rings_destroy(&renderer->rings);
    tp_mesh_copies_destroy(&renderer->meshes);
    tp_pose_copy_destroy(&renderer->poses);
    drop_upload_buffer(renderer);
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

// Takes room for every layout or for none.
static bool take_spans(tp_renderer *renderer, const uint32_t *counts)
{
    tp_ring ring = renderer->ring;
    for (int layout = 0; layout < TP_LAYOUT_COUNT; layout++)
    {
        tp_ring_span *span = &renderer->instances[layout];
        *span = (tp_ring_span){0};
        if (counts[layout] > 0 &&
            !tp_ring_take(&ring, tp_layouts[layout].instance.stride, counts[layout], span))
            return false;
    }
    renderer->ring = ring;
    return true;
}

static bool take_room(tp_renderer *renderer, const tephra_draw_list *list)
{
    uint32_t counts[TP_LAYOUT_COUNT] = {0};
    for (uint32_t i = 0; i < list->item_count; i++)
        counts[list->items[i].layout] += list->items[i].ring ? 0 : list->items[i].count;
    tp_backend *backend = renderer->backend;
    tp_ring *ring = &renderer->ring;
    tp_ring_retire(ring, renderer->fences.passed);
    if (take_spans(renderer, counts))
        return true;

    size_t capacity = tp_ring_next_capacity(ring, list->vertex_bytes);
    drop_upload_buffer(renderer);
    renderer->upload = backend->calls->create_buffer(backend, capacity, TP_BUFFER_STREAM);
    tp_ring_reset(ring, renderer->upload.size);
    renderer->stats.ring_bytes = ring->capacity;
    renderer->stats.ring_buffers += renderer->upload.handle != 0;
    return take_spans(renderer, counts);
}

static bool upload_instances(tp_renderer *renderer, const tephra_draw_list *list)
{
    tp_backend *backend = renderer->backend;
    char *buffer =
        take_room(renderer, list) ? backend->calls->map(backend, &renderer->upload) : NULL;
    if (!buffer)
        return false;
    tp_draw_target target;
    for (int layout = 0; layout < TP_LAYOUT_COUNT; layout++)
    {
        const tp_ring_span *span = &renderer->instances[layout];
        target.layouts[layout] = (tp_instance_room){
            {buffer + span->offset[0], buffer + span->offset[1]}, span->count[0]};
        renderer->stats.ring_splits += span->count[0] > 0 && span->count[1] > 0;
        renderer->drawn[layout] = 0;
    }
    renderer->scene.fill(renderer->scene.user, &target);
    backend->calls->unmap(backend, &renderer->upload, renderer->instances);
    renderer->stats.bytes_uploaded += list->vertex_bytes;
    return true;
}

// Rewrites clip Z for the other convention, so that depth comes out as the view meant it.
static void convert_clip_depth(float *matrix, tephra_clip_depth to)
{
    for (float *column = matrix; column < matrix + 16; column += 4)
        column[2] =
            to == TEPHRA_CLIP_ZERO_TO_ONE ? (column[2] + column[3]) / 2 : 2 * column[2] - column[3];
}

// Along the axis on which pixels are larger.
static float pixel_size(const tp_backend *backend, const tephra_view *view)
{
    const float *lens = view->projection;
    float across = hypotf(lens[0], lens[4]) * backend->viewport[0] / 2;
    float down = hypotf(lens[1], lens[5]) * backend->viewport[1] / 2;
    return across > 0 && down > 0 ? 1 / fminf(across, down) : 0;
}

static tp_pass describe_pass(const tp_backend *backend, const tephra_view *view,
                             const tephra_draw_list *list)
{
    tp_pass pass = {
        .camera = {.right = list->right, .up = list->up, .pixel = pixel_size(backend, view)},
        .surfaces[TEPHRA_BLEND_ALPHA] = {.fades = 1, .covers = 1},
        .surfaces[TEPHRA_BLEND_ADDITIVE] = {.fades = 1},
        .surfaces[TEPHRA_BLEND_PREMULTIPLIED] = {.covers = 1},
        .surfaces[TEPHRA_BLEND_OPAQUE] = {.covers = 1, .cutout = 1},
        .reversed_z = view->reversed_z,
        .mirrored = list->mirrored,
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

// Draws `item->count` instances of `span` from `start`. Across a wrap that takes two draws.
static void draw_span(tp_renderer *renderer, const tephra_draw_item *item, const tp_buffer *buffer,
                      const tp_ring_span *span, uint32_t start)
{
    uint32_t part_first = 0;
    for (int part = 0; part < 2; part++)
    {
        uint32_t first = TP_MAX(start, part_first);
        uint32_t end = TP_MIN(start + item->count, part_first + span->count[part]);
        if (first < end)
        {
            tp_draw draw = {
                .layout = item->layout,
                .shading = tp_shading_of(item->layout, item->material,
                                         &renderer->pass.surfaces[item->material->blend]),
                .blend = item->material->blend,
                .repeats = item->material->repeats,
                .texture = *texture_of(renderer, item->material),
                .buffer = buffer->handle,
                .offset = span->offset[part] + (size_t)(first - part_first) * item->stride,
                .count = end - first,
            };
            if (item->mesh)
                draw.triangles = tp_mesh_copies_triangles(&renderer->meshes, item->mesh);
            renderer->backend->calls->draw(renderer->backend, &draw);
            renderer->stats.draw_calls++;
        }
        part_first += span->count[part];
    }
    if (item->kind == TEPHRA_DRAW_SPRITES || item->kind == TEPHRA_DRAW_RING)
        renderer->stats.sprites += item->count;
    else if (item->kind == TEPHRA_DRAW_STRIPS || item->kind == TEPHRA_DRAW_MESH_PARTICLES)
        renderer->stats.figures += item->count;
}

static bool set_block(tp_renderer *renderer, uint32_t slot, const void *bytes)
{
    return renderer->backend->calls->set_block(renderer->backend, slot, bytes);
}

static bool draw_ring(tp_renderer *renderer, const tephra_draw_item *item)
{
    const tp_ring_copy *copy = tp_rings_upload(&renderer->rings, item->ring);
    tp_ring_block block = tp_ring_block_of(item->ring, item->material->blend);
    if (!copy || !set_block(renderer, TP_RING_BLOCK, &block))
        return false;
    tp_ring_span live = tp_cursors_newest(&copy->cursors, item->count, item->stride);
    draw_span(renderer, item, &copy->buffer, &live, 0);
    return true;
}

static bool draw_item(tp_renderer *renderer, const tephra_view *view, const tephra_draw_list *list,
                      const tephra_draw_item *item)
{
    if (item->material->style)
    {
        tp_style_block block = tp_style_block_of(item->material, view);
        if (!set_block(renderer, TP_STYLE_BLOCK, &block))
            return false;
    }
    if (item->ring)
        return draw_ring(renderer, item);
    if (item->mesh)
    {
        tp_mesh_block block = tp_mesh_block_of(item->mesh, &list->lighting);
        if (!set_block(renderer, TP_MESH_BLOCK, &block))
            return false;
    }
    draw_span(renderer, item, &renderer->upload, &renderer->instances[item->layout],
              renderer->drawn[item->layout]);
    renderer->drawn[item->layout] += item->count;
    return true;
}

static bool upload_assets(tp_renderer *renderer, const tephra_draw_list *list)
{
    for (uint32_t i = 0; i < list->item_count; i++)
    {
        const tephra_draw_item *item = &list->items[i];
        if (!upload_texture(renderer, item->material) ||
            (item->mesh && !tp_mesh_copies_upload(&renderer->meshes, item->mesh)))
            return false;
    }
    renderer->stats.objects = list->object_count;
    return list->object_count == 0 || tp_pose_copy_update(&renderer->poses, list);
}

static bool draw_list(tp_renderer *renderer, const tephra_view *view, const tephra_draw_list *list)
{
    if (!upload_assets(renderer, list) ||
        (list->vertex_bytes > 0 && !upload_instances(renderer, list)))
        return false;

    renderer->pass = describe_pass(renderer->backend, view, list);
    renderer->pass.poses = renderer->poses.table;
    if (!renderer->backend->calls->set_pass(renderer->backend, &renderer->pass))
        return false;
    for (uint32_t i = 0; i < list->item_count; i++)
        if (!draw_item(renderer, view, list, &list->items[i]))
            return false;
    return true;
}

static bool draw_as_guest(tp_renderer *renderer, const tephra_view *view,
                          const tephra_draw_list *list)
{
    tp_backend *backend = renderer->backend;
    backend->calls->begin(backend);
    tp_fences_poll(&renderer->fences, backend);
    drop_stale_mirrors(renderer);
    tp_rings_sweep(&renderer->rings, renderer->scene.has_ring, renderer->scene.user);
    tp_mesh_copies_sweep(&renderer->meshes, renderer->scene.has_mesh, renderer->scene.user);
    bool drawn = list->item_count == 0 || draw_list(renderer, view, list);
    tp_fences_insert(&renderer->fences, backend); // after a failure too, which may have drawn some
    tp_ring_fence(&renderer->ring, renderer->fences.latest);
    backend->calls->end(backend);
    return drawn;
}

tephra_result tp_renderer_draw(tp_renderer *renderer, const tephra_view *view,
                               const tephra_draw_list *list)
{
    renderer->stats.sprites = 0;
    renderer->stats.figures = 0;
    renderer->stats.draw_calls = 0;
    renderer->stats.bytes_uploaded = 0;
    renderer->stats.objects = 0;
    renderer->stats.pose_bytes = 0;

    bool drawn = draw_as_guest(renderer, view, list);
    tp_backend *backend = renderer->backend;
    if (backend->calls->is_lost && backend->calls->is_lost(backend))
        return tp_fail(renderer->context, TEPHRA_ERROR_DEVICE_LOST, "the graphics device was lost");
    return drawn ? TEPHRA_OK : renderer->context->last_result;
}
