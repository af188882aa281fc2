// Files in memory for a world to read meshes from, and ways to measure a mesh.
#ifndef TEPHRA_TESTS_SHELF_H
#define TEPHRA_TESTS_SHELF_H

#include "unit/stage.h"

#include <tephra/mesh.h>

/// The unit cube from the origin, as quads with no normals.
#define CUBE_VERTICES "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
#define CUBE_FACES                                                                                 \
    "f -8 -5 -6 -7\nf -4 -3 -2 -1\nf -8 -7 -3 -4\nf -5 -1 -2 -6\nf -8 -4 -1 -5\nf -7 -6 -2 -3\n"
#define CUBE CUBE_VERTICES CUBE_FACES

/// A TGA file of two pixels: solid red, then blue with an alpha of 100.
#define TWO_PIXELS "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\40\10\0\0\377\377\377\0\0\144"

typedef struct shelf
{
    tephra_world *world;
    struct shelved
    {
        const char *path;
        void *bytes;
        size_t size;
        uint64_t saves;
    } files[8];
    uint32_t count;
} shelf;

/// A test whose state is an empty shelf with a world.
#define SHELF_TEST(test) cmocka_unit_test_setup_teardown(test, shelf_set_up, shelf_tear_down)
int shelf_set_up(void **state);
int shelf_tear_down(void **state);

/// Replaces its world with one from `desc`. That reads from the shelf, and may fail to be made.
void shelf_make_world(shelf *self, tephra_world_desc desc);
/// Destroys its world and its files.
void shelf_clear(shelf *self);

/// Copies the bytes, over any with that path.
void shelf_put(shelf *self, const char *path, const void *bytes, size_t size);
void shelf_put_text(shelf *self, const char *path, const char *text);

tephra_mesh shelf_open(shelf *self, const char *path);
/// These two fail the test if the load does not, or does, fail.
const char *shelf_fault(shelf *self, const char *path);
const tephra_mesh_data *shelf_read(shelf *self, const char *path);
/// The next one, or "".
const char *shelf_warning(shelf *self);

typedef struct measures
{
    double volume, area;
    double agreement; ///< The least cosine between a vertex's normal and its triangle's.
    double low[3], high[3];
} measures;

measures measure(const tephra_mesh_data *mesh);
/// The corner of a triangle.
const tephra_mesh_vertex *corner_at(const tephra_mesh_data *mesh, uint32_t index);

#endif
