// What the command draws on: a linear floating-point scene, its sRGB result, and flat shapes.
#ifndef TEPHRA_CLI_CANVAS_H
#define TEPHRA_CLI_CANVAS_H

#include "common/options.h"
#include "painter.h"

typedef struct tp_canvas tp_canvas;

/// Draws into `window`, or if that is null into an image that can be read. Returns null on failure.
tp_canvas *tp_canvas_create(tp_backend_choice backend, GLFWwindow *window, tp_reason *reason);
void tp_canvas_destroy(tp_canvas *canvas);

/// Destroy it before the canvas. Returns null on failure.
tephra_renderer *tp_canvas_create_renderer(tp_canvas *canvas, tephra_world *world,
                                           tp_reason *reason);

/// How a world is to be pictured.
typedef struct tp_frame
{
    tephra_camera camera;
    tp_extent extent;
    tephra_color background;
    float exposure; ///< In stops.
    float bloom;
    bool bloom_is_optional; ///< A still picture has none unless it has a colour above 1.
    bool has_ground;
    double ground_height;
    // Each of these may be null, for the look of a studio: daylight, and a dark floor in the void.
    const tephra_lighting *lighting;
    const tephra_color *zenith; ///< `background` is then the horizon's.
    const tephra_color *ground_color;
    float fog; ///< With a zenith: where what is solid has faded into the sky, or 0 for nowhere.
} tp_frame;

/// What the command line asks for. The camera and the size are the caller's to set.
tp_frame tp_frame_of(const tp_options *options);

/// What a frame drew.
typedef struct tp_drawn
{
    uint32_t things, calls;
} tp_drawn;

/// Draws the renderer's world, and leaves the result open for rectangles.
bool tp_canvas_draw(tp_canvas *canvas, tephra_world *world, tephra_renderer *renderer,
                    const tp_frame *frame, tp_reason *reason);

/// Of the latest frame.
tp_drawn tp_canvas_drawn(const tp_canvas *canvas);

/// After that: a rectangle in pixels from the top left, in an sRGB colour.
void tp_canvas_fill(tp_canvas *canvas, float x, float y, float width, float height,
                    tephra_color color);

/// Draws the rectangles that are still waiting.
void tp_canvas_end(tp_canvas *canvas);

/// The finished image as RGB bytes, top row first.
bool tp_canvas_read(tp_canvas *canvas, uint8_t *pixels);

void tp_canvas_present(tp_canvas *canvas);

/// Whether the graphics device is gone, so that only a new canvas can draw.
bool tp_canvas_is_lost(tp_canvas *canvas);

#endif
