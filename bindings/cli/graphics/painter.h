// What a canvas needs from a graphics API: a few images, and triangles.
#ifndef TEPHRA_CLI_PAINTER_H
#define TEPHRA_CLI_PAINTER_H

#include "common/messages.h"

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
    TP_MAX_GLOWS = 9,
    TP_PAINT_NUMBERS = 20,
    TP_PAINT_INPUTS = 2,
};

/// shaders/canvas_*.frag.
typedef enum tp_program
{
    TP_PROGRAM_FILL,
    TP_PROGRAM_GROUND,
    TP_PROGRAM_EXCESS,
    TP_PROGRAM_BLUR,
    TP_PROGRAM_RESOLVE,
    TP_PROGRAM_FOG,
    TP_PROGRAM_COUNT,
} tp_program;

/// The images that a frame is made in.
typedef enum tp_sheet
{
    TP_SHEET_NONE,
    TP_SHEET_RESULT, ///< sRGB bytes: the window, if there is one.
    TP_SHEET_DEPTH,  ///< This and the next are depths, in which nearer is greater.
    TP_SHEET_SHADOW,
    TP_SHEET_SCENE, ///< From here on, linear half floats.
    TP_SHEET_GLOW,  ///< The first of several, each half the size of the last.
    TP_SHEET_COUNT = TP_SHEET_GLOW + TP_MAX_GLOWS,
} tp_sheet;

typedef struct tp_extent
{
    uint32_t width, height;
} tp_extent;

/// One draw. It tests and writes depth if the target has that.
typedef struct tp_paint
{
    tp_program program;
    bool blends;                      ///< By alpha.
    tp_sheet inputs[TP_PAINT_INPUTS]; ///< The shader's `first` and `second`, filtered and clamped.
    float numbers[TP_PAINT_NUMBERS];  ///< Its block `Numbers`.
} tp_paint;

/// A painter's own state begins with this.
typedef struct tp_painter tp_painter;
struct tp_painter
{
    void (*destroy)(tp_painter *painter);
    tephra_renderer *(*create_renderer)(tp_painter *painter, tephra_world *world);
    /// Makes an image anew, at its size in `extents`.
    bool (*make)(tp_painter *painter, tp_sheet image);

    /// Draws, a renderer's too, go to these. One may be none.
    void (*target)(tp_painter *painter, tp_sheet color, tp_sheet depth);
    /// The target, with its depth as far as can be.
    void (*clear)(tp_painter *painter, tephra_color color);
    void (*draw)(tp_painter *painter, const tp_paint *paint, const tp_vertex *vertices,
                 uint32_t count);
    /// As a view's `scene_depth`.
    uintptr_t (*texture)(tp_painter *painter, tp_sheet image);

    /// With no window: the result as RGB bytes, top row first.
    bool (*read)(tp_painter *painter, uint8_t *pixels);
    /// With a window: shows the result, in time with the display.
    void (*present)(tp_painter *painter);
    /// Null if the API cannot lose a device.
    bool (*is_lost)(tp_painter *painter);

    tephra_clip_depth clip_depth;
    bool top_down; ///< An image's first row is the top of clip space.
    tp_extent extents[TP_SHEET_COUNT];
};

/// `window` may be null. Each returns null on failure.
tp_painter *tp_painter_create_gl(GLFWwindow *window, tp_reason *reason);
tp_painter *tp_painter_create_d3d11(GLFWwindow *window, tp_reason *reason);

/// Makes the image, unless it has that size already.
bool tp_painter_fit(tp_painter *painter, tp_sheet image, tp_extent extent, tp_reason *reason);

/// Two triangles from four corners. Bit 0 of a corner's index picks the side along one axis, and
/// bit 1 along the other.
void tp_quad_vertices(const tp_vertex *corners, tp_vertex *vertices);

static inline bool tp_is_depth(tp_sheet image)
{
    return image == TP_SHEET_DEPTH || image == TP_SHEET_SHADOW;
}

#endif
