#include "geometry/triangles.h"

#include "geometry/ridges.h"
#include "geometry/vector.h"

#include <string.h>

enum
{
    LEAF_TRIANGLES = 4,
    MOST_SPATIAL_DEPTH = 40, // below it ranges are halved, so a lopsided mesh cannot go deeper
    MOST_DEPTH = MOST_SPATIAL_DEPTH + 33,
    ALL_RIDGES = 63,
};

/// Nodes lie in the order of a walk, so a search needs no stack.
typedef struct tp_triangle_node
{
    tp_box box;
    uint32_t first, count; // of a leaf; a branch has a count of 0
    uint32_t after;        // the next node that is not beneath this one
} node;

static tp_box box_of(const tp_triangle *triangle)
{
    tp_box box = TP_EMPTY_BOX;
    for (const tephra_vec3 *p = triangle->corners; p < triangle->corners + 3; p++)
        tp_box_include(&box, *p);
    return box;
}

static float middle_of(const tp_box *box, int axis)
{
    return box->min[axis] / 2 + box->max[axis] / 2;
}

// Parts the triangles at the middle of the longest side of their centres. Returns how many are
// below.
static uint32_t split_in_space(tp_triangle *items, uint32_t count)
{
    tp_box centres = TP_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++)
    {
        tp_box box = box_of(&items[i]);
        for (int c = 0; c < 3; c++)
            box.min[c] = box.max[c] = middle_of(&box, c);
        tp_box_merge(&centres, &box);
    }
    int axis = tp_box_longest_axis(&centres);
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++)
    {
        tp_triangle triangle = items[i];
        tp_box box = box_of(&triangle);
        if (middle_of(&box, axis) >= middle_of(&centres, axis))
            continue;
        items[i] = items[below];
        items[below++] = triangle;
    }
    return below > 0 && below < count ? below : count / 2;
}

// Returns how many nodes it wrote: fewer than twice `count`, which is not 0. It returns 0 if the
// load is cancelled.
static uint32_t build_tree(tp_context *context, tp_triangle *items, uint32_t count, node *nodes)
{
    struct range
    {
        uint32_t first, count, depth;
    } stack[MOST_DEPTH] = {{0, count, 0}};
    uint32_t made = 0;
    for (uint32_t waiting = 1; waiting > 0; made++)
    {
        struct range next = stack[--waiting];
        if (next.count >= TP_CANCEL_INTERVAL && tp_is_cancelled(context))
            return 0;
        bool leaf = next.count <= LEAF_TRIANGLES;
        nodes[made] = (node){TP_EMPTY_BOX, next.first, leaf ? next.count : 0, made + 1};
        if (leaf)
            continue;
        uint32_t below = next.depth < MOST_SPATIAL_DEPTH
                             ? split_in_space(items + next.first, next.count)
                             : next.count / 2;
        stack[waiting++] = (struct range){next.first + below, next.count - below, next.depth + 1};
        stack[waiting++] = (struct range){next.first, below, next.depth + 1};
    }
    for (node *self = nodes + made; self-- > nodes;)
    {
        for (uint32_t i = 0; i < self->count; i++)
        {
            tp_box box = box_of(&items[self->first + i]);
            tp_box_merge(&self->box, &box);
        }
        for (int child = 0; child < 2 && self->count == 0; child++)
        {
            tp_box_merge(&self->box, &nodes[self->after].box);
            self->after = nodes[self->after].after;
        }
    }
    return made;
}

static const double *sum_areas(tp_arena *arena, const tp_triangle *items, uint32_t count)
{
    double *areas = tp_arena_array(arena, count, sizeof *areas), sum = 0;
    for (uint32_t i = 0; areas && i < count; i++)
    {
        const tephra_vec3 *p = items[i].corners;
        sum += tp_position_length(tp_widen(tp_cross(tp_sub(p[1], p[0]), tp_sub(p[2], p[0])))) / 2;
        areas[i] = sum;
    }
    return areas;
}

bool tp_triangles_build(tp_arena *arena, const void *vertices, size_t stride,
                        const uint32_t *indices, uint32_t index_count, tp_triangles *triangles)
{
    tp_triangle *items = tp_arena_array(arena, index_count / 3, sizeof *items);
    if (!items)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i + 2 < index_count; i += 3)
    {
        tephra_vec3 *p = items[count].corners;
        for (uint32_t c = 0; c < 3; c++)
            memcpy(&p[c], (const char *)vertices + indices[i + c] * stride, sizeof *p);
        items[count].normal =
            tp_direction(tp_cross(tp_sub(p[1], p[0]), tp_sub(p[2], p[0])), (tephra_vec3){0});
        items[count].ridges = ALL_RIDGES;
        count += tp_length(items[count].normal) > 0;
    }
    *triangles = (tp_triangles){.items = items, .count = count, .box = TP_EMPTY_BOX};
    if (count == 0)
        return true;

    size_t room = 2 * (size_t)count * sizeof(node);
    node *built =
        tp_find_ridges(arena->context, items, count) ? tp_allocate(arena->context, room) : NULL;
    uint32_t made = built ? build_tree(arena->context, items, count, built) : 0;
    node *nodes = made > 0 ? tp_arena_array(arena, made, sizeof *nodes) : NULL;
    if (nodes)
    {
        triangles->nodes = memcpy(nodes, built, made * sizeof *nodes);
        triangles->box = nodes->box;
        triangles->areas = sum_areas(arena, items, count);
    }
    tp_release(arena->context, built, room);
    return triangles->areas != NULL;
}

static uint32_t node_count(const tp_triangles *triangles)
{
    return triangles->count > 0 ? triangles->nodes->after : 0;
}

void tp_triangles_query(const tp_triangles *triangles, const tp_box *box,
                        tp_triangle_visitor *visit, void *context)
{
    for (uint32_t at = 0, end = node_count(triangles); at < end;)
    {
        const node *self = &triangles->nodes[at];
        bool meets = tp_boxes_overlap(&self->box, box);
        at = meets ? at + 1 : self->after;
        for (uint32_t i = 0; meets && i < self->count; i++)
        {
            tp_box own = box_of(&triangles->items[self->first + i]);
            if (tp_boxes_overlap(&own, box))
                visit(context, &triangles->items[self->first + i]);
        }
    }
}

void tp_triangles_cast(const tp_triangles *triangles, tephra_vec3 from, tephra_vec3 way,
                       float radius, tp_triangle_ray_visitor *visit, void *context)
{
    double limit = 1, margin = radius + 1e-5 * (1 + tp_length(from));
    for (uint32_t at = 0, end = node_count(triangles); at < end;)
    {
        const node *self = &triangles->nodes[at];
        tephra_bounds bounds = tp_box_at(&self->box, (tephra_position){0});
        bool meets =
            tp_bounds_clip(&bounds, margin, tp_widen(from), tp_widen(way), (double[]){0, limit});
        at = meets ? at + 1 : self->after;
        for (uint32_t i = 0; meets && i < self->count; i++)
            limit = visit(context, &triangles->items[self->first + i]);
    }
}
