#include "shelf.h"
#include "unit/rationed.h"

#include <locale.h>
#include <stdio.h>

// A tetrahedron on the origin and the three unit points, and data for other cases to draw on.
static const struct binary
{
    float positions[4][3], normals[4][3], uvs[4][2];
    uint8_t indices[12];
    int16_t packed[4][4]; // a square of side 2 in strip order, with a gap after each corner
    float moved[3];
    char image[28];
} binary = {
    {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}},
    {{1, 0}, {1, 0}, {1, 0}, {1, 0}},
    {1, 2, 3, 0, 2, 1, 0, 1, 3, 0, 3, 2},
    {{-32768, -32767, 0, 9}, {32767, -32767, 0, 9}, {-32767, 32767, 0, 9}, {32767, 32767, 0, 9}},
    {3, 0, 0},
    TWO_PIXELS,
};

// With ' for ". Where a member comes twice the first counts, so a case puts its own in front.
static const char document[] =
    "'asset':{'version':'2.0'},'buffers':[{'uri':'the%20data.bin','byteLength':212}],\n"
    "'bufferViews':[{'buffer':0,'byteLength':212},"
    "{'buffer':0,'byteOffset':140,'byteLength':32,'byteStride':8},"
    "{'buffer':0,'byteOffset':184,'byteLength':26}],\n"
    "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':128,'componentType':5121,'count':12,'type':'SCALAR'},"
    "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':96,'componentType':5126,'count':4,'type':'VEC2'},"
    "{'bufferView':1,'componentType':5122,'normalized':true,'count':4,'type':'VEC3'},"
    "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':1,"
    "'indices':{'bufferView':0,'byteOffset':128,'componentType':5121},"
    "'values':{'bufferView':0,'byteOffset':172}}},"
    "{'bufferView':0,'byteOffset':128,'componentType':5121,'count':3,'type':'SCALAR'},"
    "{'componentType':5126,'count':12000000,'type':'VEC3'}],\n"
    "'meshes':[{'name':'Rock','primitives':[{'attributes':{'POSITION':0},'indices':1}]}],\n"
    "'nodes':[{'mesh':0}]}";

#define PRIMITIVE(members) "'meshes':[{'primitives':[{" members "}]}],"
#define ACCESSOR(members)                                                                          \
    PRIMITIVE("'attributes':{'POSITION':0}") "'accessors':[{'type':'VEC3'," members "}],"
#define TEXTURED PRIMITIVE("'attributes':{'POSITION':0,'TEXCOORD_1':3},'indices':1,'material':0")

static const char *json_with(const char *members)
{
    static char text[4096];
    snprintf(text, sizeof text, "{%s%s", members, document);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return text;
}

static const char *put(shelf *self, const char *members)
{
    shelf_put(self, "art/the data.bin", &binary, sizeof binary);
    shelf_put_text(self, "art/a.gltf", json_with(members));
    return "art/a.gltf";
}

static const tephra_mesh_data *read_with(shelf *self, const char *members)
{
    return shelf_read(self, put(self, members));
}

static void a_mesh_with_no_normals_is_flat_shaded(void **state)
{
    const tephra_mesh_data *mesh = read_with(*state, "");
    assert_string_equal(mesh->parts[0].name, "Rock");
    assert_near(measure(mesh).volume, 1.0 / 6, 1e-7);
    assert_near(measure(mesh).agreement, 1, 1e-6);
}

static void each_node_of_the_scene_is_a_part_where_its_ancestors_put_it(void **state)
{
    const tephra_mesh_data *mesh = read_with(
        *state, "'scene':1,'scenes':[{'nodes':[3]},{'nodes':[0]}],'nodes':["
                "{'translation':[10,0,0],'rotation':[0,0,0.70710678,0.70710678],'children':[1,2]},"
                "{'name':'a','mesh':0,'scale':[2,2,2]},"
                "{'name':'b','mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,5,0,0,1]},{'mesh':0}],");
    assert_int_equal(mesh->part_count, 2);
    assert_string_equal(mesh->parts[1].name, "b");
    measures found = measure(mesh);
    assert_near(found.volume, 9.0 / 6, 1e-5);
    assert_near(found.low[0], 8, 1e-6); // a quarter turn takes +y to -x
    assert_near(found.high[1], 6, 1e-6);
}

static void a_mirrored_node_still_faces_outwards(void **state)
{
    const char *nodes = "'nodes':[{'mesh':0,'scale':[-2,1,0.5]}],";
    assert_near(measure(read_with(*state, nodes)).volume, 1.0 / 6, 1e-7);

    // The slanted face alone, whose normals must stay at right angles to it.
    char members[256];
    sprintf(members, "%s" PRIMITIVE("'attributes':{'POSITION':0,'NORMAL':2},'indices':6"), nodes);
    const tephra_mesh_data *mesh = read_with(*state, members);
    assert_near(measure(mesh).agreement, 1, 1e-6);
    assert_int_equal(mesh->vertex_count, 3);
}

static void gpu_instances_are_parts(void **state)
{
    const tephra_mesh_data *mesh = read_with(
        *state, "'nodes':[{'mesh':0,'scale':[3,3,3],'extensions':{'EXT_mesh_gpu_instancing':"
                "{'attributes':{'TRANSLATION':0}}}}],");
    assert_int_equal(mesh->part_count, 4);
    assert_near(measure(mesh).high[2], 6, 0);
}

static void strips_fans_strides_and_normalised_integers_are_read(void **state)
{
    const tephra_mesh_data *strip =
        read_with(*state, PRIMITIVE("'attributes':{'POSITION':4},'mode':5"));
    assert_near(measure(strip).area, 4, 0);
    assert_near(corner_at(strip, 0)->normal[2], 1, 0);
    assert_near(corner_at(strip, 3)->normal[2], 1, 0);
    const tephra_mesh_data *fan =
        read_with(*state, PRIMITIVE("'attributes':{'POSITION':0},'mode':6"));
    assert_near(corner_at(fan, 0)->normal[2], 1, 0);
    assert_near(corner_at(fan, 3)->normal[0], 1, 0);
}

static void a_sparse_accessor_replaces_its_elements(void **state)
{
    const char *members = PRIMITIVE("'attributes':{'POSITION':5},'indices':1");
    assert_near(measure(read_with(*state, members)).volume, 3.0 / 6, 1e-7);
}

static void lines_are_left_out_and_every_other_primitive_is_kept(void **state)
{
    const tephra_mesh_data *mesh =
        read_with(*state, "'materials':[{}]," PRIMITIVE(
                              "'attributes':{'POSITION':0},'mode':1},"
                              "{'attributes':{'POSITION':4},'mode':5},"
                              "{'attributes':{'POSITION':0},'indices':6,'material':0"));
    assert_contains(shelf_warning(*state), "points and lines are left out");
    assert_int_equal(mesh->surface_count, 2);
    assert_near(measure(mesh).area, 4 + sqrt(3) / 2, 1e-6);
}

static void data_uris_are_decoded(void **state)
{
    // The bytes 0 0 0, 2 0 0, 0 3 0.
    static const char *const uris[] = {";base64,AAAAAgAAAAMA", ",%00%00%00%02%00%00%00%03%00"};
    for (uint32_t i = 0; i < LENGTH(uris); i++)
    {
        char members[512];
        sprintf(members,
                "'buffers':[{'uri':'data:application/octet-stream%s','byteLength':9}],"
                "'bufferViews':[{'buffer':0,'byteLength':9}]," ACCESSOR(
                    "'bufferView':0,'componentType':5121,'count':3"),
                uris[i]);
        assert_near(measure(read_with(*state, members)).area, 3, 0);
    }
}

static const char textured[] =
    TEXTURED "'images':[{'bufferView':2},{'uri':'b.tga'},{'uri':'gone.png'}],"
             "'textures':[{'source':0},{'source':1},{'source':2}],'materials':["
             "{'alphaMode':'BLEND','doubleSided':true,'pbrMetallicRoughness':{"
             "'baseColorFactor':[0.5,0.25,1e-1,0.75],'baseColorTexture':{'index':0,'texCoord':1,'"
             "extensions':"
             "{'KHR_texture_transform':{'offset':[0,1],'rotation':1.57079633,'scale':[0.5,4]}}}}},"
             "{'pbrMetallicRoughness':{'baseColorTexture':{'index':1}}},"
             "{'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':1}}},"
             "{'pbrMetallicRoughness':{'baseColorTexture':{'index':1}}},"
             "{'pbrMetallicRoughness':{'baseColorTexture':{'index':2}}}],";

static void materials_keep_their_colours_textures_and_modes(void **state)
{
    shelf *self = *state;
    shelf_put(self, "art/b.tga", TWO_PIXELS, sizeof TWO_PIXELS - 1);
    const tephra_mesh_data *mesh = read_with(self, textured);
    const tephra_mesh_material *materials = mesh->materials;
    assert_memory_equal(&materials->color, &((tephra_color){0.5f, 0.25f, 0.1f, 0.75f}),
                        sizeof materials->color);
    assert_true(materials[0].double_sided && !materials[1].double_sided);
    assert_int_equal(materials[0].blend, TEPHRA_BLEND_ALPHA);
    static const uint8_t alphas[] = {100, 255, 0};
    for (uint32_t i = 0; i < LENGTH(alphas); i++)
        assert_int_equal(tephra_mesh_material_image(self->world, &materials[i])->pixels[7],
                         alphas[i]);
    assert_int_equal(materials[3].texture.index, materials[1].texture.index);
    assert_null(tephra_mesh_material_image(self->world, &materials[4]));
    assert_contains(shelf_warning(self), "art/gone.png: no such file");

    // The extension's own example, which turns the image's lower left quarter.
    assert_near(corner_at(mesh, 0)->uv[0], 0, 1e-6);
    assert_near(corner_at(mesh, 0)->uv[1], 0.5, 1e-6);
}

static void numbers_read_the_same_in_a_locale_with_a_decimal_comma(void **state)
{
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8") && !setlocale(LC_NUMERIC, "German"))
        skip();
    const tephra_mesh_data *mesh = read_with(*state, "'nodes':[{'mesh':0,'scale':[1.5,1,1]}],");
    (void)setlocale(LC_NUMERIC, "C");
    assert_near(measure(mesh).high[0], 1.5, 0);
}

static void a_fault_names_its_cause(void **state)
{
    static const char *const cases[][2] = {
        {"'a':[1,\n],", "art/a.gltf:1: JSON allows no comma after the last item"},
        {"\n\n'a':tru,", "art/a.gltf:3: not valid JSON near 'tru,"},
        {"'asset':{'version':'1.0'},", "version 2 is supported, not 1.0"},
        {"'extensionsRequired':['KHR_draco_mesh_compression'],", "Draco compression"},
        {"'extensionsRequired':['EXT_meshopt_compression'],", "meshopt compression"},
        {"'extensionsRequired':['KHR_materials_unlit','X_y'],", "requires the extension X_y"},
        {"'nodes':[{'children':[1]},{'name':'b','children':[0]}],", "the nodes form a cycle"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}],", "node 2: is a child twice over"},
        {"'nodes':[{'name':'b','mesh':1}],",
         "node 0 (\"b\"): refers to mesh 1, and the file has 1"},
        {"'nodes':[{'mesh':0,'scale':[1,1]}],", "\"scale\" must be 3 finite numbers"},
        {"'nodes':[{'mesh':0,'scale':[1e30,1,1]}],", "vertex 1 is not finite"},
        {"'nodes':[{}],", "the file has no triangles"},
        {"'buffers':[{'uri':'gone.bin'}],", "buffer 0: art/gone.bin: no such file"},
        {"'buffers':[{'uri':'data:;base64,*'}],", "not valid base64"},
        {"'buffers':[{'uri':'the data.bin','byteLength':213}],", "truncated: it has 212 bytes"},
        {"'bufferViews':[{'buffer':0,'byteOffset':1,'byteLength':212}],",
         "past the end of its buffer"},
        {ACCESSOR("'bufferView':0,'componentType':5126,'count':18"), "needs 216 bytes"},
        {ACCESSOR("'bufferView':1,'componentType':5126,'count':3"), "their byteStride is 8"},
        {ACCESSOR("'bufferView':0,'componentType':5126,'count':4"),
         "does not make whole triangles"},
        {ACCESSOR("'bufferView':0,'componentType':5124,'count':3"), "no componentType 5124"},
        {ACCESSOR("'componentType':5126,'count':-3"), "\"count\" must be a whole number"},
        {ACCESSOR("'componentType':5126,'count':3000000000"), "the limit of 12582912"},
        {PRIMITIVE("'attributes':{'POSITION':3}"), "as POSITION, its type must be VEC3"},
        {PRIMITIVE("'attributes':{'POSITION':0,'NORMAL':7}"),
         "NORMAL and POSITION differ in count"},
        {"'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},{'bufferView':"
         "0,"
         "'byteOffset':128,'componentType':5121,'count':3,'type':'SCALAR'}],",
         "index 3 is out of range: the primitive has 3 vertices"},
        {PRIMITIVE("'attributes':{'POSITION':7}") "'nodes':[{'mesh':0},{'mesh':0}],",
         "at most 4194304 triangles, and this has 8000000"},
        {"'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':7}}}}]"
         ",",
         "at most 4096 parts"},
    };
    for (uint32_t i = 0; i < LENGTH(cases); i++)
        assert_contains(shelf_fault(*state, put(*state, cases[i][0])), cases[i][1]);
}

static void a_file_cut_anywhere_is_called_truncated(void **state)
{
    const char *json = json_with("'buffers':[{'byteLength':212}],");
    uint32_t length = (uint32_t)strlen(json), total = 28 + length + (uint32_t)sizeof binary;
    uint8_t glb[4096];
    memcpy(glb, (uint32_t[]){0x46546C67, 2, total, length, 0x4E4F534A}, 20);
    memcpy(glb + 20, json, length + 1);
    memcpy(glb + 20 + length, (uint32_t[]){sizeof binary, 0x004E4942}, 8);
    memcpy(glb + 28 + length, &binary, sizeof binary);
    shelf_put(*state, "a.glb", glb, total);
    assert_near(measure(shelf_read(*state, "a.glb")).volume, 1.0 / 6, 1e-7);
    for (uint32_t size = 1; size < total; size += 3)
    {
        shelf_put(*state, "a.glb", glb, size);
        assert_contains(shelf_fault(*state, "a.glb"), "truncated");
        shelf_put(*state, "a.gltf", json, size % length + (size % length == 0));
        assert_contains(shelf_fault(*state, "a.gltf"), "truncated");
    }
}

static void any_allocation_of_a_load_may_fail(void **state)
{
    shelf *self = *state;
    shelf_put(self, "art/b.tga", TWO_PIXELS, sizeof TWO_PIXELS - 1);
    shelf_put_text(self, "art/b.mtl", "newmtl a\nmap_Kd b.tga\n");
    shelf_put_text(self, "art/b.obj", "mtllib b.mtl c.mtl\nusemtl a\n" CUBE);
    const char *paths[] = {put(self, textured), "art/b.obj"};
    for (uint32_t i = 0; i < LENGTH(paths); i++)
        for (uint64_t failing = 1, failed = true; failed; failing++)
        {
            rationed memory = {0};
            tephra_world_desc desc = tephra_world_desc_default();
            desc.deterministic = true;
            desc.allocator = rationed_allocator(&memory);
            shelf_make_world(self, desc);
            memory.fail_at = memory.calls + failing;
            tephra_mesh mesh = shelf_open(self, paths[i]);
            bool loaded = mesh.generation != 0 && tephra_mesh_read(self->world, mesh);
            failed = rationed_has_failed(&memory);
            if (!loaded)
                assert_contains(tephra_world_last_error(self->world), "out of memory");
            if (!loaded && mesh.generation != 0)
                assert_non_null(tephra_mesh_read(self->world, mesh));
            assert_int_equal(tephra_world_stats(self->world)->bytes, memory.bytes);
            tephra_world_destroy(self->world);
            self->world = NULL;
            assert_int_equal(memory.bytes, 0);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(a_mesh_with_no_normals_is_flat_shaded),
        SHELF_TEST(each_node_of_the_scene_is_a_part_where_its_ancestors_put_it),
        SHELF_TEST(a_mirrored_node_still_faces_outwards),
        SHELF_TEST(gpu_instances_are_parts),
        SHELF_TEST(strips_fans_strides_and_normalised_integers_are_read),
        SHELF_TEST(a_sparse_accessor_replaces_its_elements),
        SHELF_TEST(lines_are_left_out_and_every_other_primitive_is_kept),
        SHELF_TEST(data_uris_are_decoded),
        SHELF_TEST(materials_keep_their_colours_textures_and_modes),
        SHELF_TEST(numbers_read_the_same_in_a_locale_with_a_decimal_comma),
        SHELF_TEST(a_fault_names_its_cause),
        SHELF_TEST(a_file_cut_anywhere_is_called_truncated),
        SHELF_TEST(any_allocation_of_a_load_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
