// The OpenGL back end.
#ifndef TEPHRA_RENDER_GL_BACKEND_H
#define TEPHRA_RENDER_GL_BACKEND_H

#include "render/backend.h"

#include <tephra/render.h>

/// Returns null on failure.
tp_backend *tp_gl_backend_create(tp_context *context, const tephra_gl_desc *desc);

#endif
