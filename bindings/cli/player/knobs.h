// The panel of the effect's parameters: a row for each, with a cell for each of its components.
#ifndef TEPHRA_CLI_KNOBS_H
#define TEPHRA_CLI_KNOBS_H

#include "graphics/pen.h"
#include "graphics/window.h"
#include "stage/stage.h"

/// Starts zeroed.
typedef struct tp_knobs
{
    bool has_choice;
    uint32_t row, column; ///< Of the chosen cell.
    bool dragging;
    double drag_x, drag_value; ///< Where the drag began.
    bool typing;
    char typed[32];

    tp_box box; ///< Where the rows were last drawn, in the picture's pixels.
    float scale;
    uint32_t first_row;
} tp_knobs;

typedef enum tp_response
{
    TP_RESPONSE_IGNORED, ///< The input is not for the panel.
    TP_RESPONSE_TAKEN,
    TP_RESPONSE_CHANGED,
} tp_response;

/// Writes `changed` if it returns TP_RESPONSE_CHANGED.
tp_response tp_knobs_take(tp_knobs *knobs, const tp_stage *stage, const tp_input *input,
                          tp_param *changed);

/// From the top of `room`, and scrolled to the chosen cell. Returns the `y` beneath it.
float tp_knobs_draw(tp_knobs *knobs, const tp_stage *stage, const tp_pen *pen, tp_box room);

/// Every parameter as Lua, such as `params = { density = 250 }`.
void tp_knobs_write_lua(const tp_stage *stage, char *text, size_t size);

#endif
