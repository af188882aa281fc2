#include "overlay.h"

#include "cell_map.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include <stb_easy_font.h>

// Lengths are in the font's pixels.
enum
{
    MARGIN = 6,
    LINE_HEIGHT = 11,
    VALUE_COLUMN = 68,
    LINE_SIZE = 256,
    LEAST_MAP_SIDE = 200, // its legend's width
    LAYER_KEYS = 9,
    MOST_QUADS_IN_A_LETTER = 16,
};

static const tephra_color bright = {0.95F, 0.95F, 0.95F, 1};
static const tephra_color dim = {0.55F, 0.58F, 0.64F, 1};
static const tephra_color error_panel = {0.45F, 0.04F, 0.04F, 0.9F};
static const tephra_color warning_panel = {0.35F, 0.26F, 0.02F, 0.9F};
static const tephra_color reload_panel = {0.04F, 0.3F, 0.16F, 0.9F};

static const char *const keys[][2] = {
    {"Space", "pause"},
    {"Period", "single step"},
    {"Down, Up", "slower, faster"},
    {"Left, Right", "the rest of the pack"},
    {"R", "restart"},
    {"Drag", "orbit (right: pan)"},
    {"WASD, E, C", "fly (Shift: fast)"},
    {"Wheel, F", "zoom, frame"},
    {"G, H", "hide ground, text"},
    {"Esc", "quit"},
};

typedef struct pen
{
    tp_canvas *canvas;
    float scale;
    int width, height;
    int y;
} pen;

// What stb_easy_font_print() writes for each corner.
typedef struct font_vertex
{
    float x, y, z;
    uint8_t color[4];
} font_vertex;

// The font has printable ASCII only. Returns 0 for the later bytes of a UTF-8 character.
static char printable(char byte)
{
    unsigned char code = (unsigned char)byte;
    if (code >= 0x7f)
        return (code & 0xc0) == 0x80 ? '\0' : '?';
    return (char)(code < ' ' ? ' ' : byte);
}

static int width_of(char byte)
{
    return stb_easy_font_width((char[]){printable(byte), '\0'});
}

static void draw_text(const pen *at, int x, tephra_color color, const char *text, size_t length)
{
    for (size_t i = 0; i < length; x += width_of(text[i++]))
    {
        font_vertex quads[MOST_QUADS_IN_A_LETTER][4];
        int count = stb_easy_font_print((float)x, (float)at->y, (char[]){printable(text[i]), '\0'},
                                        NULL, quads, sizeof quads);
        for (int quad = 0; quad < count; quad++)
        {
            const font_vertex *corner = quads[quad];
            tp_canvas_fill(at->canvas, corner[0].x * at->scale, corner[0].y * at->scale,
                           (corner[2].x - corner[0].x) * at->scale,
                           (corner[2].y - corner[0].y) * at->scale, color);
        }
    }
}

TP_FORMAT(3, 4) static void draw_row(pen *at, const char *label, const char *format, ...)
{
    char value[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    draw_text(at, MARGIN, dim, label, strlen(label));
    draw_text(at, MARGIN + (label[0] ? VALUE_COLUMN : 0), bright, value, strlen(value));
    at->y += LINE_HEIGHT;
}

static void draw_figures(pen *at, const tp_player *player)
{
    const tephra_stats *stats = tephra_world_stats(player->stage.world);
    tp_drawn drawn = tp_canvas_drawn(player->canvas);
    char state[LINE_SIZE];
    tp_player_describe(player, state, sizeof state);
    if (player->stage.name[0])
        draw_row(at, "", "%s  (%u of %u)", player->stage.name, player->effect_index + 1,
                 player->effect_count);
    draw_row(at, "", "%s", state);
    at->y += MARGIN;
    draw_row(at, "particles", "%" PRIu64, stats->particles);
    if (stats->dropped > 0)
        draw_row(at, "dropped", "%" PRIu64 " (at max)", stats->dropped);
    if (player->stage.subject != TP_SUBJECT_EFFECT || stats->objects > 0)
    {
        draw_row(at, "fragments", "%" PRIu64, stats->fragments);
        draw_row(at, "asleep", "%" PRIu64, stats->fragments_asleep);
        draw_row(at, "queued", "%" PRIu64, stats->queued_breaks);
    }
    draw_row(at, "drawn", "%u in %u call%s", drawn.things, drawn.calls,
             drawn.calls == 1 ? "" : "s");
    draw_row(at, "step", "%.3f ms", player->step_seconds * 1000);
    draw_row(at, "draw", "%.3f ms", player->draw_seconds * 1000);
    if (player->frame_seconds > 0)
        draw_row(at, "frames", "%.0f a second", 1 / player->frame_seconds);
    draw_row(at, "cpu", "%s, %u thread%s", stats->cpu_path, stats->threads,
             stats->threads == 1 ? "" : "s");
}

static void draw_keys(pen *at, const tp_stage *stage)
{
    int count = sizeof keys / sizeof *keys;
    static const int own_rows[] = {
        [TP_SUBJECT_EFFECT] = 1, [TP_SUBJECT_OBJECTS] = 2, [TP_SUBJECT_SCENE] = 3};
    int top = at->height - MARGIN - (count + own_rows[stage->subject]) * LINE_HEIGHT;
    if (top < at->y)
        return;
    at->y = top;
    if (stage->subject == TP_SUBJECT_SCENE)
        draw_row(at, "M", "hide the map");
    if (stage->subject != TP_SUBJECT_EFFECT)
    {
        bool has_grenade = tephra_world_find_effect(stage->world, TP_GRENADE) != NULL;
        draw_row(at, "Click", "damage");
        draw_row(at, has_grenade ? "B, T" : "B", "%s",
                 has_grenade ? "blast, throw a grenade" : "blast");
    }
    else
        draw_row(at, "M", "move the effect");
    for (int i = 0; i < count; i++)
        draw_row(at, keys[i][0], "%s", keys[i][1]);
}

static void fill_map(void *canvas, float x, float y, float width, float height, tephra_color color)
{
    tp_canvas_fill(canvas, x, y, width, height, color);
}

// In the top right corner, above the layers and their keys.
static void draw_map(pen at, const tp_player *player)
{
    int side = (at.height < at.width ? at.height : at.width) / 2;
    side = side < LEAST_MAP_SIDE ? LEAST_MAP_SIDE : side;
    int left = at.width - MARGIN - side;
    if (left < 0)
        return;
    tp_cell_map map = {
        .fill = fill_map,
        .context = at.canvas,
        .x = (float)left * at.scale,
        .y = (float)at.y * at.scale,
        .width = (float)side * at.scale,
        .height = (float)side * at.scale,
        .text_scale = at.scale,
        .live = true,
        .marks = &player->camera.position,
        .mark_count = 1,
    };
    tp_cell_map_draw(&map, player->stage.world, 0);
    at.y += side + MARGIN;
    const tephra_layer *layer;
    for (uint32_t i = 0;
         i < LAYER_KEYS && (layer = tephra_scene_layer_at(player->stage.world, 0, i));
         i++, at.y += LINE_HEIGHT)
    {
        char text[LINE_SIZE];
        (void)snprintf(text, sizeof text, "%u  %s: %s", i + 1, layer->name,
                       tp_state_names[layer->state]);
        draw_text(&at, left + MARGIN, layer->state == TEPHRA_CELL_ACTIVATED ? bright : dim, text,
                  strlen(text));
    }
}

// How many bytes go on one line: up to a line break, or else the last space that fits.
static size_t line_length(const char *text, int room)
{
    size_t length = 0;
    size_t after_space = 0;
    for (; text[length] != '\0'; length++)
    {
        if (text[length] == '\n')
            return length + 1;
        room -= width_of(text[length]);
        if (room < 0 && length > 0)
            return after_space ? after_space : length;
        if (text[length] == ' ')
            after_space = length + 1;
    }
    return length;
}

static void draw_notice(pen *at, tephra_color panel, const char *text)
{
    for (; *text != '\0'; at->y += LINE_HEIGHT)
    {
        size_t length = line_length(text, at->width - 2 * MARGIN);
        tp_canvas_fill(at->canvas, 0, (float)(at->y - 2) * at->scale,
                       (float)(at->width + 1) * at->scale, LINE_HEIGHT * at->scale, panel);
        draw_text(at, MARGIN, bright, text, length);
        text += length;
    }
    at->y += MARGIN;
}

void tp_overlay_draw(const tp_player *player)
{
    uint32_t scale = 1 + player->height / 700;
    pen at = {player->canvas, (float)scale, (int)(player->width / scale),
              (int)(player->height / scale), MARGIN};
    const tp_notices *notices = &player->notices;
    for (const tp_notice *notice = notices->list; notice < notices->list + notices->count; notice++)
        draw_notice(&at, notice->level == TEPHRA_LOG_ERROR ? error_panel : warning_panel,
                    notice->message.text);
    if (notices->confirmation > 0)
        draw_notice(&at, reload_panel, "Reloaded");
    if (!player->hide_overlay)
    {
        if (player->stage.subject == TP_SUBJECT_SCENE && !player->hide_map)
            draw_map(at, player);
        draw_figures(&at, player);
        draw_keys(&at, &player->stage);
    }
    tp_canvas_end(player->canvas);
}
