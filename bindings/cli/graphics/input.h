// One thing that the user did with a key or the mouse.
#ifndef TEPHRA_CLI_INPUT_H
#define TEPHRA_CLI_INPUT_H

#include <stdbool.h>
#include <stdint.h>

enum
{
    TP_KEY_NAME_SIZE = 16,
};

typedef enum tp_input_kind
{
    TP_INPUT_PRESS,
    TP_INPUT_REPEAT, ///< Of a key that is held.
    TP_INPUT_RELEASE,
    TP_INPUT_CHARACTER, ///< Follows the press or repeat that typed it.
    TP_INPUT_MOTION,
    TP_INPUT_WHEEL,
} tp_input_kind;

typedef struct tp_input
{
    tp_input_kind kind;
    /// A letter goes by the keyboard's layout, in lower case, and a digit by its place. Others are
    /// such as "space", "left", "f1", "left_shift" and "mouse_left".
    char key[TP_KEY_NAME_SIZE];
    uint32_t character;
    double x, y;        ///< The cursor, in the picture's pixels from the top left.
    double right, down; ///< How far it moved, in pixels, or the wheel, in notches.
    bool shift, control;
} tp_input;

#endif
