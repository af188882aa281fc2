// Defining kinds, checking them, holding their meshes, and replacing them under placed objects.
#include "yard.h"

#include "world/world.h"

static const char *take_warning(tephra_world *world)
{
    return tephra_world_poll_log(world, TEPHRA_LOG_WARNING);
}

static uint64_t meshes_loaded(tephra_world *world)
{
    assert_ok(tephra_world_wait_for_assets(world));
    return tephra_world_stats(world)->meshes_loaded;
}

static void a_bad_setting_is_refused_with_its_source_and_name(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc good = wall_desc(world), desc = good;
    desc.restitution = 1.5F;
    assert_int_equal(tephra_world_define_destructible(world, &desc), TEPHRA_ERROR_INVALID);
    assert_string_equal(
        tephra_world_last_error(world),
        "yard.lua:7: destructible \"wall\": restitution must be from 0 to 1, not 1.5");
    float *numbers[] = {&desc.health,
                        &desc.density,
                        &desc.friction,
                        &desc.impulse_strength,
                        &desc.impulse_radius,
                        &desc.cull_distance,
                        &desc.partial_radius,
                        &desc.max_impulse,
                        &desc.damage_to_impulse,
                        &desc.fragment.health,
                        &desc.fragment.mass_scale};
    for (uint32_t i = 0; i < LENGTH(numbers); i++)
    {
        desc = good;
        *numbers[i] = NAN;
        assert_int_equal(tephra_world_define_destructible(world, &desc), TEPHRA_ERROR_INVALID);
    }
    tephra_mesh_release(world, good.fragments);
    assert_int_equal(tephra_world_define_destructible(world, &good), TEPHRA_ERROR_STALE);
    assert_null(tephra_world_destructible_name_at(world, 0));
}

static void a_name_resolves_in_the_default_pack_and_a_wrong_one_is_explained(void **state)
{
    tephra_world *world = *state;
    tp_world_offer_default_pack(world, "base");
    tephra_destructible_desc desc = wall_desc(world);
    desc.name = "base:wall";
    yard_define(world, desc);
    recipe r;
    recipe_init(&r, "base:fire");
    recipe_play(&r, world, NULL);
    assert_string_equal(tephra_world_find_destructible(world, "wall"), "base:wall");
    assert_null(tephra_world_find_destructible(world, "wlal"));
    assert_contains(tephra_world_last_error(world), "did you mean \"base:wall\"");
    assert_int_equal(tephra_world_place(world, "fire", NULL).generation, 0);
    assert_contains(tephra_world_last_error(world), "is an effect");
    assert_int_equal(tephra_world_play(world, "wall", NULL).generation, 0);
    assert_contains(tephra_world_last_error(world), "is a destructible");

    recipe_init(&r, "base:wall");
    assert_int_equal(tephra_world_define_effect(world, &r.effect), TEPHRA_ERROR_INVALID);
    desc = wall_desc(world);
    desc.name = "base:fire";
    assert_int_equal(tephra_world_define_destructible(world, &desc), TEPHRA_ERROR_INVALID);
}

static void a_mesh_alone_is_cut_in_24_that_weigh_what_it_does(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = tephra_destructible_desc_default();
    desc.name = "wall";
    desc.mesh = tephra_mesh_box(world, (tephra_vec3){1, 2, 1}, NULL);
    yard_define(world, desc);
    tephra_bounds bounds;
    assert_ok(tephra_world_destructible_bounds(world, "wall", &bounds));
    assert_at(bounds.max, 0.5, 1, 0.5, 0);
    assert_int_equal(meshes_loaded(world), 0);
    tephra_destructible crate = place_wall(world, AT(0, 0, 0), 0);
    hurt(world, crate, 100);
    assert_int_equal(loose_count(world), 24);
    double mass = 0;
    for (uint32_t i = 0; i < 24; i++)
        mass += fragment_of(world, crate, i).mass;
    assert_near(mass, 2000, 0.1);
}

static void a_check_warns_when_nothing_can_detach_and_of_an_idle_override(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = partial_desc(world);
    desc.overrides = &FIXED_BASE;
    desc.override_count = 1;
    desc.support = true;
    yard_define(world, desc);
    assert_ok(tephra_world_check_destructible(world, "wall"));
    assert_null(take_warning(world));

    desc = wall_desc(world);
    desc.partial = true;
    desc.overrides = &(tephra_fragment_override){.pattern = "base1"};
    desc.override_count = 1;
    yard_define(world, desc);
    assert_ok(tephra_world_check_destructible(world, "wall"));
    assert_contains(take_warning(world), "\"base1\" matches (did you mean \"Base1\"?)");
    assert_contains(take_warning(world),
                    "yard.lua:7: destructible \"wall\" is partial, but nothing can detach");
}

static void a_hold_follows_the_name_and_meshes_go_with_their_last_user(void **state)
{
    tephra_world *world = *state;
    yard_define(world, wall_desc(world));
    assert_ok(tephra_world_hold_destructible(world, "wall"));
    for (int i = 0; i < 2; i++)
    {
        assert_false(tephra_world_destructible_ready(world, "wall"));
        assert_int_equal(meshes_loaded(world), 1);
        assert_true(tephra_world_destructible_ready(world, "wall"));
        yard_define(world, wall_desc(world));
    }
    tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0);
    assert_ok(tephra_world_release_destructible(world, "wall"));
    assert_int_equal(tephra_world_release_destructible(world, "wall"), TEPHRA_ERROR_NOT_FOUND);
    assert_int_equal(meshes_loaded(world), 1);
    assert_ok(tephra_destructible_remove(world, wall));
    assert_ok(tephra_world_step(world, 9));
    assert_int_equal(meshes_loaded(world), 1);
    assert_ok(tephra_world_step(world, 1));
    assert_int_equal(meshes_loaded(world), 0);
}

static void count_release(void *user)
{
    ++*(int *)user;
}

static void a_change_of_settings_disturbs_nothing(void **state)
{
    (void)state;
    uint64_t hashes[2];
    for (int reloads = 0; reloads < 2; reloads++)
    {
        tephra_world_desc settings = yard_desc(TEPHRA_ROLE_STANDALONE);
        settings.gravity.y = -9.81F;
        tephra_world *world = tephra_world_create(&settings);
        int releases = 0;
        tephra_destructible_desc desc = partial_desc(world);
        desc.damage_to_impulse = 0;
        desc.on_release = count_release;
        desc.user = &releases;
        yard_define(world, desc);
        tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0);
        tephra_destructible whole = place_wall(world, AT(0, 0, 9), 0);
        shoot_brick(world, wall, BRICK(0, 3));
        shoot_brick(world, wall, BRICK(0, 2));
        take_steps(world, 120);
        if (reloads)
        {
            desc = partial_desc(world);
            desc.health = 20000;
            yard_define(world, desc);
        }
        take_steps(world, 2);
        hashes[reloads] = tephra_world_hash(world);
        assert_int_equal(tephra_world_stats(world)->fragments_asleep, 2);
        assert_near(health_of(world, wall), 9950, 0);
        assert_near(health_of(world, whole), reloads ? 20000 : 10000, 0);
        assert_null(take_warning(world));
        assert_ok(tephra_world_step(world, 10));
        assert_int_equal(releases, reloads);
        assert_true(is_solid(world, 0.5, 0.5));
        tephra_world_destroy(world);
        assert_int_equal(releases, 1);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static tephra_destructible_desc refractured(tephra_world *world, tephra_mesh fragments)
{
    tephra_destructible_desc desc = partial_desc(world);
    tephra_mesh_release(world, desc.fragments);
    desc.fragments = fragments;
    return desc;
}

static void a_new_fracture_keeps_health_and_brokenness_and_resets_the_pieces(void **state)
{
    tephra_world *world = *state;
    yard_define(world, partial_desc(world));
    tephra_destructible wall = place_wall(world, AT(0, 0, 0), 1), others[11];
    tephra_destructible away = place_wall(world, AT(0, 0, 0), 2);
    shoot_brick(world, away, 0);
    assert_ok(tephra_destructible_unload(world, away));
    shoot_brick(world, wall, BRICK(3, 1));
    for (int i = 0; i < 11; i++)
        hurt(world, others[i] = place_wall(world, AT(0, 0, 10 + i), 0), 10000);
    shoot_brick(world, wall, BRICK(3, 0)); // which waits in the queue

    yard_define(world, refractured(world, yard_bricks(world, 2, 2)));
    assert_false(is_solid(world, 0.5, 1.5)); // the old look, until the new one has loaded
    assert_true(is_solid(world, 2.5, 3.5));
    take_steps(world, 2);
    assert_true(is_solid(world, 0.5, 1.5));
    assert_false(is_solid(world, 2.5, 3.5));
    assert_near(health_of(world, wall), 9950, 0);
    assert_int_equal(attached_bricks(world, wall), 0xF);
    for (int i = 0; i < 11; i++)
        assert_int_equal(state_of(world, others[i]), TEPHRA_STATE_BROKEN);
    assert_int_equal(loose_count(world), 2 * 4); // of the two that had been queued
    assert_contains(take_warning(world), "pieces are reset");
    assert_null(take_warning(world));

    away = place_wall(world, AT(0, 0, 0), 2);
    assert_near(health_of(world, away), 9975, 0);
    assert_int_equal(attached_bricks(world, away), 0xF);
}

static tephra_mesh missing_mesh(tephra_world *world)
{
    tephra_mesh_desc file = tephra_mesh_desc_default();
    file.path = "no such folder/cells.glb";
    return tephra_mesh_open(world, &file);
}

static void the_old_meshes_stay_if_the_new_ones_fail(void **state)
{
    tephra_world *world = *state;
    yard_define(world, partial_desc(world));
    tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0);
    shoot_brick(world, wall, 0);
    yard_define(world, refractured(world, missing_mesh(world)));
    take_steps(world, 1);
    assert_contains(tephra_world_poll_log(world, TEPHRA_LOG_ERROR), "cells.glb");
    assert_int_not_equal(tephra_world_check_destructible(world, "wall"), TEPHRA_OK);
    assert_contains(tephra_world_last_error(world), "cells.glb");
    shoot_brick(world, wall, 1);
    assert_int_equal(attached_bricks(world, wall), ALL_BRICKS & ~3U);
    assert_int_equal(loose_count(world), 2);
}

static void an_object_whose_fragments_fail_to_load_still_stands_and_breaks(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = refractured(world, missing_mesh(world));
    desc.mesh = tephra_mesh_box(world, (tephra_vec3){1, 1, 1}, NULL);
    yard_define(world, desc);
    tephra_destructible crate = place_wall(world, AT(0, 0, 0), 0);
    hurt(world, crate, 50);
    assert_true(is_solid(world, 0.1, 0.2));
    hurt(world, crate, 10000);
    assert_int_equal(state_of(world, crate), TEPHRA_STATE_BROKEN);
    assert_false(is_solid(world, 0.1, 0.2));
    assert_ok(tephra_world_step(world, 10));
    assert_int_equal(state_of(world, crate), TEPHRA_STATE_GONE);
}

typedef struct undoing
{
    tephra_world *world;
    tp_kind *proven;
} undoing;

static void undo(void *state, const char *failed)
{
    (void)failed;
    undoing *self = state;
    tp_world_install_kind(self->world, self->proven);
}

static void a_reload_that_is_undone_in_the_next_step_loses_no_damage(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = partial_desc(world);
    undoing self = {world, tp_world_compile_kind(world, &desc, false)};
    *tp_world_extension(world) = (tp_extension){.state = &self, .verdict = undo};
    for (int looks = 0; looks < 2; looks++)
    {
        tp_world_install_kind(world, self.proven);
        tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0);
        shoot_brick(world, wall, 0);
        assert_ok(tp_world_migrate(world, true));
        yard_define(world, refractured(world, yard_bricks(world, 2, 2)));
        if (looks)
            assert_int_equal(attached_bricks(world, wall), 0xF);
        take_steps(world, 1);
        assert_int_equal(attached_bricks(world, wall), ALL_BRICKS & ~1U);
        assert_int_equal(loose_count(world), !looks);
        assert_ok(tephra_destructible_remove(world, wall));
    }
    tp_world_release_kind(world, self.proven);
    *tp_world_extension(world) = (tp_extension){0};
}

static void count_event(void *user, const tephra_event *event)
{
    (void)event;
    ++*(int *)user;
}

static void an_object_outlives_its_kinds_name_but_its_hooks_do_not(void **state)
{
    tephra_world *world = *state;
    int calls = 0;
    tephra_destructible_desc desc = wall_desc(world);
    desc.on_event = count_event;
    desc.user = &calls;
    tp_kind *kind = tp_world_compile_kind(world, &desc, false);
    tp_world_install_kind(world, kind);
    tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0);
    assert_ok(tephra_world_hold_destructible(world, "wall"));
    hurt(world, wall, 1);
    tp_world_uninstall_kind(world, kind);
    tp_world_release_kind(world, kind);
    hurt(world, wall, 99);
    assert_int_equal(loose_count(world), BRICKS);
    assert_int_equal(calls, 1);
    assert_ok(tephra_destructible_remove(world, wall));
    assert_int_equal(meshes_loaded(world), 0);
    assert_ok(tephra_world_release_destructible(world, "wall"));
}

static void an_untrusted_kind_has_at_most_256_overrides_and_1024_fragments(void **state)
{
    tephra_world *world = *state;
    tephra_fragment_override overrides[257];
    for (uint32_t i = 0; i < LENGTH(overrides); i++)
        overrides[i] = (tephra_fragment_override){.pattern = "*"};
    for (uint32_t over = 0; over < 2; over++)
    {
        tephra_destructible_desc desc =
            refractured(world, yard_bricks(world, 32 - 7 * over, 32 + 9 * over));
        desc.overrides = overrides;
        desc.override_count = 257;
        assert_null(tp_world_compile_kind(world, &desc, true));
        assert_contains(tephra_world_last_error(world), "at most 256");
        desc.override_count = 256;
        tp_kind *kind = tp_world_compile_kind(world, &desc, true);
        tp_world_install_kind(world, kind);
        tp_world_release_kind(world, kind);
        assert_int_equal(tephra_world_check_destructible(world, "wall") != TEPHRA_OK, over);
    }
    assert_contains(tephra_world_poll_log(world, TEPHRA_LOG_ERROR), "has 1025 fragments");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        YARD_TEST(a_bad_setting_is_refused_with_its_source_and_name),
        YARD_TEST(a_name_resolves_in_the_default_pack_and_a_wrong_one_is_explained),
        YARD_TEST(a_mesh_alone_is_cut_in_24_that_weigh_what_it_does),
        YARD_TEST(a_check_warns_when_nothing_can_detach_and_of_an_idle_override),
        YARD_TEST(a_hold_follows_the_name_and_meshes_go_with_their_last_user),
        cmocka_unit_test(a_change_of_settings_disturbs_nothing),
        YARD_TEST(a_new_fracture_keeps_health_and_brokenness_and_resets_the_pieces),
        YARD_TEST(the_old_meshes_stay_if_the_new_ones_fail),
        YARD_TEST(an_object_whose_fragments_fail_to_load_still_stands_and_breaks),
        YARD_TEST(a_reload_that_is_undone_in_the_next_step_loses_no_damage),
        YARD_TEST(an_object_outlives_its_kinds_name_but_its_hooks_do_not),
        YARD_TEST(an_untrusted_kind_has_at_most_256_overrides_and_1024_fragments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
