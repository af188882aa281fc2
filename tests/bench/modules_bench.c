// Script modules through guarded views: against the same functions in scalar C, and 300 different
// ones against one.
#include "scene.h"

#include <tephra/script.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
    LIVE = 131072,
    MANY = 300,
    STEPS = 20,
    WARM_STEPS = 300,
    SOURCE_SIZE = 1 << 20,
};

static const char swirl_body[] =
    "local dt = ctx.dt\n"
    "local keep = 1 - own.amount * dt\n"
    "p.velocity.x = p.velocity.x * keep + (own.phase - p.position.z) * dt\n"
    "p.velocity.z = p.velocity.z * keep + p.position.x * dt\n"
    "p.velocity.y = p.velocity.y * keep - 9.8 * dt\n";

static const char sway_body[] = "local angle = ctx.time * ctx.params.frequency + own.phase\n"
                                "p.velocity.x = p.velocity.x + math.sin(angle) * own.amount\n"
                                "if p.position.y < 0 then p:kill() end\n";

// The twins in C. CMakeLists.txt keeps the compiler from vectorising them.

typedef struct particle
{
    tephra_block *block;
    uint32_t lane;
    float *phase, *amount;
    float dt;
} particle;

typedef void particle_function(const tephra_batch *batch, particle p);

static inline const char *each(const tephra_batch *shared, particle_function *update)
{
    const tephra_batch batch = *shared; // or each store to a column would force it to be read again
    const float dt = (float)batch.dt;
    char *bytes = (char *)batch.blocks;
    for (uint32_t first = 0; first < batch.count; first += TEPHRA_LANES, bytes += batch.block_size)
    {
        tephra_block *block = (tephra_block *)bytes;
        float *own = (float *)bytes + (size_t)batch.payload_column * TEPHRA_LANES;
        uint32_t lanes = batch.count - first < TEPHRA_LANES ? batch.count - first : TEPHRA_LANES;
        for (uint32_t lane = 0; lane < lanes; lane++)
            if (block->life[lane] < 1 && !block->frozen[lane])
                update(&batch, (particle){block, lane, own + lane, own + TEPHRA_LANES + lane,
                                          batch.ages ? batch.ages[lane] : dt});
    }
    return NULL;
}

static inline void draw_payload(const tephra_batch *batch, particle p)
{
    *p.phase = tephra_random(batch->random_key, p.block->id[p.lane], 0) * 6.2831853F;
    *p.amount = tephra_random(batch->random_key, p.block->id[p.lane], 1) * 0.25F + 0.25F;
}

static inline void swirl(const tephra_batch *batch, particle p)
{
    float keep = 1 - *p.amount * p.dt;
    float x = p.block->position[0][p.lane] + (float)batch->origin.x;
    float z = p.block->position[2][p.lane] + (float)batch->origin.z;
    float(*velocity)[TEPHRA_LANES] = p.block->velocity;
    velocity[0][p.lane] = velocity[0][p.lane] * keep + (*p.phase - z) * p.dt;
    velocity[2][p.lane] = velocity[2][p.lane] * keep + x * p.dt;
    velocity[1][p.lane] = velocity[1][p.lane] * keep - 9.8F * p.dt;
}

static inline void sway(const tephra_batch *batch, particle p)
{
    float angle = (float)(batch->time * batch->params[0]) + *p.phase;
    p.block->velocity[0][p.lane] += sinf(angle) * *p.amount;
    if (p.block->position[1][p.lane] + batch->origin.y < 0)
        p.block->life[p.lane] = INFINITY;
}

static const char *spawn_all(void *user, const tephra_batch *batch)
{
    (void)user;
    return each(batch, draw_payload);
}

static const char *swirl_all(void *user, const tephra_batch *batch)
{
    (void)user;
    return each(batch, swirl);
}

static const char *sway_all(void *user, const tephra_batch *batch)
{
    (void)user;
    return each(batch, sway);
}

static const char *do_nothing(void *user, const tephra_batch *batch)
{
    (void)user;
    (void)batch;
    return NULL;
}

// Plays each of the world's definitions `copies` times, high enough that nothing is killed.
static timed_scene warm_scene(tephra_world *world, int copies)
{
    tephra_play_desc desc = tephra_play_desc_default();
    desc.position.y = 100;
    for (uint32_t index = 0; tephra_world_effect_at(world, index); index++)
        for (int copy = 0; copy < copies; copy++)
            scene_play(world, tephra_world_effect_at(world, index)->name, &desc);
    for (int step = 0; step < WARM_STEPS; step++)
        scene_step(world, SCENE_DT);
    double share = (double)tephra_world_stats(world)->particles / LIVE;
    bench_require(share > 0.95 && share < 1.05 && !tephra_world_poll_log(world, TEPHRA_LOG_ERROR),
                  NULL, "reaching the steady count");
    return (timed_scene){.world = world, .steps = STEPS, .clock = bench_cpu_ns};
}

static timed_scene c_scene(tephra_module_callback *spawn, tephra_module_callback *update)
{
    tephra_module_type type = tephra_module_type_default();
    type.params = &(tephra_param){"frequency", TEPHRA_TYPE_FLOAT, {2}};
    type.param_count = 1;
    type.payload = "float phase, amount;";
    type.spawn = spawn;
    type.update = update;
    const tephra_setting life = {"value", tephra_range(tephra_number(1.5), tephra_number(2.5))};
    tephra_module_desc modules[] = {scene_builtin("lifetime", &life, 1),
                                    scene_builtin("m", NULL, 0)};
    modules[1].type = &type;

    tephra_emitter_desc emitter = tephra_emitter_desc_default();
    emitter.rate = tephra_number(LIVE / 2.0);
    emitter.max = scene_capacity(LIVE);
    emitter.modules = modules;
    emitter.module_count = 2;
    tephra_world *world = scene_world(NULL);
    scene_define_as(world, "e", &emitter);
    return warm_scene(world, 1);
}

// An untrusted pack of `modules` effects. Each has a module with functions of its own.
static timed_scene lua_scene(const char *body, int modules, int copies)
{
    char *source = bench_allocate(SOURCE_SIZE, 1);
    uint32_t live = LIVE / (uint32_t)(modules * copies);
    int length = snprintf(source, SOURCE_SIZE, "local fx = require('tephra')\n");
    for (int i = 0; i < modules; i++)
        length += snprintf(
            source + length, (size_t)(SOURCE_SIZE - length),
            "fx.effect { name = 'e%d', emitters = { fx.emitter { rate = %g, max = %u, modules = {\n"
            "  fx.lifetime(fx.range(1.5, 2.5)),\n"
            "  fx.module { name = 'm', params = { frequency = 2 }, payload = 'float phase, "
            "amount;',\n"
            "    spawn = function(p, own, ctx)\n"
            "      own.phase, own.amount = ctx.random() * 2 * math.pi, ctx.random(0.25, %.4f)\n"
            "    end,\n"
            "    update = function(p, own, ctx) %s end } {} } } } }\n",
            i, live / 2.0, scene_capacity(live), 0.5 + i * 1e-4, body);

    tephra_world_desc desc = tephra_world_desc_default();
    scene_script script = {.path = "modules.lua", .text = source};
    const tephra_files files = scene_files(&script);
    desc.files = &files;
    desc.watch = false; // the script is gone once it is mounted
    tephra_world *world = scene_world(&desc);
    bench_require(tephra_world_mount(world, &script.path, 1, NULL) == TEPHRA_OK, world, "mounting");
    free(source);
    return warm_scene(world, copies);
}

typedef struct addition
{
    timed_scene with, *without;
} addition;

// What a module adds to a step in which a C module does nothing.
static double measure_addition(void *context)
{
    addition *pair = context;
    return scene_measure(&pair->with) - scene_measure(pair->without);
}

static void against_c(bench *run, const char *what, const char *body, tephra_module_callback *twin)
{
    timed_scene idle = c_scene(do_nothing, do_nothing);
    addition lua = {lua_scene(body, 1, 1), &idle}, c = {c_scene(spawn_all, twin), &idle};
    bench_result result = bench_compare(run, (bench_side){measure_addition, &lua},
                                        (bench_side){measure_addition, &c});
    bench_report(run, (bench_figure){what, "ns", result, "Scalar C", BENCH_COST, .target = 2.5});
    tephra_world_destroy(idle.world);
    tephra_world_destroy(lua.with.world);
    tephra_world_destroy(c.with.world);
}

static void against_one(bench *run, const char *what, timed_scene *many, int copies)
{
    timed_scene one = lua_scene(swirl_body, 1, copies);
    bench_result result =
        bench_compare(run, (bench_side){scene_measure, many}, (bench_side){scene_measure, &one});
    bench_report(run, (bench_figure){what, "ns", result, "One module", BENCH_COST, .target = 2});
    tephra_world_destroy(one.world);
}

void bench_modules(bench *run)
{
    against_c(run, "What a drag and swirl module adds to a step", swirl_body, swirl_all);
    against_c(run, "What a sway module adds to a step", sway_body, sway_all);
    timed_scene many = lua_scene(swirl_body, MANY, 1);
    against_one(run, "300 modules, against one in 300 effects", &many, MANY);
    against_one(run, "300 modules, against one in one large effect", &many, 1);
    int warnings = 0;
    while (tephra_world_poll_log(many.world, TEPHRA_LOG_WARNING))
        warnings++;
    bench_nothing(run, "JIT flushes and other warnings with 300 modules", warnings, "");
    tephra_world_destroy(many.world);
}
