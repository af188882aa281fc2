// What the tests of figures share: a recipe with a figure, and the draw list's view of it.
#ifndef TEPHRA_TESTS_FIGURES_H
#define TEPHRA_TESTS_FIGURES_H

#include "stage.h"

/// It points into itself, so it must not be copied.
typedef struct figured
{
    recipe r;
    tephra_figure_desc figure;
} figured;

static inline void figured_init(figured *self, tephra_figure_kind kind)
{
    recipe_init(&self->r, "figure");
    self->figure = tephra_figure_desc_default();
    self->figure.kind = kind;
    self->r.emitter.figure = &self->figure;
}

static inline const tephra_draw_list *list_from(tephra_world *world, tephra_position eye,
                                                tephra_position target, float fov)
{
    tephra_view view = tephra_view_default();
    tephra_view_look_at(&view, eye, target, fov, 1, 0.1F, 5000);
    const tephra_draw_list *list = tephra_world_draw_list(world, &view);
    assert_non_null(list);
    return list;
}

#define EYE_DISTANCE 20

/// From EYE_DISTANCE along +Z of `target`.
static inline const tephra_draw_list *list_of(tephra_world *world, tephra_position target)
{
    return list_from(world, (tephra_position){target.x, target.y, target.z + EYE_DISTANCE}, target,
                     1.5F);
}

static inline const void *instances_of(const tephra_draw_list *list, uint32_t item)
{
    return (const char *)list->vertices + list->items[item].offset;
}

/// The segments of the only item in a view of `target`.
typedef struct strips
{
    const tephra_strip_segment *at;
    uint32_t count;
} strips;

static inline strips strips_at(tephra_world *world, tephra_position target)
{
    const tephra_draw_list *list = list_of(world, target);
    if (list->item_count == 0)
        return (strips){0};
    assert_int_equal(list->item_count, 1);
    assert_int_equal(list->items->kind, TEPHRA_DRAW_STRIPS);
    return (strips){instances_of(list, 0), list->items->count};
}

#define ORIGIN ((tephra_position){0, 0, 0})

static inline double length_of(const float v[3])
{
    return hypot(hypot((double)v[0], (double)v[1]), (double)v[2]);
}

static inline tephra_quat about_z(double angle)
{
    return (tephra_quat){0, 0, (float)sin(angle / 2), (float)cos(angle / 2)};
}

#endif
