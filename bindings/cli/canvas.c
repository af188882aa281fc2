#include "canvas.h"

#include "camera.h"

#include <math.h>
#include <stdlib.h>

struct tp_canvas
{
    tp_painter *painter;
    uint32_t width, height;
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

bool tp_canvas_begin(tp_canvas *canvas, uint32_t width, uint32_t height, tephra_color background,
                     tp_reason *reason)
{
    if (width != canvas->width || height != canvas->height)
    {
        canvas->width = 0;
        if (!canvas->painter->resize(canvas->painter, width, height))
            return tp_because(reason, "the graphics driver cannot draw at %ux%u", width, height);
        canvas->width = width;
        canvas->height = height;
    }
    canvas->painter->to_scene(canvas->painter, background);
    return true;
}

static void flush(tp_canvas *canvas, tp_program program)
{
    canvas->painter->draw(canvas->painter, program, canvas->vertices, canvas->vertex_count);
    canvas->vertex_count = 0;
}

// Bit 0 of a corner's index picks the side along one axis, and bit 1 along the other.
static void add_quad(tp_canvas *canvas, const tp_vertex *corners)
{
    static const int order[6] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 6; i++)
        canvas->vertices[canvas->vertex_count++] = corners[order[i]];
}

static void transform(const float *matrix, const float *point, float *result)
{
    for (int row = 0; row < 4; row++)
        result[row] = matrix[row] * point[0] + matrix[4 + row] * point[1] +
                      matrix[8 + row] * point[2] + matrix[12 + row] * point[3];
}

void tp_canvas_draw_grid(tp_canvas *canvas, const tephra_camera *camera, const tephra_view *view)
{
    double reach = 1.5 * tp_camera_distance(camera);
    double cell = pow(10, floor(log10(reach / 2.5)));
    tp_vertex corners[4];
    for (int i = 0; i < 4; i++)
    {
        float side_x = i & 1 ? 1 : -1;
        float side_z = i & 2 ? 1 : -1;
        double x = camera->target.x + side_x * reach;
        double z = camera->target.z + side_z * reach;
        float relative[4] = {(float)(x - view->origin.x), (float)-view->origin.y,
                             (float)(z - view->origin.z), 1};
        float seen[4];
        transform(view->view, relative, seen);
        corners[i] = (tp_vertex){.value = {(float)(x / cell), (float)(z / cell), side_x, side_z}};
        transform(view->projection, seen, corners[i].clip);
    }
    add_quad(canvas, corners);
    flush(canvas, TP_PROGRAM_GRID);
}

void tp_canvas_resolve(tp_canvas *canvas)
{
    canvas->painter->to_result(canvas->painter);
    tp_canvas_fill(canvas, 0, 0, (float)canvas->width, (float)canvas->height,
                   (tephra_color){1, 1, 1, 1});
    flush(canvas, TP_PROGRAM_RESOLVE);
}

void tp_canvas_fill(tp_canvas *canvas, float x, float y, float width, float height,
                    tephra_color color)
{
    if (canvas->vertex_count == TP_MAX_VERTICES)
        flush(canvas, TP_PROGRAM_FILL);
    tp_vertex corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] =
            (tp_vertex){{2 * (i & 1 ? x + width : x) / (float)canvas->width - 1,
                         1 - 2 * (i & 2 ? y + height : y) / (float)canvas->height, 0.5F, 1},
                        {color.r, color.g, color.b, color.a}};
    add_quad(canvas, corners);
}

void tp_canvas_end(tp_canvas *canvas)
{
    flush(canvas, TP_PROGRAM_FILL);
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
