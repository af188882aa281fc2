#include "shelf.h"

#include <stdio.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static const tephra_mesh_data *read_text(shelf *self, const char *text)
{
    shelf_put_text(self, "art/a.obj", text);
    return shelf_read(self, "art/a.obj");
}

static void quads_with_negative_indices_get_flat_normals(void **state)
{
    const tephra_mesh_data *mesh = read_text(*state, CUBE);
    assert_int_equal(mesh->index_count, 36);
    assert_int_equal(mesh->vertex_count, 24);
    assert_near(measure(mesh).volume, 1, 1e-6);
    assert_near(measure(mesh).agreement, 1, 1e-6);
}

static void a_smoothing_group_shares_its_normals(void **state)
{
    const tephra_mesh_data *mesh = read_text(*state, "s 1\n" CUBE);
    assert_int_equal(mesh->vertex_count, 8);
    assert_near(measure(mesh).agreement, 1 / sqrt(3), 1e-6);
}

static void objects_are_parts_and_groups_are_only_without_them(void **state)
{
    const tephra_mesh_data *mesh = read_text(*state, "o Left door\ng a\n" CUBE "g b\n" CUBE
                                                     "o empty\no Part #2 # note\n" CUBE);
    assert_int_equal(mesh->part_count, 2);
    assert_string_equal(mesh->parts[0].name, "Left door");
    assert_string_equal(mesh->parts[1].name, "Part #2");

    mesh = read_text(*state, "g a\n" CUBE "g b\n" CUBE "g a\n" CUBE);
    assert_int_equal(mesh->part_count, 2);
    assert_int_equal(mesh->parts[0].vertex_count, 48);
}

// Triangles that overlapped or lay outside would add area, or face the other way.
static void concave_faces_keep_their_area_from_any_first_corner(void **state)
{
    static const struct
    {
        int count, area, points[12][2];
    } shapes[] = {
        {4, 4, {{0, 0}, {2, 1}, {4, 0}, {2, 3}}},
        {8, 7, {{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}},
        {6, 4, {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {0, 2}}},
        {10, 8, {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}},
    };
    for (uint32_t s = 0; s < LENGTH(shapes); s++)
        for (int start = 0; start < 2 * shapes[s].count; start++)
        {
            char text[512], *end = text;
            int count = shapes[s].count, side = start < count ? 1 : -1;
            for (int i = 0; i < count; i++)
                end += sprintf(end, "v %d 5 %d\n", shapes[s].points[i][0] * side,
                               shapes[s].points[i][1]);
            end += sprintf(end, "f");
            for (int i = 0; i < count; i++)
                end += sprintf(end, " %d", (start + i) % count + 1);
            measures found = measure(read_text(*state, text));
            assert_near(found.area, shapes[s].area, 1e-6);
            assert_near(found.agreement, 1, 1e-6);
        }
}

static void text_reads_the_same_however_it_was_saved(void **state)
{
    static const char *const texts[] = {
        "\xEF\xBB\xBFo Caf\xC3\xA9\r\nv 0 0 0\r\nv 1.5 0 0\r\nv 0 2 0\r\nf 1 2 3\r\n\x1A",
        "o Caf\xE9\rv 0 0 0 1\rv 1,5 0 0\rv 0 2,0 0\rf 1 2 3",
        "# C:\\art\\\no Caf\xC3\xA9  \n\n\tv\t-0 +0 0. 1 0 0\nv 15E-1 \\\r\n 0 0\nv .0 .2e+1 0#\nf "
        "1/ 2// \\\n3",
    };
    shelf *self = *state;
    for (uint32_t i = 0; i < LENGTH(texts); i++)
    {
        const tephra_mesh_data *mesh = read_text(self, texts[i]);
        assert_string_equal(mesh->parts[0].name, "Caf\xC3\xA9");
        assert_near(measure(mesh).area, 1.5, 0);
    }
    for (size_t form = 0; form < 4; form++)
    {
        uint8_t wide[256] = {0};
        size_t low = form % 2, skip = form / 2 * 2, length = strlen(texts[1]);
        wide[low] = 0xFF;
        wide[1 - low] = 0xFE;
        for (size_t i = 0; i < length; i++)
            wide[2 + 2 * i + low] = (uint8_t)texts[1][i];
        shelf_put(self, "A.OBJ", wide + skip, 2 + 2 * length - skip);
        assert_string_equal(shelf_read(self, "A.OBJ")->parts[0].name, "Caf\xC3\xA9");
    }
}

static void materials_bring_colours_textures_and_opacity(void **state)
{
    shelf *self = *state;
    shelf_put_text(self, "art/my set.mtl",
                   "newmtl wood\nmap_Kd -clamp on -s 2 3 1 -o 0.25 0 0 maps\\old wood.tga\n"
                   "newmtl glass\nKd 0.1 0.2 0.3\nd 0.25\nTr 0.25\n");
    shelf_put_text(self, "art/more.mtl", "newmtl far\nmap_Kd C:\\Users\\me\\far.tga\nKd 0.5\n");
    shelf_put(self, "art/maps/old wood.tga", TWO_PIXELS, sizeof TWO_PIXELS - 1);
    shelf_put(self, "art/far.tga", TWO_PIXELS, sizeof TWO_PIXELS - 1);
    const tephra_mesh_data *mesh = read_text(
        self, "mtllib my set.mtl more.mtl\n" TRIANGLE "vt 0.5 0.25\nusemtl wood\nf 1/1 2/1 3/1\n"
              "usemtl glass\nf 1 2 3\nusemtl wood\nf 3 2 1\nusemtl far\nf 1 2 3\n");
    assert_string_equal(shelf_warning(self), "");
    assert_int_equal(mesh->surface_count, 3);
    assert_near(corner_at(mesh, 0)->uv[0], 0.5 * 2 + 0.25, 0);
    assert_near(corner_at(mesh, 0)->uv[1], 1 - 0.25 * 3, 0);

    const tephra_mesh_material *wood = &mesh->materials[0], *glass = wood + 1, *far_off = wood + 2;
    assert_near(wood->color.r, 1, 0);
    assert_int_equal(wood->blend, TEPHRA_BLEND_OPAQUE);
    assert_memory_equal(tephra_mesh_material_image(self->world, wood)->pixels,
                        "\377\0\0\377\0\0\377\377", 8);
    assert_memory_equal(&glass->color, &((tephra_color){0.1f, 0.2f, 0.3f, 0.25f}),
                        sizeof glass->color);
    assert_int_equal(glass->blend, TEPHRA_BLEND_ALPHA);
    assert_near(far_off->color.b, 0.5, 0);
    assert_non_null(tephra_mesh_material_image(self->world, far_off));
}

static void a_texture_may_start_with_an_empty_data_chunk(void **state)
{
    // A PNG file of one pixel, with a grey of 64.
    static const char png[] =
        "\211\120\116\107\15\12\32\12\0\0\0\15\111\110\104\122\0\0\0\1\0\0\0\1\10\0\0\0"
        "\0\72\176\233\125\0\0\0\0\111\104\101\124\65\257\6\36\0\0\0\12\111\104\101\124\170\234\143"
        "\160\0\0\0\102\0\101\51\67\364\357\0\0\0\0\111\105\116\104\256\102\140\202";
    shelf *self = *state;
    shelf_put(self, "art/a.png", png, sizeof png - 1);
    shelf_put_text(self, "art/a.mtl", "newmtl a\nmap_Kd a.png\n");
    const tephra_mesh_data *mesh = read_text(self, "mtllib a.mtl\nusemtl a\n" CUBE);
    assert_int_equal(tephra_mesh_material_image(self->world, mesh->materials)->pixels[0], 64);
}

static void what_is_only_a_look_warns_when_it_is_missing(void **state)
{
    shelf *self = *state;
    read_text(self, "mtllib a.mtl\nusemtl red\n" CUBE);
    assert_string_equal(shelf_warning(self),
                        "art/a.obj: its materials are left plain: art/a.mtl: no such file");
    assert_string_equal(shelf_warning(self), "");

    shelf_put_text(self, "art/a.mtl", "newmtl red\nKd 1 x 0\nmap_Kd red.png\n");
    read_text(self, "mtllib a.mtl\nusemtl red\n" CUBE "usemtl rde\n");
    assert_contains(shelf_warning(self),
                    "art/a.mtl:2: expected a colour's three numbers, not \"x\"");
    assert_contains(shelf_warning(self), "art/a.obj:17: no material library has \"rde\"");
    assert_contains(shelf_warning(self), "art/red.png: no such file");
}

static void a_fault_names_its_line_and_cause(void **state)
{
    static const char *const cases[][2] = {
        {"", "a.obj: the file is empty"},
        {TRIANGLE, "a.obj: the file has no faces"},
        {TRIANGLE "f 1 2", "a.obj:4: expected three corners or more for a face, but the file ends"},
        {TRIANGLE "f 1 2 4", "a.obj:4: vertex index 4 is out of range: there are 3"},
        {TRIANGLE "f 0 1 2",
         "a.obj:4: vertex index 0 is out of range: there are 3, counted from 1"},
        {TRIANGLE "f 1 2 -4", "a.obj:4: vertex index -4"},
        {TRIANGLE "f 1 2 4294967299", "a.obj:4: vertex index 4294967299"},
        {TRIANGLE "f 1//1 2//1 3//1", "a.obj:4: normal index 1"},
        {TRIANGLE "f 1 \\\r\n2 3\r\nf 1 2 3x", "a.obj:6: expected a corner"},
        {"v 0 nan 0\n" CUBE, "a.obj:1: expected three finite numbers for a vertex, not \"nan\""},
        {"v 0 1e999 0\n" CUBE, "not \"1e999\""},
        {"v 0 1e10 0\n" CUBE, "a.obj:1: a coordinate may be at most 1e9"},
        {"v 0 0\n" CUBE, "but the line ends"},
        {TRIANGLE "f 1 1 2", "a.obj: the file has no triangles"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
    };
    for (uint32_t i = 0; i < LENGTH(cases); i++)
    {
        shelf_put_text(*state, "a.obj", cases[i][0]);
        assert_contains(shelf_fault(*state, "a.obj"), cases[i][1]);
    }
    assert_string_equal(shelf_fault(*state, "a.fbx"),
                        "a.fbx: a mesh must be a .glb, .gltf or .obj file");
}

static void one_part_past_the_limit_is_refused(void **state)
{
    static char text[sizeof TRIANGLE + (TEPHRA_MAX_MESH_PARTS + 1) * sizeof "o a\nf 1 2 3\n"];
    char *end = text + sprintf(text, TRIANGLE);
    for (int i = 0; i <= TEPHRA_MAX_MESH_PARTS; i++)
        end += sprintf(end, "o a\nf 1 2 3\n");
    shelf_put_text(*state, "a.obj", text);
    assert_string_equal(shelf_fault(*state, "a.obj"),
                        "a.obj:8197: a mesh may have at most 4096 parts");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(quads_with_negative_indices_get_flat_normals),
        SHELF_TEST(a_smoothing_group_shares_its_normals),
        SHELF_TEST(objects_are_parts_and_groups_are_only_without_them),
        SHELF_TEST(concave_faces_keep_their_area_from_any_first_corner),
        SHELF_TEST(text_reads_the_same_however_it_was_saved),
        SHELF_TEST(materials_bring_colours_textures_and_opacity),
        SHELF_TEST(a_texture_may_start_with_an_empty_data_chunk),
        SHELF_TEST(what_is_only_a_look_warns_when_it_is_missing),
        SHELF_TEST(a_fault_names_its_line_and_cause),
        SHELF_TEST(one_part_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
