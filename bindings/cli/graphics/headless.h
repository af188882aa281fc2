// An OpenGL context that shows no window: through EGL, which needs no display, or on Windows in a
// hidden window.
#ifndef TEPHRA_CLI_HEADLESS_H
#define TEPHRA_CLI_HEADLESS_H

#include "common/messages.h"

#include <tephra/render.h>

/// Zeroed, it is closed.
typedef struct tp_headless
{
    void *display, *context;
    tephra_gl_loader loader;
} tp_headless;

/// Creates the context, and makes it current. Draw into a framebuffer of your own.
bool tp_headless_open(tp_headless *headless, tp_reason *reason);
void tp_headless_close(tp_headless *headless);

#endif
