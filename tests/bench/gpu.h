// A 1920x1080 target on whichever device EGL offers first, for the cases that draw.
#ifndef TEPHRA_BENCH_GPU_H
#define TEPHRA_BENCH_GPU_H

#include "graphics/headless.h"
#include "scene.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

enum
{
    GPU_WIDTH = 1920,
    GPU_HEIGHT = 1080,
};

typedef struct gpu
{
    tp_headless headless;
    bool is_software;
} gpu;

/// Gives the report the device's name.
gpu gpu_open(bench *run);
void gpu_close(gpu *self);

/// Times say nothing on a software renderer: then this prints the row as skipped.
bool gpu_skips(const gpu *self, bench *run, const char *what);

/// How many pixels of the target are not black.
uint32_t gpu_lit_pixels(void);

/// A world and what draws it.
typedef struct gpu_scene
{
    tephra_world *world;
    tephra_renderer *renderer;
    tephra_view view;
} gpu_scene;

/// Takes over `world`.
gpu_scene gpu_scene_of(const gpu *self, tephra_world *world, tephra_view view);
void gpu_scene_destroy(gpu_scene *shown);

/// Steps by `dt`, and draws without waiting.
const tephra_render_stats *gpu_scene_frame(const gpu_scene *shown, double dt);

#endif
