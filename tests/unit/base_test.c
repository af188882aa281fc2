// The small containers and helpers that everything else leans on.
#include "unit/stage.h"

#include "base/pool.h"
#include "draw/sort.h"
#include "world/internal.h"

#include <stdio.h>

static void test_the_pool_returns_each_size_to_its_own(void **state)
{
    enum
    {
        SIZES = 300,
        COPIES = 3,
    };
    tp_context *context = tp_world_context(*state);
    tp_pool pool = {.context = context};
    uint64_t bytes = context->bytes, allocations = context->allocations;
    void *held[SIZES][COPIES];
    for (int round = 0; round < 2; round++)
    {
        for (size_t i = 0; i < (size_t)SIZES * COPIES; i++)
        {
            size_t size = 64 * (i % SIZES + 1);
            held[i % SIZES][i / SIZES] = memset(tp_pool_take(&pool, size), 1, size);
        }
        for (size_t i = 0; i < (size_t)SIZES * COPIES; i++)
            tp_pool_give(&pool, held[i / COPIES][i % COPIES], 64 * (i / COPIES + 1));
    }
    assert_int_equal(context->allocations - allocations, SIZES * COPIES);
    tp_pool_trim(&pool);
    assert_int_equal(context->bytes, bytes);
}

static void test_messages_past_the_limit_are_counted(void **state)
{
    for (int i = 0; i < TP_MESSAGES_KEPT + 5; i++)
        tp_report(tp_world_context(*state), TEPHRA_LOG_ERROR, "%d", i);
    assert_string_equal(tephra_world_poll_log(*state, TEPHRA_LOG_ERROR), "0");
    for (int i = 1; i < TP_MESSAGES_KEPT; i++)
        assert_non_null(tephra_world_poll_log(*state, TEPHRA_LOG_ERROR));
    assert_contains(tephra_world_poll_log(*state, TEPHRA_LOG_ERROR), "5 more");
    assert_null(tephra_world_poll_log(*state, TEPHRA_LOG_ERROR));
}

static void test_a_long_message_is_cut_between_characters(void **state)
{
    char text[2001] = "";
    for (size_t i = 0; i < 2000; i++)
        text[i] = "\xC3\xA9"[i % 2];
    tp_fail(tp_world_context(*state), TEPHRA_ERROR_INVALID, "x%s", text);
    const char *message = tephra_world_last_error(*state);
    assert_string_equal(message + strlen(message) - 5, "\xC3\xA9...");
}

static void test_the_sort_is_stable_at_every_size(void **state)
{
    (void)state;
    static tp_ranked items[3000], spare[3000];
    static float depths[3000];
    uint64_t seed = 1;
    for (uint32_t count = 0; count < LENGTH(items); count += count / 3 + 1)
    {
        for (uint32_t i = 0; i < count; i++)
        {
            depths[i] = (float)(round(next_random(&seed) * 100 - 50) * (count % 2 ? 0.37 : 1));
            items[i] = (tp_ranked){tp_back_to_front(depths[i]), i};
        }
        tp_sort(items, spare, count);
        for (uint32_t i = 1; i < count; i++)
        {
            float far = depths[items[i - 1].index], near = depths[items[i].index];
            assert_true(far > near || (far == near && items[i - 1].index < items[i].index));
        }
    }
}

// Pairs of neighbouring ids, draws and keys should each fill a 16 by 16 grid evenly.
static void test_random_numbers_are_independent(void **state)
{
    (void)state;
    for (uint32_t varied = 0; varied < 3; varied++)
    {
        double cells[256] = {0}, chi_square = 0;
        for (uint32_t id = 0; id < 256 * 400; id++)
        {
            float a = tephra_random(7, 2 * id, 0);
            float b = tephra_random(7 + (varied == 0), 2 * id + (varied == 1), varied == 2);
            cells[16 * (int)(a * 16) + (int)(b * 16)]++;
        }
        for (int cell = 0; cell < 256; cell++)
            chi_square += (cells[cell] - 400) * (cells[cell] - 400) / 400;
        assert_near(chi_square, 255, 4 * sqrt(2 * 255));
    }
}

static void test_the_version_is_the_same_in_numbers_and_in_text(void **state)
{
    (void)state;
    char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", TEPHRA_VERSION_MAJOR, TEPHRA_VERSION_MINOR,
             TEPHRA_VERSION_PATCH);
    assert_string_equal(tephra_version(), text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(test_the_pool_returns_each_size_to_its_own),
        WORLD_TEST(test_messages_past_the_limit_are_counted),
        WORLD_TEST(test_a_long_message_is_cut_between_characters),
        cmocka_unit_test(test_the_sort_is_stable_at_every_size),
        cmocka_unit_test(test_random_numbers_are_independent),
        cmocka_unit_test(test_the_version_is_the_same_in_numbers_and_in_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
