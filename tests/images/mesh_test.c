// Meshes: light, textures, faces, blending, culling, and what breaking costs the GPU.
#include "fixture.h"

#include <math.h>
#include <string.h>

static const tephra_position origin = {0, 0, 0};
static const double frame = 1.0 / 60;

static const tephra_render_stats *stats(const fixture *f)
{
    return tephra_renderer_stats(f->renderer);
}

static void step(fixture *f, double seconds)
{
    for (long i = 0; i < lround(seconds / frame); i++)
        assert_int_equal(tephra_world_step(f->world, frame), TEPHRA_OK);
}

static void shatter(fixture *f, tephra_destructible object)
{
    assert_int_equal(tephra_destructible_damage(f->world, object, 1000, NULL, NULL), TEPHRA_OK);
}

static void turn_about_y(fixture *f, tephra_destructible object, float angle)
{
    tephra_quat rotation = {0, sinf(angle / 2), 0, cosf(angle / 2)};
    tephra_destructible_move(f->world, object, NULL, &rotation, NULL);
    step(f, 2 * frame);
}

// A square of side 2 that faces +Z, over which the texture goes `repeats` times.
static tephra_destructible add_square(fixture *f, tephra_mesh_material material, float repeats)
{
    const tephra_mesh_vertex vertices[] = {{{-1, -1, 0}, {0, 0, 1}, {0, repeats}},
                                           {{1, -1, 0}, {0, 0, 1}, {repeats, repeats}},
                                           {{1, 1, 0}, {0, 0, 1}, {repeats, 0}},
                                           {{-1, 1, 0}, {0, 0, 1}, {0, 0}}};
    tephra_mesh_data data = {vertices,
                             (uint32_t[]){0, 1, 2, 0, 2, 3},
                             &(tephra_mesh_surface){0, 6, 0},
                             &(tephra_mesh_part){"square", 0, 4, 0, 1},
                             &material,
                             4,
                             6,
                             1,
                             1,
                             1};
    tephra_destructible_desc kind = tephra_destructible_desc_default();
    kind.fragments = tephra_mesh_create(f->world, "square", &data);
    return add_object(f, kind, origin);
}

// A red cube of side 0.4 that is green inside, whose fragments get no push.
static tephra_destructible_desc crate(fixture *f, uint32_t pieces)
{
    tephra_fracture_desc cut = tephra_fracture_desc_default();
    cut.pieces = pieces;
    cut.inside = &SOLID(GREEN);
    tephra_destructible_desc kind = tephra_destructible_desc_default();
    kind.name = "test:crate";
    kind.mesh = tephra_mesh_box(f->world, (tephra_vec3){0.4F, 0.4F, 0.4F}, &SOLID(RED));
    kind.fragments = tephra_mesh_fracture(f->world, kind.mesh, &cut);
    kind.impulse_strength = 0;
    kind.collide_fragments = false;
    kind.lifespan = INFINITY;
    return kind;
}

static void add_ground(fixture *f, double height)
{
    tephra_collider_desc ground = tephra_collider_desc_default();
    ground.shape = TEPHRA_SHAPE_PLANE;
    ground.offset = height;
    assert_int_not_equal(tephra_world_add_collider(f->world, &ground).generation, 0);
}

static int count_lit(const fixture *f)
{
    int count = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            count += f->pixels[y][x][0] + f->pixels[y][x][1] + f->pixels[y][x][2] > 0;
    return count;
}

static void the_sun_lights_by_the_cosine_and_the_sky_by_the_height_of_the_normal(void **state)
{
    fixture *f = *state;
    tephra_destructible box = add_box(f, origin, 1, SOLID(grey(0.8F)));
    f->view.lighting = (tephra_lighting){{3, 0, 0}, RED, GREEN, BLUE};
    turn_about_y(f, box, 0.6F);
    draw(f);
    expect_color(f, 0.3, 0, (tephra_color){0.8F * sinf(0.6F), 0.4F, 0.4F, 1});
    expect_color(f, -0.5, 0, (tephra_color){0, 0.4F, 0.4F, 1});

    tephra_destructible_move(f->world, box, NULL, &(tephra_quat){sinf(0.3F), 0, 0, cosf(0.3F)},
                             NULL);
    step(f, 2 * frame);
    draw(f);
    float up = (1 + cosf(0.6F)) / 2; // of the top face, which now leans towards the camera
    expect_color(f, 0, 0.5, (tephra_color){0, 0.8F * up, 0.8F * (1 - up), 1});
}

static void an_object_is_as_large_as_its_scale_says(void **state)
{
    fixture *f = *state;
    tephra_destructible_remove(f->world, add_object(f, crate(f, 2), origin));
    tephra_place_desc place = tephra_place_desc_default();
    place.scale = 2.5F;
    tephra_world_place(f->world, "test:crate", &place);
    tephra_world_wait_for_assets(f->world);
    draw(f);
    assert_int_equal(count_lit(f), SIDE * SIDE / 4);
    expect_color(f, 0.45, -0.45, RED);
}

static void a_texture_repeats_from_its_top_left_and_takes_the_materials_colour(void **state)
{
    fixture *f = *state;
    uint8_t pixels[16][16][4] = {0};
    for (int i = 0; i < 256; i++)
    {
        pixels[i / 16][i % 16][i / 16 >= 8 ? 2 : i % 16 >= 8] = 255;
        pixels[i / 16][i % 16][3] = 255;
    }
    tephra_mesh_material material = SOLID(grey(0.5F));
    material.texture = tephra_texture_create(f->world, 16, 16, pixels[0][0]);
    add_square(f, material, 2);
    draw(f);
    for (int tile = 0; tile < 4; tile++)
    {
        double left = tile & 1 ? 0 : -1, top = tile & 2 ? 0 : 1;
        expect_color(f, left + 0.25, top - 0.25, (tephra_color){0.5F, 0, 0, 1});
        expect_color(f, left + 0.75, top - 0.25, (tephra_color){0, 0.5F, 0, 1});
        expect_color(f, left + 0.5, top - 0.75, (tephra_color){0, 0, 0.5F, 1});
    }
}

static void only_a_double_sided_face_shows_from_behind_in_a_mirror_too(void **state)
{
    fixture *f = *state;
    for (int round = 0; round < 4; round++)
    {
        start_afresh(f);
        tephra_mesh_material material = SOLID(WHITE);
        material.double_sided = round & 1;
        f->view.projection[0] = round & 2 ? -1 : 1;
        f->view.lighting = (tephra_lighting){.to_sun = {0, 0, 1}, .sun = RED};
        tephra_destructible square = add_square(f, material, 1);
        draw(f);
        expect_color(f, 0.3, 0, RED);
        turn_about_y(f, square, 3.14159265F);
        draw(f);
        expect_color(f, 0.3, 0, material.double_sided ? RED : BLACK);
    }
}

static void meshes_and_sprites_hide_each_other_in_every_depth_convention(void **state)
{
    fixture *f = *state;
    add_box(f, (tephra_position){0, 0, 2}, 0.5F, SOLID(RED));
    add_box(f, origin, 1, SOLID(GREEN));
    add_sprite(f, (sprite){{0, 0, 1}, {2, 0.25F}, 0, BLUE});
    for (int round = 0; round < 4; round++)
    {
        set_depth_convention(f, round & 1, round & 2);
        draw(f);
        expect_color(f, 0, 0, RED);
        expect_color(f, 0.4, 0, BLUE);
        expect_color(f, 0, 0.4, GREEN);
    }
}

static void the_scenes_depth_hides_a_mesh(void **state)
{
    fixture *f = *state;
    add_box(f, origin, 1, SOLID(RED));
    float depths[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        depths[i] = depth_at(f, i % SIDE < SIDE / 2 ? 0.6F : 0.4F);
    clear(f);
    gpu->write_depth(depths);
    f->view.scene_depth = gpu->detach_depth();
    submit(f);
    read_back(f);
    expect_color(f, -0.25, 0, BLACK);
    expect_color(f, 0.25, 0, RED);
}

static void glass_blends_in_its_place_among_the_sprites(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){{0, 0, 2}, {1, 1}, 0, {1, 0, 0, 0.5F}});
    add_box(f, origin, 1, (tephra_mesh_material){.color = {0, 1, 0, 0.5F}});
    add_sprite(f, (sprite){{0, 0, -2}, {1, 1}, 0, {0, 0, 1, 0.5F}});
    draw(f);
    expect_color(f, 0.2, 0.1, (tephra_color){0.5F, 0.25F, 0.125F, 1});
}

static void a_plain_target_gets_encoded_colours(void **state)
{
    fixture *f = *state;
    add_box(f, origin, 1, SOLID(grey(0.2F)));
    gpu->set_color_format(PLAIN_BYTES);
    assert_true(recreate_renderer(f, true));
    draw(f);
    expect_color(f, 0, 0, grey(0.2F));
}

static void an_object_is_culled_outside_the_view_and_past_its_distance(void **state)
{
    fixture *f = *state;
    tephra_destructible_desc kind = crate(f, 2);
    kind.cull_distance = 10;
    add_object(f, kind, (tephra_position){0, 0, -0.1}); // its front is 9.9 away
    place_object(f, "test:crate", (tephra_position){0.5, 0, -0.3});
    place_object(f, "test:crate", (tephra_position){-1.1, 0, 5});
    place_object(f, "test:crate", (tephra_position){0, 1.3, 5});
    draw(f);
    assert_int_equal(stats(f)->objects, 2);
    expect_color(f, 0, 0, RED);
    expect_color(f, 0.5, 0, BLACK);
    expect_color(f, -0.95, 0, RED);
}

static void fragments_start_as_the_object_and_are_drawn_where_they_fall(void **state)
{
    fixture *f = *state;
    for (int far = 0; far < 2; far++)
    {
        start_afresh(f);
        f->view.origin = (tephra_position){far * 100000.013, 0, far * -100000.007};
        tephra_position start = f->view.origin;
        start.y = 0.75;
        tephra_destructible object = add_object(f, crate(f, 12), start);
        draw(f);
        uint8_t intact[SIDE][SIDE][4];
        memcpy(intact, f->pixels, sizeof intact);
        assert_int_equal(count_lit(f), 12 * 12); // the centres within 6.4 pixels
        shatter(f, object);
        draw(f);
        assert_memory_equal(intact, f->pixels, sizeof intact);

        step(f, 0.5);
        draw(f);
        expect_color(f, 0, 0.75 - 9.81 * 0.5 * 0.5 / 2, RED);
        expect_color(f, 0, 0.75, BLACK);
    }
}

static void a_hundred_broken_crates_are_two_draws_and_upload_no_pose_once_asleep(void **state)
{
    fixture *f = *state;
    f->view.projection[0] = f->view.projection[5] = 0.2F;
    add_ground(f, -0.2);
    tephra_destructible objects[100];
    tephra_destructible_remove(f->world, add_object(f, crate(f, 2), origin));
    for (int i = 0; i < 100; i++)
        objects[i] =
            place_object(f, "test:crate", (tephra_position){i % 10 - 4.5, 0, floor(i / 10.0) - 5});
    draw(f);
    assert_int_equal(stats(f)->draw_calls, 1);
    for (int i = 0; i < 100; i++)
        shatter(f, objects[i]);
    submit(f);
    assert_int_equal(stats(f)->objects, 100);
    assert_int_equal(stats(f)->draw_calls, 2);
    assert_int_equal(stats(f)->pose_bytes, 200 * 32);

    step(f, 5);
    assert_int_equal(tephra_world_stats(f->world)->fragments_asleep, 200);
    submit(f);
    size_t calls = f->memory.calls;
    step(f, frame);
    submit(f);
    assert_int_equal(stats(f)->pose_bytes, 0);

    float mass = tephra_destructible_fragment(f->world, objects[42], 1)->mass;
    tephra_destructible_impulse(f->world, objects[42], 1, (tephra_vec3){0, 3 * mass, 0});
    step(f, 3 * frame);
    submit(f);
    assert_int_equal(stats(f)->pose_bytes, 32);
    assert_int_equal(f->memory.calls, calls);
}

// The GPU has not begun the first view when the second changes the poses.
static void each_view_keeps_the_poses_that_it_was_drawn_with(void **state)
{
    fixture *f = *state;
    tephra_destructible box = add_box(f, origin, 0.5F, SOLID(RED));
    clear(f);
    gpu->set_viewport(0, SIDE / 2);
    submit(f);
    turn_about_y(f, box, 0.7853982F);
    gpu->set_viewport(SIDE / 2, SIDE / 2);
    submit(f);
    read_back(f);
    expect_color(f, -0.5, 0, RED);
    expect_color(f, -0.5 + 0.14, 0, BLACK);
    expect_color(f, 0.5 + 0.14, 0, RED); // the diagonal is longer than the side
}

// Steps through an object's last two seconds, and returns in how many `is_partway` held.
static int count_ending_frames(fixture *f, tephra_ending ending, bool (*is_partway)(fixture *))
{
    add_ground(f, -0.5);
    tephra_destructible_desc kind = tephra_destructible_desc_default();
    kind.fragments = tephra_mesh_box(f->world, (tephra_vec3){1, 1, 1}, &SOLID(RED));
    kind.impulse_strength = 0;
    kind.lifespan = 2;
    kind.ending = ending;
    shatter(f, add_object(f, kind, origin));
    int frames = 0;
    for (int i = 0; i < 21; i++)
    {
        step(f, 0.1);
        draw(f);
        frames += is_partway(f);
    }
    assert_int_equal(count_lit(f), 0);
    return frames;
}

static const tephra_part_pose *only_pose(fixture *f)
{
    const tephra_draw_list *list = tephra_world_draw_list(f->world, &f->view);
    return list->object_count == 1 ? &list->poses[list->objects[0].first_pose] : NULL;
}

static bool is_shrinking(fixture *f)
{
    const tephra_part_pose *pose = only_pose(f);
    float side = pose ? pose->scale * SIDE / 2 : 0;
    assert_float_equal(sqrtf((float)count_lit(f)), side, 1.01);
    return pose && pose->scale < 1;
}

static bool is_fading(fixture *f)
{
    const tephra_part_pose *pose = only_pose(f);
    expect_color(f, 0.3, 0.2, (tephra_color){pose ? pose->opacity : 0, 0, 0, 1});
    return pose && pose->opacity < 1;
}

static void fragments_shrink_or_fade_away(void **state)
{
    fixture *f = *state;
    assert_true(count_ending_frames(f, TEPHRA_ENDING_SHRINK, is_shrinking) >= 2);
    start_afresh(f);
    assert_true(count_ending_frames(f, TEPHRA_ENDING_FADE, is_fading) >= 2);
}

static void the_gpus_copy_of_a_mesh_goes_with_the_mesh(void **state)
{
    fixture *f = *state;
    tephra_destructible_desc kind = crate(f, 2);
    tephra_destructible object = add_object(f, kind, origin);
    draw(f);
    expect_color(f, 0, 0, RED);
    kind.mesh = (tephra_mesh){0};
    kind.fragments = tephra_mesh_box(f->world, (tephra_vec3){1, 1, 1}, &SOLID(BLUE));
    tephra_destructible_remove(f->world, object);
    add_object(f, kind, origin);
    step(f, frame);
    draw(f);
    expect_color(f, 0, 0, BLUE);
    assert_int_equal(stats(f)->meshes, 1);
}

static void a_hosts_own_renderer_finds_each_vertex_through_the_list(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){.size = {1, 1}, .color = WHITE});
    turn_about_y(f, add_box(f, (tephra_position){0.25, 0.5, 3}, 1, SOLID(RED)), 0.7853982F);
    const tephra_draw_list *list = tephra_world_draw_list(f->world, &f->view);
    const tephra_draw_item *item = &list->items[0];
    assert_int_equal(list->item_count, 2);
    assert_int_equal(item->kind, TEPHRA_DRAW_MESH);
    assert_int_equal(item->count, 1);
    assert_int_equal(item->offset + item->stride, list->vertex_bytes);
    assert_int_equal(item->mesh->data->index_count, 36);
    const tephra_mesh_instance *instance =
        (const void *)((const char *)list->vertices + item->offset);
    const tephra_part_pose *pose = &list->poses[instance->first_pose];
    const float from_eye[] = {0.25F, 0.5F, -7};
    for (int c = 0; c < 3; c++)
        assert_float_equal(instance->offset[c] + pose->position[c], from_eye[c], 1e-5);
    assert_float_equal(pose->rotation.y, sinf(0.7853982F / 2), 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(the_sun_lights_by_the_cosine_and_the_sky_by_the_height_of_the_normal),
        IMAGE_TEST(an_object_is_as_large_as_its_scale_says),
        IMAGE_TEST(a_texture_repeats_from_its_top_left_and_takes_the_materials_colour),
        IMAGE_TEST(only_a_double_sided_face_shows_from_behind_in_a_mirror_too),
        IMAGE_TEST(meshes_and_sprites_hide_each_other_in_every_depth_convention),
        IMAGE_TEST(the_scenes_depth_hides_a_mesh),
        IMAGE_TEST(glass_blends_in_its_place_among_the_sprites),
        IMAGE_TEST(a_plain_target_gets_encoded_colours),
        IMAGE_TEST(an_object_is_culled_outside_the_view_and_past_its_distance),
        IMAGE_TEST(fragments_start_as_the_object_and_are_drawn_where_they_fall),
        IMAGE_TEST(a_hundred_broken_crates_are_two_draws_and_upload_no_pose_once_asleep),
        IMAGE_TEST(each_view_keeps_the_poses_that_it_was_drawn_with),
        IMAGE_TEST(fragments_shrink_or_fade_away),
        IMAGE_TEST(the_gpus_copy_of_a_mesh_goes_with_the_mesh),
        IMAGE_TEST(a_hosts_own_renderer_finds_each_vertex_through_the_list),
    };
    return RUN_IMAGE_TESTS(tests, NULL);
}
