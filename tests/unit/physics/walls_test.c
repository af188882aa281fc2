// Bodies against each kind of collider: fast, sliding, resting and carried.
#include "yard.h"

#include "base/random.h"

static const tephra_vec3 UNIT = {1, 1, 1}, X = {1, 0, 0}, Z = {0, 0, 1};

static float draw(uint32_t trial, uint32_t which)
{
    return 2 * tp_random(7, trial, which) - 1;
}

static tephra_quat any_rotation(uint32_t trial)
{
    return turned((tephra_vec3){draw(trial, 0), draw(trial, 1), draw(trial, 2)},
                  180 * draw(trial, 3));
}

enum
{
    THIN_BOX,
    TWO_TRIANGLES,
    FINE_MESH,
    WALL_KINDS,
};

// Its surface is about x = 0.
static tp_collider *add_wall(yard *y, int kind)
{
    if (kind == THIN_BOX)
        return yard_box(y, (tephra_vec3){0.01F, 40, 40}, (tephra_position){0}, TP_NO_ROTATION);
    return yard_add(y, yard_sheet(y, 40, kind == FINE_MESH ? 80 : 1, NULL), (tephra_position){0},
                    turned(Z, 90));
}

static void nothing_passes_a_thin_wall_at_50_m_a_second(void **state)
{
    (void)state;
    for (int kind = 0; kind < WALL_KINDS; kind++)
    {
        yard *y = yard_open(0, 1);
        add_wall(y, kind);
        const shape shapes[] = {yard_block(y, UNIT, 8),
                                yard_block(y, (tephra_vec3){0.02F, 0.02F, 0.02F}, 4),
                                yard_block(y, (tephra_vec3){1, 0.004F, 0.6F}, 5)};
        // Pieces that hit each other and the wall at once also set each other spinning.
        for (uint32_t trial = 0; trial < 36; trial++)
        {
            float side = trial % 2 ? 1 : -1;
            shape what = shapes[trial % 3];
            toss how = {{side * (2 + draw(trial, 4)), 0, 0},
                        any_rotation(trial),
                        {-50 * side, 20 * draw(trial, 5), 0},
                        .friction = 0.6F,
                        .restitution = 0.2F};
            tp_group *group = yard_toss(y, what, how);
            for (int frame = 0; frame < 20; frame++)
            {
                yard_run(y, FRAME);
                for (uint32_t i = 0; i < what.solids->count; i++)
                    assert_within(yard_body(y, group, i).position.x * side, 0, 20);
            }
            for (uint32_t i = 0; i < what.solids->count; i++)
            {
                assert_within(tp_length(yard_body(y, group, i).velocity), 0, 60);
                tp_group_remove(y->physics, group, i);
            }
        }
        yard_close(y);
    }
}

static void a_shard_struck_against_a_wall_stays_on_its_side(void **state)
{
    (void)state;
    for (int kind = 0; kind < WALL_KINDS; kind++)
    {
        yard *y = yard_open(0, 1);
        add_wall(y, kind);
        shape cube = yard_block(y, UNIT, 1);
        tp_group *shard = yard_toss(y, cube, (toss){{0.2, 0, 0}, .scale = 0.02F, .friction = 0.6F});
        yard_settle(y, 1);
        tp_group *block =
            yard_toss(y, cube, (toss){{3, 0, 0}, .velocity = {-50, 0, 0}, .friction = 0.6F});
        yard_run(y, 0.3);
        assert_within(yard_body(y, shard, 0).position.x, 0, 20);
        assert_within(yard_body(y, block, 0).position.x, 0.49, 20);
        yard_close(y);
    }
}

static void a_fast_body_that_just_misses_a_collider_flies_on(void **state)
{
    (void)state;
    for (int trial = 0; trial < 30; trial++)
    {
        yard *y = yard_open(0, 1);
        if (trial % 3 == 0)
            yard_box(y, UNIT, (tephra_position){0}, TP_NO_ROTATION);
        else if (trial % 3 == 1)
            yard_add(y, (tp_shape){TP_SHAPE_CAPSULE, .radius = 0.5F}, (tephra_position){0},
                     TP_NO_ROTATION);
        else
            yard_add(y, yard_sheet(y, 1, 2, NULL), (tephra_position){0}, turned(Z, 90));
        tp_group *body =
            yard_toss(y, yard_block(y, UNIT, 1),
                      (toss){{-3 - 0.03 * trial, 0.605, 0}, .velocity = {50, 0, 0}, .scale = 0.2F});
        yard_run(y, 0.2);
        assert_close(yard_body(y, body, 0).velocity.x, 50, 1e-3);
        yard_close(y);
    }
}

static void a_block_slides_over_seams_as_on_a_plane(void **state)
{
    (void)state;
    for (int trial = 0; trial < 12; trial++)
    {
        yard *y = yard_open(GRAVITY, 1);
        for (int i = -10; i < 10 && trial % 2; i++)
            yard_box(y, (tephra_vec3){1, 1, 20}, (tephra_position){i, -0.5, 0}, TP_NO_ROTATION);
        if (trial % 2 == 0)
            yard_add(y, yard_sheet(y, 20, 50, NULL), (tephra_position){0}, TP_NO_ROTATION);
        float speed = trial < 6 ? 2 : 7;
        tp_group *body = yard_toss(y, yard_block(y, (tephra_vec3){0.6F, 0.3F, 0.6F}, 1),
                                   (toss){{-8, 0.15, 0},
                                          turned(TP_UP, 20 * (trial % 6 - trial % 2)),
                                          {speed, 0, 0},
                                          .friction = 0.2F});
        for (int frame = 0; frame < 240; frame++)
        {
            yard_run(y, FRAME);
            assert_close(yard_body(y, body, 0).position.y, 0.15, 0.001);
        }
        assert_close(yard_body(y, body, 0).position.x + 8, speed * speed / (0.4 * GRAVITY), 0.05);
        yard_close(y);
    }
}

static tp_shape mesh_box(yard *y, tephra_vec3 size)
{
    tephra_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (tephra_vec3){size.x * (i & 1 ? 0.5F : -0.5F), size.y * (i & 2 ? 0.5F : -0.5F),
                                   size.z * (i & 4 ? 0.5F : -0.5F)};
    const uint32_t indices[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    return yard_triangles(y, corners, indices, 36);
}

static tephra_vec3 side_of(int index)
{
    float axis[3] = {0};
    axis[index / 2] = index % 2 ? 1 : -1;
    return tp_vec3_of(axis);
}

static void rods_and_shards_blasted_round_a_room_end_inside_it_and_not_in_its_walls(void **state)
{
    (void)state;
    for (uint32_t trial = 0; trial < 6; trial++)
    {
        yard *y = yard_open(GRAVITY, 1);
        if (trial % 2)
            yard_add(y, mesh_box(y, (tephra_vec3){6, 6, 6}), (tephra_position){0}, TP_NO_ROTATION);
        for (int i = 0; i < 6 && trial % 2 == 0; i++)
            yard_box(y, tp_add_scaled((tephra_vec3){6.1F, 6.1F, 6.1F}, side_of(i | 1), -6.09F),
                     tp_widen(tp_scale(side_of(i), 3.005F)), TP_NO_ROTATION);
        const shape shapes[] = {yard_block(y, (tephra_vec3){1.5F, 0.004F, 1}, 12),
                                yard_block(y, (tephra_vec3){2, 0.02F, 0.02F}, 3)};
        for (uint32_t i = 0; i < 2; i++)
        {
            toss how = {{2.4 * i - 1.2, 0, 0},
                        any_rotation(2 * trial + i),
                        .friction = 0.6F,
                        .restitution = 0.2F};
            tp_physics_blast(y->physics, yard_toss(y, shapes[i], how),
                             &(tp_blast){how.at, 9, 50, false, true});
        }
        yard_settle(y, 6);
        for (int i = 0; i < 12; i++)
            for (uint32_t piece = 0; piece < shapes[i % 2].solids->count; piece++)
                assert_within(
                    yard_lowest(y, shapes[i % 2], y->groups[i % 2], piece, side_of(i / 2)), -3.005,
                    3);
        yard_close(y);
    }
}

static void a_block_rests_over_the_edge_of_a_closed_mesh_until_its_centre_passes(void **state)
{
    (void)state;
    for (int trial = 0; trial < 8; trial++)
    {
        yard *y = yard_open(GRAVITY, 1);
        if (trial % 2)
            yard_add(y, mesh_box(y, (tephra_vec3){1, 1, 2}), (tephra_position){-0.5, -0.5, 0},
                     TP_NO_ROTATION);
        else
            yard_box(y, (tephra_vec3){1, 1, 2}, (tephra_position){-0.5, -0.5, 0}, TP_NO_ROTATION);
        double x = trial & 2 ? 0.01 : -0.01;
        tp_group *body =
            yard_toss(y, yard_block(y, (tephra_vec3){0.8F, 0.2F, 0.8F}, 1),
                      (toss){{x, 0.1, 0}, turned(TP_UP, trial & 4 ? 30 : 0), .friction = 0.6F});
        yard_run(y, 3);
        tp_body_state end = yard_body(y, body, 0);
        assert_int_equal(end.asleep, x < 0);
        assert_within(end.position.y, x < 0 ? 0.099 : -50, x < 0 ? 0.101 : -1);
        yard_close(y);
    }
}

static float hills(float x, float z)
{
    return 0.25F * sinf(x * 1.3F) * cosf(z * 1.1F) + 0.03F * (x * x + z * z);
}

static void pieces_come_to_rest_on_hills_and_not_in_them(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    tp_collider *land =
        yard_add(y, yard_sheet(y, 16, 40, hills), (tephra_position){0}, TP_NO_ROTATION);
    shape crate = yard_block(y, UNIT, 24);
    tp_group *group = yard_shatter(y, crate, (toss){.at = {0.3, 1.5, 0}});
    yard_settle(y, 8);
    for (uint32_t i = 0; i < crate.solids->count; i++)
    {
        tp_body_state body = yard_body(y, group, i);
        const tp_hull *hull = &crate.solids->items[i].hull;
        for (uint32_t v = 0; v < hull->vertex_count; v++)
        {
            tephra_position p = tp_position_plus(
                body.position, tp_widen(tp_rotate(body.rotation, hull->vertices[v])), 1);
            tp_contact below;
            assert_true(tp_collider_cast(land, (tephra_position){p.x, 9, p.z},
                                         (tephra_position){p.x, -9, p.z}, 0, &below));
            assert_within(p.y - below.point.y, -0.005, 2);
        }
    }
    yard_close(y);
}

static void a_plank_rests_on_a_sphere_and_on_capsules(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    shape plank = yard_block(y, (tephra_vec3){2, 0.1F, 1}, 1);
    tp_shape log = {TP_SHAPE_CAPSULE, .radius = 0.3F, .half_length = 2};
    yard_add(y, (tp_shape){TP_SHAPE_CAPSULE, .radius = 0.3F}, (tephra_position){0, 0, 0},
             TP_NO_ROTATION);
    yard_add(y, log, (tephra_position){10, 0, 0}, turned(X, 90));
    yard_add(y, log, (tephra_position){19.3, 0, 0}, turned(X, 90));
    yard_add(y, log, (tephra_position){20.6, 0, 0}, turned(X, 90));
    for (int i = 0; i < 3; i++)
        yard_toss(y, plank, (toss){{10 * i, i == 2 ? 1 : 0.35, 0}, .friction = 0.8F});
    yard_run(y, 3);
    for (int i = 0; i < 3; i++)
        assert_close(yard_body(y, y->groups[i], 0).position.y, 0.35, 0.002);
    assert_true(yard_body(y, y->groups[2], 0).asleep);
    yard_close(y);
}

static void a_sphere_turns_back_a_body_at_50_m_a_second(void **state)
{
    (void)state;
    yard *y = yard_open(0, 1);
    yard_add(y, (tp_shape){TP_SHAPE_CAPSULE, .radius = 0.05F, .half_length = 1},
             (tephra_position){0}, TP_NO_ROTATION);
    yard_add(y, (tp_shape){TP_SHAPE_CAPSULE, .radius = 0.05F}, (tephra_position){0, 5, 0},
             TP_NO_ROTATION);
    shape cube = yard_block(y, UNIT, 1);
    for (int i = 0; i < 2; i++)
        yard_toss(
            y, cube,
            (toss){{-3, 5 * i, 0}, .velocity = {50, 0, 0}, .scale = 0.2F, .restitution = 0.5F});
    yard_run(y, 0.2);
    for (int i = 0; i < 2; i++)
        assert_close(yard_body(y, y->groups[i], 0).velocity.x, -25, 0.5);
    yard_close(y);
}

static void move(yard *y, tp_collider *collider, tephra_position to, tephra_quat rotation)
{
    tp_colliders_move(&y->colliders, collider, (tp_pose){to, rotation}, false);
}

static void a_platform_carries_a_sleeper_at_any_frame_rate(void **state)
{
    (void)state;
    const int rates[] = {15, 50, 60, 144, 240};
    for (size_t i = 0; i < TP_COUNT_OF(rates); i++)
    {
        yard *y = yard_open(GRAVITY, 1);
        tp_collider *platform =
            yard_box(y, (tephra_vec3){4, 1, 4}, (tephra_position){0, -0.5, 0}, TP_NO_ROTATION);
        tp_group *body = yard_toss(y, yard_block(y, (tephra_vec3){1, 0.2F, 1}, 1),
                                   (toss){{0, 0.1, 0}, .friction = 0.6F});
        yard_settle(y, 1);
        for (int frame = 1; frame <= 2 * rates[i]; frame++)
        {
            // The fastest host moves it only in every fourth frame, and never in one with a step.
            double time = rates[i] == 240 ? ((frame + 2) & ~3) / 240.0 : (double)frame / rates[i];
            move(y, platform, (tephra_position){time, time / 2 - 0.5, 0}, TP_NO_ROTATION);
            yard_step(y, 1.0 / rates[i]);
        }
        tp_body_state end = yard_body(y, body, 0);
        assert_close(end.velocity.x, 1, 0.01);
        assert_close(end.position.y, 1.1, 0.002);
        assert_within(end.position.x, 2 - 1 / (1.2 * GRAVITY), 2);
        yard_settle(y, 2);
        yard_close(y);
    }
}

static void a_turntable_keeps_its_load_at_one_radius(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    tp_collider *table =
        yard_box(y, (tephra_vec3){6, 1, 6}, (tephra_position){0, -0.5, 0}, TP_NO_ROTATION);
    tp_group *body = yard_toss(y, yard_block(y, (tephra_vec3){0.4F, 0.2F, 0.4F}, 1),
                               (toss){{1, 0.1, 0}, .friction = 0.8F});
    for (int frame = 1; frame <= 360; frame++)
    {
        move(y, table, table->pose.position, turned(TP_UP, frame));
        yard_run(y, FRAME);
    }
    tephra_position end = yard_body(y, body, 0).position;
    assert_close(hypot(end.x, end.z), 1, 0.02);
    assert_close(end.z, 0, 0.1);
    yard_close(y);
}

static void a_fast_thin_wall_sweeps_sleepers_before_it(void **state)
{
    (void)state;
    for (int trial = 0; trial < 3 * WALL_KINDS; trial++)
    {
        int rate = (int[]){20, 60, 300}[trial / WALL_KINDS];
        yard *y = yard_open(GRAVITY, 1);
        yard_ground(y, 0);
        tp_collider *wall = add_wall(y, trial % WALL_KINDS);
        tp_group *body = yard_toss(y, yard_block(y, UNIT, 1),
                                   (toss){{2, 0.05, 0}, .scale = 0.1F, .friction = 0.6F});
        yard_settle(y, 1);
        for (int frame = 1; frame <= rate / 2; frame++)
        {
            move(y, wall, (tephra_position){30.0 * frame / rate, 0, 0}, wall->pose.rotation);
            yard_step(y, 1.0 / rate);
        }
        assert_within(yard_body(y, body, 0).position.x, 15.04, 16);
        yard_close(y);
    }
}

static void a_teleported_collider_passes_on_no_speed(void **state)
{
    (void)state;
    yard *y = yard_open(0, 1);
    tp_collider *box = yard_box(y, UNIT, (tephra_position){-9, 0, 0}, TP_NO_ROTATION);
    tp_group *body = yard_toss(y, yard_block(y, UNIT, 1), (toss){.at = {0, 0, 0}});
    move(y, box, (tephra_position){-8.9, 0, 0}, TP_NO_ROTATION);
    yard_step(y, FRAME / 2);
    tp_colliders_move(&y->colliders, box, (tp_pose){{-0.8, 0, 0}, TP_NO_ROTATION}, true);
    yard_run(y, 1);
    assert_within(yard_body(y, body, 0).position.x, 0.199, 0.5);
    assert_within(tp_length(yard_body(y, body, 0).velocity), 0, 0.3);
    yard_close(y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_passes_a_thin_wall_at_50_m_a_second),
        cmocka_unit_test(a_shard_struck_against_a_wall_stays_on_its_side),
        cmocka_unit_test(a_fast_body_that_just_misses_a_collider_flies_on),
        cmocka_unit_test(a_block_slides_over_seams_as_on_a_plane),
        cmocka_unit_test(rods_and_shards_blasted_round_a_room_end_inside_it_and_not_in_its_walls),
        cmocka_unit_test(a_block_rests_over_the_edge_of_a_closed_mesh_until_its_centre_passes),
        cmocka_unit_test(pieces_come_to_rest_on_hills_and_not_in_them),
        cmocka_unit_test(a_plank_rests_on_a_sphere_and_on_capsules),
        cmocka_unit_test(a_sphere_turns_back_a_body_at_50_m_a_second),
        cmocka_unit_test(a_platform_carries_a_sleeper_at_any_frame_rate),
        cmocka_unit_test(a_turntable_keeps_its_load_at_one_radius),
        cmocka_unit_test(a_fast_thin_wall_sweeps_sleepers_before_it),
        cmocka_unit_test(a_teleported_collider_passes_on_no_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
