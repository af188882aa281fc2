// A body sleeps because it has stopped, and wakes when that no longer holds.
#include "yard.h"

static const tephra_vec3 UNIT = {1, 1, 1}, Z = {0, 0, 1};

static void what_still_moves_stays_awake(void **state)
{
    (void)state;
    const double gravities[] = {0, 0.002, GRAVITY};
    for (size_t i = 0; i < TP_COUNT_OF(gravities); i++)
    {
        // Adrift, over the top of a very slow arc, and sliding on ice.
        yard *y = yard_open(gravities[i], 1);
        yard_ground(y, 0);
        toss how = i == 2 ? (toss){{0, 0.5, 0}, .velocity = {0.002F, 0, 0}}
                          : (toss){{0, 9, 0}, .velocity = {0, 0.002F, 0}};
        tp_group *body = yard_toss(y, yard_block(y, UNIT, 1), how);
        yard_run(y, 20);
        assert_int_equal(tp_group_awake(body), 1);
        yard_close(y);
    }
}

static void a_cube_just_off_its_balance_tips_over_before_it_sleeps(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    yard_ground(y, 0);
    tp_group *body = yard_toss(y, yard_block(y, UNIT, 1),
                               (toss){{0, sqrt(0.5), 0}, turned(Z, 44.95), .friction = 0.6F});
    assert_within(yard_settle(y, 6), 1, 6);
    assert_close(yard_body(y, body, 0).position.y, 0.5, 0.001);
    yard_close(y);
}

static void pieces_stop_rocking_on_a_log_and_a_ball(void **state)
{
    (void)state;
    for (int i = 0; i < 12; i++)
    {
        yard *y = yard_open(GRAVITY, 1);
        yard_ground(y, 0);
        yard_add(y, (tp_shape){TP_SHAPE_CAPSULE, .radius = 0.4F, .half_length = 1.6F},
                 (tephra_position){0, 0.4, 0}, turned(Z, 90));
        yard_add(y, (tp_shape){TP_SHAPE_CAPSULE, .radius = 0.6F}, (tephra_position){0, 0, 1},
                 TP_NO_ROTATION);
        yard_shatter(y, yard_block(y, UNIT, 24),
                     (toss){{0, 1.5, 0}, .rotation = turned(TP_UP, 31 * i)});
        yard_settle(y, 6);
        yard_close(y);
    }
}

static void pieces_squeeze_out_from_under_a_character_and_rest(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++)
    {
        yard *y = yard_open(GRAVITY, 1);
        yard_ground(y, 0);
        yard_add(y, (tp_shape){TP_SHAPE_CAPSULE, .radius = 0.4F, .half_length = 0.5F},
                 (tephra_position){0.1 * i, 0.9, 0}, TP_NO_ROTATION);
        shape crate = yard_block(y, UNIT, 24);
        tp_group *group =
            yard_shatter(y, crate, (toss){{0, 0.5, 0}, .rotation = turned(TP_UP, 50 * i)});
        yard_settle(y, 6);
        for (uint32_t piece = 0; piece < 24; piece++)
            assert_within(yard_lowest(y, crate, group, piece, TP_UP), -0.005, 1);
        yard_close(y);
    }
}

// Whatever shakes it, a body that goes nowhere has stopped. One that also creeps has not.
static void a_body_that_only_trembles_sleeps(void **state)
{
    (void)state;
    for (int creeps = 0; creeps < 2; creeps++)
    {
        yard *y = yard_open(GRAVITY, 1);
        yard_ground(y, 0);
        tp_group *body =
            yard_toss(y, yard_block(y, UNIT, 1),
                      (toss){{0, 0.5, 0}, .velocity = {0.015F, 0, creeps ? 0.008F : 0}});
        for (int frame = 0; frame < 120 && tp_group_awake(body); frame++)
        {
            tephra_vec3 back = {frame % 2 ? 0.03F : -0.03F, 0, 0};
            tp_group_impulse(y->physics, body, 0, back, true);
            yard_run(y, FRAME);
        }
        assert_int_equal(tp_group_awake(body), creeps);
        yard_close(y);
    }
}

static void stack(yard *y, int height)
{
    shape cube = yard_block(y, UNIT, 1);
    for (int i = 0; i < height; i++)
        yard_toss(y, cube,
                  (toss){{0.02 * (i % 2), 0.5 + i, 0}, turned(TP_UP, 7 * i), .friction = 0.6F});
    yard_settle(y, 4);
}

static void a_stack_sleeps_where_it_stands_and_each_group_says_so_once(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    yard_ground(y, 0);
    stack(y, 8);
    assert_close(yard_body(y, y->groups[7], 0).position.y, 7.5, 0.02);
    assert_close(yard_body(y, y->groups[7], 0).position.x, 0.02, 0.02);
    uint32_t heard = 0;
    for (tp_group **owner; (owner = tp_physics_poll_settled(y->physics)) != NULL;)
        heard += 1U << (owner - y->groups);
    assert_int_equal(heard, 255);

    uint64_t hash = tp_physics_hash(y->physics, 0),
             revision = tp_group_revision(y->physics, y->groups[0]);
    yard_run(y, 1);
    assert_true(tp_physics_hash(y->physics, 0) == hash);
    assert_true(tp_group_revision(y->physics, y->groups[0]) == revision);
    assert_null(tp_physics_poll_settled(y->physics));
    yard_close(y);
}

static void sleepers_fall_when_their_support_goes(void **state)
{
    (void)state;
    for (int way = 0; way < 5; way++)
    {
        yard *y = yard_open(GRAVITY, 1);
        yard_ground(y, -1);
        tp_collider *shelf = way == 4 ? yard_ground(y, 0)
                                      : yard_box(y, (tephra_vec3){3, 0.2F, 3},
                                                 (tephra_position){0, -0.1, 0}, TP_NO_ROTATION);
        stack(y, 3);
        if (way == 0)
            tp_group_remove(y->physics, y->groups[0], 0);
        else if (way == 1 || way == 4)
            tp_colliders_remove(&y->colliders, shelf);
        else
            tp_colliders_move(&y->colliders, shelf, (tp_pose){{0, -3, 0}, TP_NO_ROTATION},
                              way == 2);
        yard_run(y, 0.1);
        yard_settle(y, 4);
        assert_close(yard_body(y, y->groups[2], 0).position.y, 1.5, 0.01);
        yard_close(y);
    }
}

static void a_hit_goes_through_a_row_of_sleepers_in_one_step(void **state)
{
    (void)state;
    yard *y = yard_open(0, 1);
    shape cube = yard_block(y, UNIT, 1);
    for (int i = 0; i < 3; i++)
        yard_toss(y, cube, (toss){.at = {i, 0, 0}});
    tp_group *bystander = yard_toss(y, cube, (toss){.at = {0, 1.2, 0}});
    yard_settle(y, 1);
    tp_group *striker = yard_toss(y, cube, (toss){{-2, 0, 0}, .velocity = {4, 0, 0}});
    yard_run(y, 0.5);
    double momentum = yard_body(y, striker, 0).velocity.x;
    for (int i = 0; i < 3; i++)
    {
        assert_close(yard_body(y, y->groups[i], 0).velocity.x, 1, 0.3);
        momentum += yard_body(y, y->groups[i], 0).velocity.x;
    }
    assert_close(momentum, 4, 1e-3);
    assert_true(yard_body(y, bystander, 0).asleep);
    yard_close(y);
}

static void an_impulse_wakes_only_what_it_reaches(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    yard_ground(y, 0);
    shape cube = yard_block(y, UNIT, 1);
    for (int i = 0; i < 3; i++)
        yard_toss(y, cube, (toss){{3 * i, 0.5, 0}, .friction = 0.6F});
    yard_settle(y, 1);
    tp_group_impulse(y->physics, y->groups[0], 0, (tephra_vec3){0, 5000, 0}, false);
    tp_physics_blast(y->physics, NULL, &(tp_blast){{3, 0, 0}, 2, 5, false, true});
    assert_int_equal(tp_physics_count(y->physics).asleep, 1);
    yard_run(y, 0.5);
    for (int i = 0; i < 2; i++)
        assert_close(yard_body(y, y->groups[i], 0).position.y, 3 - GRAVITY / 8, 0.02);
    yard_close(y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_still_moves_stays_awake),
        cmocka_unit_test(a_cube_just_off_its_balance_tips_over_before_it_sleeps),
        cmocka_unit_test(pieces_stop_rocking_on_a_log_and_a_ball),
        cmocka_unit_test(pieces_squeeze_out_from_under_a_character_and_rest),
        cmocka_unit_test(a_body_that_only_trembles_sleeps),
        cmocka_unit_test(a_stack_sleeps_where_it_stands_and_each_group_says_so_once),
        cmocka_unit_test(sleepers_fall_when_their_support_goes),
        cmocka_unit_test(a_hit_goes_through_a_row_of_sleepers_in_one_step),
        cmocka_unit_test(an_impulse_wakes_only_what_it_reaches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
