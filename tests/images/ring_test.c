// Ring emitters on the GPU: the vertex shader against the CPU, and the buffers that it reads.
#include "fixture.h"
#include "unit/stage.h"

static const double week = 7 * 24 * 3600;

typedef struct ring_recipe
{
    recipe base;
    tephra_ring_desc ring;
} ring_recipe;

static void start_recipe(ring_recipe *r, const char *name, double lifetime, tephra_texture texture)
{
    recipe_init(&r->base, name);
    r->ring = tephra_ring_desc_default();
    r->ring.lifetime = tephra_number(lifetime);
    r->base.emitter.ring = &r->ring;
    r->base.emitter.blend = TEPHRA_BLEND_ADDITIVE;
    r->base.emitter.texture = texture;
}

// It has no symmetry, so that rotation shows, and a clear rim, so that rounding at an edge does
// not.
static tephra_texture arrow(fixture *f)
{
    uint8_t pixels[8][8][4] = {0};
    for (int y = 2; y < 6; y++)
        for (int x = 2; x < 6; x++)
            memcpy(pixels[y][x], (uint8_t[]){(uint8_t)(x * 50), (uint8_t)(y * 50), 200, 255}, 4);
    return tephra_texture_create(f->world, 8, 8, pixels[0][0]);
}

// Uses every term of the formulas, with colours that need clamping.
static void describe_plume(ring_recipe *r, tephra_texture texture, tephra_ring_motion motion)
{
    start_recipe(r, "plume", 2, texture);
    r->base.emitter.rate = tephra_number(12);
    r->ring.motion = motion;
    r->ring.lifetime_randomness = tephra_number(1.5);
    r->ring.end_velocity = tephra_number(-0.4);
    r->ring.gravity = tephra_vector(0.1, -0.3, 0.05);
    r->ring.start_size = between(0.3, 0.4);
    r->ring.end_size = between(0.5, 0.9);
    r->ring.spin = between(-4, 3);
    r->ring.color = tephra_range(tephra_rgba(0.9, -0.2, 0.1, 0.5), tephra_rgba(0.2, 0.8, 1.5, 1.4));
    r->ring.color_amount = motion == TEPHRA_MOTION_COURSE ? tephra_number(1.7) : UNSET;
    recipe_add(&r->base, "box", UNSET);
    recipe_set(&r->base, "size", tephra_vector(1, 1, 1));
    recipe_add(&r->base, "velocity",
               tephra_range(tephra_vector(-1, -1, -1), tephra_vector(1, 1, 1)));
}

static void expect_like(const fixture *f, float (*picture)[SIDE][4])
{
    int lit = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
        {
            lit += picture[y][x][2] > 0.1F;
            for (int c = 0; c < 4; c++)
                assert_near(picture[y][x][c], f->colors[y][x][c], 0.015);
        }
    assert_in_range(lit, 50, SIDE * SIDE);
}

// Draws the ring, then kills it and draws ordinary sprites where the CPU says its particles were.
static void expect_as_on_the_cpu(fixture *f, tephra_effect effect, tephra_texture texture)
{
    gpu->set_color_format(FLOATS);
    draw(f);
    float picture[SIDE][SIDE][4];
    memcpy(picture, f->colors, sizeof picture);

    tephra_effect twins[64];
    uint32_t count = count_of(f->world, effect);
    assert_in_range(count, 5, LENGTH(twins));
    for (uint32_t i = 0; i < count; i++)
    {
        tephra_particle p = particle_at(f->world, effect, i);
        twins[i] = add_sprite(f, (sprite){p.position,
                                          {p.size.x, p.size.y},
                                          p.rotation,
                                          p.color,
                                          TEPHRA_BLEND_ADDITIVE,
                                          texture});
    }
    tephra_effect_kill(f->world, effect);
    draw(f);
    expect_like(f, picture);
    for (uint32_t i = 0; i < count; i++)
        tephra_effect_kill(f->world, twins[i]);
}

static void look_at(fixture *f, tephra_position at)
{
    tephra_view_look_at(&f->view, (tephra_position){at.x + 1, at.y + 0.7, at.z + 3}, at, 0.8F, 1,
                        0.1F, 100);
}

static void the_shader_agrees_with_the_cpu_for_each_motion_and_space(void **state)
{
    fixture *f = *state;
    tephra_texture texture = arrow(f);
    for (int i = 0; i < 4; i++)
    {
        ring_recipe r;
        describe_plume(&r, texture, i & 1 ? TEPHRA_MOTION_COURSE : TEPHRA_MOTION_XNA);
        r.base.emitter.space = i & 2 ? TEPHRA_SPACE_LOCAL : TEPHRA_SPACE_WORLD;
        tephra_play_desc play = tephra_play_desc_default();
        play.scale = 1.2F;
        tephra_effect effect = recipe_play(&r.base, f->world, &play);
        run_for(f->world, 2.5, FRAME);
        tephra_effect_move(f->world, effect, &(tephra_position){0.3, 0, 0},
                           &(tephra_quat){1, 2, 3, 4});
        run_for(f->world, 0.5, FRAME);
        look_at(f, (tephra_position){0});
        expect_as_on_the_cpu(f, effect, texture);
    }
}

static const tephra_ring *ring_in_view(fixture *f)
{
    const tephra_draw_list *list = tephra_world_draw_list(f->world, &f->view);
    assert_int_equal(list->item_count, 1);
    return list->items[0].ring;
}

// The plume lies across the border of two cells, and the week ends just after the ticks wrap.
static void the_shader_agrees_with_the_cpu_a_week_in_and_100_km_out(void **state)
{
    fixture *f = *state;
    tephra_texture texture = arrow(f);
    ring_recipe r;
    describe_plume(&r, texture, TEPHRA_MOTION_XNA);
    r.ring.lifetime = tephra_number(TEPHRA_MAX_RING_LIFETIME); // so that long steps never empty it
    r.base.emitter.rate = tephra_number(0.01);
    tephra_effect effect = recipe_play(&r.base, f->world, NULL);
    run_for(f->world, 500, 500);
    tephra_position away = {195.5 * TEPHRA_RING_CELL, -195.0 * TEPHRA_RING_CELL, -100000};
    tephra_effect_teleport(f->world, effect, &away, NULL);
    run_for(f->world, week, 500);
    look_at(f, away);
    double to_wrap = (0x1p32 - ring_in_view(f)->now) / TEPHRA_RING_TICKS;
    run_for(f->world, to_wrap - 1, (to_wrap - 1) / 32);
    describe_plume(&r, texture, TEPHRA_MOTION_XNA);
    assert_ok(tephra_world_define_effect(f->world, &r.base.effect));
    run_for(f->world, 1.5, FRAME);
    const tephra_ring *ring = ring_in_view(f);
    assert_true(ring->particles[ring->expired % ring->capacity].birth > ring->now);
    expect_as_on_the_cpu(f, effect, texture);
}

static void sprites_made_on_the_cpu_are_the_particles(void **state)
{
    fixture *f = *state;
    ring_recipe r;
    describe_plume(&r, arrow(f), TEPHRA_MOTION_XNA);
    r.base.emitter.space = TEPHRA_SPACE_LOCAL;
    tephra_play_desc play = tephra_play_desc_default();
    play.rotation = (tephra_quat){1, 2, 3, 4};
    tephra_effect effect = recipe_play(&r.base, f->world, &play);
    run_for(f->world, 3, FRAME);
    const tephra_draw_list *list = tephra_world_draw_list(f->world, &f->view);
    const tephra_ring ring = *list->items[0].ring;
    tephra_position eye = list->eye;
    uint32_t live = 0;
    tephra_sprite made;
    for (uint64_t i = 0; i < ring.written + 2; i++)
        if (tephra_ring_sprite(&ring, i, &made))
        {
            tephra_particle p = particle_at(f->world, effect, live++);
            assert_near(eye.x + made.position[0], p.position.x, 1e-4);
            assert_near(eye.z + made.position[2], p.position.z, 1e-4);
            assert_near(made.size[1], p.size.y, 1e-5);
            assert_near(made.rotation, p.rotation, 1e-5);
            assert_near(tephra_half_to_float(made.color[1]), fmax(p.color.g, 0), 1e-3);
            assert_near(tephra_half_to_float(made.color[3]), fmin(p.color.a, 1), 1e-3);
        }
    assert_int_equal(live, count_of(f->world, effect));
    assert_true(live < ring.written - ring.expired);
}

static void rings_and_sprites_blend_in_order_and_hide_each_other(void **state)
{
    fixture *f = *state;
    ring_recipe r;
    start_recipe(&r, "wall", 2, solid_texture(f, 255, 255, 255, 255));
    r.ring.color = tephra_rgba(1, 0, 0, 0.1); // an opaque ring is cut by its texture alone
    r.ring.color_amount = tephra_number(2);   // 1 at half its life
    r.base.emitter.blend = TEPHRA_BLEND_OPAQUE;
    recipe_burst(&r.base, 1);
    recipe_play(&r.base, f->world, NULL);
    run_for(f->world, 1, 0.25);
    add_sprite(f, (sprite){{-0.5, 0, -1}, {1, 2}, .color = GREEN});
    add_sprite(f, (sprite){{0.5, 0, 1}, {1, 2}, .color = {0, 0, 1, 0.25F}});
    draw(f);
    expect_color(f, -0.75, 0, GREEN);
    expect_color(f, -0.25, 0, RED);
    expect_color(f, 0.25, 0, (tephra_color){0.75F, 0, 0.25F, 1});
}

enum
{
    CELLS = 16, // along a side of the picture
    FRAMES = CELLS * CELLS,
    LIFE = 4, // frames
};

static uint32_t births_in(int frame)
{
    return frame < 0 ? 0 : 50 + (uint32_t)frame * 37 % 150;
}

// A particle's red is its age in frames.
static void describe_counter(ring_recipe *r, fixture *f, uint32_t max)
{
    start_recipe(r, "counter", LIFE, solid_texture(f, 255, 255, 255, 255));
    r->base.emitter.max = max;
    r->base.emitter.blend = TEPHRA_BLEND_PREMULTIPLIED;
    r->ring.start_size = tephra_number(1.0 / CELLS);
    r->ring.color = tephra_rgba(1, 0, 0, 0);
    r->ring.color_amount = tephra_number(LIFE);
}

static void count_a_frame(fixture *f, tephra_effect effect, int frame)
{
    tephra_emit_desc emit = tephra_emit_desc_default();
    emit.count = births_in(frame);
    assert_ok(tephra_effect_emit(f->world, effect, NULL, &emit));
    assert_ok(tephra_world_step(f->world, 1));
}

static void submit_to_cell(fixture *f, int frame)
{
    int row = frame / CELLS;
    f->view.origin =
        (tephra_position){1 - (frame % CELLS + 0.5) * 2 / CELLS, 1 - (row + 0.5) * 2 / CELLS, 0};
    submit(f);
}

static void expect_cell(const fixture *f, int frame)
{
    double sum = 0;
    for (int age = 1; age < LIFE; age++)
        sum += age * (double)births_in(frame + 1 - age);
    assert_near(f->colors[frame / CELLS * 4 + 2][frame % CELLS * 4 + 2][0], sum, 0.4);
}

static tephra_effect start_counter(fixture *f)
{
    ring_recipe r;
    describe_counter(&r, f, 800);
    gpu->set_color_format(FLOATS);
    clear(f);
    tephra_play_desc play = tephra_play_desc_default();
    play.keep = true;
    return recipe_play(&r.base, f->world, &play);
}

// Each frame goes to its own cell, and nothing is read back or presented until the end. A particle
// that is lost, stale or overwritten changes a cell's sum. Returns the bytes uploaded for each.
static double expect_every_frame_intact(fixture *f)
{
    tephra_effect effect = start_counter(f);
    double bytes = 0, births = 0;
    for (int frame = 0; frame < FRAMES; frame++)
    {
        count_a_frame(f, effect, frame);
        submit_to_cell(f, frame);
        bytes += (double)tephra_renderer_stats(f->renderer)->bytes_uploaded;
        births += births_in(frame);
    }
    read_back(f);
    for (int frame = 0; frame < FRAMES; frame++)
        expect_cell(f, frame);
    return bytes / births;
}

static void each_particle_is_uploaded_once_through_many_wraps(void **state)
{
    fixture *f = *state;
    delay_fences(f, 2);
    assert_near(expect_every_frame_intact(f), sizeof(tephra_ring_particle), 0);
    assert_int_equal(tephra_renderer_stats(f->renderer)->emitter_buffers, 1);
    assert_true(tephra_renderer_stats(f->renderer)->ring_splits >= 20);
}

static void frames_survive_the_drivers_own_fences(void **state)
{
    expect_every_frame_intact(*state);
}

static void a_gpu_far_behind_moves_the_ring_to_fresh_buffers(void **state)
{
    fixture *f = *state;
    delay_fences(f, 30);
    expect_every_frame_intact(f);
    assert_in_range(tephra_renderer_stats(f->renderer)->emitter_buffers, 2, 6);
}

static void a_ring_is_whole_after_time_out_of_view_a_new_max_or_a_new_renderer(void **state)
{
    fixture *f = *state;
    tephra_effect effect = start_counter(f);
    const tephra_render_stats *stats = NULL;
    for (int frame = 0; frame < 60; frame++)
    {
        ring_recipe r;
        describe_counter(&r, f, frame < 40 ? 3000 : 700);
        if (frame == 30 || frame == 40)
            assert_ok(tephra_world_define_effect(f->world, &r.base.effect));
        if (frame == 50)
            assert_true(recreate_renderer(f, false));
        stats = tephra_renderer_stats(f->renderer);
        count_a_frame(f, effect, frame);
        bool hidden = frame == 5 || (frame >= 10 && frame < 20);
        submit_to_cell(f, hidden ? 10 * FRAMES : frame);
        assert_int_equal(stats->sprites, hidden ? 0 : count_of(f->world, effect));
        if (hidden)
            continue;
        submit_to_cell(f, frame + 100);
        assert_int_equal(stats->bytes_uploaded, 0);
        read_back(f);
        expect_cell(f, frame);
    }
}

static void repeated_one_shots_need_no_memory_once_warm(void **state)
{
    fixture *f = *state;
    delay_fences(f, 3);
    ring_recipe r;
    describe_plume(&r, arrow(f), TEPHRA_MOTION_XNA);
    r.base.emitter.rate = tephra_number(0);
    r.base.emitter.max = 100;
    recipe_burst(&r.base, 100);
    recipe_play(&r.base, f->world, NULL);
    const tephra_render_stats *stats = tephra_renderer_stats(f->renderer);
    uint64_t calls = 0, buffers = 0;
    for (int frame = 0; frame < 200; frame++)
    {
        if (frame == 100)
        {
            calls = f->memory.calls;
            buffers = stats->emitter_buffers;
        }
        assert_true(tephra_world_play(f->world, "plume", NULL).generation != 0);
        assert_ok(tephra_world_step(f->world, 0.5));
        while (tephra_world_poll_event(f->world))
            continue;
        submit(f);
        assert_true(stats->sprites >= 200);
    }
    assert_int_equal(f->memory.calls, calls);
    assert_int_equal(stats->emitter_buffers, buffers);
}

static void each_failed_allocation_is_an_error_that_the_next_draw_survives(void **state)
{
    fixture *f = *state;
    uint64_t nth = 0;
    for (bool failed = true; failed;)
    {
        start_afresh(f);
        count_a_frame(f, start_counter(f), 0);
        f->memory.fail_at = f->memory.calls + ++nth;
        tephra_result result = tephra_renderer_draw(f->renderer, &f->view);
        failed = rationed_has_failed(&f->memory);
        assert_int_equal(result, failed ? TEPHRA_ERROR_MEMORY : TEPHRA_OK);
        f->memory.fail_at = 0;
        submit_to_cell(f, 0);
        read_back(f);
        expect_cell(f, 0);
    }
    assert_true(nth > 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(the_shader_agrees_with_the_cpu_for_each_motion_and_space),
        IMAGE_TEST(the_shader_agrees_with_the_cpu_a_week_in_and_100_km_out),
        IMAGE_TEST(sprites_made_on_the_cpu_are_the_particles),
        IMAGE_TEST(rings_and_sprites_blend_in_order_and_hide_each_other),
        IMAGE_TEST(each_particle_is_uploaded_once_through_many_wraps),
        IMAGE_TEST(frames_survive_the_drivers_own_fences),
        IMAGE_TEST(a_gpu_far_behind_moves_the_ring_to_fresh_buffers),
        IMAGE_TEST(a_ring_is_whole_after_time_out_of_view_a_new_max_or_a_new_renderer),
        IMAGE_TEST(repeated_one_shots_need_no_memory_once_warm),
        IMAGE_TEST(each_failed_allocation_is_an_error_that_the_next_draw_survives),
    };
    return RUN_IMAGE_TESTS(tests, NULL);
}
