#include "geometry/ridges.h"

#include "geometry/precise.h"
#include "geometry/vector.h"

static const float FLAT = 0.02f; // the sine of the largest bend that is no ridge

typedef struct edge_slot
{
    uint32_t first, second; // each a triangle's index times 3, plus a corner, plus 1
    bool crowded;
} edge_slot;

static tephra_vec3 corner_of(const tp_triangle *items, uint32_t edge, uint32_t ahead)
{
    return items[edge / 3].corners[(edge + ahead) % 3];
}

static uint64_t hash_corner(tephra_vec3 v)
{
    return tp_hash_position((const float[]){v.x, v.y, v.z});
}

static bool same(tephra_vec3 a, tephra_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool same_edge(const tp_triangle *items, uint32_t one, uint32_t other)
{
    tephra_vec3 a = corner_of(items, one, 0), b = corner_of(items, one, 1);
    tephra_vec3 c = corner_of(items, other, 0), d = corner_of(items, other, 1);
    return (same(a, d) && same(b, c)) || (same(a, c) && same(b, d));
}

static void judge_edge(tp_triangle *items, uint32_t edge, uint32_t twin)
{
    tp_triangle *triangle = &items[edge / 3];
    tephra_vec3 start = corner_of(items, edge, 0);
    tephra_vec3 along = tp_direction(tp_sub(corner_of(items, edge, 1), start), TP_UP);
    tephra_vec3 beyond = tp_sub(corner_of(items, twin, 2), start);
    beyond = tp_direction(tp_add_scaled(beyond, along, -tp_dot(beyond, along)), TP_UP);
    float rise = tp_dot(beyond, triangle->normal);
    if (fabsf(rise) < FLAT && tp_dot(beyond, tp_cross(along, triangle->normal)) < 0)
        return; // folded back on itself, as the rim of a sheet with two sides is
    unsigned smooth = (rise > -FLAT ? 1U : 0) | (rise < FLAT ? 8U : 0);
    triangle->ridges &= (uint8_t) ~(smooth << edge % 3);
}

bool tp_find_ridges(tp_context *context, tp_triangle *items, uint32_t count)
{
    size_t size = 8;
    while (size < (size_t)count * 4)
        size *= 2;
    edge_slot *table = tp_allocate_zeroed(context, size * sizeof *table);
    if (!table)
        return false;
    bool going = true;
    for (uint32_t edge = 0; going && edge < 3 * count; edge++)
    {
        going = edge % TP_CANCEL_INTERVAL != 0 || !tp_is_cancelled(context);
        size_t at =
            (hash_corner(corner_of(items, edge, 0)) + hash_corner(corner_of(items, edge, 1))) &
            (size - 1);
        while (table[at].first && !same_edge(items, table[at].first - 1, edge))
            at = (at + 1) & (size - 1);
        table[at].crowded = table[at].second != 0;
        *(table[at].first ? &table[at].second : &table[at].first) = edge + 1;
    }
    for (size_t at = 0; going && at < size; at++)
        if (table[at].second && !table[at].crowded)
        {
            judge_edge(items, table[at].first - 1, table[at].second - 1);
            judge_edge(items, table[at].second - 1, table[at].first - 1);
        }
    tp_release(context, table, size * sizeof *table);
    return going;
}
