// Points are snapped to a grid and wrapped in triangles, which are then merged into faces.
#include "geometry/hull_wrap.h"

#include <float.h>
#include <string.h>

// As parts of the input's size.
static const double LEAST_THICKNESS = 1e-3, FLATNESS = 2e-5;

enum
{
    NONE = 0xff,
};

// The axes that a set of points is too thin along.
typedef struct thinness
{
    tp_dvec axes[3];
    double middles[3], thickness;
    int count;
} thinness;

// The longest offset from `origin`, leaving out what lies along `ignored`.
static tp_dvec longest_offset(const tephra_vec3 *points, uint32_t count, tp_dvec origin,
                              tp_dvec ignored)
{
    tp_dvec best = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++)
    {
        tp_dvec v = tp_dsub(tp_widen(points[i]), origin);
        v = tp_position_plus(v, ignored, -tp_ddot(v, ignored));
        best = tp_ddot(v, v) > tp_ddot(best, best) ? v : best;
    }
    return best;
}

static thinness find_thinness(const tephra_vec3 *points, uint32_t count, double size, double reach)
{
    const tp_dvec none = {0, 0, 0};
    tp_dvec origin = tp_widen(points[0]), axes[3];
    origin = tp_dadd(origin, longest_offset(points, count, origin, none));
    axes[0] = tp_dunit(longest_offset(points, count, origin, none), (tp_dvec){1, 0, 0});
    tp_dvec side = longest_offset(points, count, origin, axes[0]);
    axes[1] = tp_position_length(side) > 1e-9 * size ? tp_dunit(side, none) : tp_dacross(axes[0]);
    axes[2] = tp_dcross(axes[0], axes[1]);

    // It must also outlast rounding to floats, and leave a volume that a float can hold.
    thinness thin = {.thickness = fmax(LEAST_THICKNESS * (size > 0 ? size : 1),
                                       fmax(32 * FLT_EPSILON * reach, 1e-12))};
    for (int a = 0; a < 3; a++)
    {
        double low = HUGE_VAL, high = -HUGE_VAL;
        for (uint32_t i = 0; i < count; i++)
        {
            double along = tp_ddot(tp_widen(points[i]), axes[a]);
            low = TP_MIN(low, along);
            high = TP_MAX(high, along);
        }
        if (high - low < thin.thickness)
        {
            thin.axes[thin.count] = axes[a];
            thin.middles[thin.count++] = (low + high) / 2;
        }
    }
    return thin;
}

// Bit `a` of `copy` chooses the side along thin axis `a`.
static tephra_vec3 thicken(const thinness *thin, tephra_vec3 point, size_t copy)
{
    tp_dvec p = tp_widen(point);
    for (int a = 0; a < thin->count; a++)
    {
        double wanted = thin->middles[a] + (copy >> a & 1 ? 0.5 : -0.5) * thin->thickness;
        p = tp_position_plus(p, thin->axes[a], wanted - tp_ddot(p, thin->axes[a]));
    }
    return tp_narrow(p);
}

static void snap(tp_wrap *wrap, tp_wrap_point *points, size_t count)
{
    tp_box box = TP_EMPTY_BOX;
    for (size_t i = 0; i < count; i++)
        tp_box_include(&box, points[i].position);
    tp_dvec step = wrap->step = tp_dscale(tp_box_span(&box), 1 / TP_HULL_GRID);
    for (size_t i = 0; i < count; i++)
    {
        tp_dvec p = tp_dsub(tp_widen(points[i].position), tp_dvec_of(box.min));
        points[i].cell[0] = (int32_t)floor(p.x / step.x + 0.5);
        points[i].cell[1] = (int32_t)floor(p.y / step.y + 0.5);
        points[i].cell[2] = (int32_t)floor(p.z / step.z + 0.5);
    }
}

// Triangles grouped into faces, each of them a disc.
typedef struct facing
{
    uint8_t face_of[TP_HULL_MOST_FACES];
    tp_dvec normals[TP_HULL_MOST_FACES];
    uint8_t corners[2 * TP_HULL_MOST_EDGES];
    uint16_t starts[TP_HULL_MOST_FACES + 1];
    uint8_t degrees[TP_HULL_MOST_VERTICES];
    uint8_t count;
} facing;

static uint8_t face_left_of(const tp_wrap *wrap, const facing *faces, uint8_t from, uint8_t to)
{
    return faces->face_of[wrap->left[from][to]];
}

// Pushes the face's outline, `loop`, out over each neighbour that lies in the plane of `seed`.
static uint32_t spread(const tp_wrap *wrap, facing *faces, const tp_wrap_triangle *seed,
                       double tolerance, uint8_t *loop)
{
    uint32_t count = 3;
    for (uint32_t i = 0, idle = 0; idle < count; i = (i + 1) % count, idle++)
    {
        uint32_t after = (i + 1) % count;
        uint8_t index = wrap->left[loop[after]][loop[i]];
        const tp_wrap_triangle *next = &wrap->triangles[index];
        const uint8_t *c = next->corners;
        uint8_t apex = (uint8_t)(c[0] + c[1] + c[2] - loop[i] - loop[after]);
        if (faces->face_of[index] != NONE ||
            tp_wrap_height(wrap, seed, &wrap->vertices[apex]) < -tolerance)
            continue;
        if (!memchr(loop, apex, count))
        {
            memmove(loop + i + 2, loop + i + 1, count++ - i - 1);
            loop[i + 1] = apex;
        }
        else if (count > 3 && apex == loop[(i + 2) % count])
            memmove(loop + after, loop + after + 1, --count - after);
        else
            continue;
        faces->face_of[index] = faces->count;
        faces->normals[faces->count] = tp_dadd(faces->normals[faces->count], next->normal);
        idle = UINT32_MAX;
    }
    return count;
}

// The largest triangles have the truest planes, so faces start from them.
static void merge(const tp_wrap *wrap, facing *faces, double tolerance)
{
    memset(faces->face_of, NONE, sizeof faces->face_of);
    memset(faces->degrees, 0, sizeof faces->degrees);
    faces->starts[0] = 0;
    for (faces->count = 0;; faces->count++)
    {
        const tp_wrap_triangle *seed = NULL;
        for (uint32_t t = 0; t < wrap->triangle_end; t++)
            if (wrap->triangles[t].used && faces->face_of[t] == NONE &&
                (!seed || wrap->triangles[t].height_scale < seed->height_scale))
                seed = &wrap->triangles[t];
        if (!seed)
            return;
        faces->face_of[seed - wrap->triangles] = faces->count;
        faces->normals[faces->count] = seed->normal;
        uint8_t *loop = memcpy(faces->corners + faces->starts[faces->count], seed->corners, 3);
        uint32_t count = spread(wrap, faces, seed, tolerance, loop);
        faces->starts[faces->count + 1] = (uint16_t)(faces->starts[faces->count] + count);
        for (uint32_t i = 0; i < count; i++)
            faces->degrees[loop[i]]++;
    }
}

static bool faces_are_convex(const tp_wrap *wrap, const facing *faces)
{
    for (uint32_t f = 0; f < faces->count; f++)
    {
        const uint8_t *loop = faces->corners + faces->starts[f];
        uint32_t count = (uint32_t)(faces->starts[f + 1] - faces->starts[f]);
        for (uint32_t i = 0; count > 3 && i < count; i++)
        {
            tp_dvec p[3];
            for (uint32_t k = 0; k < 3; k++)
                p[k] = tp_wrap_place(wrap, &wrap->vertices[loop[(i + k) % count]]);
            if (tp_ddot(tp_dnormal(p[0], p[1], p[2]), faces->normals[f]) <= 0)
                return false;
        }
    }
    return true;
}

// A vertex on fewer than three faces is no corner, so the rest are wrapped again without it.
// This cannot fail with a tolerance of 0.
static bool find_faces(tp_wrap *wrap, facing *faces, double tolerance)
{
    for (;;)
    {
        merge(wrap, faces, tolerance);
        tp_wrap_point corners[TP_HULL_MOST_VERTICES];
        size_t count = 0;
        uint64_t kept = 0;
        for (int v = 0; v < TP_HULL_MOST_VERTICES; v++)
            if (faces->degrees[v] >= 3)
            {
                corners[count++] = wrap->vertices[v];
                kept |= (uint64_t)1 << v;
            }
        if (kept == wrap->used)
            return tolerance == 0 || faces_are_convex(wrap, faces);
        if (!tp_wrap_points(wrap, corners, count, 0))
            return false;
    }
}

static bool write_hull(tp_arena *arena, const tp_wrap *wrap, const facing *found, tp_hull *hull)
{
    uint32_t corner_count = found->starts[found->count];
    tephra_vec3 *vertices =
        tp_arena_array(arena, corner_count / 2 + 2 - found->count, sizeof *vertices);
    tp_hull_face *faces = tp_arena_array(arena, found->count, sizeof *faces);
    uint8_t *corners = tp_arena_array(arena, corner_count, 1);
    tp_hull_edge *edges = tp_arena_array(arena, corner_count / 2, sizeof *edges);
    if (!vertices || !faces || !corners || !edges)
        return false;
    *hull = (tp_hull){vertices, faces, corners, edges, 0, found->count, 0, TP_EMPTY_BOX, 0};

    uint8_t renamed[TP_HULL_MOST_VERTICES] = {0};
    for (int v = 0; v < TP_HULL_MOST_VERTICES; v++)
        if (wrap->used >> v & 1)
        {
            tephra_vec3 p = wrap->vertices[v].position;
            renamed[v] = (uint8_t)hull->vertex_count;
            vertices[hull->vertex_count++] = p;
            tp_box_include(&hull->box, p);
            hull->radius = fmaxf(hull->radius, (float)tp_position_length(tp_widen(p)));
        }
    for (uint8_t f = 0; f < found->count; f++)
    {
        uint16_t first = found->starts[f], count = (uint16_t)(found->starts[f + 1] - first);
        tephra_vec3 normal = tp_narrow(tp_dunit(found->normals[f], (tp_dvec){0, 1, 0}));
        double offset = -HUGE_VAL;
        for (uint32_t v = 0; v < hull->vertex_count; v++)
            offset = fmax(offset, tp_ddot(tp_widen(normal), tp_widen(vertices[v])));
        faces[f] = (tp_hull_face){normal, (float)offset, first, count};
        for (uint32_t i = 0; i < count; i++)
        {
            uint8_t from = found->corners[first + i], to = found->corners[first + (i + 1) % count];
            corners[first + i] = renamed[from];
            if (from < to)
                edges[hull->edge_count++] = (tp_hull_edge){renamed[from], renamed[to], f,
                                                           face_left_of(wrap, found, to, from)};
        }
    }
    return true;
}

bool tp_hull_build(tp_arena *arena, const tephra_vec3 *points, uint32_t count, tp_hull *hull)
{
    tp_box box = TP_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++)
        tp_box_include(&box, points[i]);
    tp_dvec span = tp_box_span(&box);
    double size = fmax(span.x, fmax(span.y, span.z)), reach = tp_box_reach(&box);
    thinness thin = find_thinness(points, count, size, reach);

    size_t total = (size_t)count << thin.count;
    tp_wrap_point *copies = tp_allocate(arena->context, total * sizeof *copies);
    if (!copies)
        return false;
    for (size_t i = 0; i < total; i++)
        copies[i] = (tp_wrap_point){.position = thicken(&thin, points[i >> thin.count], i)};
    tp_wrap whole = {0}, wrap;
    snap(&whole, copies, total);
    double tolerance = FLATNESS * fmax(size, thin.thickness) + 2 * FLT_EPSILON * reach;
    tp_wrap_points(&whole, copies, total, tolerance / 2);
    tp_release(arena->context, copies, total * sizeof *copies);

    // A gently curved patch can merge into a face that is not convex. A finer tolerance parts it.
    static const double STRICTNESS[] = {1, 0.3, 0.1, 0};
    facing faces;
    for (size_t i = 0; i < TP_COUNT_OF(STRICTNESS); i++)
    {
        wrap = whole;
        if (find_faces(&wrap, &faces, tolerance * STRICTNESS[i]))
            break;
    }
    return write_hull(arena, &wrap, &faces, hull);
}
