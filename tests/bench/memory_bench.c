// The most that a whole world with one fountain ever holds, as its allocator sees it.
#include "scene.h"

void bench_memory(bench *run)
{
    const uint32_t live = 131072;
    const double capacity = scene_capacity(live);
    scene_counter counter = {0};
    tephra_world_desc desc = tephra_world_desc_default();
    desc.allocator = scene_counting_allocator(&counter);

    timed_scene fountain = scene_fountain(&desc, live);
    double bytes = (double)counter.peak / capacity;
    bench_amount(run, "The fountain, for each particle of capacity", bytes, "bytes", 144);

    fountain.draw = true;
    scene_measure(&fountain);
    bench_amount(run, "With a draw list for the host", (double)counter.peak / capacity, "bytes", 0);
    tephra_world_destroy(fountain.world);
    bench_require(counter.bytes == 0, NULL, "giving all memory back");
}
