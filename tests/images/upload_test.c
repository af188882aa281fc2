// The upload ring and the texture copies on a real driver, whose fences can be made to lag.
#include "fixture.h"
#include "gpu_gl.h"

enum
{
    CELLS = 16, // along a side of the picture
    FRAMES = CELLS * CELLS,
};

// Each frame adds its own numbers of red and green sprites to its own cell, and nothing is read
// back or presented until the end. A sprite that is lost, stale or drawn twice changes a cell's
// sum.
static void expect_every_frame_intact(fixture *f)
{
    const float cell = 2.0F / CELLS;
    tephra_texture textures[] = {solid_texture(f, 255, 0, 0, 255),
                                 solid_texture(f, 0, 255, 0, 255)};
    gpu->set_color_format(FLOATS);
    clear(f);
    for (int frame = 0; frame < FRAMES; frame++)
    {
        int row = frame / CELLS;
        sprite look = {{(frame % CELLS + 0.5) * cell - 1, (row + 0.5) * cell - 1, 0},
                       {cell / 2, cell / 2},
                       .color = WHITE,
                       TEPHRA_BLEND_ADDITIVE};
        tephra_effect effects[2];
        for (int i = 0; i < 2; i++)
        {
            look.texture = textures[i];
            effects[i] = add_sprites(f, look, (uint32_t)(50 + frame * (37 + i) % 150));
        }
        submit(f);
        tephra_effect_kill(f->world, effects[0]);
        tephra_effect_kill(f->world, effects[1]);
    }
    read_back(f);
    for (int frame = 0; frame < FRAMES; frame++)
    {
        const float *sum = f->colors[frame / CELLS * 4 + 2][frame % CELLS * 4 + 2];
        for (int i = 0; i < 2; i++)
            assert_float_equal(sum[i], (50 + frame * (37 + i) % 150), 0.4);
    }
}

static void frames_survive_many_wraps_of_one_buffer(void **state)
{
    fixture *f = *state;
    delay_fences(f, 3);
    expect_every_frame_intact(f);
    assert_int_equal(tephra_renderer_stats(f->renderer)->ring_buffers, 1);
    assert_true(tephra_renderer_stats(f->renderer)->ring_splits >= 20);
}

static void frames_survive_many_wraps_without_persistent_mapping(void **state)
{
    pretend_version("3.3");
    frames_survive_many_wraps_of_one_buffer(state);
}

static void frames_survive_the_drivers_own_fences(void **state)
{
    expect_every_frame_intact(*state);
}

static void a_gpu_far_behind_moves_the_ring_to_larger_buffers(void **state)
{
    fixture *f = *state;
    delay_fences(f, 100);
    expect_every_frame_intact(f);
    assert_true(tephra_renderer_stats(f->renderer)->ring_bytes >=
                100 * 100 * sizeof(tephra_sprite));
}

static void workers_fill_a_large_upload_in_one_draw_call(void **state)
{
    fixture *f = *state;
    const uint32_t count = 70000;
    const float pixel = 2.0F / SIDE;
    gpu->set_color_format(FLOATS);
    add_sprites(f,
                (sprite){{pixel / 2, pixel / 2, 0}, {pixel, pixel}, 0, RED, TEPHRA_BLEND_ADDITIVE},
                count);
    draw(f);
    assert_float_equal(f->colors[SIDE / 2][SIDE / 2][0], count, 0.5);
    const tephra_render_stats *stats = tephra_renderer_stats(f->renderer);
    assert_int_equal(stats->sprites, count);
    assert_int_equal(stats->draw_calls, 1);
    assert_int_equal(stats->bytes_uploaded, count * sizeof(tephra_sprite));
}

static void a_released_textures_copy_is_dropped_and_its_slot_starts_afresh(void **state)
{
    fixture *f = *state;
    for (int round = 0; round < 6; round++)
    {
        tephra_texture texture = solid_texture(f, (uint8_t)(round * 50), 0, 0, 255);
        tephra_effect effect =
            add_sprite(f, (sprite){.size = {2, 2}, .color = WHITE, .texture = texture});
        tephra_texture_release(f->world, texture);
        draw(f);
        expect_color(f, 0, 0, (tephra_color){to_linear(round * 50), 0, 0, 1});
        assert_int_equal(tephra_renderer_stats(f->renderer)->textures, 1);
        tephra_effect_kill(f->world, effect);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(frames_survive_many_wraps_of_one_buffer),
        IMAGE_TEST(frames_survive_the_drivers_own_fences),
        IMAGE_TEST(a_gpu_far_behind_moves_the_ring_to_larger_buffers),
        IMAGE_TEST(workers_fill_a_large_upload_in_one_draw_call),
        IMAGE_TEST(a_released_textures_copy_is_dropped_and_its_slot_starts_afresh),
    };
    const struct CMUnitTest gl_tests[] = {
        IMAGE_TEST(frames_survive_many_wraps_without_persistent_mapping),
    };
    return RUN_IMAGE_TESTS(tests, NULL) + RUN_IMAGE_TESTS(gl_tests, &gl_gpu);
}
