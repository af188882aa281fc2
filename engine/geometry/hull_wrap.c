#include "geometry/hull_wrap.h"

double tp_wrap_height(const tp_wrap *wrap, const tp_wrap_triangle *triangle,
                      const tp_wrap_point *point)
{
    const int32_t *base = wrap->vertices[triangle->corners[0]].cell;
    int64_t volume = 0;
    for (int c = 0; c < 3; c++)
        volume += triangle->exact[c] * (point->cell[c] - base[c]);
    return (double)volume * triangle->height_scale;
}

static uint8_t add_triangle(tp_wrap *wrap, uint8_t a, uint8_t b, uint8_t c)
{
    uint8_t index = 0;
    while (index < wrap->triangle_end && wrap->triangles[index].used)
        index++;
    wrap->triangle_end = TP_MAX(wrap->triangle_end, index + 1U);

    int64_t u[3], v[3];
    for (int i = 0; i < 3; i++)
    {
        u[i] = wrap->vertices[b].cell[i] - wrap->vertices[a].cell[i];
        v[i] = wrap->vertices[c].cell[i] - wrap->vertices[a].cell[i];
    }
    int64_t x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2],
            z = u[0] * v[1] - u[1] * v[0];
    tp_dvec step = wrap->step;
    tp_dvec normal = {(double)x / step.x, (double)y / step.y, (double)z / step.z};
    double length = tp_position_length(normal);
    wrap->triangles[index] =
        (tp_wrap_triangle){{x, y, z}, normal, length > 0 ? 1 / length : 0, {a, b, c}, true};
    wrap->left[a][b] = wrap->left[b][c] = wrap->left[c][a] = index;
    return index;
}

// The point farthest from the first `known` vertices: from a point, a line, then a plane.
static const tp_wrap_point *farthest(const tp_wrap *wrap, const tp_wrap_point *points, size_t count,
                                     int known)
{
    tp_dvec origin = tp_wrap_place(wrap, &wrap->vertices[0]), axis = {0, 0, 0};
    if (known > 1)
        axis = tp_dsub(tp_wrap_place(wrap, &wrap->vertices[1]), origin);
    if (known > 2)
        axis = tp_dcross(axis, tp_dsub(tp_wrap_place(wrap, &wrap->vertices[2]), origin));
    const tp_wrap_point *best = points;
    double most = 0;
    for (size_t i = 0; i < count; i++)
    {
        tp_dvec v = tp_dsub(tp_wrap_place(wrap, &points[i]), origin);
        v = known == 2 ? tp_dcross(v, axis) : v;
        double measure = known == 3 ? fabs(tp_ddot(v, axis)) : tp_ddot(v, v);
        if (measure > most)
        {
            most = measure;
            best = &points[i];
        }
    }
    return best;
}

static bool start(tp_wrap *wrap, const tp_wrap_point *points, size_t count)
{
    wrap->vertices[0] = points[0];
    for (int i = 0; i < 4; i++)
        wrap->vertices[i] = *farthest(wrap, points, count, TP_MAX(i, 1));
    wrap->triangle_end = 0;
    add_triangle(wrap, 0, 1, 2);
    double height = tp_wrap_height(wrap, &wrap->triangles[0], &wrap->vertices[3]);
    uint8_t b = height < 0 ? 1 : 2, c = height < 0 ? 2 : 1;
    wrap->triangle_end = 0;
    add_triangle(wrap, 0, b, c);
    add_triangle(wrap, b, 0, 3);
    add_triangle(wrap, c, b, 3);
    add_triangle(wrap, 0, c, 3);
    wrap->used = 15;
    return height != 0;
}

// Which triangles went and which came with the latest vertex.
typedef struct change
{
    bool gone[TP_HULL_MOST_FACES];
    uint8_t added[TP_HULL_MOST_VERTICES];
    uint32_t added_count;
} change;

static void add_vertex(tp_wrap *wrap, const tp_wrap_point *point, change *made)
{
    uint8_t slot = 0, horizon[TP_HULL_MOST_VERTICES][2];
    while (wrap->used >> slot & 1)
        slot++;
    wrap->vertices[slot] = *point;

    *made = (change){0};
    for (uint32_t t = 0; t < wrap->triangle_end; t++)
        made->gone[t] =
            wrap->triangles[t].used && tp_wrap_height(wrap, &wrap->triangles[t], point) > 0;
    wrap->used = (uint64_t)1 << slot;
    for (uint32_t t = 0; t < wrap->triangle_end; t++)
    {
        tp_wrap_triangle *triangle = &wrap->triangles[t];
        for (int i = 0; triangle->used && i < 3; i++)
        {
            uint8_t from = triangle->corners[i], to = triangle->corners[(i + 1) % 3];
            if (!made->gone[t])
                wrap->used |= (uint64_t)1 << from;
            else if (!made->gone[wrap->left[to][from]])
            {
                horizon[made->added_count][0] = from;
                horizon[made->added_count++][1] = to;
            }
        }
        triangle->used = triangle->used && !made->gone[t];
    }
    for (uint32_t i = 0; i < made->added_count; i++)
        made->added[i] = add_triangle(wrap, horizon[i][0], horizon[i][1], slot);
}

static void measure_against(const tp_wrap *wrap, tp_wrap_point *point, uint8_t triangle)
{
    double height = tp_wrap_height(wrap, &wrap->triangles[triangle], point);
    if (height > point->height)
    {
        point->height = height;
        point->triangle = triangle;
    }
}

// Moves the points that are still outside to the front, the farthest first, and counts them.
static size_t keep_outside(const tp_wrap *wrap, tp_wrap_point *points, size_t count,
                           const change *made, double tolerance)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
    {
        tp_wrap_point point = points[i];
        if (!made || made->gone[point.triangle])
        {
            point.height = 0;
            for (uint32_t t = 0; t < wrap->triangle_end; t++)
                if (wrap->triangles[t].used)
                    measure_against(wrap, &point, (uint8_t)t);
        }
        else
            for (uint32_t t = 0; t < made->added_count; t++)
                measure_against(wrap, &point, made->added[t]);
        if (point.height <= tolerance)
            continue;
        points[i] = points[kept];
        size_t place = point.height > points[0].height ? 0 : kept;
        points[kept++] = points[place];
        points[place] = point;
    }
    return kept;
}

bool tp_wrap_points(tp_wrap *wrap, tp_wrap_point *points, size_t count, double tolerance)
{
    if (count < 4 || !start(wrap, points, count))
        return false;
    count = keep_outside(wrap, points, count, NULL, tolerance);
    while (count > 0 && wrap->used != UINT64_MAX)
    {
        change made;
        add_vertex(wrap, &points[0], &made);
        count = keep_outside(wrap, points, count, &made, tolerance);
    }
    return true;
}
