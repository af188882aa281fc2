// What a host does with a graphics API, so that one image test serves every back end. Each has one
// device and one square target. Pictures here have their bottom row first.
#ifndef TEPHRA_TESTS_IMAGES_GPU_H
#define TEPHRA_TESTS_IMAGES_GPU_H

#include <tephra/tephra.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum
{
    SIDE = 64,
    MAX_DELAY = 256,
};

typedef enum color_format
{
    SRGB_BYTES,
    PLAIN_BYTES,
    HALF_FLOATS,
    FLOATS,
} color_format;

typedef struct gpu_calls
{
    const char *name;
    void (*open)(void);
    void (*close)(void);

    /// Round each test. The target starts as SRGB_BYTES with a depth buffer.
    void (*set_up)(void);
    void (*tear_down)(void);

    tephra_renderer *(*create_renderer)(tephra_world *world, bool encode_srgb);
    /// For renderers made from now on, a fence passes exactly when `delay` later ones have been
    /// made, so that no test depends on timing.
    void (*delay_fences)(int delay);

    void (*set_color_format)(color_format format);
    /// Both take the target's whole height. A `width` of 0 turns the scissor off.
    void (*set_viewport)(int x, int width);
    void (*set_scissor)(int x, int width);
    /// Does nothing where the API has only one convention.
    void (*set_clip_depth)(tephra_clip_depth clip_depth);
    /// Takes the depth buffer off the target, and returns it as a view's `scene_depth`.
    uintptr_t (*detach_depth)(void);

    void (*clear)(tephra_color color, float depth);
    void (*write_depth)(const float *depths);
    void (*read_depth)(float *depths);
    /// RGBA, with bytes as they are stored, over 255.
    void (*read_color)(float *colors);
} gpu_calls;

extern const gpu_calls gl_gpu, d3d11_gpu;

#endif
