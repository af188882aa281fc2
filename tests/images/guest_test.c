// The renderer as a guest in any API: the host's scissor, and the host's memory.
#include "fixture.h"

static void the_hosts_scissor_applies(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){.size = {2, 2}, .color = WHITE});
    clear(f);
    gpu->set_scissor(0, SIDE / 2);
    submit(f);
    read_back(f);
    expect_color(f, -0.5, 0, WHITE);
    expect_color(f, 0.5, 0, BLACK);
}

static void a_warm_draw_allocates_nothing(void **state)
{
    fixture *f = *state;
    add_one_of_each_blend(f);
    draw(f);
    size_t calls = f->memory.calls;
    for (int frame = 0; frame < 20; frame++)
        expect_one_of_each_blend(f);
    assert_int_equal(f->memory.calls, calls);
}

static void each_failed_allocation_is_an_error_that_the_next_try_survives(void **state)
{
    fixture *f = *state;
    size_t nth = 0;
    for (bool failed = true; failed;)
    {
        start_afresh(f);
        add_one_of_each_blend(f);
        f->memory.fail_at = f->memory.calls + ++nth;
        tephra_result result = recreate_renderer(f, false)
                                   ? tephra_renderer_draw(f->renderer, &f->view)
                                   : TEPHRA_ERROR_MEMORY;
        failed = f->memory.calls >= f->memory.fail_at;
        assert_int_equal(result, failed ? TEPHRA_ERROR_MEMORY : TEPHRA_OK);
        expect_error(f, failed ? "memory" : "");
        f->memory.fail_at = 0;
        assert_true(f->renderer || recreate_renderer(f, false));
        expect_one_of_each_blend(f);
    }
    assert_true(nth > 6); // the renderer, its back end and four textures, at the least
}

static void a_view_that_is_not_one_is_refused(void **state)
{
    fixture *f = *state;
    assert_int_equal(tephra_renderer_draw(f->renderer, NULL), TEPHRA_ERROR_INVALID);
    assert_int_equal(tephra_renderer_draw(f->renderer, &(tephra_view){0}), TEPHRA_ERROR_INVALID);
    expect_error(f, "tephra_view_default");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(the_hosts_scissor_applies),
        IMAGE_TEST(a_warm_draw_allocates_nothing),
        IMAGE_TEST(each_failed_allocation_is_an_error_that_the_next_try_survives),
        IMAGE_TEST(a_view_that_is_not_one_is_refused),
    };
    return RUN_IMAGE_TESTS(tests, NULL);
}
