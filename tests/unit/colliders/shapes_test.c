#include "unit/stage.h"

#include "geometry/box_hull.h"
#include "geometry/model.h"
#include "geometry/shapes.h"
#include "geometry/vector.h"
#include "world/internal.h"

static const tephra_vec3 HALF = {1, 0.5f, 2};

static float box_distance(tephra_vec3 p)
{
    tephra_vec3 d = {fabsf(p.x) - HALF.x, fabsf(p.y) - HALF.y, fabsf(p.z) - HALF.z};
    return tp_length((tephra_vec3){fmaxf(d.x, 0), fmaxf(d.y, 0), fmaxf(d.z, 0)}) +
           fminf(fmaxf(d.x, fmaxf(d.y, d.z)), 0);
}

static float shell_distance(tephra_vec3 p)
{
    return fabsf(box_distance(p));
}

static float capsule_distance(tephra_vec3 p)
{
    return tp_length((tephra_vec3){p.x, fmaxf(fabsf(p.y) - 1, 0), p.z}) - 0.75f;
}

static tephra_vec3 random_point(uint64_t *seed)
{
    float xyz[3];
    for (int c = 0; c < 3; c++)
        xyz[c] = (float)next_random(seed) * 7 - 3.5f;
    return tp_vec3_of(xyz);
}

static void check_cast(const tp_shape *shape, float (*distance)(tephra_vec3), tephra_vec3 from,
                       tephra_vec3 way, float radius)
{
    tp_touch touch;
    float (*solid)(tephra_vec3) = distance == shell_distance ? box_distance : distance;
    bool hit = tp_shape_cast(shape, from, way, radius, &touch);
    for (int i = 0; i < 200; i++) // nothing was passed on the way
    {
        float fraction = (hit ? touch.distance : 1) * (float)i / 200;
        assert_true(solid(tp_add_scaled(from, way, fraction)) > radius - 1e-4f);
    }
    if (!hit)
        return;
    tephra_vec3 centre = tp_add_scaled(from, way, touch.distance);
    assert_near(distance(centre), radius, 1e-4);
    assert_near(distance(touch.point), 0, 1e-4);
    assert_near(distance(tp_add_scaled(touch.point, touch.normal, 0.01f)), 0.01, 1e-4);
}

static void check_against(const tp_shape *shape, float (*distance)(tephra_vec3))
{
    uint64_t seed = 3;
    for (int i = 0; i < 1500; i++)
    {
        tephra_vec3 from = random_point(&seed), way = tp_sub(random_point(&seed), from);
        tp_touch touch;
        assert_int_equal(tp_shape_nearest(shape, from, 1, &touch), distance(from) <= 1);
        if (distance(from) <= 1)
        {
            assert_near(touch.distance, distance(from), 1e-5);
            assert_near(
                tp_length(tp_sub(tp_add_scaled(touch.point, touch.normal, touch.distance), from)),
                0, 1e-5);
        }
        float radius = i % 2 ? 0.3f : 0;
        if (distance(from) > radius && (distance != shell_distance || box_distance(from) > 0))
            check_cast(shape, distance, from, way, radius);
    }
}

static void a_box_agrees_with_its_distance_formula(void **state)
{
    (void)state;
    tp_box_hull box;
    tp_box_hull_init(&box, HALF);
    check_against(&(tp_shape){.kind = TP_SHAPE_HULL, .hull = &box.hull}, box_distance);
}

static void a_capsule_agrees_with_its_distance_formula(void **state)
{
    (void)state;
    check_against(&(tp_shape){.kind = TP_SHAPE_CAPSULE, .radius = 0.75f, .half_length = 1},
                  capsule_distance);
}

static tp_triangles box_triangles(tp_arena *arena)
{
    tp_model model = {.context = arena->context};
    tp_triangles triangles;
    assert_true(tp_model_add_box(&model, tp_scale(HALF, 2), 0));
    assert_true(tp_triangles_build(arena, model.data.vertices, sizeof(tephra_mesh_vertex),
                                   model.data.indices, model.data.index_count, &triangles));
    tp_model_destroy(&model);
    return triangles;
}

static void a_box_of_triangles_agrees_with_its_distance_formula(void **state)
{
    tp_arena arena = {.context = tp_world_context(*state)};
    tp_triangles triangles = box_triangles(&arena);
    check_against(&(tp_shape){.kind = TP_SHAPE_TRIANGLES, .triangles = &triangles}, shell_distance);
    tp_arena_destroy(arena);
}

static void a_box_has_ridges_only_outside_and_not_on_its_diagonals(void **state)
{
    tp_arena arena = {.context = tp_world_context(*state)};
    tp_triangles triangles = box_triangles(&arena);
    assert_int_equal(triangles.count, 12);
    for (const tp_triangle *self = triangles.items; self < triangles.items + 12; self++)
        for (int i = 0; i < 3; i++)
        {
            tephra_vec3 edge = tp_sub(self->corners[(i + 1) % 3], self->corners[i]);
            bool diagonal = (edge.x != 0) + (edge.y != 0) + (edge.z != 0) > 1;
            assert_int_equal(self->ridges >> i & 9, !diagonal);
        }
    tp_arena_destroy(arena);
}

static void no_ray_slips_through_the_seams_of_a_grid(void **state)
{
    enum
    {
        SIDE = 24
    };
    tephra_vec3 vertices[SIDE * SIDE];
    uint32_t indices[6 * SIDE * SIDE], count = 0;
    for (uint32_t z = 0; z < SIDE; z++)
        for (uint32_t x = 0, at = z * SIDE; x < SIDE; x++, at++)
        {
            vertices[at] = (tephra_vec3){(float)x * 0.7f, sinf((float)at) * 0.1f, (float)z * 0.3f};
            const uint32_t quad[6] = {at, at + SIDE, at + 1, at + 1, at + SIDE, at + SIDE + 1};
            for (int i = 0; i < 6 && x < SIDE - 1 && z < SIDE - 1; i++)
                indices[count++] = quad[i];
        }
    tp_arena arena = {.context = tp_world_context(*state)};
    tp_triangles triangles;
    assert_true(tp_triangles_build(&arena, vertices, sizeof *vertices, indices, count, &triangles));
    tp_shape shape = {.kind = TP_SHAPE_TRIANGLES, .triangles = &triangles};
    for (uint32_t i = 0; i + 1 < count; i += 3)
    {
        tephra_vec3 seam = tp_scale(tp_add(vertices[indices[i]], vertices[indices[i + 1]]), 0.5f);
        tephra_vec3 way = {0.3f, i % 2 ? 4 : -4, 0.1f};
        tp_touch touch;
        assert_true(tp_shape_cast(&shape, tp_add_scaled(seam, way, -0.5f), way, 0, &touch));
        assert_near(touch.distance, 0.5, 1e-4);
    }
    tp_arena_destroy(arena);
}

static void what_touches_meets_the_surface_only_if_it_heads_in(void **state)
{
    (void)state;
    tp_box_hull box;
    tp_box_hull_init(&box, HALF);
    tp_shape shape = {.kind = TP_SHAPE_HULL, .hull = &box.hull};
    tp_touch touch;
    assert_true(
        tp_shape_cast(&shape, (tephra_vec3){0, 0.6f, 0}, (tephra_vec3){0, -1, 0}, 0.2f, &touch));
    assert_near(touch.distance, 0, 0);
    assert_false(tp_shape_cast(&shape, (tephra_vec3){0, 0.6f, 0}, TP_UP, 0.2f, &touch));
    assert_false(tp_shape_cast(&shape, (tephra_vec3){0}, TP_UP, 0, &touch));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_agrees_with_its_distance_formula),
        cmocka_unit_test(a_capsule_agrees_with_its_distance_formula),
        WORLD_TEST(a_box_of_triangles_agrees_with_its_distance_formula),
        WORLD_TEST(a_box_has_ridges_only_outside_and_not_on_its_diagonals),
        WORLD_TEST(no_ray_slips_through_the_seams_of_a_grid),
        cmocka_unit_test(what_touches_meets_the_surface_only_if_it_heads_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
