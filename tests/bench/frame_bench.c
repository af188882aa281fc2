// Whole frames of ordinary emitters: a million particles, and the draw calls of many effects.
#include "gpu.h"

enum
{
    LIVE = 1000000,
    FRAMES = 30,
    QUEUED_FRAMES = 2,
    EFFECTS = 2000,
    MATERIALS = 4,
};

// Milliseconds for each frame of a game whose swap lets the GPU fall `queued` frames behind.
static double measure_frames(const gpu_scene *shown, int queued)
{
    GLsync fences[FRAMES];
    double start = bench_wall_ns();
    for (int frame = 0; frame < FRAMES + queued; frame++)
    {
        if (frame < FRAMES)
        {
            glClear(GL_COLOR_BUFFER_BIT);
            bench_require(gpu_scene_frame(shown, SCENE_DT)->sprites > LIVE * 0.99, NULL,
                          "drawing every particle");
            fences[frame] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
            glFlush();
        }
        if (frame >= queued)
        {
            glClientWaitSync(fences[frame - queued], 0, UINT64_MAX);
            glDeleteSync(fences[frame - queued]);
        }
    }
    return (bench_wall_ns() - start) / FRAMES / 1e6;
}

static double measure_overlapped(void *shown)
{
    return measure_frames(shown, QUEUED_FRAMES);
}

static double measure_in_turn(void *shown)
{
    return measure_frames(shown, 0);
}

static void million(bench *run, const gpu *device)
{
    const char *what = "Step, fill and draw 1,000,000 particles on all cores";
    if (gpu_skips(device, run, what))
        return;
    tephra_world_desc desc = tephra_world_desc_default();
    desc.threads =
        tephra_cpu_count() < TEPHRA_MAX_THREADS ? tephra_cpu_count() : TEPHRA_MAX_THREADS;
    gpu_scene shown = gpu_scene_of(device, scene_fountain(&desc, LIVE).world, scene_view());
    bench_result result = bench_compare(run, (bench_side){measure_overlapped, &shown},
                                        (bench_side){measure_in_turn, &shown});
    bench_require(gpu_lit_pixels() > 1000, NULL, "showing the fountain");
    bench_report(run, (bench_figure){what, "ms", result, "With no frame queued", .target = 16.6});
    gpu_scene_destroy(&shown);
}

// Neighbours overlap, and differ in material and in depth.
static tephra_world *many_effects(const tephra_ring_desc *ring)
{
    static const char *const names[MATERIALS] = {"a", "b", "c", "d"};
    tephra_world *world = scene_world(NULL);
    for (int i = 0; i < MATERIALS; i++)
    {
        const tephra_setting life = {"value", tephra_number(0.5)};
        const tephra_module_desc lifetime = scene_builtin("lifetime", &life, 1);
        tephra_emitter_desc emitter = tephra_emitter_desc_default();
        emitter.rate = tephra_number(10);
        emitter.max = TEPHRA_LANES;
        emitter.ring = ring;
        emitter.modules = &lifetime;
        emitter.module_count = ring ? 0 : 1;
        emitter.blend = TEPHRA_BLEND_ADDITIVE;
        emitter.texture =
            tephra_texture_create(world, 1, 1, (uint8_t[]){(uint8_t)(60 * i), 9, 9, 255});
        scene_define_as(world, names[i], &emitter);
    }
    for (int i = 0; i < EFFECTS; i++)
    {
        int row = i / 50;
        tephra_play_desc desc = tephra_play_desc_default();
        desc.position = (tephra_position){0.5 * (i % 50), 0.5 * row - 20, i % 7};
        scene_play(world, names[i % MATERIALS], &desc);
    }
    return world;
}

static uint32_t most_draw_calls(const gpu *device, const tephra_ring_desc *ring)
{
    gpu_scene shown = gpu_scene_of(device, many_effects(ring), scene_view());
    uint32_t most = 0;
    for (int frame = 0; frame < FRAMES; frame++)
    {
        const tephra_render_stats *stats = gpu_scene_frame(&shown, 0.15);
        bench_require(stats->sprites >= EFFECTS &&
                          stats->sprites == tephra_world_stats(shown.world)->particles,
                      NULL, "drawing every effect");
        most = stats->draw_calls > most ? stats->draw_calls : most;
    }
    gpu_scene_destroy(&shown);
    return most;
}

void bench_frame(bench *run)
{
    gpu device = gpu_open(run);
    million(run, &device);
    bench_amount(run, "2,000 effects with 4 additive materials", most_draw_calls(&device, NULL),
                 "draw calls", 8);
    const tephra_ring_desc ring = tephra_ring_desc_default();
    bench_amount(run, "2,000 effects with ring emitters", most_draw_calls(&device, &ring),
                 "draw calls", 0);
    gpu_close(&device);
}
