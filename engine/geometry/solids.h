// What a break needs to know of a mesh's parts: hulls, mass, inertia, and which touch which.
#ifndef TEPHRA_GEOMETRY_SOLIDS_H
#define TEPHRA_GEOMETRY_SOLIDS_H

#include "geometry/hull.h"

#include <tephra/mesh.h>

/// A closed part has its own mass and inertia, and an open one its hull's.
typedef struct tp_solid
{
    tp_hull hull;        // in the mesh's axes, about `centre`
    tephra_vec3 centre;  // of mass, in the mesh
    float volume;        // above 0
    float inertia[3][3]; // about `centre`, in the mesh's axes, at a density of 1
    bool convex;         // the hull is the part
} tp_solid;

/// Two parts that overlap, share some surface, or all but do. `a` is below `b`, and bonds are in
/// order.
typedef struct tp_bond
{
    uint32_t a, b;
} tp_bond;

typedef struct tp_solids
{
    const tp_solid *items; // one for each part
    const tp_bond *bonds;
    uint32_t count, bond_count;
    tp_box box; // round them all
    /// Of the parts' names and shapes. Rounding that differs between machines does not change it.
    uint32_t signature;
} tp_solids;

/// Fails only for want of memory.
bool tp_solids_build(tp_arena *arena, const tephra_mesh_data *mesh, tp_solids *solids);

/// The part that is the intact object, in a file that holds one beside its cells. Otherwise -1.
int32_t tp_find_intact_part(const tephra_mesh_data *mesh);

#endif
