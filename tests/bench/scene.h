// The fountain that most cases measure, from built-in modules only. love/main.lua is its twin.
#ifndef TEPHRA_BENCH_SCENE_H
#define TEPHRA_BENCH_SCENE_H

#include "bench.h"

#define SCENE_DT (1.0 / 60)

enum
{
    SCENE_WARM_STEPS = 180,
};

typedef struct scene
{
    tephra_world *world;
    int steps;             ///< In one measurement.
    double (*clock)(void); ///< bench_cpu_ns, or bench_wall_ns with several threads.
    bool draw;             ///< Fill the draw list after each step.
} scene;

tephra_module_desc scene_builtin(const char *name, const tephra_setting *settings, uint32_t count);

/// Defines an effect of one emitter.
void scene_define_as(tephra_world *world, const char *name, const tephra_emitter_desc *emitter);

/// Defines the effect "fountain": `emitter` says when it spawns, and this adds the modules.
void scene_define(tephra_world *world, tephra_emitter_desc emitter);

/// The `max` of a fountain that keeps about `live` particles alive and drops none.
uint32_t scene_capacity(uint32_t live);

/// Plays a steady fountain in a new world, and warms it for 3 s. A null `desc` is the default.
scene scene_fountain(const tephra_world_desc *desc, uint32_t live);

/// A view that holds all of an effect that plays at the origin.
tephra_view scene_view(void);

/// For a bench_side whose context is a scene: nanoseconds for each live particle in a step.
double scene_measure(void *context);

/// An allocator that counts what passes through it.
typedef struct scene_counter
{
    uint64_t calls, bytes, peak;
} scene_counter;

tephra_allocator scene_counting_allocator(scene_counter *counter);

#endif
