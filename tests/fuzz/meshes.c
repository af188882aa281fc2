// glTF and OBJ. An input is the mesh's file, then optionally a line "====" and the buffer or the
// material library that it names. Every image is the same two pixels.
#include "fuzz.h"

#include <stdlib.h>

static const char DIVIDER[] = "\n====\n";

typedef struct mesh_files
{
    const char *path;
    span main, other;
} mesh_files;

static mesh_files divide(const char *path, span input)
{
    size_t length = strlen(DIVIDER);
    for (size_t at = 0; at + length <= input.size; at++)
        if (input.data[at] == '\n' && memcmp(input.data + at, DIVIDER, length) == 0)
            return (mesh_files){
                path, {input.data, at}, {input.data + at + length, input.size - at - length}};
    return (mesh_files){path, input, {0}};
}

static void locate(void *user, const char *path, tephra_mesh_file *file)
{
    const mesh_files *files = user;
    span found = strcmp(path, files->path) == 0 ? files->main : files->other;
    if (strstr(path, ".tga"))
        found = (span){(const uint8_t *)TWO_PIXELS, sizeof TWO_PIXELS - 1};
    if (!strstr(path, "missing"))
        *file = (tephra_mesh_file){.bytes = found.data, .size = found.size};
}

static void check_vertex(const tephra_mesh_vertex *vertex)
{
    const float *at = vertex->position, *normal = vertex->normal;
    assert_true(isfinite(at[0] + at[1] + at[2]));
    assert_true(isfinite(vertex->uv[0]) && isfinite(vertex->uv[1]));
    assert_near(hypotf(hypotf(normal[0], normal[1]), normal[2]), 1, 1e-3);
}

static void check_part(const tephra_mesh_data *mesh, const tephra_mesh_part *part)
{
    assert_true(part->name && part->vertex_count <= mesh->vertex_count - part->first_vertex);
    assert_true(part->surface_count <= mesh->surface_count - part->first_surface);
    for (uint32_t s = 0; s < part->surface_count; s++)
    {
        const tephra_mesh_surface *surface = &mesh->surfaces[part->first_surface + s];
        assert_true(surface->material < mesh->material_count && surface->index_count % 3 == 0);
        assert_true(surface->index_count <= mesh->index_count - surface->first_index);
        for (uint32_t i = 0; i < surface->index_count; i++)
            assert_true(mesh->indices[surface->first_index + i] - part->first_vertex <
                        part->vertex_count);
    }
}

static void check_mesh(const tephra_mesh_data *mesh)
{
    assert_true(mesh->index_count > 0 && mesh->part_count > 0);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        check_vertex(&mesh->vertices[i]);
    for (uint32_t i = 0; i < mesh->part_count; i++)
        check_part(mesh, &mesh->parts[i]);
    for (uint32_t i = 0; i < mesh->material_count; i++)
    {
        tephra_color color = mesh->materials[i].color;
        assert_non_null(mesh->materials[i].name);
        assert_true(isfinite(color.r) && isfinite(color.g) && isfinite(color.b));
        assert_true(color.a >= 0 && color.a <= 1);
    }
}

static bool read_mesh(rig *self, mesh_files files)
{
    tephra_mesh_desc desc = tephra_mesh_desc_default();
    desc.path = files.path;
    desc.locate = locate;
    desc.user = &files;
    tephra_mesh mesh = tephra_mesh_open(self->world, &desc);
    const tephra_mesh_data *data = tephra_mesh_read(self->world, mesh);
    if (data)
        check_mesh(data);
    else
        check_message(tephra_world_last_error(self->world), "fuzz.");
    uint32_t errors = check_reports(self->world, "fuzz.");
    assert_false(data && errors > 0);
    tephra_mesh_release(self->world, mesh);
    assert_int_equal(tephra_world_stats(self->world)->meshes_loaded, 0);
    return data != NULL;
}

static uint8_t *put_word(uint8_t *at, size_t word)
{
    for (int i = 0; i < 4; i++)
        *at++ = (uint8_t)(word >> 8 * i);
    return at;
}

static uint8_t *put_chunk(uint8_t *at, const char *type, span chunk)
{
    at = put_word(at, chunk.size);
    memcpy(at, type, 4);
    memcpy(at + 4, chunk.data, chunk.size);
    return at + 4 + chunk.size;
}

// A document with a buffer that it does not name is packed as a .glb, so that a mutation of it
// need not mend three lengths too.
static bool feed_gltf(rig *self, span input)
{
    mesh_files files = divide("fuzz.gltf", input);
    char *json = span_copy(files.main);
    bool is_packed = files.other.data && !strstr(json, ".bin\"");
    free(json);
    if (!is_packed)
        return read_mesh(self, files);

    size_t size = 12 + 8 + files.main.size + 8 + files.other.size;
    uint8_t *glb = malloc(size), *at = put_word(put_word(put_word(glb, 0x46546C67), 2), size);
    put_chunk(put_chunk(at, "JSON", files.main), "BIN", files.other);
    bool taken = read_mesh(self, (mesh_files){"fuzz.glb", {glb, size}, {0}});
    free(glb);
    return taken;
}

static bool feed_obj(rig *self, span input)
{
    return read_mesh(self, divide("fuzz.obj", input));
}

const fuzz_target fuzz_gltf = {"gltf", .feed = feed_gltf};
const fuzz_target fuzz_obj = {"obj", .feed = feed_obj};
