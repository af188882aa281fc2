// What Lua adds to breaking the hundred crates, against a world that has no scripts.
#include "scene.h"

#include <tephra/script.h>

enum
{
    CRATES = 100,
    PIECES = 24,
    WARM_WAVES = 30,
    WAVES = 10,
};

typedef struct yard
{
    tephra_world *world;
    bool with_step; // count the step that follows the breaks too
    uint64_t garbage;
} yard;

static tephra_world *make_world(const char *const *packs, uint32_t count)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.fragment_budget = CRATES * PIECES;
    desc.watch = false;
    tephra_world *world = tephra_world_create(&desc);
    bench_require(world != NULL, NULL, "making a world");
    tephra_collider_desc ground = tephra_collider_desc_default();
    bench_require(tephra_world_add_collider(world, &ground).generation != 0, world, "the ground");
    if (count > 0)
        bench_require(tephra_world_mount(world, packs, count, NULL) == TEPHRA_OK, world, "a mount");
    else
    {
        tephra_fracture_desc cut = tephra_fracture_desc_default();
        tephra_destructible_desc kind = tephra_destructible_desc_default();
        cut.seed = 1;
        kind.name = "crate";
        kind.mesh = tephra_mesh_box(world, (tephra_vec3){1, 1, 1}, NULL);
        kind.fragments = tephra_mesh_fracture(world, kind.mesh, &cut);
        bench_require(tephra_world_define_destructible(world, &kind) == TEPHRA_OK, world, "a kind");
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
    bench_require(stats->fragments == (uint64_t)CRATES * PIECES &&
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

static void compare(bench *run, yard *plain, const char *what, const char *const *packs,
                    uint32_t count)
{
    yard scripted = {.world = make_world(packs, count), .with_step = plain->with_step};
    for (int i = 0; i < (plain->with_step ? 2 : WARM_WAVES); i++)
        break_all(&scripted), break_all(plain);
    scripted.garbage = 0;
    bench_result result = bench_compare(run, (bench_side){microseconds_a_break, &scripted},
                                        (bench_side){microseconds_a_break, plain});
    bench_row(run, what, "under 10% more", bench_judge(result.ratio < 1.1),
              "%+.1f%%: %.2f us against %.2f, and %.0f bytes of garbage", 100 * (result.ratio - 1),
              result.cost, result.peer_cost,
              (double)scripted.garbage / (run->rounds * WAVES * CRATES));
    tephra_world_destroy(scripted.world);
}

void bench_policy(bench *run)
{
    const char *const packs[] = {BENCH_ROOT "/tests/bench/policy/crates.lua",
                                 BENCH_ROOT "/tests/bench/policy/rules.lua",
                                 BENCH_ROOT "/tests/bench/policy/hooks.lua"};
    yard plain = {.world = make_world(NULL, 0)};
    compare(run, &plain, "A break with the built-in rules in Lua", packs, 1);
    compare(run, &plain, "With an untrusted mod's rules too", packs, 2);
    compare(run, &plain, "With its on_break too", packs, 3);
    plain.with_step = true;
    compare(run, &plain, "All of that, counting the frame's step", packs, 3);
    tephra_world_destroy(plain.world);
}
