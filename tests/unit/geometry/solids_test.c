// Models, and the mass, bonds and signature of their parts.
#include "figures.h"

#include "geometry/fracture.h"
#include "geometry/solids.h"

static const tp_dvec ZERO = {0, 0, 0}, ONE = {1, 1, 1};

static tp_solids build(workshop *shop, const tp_model *model)
{
    tp_solids solids;
    assert_true(tp_solids_build(&shop->arena, &model->data, &solids));
    return solids;
}

static void cut_cube(workshop *shop, uint32_t pieces, uint64_t seed)
{
    workshop_clear(shop);
    add_block_part(&shop->model, "cube", ZERO, ONE);
    tephra_fracture_desc desc = {.size = sizeof desc, .pieces = pieces, .seed = seed};
    assert_int_equal(tp_fracture(&shop->pieces, &shop->model.data, "cube", &desc), TEPHRA_OK);
}

static void test_a_box_faces_outwards_with_an_upright_unmirrored_image_on_each_side(void **state)
{
    workshop *shop = *state;
    assert_true(tp_model_add_box(&shop->model, (tephra_vec3){1, 2, 3}, 0));
    const tephra_mesh_data *box = &shop->model.data;
    assert_int_equal(box->index_count, 36);
    assert_near(mesh_volume(box), 6, 1e-6);
    for (uint32_t i = 0; i < 36; i += 3)
    {
        const tephra_mesh_vertex *a = &box->vertices[box->indices[i]],
                                 *b = &box->vertices[box->indices[i + 1]],
                                 *c = &box->vertices[box->indices[i + 2]];
        tp_dvec normal = tp_dunit(
            tp_dnormal(tp_dvec_of(a->position), tp_dvec_of(b->position), tp_dvec_of(c->position)),
            ZERO);
        assert_near(tp_ddot(normal, tp_dvec_of(a->normal)), 1, 1e-6);
        // v runs down the image, so half of it, anticlockwise, has this area.
        assert_near((b->uv[0] - a->uv[0]) * (c->uv[1] - a->uv[1]) -
                        (b->uv[1] - a->uv[1]) * (c->uv[0] - a->uv[0]),
                    -1, 0);
        if (a->normal[1] == 0)
            assert_near(c->uv[1], c->position[1] < 0, 0);
    }
}

static void test_a_copied_part_keeps_its_name_shape_and_materials(void **state)
{
    workshop *shop = *state;
    add_block_part(&shop->model, "first", ZERO, ONE);
    add_block_part(&shop->model, "second", ONE, (tp_dvec){2, 3, 4});
    assert_true(tp_model_copy_part(&shop->pieces, &shop->model.data, 1));
    const tephra_mesh_data *copy = &shop->pieces.data;
    assert_string_equal(copy->parts[0].name, "second");
    assert_near(mesh_volume(copy), 6, 1e-6);
    assert_int_equal(copy->surface_count, 3);
    assert_int_equal(copy->surfaces[1].material, 1);
    assert_near(tp_mesh_box(copy, 0, 1).max[2], 4, 0);
}

static void test_a_block_has_its_mass_inside_out_or_open_or_far_away(void **state)
{
    workshop *shop = *state;
    const tp_dvec low = {1000, 0, -1}, high = {1001, 2, 2};
    add_block_part(&shop->model, "closed", low, high);
    add_block_part(&shop->model, "inside out", high, low);
    add_block_part(&shop->model, "open", low, high);
    add_triangle(&shop->model, low, high, (tp_dvec){1000, 1, 1}, 0);
    tp_solids solids = build(shop, &shop->model);
    const double moments[3] = {6 * (4 + 9) / 12.0, 6 * (1 + 9) / 12.0, 6 * (1 + 4) / 12.0};
    for (const tp_solid *solid = solids.items; solid < solids.items + 3; solid++)
    {
        assert_near(solid->volume, 6, 1e-5);
        assert_near(tp_position_length(tp_dsub(tp_widen(solid->centre), (tp_dvec){1000.5, 1, 0.5})),
                    0, 1e-5);
        assert_near(solid->hull.box.max[2], 1.5, 1e-5);
        assert_int_equal(solid->convex, solid < solids.items + 2);
        for (int i = 0; i < 9; i++)
            assert_near(solid->inertia[i / 3][i % 3], i % 4 ? 0 : moments[i / 3], 1e-5);
    }
}

static void test_a_concave_part_has_its_own_mass(void **state)
{
    workshop *shop = *state;
    assert_true(tp_model_begin_part(&shop->model, "corner"));
    add_tiles(&shop->model, (const char *[]){"##", "#."}, 2);
    assert_true(tp_model_begin_part(&shop->model, "ring"));
    add_torus(&shop->model, 2, 0.5, 80, 60);
    const tp_solid *solids = build(shop, &shop->model).items;
    assert_false(solids[0].convex);
    assert_near(solids[0].volume, 3, 1e-6);
    assert_near(solids[0].centre.x, 5.0 / 6, 1e-6);
    // Three cubes at (-1, -1), (2, -1) and (-1, 2) thirds from the centre.
    assert_near(solids[0].inertia[0][1], -(1 - 2 - 2) / 9.0, 1e-6);
    double volume = 2 * PI * PI * 2 * 0.25;
    assert_near(solids[1].volume / volume, 1, 0.004);
    assert_near(solids[1].inertia[1][1] / (volume * (4 + 0.75 * 0.25)), 1, 0.006);
}

static void test_flat_and_empty_parts_still_have_mass(void **state)
{
    workshop *shop = *state;
    assert_true(tp_model_begin_part(&shop->model, "empty"));
    assert_true(tp_model_begin_part(&shop->model, "two-sided"));
    add_triangle(&shop->model, ZERO, (tp_dvec){3, 0, 0}, (tp_dvec){0, 3, 0}, 0);
    add_triangle(&shop->model, ZERO, (tp_dvec){0, 3, 0}, (tp_dvec){3, 0, 0}, 0);
    tp_solids solids = build(shop, &shop->model);
    assert_true(solids.items[0].volume > 0 && solids.items[0].inertia[1][1] > 0);
    assert_near(solids.items[1].volume, 4.5 * 0.003, 1e-6);
    assert_near(solids.items[1].centre.x, 1, 1e-5);
}

static void test_blocks_bond_across_faces_and_margins_but_not_edges(void **state)
{
    static const double MARGINS[] = {0, 0.002, 0.02};
    workshop *shop = *state;
    for (int m = 0; m < 3; m++)
    {
        workshop_clear(shop);
        for (int i = 0; i < 64; i++)
        {
            tp_dvec low = {0.1 * (i & 3), 0.1 * (i >> 2 & 3), 0.1 * (i >> 4)};
            add_block_part(&shop->model, "block", low,
                           tp_position_plus(low, ONE, 0.1 - MARGINS[m]));
        }
        tp_solids solids = build(shop, &shop->model);
        assert_int_equal(solids.bond_count, m < 2 ? 3 * 3 * 16 : 0);
        for (uint32_t i = 0; i < solids.bond_count; i++)
        {
            uint32_t step = solids.bonds[i].b - solids.bonds[i].a;
            assert_true(step == 1 || step == 4 || step == 16);
        }
    }
}

static void test_a_sunk_part_is_bonded_and_one_in_a_hollow_is_not(void **state)
{
    workshop *shop = *state;
    assert_true(tp_model_begin_part(&shop->model, "frame"));
    add_tiles(&shop->model, (const char *[]){"###", "#.#", "###"}, 3);
    add_block_part(&shop->model, "loose", (tp_dvec){1.2, 1.2, 0}, (tp_dvec){1.8, 1.8, 1});
    add_block_part(&shop->model, "peg", (tp_dvec){0.2, 0.2, 0.5}, (tp_dvec){0.8, 0.8, 2});
    tp_solids solids = build(shop, &shop->model);
    assert_int_equal(solids.bond_count, 1);
    assert_int_equal(solids.bonds[0].a, 0);
    assert_int_equal(solids.bonds[0].b, 2);
}

static void test_concave_parts_bond_if_they_pass_through_each_other(void **state)
{
    workshop *shop = *state;
    static const double RADII[] = {1, 1.3, 2};
    for (int i = 0; i < 3; i++)
    {
        assert_true(tp_model_begin_part(&shop->model, "ring"));
        add_torus(&shop->model, RADII[i], 0.2, 24, 8);
    }
    tp_solids solids = build(shop, &shop->model);
    assert_int_equal(solids.bond_count, 1);
    assert_int_equal(solids.bonds[0].b, 1);
}

// An octahedron's faces meet along 12 edges, and 12 more pairs of them only at a corner.
static void test_sheets_bond_along_their_borders(void **state)
{
    workshop *shop = *state;
    for (int i = 0; i < 8; i++)
    {
        assert_true(tp_model_begin_part(&shop->model, "sheet"));
        add_triangle(&shop->model, (tp_dvec){i & 1 ? 1 : -1, 0, 0}, (tp_dvec){0, i & 2 ? 1 : -1, 0},
                     (tp_dvec){0, 0, i & 4 ? 1 : -1}, 0);
    }
    assert_int_equal(build(shop, &shop->model).bond_count, 12);
}

// Of a cell's faces that lie in one plane with a face of the other, which in a Voronoi diagram
// means that they share it.
static double shared_area(const tephra_mesh_data *mesh, uint32_t a, uint32_t b)
{
    uint32_t count;
    const uint32_t *indices = part_indices(mesh, a, &count);
    double area = 0;
    for (const uint32_t *v = indices; v < indices + count; v += 3)
    {
        const tephra_mesh_vertex *own = &mesh->vertices[v[0]];
        bool shared = false;
        for (uint32_t i = 0; i < mesh->parts[b].vertex_count; i++)
            shared |=
                mesh->vertices[mesh->parts[b].first_vertex + i].normal[0] == -own->normal[0] &&
                own->normal[0] != 0 && fabsf(own->normal[0]) != 1;
        tp_dvec normal =
            tp_dnormal(tp_dvec_of(own->position), tp_dvec_of(mesh->vertices[v[1]].position),
                       tp_dvec_of(mesh->vertices[v[2]].position));
        area += shared ? tp_position_length(normal) / 2 : 0;
    }
    return area;
}

static void test_cells_bond_with_their_voronoi_neighbours(void **state)
{
    workshop *shop = *state;
    for (uint64_t seed = 0; seed < 5; seed++)
    {
        cut_cube(shop, 24, seed);
        tp_solids solids = build(shop, &shop->pieces);
        const tp_bond *next = solids.bonds, *end = next + solids.bond_count;
        for (uint32_t a = 0; a < 24; a++)
        {
            assert_true(solids.items[a].convex);
            for (uint32_t b = a + 1; b < 24; b++)
            {
                bool bonded = next < end && next->a == a && next->b == b;
                next += bonded;
                double area = shared_area(&shop->pieces.data, a, b);
                assert_true(bonded ? area > 0 : area < 1e-4);
            }
        }
        assert_ptr_equal(next, end);
    }
}

static void test_cells_from_blender_are_closed_and_all_hold_together(void **state)
{
    workshop *shop = *state;
    add_sample(&shop->model, "cube_fragments.glb");
    assert_int_equal(tp_find_intact_part(&shop->model.data), -1);
    tp_solids solids = build(shop, &shop->model);
    uint32_t reached = 1;
    for (uint32_t part = 0; part < 8; part++)
    {
        assert_near(solids.items[part].volume / part_volume(&shop->model.data, part), 1, 1e-6);
        for (const tp_bond *bond = solids.bonds; bond < solids.bonds + solids.bond_count; bond++)
        {
            uint32_t both = 1U << bond->a | 1U << bond->b;
            reached |= reached & both ? both : 0;
        }
    }
    assert_int_equal(reached, 0xff);
}

static void test_the_signature_tells_fractures_apart_but_not_roundings(void **state)
{
    workshop *shop = *state;
    uint32_t signatures[20];
    for (uint32_t seed = 0; seed < 20; seed++)
    {
        cut_cube(shop, 2, seed);
        signatures[seed] = build(shop, &shop->pieces).signature;
        for (uint32_t other = 0; other < seed; other++)
            assert_int_not_equal(signatures[seed], signatures[other]);
        for (uint32_t v = 0; v < shop->pieces.data.vertex_count; v++)
            vertex_to_change(&shop->pieces, v)->position[0] *= 1.0000001f;
        assert_int_equal(build(shop, &shop->pieces).signature, signatures[seed]);
    }
}

static void test_the_intact_object_is_found_among_or_beside_its_cells(void **state)
{
    workshop *shop = *state;
    for (uint32_t seed = 0; seed < 40; seed++)
    {
        uint32_t count = 2 + seed % 5;
        cut_cube(shop, count, seed);
        assert_int_equal(tp_find_intact_part(&shop->pieces.data), -1);
        tp_dvec low = {seed % 2 ? 3 : 0, 0, 0};
        add_block_part(&shop->pieces, "whole", low, tp_dadd(low, ONE));
        assert_int_equal(tp_find_intact_part(&shop->pieces.data), count);
    }
    cut_cube(shop, 4, 1);
    add_block_part(&shop->pieces, "plinth", (tp_dvec){0, -1, 0}, (tp_dvec){1, 0, 1});
    assert_int_equal(tp_find_intact_part(&shop->pieces.data), -1);
}

static void test_any_allocation_may_fail(void **state)
{
    workshop *shop = *state;
    cut_cube(shop, 6, 1);
    assert_true(tp_model_begin_part(&shop->pieces, "open"));
    add_triangle(&shop->pieces, ZERO, ONE, (tp_dvec){1, 0, 0}, 0);
    tp_solids solids;
    for (uint64_t nth = 1, done = 0; !done; nth++)
    {
        shop->ration.fail_at = shop->ration.calls + nth;
        done = tp_solids_build(&shop->arena, &shop->pieces.data, &solids);
        assert_int_equal(done, !rationed_has_failed(&shop->ration));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(test_a_box_faces_outwards_with_an_upright_unmirrored_image_on_each_side),
        WORKSHOP_TEST(test_a_copied_part_keeps_its_name_shape_and_materials),
        WORKSHOP_TEST(test_a_block_has_its_mass_inside_out_or_open_or_far_away),
        WORKSHOP_TEST(test_a_concave_part_has_its_own_mass),
        WORKSHOP_TEST(test_flat_and_empty_parts_still_have_mass),
        WORKSHOP_TEST(test_blocks_bond_across_faces_and_margins_but_not_edges),
        WORKSHOP_TEST(test_a_sunk_part_is_bonded_and_one_in_a_hollow_is_not),
        WORKSHOP_TEST(test_concave_parts_bond_if_they_pass_through_each_other),
        WORKSHOP_TEST(test_sheets_bond_along_their_borders),
        WORKSHOP_TEST(test_cells_bond_with_their_voronoi_neighbours),
        WORKSHOP_TEST(test_cells_from_blender_are_closed_and_all_hold_together),
        WORKSHOP_TEST(test_the_signature_tells_fractures_apart_but_not_roundings),
        WORKSHOP_TEST(test_the_intact_object_is_found_among_or_beside_its_cells),
        WORKSHOP_TEST(test_any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
