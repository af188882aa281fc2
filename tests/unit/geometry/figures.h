// Meshes for the geometry tests, and plain ways to measure them.
#ifndef TEPHRA_TESTS_FIGURES_H
#define TEPHRA_TESTS_FIGURES_H

#include "unit/stage.h"

#include "geometry/model.h"
#include "geometry/precise.h"
#include "unit/rationed.h"

/// A test's state. Tearing it down checks that nothing has leaked.
typedef struct workshop
{
    tp_context context;
    rationed ration;
    tp_arena arena;
    tp_model model, pieces; ///< `model` starts with two materials.
    uint64_t draws;
} workshop;

#define WORKSHOP_TEST(test)                                                                        \
    cmocka_unit_test_setup_teardown(test, workshop_set_up, workshop_tear_down)
int workshop_set_up(void **state);
int workshop_tear_down(void **state);
/// Back to how it started, but for the random numbers.
void workshop_clear(workshop *shop);

/// From -1 to 1.
double random_signed(workshop *shop);
tp_dvec random_point(workshop *shop);

// These add to the part that was begun last. UVs are each vertex's x and y, and normals are flat.

void add_triangle(tp_model *model, tp_dvec a, tp_dvec b, tp_dvec c, uint32_t material);
/// Inside out if `low` is above `high` on one axis or on all. Its top has material 1.
void add_block(tp_model *model, tp_dvec low, tp_dvec high);
/// Turns a loop of (radius, height), anticlockwise, about the y axis.
void add_lathe(tp_model *model, const double (*profile)[2], int count, int segments);
void add_torus(tp_model *model, double radius, double tube, int segments, int sides);
void add_vase(tp_model *model, double wall, int segments, int rings);
/// Unit cubes, by rows of '#' and '.', one unit deep.
void add_tiles(tp_model *model, const char *const *rows, int count);

/// A part of its own.
void add_block_part(tp_model *model, const char *name, tp_dvec low, tp_dvec high);

/// Adds the parts of a mesh in $TEPHRA_SAMPLES/meshes, or skips the test without that variable.
void add_sample(tp_model *model, const char *file);

tephra_mesh_vertex *vertex_to_change(tp_model *model, uint32_t index);
/// A part's indices, which these tests keep together.
const uint32_t *part_indices(const tephra_mesh_data *mesh, uint32_t part, uint32_t *count);
double part_volume(const tephra_mesh_data *mesh, uint32_t part);
double mesh_volume(const tephra_mesh_data *mesh);

#endif
