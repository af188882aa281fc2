// What a segment or a mesh particle adds to a draw list, beside a sprite, and whether that grows
// with their number.
#include "scene.h"

enum
{
    MANY = 131072,
    FEW = MANY / 16,
    SEGMENTS = 16,
};

typedef struct sample
{
    tephra_world *world;
    uint32_t repeats;
} sample;

// About `instances` in each draw list. A null `kind` makes sprites.
static sample sample_of(const tephra_figure_kind *kind, uint32_t instances)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.threads = 1;
    tephra_world *world = scene_world(&desc);
    tephra_figure_desc figure = tephra_figure_desc_default();
    figure.kind = kind ? *kind : TEPHRA_FIGURE_RIBBON;
    figure.segments = SEGMENTS;
    figure.mesh = tephra_mesh_box(world, (tephra_vec3){1, 1, 1}, NULL);
    figure.to_particle = true;
    figure.jitter = tephra_number(0.5);
    bool segmented = figure.kind == TEPHRA_FIGURE_TRAIL || figure.kind == TEPHRA_FIGURE_BEAM;

    tephra_emitter_desc emitter = tephra_emitter_desc_default();
    emitter.max = segmented ? instances / SEGMENTS : instances;
    emitter.figure = kind ? &figure : NULL;
    scene_spray(world, emitter);
    bench_require(tephra_world_wait_for_assets(world) == TEPHRA_OK, world, "loading a mesh");
    return (sample){world, 2 * MANY / instances};
}

// Nanoseconds for each instance.
static double measure(void *context)
{
    const sample *self = context;
    tephra_view view = scene_view();
    double instances = 0, start = bench_cpu_ns();
    for (uint32_t i = 0; i < self->repeats; i++)
    {
        const tephra_draw_list *list = tephra_world_draw_list(self->world, &view);
        bench_require(list && list->item_count == 1, self->world, "drawing");
        instances += list->items->count;
    }
    return (bench_cpu_ns() - start) / instances;
}

void bench_figures(bench *run)
{
    const char *const names[] = {
        [TEPHRA_FIGURE_RIBBON] = "Drawing a ribbon's segment",
        [TEPHRA_FIGURE_TRAIL] = "Drawing a trail's segment",
        [TEPHRA_FIGURE_BEAM] = "Drawing a jagged beam's segment",
        [TEPHRA_FIGURE_MESH] = "Drawing a mesh particle",
    };
    sample sprites = sample_of(NULL, MANY);
    for (tephra_figure_kind kind = TEPHRA_FIGURE_RIBBON; kind <= TEPHRA_FIGURE_MESH; kind++)
    {
        sample many = sample_of(&kind, MANY), few = sample_of(&kind, FEW);
        bench_side side = {measure, &many};
        bench_result cost = bench_compare(run, side, (bench_side){measure, &sprites});
        bench_report(run,
                     (bench_figure){
                         names[kind], "ns", cost, "An alpha sprite", BENCH_COST,
                         .other_peer = "itself among 8,192",
                         .other_cost = bench_compare(run, (bench_side){measure, &few}, side).cost});
        tephra_world_destroy(many.world);
        tephra_world_destroy(few.world);
    }
    tephra_world_destroy(sprites.world);
}
