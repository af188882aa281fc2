#include "framing.h"

#include "camera.h"
#include "spots.h"

#include <math.h>

static const double fill = 0.92; // of the picture's width or height
static const double most_buried = 0.2;
static const double least_room = 0.1;    // between the camera and a scene, as a part of its depth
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

/// Where the camera is, as seen from its target.
typedef struct bearing
{
    double sin_yaw, cos_yaw, sin_pitch, cos_pitch;
} bearing;

static bearing bearing_of(const tp_framing *framing)
{
    if (framing->aside)
        return (bearing){sin(1.2), cos(1.2), sin(0.2), cos(0.2)};
    return framing->oblique ? (bearing){sin(0.5), cos(0.5), sin(0.4), cos(0.4)}
                            : (bearing){0, 1, sin(0.2), cos(0.2)};
}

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
        // In the middle, where the fewest objects are past their cull distance.
        .origin = {(box->min.x + box->max.x) / 2, (box->min.y + box->max.y) / 2,
                   (box->min.z + box->max.z) / 2},
        .view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        .projection = {[0] = scale, [5] = scale, [10] = -scale, [15] = 1},
    };
}

// A rectangle that faces the camera.
static void add_spot(tp_framing *framing, tephra_position centre, double half_width,
                     double half_height)
{
    bearing from = bearing_of(framing);
    double x = centre.x * from.cos_yaw - centre.z * from.sin_yaw;
    double z = centre.x * from.sin_yaw + centre.z * from.cos_yaw;
    double up = centre.y * from.cos_pitch - z * from.sin_pitch;
    double nearness = centre.y * from.sin_pitch + z * from.cos_pitch;
    double across = half_width + nearness * slope() * framing->aspect;
    double along = half_height + nearness * slope();

    const double reach[] = {across + x, across - x, along + up, along - up, nearness, -nearness};
    for (int side = 0; side < TP_FRAMING_SIDES; side++)
        if (!framing->has_points || reach[side] > framing->reach[side])
            framing->reach[side] = reach[side];
    framing->has_points = true;
    framing->spots++;
    framing->buried += fmin(fmax((half_height - centre.y) / fmax(2 * half_height, 1e-9), 0), 1);
    framing->lowest = fmin(framing->lowest, centre.y - half_height);
}

void tp_framing_add_box(tp_framing *framing, const tephra_bounds *box)
{
    framing->oblique |= !framing->has_points;
    for (int i = 0; i < 8; i++)
        add_spot(framing,
                 (tephra_position){i & 1 ? box->max.x : box->min.x, i & 2 ? box->max.y : box->min.y,
                                   i & 4 ? box->max.z : box->min.z},
                 0, 0);
}

typedef struct intake
{
    tp_framing *framing;
    bool shows_when_clear, seen;
} intake;

static void take_in(void *context, const tp_spot *spot)
{
    intake *self = context;
    if (!self->shows_when_clear && spot->color.a < least_alpha)
        return;
    add_spot(self->framing, spot->centre, spot->half_width, spot->half_height);
    self->seen = true;
}

bool tp_framing_add(tp_framing *framing, tephra_world *world)
{
    tephra_bounds box;
    if (!tephra_world_bounds(world, &box))
        return false;
    tephra_view view = view_of_all(&box);
    const tephra_draw_list *list = tephra_world_draw_list(world, &view);
    if (!list)
        return false;
    framing->oblique |= list->object_count > 0 && !framing->has_points;
    intake self = {.framing = framing};
    for (const tephra_draw_item *item = list->items; item < list->items + list->item_count; item++)
    {
        self.shows_when_clear = item->material->blend == TEPHRA_BLEND_PREMULTIPLIED;
        tp_each_spot(list, item, take_in, &self);
    }
    return self.seen;
}

static tephra_position to_world(bearing from, double x, double up, double nearness)
{
    double z = nearness * from.cos_pitch - up * from.sin_pitch;
    return (tephra_position){x * from.cos_yaw + z * from.sin_yaw,
                             up * from.cos_pitch + nearness * from.sin_pitch,
                             z * from.cos_yaw - x * from.sin_yaw};
}

double tp_framing_ground(const tp_framing *framing)
{
    return framing->buried > most_buried * framing->spots ? framing->lowest : 0;
}

// Opposite sides of the view meet at the camera, so each pair says where it may be at nearest.
static double nearest_eye(const tp_framing *framing)
{
    const double *reach = framing->reach;
    return fmax((reach[RIGHT] + reach[LEFT]) / framing->aspect, reach[TOP] + reach[BOTTOM]) /
           (2 * slope());
}

bool tp_framing_step_aside(tp_framing *framing)
{
    double depth = framing->reach[NEAREST] + framing->reach[FARTHEST];
    if (framing->oblique || nearest_eye(framing) - framing->reach[NEAREST] >= least_room * depth)
        return false;
    *framing = (tp_framing){.aspect = framing->aspect, .aside = true};
    return true;
}

tephra_camera tp_framing_camera(const tp_framing *framing)
{
    bearing from = bearing_of(framing);
    if (!framing->has_points)
        return (tephra_camera){to_world(from, 0, 1, 4), to_world(from, 0, 1, 0)};

    const double *reach = framing->reach;
    double x = (reach[RIGHT] - reach[LEFT]) / 2;
    double up = (reach[TOP] - reach[BOTTOM]) / 2;
    double middle = (reach[NEAREST] - reach[FARTHEST]) / 2;
    double eye = nearest_eye(framing);
    eye = fmax(eye, reach[NEAREST] + fmax((eye - middle) / 20, 1e-3)); // clear of the near plane
    return (tephra_camera){to_world(from, x, up, eye), to_world(from, x, up, middle)};
}
