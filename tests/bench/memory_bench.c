// The most that a whole world with one fountain ever holds, as its allocator sees it.
#include "scene.h"

void bench_memory(bench *run)
{
    const uint32_t live = 131072;
    const double capacity = scene_capacity(live);
    scene_counter counter = {0};
    tephra_world_desc desc = tephra_world_desc_default();
    desc.allocator = scene_counting_allocator(&counter);

    scene fountain = scene_fountain(&desc, live);
    double bytes = (double)counter.peak / capacity;
    bench_row(run, "Fountain memory", "<= 144 bytes", bench_judge(bytes <= 144),
              "%.1f bytes for each particle of capacity", bytes);

    fountain.draw = true;
    scene_measure(&fountain);
    bench_row(run, "  with a draw list for the host", "", BENCH_NOTE, "%.1f bytes",
              (double)counter.peak / capacity);
    tephra_world_destroy(fountain.world);
    bench_require(counter.bytes == 0, NULL, "giving all memory back");
}
