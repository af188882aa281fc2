// The Direct3D 11 back end, which is built only for Windows.
#ifndef TEPHRA_RENDER_D3D11_BACKEND_H
#define TEPHRA_RENDER_D3D11_BACKEND_H

#include "render/backend.h"

#include <tephra/render.h>

/// Returns null on failure.
tp_backend *tp_d3d11_backend_create(tp_context *context, const tephra_d3d11_desc *desc);

#endif
