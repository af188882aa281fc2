#include "overlay.h"

#include "graphics/cell_map.h"
#include "palette.h"
#include "timeline.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

// Lengths are in the font's pixels.
enum
{
    VALUE_COLUMN = 68,
    LINE_SIZE = 256,
    LEAST_MAP_SIDE = 200, // its legend's width
    PANEL_WIDTH = 250,
    LAYER_KEYS = 9,
};

// When a key is listed.
enum
{
    EFFECT = 1 << TP_SUBJECT_EFFECT,
    OBJECTS = 1 << TP_SUBJECT_OBJECTS,
    SCENE = 1 << TP_SUBJECT_SCENE,
    ALWAYS = EFFECT | OBJECTS | SCENE,
    GRENADE = 8,
    PARAMS = 16,
    ALONE = 32,
};

static const struct
{
    unsigned when;
    const char *keys, *meaning;
} keys[] = {
    {EFFECT, "M", "move the effect"},
    {SCENE, "M", "hide the map"},
    {OBJECTS | SCENE, "Click, B", "damage, blast"},
    {GRENADE, "T", "throw a grenade"},
    {PARAMS, "Tab, -, =", "adjust a parameter"},
    {ALWAYS, "Space, R", "pause, restart"},
    {ALWAYS, "Period", "a step on"},
    {ALONE, "Comma, [, ]", "a step back, scrub"},
    {ALWAYS, "Down, Up", "slower, faster"},
    {ALONE, "Left, Right", "the rest of the pack"},
    {ALWAYS, "Drag", "orbit (right: pan)"},
    {ALWAYS, "WASD, E, C", "fly (Shift: fast)"},
    {ALWAYS, "Wheel, F", "zoom, frame"},
    {ALWAYS, "P", "costs"},
    {ALWAYS, "G, H", "hide ground, text"},
    {ALWAYS, "Esc", "quit"},
};

// Each row takes a line off the top of `room`.
TP_FORMAT(4, 5)
static void draw_row(const tp_pen *pen, tp_box *room, const char *label, const char *format, ...)
{
    char value[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    float indent = label[0] ? VALUE_COLUMN : 0;
    tp_pen_write(pen, room->x, room->y, room->width, TP_DIM, label);
    tp_pen_write(pen, room->x + indent, room->y, room->width - indent, TP_BRIGHT, value);
    room->y += TP_LINE_HEIGHT;
    room->height -= TP_LINE_HEIGHT;
}

static void draw_figures(const tp_pen *pen, tp_box *room, const tp_player *player)
{
    const tephra_stats *stats = tephra_world_stats(player->stage.world);
    tp_drawn drawn = tp_canvas_drawn(player->canvas);
    char state[LINE_SIZE];
    tp_player_describe(player, state, sizeof state);
    if (player->stage.name[0])
        draw_row(pen, room, "", "%s  (%u of %u)", player->stage.name, player->effect_index + 1,
                 player->effect_count);
    draw_row(pen, room, "", "%s", state);
    draw_row(pen, room, "particles", "%" PRIu64, stats->particles);
    if (stats->dropped > 0)
        draw_row(pen, room, "dropped", "%" PRIu64 " (at max)", stats->dropped);
    if (player->stage.subject != TP_SUBJECT_EFFECT || stats->objects > 0)
    {
        draw_row(pen, room, "fragments", "%" PRIu64, stats->fragments);
        draw_row(pen, room, "asleep", "%" PRIu64, stats->fragments_asleep);
        draw_row(pen, room, "queued", "%" PRIu64, stats->queued_breaks);
    }
    draw_row(pen, room, "drawn", "%u in %u call%s", drawn.things, drawn.calls,
             drawn.calls == 1 ? "" : "s");
    draw_row(pen, room, "step", "%.3f ms", player->step_seconds * 1000);
    draw_row(pen, room, "draw", "%.3f ms", player->draw_seconds * 1000);
    if (player->frame_seconds > 0)
        draw_row(pen, room, "frames", "%.0f a second", 1 / player->frame_seconds);
    draw_row(pen, room, "cpu", "%s, %u thread%s", stats->cpu_path, stats->threads,
             stats->threads == 1 ? "" : "s");
}

// At the bottom of `room`, if all fit.
static void draw_keys(const tp_pen *pen, tp_box room, const tp_player *player)
{
    const tp_stage *stage = &player->stage;
    unsigned now = 1U << stage->subject | (player->session ? 0 : ALONE) |
                   (player->knobs.box.height > 0 ? PARAMS : 0);
    if (!(now & EFFECT) && tephra_world_find_effect(stage->world, TP_GRENADE))
        now |= GRENADE;
    float height = 0;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        height += keys[i].when & now ? TP_LINE_HEIGHT : 0;
    room.y += room.height - height;
    for (size_t i = 0, fits = height <= room.height; fits && i < sizeof keys / sizeof *keys; i++)
        if (keys[i].when & now)
            draw_row(pen, &room, keys[i].keys, "%s", keys[i].meaning);
}

// In the top right corner, above the layers and their keys.
static void draw_map(const tp_pen *pen, tp_box room, const tp_player *player)
{
    float shorter = fminf((float)player->width, (float)player->height) / pen->scale;
    float side = fmaxf(floorf(shorter / 2), LEAST_MAP_SIDE);
    if (side > room.width)
        return;
    float left = room.x + room.width - side, y = room.y + side + TP_MARGIN;
    tp_cell_map map = {
        .pen = *pen,
        .x = left * pen->scale,
        .y = room.y * pen->scale,
        .width = side * pen->scale,
        .height = side * pen->scale,
        .live = true,
        .marks = &player->camera.position,
        .mark_count = 1,
    };
    tp_cell_map_draw(&map, player->stage.world, 0);
    const tephra_layer *layer;
    for (uint32_t i = 0;
         i < LAYER_KEYS && (layer = tephra_scene_layer_at(player->stage.world, 0, i)); i++)
    {
        char text[LINE_SIZE];
        (void)snprintf(text, sizeof text, "%u  %s: %s", i + 1, layer->name,
                       tp_state_names[layer->state]);
        tp_pen_write(pen, left + TP_MARGIN, y, side,
                     layer->state == TEPHRA_CELL_ACTIVATED ? TP_BRIGHT : TP_DIM, text);
        y += TP_LINE_HEIGHT;
    }
}

// Down the right side.
static void draw_panels(const tp_pen *pen, tp_box room, tp_player *player)
{
    float width = fminf(PANEL_WIDTH, room.width), bottom = room.y + room.height;
    tp_box panel = {room.x + room.width - width, room.y, width,
                    room.height / (player->costs.shown ? 2.0F : 1.0F)};
    float end = tp_knobs_draw(&player->knobs, &player->stage, pen, panel);
    panel.y = end > room.y ? end + TP_MARGIN : end;
    panel.height = bottom - panel.y;
    if (player->costs.shown)
        tp_costs_draw(&player->costs, pen, panel);
    else if (player->stage.subject == TP_SUBJECT_SCENE && !player->hide_map)
        draw_map(pen, room, player);
}

void tp_overlay_draw(tp_player *player)
{
    tp_pen pen = tp_pen_on(player->canvas, tp_pen_scale_for(player->height));
    float width = floorf((float)player->width / pen.scale);
    float top = tp_notices_draw(&player->notices, &pen, TP_MARGIN, width);
    tp_box room = {TP_MARGIN, top, width - 2 * TP_MARGIN,
                   floorf((float)player->height / pen.scale) - TP_TIMELINE_HEIGHT - top};
    player->knobs.box = (tp_box){0};
    if (!player->hide_overlay)
    {
        tp_box left = room;
        draw_panels(&pen, room, player);
        draw_figures(&pen, &left, player);
        draw_keys(&pen, left, player);
        tp_timeline_draw(player, &pen);
    }
    tp_canvas_end(player->canvas);
}
