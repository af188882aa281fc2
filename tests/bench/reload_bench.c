// The frame in which a save changes the payload of a script module with 100,000 live particles: the
// reload, the migration, compiling the new code and the step, against an ordinary step.
#include "scene.h"

#include <tephra/script.h>

#include <stdio.h>

enum
{
    LIVE = 100000,
    STEPS = 20,
};

typedef struct workshop
{
    const char *update; // the module's code, in which `reach` is its newest field
    bool resizes;       // each save makes the payload larger or smaller too
    char text[1024];
    scene_script script;
    tephra_world *world;
} workshop;

// Each save drops one field and adds another, which `spawn` has to fill for every particle.
static void save(workshop *self)
{
    int field = (int)++self->script.stamp;
    (void)snprintf(
        self->text, sizeof self->text,
        "local fx = require('tephra')\n"
        "local sway = fx.module { name = 'sway', params = { frequency = 2 },\n"
        "  payload = 'float reach%d; float phase;%s',\n"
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
        field, self->resizes && field % 2 ? " float spare;" : "", field, field, self->update, LIVE,
        LIVE);
}

static double measure_step(void *context)
{
    const workshop *self = context;
    double start = bench_cpu_ns();
    for (int i = 0; i < STEPS; i++)
        scene_step(self->world, SCENE_DT);
    return (bench_cpu_ns() - start) / STEPS / 1e6;
}

static double measure_reload(void *context)
{
    workshop *self = context;
    uint64_t reloads = tephra_world_stats(self->world)->reloads;
    save(self);
    double start = bench_cpu_ns();
    bool done = tephra_world_reload(self->world) == TEPHRA_OK &&
                tephra_world_step(self->world, SCENE_DT) == TEPHRA_OK;
    double cost = (bench_cpu_ns() - start) / 1e6;
    const tephra_stats *stats = tephra_world_stats(self->world);
    bench_require(done && stats->reloads == reloads + 1 && stats->particles == LIVE &&
                      !tephra_world_pack_error_at(self->world, 0),
                  self->world, "a reload that keeps every particle");
    measure_step(self); // so that the ordinary steps are of code that has warmed up
    return cost;
}

static void compare(bench *run, const char *what, const char *update, bool resizes)
{
    workshop self = {.update = update, .resizes = resizes};
    tephra_world_desc desc = tephra_world_desc_default();
    self.script = (scene_script){.path = "snow.lua", .text = self.text};
    const tephra_files files = scene_files(&self.script);
    desc.files = &files;
    self.world = scene_world(&desc);
    save(&self);
    bench_require(tephra_world_mount(self.world, &self.script.path, 1, NULL) == TEPHRA_OK,
                  self.world, "mounting");
    scene_play(self.world, "snow", NULL);
    measure_step(&self);

    bench_result result =
        bench_compare(run, (bench_side){measure_reload, &self}, (bench_side){measure_step, &self});
    bench_report(run, (bench_figure){what, "ms", result, "Its step", BENCH_COST, .target = 10});
    tephra_world_destroy(self.world);
}

// Compiling and copying cost the same for any module, so the cheapest one is the hardest case.
void bench_reload(bench *run)
{
    compare(run, "Reloading 100,000 swaying particles",
            "local angle = ctx.time * ctx.params.frequency + own.phase\n"
            "p.velocity.x = p.velocity.x + math.sin(angle) * reach\n"
            "if p.position.y < -1e6 then p:kill() end",
            false);
    const char *line = "p.velocity.x = p.velocity.x + own.phase * reach";
    compare(run, "Reloading 100,000 with a one-line module", line, false);
    compare(run, "That, when the payload's size changes too", line, true);
}
