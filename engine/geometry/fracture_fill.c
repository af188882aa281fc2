// Fills a face with triangles: each hole is bridged to an outline, and then ears are clipped.
#include "geometry/fracture_steps.h"

// A corner's `state`.
enum
{
    UNSEEN,
    HOLE,
    OUTLINE,
    DONE,
};

// Twice the triangle's area, positive if it is anticlockwise.
static double turn(const tp_corner *a, const tp_corner *b, const tp_corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double distance(const tp_corner *a, const tp_corner *b)
{
    return sqrt((b->x - a->x) * (b->x - a->x) + (b->y - a->y) * (b->y - a->y));
}

static void chain(tp_corner *corners, uint32_t from, uint32_t to)
{
    corners[from].next = to;
    corners[to].previous = from;
}

// Returns the loop's length.
static uint32_t mark_loop(tp_corner *corners, uint32_t first, uint32_t state)
{
    uint32_t count = 0;
    for (uint32_t i = first; count == 0 || i != first; i = corners[i].next, count++)
        corners[i].state = state;
    return count;
}

// Whether the way from a corner to `target` starts inside the face.
static bool looks_at(const tp_corner *corners, const tp_corner *from, const tp_corner *target)
{
    const tp_corner *before = &corners[from->previous], *after = &corners[from->next];
    bool past_before = turn(before, from, target) > 0, past_after = turn(from, after, target) > 0;
    return turn(before, from, after) > 0 ? past_before && past_after : past_before || past_after;
}

// Whether the edge from `p` crosses the segment, or starts within `noise` of it.
static bool blocks(const tp_corner *corners, const tp_corner *p, const tp_corner *a,
                   const tp_corner *b, double noise, double length)
{
    const tp_corner *q = &corners[p->next];
    if (p->point == a->point || p->point == b->point)
        return false;
    double side = turn(a, b, p),
           along = (p->x - a->x) * (b->x - a->x) + (p->y - a->y) * (b->y - a->y);
    if (fabs(side) <= noise * length && along > 0 && along < length * length)
        return true;
    return q->point != a->point && q->point != b->point && (side > 0) != (turn(a, b, q) > 0) &&
           (turn(p, q, a) > 0) != (turn(p, q, b) > 0);
}

// The nearest corner of an outline that a hole's corner can see.
static uint32_t find_bridge(const tp_filling *self, const tp_corner *from, double noise)
{
    const tp_corner *corners = self->corners;
    uint32_t best = TP_NO_INDEX, blocker = 0;
    double shortest = HUGE_VAL;
    for (uint64_t step = 0; step < self->count; step++)
    {
        // In a scattered order, few are nearer than all before them.
        uint32_t i = (uint32_t)(step * 2654435761U % self->count), clear = 0;
        const tp_corner *to = &corners[i];
        double length = distance(from, to);
        if (to->state != OUTLINE || length >= shortest || !looks_at(corners, to, from) ||
            !looks_at(corners, from, to))
            continue;
        for (; clear < self->count && !blocks(corners, &corners[blocker], from, to, noise, length);
             clear++)
            blocker = blocker + 1 < self->count ? blocker + 1 : 0;
        if (clear == self->count)
        {
            best = i;
            shortest = length;
        }
    }
    return best;
}

// From the right, so that there is always an outline in sight.
static void bridge_holes(tp_filling *self)
{
    tp_corner *corners = self->corners;
    for (;;)
    {
        uint32_t from = TP_NO_INDEX;
        for (uint32_t i = 0; i < self->count; i++)
            if (corners[i].state == HOLE && (from == TP_NO_INDEX || corners[i].x > corners[from].x))
                from = i;
        if (from == TP_NO_INDEX)
            return;
        uint32_t to = find_bridge(self, &corners[from], self->noise);
        to = to == TP_NO_INDEX ? find_bridge(self, &corners[from], 0) : to;
        mark_loop(corners, from, OUTLINE);
        if (to == TP_NO_INDEX)
            continue;
        uint32_t from_again = self->count++, to_again = self->count++;
        corners[from_again] = corners[from];
        corners[to_again] = corners[to];
        chain(corners, corners[from].previous, from_again);
        chain(corners, from_again, to_again);
        chain(corners, to_again, corners[to].next);
        chain(corners, to, from);
    }
}

// How much is asked of an ear. Each is tried only when the one before finds none.
typedef enum standard
{
    CLEAR_OF_NOISE, // so corners in a row make no triangle without area
    VALID,
    LEAST_HARM,
} standard;

// Short diagonals make the best triangles. What is no ear costs infinity.
static double ear_cost(const tp_filling *self, uint32_t index, standard asked)
{
    const tp_corner *corners = self->corners, *b = &corners[index];
    const tp_corner *a = &corners[b->previous], *c = &corners[b->next];
    double area = turn(a, b, c), diagonal = distance(a, c);
    if (asked == LEAST_HARM)
        return fabs(area);
    double margin = asked == CLEAR_OF_NOISE ? self->noise * diagonal : 0;
    if (area <= margin)
        return HUGE_VAL;
    for (const tp_corner *p = &corners[c->next]; p != a; p = &corners[p->next])
        if (turn(c, a, p) >= -margin && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
            p->point != a->point && p->point != b->point && p->point != c->point)
            return HUGE_VAL;
    return diagonal;
}

static void clip_ear(tp_filling *self, uint32_t index)
{
    tp_corner *corners = self->corners, *b = &corners[index];
    const tp_corner *a = &corners[b->previous], *c = &corners[b->next];
    uint32_t *triangle = self->triangles[self->triangle_count++];
    triangle[0] = a->point;
    triangle[1] = b->point;
    triangle[2] = c->point;
    if (turn(a, b, c) < 0)
    {
        self->folded_area -= turn(a, b, c) / 2;
        self->folded_point = b->point;
    }
    chain(corners, b->previous, b->next);
}

static uint32_t cheapest(const tp_corner *corners, uint32_t first)
{
    uint32_t best = first;
    for (uint32_t i = corners[first].next; i != first; i = corners[i].next)
        best = corners[i].cost < corners[best].cost ? i : best;
    return best;
}

static void fill_loop(tp_filling *self, uint32_t at)
{
    tp_corner *corners = self->corners;
    uint32_t count = mark_loop(corners, at, DONE);
    // Looking afresh at every corner is slow, so a hopeless loop soon settles for the least harm.
    int fresh_looks = 64;
    for (standard asked = CLEAR_OF_NOISE; count > 3;)
    {
        asked = fresh_looks-- > 0 ? asked : LEAST_HARM;
        for (uint32_t i = 0; i < count; i++, at = corners[at].next)
            corners[at].cost = ear_cost(self, at, asked);
        uint32_t before = count;
        while (count > 3 && corners[at = cheapest(corners, at)].cost < HUGE_VAL)
        {
            clip_ear(self, at);
            count--;
            uint32_t previous = corners[at].previous;
            at = corners[at].next;
            corners[previous].cost = ear_cost(self, previous, asked);
            corners[at].cost = ear_cost(self, at, asked);
            if (asked == LEAST_HARM && fresh_looks > 0)
                break;
        }
        asked = count == before && asked == VALID ? LEAST_HARM : VALID;
    }
    if (count == 3)
        clip_ear(self, at);
}

void tp_fill(tp_filling *self)
{
    tp_corner *corners = self->corners;
    for (uint32_t i = 0; i < self->count; i++)
    {
        corners[i].state = UNSEEN;
        corners[corners[i].next].previous = i;
    }
    for (uint32_t first = 0; first < self->count; first++)
    {
        if (corners[first].state != UNSEEN)
            continue;
        double area = 0;
        for (uint32_t i = corners[first].next; i != first; i = corners[i].next)
            area += turn(&corners[first], &corners[i], &corners[corners[i].next]);
        // A speck's area can have either sign, and it must not be joined to another island.
        mark_loop(corners, first, area < -1e-12 * self->noise * self->noise ? HOLE : OUTLINE);
    }
    bridge_holes(self);
    for (uint32_t first = 0; first < self->count; first++)
        if (corners[first].state != DONE)
            fill_loop(self, first);
}
