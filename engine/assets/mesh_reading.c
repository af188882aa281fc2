#include "assets/mesh_reading.h"

bool tp_mesh_vertex_is_usable(const tephra_mesh_vertex *vertex)
{
    bool usable = tp_is_usable(vertex->uv[0]) && tp_is_usable(vertex->uv[1]);
    for (int c = 0; c < 3; c++)
        usable = usable && fabsf(vertex->position[c]) <= TP_MESH_REACH &&
                 fabsf(vertex->normal[c]) <= TP_MESH_REACH;
    return usable;
}

bool tp_read_mesh(tp_load *load)
{
    tp_fail(load->arena.context, TEPHRA_ERROR_INVALID, "not a kind of mesh file that can be read");
    return false;
}
