// The integrals over a solid, summed a surface triangle at a time.
#ifndef TEPHRA_GEOMETRY_SOLIDS_MASS_H
#define TEPHRA_GEOMETRY_SOLIDS_MASS_H

#include "geometry/hull.h"
#include "geometry/precise.h"

#include <tephra/mesh.h>

typedef struct tp_mass
{
    double volume, area; // neither is negative, whatever the winding
    tp_dvec centre;
    double inertia[3][3]; // about `centre`, at a density of 1
    bool closed;          // and round some volume; otherwise only `area` means much
    bool inside_out;
} tp_mass;

tp_mass tp_mass_of_part(const tephra_mesh_data *mesh, uint32_t part);
tp_mass tp_mass_of_hull(const tp_hull *hull);

#endif
