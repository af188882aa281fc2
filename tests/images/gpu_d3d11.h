// The Direct3D 11 device of the image tests, and ways to make its driver seem another.
#ifndef TEPHRA_TESTS_IMAGES_GPU_D3D11_H
#define TEPHRA_TESTS_IMAGES_GPU_D3D11_H

#include "gpu.h"

#define COBJMACROS
#define WIN32_LEAN_AND_MEAN
#include <d3d11_1.h>

typedef struct d3d11_host
{
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    /// What the two really do.
    const ID3D11DeviceVtbl *device_calls;
    const ID3D11DeviceContextVtbl *context_calls;
    /// What they do during this test, which may change an entry.
    ID3D11DeviceVtbl *device_overrides;
    ID3D11DeviceContextVtbl *context_overrides;
} d3d11_host;

extern d3d11_host d3d11;

void release_object(void *object);

#endif
