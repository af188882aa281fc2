// Physics with no world round it: colliders, kits and groups that last until the yard is closed.
#ifndef TEPHRA_TESTS_YARD_H
#define TEPHRA_TESTS_YARD_H

#include "geometry/vector.h"
#include "physics/physics.h"
#include "unit/rationed.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define GRAVITY 9.81
#define FRAME (1.0 / 60)

#define assert_within(value, low, high) check_within(value, low, high, #value, __LINE__)
#define assert_close(value, expected, tolerance)                                                   \
    check_within(value, (expected) - (tolerance), (expected) + (tolerance), #value, __LINE__)
void check_within(double value, double low, double high, const char *what, int line);

enum
{
    YARD_MOST = 256,
};

typedef struct yard
{
    tp_context context, aside; // the physics' own, and all else
    rationed ration;
    tp_arena arena;
    tp_jobs jobs;
    tp_colliders colliders;
    tp_physics *physics;
    tp_kit *kits[YARD_MOST];
    tp_group *groups[YARD_MOST]; // a test that destroys one clears it
    uint32_t kit_count, group_count;
} yard;

/// A mesh's parts, and the kit made of them.
typedef struct shape
{
    const tp_solids *solids;
    tp_kit *kit;
} shape;

/// What is left at 0 is no rotation, a scale of 1 and a density of 1000.
typedef struct toss
{
    tephra_position at;
    tephra_quat rotation;
    tephra_vec3 velocity;
    float scale, density, friction, restitution;
    bool alone; // it meets no other body
} toss;

yard *yard_open(double gravity, uint32_t threads);
/// Checks that nothing has leaked.
void yard_close(yard *self);
tephra_result yard_step(yard *self, double dt);
void yard_run(yard *self, double seconds);
/// Returns the seconds until all slept, and fails past `limit`.
double yard_settle(yard *self, double limit);

tp_collider *yard_add(yard *self, tp_shape solid, tephra_position at, tephra_quat rotation);
tp_collider *yard_ground(yard *self, double height);
tp_collider *yard_box(yard *self, tephra_vec3 size, tephra_position at, tephra_quat rotation);
tp_shape yard_triangles(yard *self, const tephra_vec3 *vertices, const uint32_t *indices,
                        uint32_t count);
/// A square about the origin, of `cells` squared cells. A null `height` is flat.
tp_shape yard_sheet(yard *self, float side, uint32_t cells, float (*height)(float x, float z));

shape yard_shape(yard *self, const tephra_mesh_data *mesh);
/// A box, cut into Voronoi cells if `pieces` is above 1.
shape yard_block(yard *self, tephra_vec3 size, uint32_t pieces);
/// Loosens every piece. The group's owner is its entry in `groups`.
tp_group *yard_toss(yard *self, shape what, toss how);
/// With the default blast, from the middle.
tp_group *yard_shatter(yard *self, shape what, toss how);

tp_body_state yard_body(const yard *self, const tp_group *group, uint32_t piece);
/// The least of dot(direction, x) over a piece at a scale of 1.
double yard_lowest(const yard *self, shape what, const tp_group *group, uint32_t piece,
                   tephra_vec3 direction);

tephra_quat turned(tephra_vec3 axis, double degrees);

#endif
