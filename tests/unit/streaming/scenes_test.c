// Scenes from C alone. What Lua can see of them is tested in tests/lua/scene*_test.lua.
#include "unit/rationed.h"
#include "unit/stage.h"

#include <tephra/destructible.h>
#include <tephra/scene.h>

#include <stdio.h>

enum
{
    HOUSES = 12,
    HOUSE_PITCH = 200,
};

static tephra_actor_desc actor(const char *name, tephra_actor_type type, const char *kind, double x)
{
    tephra_actor_desc desc = tephra_actor_desc_default();
    desc.name = name;
    desc.type = type;
    desc.kind = kind;
    desc.position.x = x;
    return desc;
}

static tephra_result define(tephra_world *world, const char *name, const tephra_actor_desc *actors,
                            uint32_t count)
{
    tephra_scene_desc desc = tephra_scene_desc_default();
    desc.name = name;
    desc.actors = actors;
    desc.actor_count = count;
    return tephra_world_define_scene(world, &desc);
}

static tephra_result define_torch(tephra_world *world, void (*on_start)(void *, tephra_effect))
{
    recipe torch;
    recipe_init(&torch, "torch");
    torch.emitter.rate = tephra_number(10);
    torch.emitter.max = 64;
    recipe_add(&torch, "lifetime", tephra_number(0.3));
    torch.effect.on_start = on_start;
    torch.effect.user = world;
    return tephra_world_define_effect(world, &torch.effect);
}

static tephra_result define_crate(tephra_world *world)
{
    tephra_destructible_desc crate = tephra_destructible_desc_default();
    crate.name = "crate";
    crate.mesh = crate.fragments = tephra_mesh_box(world, (tephra_vec3){1, 1, 1}, NULL);
    if (crate.mesh.generation == 0)
        return TEPHRA_ERROR_MEMORY;
    tephra_result result = tephra_world_define_destructible(world, &crate);
    tephra_mesh_release(world, crate.mesh);
    return result;
}

static tephra_result define_house(tephra_world *world, const char *door_kind, double lamp_x)
{
    static const char *const night[] = {"night"}, *const names[] = {"door", "nothing"};
    tephra_actor_desc actors[] = {actor("door", TEPHRA_ACTOR_DESTRUCTIBLE, door_kind, 0),
                                  actor("lamp", TEPHRA_ACTOR_EFFECT, "torch", lamp_x)};
    if (strcmp(door_kind, "torch") == 0)
        actors[0].type = TEPHRA_ACTOR_EFFECT;
    actors[1].layers = night;
    actors[1].layer_count = 1;
    actors[1].references = names;
    actors[1].reference_count = 2;
    return define(world, "house", actors, LENGTH(actors));
}

static tephra_result define_street(tephra_world *world)
{
    char names[HOUSES][8];
    tephra_actor_desc actors[HOUSES], change = actor("lamp", TEPHRA_ACTOR_EFFECT, NULL, 0);
    change.given = TEPHRA_OVERRIDE_ALWAYS_LOADED;
    change.always_loaded = true;
    for (int i = 0; i < HOUSES; i++)
    {
        snprintf(names[i], sizeof names[i], "h%d", i);
        actors[i] = actor(names[i], TEPHRA_ACTOR_SCENE, "house", i * HOUSE_PITCH);
    }
    actors[HOUSES - 1].overrides = &change;
    actors[HOUSES - 1].override_count = 1;
    return define(world, "street", actors, HOUSES);
}

static void walk(tephra_world *world, tephra_source source)
{
    for (int i = 0; i < 2 * HOUSES * 4; i++)
    {
        tephra_position at = {fabs(HOUSES - i / 4.0) * HOUSE_PITCH, 0, 0};
        assert_ok(tephra_source_move(world, source, at));
        assert_ok(tephra_world_step(world, FRAME));
        assert_true(i != HOUSES * 4 || tephra_world_find_actor(world, "h0/door"));
    }
}

static void test_streaming_allocates_nothing_once_warm(void **state)
{
    tephra_world *world = *state;
    assert_ok(define_torch(world, NULL));
    assert_ok(define_crate(world));
    assert_ok(define_house(world, "crate", 1));
    assert_ok(define_street(world));
    assert_ok(tephra_world_load_scene(world, "street"));
    tephra_source source = tephra_world_add_source(world, NULL);
    assert_ok(tephra_world_wait_for_assets(world));
    walk(world, source);
    walk(world, source);
    uint64_t warm = tephra_world_stats(world)->allocations;
    walk(world, source);
    assert_int_equal(tephra_world_stats(world)->allocations, warm);
}

#define PERSIST(call)                                                                              \
    for (tephra_result result = (call); result != TEPHRA_OK; result = (call))                      \
    {                                                                                              \
        assert_int_equal(result, TEPHRA_ERROR_MEMORY);                                             \
        assert_int_equal(++failures, 1);                                                           \
    }

static void test_every_allocation_may_fail(void **state)
{
    (void)state;
    for (uint64_t fail_at = 0, calls = 1; fail_at <= calls; fail_at++)
    {
        rationed memory = {0};
        tephra_world_desc desc = tephra_world_desc_default();
        desc.allocator = rationed_allocator(&memory);
        tephra_world *world = tephra_world_create(&desc);
        assert_ok(define_torch(world, NULL));
        uint64_t before = memory.calls;
        memory.fail_at = fail_at ? before + fail_at : 0;

        int failures = 0;
        PERSIST(define_house(world, "torch", 1))
        PERSIST(define_street(world))
        PERSIST(tephra_world_load_scene(world, "street"))
        PERSIST(tephra_world_add_source(world, NULL).generation ? TEPHRA_OK : TEPHRA_ERROR_MEMORY)
        PERSIST(tephra_world_step(world, FRAME))
        PERSIST(define_house(world, "torch", 2))
        for (int i = 0; i < 3; i++)
            PERSIST(tephra_world_step(world, FRAME))

        // Two houses are in range, and the last is always loaded.
        assert_int_equal(tephra_world_stats(world)->effects, 6);
        assert_near(tephra_world_find_actor(world, "h1/lamp")->position.x, HOUSE_PITCH + 2, 0);
        assert_int_equal(failures, rationed_has_failed(&memory));
        calls = fail_at == 0 ? memory.calls - before : calls;
        tephra_world_destroy(world);
        assert_int_equal(memory.bytes, 0);
    }
}

static void meddle(void *user, tephra_effect effect)
{
    (void)effect;
    tephra_world *world = user;
    assert_int_equal(tephra_world_unload_scene(world, "street"), TEPHRA_ERROR_INVALID);
    assert_contains(tephra_world_last_error(world), "while an actor is starting");
    assert_int_not_equal(tephra_world_add_source(world, NULL).generation, 0);
    assert_ok(tephra_world_set_layer(world, "night", TEPHRA_CELL_ACTIVATED));
    assert_ok(define_house(world, "torch", 1));
    assert_null(tephra_world_find_actor(world, "h5/lamp"));
}

static void test_a_starting_actor_cannot_pull_its_scene_away(void **state)
{
    tephra_world *world = *state;
    assert_ok(define_torch(world, meddle));
    assert_ok(define_house(world, "torch", 1));
    assert_ok(define_street(world));
    assert_ok(tephra_world_load_scene(world, "street"));
    assert_ok(tephra_world_wait_for_assets(world));
    assert_int_equal(tephra_world_stats(world)->effects, 6);
}

static void test_a_stale_source_is_a_harmless_error(void **state)
{
    tephra_world *world = *state;
    tephra_source first = tephra_world_add_source(world, NULL);
    assert_ok(tephra_source_remove(world, first));
    tephra_source second = tephra_world_add_source(world, NULL);
    assert_int_equal(second.index, first.index);
    assert_int_equal(tephra_source_remove(world, first), TEPHRA_ERROR_STALE);
    assert_int_equal(tephra_source_remove(world, (tephra_source){0}), TEPHRA_ERROR_STALE);
    assert_int_equal(tephra_source_move(world, second, (tephra_position){NAN, 0, 0}),
                     TEPHRA_ERROR_INVALID);
    assert_ok(tephra_source_move(world, second, (tephra_position){1, 0, 0}));
}

static void test_bad_descriptors_are_refused(void **state)
{
    tephra_world *world = *state;
    tephra_actor_desc good = actor("a", TEPHRA_ACTOR_EFFECT, "torch", 0), bad[8];
    for (uint32_t i = 0; i < LENGTH(bad); i++)
        bad[i] = good;
    bad[0].name = NULL;
    bad[1].name = "a/b";
    bad[2].kind = NULL;
    bad[3].position.y = INFINITY;
    bad[4].rotation.w = 0;
    bad[5].scale = 0;
    bad[6].layer_count = 1;
    bad[7].bounds = &(tephra_bounds){.min = {1, 0, 0}};
    static const char *const faults[] = {"needs a name", "without \"/\"", "name of an effect",
                                         "position",     "rotation",      "scale",
                                         "no list",      "bounds"};
    for (uint32_t i = 0; i < LENGTH(bad); i++)
    {
        assert_int_equal(define(world, "s", &bad[i], 1), TEPHRA_ERROR_INVALID);
        assert_contains(tephra_world_last_error(world), faults[i]);
    }
    assert_int_equal(define(world, "s", (tephra_actor_desc[]){good, good}, 2),
                     TEPHRA_ERROR_INVALID);
    assert_contains(tephra_world_last_error(world), "same name");
    assert_int_equal(tephra_world_define_scene(world, NULL), TEPHRA_ERROR_INVALID);
    assert_null(tephra_world_scene_name_at(world, 0));
}

static void test_a_kind_defined_again_moves_its_actors_to_their_new_cell(void **state)
{
    tephra_world *world = *state;
    assert_ok(define_torch(world, NULL));
    tephra_actor_desc lamp = actor("lamp", TEPHRA_ACTOR_EFFECT, "torch", 0);
    assert_ok(define(world, "s", &lamp, 1));
    assert_ok(tephra_world_load_scene(world, "s"));
    assert_string_equal(tephra_scene_cell_at(world, 0, 0)->name, "main_0_0_0_0");
    recipe wide;
    recipe_init(&wide, "torch");
    recipe_add(&wide, "size", tephra_number(200));
    assert_ok(tephra_world_define_effect(world, &wide.effect));
    assert_ok(tephra_world_step(world, FRAME));
    assert_string_equal(tephra_scene_cell_at(world, 0, 0)->name, "main_0_0_0_1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(test_streaming_allocates_nothing_once_warm),
        cmocka_unit_test(test_every_allocation_may_fail),
        WORLD_TEST(test_a_starting_actor_cannot_pull_its_scene_away),
        WORLD_TEST(test_a_stale_source_is_a_harmless_error),
        WORLD_TEST(test_bad_descriptors_are_refused),
        WORLD_TEST(test_a_kind_defined_again_moves_its_actors_to_their_new_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
