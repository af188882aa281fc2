// Which parts of a mesh hold on to which.
#ifndef TEPHRA_GEOMETRY_SOLIDS_BONDS_H
#define TEPHRA_GEOMETRY_SOLIDS_BONDS_H

#include "geometry/solids.h"
#include "geometry/solids_mass.h"

/// Fills in the bonds, in order, of `solids` that has its items. `masses` are the parts' own.
bool tp_find_bonds(tp_arena *arena, const tephra_mesh_data *mesh, const tp_mass *masses,
                   tp_solids *solids);

#endif
