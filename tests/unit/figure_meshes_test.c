// Mesh particles in the draw list.
#include "figures.h"

static void mesh_init(figured *self, tephra_world *world, double count)
{
    figured_init(self, TEPHRA_FIGURE_MESH);
    recipe_burst(&self->r, count);
    self->figure.mesh = tephra_mesh_box(world, (tephra_vec3){1, 1, 1}, NULL);
}

static tephra_effect start(figured *self, tephra_world *world, const tephra_play_desc *play)
{
    tephra_effect effect = recipe_play(&self->r, world, play);
    assert_ok(tephra_world_wait_for_assets(world));
    return effect;
}

static const tephra_mesh_particle *particles_of(tephra_world *world)
{
    const tephra_draw_list *list = list_of(world, ORIGIN);
    assert_int_equal(list->item_count, 1);
    assert_int_equal(list->items->kind, TEPHRA_DRAW_MESH_PARTICLES);
    return instances_of(list, 0);
}

// Where the rotation takes -Z: the third column of its matrix, negated.
static tephra_vec3 forward_of(tephra_quat q)
{
    return (tephra_vec3){-2 * (q.x * q.z + q.w * q.y), -2 * (q.y * q.z - q.w * q.x),
                         2 * (q.x * q.x + q.y * q.y) - 1};
}

static void a_spin_adds_to_the_effects_rotation_in_either_space_at_any_frame_rate(void **state)
{
    for (int space = 0; space < 2; space++)
    {
        figured f;
        mesh_init(&f, *state, 1);
        f.r.emitter.space = (tephra_space)space;
        recipe_add(&f.r, "size", tephra_vector(1, 2, 3));
        recipe_add(&f.r, "orientation", UNSET);
        recipe_set(&f.r, "spin", tephra_vector(0, 0, 2));
        recipe_set(&f.r, "angles", tephra_vector(0, 0, 0.1));
        tephra_play_desc play = tephra_play_desc_default();
        play.rotation = about_z(0.3);
        play.scale = 2;
        tephra_effect effect = start(&f, *state, &play);
        run_for(*state, 0.5, space ? 0.25 : FRAME);
        const tephra_mesh_particle *particle = particles_of(*state);
        assert_near(particle->rotation.z, sin(1.4 / 2), 1e-5);
        assert_near(particle->rotation.w, cos(1.4 / 2), 1e-5);
        assert_near(particle->size[2], 6, 1e-6);
        assert_near(particle->position[2], -EYE_DISTANCE, 1e-6);
        assert_ok(tephra_effect_kill(*state, effect));
    }
}

static void an_aligned_particle_points_along_its_velocity_while_it_rolls(void **state)
{
    figured f;
    mesh_init(&f, *state, 1);
    recipe_add(&f.r, "velocity", tephra_vector(3, 6, 0));
    recipe_add(&f.r, "gravity", tephra_vector(0, -10, 0));
    recipe_add(&f.r, "orientation", UNSET);
    recipe_set(&f.r, "align", tephra_number(1));
    recipe_set(&f.r, "tumble", between(4, 5));
    start(&f, *state, NULL);
    run_for(*state, 1, FRAME);
    tephra_vec3 forward = forward_of(particles_of(*state)->rotation);
    assert_near(forward.x, 0.6, 1e-4);
    assert_near(forward.y, -0.8, 1e-4);
}

// A coordinate of a uniform direction is uniform from -1 to 1, so its square has a mean of 1/3.
static void random_orientations_favour_no_direction(void **state)
{
    figured f;
    mesh_init(&f, *state, 2000);
    recipe_add(&f.r, "orientation", UNSET);
    recipe_set(&f.r, "random", tephra_number(1));
    start(&f, *state, NULL);
    run_for(*state, FRAME, FRAME);
    const tephra_mesh_particle *particles = particles_of(*state);
    double mean = 0, square = 0;
    for (int i = 0; i < 2000; i++)
    {
        tephra_vec3 forward = forward_of(particles[i].rotation);
        mean += forward.z / 2000;
        square += forward.y * forward.y / 2000;
    }
    assert_near(mean, 0, 0.05);
    assert_near(square, 1.0 / 3, 0.03);
}

static void parts_are_dealt_out_evenly_and_two_effects_share_their_items(void **state)
{
    figured f;
    mesh_init(&f, *state, 12);
    tephra_fracture_desc cut = tephra_fracture_desc_default();
    cut.pieces = 4;
    f.figure.mesh = tephra_mesh_fracture(*state, f.figure.mesh, &cut);
    f.figure.parts = true;
    start(&f, *state, NULL);
    tephra_world_play(*state, f.r.effect.name, NULL);
    run_for(*state, FRAME, FRAME);
    const tephra_draw_list *list = list_of(*state, ORIGIN);
    assert_int_equal(list->item_count, 4 * 2); // the outside and the inside of each
    for (uint32_t i = 0; i < list->item_count; i++)
    {
        assert_int_equal(list->items[i].mesh->first_part, i / 2);
        assert_int_equal(list->items[i].count, 6);
    }
}

static void fading_particles_blend_from_back_to_front_after_the_solid_ones(void **state)
{
    figured f;
    mesh_init(&f, *state, 0);
    const tephra_key keys[] = {{0.5, {1, 1, 1, 1}}, {1, {1, 1, 1, 0}}};
    f.r.emitter.rate = tephra_number(20);
    recipe_add(&f.r, "lifetime", tephra_number(2));
    recipe_add(&f.r, "box", UNSET);
    recipe_add(&f.r, "color_over_life", tephra_curve(keys, 2));
    start(&f, *state, NULL);
    run_for(*state, 1.525, 0.025);
    const tephra_draw_list *list = list_of(*state, ORIGIN);
    assert_int_equal(list->item_count, 2);
    assert_int_equal(list->items[0].material->blend, TEPHRA_BLEND_OPAQUE);
    assert_int_equal(list->items[0].count, 20);
    assert_int_equal(list->items[1].count, 10);
    const tephra_mesh_particle *fading = instances_of(list, 1);
    for (int i = 1; i < 10; i++)
        assert_true(fading[i].position[2] >= fading[i - 1].position[2]);
}

static void a_mesh_is_seen_as_far_as_its_size_takes_it(void **state)
{
    figured f;
    mesh_init(&f, *state, 1);
    recipe_add(&f.r, "size", tephra_vector(0.1, 0.1, 30));
    recipe_add(&f.r, "rotation", tephra_number(PI / 2));
    start(&f, *state, NULL);
    run_for(*state, FRAME, FRAME);
    for (int x = 14; x <= 40; x += 26)
        assert_int_equal(
            list_from(*state, (tephra_position){x, 0, 1}, (tephra_position){x, 0, 0}, 0.2F)
                ->item_count,
            x < 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_spin_adds_to_the_effects_rotation_in_either_space_at_any_frame_rate),
        WORLD_TEST(an_aligned_particle_points_along_its_velocity_while_it_rolls),
        WORLD_TEST(random_orientations_favour_no_direction),
        WORLD_TEST(parts_are_dealt_out_evenly_and_two_effects_share_their_items),
        WORLD_TEST(fading_particles_blend_from_back_to_front_after_the_solid_ones),
        WORLD_TEST(a_mesh_is_seen_as_far_as_its_size_takes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
