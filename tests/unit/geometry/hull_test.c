// Convex hulls, against brute force.
#include "figures.h"

#include "geometry/hull.h"

#ifndef ROUNDS
#define ROUNDS 60
#endif

static bool face_runs(const tp_hull *hull, uint8_t index, uint8_t from, uint8_t to)
{
    const tp_hull_face *face = &hull->faces[index];
    const uint8_t *corners = hull->corners + face->first_corner;
    for (uint32_t i = 0; i < face->corner_count; i++)
        if (corners[i] == from && corners[(i + 1) % face->corner_count] == to)
            return true;
    return false;
}

static void check_topology(const tp_hull *hull)
{
    assert_in_range(hull->vertex_count, 4, TP_HULL_MOST_VERTICES);
    assert_int_equal(hull->vertex_count + hull->face_count, hull->edge_count + 2);
    uint32_t degrees[TP_HULL_MOST_VERTICES] = {0}, sides[TP_HULL_MOST_FACES] = {0};
    for (const tp_hull_edge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++)
    {
        assert_true(face_runs(hull, edge->left, edge->from, edge->to));
        assert_true(face_runs(hull, edge->right, edge->to, edge->from));
        assert_int_not_equal(edge->left, edge->right);
        degrees[edge->from]++;
        degrees[edge->to]++;
        sides[edge->left]++;
        sides[edge->right]++;
    }
    for (uint32_t v = 0; v < hull->vertex_count; v++)
        assert_true(degrees[v] >= 3);
    for (uint32_t f = 0; f < hull->face_count; f++)
        assert_int_equal(sides[f], hull->faces[f].corner_count);
}

static double height_above(const tp_hull_face *face, tephra_vec3 point)
{
    return tp_ddot(tp_widen(face->normal), tp_widen(point)) - face->offset;
}

static tp_hull build(workshop *shop, const tephra_vec3 *points, uint32_t count)
{
    tp_hull hull;
    assert_true(tp_hull_build(&shop->arena, points, count, &hull));
    check_topology(&hull);
    double slack = 1e-4 * tp_position_length(tp_box_span(&hull.box)) + 1e-6 * hull.radius;
    for (const tp_hull_face *face = hull.faces; face < hull.faces + hull.face_count; face++)
    {
        assert_near(tp_position_length(tp_widen(face->normal)), 1, 1e-6);
        for (uint32_t v = 0; v < hull.vertex_count; v++)
            assert_true(height_above(face, hull.vertices[v]) <= 1e-6 * hull.radius);
        for (uint32_t i = 0; i < face->corner_count; i++)
            assert_near(height_above(face, hull.vertices[hull.corners[face->first_corner + i]]), 0,
                        slack);
    }
    return hull;
}

static double support(const tephra_vec3 *points, uint32_t count, tp_dvec direction)
{
    double most = -HUGE_VAL;
    for (uint32_t i = 0; i < count; i++)
        most = fmax(most, tp_ddot(tp_widen(points[i]), direction));
    return most;
}

// The most that resting on the hull differs from resting on the points.
static double resting_error(workshop *shop, const tephra_vec3 *points, uint32_t count)
{
    tp_hull hull = build(shop, points, count);
    double worst = 0;
    for (uint32_t i = 0; i < hull.face_count + 30; i++)
    {
        tp_dvec down = i < hull.face_count ? tp_widen(hull.faces[i].normal)
                                           : tp_dunit(random_point(shop), (tp_dvec){0, 1, 0});
        worst = fmax(worst, fabs(support(points, count, down) -
                                 support(hull.vertices, hull.vertex_count, down)));
    }
    return worst;
}

static void place_at_random(workshop *shop, tephra_vec3 *points, uint32_t count, double size,
                            double distance)
{
    tp_dvec x = tp_dunit(random_point(shop), (tp_dvec){1, 0, 0});
    tp_dvec y = tp_dunit(tp_dcross(x, random_point(shop)), x), z = tp_dcross(x, y);
    tp_dvec origin = tp_dscale(random_point(shop), distance);
    for (tephra_vec3 *p = points; p < points + count; p++)
    {
        tp_dvec turned = tp_position_plus(tp_position_plus(tp_dscale(x, p->x), y, p->y), z, p->z);
        *p = tp_narrow(tp_dscale(tp_dadd(origin, turned), size));
    }
}

static void test_a_hull_is_the_shape_of_its_points_at_any_size(void **state)
{
    static const double SIZES[] = {1, 1e-8, 1e3, 1e30};
    for (uint32_t round = 0; round < 2 * ROUNDS; round++)
    {
        tephra_vec3 points[64];
        uint32_t count = 8 + round % 57;
        for (uint32_t i = 0; i < count; i++)
        {
            tp_dvec p = random_point(*state);
            points[i] = tp_narrow(round % 3 ? p : tp_dunit(p, p));
        }
        place_at_random(*state, points, count, SIZES[round % 4], round % 5);
        assert_near(resting_error(*state, points, count) / SIZES[round % 4], 0, 2e-4);
    }
}

static void test_coplanar_and_repeated_points_leave_a_box_with_six_faces(void **state)
{
    for (uint32_t round = 0; round < ROUNDS; round++)
    {
        tephra_vec3 points[250];
        for (uint32_t i = 0; i < 250; i++)
        {
            uint32_t k = (i * 7 + round) % 125, y = k / 5 % 5, z = k / 25;
            points[i] = (tephra_vec3){(float)(k % 5), 0.5f * (float)y, 0.1f * (float)z};
        }
        if (round > 0)
            place_at_random(*state, points, 250, 1, round % 20);
        tp_hull hull = build(*state, points, 250);
        assert_int_equal(hull.vertex_count, 8);
        assert_int_equal(hull.face_count, 6);
    }
}

static void test_points_on_a_lattice_or_nearly_in_a_plane_give_a_valid_hull(void **state)
{
    for (uint32_t round = 0; round < 4 * ROUNDS; round++)
    {
        tephra_vec3 points[50];
        uint32_t count = 1 + round % 50;
        double dome = pow(10, -4 + 2 * random_signed(*state));
        for (uint32_t i = 0; i < count; i++)
        {
            tp_dvec p = random_point(*state);
            if (round % 3 == 0)
                p = (tp_dvec){floor(2 * p.x), floor(2 * p.y), floor(2 * p.z)};
            else
                p.y = i == 0 && round % 3 == 1 ? -1 : -dome * (p.x * p.x + p.z * p.z);
            points[i] = tp_narrow(p);
        }
        place_at_random(*state, points, count, 1, 0);
        assert_near(resting_error(*state, points, count), 0, 6e-3);
    }
}

static void test_a_point_a_line_and_a_square_become_thin_boxes(void **state)
{
    const tephra_vec3 points[] = {{0, 3, 0}, {1, 3, 0}, {1, 3, 1}, {0, 3, 1}};
    for (uint32_t count = 1; count <= 4; count *= 2)
    {
        tp_hull hull = build(*state, points, count);
        assert_int_equal(hull.vertex_count, 8);
        assert_int_equal(hull.face_count, 6);
        assert_near(hull.box.min[1], 2.9995, 1e-6);
        assert_near(hull.box.max[1], 3.0005, 1e-6);
    }
}

// At best 124 equal triangles span the sphere, and the middle of each is 0.039 below it.
static void test_a_ball_is_simplified_nearly_as_well_as_can_be(void **state)
{
    static tephra_vec3 points[3000];
    for (uint32_t i = 0; i < LENGTH(points); i++)
        points[i] = tp_narrow(tp_dunit(random_point(*state), (tp_dvec){0, 1, 0}));
    assert_int_equal(build(*state, points, LENGTH(points)).vertex_count, TP_HULL_MOST_VERTICES);
    assert_near(resting_error(*state, points, LENGTH(points)), 0, 2 * 0.039);
}

static void test_a_simplified_cylinder_keeps_its_flat_ends(void **state)
{
    tephra_vec3 points[512];
    for (uint32_t i = 0; i < 512; i++)
        points[i] = (tephra_vec3){(float)cos((i & ~1U) * PI / 256), (float)(i % 2),
                                  (float)sin((i & ~1U) * PI / 256)};
    assert_near(resting_error(*state, points, 512), 0, 1 - cos(PI / 16) + 1e-5);
    tp_hull hull = build(*state, points, 512);
    int ends = 0;
    for (uint32_t f = 0; f < hull.face_count; f++)
        ends += fabsf(hull.faces[f].normal.y) > 0.99f;
    assert_int_equal(ends, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(test_a_hull_is_the_shape_of_its_points_at_any_size),
        WORKSHOP_TEST(test_coplanar_and_repeated_points_leave_a_box_with_six_faces),
        WORKSHOP_TEST(test_points_on_a_lattice_or_nearly_in_a_plane_give_a_valid_hull),
        WORKSHOP_TEST(test_a_point_a_line_and_a_square_become_thin_boxes),
        WORKSHOP_TEST(test_a_ball_is_simplified_nearly_as_well_as_can_be),
        WORKSHOP_TEST(test_a_simplified_cylinder_keeps_its_flat_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
