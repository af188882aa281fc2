// The frame in which a save changes the payload of a script module with 100,000 live particles: the
// reload, the migration, compiling the new code and the step, against an ordinary step.
#include "scene.h"

#include <tephra/script.h>

#include <stdio.h>
#include <string.h>

enum
{
    LIVE = 100000,
    STEPS = 20,
};

typedef struct workshop
{
    const char *update; // the module's code, in which `reach` is its newest field
    char text[1024];
    int saves;
    tephra_world *world;
} workshop;

static bool stat_script(void *user, const char *path, tephra_file_info *info)
{
    const workshop *self = user;
    *info = (tephra_file_info){.size = strlen(self->text), .stamp = (uint64_t)self->saves};
    return strcmp(path, "snow.lua") == 0;
}

static bool read_script(void *user, const char *path, void *buffer, size_t size)
{
    (void)path;
    memcpy(buffer, ((const workshop *)user)->text, size);
    return true;
}

// Each save drops one field and adds another, which `spawn` has to fill for every particle.
static void save(workshop *self)
{
    int field = ++self->saves;
    (void)snprintf(
        self->text, sizeof self->text,
        "local fx = require('tephra')\n"
        "local sway = fx.module { name = 'sway', params = { frequency = 2 },\n"
        "  payload = 'float reach%d; float phase;',\n"
        "  spawn = function(p, own, ctx)\n"
        "    own.phase, own.reach%d = ctx.random() * 2 * math.pi, ctx.random(0.25, 0.5)\n"
        "  end,\n"
        "  update = function(p, own, ctx)\n"
        "    local reach = own.reach%d\n"
        "    %s\n"
        "  end }\n"
        "fx.effect { name = 'snow', emitters = { fx.emitter { max = %d,\n"
        "  bursts = { { count = %d } }, modules = { fx.lifetime(1e6), fx.box { size = 10 },\n"
        "  fx.velocity { 0, -1, 0 }, fx.size(fx.range(0.04, 0.1)), sway {} } } } }\n",
        field, field, field, self->update, LIVE, LIVE);
}

static double measure_step(void *context)
{
    const workshop *self = context;
    double start = bench_cpu_ns();
    for (int i = 0; i < STEPS; i++)
        bench_require(tephra_world_step(self->world, SCENE_DT) == TEPHRA_OK, self->world, "a step");
    return (bench_cpu_ns() - start) / STEPS;
}

static double measure_reload(void *context)
{
    workshop *self = context;
    uint64_t reloads = tephra_world_stats(self->world)->reloads;
    save(self);
    double start = bench_cpu_ns();
    bool done = tephra_world_reload(self->world) == TEPHRA_OK &&
                tephra_world_step(self->world, SCENE_DT) == TEPHRA_OK;
    double cost = bench_cpu_ns() - start;
    const tephra_stats *stats = tephra_world_stats(self->world);
    bench_require(done && stats->reloads == reloads + 1 && stats->particles == LIVE &&
                      !tephra_world_pack_error_at(self->world, 0),
                  self->world, "a reload that keeps every particle");
    measure_step(self); // so that the ordinary steps are of code that has warmed up
    return cost;
}

static void compare(bench *run, const char *what, const char *update)
{
    workshop self = {.update = update};
    tephra_world_desc desc = tephra_world_desc_default();
    desc.files = &(tephra_files){.size = sizeof(tephra_files), &self, stat_script, read_script};
    self.world = tephra_world_create(&desc);
    bench_require(self.world != NULL, NULL, "making a world");
    save(&self);
    bench_require(tephra_world_mount(self.world, (const char *[]){"snow.lua"}, 1, NULL) ==
                          TEPHRA_OK &&
                      tephra_world_play(self.world, "snow", NULL).generation != 0,
                  self.world, "playing");
    measure_step(&self);

    bench_result result =
        bench_compare(run, (bench_side){measure_reload, &self}, (bench_side){measure_step, &self});
    bench_row(run, what, "under 10 steps", bench_judge(result.ratio < 10),
              "%.1f steps (%.2f ms against %.2f ms)", result.ratio, result.cost / 1e6,
              result.peer_cost / 1e6);
    tephra_world_destroy(self.world);
}

// Compiling and copying cost the same for any module, so the cheapest one is the hardest case.
void bench_reload(bench *run)
{
    compare(run, "Reloading 100,000 swaying particles",
            "local angle = ctx.time * ctx.params.frequency + own.phase\n"
            "p.velocity.x = p.velocity.x + math.sin(angle) * reach\n"
            "if p.position.y < -1e6 then p:kill() end");
    compare(run, "The same with a one-line module",
            "p.velocity.x = p.velocity.x + own.phase * reach");
}
