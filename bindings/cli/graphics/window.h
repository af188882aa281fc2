// A window, its keys and its mouse, through GLFW.
#ifndef TEPHRA_CLI_WINDOW_H
#define TEPHRA_CLI_WINDOW_H

#include "common/options.h"
#include "input.h"
#include "painter.h"

bool tp_input_is_press(const tp_input *input, const char *key);

typedef struct tp_window tp_window;

bool tp_window_has_display(tp_reason *reason);

/// One at a time. Returns null on failure.
tp_window *tp_window_open(tp_backend_choice backend, tp_extent extent, tp_reason *reason);

/// Destroy its canvas first.
void tp_window_close(tp_window *window);

/// For tp_canvas_create().
GLFWwindow *tp_window_handle(const tp_window *window);

/// In the picture's pixels. It is zero while the window is minimised.
tp_extent tp_window_extent(const tp_window *window);

/// Costs nothing if it is unchanged.
void tp_window_set_title(tp_window *window, const char *title);

/// Hides the cursor and lets it move without end, for looking about.
void tp_window_capture_cursor(tp_window *window, bool captured);

/// While its OpenGL context is set aside, this thread may use another.
void tp_window_set_aside(tp_window *window, bool aside);

void tp_window_copy_text(tp_window *window, const char *text);

/// Gathers the input since the last frame, and gives the `seconds` since then. Returns false once
/// the user has closed the window.
bool tp_window_next_frame(tp_window *window, double *seconds);

/// The frame's input, oldest first. Returns null after the last.
const tp_input *tp_window_poll(tp_window *window);

/// As of the input that has been polled.
bool tp_window_is_held(const tp_window *window, const char *key);
void tp_window_cursor(const tp_window *window, double *x, double *y);

#endif
