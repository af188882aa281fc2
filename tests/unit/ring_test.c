// The upload ring against a model that remembers, for every byte, the fence that guards it.
#include "base/random.h"
#include "draw/ring.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum
{
    MAX_DELAY = 200,
};

typedef struct model
{
    tp_ring ring;
    uint64_t *guards;
    uint64_t fence, passed;
    uint32_t seed, draws;
    uint32_t splits, buffers;
} model;

static uint32_t below(model *m, uint32_t limit)
{
    return tp_random_key(m->seed, m->draws++) % limit;
}

static void move_to_new_buffer(model *m, size_t bytes)
{
    size_t capacity = tp_ring_next_capacity(&m->ring, bytes);
    assert_true(capacity > m->ring.capacity);
    tp_ring_reset(&m->ring, capacity);
    free(m->guards);
    m->guards = calloc(capacity, sizeof *m->guards);
    m->buffers++;
}

static void upload(model *m, uint32_t stride, uint32_t count)
{
    tp_ring_span span;
    if (!tp_ring_take(&m->ring, stride, count, &span))
    {
        move_to_new_buffer(m, (size_t)stride * count);
        assert_true(tp_ring_take(&m->ring, stride, count, &span));
    }
    assert_int_equal(span.count[0] + span.count[1], count);
    m->splits += span.count[0] > 0 && span.count[1] > 0;
    for (int part = 0; part < 2; part++)
    {
        size_t end = span.offset[part] + (size_t)span.count[part] * stride;
        assert_int_equal(span.offset[part] % TP_RING_ALIGNMENT, 0);
        assert_true(end <= m->ring.capacity);
        for (size_t byte = span.offset[part]; byte < end; byte++)
        {
            if (m->guards[byte] > m->passed)
                fail_msg("seed %u: byte %zu is still in flight", m->seed, byte);
            m->guards[byte] = m->fence + 1;
        }
    }
}

// The GPU is up to `delay` fences behind, and catches up by fits and starts.
static void run_frame(model *m, uint32_t most_elements, uint32_t delay)
{
    static const uint32_t strides[] = {4, 32, 48, 100};
    for (uint32_t uploads = below(m, 3); uploads > 0; uploads--)
        upload(m, strides[below(m, 4)], below(m, most_elements + 1));
    tp_ring_fence(&m->ring, ++m->fence);
    if (below(m, delay) == 0)
        m->passed += below(m, (uint32_t)(m->fence - m->passed) + 1);
    if (m->fence - m->passed > delay)
        m->passed = m->fence - delay;
    tp_ring_retire(&m->ring, m->passed);
}

static void bytes_in_flight_are_never_handed_out_and_all_come_back(void **state)
{
    (void)state;
    uint32_t splits = 0;
    uint32_t moves = 0;
    for (uint32_t seed = 0; seed < 40; seed++)
    {
        model m = {.seed = seed};
        uint32_t delay = 1 + below(&m, seed % 2 ? MAX_DELAY : 4);
        uint32_t most_elements = 1 + below(&m, seed % 2 ? 60 : 400);
        for (int frame = 0; frame < 1000; frame++)
            run_frame(&m, most_elements, delay);
        tp_ring_retire(&m.ring, m.fence);
        upload(&m, 1, 0);
        tp_ring_span span;
        assert_true(tp_ring_take(&m.ring, 1, (uint32_t)m.ring.capacity, &span));
        splits += m.splits;
        moves += m.buffers - 1;
        free(m.guards);
    }
    assert_in_range(splits, 200, UINT32_MAX); // or the sequences would have shown little
    assert_in_range(moves, 10, UINT32_MAX);
}

static void a_steady_load_keeps_its_first_buffer(void **state)
{
    (void)state;
    model m = {0};
    for (int frame = 0; frame < 300; frame++)
    {
        upload(&m, 32, 1001);
        tp_ring_fence(&m.ring, ++m.fence);
        m.passed = m.fence > 3 ? m.fence - 3 : 0;
        tp_ring_retire(&m.ring, m.passed);
    }
    assert_int_equal(m.buffers, 1);
    free(m.guards);
}

static void an_upload_splits_at_the_wrap_between_whole_elements(void **state)
{
    (void)state;
    tp_ring ring;
    tp_ring_span span;
    tp_ring_reset(&ring, 1024);
    assert_true(tp_ring_take(&ring, 64, 8, &span));
    tp_ring_fence(&ring, 1);
    assert_true(tp_ring_take(&ring, 64, 4, &span));
    tp_ring_fence(&ring, 2);
    assert_false(tp_ring_take(&ring, 48, 10, &span));

    tp_ring_retire(&ring, 1);
    assert_true(tp_ring_take(&ring, 48, 10, &span));
    assert_int_equal(span.offset[0], 768);
    assert_int_equal(span.count[0], 256 / 48);
    assert_int_equal(span.offset[1], 0);
    assert_int_equal(span.count[1], 10 - 256 / 48);
}

static void room_without_a_fence_does_not_come_back(void **state)
{
    (void)state;
    tp_ring ring;
    tp_ring_span span;
    tp_ring_reset(&ring, 1024);
    assert_true(tp_ring_take(&ring, 64, 16, &span));
    tp_ring_retire(&ring, UINT64_MAX);
    assert_false(tp_ring_take(&ring, 1, 1, &span));
}

static void a_stuck_gpu_does_not_grow_the_buffer_without_end(void **state)
{
    (void)state;
    tp_ring ring = {0};
    for (int move = 0; move < 100; move++)
        tp_ring_reset(&ring, tp_ring_next_capacity(&ring, 1000));
    assert_int_equal(ring.capacity, TP_RING_AMPLE);
    assert_true(tp_ring_next_capacity(&ring, TP_RING_AMPLE + 1) > TP_RING_AMPLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_in_flight_are_never_handed_out_and_all_come_back),
        cmocka_unit_test(a_steady_load_keeps_its_first_buffer),
        cmocka_unit_test(an_upload_splits_at_the_wrap_between_whole_elements),
        cmocka_unit_test(room_without_a_fence_does_not_come_back),
        cmocka_unit_test(a_stuck_gpu_does_not_grow_the_buffer_without_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
