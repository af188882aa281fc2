// An OpenGL context that needs no display, through EGL.
#ifndef TEPHRA_CLI_HEADLESS_H
#define TEPHRA_CLI_HEADLESS_H

#include "messages.h"

#include <tephra/render.h>

/// Zeroed, it is closed.
typedef struct tp_headless
{
    void *display, *context;
    tephra_gl_loader loader;
} tp_headless;

/// Makes the context current, and first creates it if need be. It has no default framebuffer.
bool tp_headless_open(tp_headless *headless, tp_reason *reason);
void tp_headless_close(tp_headless *headless);

#endif
