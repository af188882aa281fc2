// The graphics that a script under `tephra run` has: screenshots, and a window for a game.
#ifndef TEPHRA_CLI_STUDIO_H
#define TEPHRA_CLI_STUDIO_H

#include "calls.h"
#include "common/system.h"
#include "graphics/notices.h"
#include "graphics/window.h"

struct tp_studio
{
    const tp_studio_calls *calls; ///< First, where the script looks for it.
    const tp_options *options;
    tp_canvas *darkroom; ///< For screenshots. It opens at the first, as it needs a driver.

    bool is_open;
    tp_window *window; ///< Null if there is no display, and then `no_window` says why.
    tp_reason no_window;
    tp_extent extent;
    bool is_minimised;
    double time_unseen;
    tp_canvas *canvas;
    tephra_world *world;
    tephra_renderer *renderer;
    uint64_t reloads; ///< The world's count, when it was last looked at.
    tp_notices notices;

    // What the calls return.
    tp_screen screen;
    tp_reason reason;
    char path[TP_PATH_SIZE];
};

extern const tp_studio_calls tp_game_calls;

/// A tephra_screenshot_callback, with a tp_studio for its `user`.
tephra_screenshot_callback tp_studio_screenshot;

void tp_studio_close_darkroom(tp_studio *studio);

#endif
