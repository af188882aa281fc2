// Hull against hull, by separating axes.
#include "physics/kernels/meeting.h"

// For each vertex, a bit for each of the other hull's first 64 faces that it is well outside.
typedef uint64_t outcodes[TP_HULL_MOST_VERTICES];

// The best of the normals of `faces`. `sign` is 1 if that is B.
static tp_axis best_face(const tp_meeting *meeting, const tp_placed *faces, const tp_placed *other,
                         float sign, float reach, outcodes codes)
{
    float travel = tp_length(meeting->way);
    octet3 way = splat3(tp_scale(meeting->way, sign));
    uint32_t vertices = other->form->hull->vertex_count, face = 0;
    memset(codes, 0, other->form->vertex_stride * sizeof *codes);
    tp_axis best = {.merit = -INFINITY};
    for (uint32_t i = 0; i < faces->form->plane_stride; i += TP_OCTET)
    {
        octet3 normal = load3(faces->planes[0] + i, TP_PLACED_PLANES);
        octet offset = load(faces->planes[3] + i), lowest = splat(INFINITY);
        octet outside = i < 64 ? add(offset, splat(reach)) : lowest;
        for (uint32_t v = 0; v < vertices; v++)
        {
            octet height = dot3(normal, splat3(tp_vertex(other, v)));
            lowest = least(lowest, height);
            codes[v] |= (uint64_t)bits_below(outside, height) << i % 64;
        }
        octet gap = sub(lowest, offset);
        octet faults = sub(splat(0), tp_merits(meeting, gap, dot3(normal, way), travel));
        float fault = least_lane(faults), gaps[TP_OCTET];
        if (-fault > best.merit)
        {
            store(gaps, gap);
            face = i + lane_of(faults, fault);
            best.gap = gaps[face - i];
            best.merit = -fault;
        }
    }
    face = face < faces->form->hull->face_count ? face : 0;
    best.normal = tp_scale(tp_face_normal(faces, face), sign);
    best.face_a = sign > 0 ? TP_NONE : face;
    best.face_b = sign > 0 ? face : TP_NONE;
    return best;
}

// An edge with both ends well outside one face of the other hull cannot touch it. Few are left.
static uint32_t near_edges(const tp_hull *hull, const outcodes codes, tp_hull_edge *near)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < hull->edge_count; i++)
    {
        near[count] = hull->edges[i];
        count += !(codes[hull->edges[i].from] & codes[hull->edges[i].to]);
    }
    return count;
}

static uint32_t squarer_face(const tp_placed *hull, tp_hull_edge edge, tephra_vec3 direction)
{
    tephra_vec3 lean = tp_sub(tp_face_normal(hull, edge.left), tp_face_normal(hull, edge.right));
    return tp_dot(lean, direction) > 0 ? edge.left : edge.right;
}

static void try_edges(const tp_meeting *meeting, const tp_placed *a, tp_hull_edge on_a,
                      const tp_placed *b, tp_hull_edge on_b, tp_axis *best)
{
    tephra_vec3 from_a = tp_vertex(a, on_a.from), along_a = tp_sub(tp_vertex(a, on_a.to), from_a);
    tephra_vec3 from_b = tp_vertex(b, on_b.from), along_b = tp_sub(tp_vertex(b, on_b.to), from_b);
    tephra_vec3 normal = tp_cross(along_a, along_b);
    float square = tp_dot(normal, normal);
    if (square <= 1e-6F * tp_dot(along_a, along_a) * tp_dot(along_b, along_b))
        return;
    tephra_vec3 out_of_b = tp_add(tp_face_normal(b, on_b.left), tp_face_normal(b, on_b.right));
    tephra_vec3 out_of_a = tp_add(tp_face_normal(a, on_a.left), tp_face_normal(a, on_a.right));
    normal = tp_scale(normal, (tp_dot(normal, out_of_b) < 0 ? -1 : 1) / sqrtf(square));
    float gap = tp_dot(normal, tp_sub(from_a, from_b));
    float merit = tp_merit(meeting, gap, tp_dot(normal, meeting->way), tp_length(meeting->way));
    if (merit > best->merit && tp_dot(normal, out_of_a) < 0)
        *best = (tp_axis){normal, gap, merit, squarer_face(a, on_a, negated(normal)),
                          squarer_face(b, on_b, normal)};
}

// Two edges give an axis only if each lies between the other's two faces' planes: their arcs cross
// on the sphere of normals.
static void best_edges(const tp_meeting *meeting, const tp_placed *a, const outcodes codes_a,
                       const tp_placed *b, const outcodes codes_b, tp_axis *best)
{
    tp_hull_edge near_a[TP_HULL_MOST_EDGES], near_b[TP_HULL_MOST_EDGES];
    uint32_t count_b = near_edges(b->form->hull, codes_b, near_b);
    uint32_t count_a = count_b ? near_edges(a->form->hull, codes_a, near_a) : 0;
    for (uint32_t first = 0; count_a && first < count_b; first += TP_OCTET)
    {
        float columns[9][TP_OCTET] = {{0}};
        for (uint32_t i = 0; i < TP_OCTET && first + i < count_b; i++)
        {
            tp_hull_edge edge = near_b[first + i];
            for (int c = 0; c < 3; c++)
            {
                columns[c][i] = b->planes[c][edge.left];
                columns[c + 3][i] = b->planes[c][edge.right];
                columns[c + 6][i] = b->vertices[c][edge.to] - b->vertices[c][edge.from];
            }
        }
        octet3 left = load3(columns[0], TP_OCTET), right = load3(columns[3], TP_OCTET);
        octet3 along_b = load3(columns[6], TP_OCTET);
        for (const tp_hull_edge *edge = near_a; edge < near_a + count_a; edge++)
        {
            octet3 along_a = splat3(tp_sub(tp_vertex(a, edge->to), tp_vertex(a, edge->from)));
            octet right_a = dot3(splat3(tp_face_normal(a, edge->right)), along_b);
            octet left_b = dot3(left, along_a);
            octet straddle_b = mul(left_b, dot3(right, along_a));
            octet straddle_a = mul(dot3(splat3(tp_face_normal(a, edge->left)), along_b), right_a);
            octet same_side = mul(left_b, right_a);
            TP_EACH_LANE (lane, bits_below(most(most(straddle_a, straddle_b), same_side), splat(0)))
                try_edges(meeting, a, *edge, b, near_b[first + lane], best);
        }
    }
}

// Deep in a thin wall, the shortest way out may take A's centre through it.
static void prefer_centres_side(const tp_placed *a, const tp_placed *b, tp_axis *axis)
{
    if (axis->gap >= tp_lowest_along(a, axis->normal))
        return;
    uint32_t face = 0;
    for (uint32_t i = 1; i < b->form->hull->face_count; i++)
        face = b->planes[3][i] < b->planes[3][face] ? i : face;
    tephra_vec3 normal = tp_face_normal(b, face);
    if (b->planes[3][face] < 0)
        *axis = (tp_axis){normal, tp_lowest_along(a, normal) - b->planes[3][face], axis->merit,
                          TP_NONE, face};
}

float tp_meet_hull(const tp_meeting *meeting, const tp_placed *a, const tp_placed *b, bool rigid,
                   tp_patch *patch)
{
    outcodes codes_a, codes_b;
    float swing = tp_length(meeting->turn) * a->radius;
    float reach = meeting->margin + tp_length(meeting->way) + 2 * meeting->slop;
    // A close call goes to a face, and to B's, so that the choice does not flicker.
    float favour = meeting->slop * 0.02F;
    tp_axis best = best_face(meeting, b, a, 1, reach, codes_a);
    if (best.merit < meeting->margin + swing)
    {
        tp_axis other = best_face(meeting, a, b, -1, reach, codes_b);
        best = other.merit > best.merit + favour ? other : best;
        best.merit += favour;
        if (best.merit < meeting->margin + swing)
            best_edges(meeting, a, codes_a, b, codes_b, &best);
    }
    if (rigid && best.gap < 0)
        prefer_centres_side(a, b, &best);

    patch->normal = best.normal;
    patch->time = tp_time_of(meeting, &best);
    patch->count = 0;
    if (best.merit >= meeting->margin + swing)
        return best.gap;
    tp_polygon of_a, of_b;
    tp_face_polygon(a, best.face_a == TP_NONE ? tp_facing(a, negated(best.normal)) : best.face_a,
                    &of_a);
    tp_face_polygon(b, best.face_b == TP_NONE ? tp_facing(b, best.normal) : best.face_b, &of_b);
    tp_clip(meeting, &of_a, &of_b, patch);
    return best.gap;
}
