// Cutting meshes into Voronoi cells.
#include "figures.h"

#include "geometry/fracture.h"

#include <stdio.h>
#include <stdlib.h>

#ifndef SEEDS
#define SEEDS 6
#endif

static const tp_dvec LOW = {-0.5, -0.5, -0.5}, HIGH = {0.5, 0.5, 0.5};

static tephra_result try_cut(workshop *shop, uint32_t pieces, uint64_t seed, const tp_dvec *seeds)
{
    tp_model_destroy(&shop->pieces);
    tephra_fracture_desc desc = {
        .size = sizeof desc, .pieces = pieces, .seed = seed, .uv_scale = 2};
    return tp_fracture_at(&shop->pieces, &shop->model.data, "thing.obj", &desc, seeds);
}

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, 6 * sizeof(float));
}

// Every edge, by its ends' positions, is run as often each way: once, if `manifold`.
static void check_closed(const tephra_mesh_data *mesh, uint32_t part, bool manifold)
{
    uint32_t count;
    const uint32_t *indices = part_indices(mesh, part, &count);
    float(*edges)[6] = test_calloc(2 * count, sizeof *edges), (*reversed)[6] = edges + count;
    for (uint32_t i = 0; i < count; i++)
    {
        assert_in_range(indices[i] - mesh->parts[part].first_vertex, 0,
                        mesh->parts[part].vertex_count - 1);
        const float *from = mesh->vertices[indices[i]].position;
        const float *to = mesh->vertices[indices[i % 3 == 2 ? i - 2 : i + 1]].position;
        for (int c = 0; c < 3; c++)
        {
            edges[i][c] = reversed[i][3 + c] = from[c] + 0.0f;
            edges[i][3 + c] = reversed[i][c] = to[c] + 0.0f;
        }
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    qsort(reversed, count, sizeof *edges, compare_edges);
    for (uint32_t i = 0; i < count; i++)
    {
        assert_true(compare_edges(edges[i], reversed[i]) == 0);
        assert_true(!manifold || i == 0 || compare_edges(edges[i], edges[i - 1]) != 0);
    }
    test_free(edges);
}

// Of one material. With `folded`, only of triangles that face away from their normals.
static double area_of(const tephra_mesh_data *mesh, uint32_t material, bool folded)
{
    double area = 0;
    for (const tephra_mesh_surface *s = mesh->surfaces; s < mesh->surfaces + mesh->surface_count;
         s++)
        for (uint32_t i = 0; s->material == material && i < s->index_count; i += 3)
        {
            const uint32_t *v = mesh->indices + s->first_index + i;
            tp_dvec normal = tp_dnormal(tp_dvec_of(mesh->vertices[v[0]].position),
                                        tp_dvec_of(mesh->vertices[v[1]].position),
                                        tp_dvec_of(mesh->vertices[v[2]].position));
            if (!folded || tp_ddot(normal, tp_dvec_of(mesh->vertices[v[0]].normal)) < 0)
                area += tp_position_length(normal) / 2;
        }
    return area;
}

// Cuts, checks all that must hold of any fracture, and returns the number of pieces.
static uint32_t cut(workshop *shop, uint32_t pieces, uint64_t seed, const tp_dvec *seeds)
{
    if (try_cut(shop, pieces, seed, seeds) != TEPHRA_OK)
        fail_msg("seed %u: %s", (unsigned)seed, shop->context.last_error);
    const tephra_mesh_data *source = &shop->model.data, *made = &shop->pieces.data;
    for (uint32_t part = 0; part < made->part_count; part++)
    {
        // A chosen wall can lie along an inner edge, and pinch a piece there.
        check_closed(made, part, !seeds);
        assert_true(part_volume(made, part) > 0);
    }
    assert_near(mesh_volume(made) / fabs(mesh_volume(source)), 1, 1e-5);
    double area = area_of(source, 0, false) + area_of(source, 1, false);
    for (uint32_t material = 0; material < made->material_count; material++)
        assert_near(area_of(made, material, true) / area, 0, 1e-6);
    // Chosen seeds can put a wall exactly in a face, which then becomes part of the cut.
    for (uint32_t material = 0; !seeds && material < 2; material++)
        assert_near(area_of(made, material, false), area_of(source, material, false), 1e-5 * area);
    return made->part_count;
}

static void cut_many_ways(workshop *shop)
{
    static const uint32_t COUNTS[] = {2, 5, 24, 1, 70, 3};
    for (uint32_t seed = 0; seed < SEEDS; seed++)
        assert_true(cut(shop, COUNTS[seed % 6], seed, NULL) >= COUNTS[seed % 6]);
}

static tp_model *start(workshop *shop)
{
    workshop_clear(shop);
    assert_true(tp_model_begin_part(&shop->model, "thing"));
    return &shop->model;
}

static void test_a_convex_mesh_gives_the_pieces_asked_for(void **state)
{
    workshop *shop = *state;
    add_block(start(shop), LOW, HIGH);
    for (uint32_t seed = 0; seed < 5 * SEEDS; seed++)
        assert_int_equal(cut(shop, 24, seed, NULL), 24);
    assert_string_equal(shop->pieces.data.parts[0].name, "cell_001");
    assert_string_equal(shop->pieces.data.parts[23].name, "cell_024");
    assert_int_equal(cut(shop, 1, 1, NULL), 1);
    assert_int_equal(shop->pieces.data.index_count, 36);
    assert_int_equal(cut(shop, 600, 1, NULL), 600);
    add_block(start(shop), (tp_dvec){-7.5, -1, -0.002}, (tp_dvec){7.5, 1, 0.002});
    for (uint32_t seed = 0; seed < SEEDS; seed++)
        assert_int_equal(cut(shop, 50, seed, NULL), 50);
}

static void test_size_does_not_matter(void **state)
{
    static const double SIZES[] = {1e-9, 1e-3, 1e4, 1e12};
    for (uint32_t i = 0; i < LENGTH(SIZES); i++)
    {
        add_torus(start(*state), SIZES[i], SIZES[i] / 3, 12, 6);
        assert_true(cut(*state, 10, i, NULL) >= 10);
    }
}

static void test_concave_meshes_keep_their_volume_and_surface(void **state)
{
    static const char *const SIEVE[] = {"#########", "#.#.#...#", "#####.#.#", "#..##.#.#",
                                        "#######.#"};
    add_torus(start(*state), 1, 0.3, 24, 12);
    cut_many_ways(*state);
    add_vase(start(*state), 0.004, 20, 10);
    cut_many_ways(*state);
    add_tiles(start(*state), SIEVE, LENGTH(SIEVE));
    cut_many_ways(*state);
}

static void test_a_rough_mesh_may_lie_askew_and_far_from_the_origin(void **state)
{
    static const char *const RING[] = {"####", "#..#", "#.##", "###."};
    workshop *shop = *state;
    for (uint32_t seed = 0; seed < SEEDS; seed++)
    {
        tp_model *model = start(shop);
        double profile[30][2];
        for (int i = 0; i < 30; i++)
        {
            double spike = 0.5 + 0.4 * random_signed(shop);
            profile[i][0] = 1 + spike * cos(PI * i / 15);
            profile[i][1] = spike * sin(PI * i / 15);
        }
        if (seed % 2)
            add_lathe(model, (const double(*)[2])profile, 30, 9);
        else
            add_tiles(model, RING + seed % 4, 2);
        for (uint32_t v = 0; v < model->data.vertex_count; v++)
        {
            tephra_mesh_vertex *vertex = vertex_to_change(model, v);
            for (int k = 0; k < 4; k++)
            {
                float *p = (k / 2 ? vertex->normal : vertex->position) + k % 2, x = p[0];
                p[0] = 0.6f * x - 0.8f * p[1];
                p[1] = 0.8f * x + 0.6f * p[1];
            }
            vertex->position[0] += 10.0f * (float)(seed % 3);
        }
        assert_true(cut(shop, 20, seed, NULL) >= 20);
    }
}

static void test_pieces_can_be_cut_again(void **state)
{
    workshop *shop = *state;
    for (uint32_t seed = 0; seed < SEEDS / 3; seed++)
    {
        add_vase(start(shop), 0.02, 10, 6);
        uint32_t count = cut(shop, 6, seed, NULL);
        tp_model whole = shop->model;
        shop->model = shop->pieces;
        shop->pieces = whole;
        assert_true(cut(shop, 10, seed + 1, NULL) > count);
    }
}

static void test_meshes_from_blender_are_cut(void **state)
{
    static const char *const FILES[] = {"LetterA.obj", "GlassPanel.obj", "cube_fragments.glb"};
    workshop *shop = *state;
    for (uint32_t i = 0; i < LENGTH(FILES); i++)
    {
        workshop_clear(shop);
        add_sample(&shop->model, FILES[i]);
        cut_many_ways(shop);
    }
}

static void test_a_cut_face_has_the_holes_of_the_section(void **state)
{
    static const char *const SIEVE[] = {"#######", "#.#.#.#", "#######", "#.#...#", "#######"};
    workshop *shop = *state;
    add_tiles(start(shop), SIEVE, LENGTH(SIEVE));
    assert_int_equal(cut(shop, 2, 0, (tp_dvec[]){{0.5, 0.5, 0.2}, {0.5, 0.5, 0.6}}), 2);
    assert_near(area_of(&shop->pieces.data, 2, false), 2 * (35 - 7), 1e-5);
    assert_near(part_volume(&shop->pieces.data, 0), 0.4 * (35 - 7), 1e-5);
}

static void test_each_island_of_a_cell_is_a_piece(void **state)
{
    static const char *const COMB[] = {"#####", "#.#.#", "#.#.#"};
    workshop *shop = *state;
    add_tiles(start(shop), COMB, LENGTH(COMB));
    assert_int_equal(cut(shop, 2, 0, (tp_dvec[]){{0.5, 0.5, 0.5}, {0.5, 2.5, 0.5}}), 4);
    for (uint32_t part = 0; part < 4; part++)
        assert_near(part_volume(&shop->pieces.data, part), part ? 1.5 : 6.5, 1e-6);
}

// Seeds on a lattice put the walls through vertices, along edges and in faces, and many meet at
// once.
static void test_cuts_may_pass_through_vertices_edges_and_faces(void **state)
{
    static const char *const RING[] = {"####", "#..#", "#.##", "###."};
    static const char *const STEPS[] = {"####", "###.", "##..", "#..."};
    workshop *shop = *state;
    for (uint32_t round = 0; round < 20 * SEEDS; round++)
    {
        add_tiles(start(shop), round % 2 ? RING : STEPS, 4);
        tp_dvec seeds[32];
        uint32_t count = 0;
        for (int i = 0; i < 32; i++)
            if (round < 2 || i == 0 || random_signed(shop) > 0.6)
                seeds[count++] = (tp_dvec){0.5 + (i & 3), 0.5 + (i >> 2 & 3), i >> 4};
        uint32_t pieces = cut(shop, count, round, seeds);
        if (round < 2)
            assert_int_equal(pieces, round ? 24 : 20);
    }
}

static void test_cavities_stay_in_their_pieces(void **state)
{
    workshop *shop = *state;
    for (int sign = -1; sign <= 1; sign += 2)
    {
        tp_model *model = start(shop);
        add_block(model, tp_dscale(LOW, 4 * sign), tp_dscale(HIGH, 4 * sign));
        add_block(model, tp_dscale(HIGH, 2 * sign), tp_dscale(LOW, 2 * sign));
        assert_int_equal(cut(shop, 2, 0, (tp_dvec[]){{1.2, 0, 0}, {1.8, 0, 0}}), 2);
        assert_near(part_volume(&shop->pieces.data, 0), 3.5 * 16 - 8, 1e-5);
        cut_many_ways(shop);
        add_block(model, tp_dscale(LOW, sign), tp_dscale(HIGH, sign));
        assert_int_equal(cut(shop, 1, 0, NULL), 2);
        cut_many_ways(shop);
    }
}

static void test_shells_and_parts_may_touch_or_overlap(void **state)
{
    tp_model *model = start(*state);
    add_block(model, LOW, HIGH);
    add_block(model, (tp_dvec){0, 0.1, 0.2}, (tp_dvec){1, 2, 1});
    add_block_part(model, "beneath", (tp_dvec){-0.5, -1.5, -0.5}, (tp_dvec){0.5, -0.5, 0.5});
    assert_int_equal(cut(*state, 1, 0, NULL), 3);
    cut_many_ways(*state);
}

static tp_dvec corner_of(const tephra_mesh_data *mesh, uint32_t index)
{
    return tp_dvec_of(mesh->vertices[mesh->indices[index]].position);
}

// Copies the triangles of a unit cube, each as a part, but for the first `skipped`.
static void add_loose_triangles(workshop *shop, uint32_t skipped)
{
    tp_model *model = start(shop), *cube = &shop->pieces;
    add_block_part(cube, "cube", LOW, HIGH);
    for (uint32_t i = 3 * skipped; i < 36; i += 3)
    {
        assert_true(i == 3 * skipped || tp_model_begin_part(model, "triangle"));
        add_triangle(model, corner_of(&cube->data, i), corner_of(&cube->data, i + 1),
                     corner_of(&cube->data, i + 2), 0);
    }
}

static void test_open_parts_may_close_each_other(void **state)
{
    workshop *shop = *state;
    add_loose_triangles(shop, 0);
    assert_int_equal(try_cut(shop, 8, 1, NULL), TEPHRA_OK);
    assert_int_equal(shop->pieces.data.part_count, 8);
    assert_near(mesh_volume(&shop->pieces.data), 1, 1e-6);
}

static void check_inside_triangle(const tephra_mesh_data *mesh, uint32_t first)
{
    for (uint32_t k = 0; k < 3; k++)
    {
        const tephra_mesh_vertex *a = &mesh->vertices[mesh->indices[first + k]];
        const tephra_mesh_vertex *b = &mesh->vertices[mesh->indices[first + (k + 1) % 3]];
        tp_dvec edge = tp_dsub(tp_dvec_of(b->position), tp_dvec_of(a->position));
        assert_near(tp_ddot(edge, tp_dvec_of(a->normal)), 0, 1e-6);
        assert_near(hypotf(b->uv[0] - a->uv[0], b->uv[1] - a->uv[1]), 2 * tp_position_length(edge),
                    1e-5);
    }
}

static void test_the_outside_is_kept_and_the_inside_is_mapped(void **state)
{
    workshop *shop = *state;
    add_block(start(shop), LOW, HIGH);
    cut(shop, 24, 7, NULL);
    const tephra_mesh_data *made = &shop->pieces.data;
    assert_int_equal(made->material_count, 3);
    assert_string_equal(made->materials[1].name, "lid");
    assert_string_equal(made->materials[2].name, "inside");
    assert_int_equal(made->materials[0].texture.generation, 1);
    assert_int_equal(made->materials[2].texture.generation, 0);
    assert_true(made->materials[2].color.r < 1 && made->materials[2].color.r > 0.5f);
    for (const tephra_mesh_surface *s = made->surfaces; s < made->surfaces + made->surface_count;
         s++)
        for (uint32_t i = s->first_index; i < s->first_index + s->index_count; i++)
        {
            const tephra_mesh_vertex *v = &made->vertices[made->indices[i]];
            assert_near(tp_position_length(tp_dvec_of(v->normal)), 1, 1e-6);
            if (s->material == 2)
            {
                check_inside_triangle(made, i - i % 3);
                continue;
            }
            assert_near(v->uv[0], v->position[0], 1e-6);
            assert_near(v->uv[1], v->position[1], 1e-6);
            assert_near(tp_ddot(tp_dvec_of(v->normal), tp_dvec_of(v->position)), 0.5, 1e-6);
            assert_int_equal(s->material, v->normal[1] > 0.5f);
        }
}

static uint64_t hash_of(const tephra_mesh_data *mesh)
{
    return tp_hash_words(tp_hash_words(0, mesh->indices, mesh->index_count), mesh->vertices,
                         8 * (size_t)mesh->vertex_count);
}

static void test_the_seed_alone_decides_the_pieces(void **state)
{
    workshop *shop = *state;
    add_block(start(shop), LOW, HIGH);
    const uint64_t seeds[] = {1, 1, 2, 1 + ((uint64_t)1 << 32)};
    uint64_t hashes[4];
    for (int i = 0; i < 4; i++)
    {
        cut(shop, 24, seeds[i], NULL);
        hashes[i] = hash_of(&shop->pieces.data);
        assert_int_equal(hashes[i] == hashes[0], i < 2);
    }
}

// Saved damage and other machines count on the same pieces, so this value must never change. It is
// the one expected value that comes from the program: GCC and Clang agree on it, with FMA or
// without.
static void test_every_build_cuts_the_same_pieces(void **state)
{
    workshop *shop = *state;
    add_tiles(start(shop), (const char *[]){"###", "#.#", "###"}, 3);
    cut(shop, 24, 1, NULL);
    assert_int_equal(hash_of(&shop->pieces.data), 0xe977a899f67296c7U);
}

static void check_refused(workshop *shop, uint32_t pieces, const char *words)
{
    assert_int_equal(try_cut(shop, pieces, 1, NULL), TEPHRA_ERROR_INVALID);
    assert_contains(shop->context.last_error, "thing.obj: ");
    assert_contains(shop->context.last_error, words);
}

static void test_a_refusal_names_the_defect(void **state)
{
    workshop *shop = *state;
    tp_model *model = start(shop);
    check_refused(shop, 4, "no volume");
    const tp_dvec a = {-0.5, -0.5, -0.5}, b = {-0.5, -0.5, 0.5}, c = {-0.5, 0.5, 0.5};
    add_triangle(model, a, b, c, 0);
    add_triangle(model, c, b, a, 0);
    check_refused(shop, 4, "no volume near (-0.5, 0, 0)");
    add_block(start(shop), LOW, (tp_dvec){0.5, -0.5, 0.5});
    check_refused(shop, 4, "no volume");

    add_loose_triangles(shop, 1);
    check_refused(shop, 4, "not closed: it has 3 open edges, the first near (-0.5, 0, ");
    add_triangle(model, c, b, a, 0);
    check_refused(shop, 4, "inconsistent winding at 3 shared edges, the first near (-0.5, 0, ");

    add_block(start(shop), LOW, HIGH);
    check_refused(shop, 0, "too few pieces");
    check_refused(shop, TEPHRA_MAX_MESH_PARTS + 1, "too many pieces");
    add_block(model, (tp_dvec){0.5, 0.5, -0.5}, (tp_dvec){1, 1, 0.5});
    check_refused(shop, 4, "1 non-manifold edge near (0.5, 0.5, 0)");
    vertex_to_change(model, 4)->position[1] = NAN;
    check_refused(shop, 4, "vertex 5 is not finite");

    static const double BOW_TIE[][2] = {{1, 0}, {3, 2}, {3, -1}, {1, 1}};
    add_lathe(start(shop), BOW_TIE, 4, 8);
    check_refused(shop, 12, "self-intersecting near");
}

static void test_any_allocation_may_fail(void **state)
{
    workshop *shop = *state;
    add_torus(start(shop), 1, 0.3, 6, 4);
    for (uint64_t nth = 1;; nth++)
    {
        shop->ration.fail_at = shop->ration.calls + nth;
        tephra_result result = try_cut(shop, 4, 1, NULL);
        assert_int_equal(result,
                         rationed_has_failed(&shop->ration) ? TEPHRA_ERROR_MEMORY : TEPHRA_OK);
        if (result == TEPHRA_OK)
            break;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(test_a_convex_mesh_gives_the_pieces_asked_for),
        WORKSHOP_TEST(test_size_does_not_matter),
        WORKSHOP_TEST(test_concave_meshes_keep_their_volume_and_surface),
        WORKSHOP_TEST(test_a_rough_mesh_may_lie_askew_and_far_from_the_origin),
        WORKSHOP_TEST(test_pieces_can_be_cut_again),
        WORKSHOP_TEST(test_meshes_from_blender_are_cut),
        WORKSHOP_TEST(test_a_cut_face_has_the_holes_of_the_section),
        WORKSHOP_TEST(test_each_island_of_a_cell_is_a_piece),
        WORKSHOP_TEST(test_cuts_may_pass_through_vertices_edges_and_faces),
        WORKSHOP_TEST(test_cavities_stay_in_their_pieces),
        WORKSHOP_TEST(test_shells_and_parts_may_touch_or_overlap),
        WORKSHOP_TEST(test_open_parts_may_close_each_other),
        WORKSHOP_TEST(test_the_outside_is_kept_and_the_inside_is_mapped),
        WORKSHOP_TEST(test_the_seed_alone_decides_the_pieces),
        WORKSHOP_TEST(test_every_build_cuts_the_same_pieces),
        WORKSHOP_TEST(test_a_refusal_names_the_defect),
        WORKSHOP_TEST(test_any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
