// Cuts a closed mesh into Voronoi cells.
#ifndef TEPHRA_GEOMETRY_FRACTURE_H
#define TEPHRA_GEOMETRY_FRACTURE_H

#include "geometry/model.h"

/// Fills an empty `model` with the source's materials in their order, then the inside's, and a part
/// for each piece. It uses only `model`'s context, so it can run on any thread. A refusal names the
/// defect, after `name`.
tephra_result tp_fracture(tp_model *model, const tephra_mesh_data *source, const char *name,
                          const tephra_fracture_desc *desc);

/// The same round given seeds: `desc->pieces` different points. A face that lies exactly in the
/// wall between two cells, as it never does for random seeds, gets the inside's material.
tephra_result tp_fracture_at(tp_model *model, const tephra_mesh_data *source, const char *name,
                             const tephra_fracture_desc *desc, const tephra_position *seeds);

#endif
