// What Lua adds to breaking the hundred crates, against a world that has no scripts.
#include "crates_trial.h"

#include <tephra/script.h>

enum
{
    CRATES = 100,
    WARM_WAVES = 30,
    WAVES = 10,
};

typedef struct yard
{
    tephra_world *world;
    bool with_step; // count the step that follows the breaks too
    uint64_t garbage;
} yard;

static tephra_world *make_world(uint32_t packs)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.fragment_budget = CRATES * CRATE_PIECES;
    desc.watch = false;
    tephra_world *world = scene_world(&desc);
    tephra_collider_desc ground = tephra_collider_desc_default();
    bench_require(tephra_world_add_collider(world, &ground).generation != 0, world, "the ground");
    if (packs > 0)
        bench_require(tephra_world_mount(world, crate_packs, packs, NULL) == TEPHRA_OK, world,
                      "a mount");
    else
    {
        tephra_destructible_desc kind = crate_kind(world, CRATE_PIECES);
        crate_define(world, &kind);
    }
    bench_require(tephra_world_preload(world, "crate", NULL, NULL) == TEPHRA_OK &&
                      tephra_world_wait_for_assets(world) == TEPHRA_OK,
                  world, "loading");
    return world;
}

static double break_all(yard *self)
{
    tephra_world *world = self->world;
    tephra_destructible crates[CRATES];
    tephra_place_desc place = tephra_place_desc_default();
    for (int i = 0; i < CRATES; i++)
    {
        int row = i / 10;
        place.position = (tephra_position){3 * (i % 10), 0.5, 3 * row};
        crates[i] = tephra_world_place(world, "crate", &place);
    }
    tephra_world_step(world, SCENE_DT);

    uint64_t bytes = tephra_world_stats(world)->script_bytes;
    double start = bench_cpu_ns();
    for (int i = 0; i < CRATES; i++)
        tephra_destructible_damage(world, crates[i], 100, NULL, NULL);
    if (self->with_step)
        tephra_world_step(world, SCENE_DT);
    double taken = bench_cpu_ns() - start;

    const tephra_stats *stats = tephra_world_stats(world);
    self->garbage += stats->script_bytes > bytes ? stats->script_bytes - bytes : 0;
    bench_require(stats->fragments == (uint64_t)CRATES * CRATE_PIECES &&
                      !tephra_world_poll_log(world, TEPHRA_LOG_ERROR),
                  NULL, "breaking every crate without an error");
    for (int i = 0; i < CRATES; i++)
        tephra_destructible_remove(world, crates[i]);
    while (tephra_world_poll_event(world))
        continue;
    return taken;
}

static double microseconds_a_break(void *context)
{
    double taken = 0;
    for (int i = 0; i < WAVES; i++)
        taken += break_all(context);
    return taken / (1e3 * WAVES * CRATES);
}

// Returns the bytes of garbage that a break makes.
static double compare(bench *run, yard *plain, const char *what, uint32_t packs)
{
    yard scripted = {.world = make_world(packs), .with_step = plain->with_step};
    for (int i = 0; i < (plain->with_step ? 2 : WARM_WAVES); i++)
        break_all(&scripted), break_all(plain);
    scripted.garbage = 0;
    bench_result result = bench_compare(run, (bench_side){microseconds_a_break, &scripted},
                                        (bench_side){microseconds_a_break, plain});
    bench_report(run, (bench_figure){what, "µs", result, "No scripts", BENCH_EXCESS, .target = 10});
    tephra_world_destroy(scripted.world);
    return (double)scripted.garbage / (run->rounds * WAVES * CRATES);
}

void bench_policy(bench *run)
{
    yard plain = {.world = make_world(0)};
    compare(run, &plain, "A break with the built-in rules", 1);
    compare(run, &plain, "A break with an untrusted mod's rules", 2);
    double garbage = compare(run, &plain, "A break with a mod's rules and `on_break`", 3);
    bench_amount(run, "Lua garbage of such a break", garbage, "bytes", 0);
    plain.with_step = true;
    compare(run, &plain, "Such a break with its share of the frame's step", 3);
    tephra_world_destroy(plain.world);
}
