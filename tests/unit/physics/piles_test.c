// Many bodies at once.
#include "yard.h"

#include "geometry/model.h"

static const tephra_vec3 UNIT = {1, 1, 1};

// By every face's and every pair of edges' axis, with nothing cached or culled.
static double overlap_of(const yard *y, shape what, uint32_t first, uint32_t second)
{
    uint32_t count = what.solids->count, pieces[2] = {first % count, second % count};
    const tp_group *groups[2] = {y->groups[first / count], y->groups[second / count]};
    tp_body_state bodies[2] = {yard_body(y, groups[0], pieces[0]),
                               yard_body(y, groups[1], pieces[1])};
    const tp_hull *a = &what.solids->items[pieces[0]].hull,
                  *b = &what.solids->items[pieces[1]].hull;
    if (tp_position_length(tp_position_minus(bodies[0].position, bodies[1].position)) >
        a->radius + b->radius)
        return -1;
    double overlap = HUGE_VAL;
    uint32_t faces = a->face_count + b->face_count;
    for (uint32_t i = 0; i < faces + a->edge_count * b->edge_count && overlap > 0; i++)
    {
        tephra_vec3 axis;
        if (i < a->face_count)
            axis = tp_rotate(bodies[0].rotation, a->faces[i].normal);
        else if (i < faces)
            axis = tp_rotate(bodies[1].rotation, b->faces[i - a->face_count].normal);
        else
        {
            tp_hull_edge p = a->edges[(i - faces) % a->edge_count],
                         q = b->edges[(i - faces) / a->edge_count];
            axis = tp_cross(
                tp_rotate(bodies[0].rotation, tp_sub(a->vertices[p.to], a->vertices[p.from])),
                tp_rotate(bodies[1].rotation, tp_sub(b->vertices[q.to], b->vertices[q.from])));
        }
        for (int sign = -1; sign <= 1; sign += 2)
        {
            tephra_vec3 unit = tp_scale(tp_direction(axis, TP_UP), (float)sign);
            overlap =
                fmin(overlap, -yard_lowest(y, what, groups[0], pieces[0], unit) -
                                  yard_lowest(y, what, groups[1], pieces[1], tp_scale(unit, -1)));
        }
    }
    return overlap;
}

static void check_pile(const yard *y, shape what, double most_overlap)
{
    uint32_t count = what.solids->count, all = y->group_count * count;
    for (uint32_t i = 0; i < all; i++)
    {
        assert_within(yard_lowest(y, what, y->groups[i / count], i % count, TP_UP), -0.005, 3);
        for (uint32_t k = 0; k < i; k++)
            assert_within(overlap_of(y, what, i, k), -1, most_overlap);
    }
}

static void crates_broken_into_a_pit_settle_without_sinking_into_each_other(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    yard_ground(y, 0);
    for (int i = 0; i < 4; i++)
    {
        tephra_quat side = turned(TP_UP, 90 * i);
        yard_box(y, (tephra_vec3){0.2F, 20, 3},
                 tp_widen(tp_rotate(side, (tephra_vec3){1.1F, 0, 0})), side);
    }
    shape crate = yard_block(y, UNIT, 24);
    for (int i = 0; i < 4; i++)
        yard_shatter(y, crate, (toss){{0, 0.5 + 1.2 * i, 0}, turned(TP_UP, 30 * i), .scale = 1});
    yard_settle(y, 6);
    check_pile(y, crate, 0.02);
    yard_close(y);
}

static void a_pane_falls_into_slivers_that_lie_still(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    yard_ground(y, 0);
    shape pane = yard_block(y, (tephra_vec3){1.5F, 1.5F, 0.006F}, 70); // in three packs
    yard_shatter(y, pane, (toss){{0, 1, 0}, turned((tephra_vec3){1, 0, 0}, 10), .density = 2500});
    yard_settle(y, 6);
    check_pile(y, pane, 0.0055); // none lies wholly in another
    yard_close(y);
}

static void a_tonne_comes_to_rest_on_shards_of_a_gram(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    yard_ground(y, 0);
    shape grit = yard_block(y, (tephra_vec3){0.04F, 0.01F, 0.04F}, 16);
    for (int i = 0; i < 3; i++)
        yard_toss(y, grit, (toss){{0.45 * i - 0.4, 0.05, 0.3 * (i % 2)}, .friction = 0.6F});
    tp_group *block = yard_toss(y, yard_block(y, UNIT, 1), (toss){{0, 1.5, 0}, .friction = 0.6F});
    yard_settle(y, 4);
    assert_within(yard_body(y, block, 0).position.y, 0.499, 0.512);
    for (uint32_t i = 0; i < 48; i++)
    {
        assert_within(yard_lowest(y, grit, y->groups[i / 16], i % 16, TP_UP), -0.005, 0.02);
        assert_within(tp_position_length(yard_body(y, y->groups[i / 16], i % 16).position), 0, 3);
    }
    yard_close(y);
}

static void pieces_that_meet_no_others_fall_through_them(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    yard_ground(y, 0);
    shape cube = yard_block(y, UNIT, 1);
    for (int i = 0; i < 3; i++)
        yard_toss(y, cube, (toss){{0, 0.5 + 2 * i, 0}, .friction = 0.6F, .alone = i != 1});
    yard_settle(y, 3);
    for (int i = 0; i < 3; i++)
        assert_close(yard_body(y, y->groups[i], 0).position.y, 0.5, 0.001);
    yard_close(y);
}

static void siblings_whose_hulls_overlap_do_not_burst_apart(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    yard_ground(y, 0);
    tp_model model = {.context = &y->aside, .names.context = &y->aside};
    assert_true(tp_model_add_material(&model, &(tephra_mesh_material){.name = "plain"}));
    assert_true(tp_model_add_box(&model, (tephra_vec3){2, 1, 0.6F}, 0));
    assert_true(tp_model_add_box(&model, (tephra_vec3){0.6F, 1, 2}, 0));
    shape cross = yard_shape(y, &model.data);
    tp_model_destroy(&model);
    tp_group *group = yard_toss(y, cross, (toss){{0, 0.5, 0}, .friction = 0.6F});
    yard_settle(y, 1);
    tp_group_impulse(y->physics, group, 0, (tephra_vec3){0.01F, 0, 0}, true);
    yard_settle(y, 1);
    for (uint32_t i = 0; i < 2; i++)
        assert_within(tp_position_length(tp_position_minus(yard_body(y, group, i).position,
                                                           (tephra_position){0, 0.5, 0})),
                      0, 0.002);

    // Nor from one that is still attached.
    tp_collider *attached =
        yard_add(y, (tp_shape){TP_SHAPE_HULL, .hull = &cross.solids->items[1].hull},
                 (tephra_position){0, 0.5, 0}, TP_NO_ROTATION);
    attached->category = TP_STANDING;
    attached->owner = &y->groups[0];
    tp_group_remove(y->physics, group, 1);
    yard_settle(y, 1);
    assert_close(yard_body(y, group, 0).position.y, 0.5, 0.002);
    yard_close(y);
}

static void a_piece_knocked_out_of_a_wall_leaves_it_unless_it_is_slow(void **state)
{
    (void)state;
    for (int fast = 0; fast < 2; fast++)
    {
        yard *y = yard_open(GRAVITY, 1);
        yard_ground(y, -1.5);
        shape wall = yard_block(y, (tephra_vec3){3, 3, 0.6F}, 40);
        const tp_solid *solids = wall.solids->items;
        uint32_t middle = 0;
        for (uint32_t i = 1; i < wall.solids->count; i++)
            middle = tp_length(solids[i].centre) < tp_length(solids[middle].centre) ? i : middle;
        tp_group *group = yard_toss(
            y, wall,
            (toss){.velocity = {1.0F * (float)fast, 0, fast ? -3 : -0.4F}, .friction = 0.6F});
        for (uint32_t i = 0; i < wall.solids->count; i++)
        {
            if (i == middle)
                continue;
            tp_group_remove(y->physics, group, i);
            tp_collider *attached = yard_add(y, (tp_shape){TP_SHAPE_HULL, .hull = &solids[i].hull},
                                             tp_widen(solids[i].centre), TP_NO_ROTATION);
            attached->category = TP_STANDING;
            attached->owner = &y->groups[0];
        }
        tp_group_slip_out(group, middle);
        yard_settle(y, 4);
        tephra_position way = tp_position_minus(yard_body(y, group, middle).position,
                                                tp_widen(solids[middle].centre));
        assert_within(fast ? -way.z : tp_position_length(way), fast ? 1 : 0, fast ? 4 : 0.05);
        yard_close(y);
    }
}

static void a_break_goes_the_same_way_100_km_out(void **state)
{
    (void)state;
    yard *yards[2];
    const tephra_position origins[2] = {{0, 0, 0}, {1e5, -1e5, 1e5}};
    for (int i = 0; i < 2; i++)
    {
        yard *y = yards[i] = yard_open(GRAVITY, 1);
        yard_box(y, (tephra_vec3){30, 1, 30}, tp_position_plus(origins[i], tp_widen(TP_UP), -1),
                 TP_NO_ROTATION);
        yard_shatter(y, yard_block(y, UNIT, 24), (toss){.at = origins[i]});
        yard_run(y, 0.25);
    }
    for (uint32_t i = 0; i < 24; i++)
    {
        tephra_position far =
            tp_position_minus(yard_body(yards[1], yards[1]->groups[0], i).position, origins[1]);
        assert_within(tp_position_length(tp_position_minus(
                          far, yard_body(yards[0], yards[0]->groups[0], i).position)),
                      0, 0.001);
    }
    for (int i = 0; i < 2; i++)
    {
        yard_settle(yards[i], 5);
        yard_close(yards[i]);
    }
}

static void clear(yard *y)
{
    while (y->group_count > 0)
        tp_group_destroy(y->physics, y->groups[--y->group_count]);
}

static void later_breaks_allocate_nothing(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    yard_ground(y, 0);
    shape crate = yard_block(y, UNIT, 24);
    uint64_t warm = 0;
    for (int round = 0; round < 5; round++)
    {
        for (int i = 0; i < 2; i++)
            yard_shatter(y, crate,
                         (toss){{1.5 * i, 0.8, round}, turned(UNIT, 40 * round + i), .scale = 1});
        yard_run(y, 1);
        clear(y);
        warm = round == 0 ? y->ration.calls : warm;
    }
    assert_int_equal(y->ration.calls, warm);
    yard_close(y);
}

static void a_step_without_memory_loses_no_body(void **state)
{
    (void)state;
    bool failed = true;
    for (uint64_t nth = 1; failed; nth++)
    {
        yard *y = yard_open(GRAVITY, 1);
        tp_collider *ground = yard_ground(y, 0);
        shape crate = yard_block(y, UNIT, 6);
        y->ration.fail_at = y->ration.calls + nth;
        tp_group *group = yard_shatter(y, crate, (toss){.at = {0, 0.5, 0}});
        tp_colliders_move(&y->colliders, ground, (tp_pose){{0.01, 0, 0}, TP_NO_ROTATION}, false);
        for (int frame = 0; frame < 20; frame++)
            if (yard_step(y, FRAME) != TEPHRA_OK)
                assert_true(rationed_has_failed(&y->ration));
        failed = rationed_has_failed(&y->ration);
        y->ration.fail_at = 0;
        yard_settle(y, 5);
        if (group)
            check_pile(y, crate, 0.005);
        yard_close(y);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crates_broken_into_a_pit_settle_without_sinking_into_each_other),
        cmocka_unit_test(a_pane_falls_into_slivers_that_lie_still),
        cmocka_unit_test(a_tonne_comes_to_rest_on_shards_of_a_gram),
        cmocka_unit_test(pieces_that_meet_no_others_fall_through_them),
        cmocka_unit_test(siblings_whose_hulls_overlap_do_not_burst_apart),
        cmocka_unit_test(a_piece_knocked_out_of_a_wall_leaves_it_unless_it_is_slow),
        cmocka_unit_test(a_break_goes_the_same_way_100_km_out),
        cmocka_unit_test(later_breaks_allocate_nothing),
        cmocka_unit_test(a_step_without_memory_loses_no_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
