// Joins a world to a renderer and to the image reader, neither of which knows of worlds.
#include "render/renderer.h"
#include "assets/image.h"
#include "assets/meshes.h"
#include "render/d3d11/backend.h"
#include "render/gl/backend.h"
#include "world/world.h"

struct tephra_renderer
{
    tephra_world *world;
    tp_renderer renderer;
};

tephra_texture tephra_texture_decode(tephra_world *world, const char *name, const void *bytes,
                                     size_t size)
{
    tp_context *context = tp_world_context(world);
    tp_image image;
    if (tp_image_decode(context, name ? name : "image", bytes, size, &image) != TEPHRA_OK)
        return (tephra_texture){0};
    tephra_texture texture = tephra_texture_create(world, image.width, image.height, image.pixels);
    tp_image_release(context, &image);
    return texture;
}

static void fill(void *world, const tp_draw_target *target)
{
    tp_world_fill_draw(world, target);
}

static bool has_image(void *world, uint32_t slot, uint32_t revision)
{
    return tp_world_has_image(world, slot, revision);
}

static bool has_ring(void *world, uint64_t id)
{
    return tp_world_has_ring(world, id);
}

static bool has_mesh(void *user, uint64_t id)
{
    const tephra_world *world = user;
    return tp_meshes_have_view(world->meshes, id);
}

static void start(tephra_renderer *renderer, tp_backend *backend)
{
    tephra_world *world = renderer->world;
    tp_renderer_init(&renderer->renderer, tp_world_context(world), backend,
                     (tp_scene){world, fill, has_image, has_ring, has_mesh});
}

// Takes over `backend`, which is null if it could not be made.
static tephra_renderer *create_renderer(tephra_world *world, tp_backend *backend)
{
    if (!backend)
        return NULL;
    tp_context *context = tp_world_context(world);
    tephra_renderer *renderer = tp_allocate(context, sizeof *renderer);
    if (!renderer)
    {
        backend->calls->destroy(backend);
        return NULL;
    }
    renderer->world = world;
    start(renderer, backend);
    return renderer;
}

void tephra_gl_desc_init(tephra_gl_desc *desc, size_t size)
{
    const tephra_gl_desc defaults = {0};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

tephra_renderer *tephra_renderer_create_gl(tephra_world *world, const tephra_gl_desc *desc)
{
    tp_context *context = tp_world_context(world);
    tephra_gl_desc ours = tephra_gl_desc_default();
    if (desc && tp_read_desc(context, &ours, sizeof ours, desc, "tephra_gl_desc") != TEPHRA_OK)
        return NULL;
    if (!ours.loader)
    {
        tp_fail(context, TEPHRA_ERROR_INVALID,
                "tephra_gl_desc needs a loader, such as glfwGetProcAddress");
        return NULL;
    }
    return create_renderer(world, tp_gl_backend_create(context, &ours));
}

void tephra_d3d11_desc_init(tephra_d3d11_desc *desc, size_t size)
{
    const tephra_d3d11_desc defaults = {0};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

static tp_backend *create_d3d11_backend(tp_context *context, const tephra_d3d11_desc *desc)
{
    tephra_d3d11_desc ours = tephra_d3d11_desc_default();
    if (tp_read_desc(context, &ours, sizeof ours, desc, "tephra_d3d11_desc") != TEPHRA_OK)
        return NULL;
#ifdef _WIN32
    return tp_d3d11_backend_create(context, &ours);
#else
    tp_fail(context, TEPHRA_ERROR_SYSTEM, "Direct3D 11 is only on Windows");
    return NULL;
#endif
}

tephra_renderer *tephra_renderer_create_d3d11(tephra_world *world, const tephra_d3d11_desc *desc)
{
    return create_renderer(world, create_d3d11_backend(tp_world_context(world), desc));
}

// All that is on the GPU is a copy of something in the world, so there is nothing to rescue.
tephra_result tephra_renderer_reset_d3d11(tephra_renderer *renderer, const tephra_d3d11_desc *desc)
{
    tp_context *context = tp_world_context(renderer->world);
    tp_backend *backend = create_d3d11_backend(context, desc);
    if (!backend)
        return context->last_result;
    tp_renderer_destroy(&renderer->renderer);
    start(renderer, backend);
    return TEPHRA_OK;
}

void tephra_renderer_destroy(tephra_renderer *renderer)
{
    if (!renderer)
        return;
    tp_renderer_destroy(&renderer->renderer);
    tp_release(tp_world_context(renderer->world), renderer, sizeof *renderer);
}

tephra_result tephra_renderer_draw(tephra_renderer *renderer, const tephra_view *view)
{
    tp_context *context = tp_world_context(renderer->world);
    const tephra_draw_list *list = tp_world_plan_draw(renderer->world, view);
    tephra_view ours = tephra_view_default();
    if (!list || tp_read_desc(context, &ours, sizeof ours, view, "tephra_view") != TEPHRA_OK)
        return context->last_result;
    return tp_renderer_draw(&renderer->renderer, &ours, list);
}

const tephra_render_stats *tephra_renderer_stats(const tephra_renderer *renderer)
{
    return &renderer->renderer.stats;
}
