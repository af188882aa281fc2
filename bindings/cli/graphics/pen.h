// Text and rectangles, over a canvas's frame or into anything else that can fill a rectangle.
#ifndef TEPHRA_CLI_PEN_H
#define TEPHRA_CLI_PEN_H

#include "canvas.h"

enum
{
    TP_LETTER_HEIGHT = 7,
    TP_LINE_HEIGHT = 11,
    TP_MARGIN = 6,
};

/// Blends a rectangle, in pixels from the top left and in an sRGB colour.
typedef void tp_fill(void *context, float x, float y, float width, float height,
                     tephra_color color);

/// Its lengths are in the font's pixels.
typedef struct tp_pen
{
    tp_fill *fill;
    void *context;
    float scale; ///< The picture's pixels to one of the font's.
} tp_pen;

typedef struct tp_box
{
    float x, y, width, height;
} tp_box;

/// One that is easy to read in a picture this high.
float tp_pen_scale_for(uint32_t height);

/// For use between tp_canvas_draw() and tp_canvas_end().
tp_pen tp_pen_on(tp_canvas *canvas, float scale);

void tp_pen_fill(const tp_pen *pen, tp_box box, tephra_color color);

/// Writes one line from its top left, and returns where it ends. What does not fit in `room` gives
/// way to an ellipsis. Text is UTF-8, and what is not ASCII shows as a question mark.
float tp_pen_write(const tp_pen *pen, float x, float y, float room, tephra_color color,
                   const char *text);

/// Writes as many lines as `text` needs, each on a `panel` as wide as `room` and two margins.
/// Returns the `y` beneath them.
float tp_pen_write_wrapped(const tp_pen *pen, float x, float y, float room, tephra_color color,
                           tephra_color panel, const char *text);

float tp_text_width(const char *text);

static inline bool tp_box_holds(tp_box box, double x, double y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

#endif
