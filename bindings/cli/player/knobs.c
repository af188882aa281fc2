#include "knobs.h"

#include "graphics/matte.h"
#include "palette.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum
{
    CELL_WIDTH = 36,
    MOST_COMPONENTS = 4,
    PIXELS_A_NOTCH = 8,
    NUMBER_SIZE = 32,
    MOST_DIGITS = 7, // that a float holds
};

static const double largest = 1e15;

static const tephra_effect_info *effect_of(const tp_stage *stage)
{
    static const tephra_effect_info none;
    const tephra_effect_info *effect = stage->subject == TP_SUBJECT_EFFECT && stage->name[0]
                                           ? tephra_world_find_effect(stage->world, stage->name)
                                           : NULL;
    return effect ? effect : &none;
}

// A one-shot that has finished has no values to ask for, but its next play will have these.
static tp_param current(const tp_stage *stage, const tephra_param *declared)
{
    tp_param param = {.count = tephra_type_components(declared->type)};
    (void)snprintf(param.name, sizeof param.name, "%s", declared->name);
    if (tephra_effect_get(stage->world, stage->effect, declared->name, param.value) == TEPHRA_OK)
        return param;
    memcpy(param.value, declared->value, sizeof param.value);
    tephra_argument given[TEPHRA_MAX_PARAMS];
    for (uint32_t i = tp_params_fitting(&stage->params, effect_of(stage), given); i-- > 0;)
        for (uint32_t c = 0; c < param.count && strcmp(given[i].name, param.name) == 0; c++)
            param.value[c] = given[i].count == 1  ? given[i].value[0]
                             : c < given[i].count ? given[i].value[c]
                                                  : 1;
    return param;
}

// Null if there is none, as after a reload that took it away.
static const tephra_param *chosen(const tp_knobs *knobs, const tephra_effect_info *effect)
{
    bool exists = knobs->has_choice && knobs->row < effect->param_count &&
                  knobs->column < tephra_type_components(effect->params[knobs->row].type);
    return exists ? &effect->params[knobs->row] : NULL;
}

static void choose_next(tp_knobs *knobs, const tephra_effect_info *effect, bool backwards)
{
    uint32_t rows = effect->param_count;
    if (!chosen(knobs, effect))
    {
        knobs->row = backwards ? 0 : rows - 1;
        knobs->column = backwards ? 0 : MOST_COMPONENTS;
    }
    knobs->has_choice = true;
    if (backwards && knobs->column-- == 0)
    {
        knobs->row = (knobs->row + rows - 1) % rows;
        knobs->column = tephra_type_components(effect->params[knobs->row].type) - 1;
    }
    else if (!backwards &&
             ++knobs->column >= tephra_type_components(effect->params[knobs->row].type))
    {
        knobs->row = (knobs->row + 1) % rows;
        knobs->column = 0;
    }
}

static bool choose_at(tp_knobs *knobs, const tephra_effect_info *effect, const tp_input *input)
{
    uint32_t row =
        knobs->first_row + (uint32_t)((input->y - knobs->box.y) / knobs->scale / TP_LINE_HEIGHT);
    if (row >= effect->param_count)
        return false;
    double cells_from_right =
        (knobs->box.x + knobs->box.width - input->x) / knobs->scale / CELL_WIDTH;
    knobs->has_choice = true;
    knobs->row = row;
    knobs->column = (uint32_t)fmin(fmax(MOST_COMPONENTS - cells_from_right, 0),
                                   tephra_type_components(effect->params[row].type) - 1);
    return true;
}

// No range is declared, so the size of a notch goes by the default and by the value itself.
static double turned(const tephra_param *declared, double value, double notches)
{
    if (declared->type == TEPHRA_TYPE_BOOL)
        return notches > 0;
    double size = 0;
    for (uint32_t c = 0; c < tephra_type_components(declared->type); c++)
        size = fmax(size, fabs(declared->value[c]));
    size = fmax(size > 0 ? size : 1, fabs(value));
    double notch = pow(10, round(log10(size)) - 1), grain = notch / 10;
    double result = round((value + notches * notch) / grain) * grain + 0.0;
    return declared->type == TEPHRA_TYPE_COLOR ? fmax(result, 0) : result;
}

static tp_response set(const tp_knobs *knobs, tp_param *param, double value)
{
    if (param->value[knobs->column] == value || !(fabs(value) <= largest))
        return TP_RESPONSE_TAKEN;
    param->value[knobs->column] = value;
    return TP_RESPONSE_CHANGED;
}

// It takes every key, or "1e3" would toggle layers and fly.
static tp_response type(tp_knobs *knobs, const tp_input *input, tp_param *param)
{
    size_t length = strlen(knobs->typed);
    bool is_press = input->kind == TP_INPUT_PRESS || input->kind == TP_INPUT_REPEAT;
    if (input->kind == TP_INPUT_CHARACTER && length + 1 < sizeof knobs->typed &&
        input->character < 0x80 && strchr("0123456789.-+e", (int)input->character))
        memcpy(knobs->typed + length, (char[]){(char)input->character, '\0'}, 2);
    else if (is_press && strcmp(input->key, "backspace") == 0 && length > 0)
        knobs->typed[length - 1] = '\0';
    else if (tp_input_is_press(input, "escape") || tp_input_is_press(input, "mouse_left"))
        knobs->typing = false;
    else if (tp_input_is_press(input, "enter"))
    {
        char *end = NULL;
        double value = strtod(knobs->typed, &end);
        knobs->typing = *end != '\0' || fabs(value) > largest; // it stays to be mended
        return length > 0 && !knobs->typing ? set(knobs, param, value) : TP_RESPONSE_TAKEN;
    }
    return TP_RESPONSE_TAKEN;
}

static tp_response adjust(tp_knobs *knobs, const tephra_param *declared, const tp_input *input,
                          tp_param *param)
{
    double value = param->value[knobs->column];
    bool is_switch = declared->type == TEPHRA_TYPE_BOOL;
    if (knobs->typing)
        return type(knobs, input, param);
    if (knobs->dragging && input->kind == TP_INPUT_MOTION)
        return set(knobs, param,
                   turned(declared, knobs->drag_value,
                          (input->x - knobs->drag_x) / knobs->scale / PIXELS_A_NOTCH));
    if (input->character == '-' || input->character == '=' || input->character == '+')
        return set(knobs, param, turned(declared, value, input->character == '-' ? -1 : 1));
    if (tp_input_is_press(input, "backspace"))
    {
        param->count = 0;
        return TP_RESPONSE_CHANGED;
    }
    bool is_click =
        tp_input_is_press(input, "mouse_left") && tp_box_holds(knobs->box, input->x, input->y);
    if (!is_click && !tp_input_is_press(input, "enter"))
        return TP_RESPONSE_IGNORED;
    if (is_switch)
        return set(knobs, param, value == 0);
    knobs->dragging = is_click;
    knobs->drag_x = input->x;
    knobs->drag_value = value;
    knobs->typing = !is_click;
    knobs->typed[0] = '\0';
    return TP_RESPONSE_TAKEN;
}

tp_response tp_knobs_take(tp_knobs *knobs, const tp_stage *stage, const tp_input *input,
                          tp_param *changed)
{
    const tephra_effect_info *effect = effect_of(stage);
    if (knobs->dragging && input->kind == TP_INPUT_RELEASE && strcmp(input->key, "mouse_left") == 0)
    {
        knobs->dragging = false;
        return TP_RESPONSE_TAKEN;
    }
    if (tp_input_is_press(input, "tab") && effect->param_count > 0 && !knobs->typing)
    {
        choose_next(knobs, effect, input->shift);
        return TP_RESPONSE_TAKEN;
    }
    if (tp_input_is_press(input, "mouse_left") && tp_box_holds(knobs->box, input->x, input->y))
    {
        knobs->typing = false;
        knobs->has_choice = choose_at(knobs, effect, input);
    }
    const tephra_param *declared = chosen(knobs, effect);
    if (!declared)
    {
        knobs->typing = knobs->dragging = false;
        return TP_RESPONSE_IGNORED;
    }
    *changed = current(stage, declared);
    return adjust(knobs, declared, input, changed);
}

static void write_component(const tephra_param *declared, double value, int digits, char *text)
{
    if (declared->type == TEPHRA_TYPE_BOOL)
        (void)snprintf(text, NUMBER_SIZE, "%s", value != 0 ? "true" : "false");
    else
        (void)snprintf(text, NUMBER_SIZE, "%.*g", digits, value);
}

// A value loses its last digits to fit, and what is being typed its first.
static void write_cell(const tephra_param *declared, double value, const char *typed, float room,
                       char text[NUMBER_SIZE + 1])
{
    int dropped = 0, most = typed ? (int)strlen(typed) : MOST_DIGITS - 1;
    do
        if (typed)
            (void)snprintf(text, NUMBER_SIZE + 1, "%s_", typed + dropped);
        else
            write_component(declared, value, MOST_DIGITS - dropped, text);
    while (tp_text_width(text) > room && dropped++ < most);
}

static float swatch(double linear)
{
    return tp_to_srgb((float)fmin(fmax(linear, 0), 1));
}

static void draw_row(const tp_knobs *knobs, const tp_stage *stage, const tephra_param *declared,
                     const tp_pen *pen, tp_box line)
{
    tp_param param = current(stage, declared);
    tp_box cell = {line.x + line.width - MOST_COMPONENTS * CELL_WIDTH, line.y + 1, CELL_WIDTH - 2,
                   line.height - 1};
    tp_pen_fill(pen, line, TP_PANEL);
    tp_pen_write(pen, line.x + 2, line.y + 2, cell.x - line.x - 14, TP_DIM, param.name);
    const double *value = param.value;
    if (declared->type == TEPHRA_TYPE_COLOR)
        tp_pen_fill(pen, (tp_box){cell.x - 11, line.y + 2, 8, 8},
                    (tephra_color){swatch(value[0]), swatch(value[1]), swatch(value[2]), 1});
    for (uint32_t c = 0; c < param.count; c++)
    {
        bool is_chosen = declared == chosen(knobs, effect_of(stage)) && c == knobs->column;
        char text[NUMBER_SIZE + 1];
        if (param.count == 1)
            cell.width = MOST_COMPONENTS * CELL_WIDTH - 2;
        write_cell(declared, value[c], is_chosen && knobs->typing ? knobs->typed : NULL,
                   cell.width - 2, text);
        tp_pen_fill(pen, cell, is_chosen ? TP_ACCENT : TP_BAR);
        tephra_color ink = value[c] == declared->value[c] ? TP_BRIGHT : TP_ACCENT;
        tp_pen_write(pen, cell.x + 2, line.y + 2, cell.width - 2,
                     is_chosen ? (tephra_color){0, 0, 0, 1} : ink, text);
        cell.x += CELL_WIDTH;
    }
}

float tp_knobs_draw(tp_knobs *knobs, const tp_stage *stage, const tp_pen *pen, tp_box room)
{
    const tephra_effect_info *effect = effect_of(stage);
    uint32_t rows = (uint32_t)fmin(effect->param_count, fmax(room.height / TP_LINE_HEIGHT, 1));
    double first = fmin(knobs->first_row, effect->param_count - rows);
    if (chosen(knobs, effect))
        first = fmax(fmin(first, knobs->row), knobs->row + 1.0 - rows);
    knobs->first_row = (uint32_t)first;
    tp_box line = {room.x, room.y, room.width, TP_LINE_HEIGHT};
    for (uint32_t i = 0; i < rows; i++)
    {
        draw_row(knobs, stage, &effect->params[knobs->first_row + i], pen, line);
        line.y += TP_LINE_HEIGHT;
    }
    float scale = knobs->scale = pen->scale;
    knobs->box =
        (tp_box){room.x * scale, room.y * scale, room.width * scale, (line.y - room.y) * scale};
    return line.y;
}

static void append(char *text, size_t size, const char *part)
{
    size_t length = strlen(text);
    (void)snprintf(text + length, size - length, "%s", part);
}

// Brackets suit any name, a keyword too, and decimal escapes any byte.
static void append_key(char *text, size_t size, const char *name)
{
    static const char keywords[] = " and break do else elseif end false for function goto if in "
                                   "local nil not or repeat return then true until while ";
    char word[TEPHRA_MAX_NAME + 3];
    (void)snprintf(word, sizeof word, " %s ", name);
    bool is_plain = !isdigit((unsigned char)name[0]) && !strstr(keywords, word);
    for (const char *at = name; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || *at == '_';
    append(text, size, is_plain ? name : "[\"");
    for (const char *at = name; !is_plain && *at; at++)
    {
        bool is_safe = (unsigned char)*at >= ' ' && !strchr("\"\\", *at);
        (void)snprintf(word, sizeof word, is_safe ? "%c" : "\\%03d", (unsigned char)*at);
        append(text, size, word);
    }
    append(text, size, is_plain ? " = " : "\"] = ");
}

void tp_knobs_write_lua(const tp_stage *stage, char *text, size_t size)
{
    const tephra_effect_info *effect = effect_of(stage);
    (void)snprintf(text, size, "params = {");
    for (uint32_t i = 0; i < effect->param_count; i++)
    {
        const tephra_param *declared = &effect->params[i];
        tp_param param = current(stage, declared);
        append(text, size, i > 0 ? ", " : " ");
        append_key(text, size, param.name);
        append(text, size, declared->type == TEPHRA_TYPE_POINT ? "fx.point " : "");
        for (uint32_t c = 0; c < param.count; c++)
        {
            char number[NUMBER_SIZE];
            write_component(declared, param.value[c], MOST_DIGITS, number);
            append(text, size, c > 0 ? ", " : param.count > 1 ? "{ " : "");
            append(text, size, number);
        }
        append(text, size, param.count > 1 ? " }" : "");
    }
    append(text, size, " }");
}
