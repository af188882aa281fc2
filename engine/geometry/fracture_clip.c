// Clips a polyhedron by a plane.
#include "geometry/fracture_steps.h"

#include <stdlib.h>

typedef struct tp_clipped_point
{
    double height;  // above the plane; none counts as on it
    uint32_t index; // in the result
} tp_clipped_point;

// Where a face's outline leaves or enters what is kept.
typedef struct tp_crossing
{
    uint32_t side; // twice the face, and 1 more for entering
    uint32_t point;
    double along; // the line where the face meets the plane
} tp_crossing;

static int compare_crossings(const void *left, const void *right)
{
    const tp_crossing *a = left, *b = right;
    if (a->side != b->side)
        return TP_ORDER(a->side, b->side);
    return a->along != b->along ? TP_ORDER(a->along, b->along) : TP_ORDER(a->point, b->point);
}

static void add_crossing(tp_clipper *clipper, uint32_t face, bool enters, tp_dvec normal)
{
    uint32_t point = clipper->spare.points.count;
    double along =
        tp_ddot(clipper->spare.points.items[point], tp_dcross(clipper->normals[face], normal));
    clipper->crossings.items[clipper->crossings.count++] =
        (tp_crossing){2 * face + enters, point, along};
}

// A face leaves as often as it enters, and the two alternate along the line. Pairing them by rank
// holds even where rounding has swapped a leaving with an entering.
static void close_faces(tp_clipper *clipper, uint32_t cut)
{
    tp_crossing *crossings = clipper->crossings.items;
    size_t count = clipper->crossings.count;
    if (count > 0)
        qsort(crossings, count, sizeof *crossings, compare_crossings);
    for (size_t first = 0, run = 0; first < count; first += 2 * run)
    {
        for (run = 1; crossings[first + run].side == crossings[first].side;)
            run++;
        for (size_t i = first; i < first + run; i++)
            clipper->spare.edges.items[clipper->spare.edges.count++] =
                (tp_edge){crossings[i].point, crossings[i + run].point, crossings[i].side / 2, cut};
    }
}

bool tp_clip(tp_clipper *clipper, const tp_polyhedron *from, uint32_t face, double offset,
             tp_polyhedron *to)
{
    tp_context *context = clipper->context;
    if (!TP_LIST_RESERVE(context, clipper->points, from->points.count))
        return false;
    tp_clipped_point *marks = clipper->points.items;
    tp_dvec normal = clipper->normals[face];
    uint32_t kept = 0;
    for (size_t i = 0; i < from->points.count; i++)
    {
        marks[i] = (tp_clipped_point){tp_ddot(normal, from->points.items[i]) - offset, kept};
        kept += marks[i].height < 0;
    }
    if (kept == from->points.count && from == to)
        return true;

    size_t split = 0;
    for (size_t i = 0; i < from->edges.count; i++)
        split += (marks[from->edges.items[i].from].height < 0) !=
                 (marks[from->edges.items[i].to].height < 0);
    tp_polyhedron *made = &clipper->spare;
    if (!TP_LIST_RESERVE(context, made->points, kept + split) ||
        !TP_LIST_RESERVE(context, made->edges, from->edges.count + split) ||
        !TP_LIST_RESERVE(context, clipper->crossings, 2 * split))
        return false;
    made->points.count = made->edges.count = clipper->crossings.count = 0;
    for (size_t i = 0; i < from->points.count; i++)
        if (marks[i].height < 0)
            made->points.items[made->points.count++] = from->points.items[i];

    for (size_t i = 0; i < from->edges.count; i++)
    {
        tp_edge edge = from->edges.items[i];
        if (!(marks[edge.from].height < 0))
            edge = (tp_edge){edge.to, edge.from, edge.right, edge.left};
        tp_clipped_point start = marks[edge.from], end = marks[edge.to];
        if (!(start.height < 0))
            continue;
        if (!(end.height < 0))
        {
            made->points.items[made->points.count] =
                tp_dlerp(from->points.items[edge.from], from->points.items[edge.to],
                         start.height / (start.height - end.height));
            add_crossing(clipper, edge.left, false, normal);
            add_crossing(clipper, edge.right, true, normal);
            end.index = made->points.count++;
        }
        made->edges.items[made->edges.count++] =
            (tp_edge){start.index, end.index, edge.left, edge.right};
    }
    close_faces(clipper, face);

    tp_polyhedron old = *to;
    *to = *made;
    *made = old;
    return true;
}

void tp_polyhedron_destroy(tp_context *context, tp_polyhedron *shape)
{
    TP_LIST_RELEASE(context, shape->points);
    TP_LIST_RELEASE(context, shape->edges);
}

void tp_clipper_destroy(tp_clipper *clipper)
{
    TP_LIST_RELEASE(clipper->context, clipper->points);
    TP_LIST_RELEASE(clipper->context, clipper->crossings);
    tp_polyhedron_destroy(clipper->context, &clipper->spare);
}
