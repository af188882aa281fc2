// Warm frames of all the starter effects at once: a step, the events and a draw list. One-shots are
// played again as they finish.
#include "scene.h"

#include <tephra/script.h>

enum
{
    WARM_FRAMES = 1800,
    FRAMES = 600,
};

static void play(tephra_world *world, uint32_t index)
{
    tephra_play_desc desc = tephra_play_desc_default();
    desc.user = index + 1; // what a hook plays has 0
    const char *name = tephra_world_effect_at(world, index)->name;
    scene_play(world, name, &desc);
}

static void frame(tephra_world *world)
{
    scene_step(world, SCENE_DT);
    for (const tephra_event *event; (event = tephra_world_poll_event(world));)
        if (event->type == TEPHRA_EVENT_FINISHED && event->user > 0)
            play(world, (uint32_t)event->user - 1);
    const tephra_view view = scene_view();
    const tephra_draw_list *list = tephra_world_draw_list(world, &view);
    bench_require(list != NULL, world, "a draw list");
}

void bench_starter(bench *run)
{
    scene_counter counter = {0};
    tephra_world_desc desc = tephra_world_desc_default();
    desc.allocator = scene_counting_allocator(&counter);
    tephra_world *world = scene_world(&desc);
    const char *path = "content/starter";
    bench_require(tephra_world_mount(world, &path, 1, NULL) == TEPHRA_OK, world, "mounting");
    for (uint32_t index = 0; tephra_world_effect_at(world, index); index++)
        play(world, index);
    for (int i = 0; i < WARM_FRAMES; i++)
        frame(world);

    uint64_t calls = counter.calls;
    uint64_t garbage = 0; // The collector only runs when something is allocated, so growth shows.
    for (int i = 0; i < FRAMES; i++)
    {
        uint64_t before = tephra_world_stats(world)->script_bytes;
        frame(world);
        uint64_t after = tephra_world_stats(world)->script_bytes;
        garbage += after > before ? after - before : 0;
    }
    calls = counter.calls - calls;
    bench_require(tephra_world_stats(world)->particles > 0 &&
                      !tephra_world_poll_log(world, TEPHRA_LOG_ERROR),
                  NULL, "running the starter effects without an error");
    bench_nothing(run, "Allocations in 600 warm frames of the starter pack", (double)calls, "");
    bench_nothing(run, "Lua garbage in those frames", (double)garbage, "bytes");
    tephra_world_destroy(world);
}
