#include "canvas.h"

#include "camera.h"
#include "develop.h"
#include "ground.h"
#include "sky.h"

#include <stdlib.h>

struct tp_canvas
{
    tp_painter *painter;
    tp_drawn drawn;
    uint32_t vertex_count;
    tp_vertex vertices[TP_MAX_VERTICES];
};

static tp_painter *create_painter(tp_backend_choice backend, GLFWwindow *window, tp_reason *reason)
{
#ifdef _WIN32
    if (backend == TP_BACKEND_D3D11)
        return tp_painter_create_d3d11(window, reason);
#endif
    (void)backend;
    return tp_painter_create_gl(window, reason);
}

tp_canvas *tp_canvas_create(tp_backend_choice backend, GLFWwindow *window, tp_reason *reason)
{
    tp_canvas *canvas = calloc(1, sizeof *canvas);
    if (!canvas)
    {
        tp_because(reason, "out of memory");
        return NULL;
    }
    canvas->painter = create_painter(backend, window, reason);
    if (canvas->painter)
        return canvas;
    free(canvas);
    return NULL;
}

void tp_canvas_destroy(tp_canvas *canvas)
{
    if (canvas)
        canvas->painter->destroy(canvas->painter);
    free(canvas);
}

tephra_renderer *tp_canvas_create_renderer(tp_canvas *canvas, tephra_world *world,
                                           tp_reason *reason)
{
    tephra_renderer *renderer = canvas->painter->create_renderer(canvas->painter, world);
    if (!renderer)
        tp_because(reason, "%s", tephra_world_last_error(world));
    return renderer;
}

tp_frame tp_frame_of(const tp_options *options)
{
    return (tp_frame){
        .background = options->background,
        .exposure = (float)options->exposure,
        .bloom = options->given & TP_FLAG_BLOOM ? (float)options->bloom : 1,
        .bloom_is_optional = !(options->given & TP_FLAG_BLOOM),
        .has_ground = options->given & TP_FLAG_GROUND && options->ground != TP_GROUND_NONE,
        .ground_height = options->ground_height,
    };
}

typedef struct subject
{
    tephra_world *world;
    tephra_renderer *renderer;
} subject;

static bool draw_pass(tp_canvas *canvas, subject of, const tephra_view *view, bool counts,
                      tp_reason *reason)
{
    if (tephra_renderer_draw(of.renderer, view) != TEPHRA_OK)
        return tp_because(reason, "%s", tephra_world_last_error(of.world));
    const tephra_render_stats *stats = tephra_renderer_stats(of.renderer);
    canvas->drawn.calls += stats->draw_calls;
    if (counts) // an object may be in both passes
        canvas->drawn.things += stats->sprites + stats->figures +
                                (view->pass == TEPHRA_PASS_SOLID ? stats->objects : 0);
    return true;
}

// Something out of sight may cast its shadow into view.
static bool draw_ground(tp_canvas *canvas, subject of, const tp_frame *frame,
                        const tephra_view *view, tp_reason *reason)
{
    tp_painter *painter = canvas->painter;
    uint32_t side = frame->extent.height > 400 ? 2048 : 1024, calls = canvas->drawn.calls;
    tp_ground ground = {&frame->camera, view, frame->ground_height, side, frame->ground_color};
    tephra_view from_sun = tp_ground_shadow_view(&ground);
    if (!tp_painter_fit(painter, TP_SHEET_SHADOW, (tp_extent){side, side}, reason))
        return false;
    painter->target(painter, TP_SHEET_NONE, TP_SHEET_SHADOW);
    painter->clear(painter, frame->background);
    if (!draw_pass(canvas, of, &from_sun, false, reason))
        return false;
    if (canvas->drawn.calls == calls)
        ground.shadow_side = 0;
    painter->target(painter, TP_SHEET_SCENE, TP_SHEET_DEPTH);
    tp_ground_draw(&ground, painter);
    return true;
}

// What blends reads the depth of all that is solid, so that it can have soft edges.
bool tp_canvas_draw(tp_canvas *canvas, tephra_world *world, tephra_renderer *renderer,
                    const tp_frame *frame, tp_reason *reason)
{
    tp_painter *painter = canvas->painter;
    subject of = {world, renderer};
    if (!tp_painter_fit(painter, TP_SHEET_SCENE, frame->extent, reason) ||
        !tp_painter_fit(painter, TP_SHEET_DEPTH, frame->extent, reason) ||
        !tp_painter_fit(painter, TP_SHEET_RESULT, frame->extent, reason))
        return false;
    canvas->drawn = (tp_drawn){0};
    painter->target(painter, TP_SHEET_SCENE, TP_SHEET_DEPTH);
    painter->clear(painter, frame->background);

    tephra_view view =
        tp_camera_view(&frame->camera, (double)frame->extent.width / frame->extent.height);
    if (frame->lighting)
        view.lighting = *frame->lighting;
    if (frame->zenith)
    {
        painter->target(painter, TP_SHEET_SCENE, TP_SHEET_NONE);
        tp_sky_draw(painter, &view, frame->background, *frame->zenith);
        painter->target(painter, TP_SHEET_SCENE, TP_SHEET_DEPTH);
    }
    bool sees_ground = frame->has_ground && frame->camera.position.y > frame->ground_height;
    view.pass = TEPHRA_PASS_SOLID;
    if ((sees_ground && !draw_ground(canvas, of, frame, &view, reason)) ||
        !draw_pass(canvas, of, &view, true, reason))
        return false;

    view.pass = TEPHRA_PASS_BLENDED;
    if (sees_ground || canvas->drawn.calls > 0)
        view.scene_depth = painter->texture(painter, TP_SHEET_DEPTH);
    painter->target(painter, TP_SHEET_SCENE, TP_SHEET_NONE);
    if (frame->zenith && frame->fog > 0)
        tp_sky_draw_fog(painter, &view, frame->background, *frame->zenith, frame->fog);
    return draw_pass(canvas, of, &view, true, reason) &&
           tp_develop(painter, frame->exposure, frame->bloom, reason);
}

tp_drawn tp_canvas_drawn(const tp_canvas *canvas)
{
    return canvas->drawn;
}

void tp_canvas_fill(tp_canvas *canvas, float x, float y, float width, float height,
                    tephra_color color)
{
    if (canvas->vertex_count == TP_MAX_VERTICES)
        tp_canvas_end(canvas);
    tp_extent whole = canvas->painter->extents[TP_SHEET_RESULT];
    tp_vertex corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = (tp_vertex){{2 * (i & 1 ? x + width : x) / (float)whole.width - 1,
                                  1 - 2 * (i & 2 ? y + height : y) / (float)whole.height, 0.5F, 1},
                                 {color.r, color.g, color.b, color.a}};
    tp_quad_vertices(corners, canvas->vertices + canvas->vertex_count);
    canvas->vertex_count += 6;
}

void tp_canvas_end(tp_canvas *canvas)
{
    canvas->painter->draw(canvas->painter, &(tp_paint){TP_PROGRAM_FILL, .blends = true},
                          canvas->vertices, canvas->vertex_count);
    canvas->vertex_count = 0;
}

bool tp_canvas_read(tp_canvas *canvas, uint8_t *pixels)
{
    return canvas->painter->read(canvas->painter, pixels);
}

void tp_canvas_present(tp_canvas *canvas)
{
    canvas->painter->present(canvas->painter);
}

bool tp_canvas_is_lost(tp_canvas *canvas)
{
    return canvas->painter->is_lost && canvas->painter->is_lost(canvas->painter);
}
