// Ribbons, trails, beams and mesh particles, as each back end draws them.
#include "fixture.h"
#include "unit/figures.h"

static tephra_effect show(fixture *f, figured *subject, double seconds)
{
    tephra_effect effect = recipe_play(&subject->r, f->world, NULL);
    assert_ok(tephra_world_wait_for_assets(f->world));
    run_for(f->world, seconds, FRAME);
    draw(f);
    return effect;
}

// Red and green above blue and white, with 8 texels of each along a row.
static tephra_texture quarters(fixture *f)
{
    uint8_t pixels[16][16][4];
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++)
        {
            int quarter = y / 8 * 2 + x / 8;
            for (int c = 0; c < 4; c++)
                pixels[y][x][c] = c == 3 || c == quarter || quarter == 3 ? 255 : 0;
        }
    return tephra_texture_create(f->world, 16, 16, **pixels);
}

static void beam_init(figured *self)
{
    figured_init(self, TEPHRA_FIGURE_BEAM);
    recipe_burst(&self->r, 1);
    self->figure.from = tephra_vector(1, 0, 0);
    self->figure.to = tephra_vector(-1, 0, 0);
}

static void a_texture_stretches_with_clean_ends_or_tiles_and_scrolls(void **state)
{
    fixture *f = *state;
    figured beam;
    beam_init(&beam);
    beam.figure.texture = quarters(f);
    tephra_effect effect = show(f, &beam, FRAME);
    expect_color(f, 0.99, 0.25, RED);
    expect_color(f, -0.99, 0.25, GREEN);
    expect_color(f, 0.5, -0.25, BLUE);
    expect_color(f, 0.5, 0.6, BLACK);
    assert_int_equal(tephra_renderer_stats(f->renderer)->figures, 32); // a beam's usual segments

    assert_ok(tephra_effect_kill(f->world, effect));
    beam.figure.tile = tephra_number(1);
    beam.figure.scroll = tephra_number(1);
    show(f, &beam, 0.25);
    expect_color(f, 0.5, 0.25, RED);
    expect_color(f, 0, 0.25, GREEN);
    expect_color(f, -0.5, 0.25, RED);
}

static void a_swords_arc_is_covered_once_from_edge_to_edge(void **state)
{
    fixture *f = *state;
    figured sword;
    figured_init(&sword, TEPHRA_FIGURE_RIBBON);
    sword.r.emitter.rate = tephra_number(60);
    sword.figure.from = tephra_vector(0.4, 0, 0);
    sword.figure.to = tephra_vector(0.9, 0, 0);
    sword.figure.blend = TEPHRA_BLEND_ADDITIVE;
    sword.figure.color = tephra_rgba(0.25, 0.25, 0.25, 1);
    tephra_effect effect = show(f, &sword, FRAME);
    tephra_quat rotation = about_z(2.5);
    assert_ok(tephra_effect_move(f->world, effect, NULL, &rotation));
    run_for(f->world, FRAME, FRAME);
    draw(f);
    for (int step = 2; step < 48; step++)
    {
        double x = cos(step * 0.05), y = sin(step * 0.05);
        expect_color(f, 0.85 * x, 0.85 * y, grey(0.25F));
        expect_color(f, 0.45 * x, 0.45 * y, grey(0.25F));
        expect_color(f, 0.35 * x, 0.35 * y, BLACK);
        expect_color(f, 0.95 * x, 0.95 * y, BLACK);
    }
}

static void a_trail_tapers_behind_its_sprite_and_takes_the_effects_hue(void **state)
{
    fixture *f = *state;
    figured trail;
    figured_init(&trail, TEPHRA_FIGURE_TRAIL);
    recipe_burst(&trail.r, 1);
    recipe_add(&trail.r, "velocity", tephra_vector(1.6, 0, 0));
    recipe_add(&trail.r, "size", tephra_number(0.2));
    trail.figure.texture = trail.r.emitter.texture = solid_texture(f, 255, 255, 255, 255);
    trail.figure.color = tephra_rgba(1, 0, 0, 1);
    trail.figure.width = tephra_number(4);
    trail.figure.fade = tephra_number(0);
    trail.figure.sprites = true;
    tephra_effect effect = show(f, &trail, 0.5);
    expect_color(f, 0.4, 0.15, RED);
    expect_color(f, 0.4, 0.25, BLACK);
    expect_color(f, 0.75, 0, WHITE);

    assert_ok(tephra_effect_recolor(f->world, effect, grey(0.5F), (float)(2 * PI / 3)));
    draw(f);
    expect_color(f, 0.4, 0, (tephra_color){0, 0.5F, 0, 1});
}

static void a_mesh_particle_is_sized_turned_lit_and_tinted(void **state)
{
    fixture *f = *state;
    figured box;
    figured_init(&box, TEPHRA_FIGURE_MESH);
    recipe_burst(&box.r, 1);
    recipe_add(&box.r, "size", tephra_vector(1, 0.5, 1));
    recipe_add(&box.r, "color", tephra_rgba(1, 0, 0, 1));
    recipe_add(&box.r, "orientation", UNSET);
    recipe_set(&box.r, "angles", tephra_vector(0, 0.6, 0));
    box.figure.mesh = tephra_mesh_box(f->world, (tephra_vec3){1, 1, 1}, &SOLID(grey(0.8F)));
    f->view.lighting = (tephra_lighting){{1, 0, 0}, WHITE, BLACK, BLACK};
    tephra_effect effect = show(f, &box, FRAME);
    expect_color(f, 0.3, 0.2, (tephra_color){0.8F * sinf(0.6F), 0, 0, 1});
    expect_color(f, 0.3, 0.3, BLACK);
    expect_color(f, -0.5, 0, BLACK);

    box.figure.lit = false;
    assert_ok(tephra_world_define_effect(f->world, &box.r.effect));
    assert_ok(tephra_effect_recolor(f->world, effect, (tephra_color){1, 1, 1, 0.5F},
                                    (float)(4 * PI / 3)));
    draw(f);
    expect_color(f, -0.5, 0, (tephra_color){0, 0, 0.4F, 1});
}

// Two squares of side 0.4, far from the mesh's origin, with the left and right of one texture.
static void each_particle_shows_one_textured_part_about_its_centre(void **state)
{
    fixture *f = *state;
    tephra_mesh_vertex vertices[8];
    for (int i = 0; i < 8; i++)
    {
        float part = i < 4 ? 0 : 1;
        vertices[i] = (tephra_mesh_vertex){{3 * part + (i & 1 ? 0.4F : 0), i & 2 ? 5.4F : 5, 0},
                                           {0, 0, 1},
                                           {0.25F + part / 2, 0.25F}};
    }
    tephra_mesh_material material = SOLID(WHITE);
    material.texture = quarters(f);
    tephra_mesh_data data = {vertices,
                             (uint32_t[]){0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6},
                             (tephra_mesh_surface[]){{0, 6, 0}, {6, 6, 0}},
                             (tephra_mesh_part[]){{"a", 0, 4, 0, 1}, {"b", 4, 4, 1, 1}},
                             &material,
                             8,
                             12,
                             2,
                             2,
                             1};
    figured pair;
    figured_init(&pair, TEPHRA_FIGURE_MESH);
    pair.figure.mesh = tephra_mesh_create(f->world, "squares", &data);
    pair.figure.parts = true;
    tephra_effect effect = show(f, &pair, FRAME);
    tephra_emit_desc emit = tephra_emit_desc_default();
    for (int side = -1; side <= 1; side += 2)
    {
        emit.position = &(tephra_position){side / 2.0, 0, 0};
        assert_ok(tephra_effect_emit(f->world, effect, NULL, &emit));
    }
    draw(f);
    bool red_first = pixel_at(f, -0.5, 0)[0] > 0;
    expect_color(f, -0.65, 0.15, red_first ? RED : GREEN);
    expect_color(f, 0.65, -0.15, red_first ? GREEN : RED);
    expect_color(f, 0, 0, BLACK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(a_texture_stretches_with_clean_ends_or_tiles_and_scrolls),
        IMAGE_TEST(a_swords_arc_is_covered_once_from_edge_to_edge),
        IMAGE_TEST(a_trail_tapers_behind_its_sprite_and_takes_the_effects_hue),
        IMAGE_TEST(a_mesh_particle_is_sized_turned_lit_and_tinted),
        IMAGE_TEST(each_particle_shows_one_textured_part_about_its_centre),
    };
    return RUN_IMAGE_TESTS(tests, NULL);
}
