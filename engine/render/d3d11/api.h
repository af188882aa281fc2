// Direct3D 11's declarations. The back end calls only the host's objects, so it links no library.
#ifndef TEPHRA_RENDER_D3D11_API_H
#define TEPHRA_RENDER_D3D11_API_H

#include "render/backend.h"

#define COBJMACROS
#define WIN32_LEAN_AND_MEAN
#include <d3d11_1.h>

/// Releases any interface. Null is ignored.
static inline void tp_d3d11_release(void *object)
{
    if (object)
        IUnknown_Release((IUnknown *)object);
}

/// Whether `result` is a success. If not, it records that the driver refused `what`.
static inline bool tp_d3d11_check(tp_context *context, HRESULT result, const char *what)
{
    if (FAILED(result))
        tp_fail(context, TEPHRA_ERROR_SYSTEM, "the driver refused %s (0x%08lX)", what,
                (unsigned long)result);
    return SUCCEEDED(result);
}

#endif
