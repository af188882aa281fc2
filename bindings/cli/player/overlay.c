#include "overlay.h"

#include "graphics/cell_map.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

// Lengths are in the font's pixels.
enum
{
    MARGIN = 6,
    LINE_HEIGHT = 11,
    VALUE_COLUMN = 68,
    LINE_SIZE = 256,
    LEAST_MAP_SIDE = 200, // its legend's width
    LAYER_KEYS = 9,
};

static const tephra_color bright = {0.95F, 0.95F, 0.95F, 1};
static const tephra_color dim = {0.55F, 0.58F, 0.64F, 1};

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

static void draw_text(const pen *at, int x, tephra_color color, const char *text)
{
    tp_pen ink = tp_pen_on(at->canvas, at->scale);
    tp_pen_write(&ink, (float)x, (float)at->y, (float)(at->width - x), color, text);
}

TP_FORMAT(3, 4) static void draw_row(pen *at, const char *label, const char *format, ...)
{
    char value[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    draw_text(at, MARGIN, dim, label);
    draw_text(at, MARGIN + (label[0] ? VALUE_COLUMN : 0), bright, value);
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

// In the top right corner, above the layers and their keys.
static void draw_map(pen at, const tp_player *player)
{
    int side = (at.height < at.width ? at.height : at.width) / 2;
    side = side < LEAST_MAP_SIDE ? LEAST_MAP_SIDE : side;
    int left = at.width - MARGIN - side;
    if (left < 0)
        return;
    tp_cell_map map = {
        .pen = tp_pen_on(at.canvas, at.scale),
        .x = (float)left * at.scale,
        .y = (float)at.y * at.scale,
        .width = (float)side * at.scale,
        .height = (float)side * at.scale,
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
        draw_text(&at, left + MARGIN, layer->state == TEPHRA_CELL_ACTIVATED ? bright : dim, text);
    }
}

void tp_overlay_draw(const tp_player *player)
{
    uint32_t scale = 1 + player->height / 700;
    pen at = {player->canvas, (float)scale, (int)(player->width / scale),
              (int)(player->height / scale), MARGIN};
    tp_pen ink = tp_pen_on(at.canvas, at.scale);
    at.y = (int)tp_notices_draw(&player->notices, &ink, (float)at.y, (float)at.width);
    if (!player->hide_overlay)
    {
        if (player->stage.subject == TP_SUBJECT_SCENE && !player->hide_map)
            draw_map(at, player);
        draw_figures(&at, player);
        draw_keys(&at, &player->stage);
    }
    tp_canvas_end(player->canvas);
}
