// The geometry of ribbons, trails and beams in the draw list. The eye looks along -Z, so x and y
// relative to it are those relative to its target.
#include "figures.h"
#include "rationed.h"

#include "world/world.h"

static uint32_t count_strands(strips all)
{
    uint32_t strands = all.count > 0;
    for (uint32_t i = 1; i < all.count; i++)
    {
        const tephra_strip_point *a = &all.at[i - 1].head, *b = &all.at[i].tail;
        bool joined = true;
        for (int c = 0; c < 3; c++)
            joined &= a->position[c] == b->position[c] && a->side[c] == b->side[c];
        strands += !joined;
    }
    return strands;
}

static void ribbon_init(figured *self, double rate, tephra_value lifetime)
{
    figured_init(self, TEPHRA_FIGURE_RIBBON);
    self->r.emitter.rate = tephra_number(rate);
    recipe_add(&self->r, "lifetime", lifetime);
    recipe_add(&self->r, "size", tephra_number(0.2));
}

// At 1 m/s along X.
static void carry(tephra_world *world, tephra_effect effect, int frames)
{
    for (int frame = 0; frame < frames; frame++)
    {
        tephra_position position;
        assert_ok(tephra_effect_pose(world, effect, &position, NULL));
        position.x += FRAME;
        assert_ok(tephra_effect_move(world, effect, &position, NULL));
        assert_ok(tephra_world_step(world, FRAME));
    }
}

static void set(tephra_world *world, tephra_effect effect, tephra_argument argument)
{
    assert_ok(tephra_effect_set(world, effect, &argument));
}

static void a_ribbon_goes_in_birth_order_through_deaths_and_the_wrap_of_ids(void **state)
{
    figured f;
    ribbon_init(&f, 100, between(0.3, 1.5));
    tephra_effect effect = recipe_play(&f.r, *state, NULL);
    tp_world_effect_at(*state, effect.index)->emitters[0].next_id = UINT32_MAX - 170;
    carry(*state, effect, 121);

    strips all = strips_at(*state, ORIGIN);
    assert_int_equal(all.count, count_of(*state, effect));
    assert_int_equal(count_strands(all), 1);
    for (uint32_t i = 0; i < all.count; i++)
    {
        assert_true(all.at[i].head.position[0] > all.at[i].tail.position[0]);
        assert_near(all.at[i].tail.side[1], 0.1, 1e-5);
    }
    assert_near(all.at[all.count - 1].head.position[0], 121 * FRAME, 1e-5);
    assert_near(all.at[all.count - 1].head.u, 0, 1e-6);
    assert_near(all.at[0].tail.u, 1, 1e-6);
}

static void a_teleport_a_restart_and_a_pause_each_break_a_ribbon(void **state)
{
    figured f;
    ribbon_init(&f, 0, tephra_number(10));
    f.r.effect.params = &(tephra_param){"rate", TEPHRA_TYPE_FLOAT, {25}};
    f.r.effect.param_count = 1;
    f.r.emitter.rate = tephra_parameter("rate");
    tephra_effect effect = recipe_play(&f.r, *state, NULL);
    carry(*state, effect, 20);
    assert_ok(tephra_effect_teleport(*state, effect, &(tephra_position){3, 0, 0}, NULL));
    strips all = strips_at(*state, ORIGIN);
    assert_near(all.at[all.count - 1].head.position[0], 8 / 25.0, 1e-5); // the last birth
    carry(*state, effect, 20);
    assert_int_equal(count_strands(strips_at(*state, ORIGIN)), 2);

    assert_ok(tephra_effect_stop(*state, effect));
    carry(*state, effect, 20);
    all = strips_at(*state, ORIGIN);
    assert_near(all.at[all.count - 1].head.position[0], 3 + 16 / 25.0 - 20 * FRAME, 1e-5);
    assert_ok(tephra_effect_restart(*state, effect));
    carry(*state, effect, 20);
    assert_int_equal(count_strands(strips_at(*state, ORIGIN)), 3);

    for (int rate = 0; rate <= 25; rate += 25)
    {
        set(*state, effect, (tephra_argument){.name = "rate", .value = {rate}, .count = 1});
        carry(*state, effect, 20);
    }
    assert_int_equal(count_strands(strips_at(*state, ORIGIN)), 4);
    f.figure.width = tephra_number(2);
    assert_ok(tephra_world_define_effect(*state, &f.r.effect));
    carry(*state, effect, 20);
    assert_int_equal(count_strands(strips_at(*state, ORIGIN)), 4);
}

static void each_lap_of_a_sequence_is_a_strand(void **state)
{
    figured f;
    ribbon_init(&f, 100, tephra_number(10));
    f.r.emitter.delay = tephra_number(0.11);
    f.r.emitter.duration = 0.2;
    f.r.effect.duration = 0.5;
    f.r.effect.loop = true;
    carry(*state, recipe_play(&f.r, *state, NULL), 85);
    assert_int_equal(count_strands(strips_at(*state, ORIGIN)), 3);
}

static void a_corner_is_mitred_and_a_hairpin_folds(void **state)
{
    figured f;
    ribbon_init(&f, 0, tephra_number(10));
    tephra_effect effect = recipe_play(&f.r, *state, NULL);
    const tephra_position points[] = {{-1, 0, 0}, {0, 0, 0}, {0, 1, 0}, {0.01, 0.2, 0}};
    tephra_emit_desc emit = tephra_emit_desc_default();
    for (emit.position = points; emit.position < points + LENGTH(points); emit.position++)
        assert_ok(tephra_effect_emit(*state, effect, NULL, &emit));

    strips all = strips_at(*state, ORIGIN);
    assert_int_equal(all.count, 3);
    assert_near(all.at[0].head.side[0], -0.1, 1e-5);
    assert_near(all.at[0].head.side[1], 0.1, 1e-5);
    assert_near(all.at[1].head.side[0], -0.1, 1e-3);
    assert_near(all.at[2].head.side[0], -0.1, 1e-3);
}

static void a_tiled_texture_stays_where_it_was_laid(void **state)
{
    figured f;
    ribbon_init(&f, 25, tephra_number(0.5));
    f.figure.tile = tephra_number(0.3);
    tephra_effect effect = recipe_play(&f.r, *state, NULL);
    for (int round = 0; round < 5; round++)
    {
        carry(*state, effect, 17);
        const tephra_strip_point *tail = &strips_at(*state, ORIGIN).at[1].tail;
        assert_near(remainder(tail->u + tail->position[0] / 0.3, 1), 0, 2e-3);
    }
}

static void a_ribbon_reaches_to_where_it_is_born_and_not_to_its_effects_origin(void **state)
{
    for (int space = 0; space < 2; space++)
    {
        figured f;
        ribbon_init(&f, 7, tephra_number(10));
        f.r.emitter.space = (tephra_space)space;
        recipe_add(&f.r, "velocity", tephra_vector(1, 0, 0));
        recipe_add(&f.r, "box", UNSET);
        recipe_set(&f.r, "size", tephra_vector(0, 0, 0));
        recipe_set(&f.r, "center", tephra_vector(0, 3, 0));
        tephra_play_desc play = tephra_play_desc_default();
        play.scale = 2;
        tephra_effect effect = recipe_play(&f.r, *state, &play);
        for (int frame = 1; frame <= 50; frame++)
        {
            tephra_quat rotation = about_z(frame * FRAME);
            assert_ok(tephra_effect_move(*state, effect, &(tephra_position){frame * FRAME, 0, 0},
                                         &rotation));
            assert_ok(tephra_world_step(*state, FRAME));
        }
        strips all = strips_at(*state, ORIGIN);
        const float *head = all.at[all.count - 1].head.position;
        assert_near(head[0], 50 * FRAME - 6 * sin(50 * FRAME), 1e-4);
        assert_near(head[1], 6 * cos(50 * FRAME), 1e-4);
        assert_ok(tephra_effect_kill(*state, effect));
    }
}

static void bounds_hold_the_arcs_of_a_short_blade_on_a_long_arm(void **state)
{
    figured f;
    ribbon_init(&f, 0, tephra_number(10));
    f.figure.from = tephra_vector(4.9, 0, 0);
    f.figure.to = tephra_vector(5, 0, 0);
    tephra_effect effect = recipe_play(&f.r, *state, NULL);
    for (int frame = 0; frame <= 2; frame++)
    {
        tephra_quat rotation = about_z(frame * PI / 2);
        assert_ok(tephra_effect_move(*state, effect, &ORIGIN, &rotation));
        assert_ok(tephra_world_step(*state, FRAME));
        if (frame != 1)
            assert_ok(tephra_effect_emit(*state, effect, NULL, NULL));
    }
    tephra_bounds bounds;
    assert_true(tephra_effect_bounds(*state, effect, &bounds));
    assert_true(bounds.max.y >= 5 && bounds.max.y < 5.1 && bounds.min.y > -0.1);
}

static void sleep_breaks_only_a_ribbon_that_was_moved_meanwhile(void **state)
{
    for (uint32_t moved = 0; moved < 2; moved++)
    {
        figured f;
        ribbon_init(&f, 25, tephra_number(10));
        recipe_add(&f.r, "velocity", tephra_vector(0, 1, 0));
        tephra_effect effect = recipe_play(&f.r, *state, NULL);
        run_for(*state, 0.5, FRAME);
        tephra_world_set_camera(*state, &(tephra_camera){{0, 0, 9000}, {0, 0, 9001}});
        run_for(*state, 1, FRAME);
        carry(*state, effect, 30 * (int)moved);
        assert_int_equal(tephra_world_stats(*state)->effects_asleep, 1);
        tephra_world_set_camera(*state, &(tephra_camera){{0, 0, 9}, {0, 0, 0}});
        run_for(*state, 0.25, FRAME);
        strips all = strips_at(*state, ORIGIN);
        assert_int_equal(count_strands(all), 1 + moved);
        assert_near(all.at[0].tail.position[1], 1.75 + 0.5 * moved - 1 / 25.0, 1e-4);
        assert_ok(tephra_effect_kill(*state, effect));
    }
}

// The blade lies from 1 to 2 m from the origin, and has turned from `first` to `last`.
static void expect_arc(tephra_world *world, double first, double last)
{
    strips all = strips_at(world, ORIGIN);
    double angle = first;
    for (uint32_t i = 0; i < all.count; i++)
    {
        const tephra_strip_point *a = &all.at[i].tail, *b = &all.at[i].head;
        assert_near(hypotf(b->position[0] - b->side[0], b->position[1] - b->side[1]), 1, 1e-4);
        assert_near(hypotf(b->position[0] + b->side[0], b->position[1] + b->side[1]), 2, 1e-4);
        double turn =
            remainder(atan2f(b->side[1], b->side[0]) - atan2f(a->side[1], a->side[0]), 2 * PI);
        assert_true(turn > -1e-4 && turn < 3.01 * PI / 180);
        angle += turn;
    }
    assert_near(angle, last, 1e-3);
}

static void a_sword_draws_an_arc_however_the_host_swings_it(void **state)
{
    enum
    {
        ABOUT_THE_SHOULDER,
        BY_THE_HILT,
        BY_POINTS,
    };
    const tephra_param points[] = {{"hilt", TEPHRA_TYPE_POINT, {1}},
                                   {"tip", TEPHRA_TYPE_POINT, {2}}};
    const double rates[] = {20, 30, 200}, turns[] = {PI / 2, 2.9};
    for (uint32_t trial = 0; trial < 3 * LENGTH(rates) * LENGTH(turns); trial++)
    {
        uint32_t way = trial % 3;
        double rate = rates[trial / 3 % 3], turn = turns[trial / 9], hilt = way == BY_THE_HILT;
        figured f;
        ribbon_init(&f, rate, tephra_number(10));
        f.r.effect.params = points;
        f.r.effect.param_count = 2;
        f.figure.width = tephra_number(5);
        f.figure.from = way == BY_POINTS ? tephra_parameter("hilt") : tephra_vector(1 - hilt, 0, 0);
        f.figure.to = way == BY_POINTS ? tephra_parameter("tip") : tephra_vector(2 - hilt, 0, 0);
        tephra_play_desc play = tephra_play_desc_default();
        play.position.x = hilt;
        tephra_effect effect = recipe_play(&f.r, *state, &play);
        for (int frame = 1; frame <= 4; frame++)
        {
            double c = cos(frame * turn), s = sin(frame * turn);
            tephra_quat rotation = about_z(frame * turn);
            set(*state, effect, (tephra_argument){.name = "hilt", .value = {c, s}, .count = 3});
            set(*state, effect,
                (tephra_argument){.name = "tip", .value = {2 * c, 2 * s}, .count = 3});
            if (way != BY_POINTS)
                tephra_effect_move(*state, effect, &(tephra_position){c * hilt, s * hilt, 0},
                                   &rotation);
            assert_ok(tephra_world_step(*state, 1.0 / 30));
        }
        // Points have no earlier place in the first step.
        expect_arc(*state, fmax(30 / rate, way == BY_POINTS) * turn, 4 * turn);
        assert_ok(tephra_effect_kill(*state, effect));
    }
}

// One particle that flies along X at 2 m/s, with 0.4 s of trail.
static void trail_init(figured *self)
{
    figured_init(self, TEPHRA_FIGURE_TRAIL);
    recipe_burst(&self->r, 1);
    recipe_add(&self->r, "velocity", tephra_vector(2, 0, 0));
    self->figure.seconds = 0.4;
    self->figure.segments = 4;
}

static void expect_trail(strips all, const double *xs, uint32_t count)
{
    assert_int_equal(all.count, count - 1);
    for (uint32_t i = 0; i < count; i++)
    {
        const tephra_strip_point *point = i < all.count ? &all.at[i].tail : &all.at[i - 1].head;
        double share = (xs[i] - xs[0]) / (xs[count - 1] - xs[0]);
        assert_near(point->position[0], xs[i], 2e-4);
        assert_near(length_of(point->side), share / 2, 1e-3);
        assert_near(tephra_half_to_float(point->color[3]), share, 1e-3);
    }
}

static void a_trail_is_sampled_by_time_at_any_frame_rate(void **state)
{
    const double steps[] = {1.0 / 240, 1.0 / 20, 0.25};
    for (uint32_t i = 0; i < LENGTH(steps); i++)
    {
        figured f;
        trail_init(&f);
        tephra_effect effect = recipe_play(&f.r, *state, NULL);
        run_for(*state, 0.25, steps[i]);
        expect_trail(strips_at(*state, ORIGIN), (double[]){0, 0.2, 0.4, 0.5}, 4);
        run_for(*state, 1, steps[i]);
        expect_trail(strips_at(*state, ORIGIN), (double[]){1.7, 1.8, 2, 2.2, 2.4, 2.5}, 6);
        assert_ok(tephra_effect_kill(*state, effect));
    }
}

static void a_trail_survives_deaths_a_new_anchor_a_new_origin_and_reloads(void **state)
{
    figured f;
    trail_init(&f);
    f.r.emitter.burst_count = 0;
    f.r.effect.params = &(tephra_param){"life", TEPHRA_TYPE_FLOAT, {0.5}};
    f.r.effect.param_count = 1;
    recipe_add(&f.r, "lifetime", tephra_parameter("life"));
    tephra_effect effect = recipe_play(&f.r, *state, NULL);
    tephra_emit_desc emit = tephra_emit_desc_default();
    emit.position = &(tephra_position){0, 3, 0};
    assert_ok(tephra_effect_emit(*state, effect, NULL, &emit));
    set(*state, effect, (tephra_argument){.name = "life", .value = {9}, .count = 1});
    assert_ok(
        tephra_effect_emit(*state, effect, NULL, &(tephra_emit_desc){sizeof emit, .count = 1}));
    run_for(*state, 0.65, FRAME);
    const double xs[] = {0.5, 0.6, 0.8, 1, 1.2, 1.3};
    expect_trail(strips_at(*state, ORIGIN), xs, 6);

    emit.position = &(tephra_position){700, 0, 0}; // whose trail has no length yet
    assert_ok(tephra_effect_emit(*state, effect, NULL, &emit));
    expect_trail(strips_at(*state, ORIGIN), xs, 6);
    assert_ok(tephra_world_shift_origin(*state, (tephra_position){-1e5, 0, 0}));
    const tephra_position far = {1e5, 0, 0};
    expect_trail(strips_at(*state, far), xs, 6);

    recipe_add(&f.r, "drag", between(0, 1)); // which moves the trail's columns
    assert_ok(tephra_world_define_effect(*state, &f.r.effect));
    expect_trail(strips_at(*state, far), xs, 6);
    f.figure.segments = 2;
    f.r.emitter.space = TEPHRA_SPACE_LOCAL;
    assert_ok(tephra_world_define_effect(*state, &f.r.effect));
    expect_trail(strips_at(*state, far), (double[]){0.5, 0.8, 1.2, 1.3}, 4);
}

static void a_trail_is_seen_and_bounded_where_its_particle_is_not(void **state)
{
    figured f;
    trail_init(&f);
    f.figure.seconds = 10;
    f.figure.sprites = true;
    tephra_effect effect = recipe_play(&f.r, *state, NULL);
    run_for(*state, 10, 0.25);
    assert_int_equal(list_of(*state, (tephra_position){20, 0, 0})->item_count, 2);
    const tephra_draw_list *list =
        list_from(*state, (tephra_position){2, 0, 5}, (tephra_position){2, 0, 0}, 0.2F);
    assert_int_equal(list->item_count, 1);
    assert_int_equal(list->items->kind, TEPHRA_DRAW_STRIPS);
    assert_int_equal(list_of(*state, (tephra_position){0, 100, 0})->item_count, 0);
    tephra_bounds bounds;
    assert_true(tephra_effect_bounds(*state, effect, &bounds));
    assert_true(bounds.min.x <= 0 && bounds.min.x > -2 && bounds.max.x >= 20);
}

static void beam_init(figured *self)
{
    static const tephra_param target = {"target", TEPHRA_TYPE_POINT, {6, 0, 0}};
    figured_init(self, TEPHRA_FIGURE_BEAM);
    recipe_burst(&self->r, 1);
    self->r.effect.params = &target;
    self->r.effect.param_count = 1;
    self->figure.to = tephra_parameter("target");
}

static void a_beam_goes_from_the_effects_frame_to_a_point_and_scrolls(void **state)
{
    for (int space = 0; space < 2; space++)
    {
        figured f;
        beam_init(&f);
        f.r.emitter.space = (tephra_space)space;
        f.figure.from = tephra_vector(0, -1, 0);
        f.figure.segments = 4;
        f.figure.width = tephra_number(0.25);
        f.figure.tile = tephra_number(1);
        f.figure.scroll = tephra_number(3);
        tephra_play_desc play = tephra_play_desc_default();
        play.rotation = about_z(PI / 2);
        play.scale = 2;
        tephra_effect effect = recipe_play(&f.r, *state, &play);
        run_for(*state, 0.1, FRAME);
        strips all = strips_at(*state, ORIGIN);
        assert_int_equal(all.count, 4);
        for (uint32_t i = 0; i < 4; i++)
        {
            assert_near(all.at[i].head.position[0], 5.0 - i, 1e-5);
            assert_near(length_of(all.at[i].head.side), 0.25, 1e-5);
            assert_near(all.at[i].head.u, (3.0 - i) / 2 + 0.7, 1e-5);
        }
        assert_int_equal(
            list_from(*state, (tephra_position){5, 0, 1}, (tephra_position){5, 0, 0}, 0.2F)
                ->item_count,
            1);
        assert_ok(tephra_effect_kill(*state, effect));
    }
}

// Returns a sum that tells one shape from another.
static double check_bolt(tephra_world *world)
{
    strips all = strips_at(world, ORIGIN);
    assert_near(all.at[0].tail.position[1], 0, 1e-6);
    assert_near(all.at[all.count - 1].head.position[1], 0, 1e-6);
    double sum = 0, widest = 0;
    for (uint32_t i = 0; i < all.count; i++)
    {
        widest = fmax(widest, fabsf(all.at[i].head.position[1]));
        sum += (i + 1.0) * all.at[i].head.position[1];
    }
    assert_true(widest > 0.05 && widest <= 0.5);
    return sum;
}

static void jitter_keeps_its_ends_and_follows_the_seed_and_the_clock(void **state)
{
    double shapes[3][3];
    for (int trial = 0; trial < 3; trial++)
    {
        figured f;
        beam_init(&f);
        f.figure.jitter = tephra_number(0.5);
        f.figure.flicker = tephra_number(4);
        tephra_play_desc play = tephra_play_desc_default();
        play.seeded = true;
        play.seed = trial == 2 ? 8 : 7;
        tephra_effect effect = recipe_play(&f.r, *state, &play);
        for (int tenth = 0; tenth < 3; tenth++)
        {
            run_for(*state, 0.1, trial == 1 ? 0.1 : FRAME);
            shapes[trial][tenth] = check_bolt(*state);
        }
        assert_ok(tephra_effect_kill(*state, effect));
    }
    assert_true(shapes[0][0] == shapes[0][1] && shapes[0][1] != shapes[0][2]);
    assert_true(shapes[1][2] == shapes[0][2] && shapes[2][2] != shapes[0][2]);
}

static bool is_a_joint(const tephra_strip_segment *segments, uint32_t count, const float *position)
{
    for (uint32_t i = 0; i < count; i++)
        if (fabsf(segments[i].head.position[0] - position[0]) < 1e-5F &&
            fabsf(segments[i].head.position[1] - position[1]) < 1e-5F)
            return true;
    return false;
}

static void forks_leave_from_joints_and_stay_within_the_bounds(void **state)
{
    enum
    {
        TRUNK = 16,
        FORK = TRUNK / 2,
        FORKS = 6,
    };
    figured f;
    beam_init(&f);
    f.figure.segments = TRUNK;
    f.figure.forks = FORKS;
    f.figure.fork_length = tephra_number(0.8);
    f.figure.fork_angle = tephra_number(1.5);
    f.figure.width = tephra_number(0.01);
    f.figure.jitter = tephra_number(0.2);
    tephra_effect effect = recipe_play(&f.r, *state, NULL);
    run_for(*state, 0.1, FRAME);
    tephra_bounds bounds;
    assert_true(tephra_effect_bounds(*state, effect, &bounds));
    strips all = strips_at(*state, ORIGIN);
    assert_int_equal(all.count, TRUNK + FORKS * FORK);
    for (size_t i = 0; i < FORKS; i++)
    {
        const tephra_strip_segment *fork = all.at + TRUNK + i * FORK;
        const float *root = fork[FORK - 1].head.position, *tip = fork->tail.position;
        assert_true(i % 2 ? is_a_joint(fork - FORK, FORK, root) : is_a_joint(all.at, TRUNK, root));
        double length = length_of((float[]){tip[0] - root[0], tip[1] - root[1], tip[2] - root[2]});
        assert_true(i % 2 ? length <= 6 * 0.4 : length >= 6 * 0.4 && length <= 6 * 0.8);
        assert_true(tip[0] >= bounds.min.x && tip[0] <= bounds.max.x);
        assert_true(tip[1] >= bounds.min.y && tip[1] <= bounds.max.y);
    }

    f.figure.forks = TEPHRA_MAX_BEAM_FORKS + 1;
    assert_int_not_equal(tephra_world_define_effect(*state, &f.r.effect), TEPHRA_OK);
}

// Returns the allocations in its last 60 frames.
static uint64_t play_each_kind(rationed *memory)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.allocator = rationed_allocator(memory);
    desc.threads = 1;
    desc.deterministic = true;
    tephra_world *world = tephra_world_create(&desc);
    for (int kind = 0; world && kind <= TEPHRA_FIGURE_MESH; kind++)
    {
        figured f;
        ribbon_init(&f, 50, tephra_number(0.2));
        recipe_add(&f.r, "velocity", tephra_vector(1, 0, 0));
        recipe_rename(&f.r, world);
        f.figure.kind = (tephra_figure_kind)kind;
        f.figure.to = tephra_vector(0, 1, 0);
        f.figure.mesh = tephra_mesh_box(world, (tephra_vec3){1, 1, 1}, NULL);
        if (tephra_world_define_effect(world, &f.r.effect) == TEPHRA_OK)
            tephra_world_play(world, f.r.effect.name, NULL);
    }
    tephra_view view = tephra_view_default();
    tephra_view_look_at(&view, (tephra_position){0, 0, 9}, ORIGIN, 1, 1, 1, 99);
    uint64_t warm = 0;
    for (int frame = 0; world && frame < (memory->fail_at ? 16 : 90); frame++)
    {
        warm = frame <= 30 ? memory->calls : warm;
        tephra_world_step(world, FRAME);
        assert_true(tephra_world_draw_list(world, &view) || rationed_has_failed(memory));
    }
    warm = memory->calls - warm;
    tephra_world_destroy(world);
    assert_int_equal(memory->bytes, 0);
    return warm;
}

static void figures_allocate_nothing_once_warm_and_survive_each_failure(void **state)
{
    (void)state;
    rationed plenty = {0};
    assert_int_equal(play_each_kind(&plenty), 0);
    for (uint64_t call = 1; call <= plenty.calls; call++)
        play_each_kind(&(rationed){.fail_at = call});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_ribbon_goes_in_birth_order_through_deaths_and_the_wrap_of_ids),
        WORLD_TEST(a_teleport_a_restart_and_a_pause_each_break_a_ribbon),
        WORLD_TEST(each_lap_of_a_sequence_is_a_strand),
        WORLD_TEST(a_corner_is_mitred_and_a_hairpin_folds),
        WORLD_TEST(a_tiled_texture_stays_where_it_was_laid),
        WORLD_TEST(a_ribbon_reaches_to_where_it_is_born_and_not_to_its_effects_origin),
        WORLD_TEST(bounds_hold_the_arcs_of_a_short_blade_on_a_long_arm),
        WORLD_TEST(sleep_breaks_only_a_ribbon_that_was_moved_meanwhile),
        WORLD_TEST(a_sword_draws_an_arc_however_the_host_swings_it),
        WORLD_TEST(a_trail_is_sampled_by_time_at_any_frame_rate),
        WORLD_TEST(a_trail_survives_deaths_a_new_anchor_a_new_origin_and_reloads),
        WORLD_TEST(a_trail_is_seen_and_bounded_where_its_particle_is_not),
        WORLD_TEST(a_beam_goes_from_the_effects_frame_to_a_point_and_scrolls),
        WORLD_TEST(jitter_keeps_its_ends_and_follows_the_seed_and_the_clock),
        WORLD_TEST(forks_leave_from_joints_and_stay_within_the_bounds),
        cmocka_unit_test(figures_allocate_nothing_once_warm_and_survive_each_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
