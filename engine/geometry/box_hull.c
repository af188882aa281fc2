#include "geometry/box_hull.h"

#include "geometry/vector.h"

// Bits 0, 1 and 2 of a vertex's index put it at +X, +Y and +Z. Faces are -X, +X, -Y and so on.
static const uint8_t CORNERS[24] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                    2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
static const tp_hull_edge EDGES[12] = {{0, 1, 2, 4}, {0, 2, 4, 0}, {0, 4, 0, 2}, {1, 3, 1, 4},
                                       {1, 5, 2, 1}, {2, 3, 4, 3}, {2, 6, 3, 0}, {3, 7, 1, 3},
                                       {4, 5, 5, 2}, {4, 6, 0, 5}, {5, 7, 5, 1}, {6, 7, 3, 5}};

void tp_box_hull_init(tp_box_hull *box, tephra_vec3 half)
{
    const float reach[3] = {half.x, half.y, half.z};
    for (int i = 0; i < 8; i++)
        box->vertices[i] = (tephra_vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                                         i & 4 ? half.z : -half.z};
    for (int i = 0; i < 6; i++)
    {
        float normal[3] = {0};
        normal[i / 2] = i % 2 ? 1 : -1;
        box->faces[i] = (tp_hull_face){tp_vec3_of(normal), reach[i / 2], (uint16_t)(4 * i), 4};
    }
    box->hull = (tp_hull){
        .vertices = box->vertices,
        .faces = box->faces,
        .corners = CORNERS,
        .edges = EDGES,
        .vertex_count = 8,
        .face_count = 6,
        .edge_count = 12,
        .box = {{-half.x, -half.y, -half.z}, {half.x, half.y, half.z}},
        .radius = tp_length(half),
    };
}
