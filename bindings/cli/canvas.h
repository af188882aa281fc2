// What the command draws on: a linear floating-point scene, its sRGB result, and flat shapes.
#ifndef TEPHRA_CLI_CANVAS_H
#define TEPHRA_CLI_CANVAS_H

#include "options.h"
#include "painter.h"

typedef struct tp_canvas tp_canvas;

/// Draws into `window`, or if that is null into an image that can be read. Returns null on failure.
tp_canvas *tp_canvas_create(tp_backend_choice backend, GLFWwindow *window, tp_reason *reason);
void tp_canvas_destroy(tp_canvas *canvas);

/// Destroy it before the canvas. Returns null on failure.
tephra_renderer *tp_canvas_create_renderer(tp_canvas *canvas, tephra_world *world,
                                           tp_reason *reason);

/// Starts a frame. A renderer's draws now go to the scene.
bool tp_canvas_begin(tp_canvas *canvas, uint32_t width, uint32_t height, tephra_color background,
                     tp_reason *reason);

/// The ground plane, at a height of 0, with lines to suit the camera's distance. It hides nothing.
void tp_canvas_draw_grid(tp_canvas *canvas, const tephra_camera *camera, const tephra_view *view);

/// Encodes the scene as sRGB.
void tp_canvas_resolve(tp_canvas *canvas);

/// After resolving: a rectangle in pixels from the top left, in an sRGB colour.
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
