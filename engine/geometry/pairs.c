#include "geometry/pairs.h"

enum
{
    FEW_PAIRS = 64,
};

static void swap(tp_boxed *a, tp_boxed *b)
{
    tp_boxed held = *a;
    *a = *b;
    *b = held;
}

static tp_box box_round(tp_boxes list)
{
    tp_box box = TP_EMPTY_BOX;
    for (size_t i = 0; i < list.count; i++)
        tp_box_merge(&box, &list.items[i].box);
    return box;
}

// Those of `list` that reach the box round `others`.
static tp_boxes near_to(tp_boxes list, tp_boxes others)
{
    tp_box box = box_round(others);
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++)
        if (tp_boxes_overlap(&list.items[i].box, &box))
            swap(&list.items[i], &list.items[kept++]);
    return (tp_boxes){list.items, kept};
}

// Parts a list of two or more in space. Neither half is tiny, which bounds the recursion's depth.
static void halve(tp_boxes list, tp_boxes halves[2])
{
    tp_box box = box_round(list);
    int axis = tp_box_longest_axis(&box);
    double sum = 0;
    for (size_t i = 0; i < list.count; i++)
        sum += (double)list.items[i].box.min[axis] + list.items[i].box.max[axis];
    double mean = sum / (double)list.count;
    size_t low = 0, least = list.count / 8 + 1;
    for (size_t i = 0; i < list.count; i++)
        if ((double)list.items[i].box.min[axis] + list.items[i].box.max[axis] < mean)
            swap(&list.items[i], &list.items[low++]);
    if (low < least || list.count - low < least)
        low = list.count / 2;
    halves[0] = (tp_boxes){list.items, low};
    halves[1] = (tp_boxes){list.items + low, list.count - low};
}

// NOLINTNEXTLINE(misc-no-recursion): see halve()
bool tp_pairs_between(tp_boxes a, tp_boxes b, tp_pair_visitor *visit, void *user)
{
    a = near_to(a, b);
    b = near_to(b, a);
    if (a.count < 4 || b.count < 4 || a.count * b.count <= FEW_PAIRS)
    {
        for (const tp_boxed *p = a.items; p < a.items + a.count; p++)
            for (const tp_boxed *q = b.items; q < b.items + b.count; q++)
                if (tp_boxes_overlap(&p->box, &q->box) && !visit(user, p->id, q->id))
                    return false;
        return true;
    }
    tp_boxes halves[2];
    bool first = a.count > b.count;
    halve(first ? a : b, halves);
    for (int i = 0; i < 2; i++)
        if (!tp_pairs_between(first ? halves[i] : a, first ? b : halves[i], visit, user))
            return false;
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): see halve()
bool tp_pairs_among(tp_boxes list, tp_pair_visitor *visit, void *user)
{
    if (list.count * list.count <= 2 * FEW_PAIRS)
    {
        for (size_t i = 0; i < list.count; i++)
            for (size_t k = i + 1; k < list.count; k++)
                if (tp_boxes_overlap(&list.items[i].box, &list.items[k].box) &&
                    !visit(user, list.items[i].id, list.items[k].id))
                    return false;
        return true;
    }
    tp_boxes halves[2];
    halve(list, halves);
    return tp_pairs_among(halves[0], visit, user) && tp_pairs_among(halves[1], visit, user) &&
           tp_pairs_between(halves[0], halves[1], visit, user);
}
