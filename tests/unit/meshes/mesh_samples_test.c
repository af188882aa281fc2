// Other people's files, from the folder that TEPHRA_SAMPLES names.
#include "shelf.h"

#include <stdio.h>
#include <stdlib.h>

static tephra_mesh open_sample(tephra_world *world, const char *name)
{
    const char *folder = getenv("TEPHRA_SAMPLES");
    char path[1024];
    snprintf(path, sizeof path, "%s/meshes/%s", folder ? folder : "", name);
    tephra_file_info info;
    if (!folder || !tephra_system_files()->stat(NULL, path, &info))
        skip();
    tephra_mesh_desc desc = tephra_mesh_desc_default();
    desc.path = path;
    return tephra_mesh_open(world, &desc);
}

static void each_has_the_parts_and_triangles_that_its_source_lists(void **state)
{
    static const struct
    {
        const char *name;
        uint32_t parts, triangles;
    } samples[] = {
        {"cube_fragments.glb", 8, 216},
        {"Box.glb", 1, 12},
        {"Box.gltf", 1, 12},
        {"Box-embedded.gltf", 1, 12},
        {"SimpleSparseAccessor.gltf", 1, 12},
        {"TriangleWithoutIndices.gltf", 1, 1},
        {"OrientationTest.glb", 13, 524},
        {"LetterA.obj", 1, 44},
        {"GlassPanel.obj", 1, 12},
        {"cube.obj", 6, 12},
        {"concave_polygon.obj", 1, 64},
    };
    for (uint32_t i = 0; i < LENGTH(samples); i++)
    {
        const tephra_mesh_data *mesh =
            tephra_mesh_read(*state, open_sample(*state, samples[i].name));
        assert_non_null(mesh);
        assert_int_equal(mesh->part_count, samples[i].parts);
        assert_int_equal(mesh->index_count, 3 * samples[i].triangles);
        assert_true(measure(mesh).agreement > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(each_has_the_parts_and_triangles_that_its_source_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
