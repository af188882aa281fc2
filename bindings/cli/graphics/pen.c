#include "pen.h"

#include <string.h>

#include <stb_easy_font.h>

enum
{
    MOST_QUADS_IN_A_LETTER = 16,
};

// What stb_easy_font_print() writes for each corner.
typedef struct font_vertex
{
    float x, y, z;
    uint8_t color[4];
} font_vertex;

static void fill_canvas(void *canvas, float x, float y, float width, float height,
                        tephra_color color)
{
    tp_canvas_fill(canvas, x, y, width, height, color);
}

float tp_pen_scale_for(uint32_t height)
{
    uint32_t whole = 1 + height / 700;
    return (float)whole;
}

tp_pen tp_pen_on(tp_canvas *canvas, float scale)
{
    return (tp_pen){fill_canvas, canvas, scale};
}

void tp_pen_fill(const tp_pen *pen, tp_box box, tephra_color color)
{
    float scale = pen->scale;
    pen->fill(pen->context, box.x * scale, box.y * scale, box.width * scale, box.height * scale,
              color);
}

// The font has printable ASCII only. Returns 0 for the later bytes of a UTF-8 character.
static char printable(char byte)
{
    unsigned char code = (unsigned char)byte;
    if (code >= 0x7f)
        return (code & 0xc0) == 0x80 ? '\0' : '?';
    return (char)(code < ' ' ? ' ' : byte);
}

static float width_of(char byte)
{
    return (float)stb_easy_font_width((char[]){printable(byte), '\0'});
}

float tp_text_width(const char *text)
{
    float width = 0;
    while (*text)
        width += width_of(*text++);
    return width;
}

static float write_letters(const tp_pen *pen, float x, float y, tephra_color color,
                           const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
    {
        font_vertex quads[MOST_QUADS_IN_A_LETTER][4];
        int count = stb_easy_font_print(0, 0, (char[]){printable(text[i]), '\0'}, NULL, quads,
                                        sizeof quads);
        for (int quad = 0; quad < count; quad++)
        {
            const font_vertex *from = &quads[quad][0], *to = &quads[quad][2];
            tp_pen_fill(pen, (tp_box){x + from->x, y + from->y, to->x - from->x, to->y - from->y},
                        color);
        }
        x += width_of(text[i]);
    }
    return x;
}

static size_t fitting_length(const char *text, float room)
{
    size_t length = 0;
    for (; text[length] != '\0' && width_of(text[length]) <= room; length++)
        room -= width_of(text[length]);
    return length;
}

float tp_pen_write(const tp_pen *pen, float x, float y, float room, tephra_color color,
                   const char *text)
{
    if (tp_text_width(text) <= room)
        return write_letters(pen, x, y, color, text, strlen(text));
    x = write_letters(pen, x, y, color, text, fitting_length(text, room - tp_text_width("...")));
    return write_letters(pen, x, y, color, "...", fitting_length("...", room));
}

// How many bytes go on one line: up to a line break, or else the last space that fits.
static size_t line_length(const char *text, float room)
{
    size_t fitting = fitting_length(text, room), unbroken = strcspn(text, "\n");
    if (unbroken <= fitting)
        return unbroken + (text[unbroken] == '\n');
    for (size_t length = fitting; length > 0; length--)
        if (text[length - 1] == ' ')
            return length;
    return fitting > 0 ? fitting : 1;
}

float tp_pen_write_wrapped(const tp_pen *pen, float x, float y, float room, tephra_color color,
                           tephra_color panel, const char *text)
{
    while (*text != '\0')
    {
        size_t length = line_length(text, room);
        tp_pen_fill(pen, (tp_box){x - TP_MARGIN, y - 2, room + 2 * TP_MARGIN, TP_LINE_HEIGHT},
                    panel);
        write_letters(pen, x, y, color, text, length);
        text += length;
        y += TP_LINE_HEIGHT;
    }
    return y;
}
