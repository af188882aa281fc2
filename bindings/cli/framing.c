#include "framing.h"

#include "camera.h"

#include <math.h>

static const double pitch = 0.2;
static const double fill = 0.92;         // of the picture's width or height
static const float least_alpha = 0.005F; // anything fainter is not worth room

enum
{
    RIGHT,
    LEFT,
    TOP,
    BOTTOM,
    NEAREST,
    FARTHEST,
};

// Half the height of the picture's useful part, a metre from the camera.
static double slope(void)
{
    return tan(TP_FIELD_OF_VIEW / 2) * fill;
}

// An orthographic view with all of `box` well inside it.
static tephra_view view_of_all(const tephra_bounds *box)
{
    double side = fmax(fmax(box->max.x - box->min.x, box->max.y - box->min.y),
                       fmax(box->max.z - box->min.z, 1));
    float scale = (float)(0.5 / side);
    return (tephra_view){
        .size = sizeof(tephra_view),
        .origin = box->min,
        .view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        .projection = {[0] = scale, [5] = scale, [10] = -scale, [15] = 1},
    };
}

static void add_sprite(tp_framing *framing, const tephra_sprite *sprite, tephra_position eye)
{
    double x = eye.x + sprite->position[0];
    double y = eye.y + sprite->position[1];
    double z = eye.z + sprite->position[2];
    double up = y * cos(pitch) - z * sin(pitch);
    double nearness = y * sin(pitch) + z * cos(pitch);

    double sine = fabsf(sinf(sprite->rotation));
    double cosine = fabsf(cosf(sprite->rotation));
    double half_width = fabsf(sprite->size[0]) / 2;
    double half_height = fabsf(sprite->size[1]) / 2;
    double across = half_width * cosine + half_height * sine + nearness * slope() * framing->aspect;
    double along = half_width * sine + half_height * cosine + nearness * slope();

    const double reach[] = {across + x, across - x, along + up, along - up, nearness, -nearness};
    for (int side = 0; side < TP_FRAMING_SIDES; side++)
        if (!framing->has_sprites || reach[side] > framing->reach[side])
            framing->reach[side] = reach[side];
    framing->has_sprites = true;
}

// Returns whether any of its sprites shows.
static bool add_item(tp_framing *framing, const tephra_draw_list *list,
                     const tephra_draw_item *item)
{
    bool shows_when_clear = item->material->blend == TEPHRA_BLEND_PREMULTIPLIED;
    bool seen = false;
    for (uint32_t n = 0; n < item->count; n++)
    {
        tephra_sprite sprite;
        if (item->kind == TEPHRA_DRAW_SPRITES)
            sprite = ((const tephra_sprite *)((const char *)list->vertices + item->offset))[n];
        else if (!tephra_ring_sprite(item->ring, item->ring->expired + n, &sprite))
            continue;
        if (shows_when_clear || tephra_half_to_float(sprite.color[3]) >= least_alpha)
        {
            add_sprite(framing, &sprite, list->eye);
            seen = true;
        }
    }
    return seen;
}

bool tp_framing_add(tp_framing *framing, tephra_world *world)
{
    tephra_bounds box;
    if (!tephra_world_bounds(world, &box))
        return false;
    tephra_view view = view_of_all(&box);
    const tephra_draw_list *list = tephra_world_draw_list(world, &view);
    bool seen = false;
    for (uint32_t i = 0; list && i < list->item_count; i++)
        seen |= add_item(framing, list, &list->items[i]);
    return seen;
}

static tephra_position to_world(double x, double up, double nearness)
{
    return (tephra_position){x, up * cos(pitch) + nearness * sin(pitch),
                             nearness * cos(pitch) - up * sin(pitch)};
}

tephra_camera tp_framing_camera(const tp_framing *framing)
{
    if (!framing->has_sprites)
        return (tephra_camera){to_world(0, 1, 4), to_world(0, 1, 0)};

    // Opposite sides of the view meet at the camera, so each pair says where it may be at nearest.
    const double *reach = framing->reach;
    double x = (reach[RIGHT] - reach[LEFT]) / 2;
    double up = (reach[TOP] - reach[BOTTOM]) / 2;
    double middle = (reach[NEAREST] - reach[FARTHEST]) / 2;
    double eye = fmax((reach[RIGHT] + reach[LEFT]) / framing->aspect, reach[TOP] + reach[BOTTOM]) /
                 (2 * slope());
    eye = fmax(eye, reach[NEAREST] + fmax((eye - middle) / 20, 1e-3)); // clear of the near plane
    return (tephra_camera){to_world(x, up, eye), to_world(x, up, middle)};
}
