// Ear clipping.
#include "assets/polygon.h"

#include <math.h>

typedef tp_polygon_corner corner;

tephra_position tp_polygon_normal(const corner *corners, uint32_t count)
{
    double sum[3] = {0};
    for (uint32_t i = 0; i < count; i++)
    {
        const float *a = corners[i].position, *b = corners[(i + 1) % count].position;
        for (int c = 0; c < 3; c++)
            sum[c] += ((double)a[(c + 1) % 3] - b[(c + 1) % 3]) *
                      ((double)a[(c + 2) % 3] + b[(c + 2) % 3]);
    }
    return (tephra_position){sum[0], sum[1], sum[2]};
}

// Drops the axis that it faces most, so that it runs anticlockwise.
static void flatten(corner *corners, uint32_t count)
{
    tephra_position normal = tp_polygon_normal(corners, count);
    const double facing[3] = {normal.x, normal.y, normal.z};
    int axis = fabs(facing[0]) > fabs(facing[1]) ? 0 : 1;
    axis = fabs(facing[axis]) > fabs(facing[2]) ? axis : 2;
    for (uint32_t i = 0; i < count; i++)
    {
        corner *at = &corners[i];
        at->x = at->position[(axis + 1) % 3] * copysign(1, facing[axis]);
        at->y = at->position[(axis + 2) % 3];
        at->previous = (i + count - 1) % count;
        at->next = (i + 1) % count;
    }
}

static double turn(const corner *a, const corner *b, const corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

// Returns the change in the number of corners that are not convex.
static int classify(corner *corners, uint32_t index)
{
    corner *at = &corners[index];
    bool was = at->convex;
    at->convex = turn(&corners[at->previous], at, &corners[at->next]) > 0;
    return (int)was - (int)at->convex;
}

static bool is_same(const corner *a, const corner *b)
{
    return a->x == b->x && a->y == b->y;
}

// Only a corner that is not convex can be the first to reach into an ear.
static bool is_clear(const corner *corners, const corner *tip, int64_t *budget)
{
    const corner *a = &corners[tip->previous], *c = &corners[tip->next];
    for (const corner *p = &corners[c->next]; p != a; p = &corners[p->next])
    {
        --*budget;
        if (!p->convex && !is_same(p, a) && !is_same(p, tip) && !is_same(p, c) &&
            turn(a, tip, p) >= 0 && turn(tip, c, p) >= 0 && turn(c, a, p) >= 0)
            return false;
    }
    return true;
}

bool tp_polygon_cut(corner *corners, uint32_t count, uint32_t *triples, int64_t *budget)
{
    flatten(corners, count);
    int dents = 0;
    for (uint32_t i = 0; i < count; i++)
    {
        corners[i].convex = true;
        dents += classify(corners, i);
    }
    uint32_t index = 1;
    for (uint32_t tried = 0; count >= 3 && --*budget >= 0;)
    {
        const corner *tip = &corners[index];
        // One that crosses itself may have no ear left, and then any corner will do.
        if (count > 3 && tried++ < count &&
            !(tip->convex && (dents == 0 || is_clear(corners, tip, budget))))
        {
            index = tip->next;
            continue;
        }
        *triples++ = tip->previous;
        *triples++ = index;
        *triples++ = tip->next;
        corners[tip->previous].next = tip->next;
        corners[tip->next].previous = tip->previous;
        dents += classify(corners, tip->previous) + classify(corners, tip->next) - !tip->convex;
        index = tip->next;
        tried = 0;
        count--;
    }
    return count < 3;
}
