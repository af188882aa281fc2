// What several cases set up. Most measure the fountain, whose twin is love/main.lua.
#ifndef TEPHRA_BENCH_SCENE_H
#define TEPHRA_BENCH_SCENE_H

#include "bench.h"

#define SCENE_DT (1.0 / 60)

enum
{
    SCENE_WARM_STEPS = 180,
};

typedef struct timed_scene
{
    tephra_world *world;
    int steps;             ///< In one measurement.
    double (*clock)(void); ///< bench_cpu_ns, or bench_wall_ns with several threads.
    bool draw;             ///< Fill the draw list after each step.
} timed_scene;

// These three end the program if they fail. A null `desc` is the default.
tephra_world *scene_world(const tephra_world_desc *desc);
tephra_effect scene_play(tephra_world *world, const char *name, const tephra_play_desc *desc);

static inline void scene_step(tephra_world *world, double dt)
{
    bench_require(tephra_world_step(world, dt) == TEPHRA_OK, world, "a step");
}

tephra_module_desc scene_builtin(const char *name, const tephra_setting *settings, uint32_t count);

/// Defines an effect of one emitter.
void scene_define_as(tephra_world *world, const char *name, const tephra_emitter_desc *emitter);

/// Defines the effect "fountain": `emitter` says when it spawns, and this adds the modules.
void scene_define(tephra_world *world, tephra_emitter_desc emitter);

/// The `max` of a fountain that keeps about `live` particles alive and drops none.
uint32_t scene_capacity(uint32_t live);

/// Plays a steady fountain in a new world, and warms it for 3 s. A null `desc` is the default.
timed_scene scene_fountain(const tephra_world_desc *desc, uint32_t live);

/// Plays one burst that fills `emitter`, and lets it spread in a cone for a second.
void scene_spray(tephra_world *world, tephra_emitter_desc emitter);

/// A view that holds all of an effect that plays at the origin.
tephra_view scene_view(void);

/// For a bench_side whose context is a timed_scene: nanoseconds for each live particle in a step.
double scene_measure(void *context);

/// An allocator that counts what passes through it.
typedef struct scene_counter
{
    uint64_t calls, bytes, peak;
} scene_counter;

tephra_allocator scene_counting_allocator(scene_counter *counter);

/// The file system of a world with one script, which is in memory.
typedef struct scene_script
{
    const char *path, *text;
    uint64_t stamp; ///< Change it with the text.
} scene_script;

tephra_files scene_files(scene_script *script);

#endif
