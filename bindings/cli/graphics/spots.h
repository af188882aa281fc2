// A draw list as plain spots of colour, whatever the layout of each item.
#ifndef TEPHRA_CLI_SPOTS_H
#define TEPHRA_CLI_SPOTS_H

#include <tephra/tephra.h>

/// A rectangle that faces the camera, or a point.
typedef struct tp_spot
{
    tephra_position centre;
    double half_width, half_height;
    tephra_color color;
} tp_spot;

typedef void tp_spot_visitor(void *context, const tp_spot *spot);

/// Visits spots that together reach as far as the item does. Its style is not in their colours.
void tp_each_spot(const tephra_draw_list *list, const tephra_draw_item *item,
                  tp_spot_visitor *visit, void *context);

/// Whether anything in it was given a colour above `limit`, as opposed to adding up to one.
bool tp_has_color_above(const tephra_draw_list *list, float limit);

#endif
