#include "scene.h"

#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static const double mean_lifetime = 2;

static tephra_value between(double min, double max)
{
    return tephra_range(tephra_number(min), tephra_number(max));
}

tephra_world *scene_world(const tephra_world_desc *desc)
{
    tephra_world *world = tephra_world_create(desc);
    bench_require(world != NULL, NULL, "making a world");
    return world;
}

tephra_effect scene_play(tephra_world *world, const char *name, const tephra_play_desc *desc)
{
    tephra_effect effect = tephra_world_play(world, name, desc);
    bench_require(effect.generation != 0, world, "playing");
    return effect;
}

tephra_module_desc scene_builtin(const char *name, const tephra_setting *settings, uint32_t count)
{
    tephra_module_desc module = tephra_module_desc_default();
    module.name = name;
    module.settings = settings;
    module.setting_count = count;
    return module;
}

void scene_define_as(tephra_world *world, const char *name, const tephra_emitter_desc *emitter)
{
    tephra_effect_desc effect = tephra_effect_desc_default();
    effect.name = name;
    effect.emitters = emitter;
    effect.emitter_count = 1;
    bench_require(tephra_world_define_effect(world, &effect) == TEPHRA_OK, world,
                  "defining an effect");
}

void scene_define(tephra_world *world, tephra_emitter_desc emitter)
{
    static const tephra_key sizes[] = {{0, {0.05, 0.05, 0.05}}, {1, {0.2, 0.2, 0.2}}};
    static const tephra_key colors[] = {
        {0, {1, 1, 1, 1}}, {0.5, {0.4, 0.6, 1, 0.8}}, {1, {0.1, 0.2, 1, 0}}};
    const tephra_setting cone[] = {{"direction", tephra_vector(0, 1, 0)},
                                   {"angle", tephra_number(0.3)},
                                   {"speed", between(3, 6)}};
    const tephra_module_desc modules[] = {
        scene_builtin("lifetime", &(tephra_setting){"value", between(1.5, 2.5)}, 1),
        scene_builtin("cone", cone, COUNT_OF(cone)),
        scene_builtin("spin", &(tephra_setting){"value", between(-3, 3)}, 1),
        scene_builtin("gravity", &(tephra_setting){"value", tephra_vector(0, -9.81, 0)}, 1),
        scene_builtin("drag", &(tephra_setting){"value", between(0.2, 0.4)}, 1),
        scene_builtin("size_over_life", &(tephra_setting){"value", tephra_curve(sizes, 2)}, 1),
        scene_builtin("color_over_life", &(tephra_setting){"value", tephra_curve(colors, 3)}, 1),
    };
    emitter.modules = modules;
    emitter.module_count = COUNT_OF(modules);
    emitter.blend = TEPHRA_BLEND_ADDITIVE;
    scene_define_as(world, "fountain", &emitter);
}

uint32_t scene_capacity(uint32_t live)
{
    return live + live / 8;
}

timed_scene scene_fountain(const tephra_world_desc *desc, uint32_t live)
{
    const uint32_t particle_steps = 4 << 20; // in one measurement
    const uint32_t min_steps = 10;
    timed_scene fountain = {
        .world = scene_world(desc),
        .steps = (int)(particle_steps / live > min_steps ? particle_steps / live : min_steps),
        .clock = bench_cpu_ns,
    };
    tephra_world *world = fountain.world;

    tephra_emitter_desc emitter = tephra_emitter_desc_default();
    emitter.rate = tephra_number(live / mean_lifetime);
    emitter.max = scene_capacity(live);
    scene_define(world, emitter);
    scene_play(world, "fountain", NULL);
    for (int step = 0; step < SCENE_WARM_STEPS; step++)
        scene_step(world, SCENE_DT);

    const tephra_stats *stats = tephra_world_stats(world);
    double share = (double)stats->particles / live;
    bench_require(share > 0.95 && share < 1.05 && stats->dropped == 0, NULL,
                  "reaching the fountain's steady count");
    return fountain;
}

void scene_spray(tephra_world *world, tephra_emitter_desc emitter)
{
    const tephra_setting cone[] = {{"angle", tephra_number(1)}, {"speed", between(3, 12)}};
    const tephra_module_desc module = scene_builtin("cone", cone, COUNT_OF(cone));
    emitter.bursts = &(tephra_burst){.count = tephra_number(emitter.max)};
    emitter.burst_count = emitter.module_count = 1;
    emitter.modules = &module;
    scene_define_as(world, "spray", &emitter);
    scene_play(world, "spray", NULL);
    scene_step(world, 1);
}

tephra_view scene_view(void)
{
    tephra_view view = tephra_view_default();
    tephra_view_look_at(&view, (tephra_position){0, 0, 60}, (tephra_position){0, -5, 0}, 1.0F,
                        16.0F / 9, 0.1F, 1000);
    return view;
}

double scene_measure(void *context)
{
    const timed_scene *fountain = context;
    tephra_world *world = fountain->world;
    const tephra_view view = scene_view();
    double particles = 0;
    double start = fountain->clock();
    for (int step = 0; step < fountain->steps; step++)
    {
        scene_step(world, SCENE_DT);
        uint64_t live = tephra_world_stats(world)->particles;
        particles += (double)live;
        if (fountain->draw)
        {
            const tephra_draw_list *list = tephra_world_draw_list(world, &view);
            bench_require(list && list->sprite_count == live, world, "drawing every particle");
        }
    }
    return (fountain->clock() - start) / particles;
}

static void *counted_allocate(void *user, size_t size, size_t alignment)
{
    scene_counter *counter = user;
    void *memory = NULL;
    if (posix_memalign(&memory, alignment > sizeof memory ? alignment : sizeof memory, size) != 0)
        return NULL;
    counter->calls++;
    counter->bytes += size;
    if (counter->bytes > counter->peak)
        counter->peak = counter->bytes;
    return memory;
}

static void counted_release(void *user, void *memory, size_t size)
{
    scene_counter *counter = user;
    counter->bytes -= size;
    free(memory);
}

tephra_allocator scene_counting_allocator(scene_counter *counter)
{
    return (tephra_allocator){counted_allocate, counted_release, counter};
}

static bool stat_script(void *user, const char *path, tephra_file_info *info)
{
    const scene_script *script = user;
    *info = (tephra_file_info){.size = strlen(script->text), .stamp = script->stamp};
    return strcmp(path, script->path) == 0;
}

static bool read_script(void *user, const char *path, void *buffer, size_t size)
{
    (void)path;
    memcpy(buffer, ((const scene_script *)user)->text, size);
    return true;
}

tephra_files scene_files(scene_script *script)
{
    return (tephra_files){
        .size = sizeof(tephra_files), .user = script, .stat = stat_script, .read = read_script};
}
