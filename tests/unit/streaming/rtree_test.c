#include "unit/rationed.h"
#include "unit/stage.h"

#include "streaming/rtree.h"

#include <stdlib.h>

typedef struct grove
{
    rationed memory;
    tp_context context;
    tp_rtree tree;
    tephra_bounds *boxes;
    uint32_t *items, *visits;
    uint32_t count;
} grove;

// Boxes of very different sizes, a third of them alike, about a point `far` from the origin.
static grove *scatter(uint32_t count, double far)
{
    grove *self = calloc(1, sizeof *self);
    assert_non_null(self);
    tp_context_init(&self->context, rationed_allocator(&self->memory), (tephra_logger){0}, NULL);
    self->boxes = calloc(count + 1, sizeof *self->boxes);
    self->items = calloc(count + 1, sizeof *self->items);
    self->visits = calloc(count + 1, sizeof *self->visits);
    self->count = count;
    uint64_t random = count;
    for (uint32_t i = 0; i < count; i++)
    {
        double x = far + 4000 * next_random(&random), y = 300 * next_random(&random);
        double z = 4000 * next_random(&random) - far, side = exp2(14 * next_random(&random) - 5);
        self->boxes[i] = i % 3 == 2 ? self->boxes[0]
                                    : (tephra_bounds){{x, y, z}, {x + side, y + 1, z + side / 3}};
        self->items[i] = i;
    }
    return self;
}

static bool build(grove *self)
{
    return tp_rtree_build(&self->tree, &self->context,
                          (tp_rtree_boxes){self->boxes, sizeof *self->boxes}, self->items,
                          self->count);
}

static void fell(grove *self)
{
    tp_rtree_destroy(&self->tree, &self->context);
    assert_int_equal(self->memory.bytes, 0);
    free(self->boxes);
    free(self->items);
    free(self->visits);
    free(self);
}

static void count_visit(void *context, uint32_t item, double distance)
{
    (void)distance;
    ((grove *)context)->visits[item]++;
}

static double distance_by_clamping(const tephra_bounds *box, tephra_position p)
{
    double x = p.x - fmin(fmax(p.x, box->min.x), box->max.x);
    double y = p.y - fmin(fmax(p.y, box->min.y), box->max.y);
    double z = p.z - fmin(fmax(p.z, box->min.z), box->max.z);
    return sqrt(x * x + y * y + z * z);
}

static void compare(grove *self, tephra_position centre, double radius)
{
    memset(self->visits, 0, self->count * sizeof *self->visits);
    tp_rtree_query(&self->tree, centre, radius, count_visit, self);
    for (uint32_t i = 0; i < self->count; i++)
        if (self->visits[i] != (distance_by_clamping(&self->boxes[i], centre) <= radius))
            fail_msg("box %u of %u was visited %u times", i, self->count, self->visits[i]);
}

static void test_a_query_finds_what_brute_force_does(void **state)
{
    (void)state;
    static const uint32_t counts[] = {0, 1, 63, 64, 65, 1023, 1024, 1025, 16384, 16385, 20000};
    for (uint32_t i = 0; i < 2 * LENGTH(counts); i++)
    {
        double far = i % 2 ? 1e9 : 0;
        grove *self = scatter(counts[i / 2], far);
        assert_true(build(self));
        uint64_t random = i;
        for (int k = 0; k < 20; k++)
        {
            double x = far + 4000 * next_random(&random), z = 4000 * next_random(&random) - far;
            tephra_position centre = {x, 100, z};
            compare(self, centre, exp2(13 * next_random(&random)));
            // A box that is exactly in range, and one that only just is not.
            double exact =
                distance_by_clamping(&self->boxes[(uint32_t)k % (self->count + 1)], centre);
            compare(self, centre, exact);
            compare(self, centre, nextafter(exact, 0));
        }
        compare(self, (tephra_position){0, 0, 0}, 1e76);
        fell(self);
    }
}

static void test_a_leaf_holds_64_and_a_node_16(void **state)
{
    (void)state;
    static const uint32_t cases[][2] = {
        {64 * 16, 2}, {64 * 16 + 1, 3}, {64 * 256, 3}, {64 * 256 + 1, 4}};
    for (uint32_t i = 0; i < LENGTH(cases); i++)
    {
        grove *self = scatter(cases[i][0], 0);
        assert_true(build(self));
        assert_int_equal(self->tree.levels, cases[i][1]);
        fell(self);
    }
}

static void test_a_tree_without_memory_is_empty(void **state)
{
    (void)state;
    for (uint64_t fail_at = 1; fail_at <= 3; fail_at++)
    {
        grove *self = scatter(100, 0);
        self->memory.fail_at = fail_at;
        assert_false(build(self));
        tp_rtree_query(&self->tree, (tephra_position){0, 0, 0}, 1e9, count_visit, self);
        assert_int_equal(self->visits[0], 0);
        fell(self);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_query_finds_what_brute_force_does),
        cmocka_unit_test(test_a_leaf_holds_64_and_a_node_16),
        cmocka_unit_test(test_a_tree_without_memory_is_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
