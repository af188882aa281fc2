#include "unit/stage.h"

#include "geometry/tree.h"
#include "world/internal.h"

enum
{
    BOXES = 600,
};

typedef struct entry
{
    tephra_bounds bounds;
    uint32_t leaf, visits;
} entry;

static tephra_position random_place(uint64_t *seed)
{
    double x = next_random(seed), y = next_random(seed), z = next_random(seed);
    return (tephra_position){1e5 + x * 50, y * 10, z * 50};
}

static tephra_bounds random_bounds(uint64_t *seed)
{
    tephra_position min = random_place(seed);
    return (tephra_bounds){
        min, tp_position_plus(min, (tephra_position){1, 2, 3}, next_random(seed) * 3)};
}

static void count_visit(void *context, void *item)
{
    (void)context;
    ((entry *)item)->visits++;
}

static double count_cast(void *context, void *item)
{
    count_visit(context, item);
    return 1;
}

static void shuffle(tp_tree *tree, entry *entries, uint64_t *seed)
{
    for (entry *self = entries; self < entries + BOXES; self++)
    {
        double choice = next_random(seed);
        if (self->leaf && choice < 0.3)
        {
            tp_tree_remove(tree, self->leaf);
            self->leaf = 0;
        }
        else if (choice < 0.6)
        {
            self->bounds = random_bounds(seed);
            if (self->leaf)
                tp_tree_move(tree, self->leaf, &self->bounds);
            else
                self->leaf = tp_tree_insert(tree, &self->bounds, self);
        }
    }
}

static void queries_match_a_scan_as_boxes_come_move_and_go(void **state)
{
    tp_tree tree = {.context = tp_world_context(*state)};
    entry entries[BOXES] = {0};
    uint64_t seed = 1, found = 0;
    for (int round = 0; round < 60; round++)
    {
        shuffle(&tree, entries, &seed);
        tephra_bounds wanted = random_bounds(&seed);
        tp_tree_query(&tree, &wanted, count_visit, NULL);
        for (entry *self = entries; self < entries + BOXES; self->visits = 0, self++)
        {
            assert_int_equal(self->visits, self->leaf && tp_bounds_overlap(&self->bounds, &wanted));
            found += self->visits;
        }
    }
    assert_true(found > 60);
    tp_tree_destroy(&tree);
}

static void a_cast_visits_every_box_that_holds_a_point_of_the_segment(void **state)
{
    tp_tree tree = {.context = tp_world_context(*state)};
    entry entries[BOXES] = {0};
    uint64_t seed = 2, visited = 0;
    shuffle(&tree, entries, &seed);
    tephra_position from = random_place(&seed), to = random_place(&seed);
    tp_tree_cast(&tree, from, to, 0, count_cast, NULL);
    for (entry *self = entries; self < entries + BOXES; self++)
    {
        bool crossed = false;
        for (int i = 0; self->leaf && i <= 5000; i++)
        {
            tephra_position at = tp_position_plus(from, tp_position_minus(to, from), i / 5000.0);
            crossed |= tp_bounds_overlap(&self->bounds, &(tephra_bounds){at, at});
        }
        assert_int_equal(self->visits, crossed);
        visited += self->visits;
    }
    assert_true(visited > 0);
    tp_tree_destroy(&tree);
}

// Unbalanced, a row would be as deep as it is long, and overrun a search's stack.
static void a_row_added_in_order_can_be_searched_and_refilled_without_allocating(void **state)
{
    tp_tree tree = {.context = tp_world_context(*state)};
    entry entries[BOXES] = {0};
    uint64_t allocations = 0;
    for (uint32_t round = 1; round <= 2; round++)
    {
        allocations = tree.context->allocations;
        for (int i = 0; i < BOXES; i++)
            entries[i].leaf =
                tp_tree_insert(&tree, &(tephra_bounds){{-i, 0, 0}, {1 - i, 1, 1}}, &entries[i]);
        tp_tree_shift_origin(&tree, (tephra_position){0, 100, 0});
        tp_tree_query(&tree, &(tephra_bounds){{-BOXES, -100, 0}, {1, -99, 1}}, count_visit, NULL);
        for (int i = 0; i < BOXES; i++)
        {
            assert_int_equal(entries[i].visits, round);
            tp_tree_remove(&tree, entries[i].leaf);
        }
    }
    assert_int_equal(tree.context->allocations, allocations);
    tp_tree_destroy(&tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(queries_match_a_scan_as_boxes_come_move_and_go),
        WORLD_TEST(a_cast_visits_every_box_that_holds_a_point_of_the_segment),
        WORLD_TEST(a_row_added_in_order_can_be_searched_and_refilled_without_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
