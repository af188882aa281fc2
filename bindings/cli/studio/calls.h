// What scripts/tephra/player/ may ask of the command. The FFI reads this file and graphics/input.h
// without their comments and directives, after the library's own declarations.
#ifndef TEPHRA_CLI_CALLS_H
#define TEPHRA_CLI_CALLS_H

#include "graphics/input.h"

#include <tephra/draw.h>

typedef struct tp_studio tp_studio;

/// What a world is drawn in.
typedef struct tp_scenery
{
    tephra_color horizon, zenith;
    tephra_lighting lighting;
    bool has_ground;
    double ground_height;
    tephra_color ground_color;
    float fog, exposure, bloom;
} tp_scenery;

/// The picture, in the font's pixels.
typedef struct tp_screen
{
    float width, height;
    float cursor_x, cursor_y;
    float scale;
    bool is_minimised;
} tp_screen;

/// Where a call returns text, that is why it failed, and null means that it did not.
typedef struct tp_studio_calls
{
    /// Fails if there is no window to be had. The rest then work on a picture.
    const char *(*open)(tp_studio *studio);
    void (*close)(tp_studio *studio);
    /// Call it before that world is destroyed.
    void (*forget_world)(tp_studio *studio);

    /// Returns a negative time once the window is closed or the picture is due.
    double (*next_frame)(tp_studio *studio);
    const tp_input *(*poll)(tp_studio *studio);
    bool (*is_held)(tp_studio *studio, const char *key);
    const tp_screen *(*screen)(tp_studio *studio);
    void (*capture_cursor)(tp_studio *studio, bool captured);
    void (*set_title)(tp_studio *studio, const char *title);
    tephra_position (*far_point)(tp_studio *studio, const tephra_camera *camera, float x, float y);

    /// A frame is `begin`, any `fill` and `write`, and `finish`. Their colours are sRGB.
    const char *(*begin)(tp_studio *studio, tephra_world *world, const tp_scenery *scenery);
    void (*fill)(tp_studio *studio, float x, float y, float width, float height,
                 const tephra_color *color);
    void (*write)(tp_studio *studio, float x, float y, float size, const tephra_color *color,
                  const char *text);
    float (*text_width)(const char *text);
    /// Shows the world's errors and the game's `fault`, which may be null, and then the frame.
    const char *(*finish)(tp_studio *studio, const char *fault, bool reloaded);
    /// Whether an error of the world's was showing in the latest frame.
    bool (*has_error)(tp_studio *studio);

    /// Null if there is no such folder of content/.
    const char *(*content)(tp_studio *studio, const char *name);
} tp_studio_calls;

#endif
