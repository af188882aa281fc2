// What a canvas needs from a graphics API: a scene, a result, and triangles.
#ifndef TEPHRA_CLI_PAINTER_H
#define TEPHRA_CLI_PAINTER_H

#include "messages.h"

#include <tephra/render.h>

typedef struct GLFWwindow GLFWwindow;

/// The inputs of shaders/canvas.vert.
typedef struct tp_vertex
{
    float clip[4];
    float value[4];
} tp_vertex;

enum
{
    TP_MAX_VERTICES = 6 * 4096,
};

/// shaders/canvas_*.frag.
typedef enum tp_program
{
    TP_PROGRAM_GRID,
    TP_PROGRAM_RESOLVE,
    TP_PROGRAM_FILL,
    TP_PROGRAM_COUNT,
} tp_program;

/// A painter's own state begins with this.
typedef struct tp_painter tp_painter;
struct tp_painter
{
    void (*destroy)(tp_painter *painter);
    tephra_renderer *(*create_renderer)(tp_painter *painter, tephra_world *world);
    bool (*resize)(tp_painter *painter, uint32_t width, uint32_t height);

    /// Draws go to the cleared scene: linear floating point, with reversed depth.
    void (*to_scene)(tp_painter *painter, tephra_color background);
    /// Draws go to the result, which is the window if there is one, and can read the scene.
    void (*to_result)(tp_painter *painter);
    /// Blends by alpha, and ignores depth.
    void (*draw)(tp_painter *painter, tp_program program, const tp_vertex *vertices,
                 uint32_t count);

    /// With no window: the result as RGB bytes, top row first.
    bool (*read)(tp_painter *painter, uint8_t *pixels);
    /// With a window: shows the result, in time with the display.
    void (*present)(tp_painter *painter);
    /// Null if the API cannot lose a device.
    bool (*is_lost)(tp_painter *painter);
};

/// `window` may be null. Each returns null on failure.
tp_painter *tp_painter_create_gl(GLFWwindow *window, tp_reason *reason);
tp_painter *tp_painter_create_d3d11(GLFWwindow *window, tp_reason *reason);

#endif
