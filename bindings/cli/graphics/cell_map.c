#include "cell_map.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// Lengths are in the font's pixels.
enum
{
    MARGIN = 8,
    TEXT_SIZE = 640,
    MOST_NAMES = 40,
    LEVEL_COLORS = 5, // the last serves all higher levels
};

static const tephra_color paper = {0.07F, 0.08F, 0.1F, 1}, ink = {0.93F, 0.94F, 0.96F, 1};
static const tephra_color effect_color = {1, 0.85F, 0.3F, 1}, object_color = {1, 1, 1, 1};
static const tephra_color level_colors[LEVEL_COLORS] = {{0.3F, 0.6F, 1, 1},
                                                        {0.3F, 0.85F, 0.5F, 1},
                                                        {1, 0.55F, 0.2F, 1},
                                                        {0.95F, 0.35F, 0.5F, 1},
                                                        {0.75F, 0.5F, 1, 1}};
static const tephra_color state_colors[] = {
    {0.4F, 0.42F, 0.48F, 1}, {1, 0.75F, 0.2F, 1}, {0.3F, 0.9F, 0.45F, 1}};

typedef struct chart
{
    const tp_cell_map *map;
    tephra_world *world;
    uint32_t scene;
    tp_box area;
    double left, top, pixels_per_metre; // `left` and `top` are the world's x and z at the corner
    uint64_t levels;                    // a bit for each in use
} chart;

static void fill(const chart *self, tp_box r, tephra_color color, float alpha)
{
    color.a = alpha;
    self->map->pen.fill(self->map->pen.context, r.x, r.y, r.width, r.height, color);
}

static void outline(const chart *self, tp_box r, float thick, tephra_color color)
{
    float x = r.x - floorf(thick / 2), y = r.y - floorf(thick / 2);
    fill(self, (tp_box){x, y, r.width + thick, thick}, color, 1);
    fill(self, (tp_box){x, y + r.height, r.width + thick, thick}, color, 1);
    fill(self, (tp_box){x, y, thick, r.height}, color, 1);
    fill(self, (tp_box){x + r.width, y, thick, r.height}, color, 1);
}

// Returns where it ends.
static float write_text(const chart *self, float x, float y, float scale, const char *text)
{
    tp_pen pen = self->map->pen;
    pen.scale = scale;
    float room = (self->map->x + self->map->width - x) / scale - MARGIN;
    return tp_pen_write(&pen, x / scale, y / scale, room, ink, text) * scale;
}

// At least `least` pixels each way, and cut to the map's area.
static tp_box project(const chart *self, const tephra_bounds *box, float least)
{
    const tp_box *area = &self->area;
    double scale = self->pixels_per_metre;
    float left = (float)round(fmax((box->min.x - self->left) * scale, 0));
    float top = (float)round(fmax((box->min.z - self->top) * scale, 0));
    float right = (float)round(fmin((box->max.x - self->left) * scale, area->width));
    float bottom = (float)round(fmin((box->max.z - self->top) * scale, area->height));
    if (right < left || bottom < top)
        return (tp_box){0};
    float width = fmaxf(right - left, least), height = fmaxf(bottom - top, least);
    return (tp_box){area->x + floorf((left + right - width) / 2),
                    area->y + floorf((top + bottom - height) / 2), width, height};
}

static const tephra_cell_info *cell_at(const chart *self, uint32_t index)
{
    return tephra_scene_cell_at(self->world, self->scene, index);
}

// Shows all content, with the squares of levels 0 and 1. Those of a higher level could dwarf it.
static void frame(chart *self)
{
    double left = HUGE_VAL, top = HUGE_VAL, right = -HUGE_VAL, bottom = -HUGE_VAL;
    const tephra_cell_info *cell;
    for (int persistent = 0; persistent < 2 && left > right; persistent++)
        for (uint32_t i = 0; (cell = cell_at(self, i)); i++)
        {
            if ((cell->grid == NULL) != persistent)
                continue;
            const tephra_bounds *square = cell->level <= 1 ? &cell->cube : &cell->bounds;
            left = fmin(left, fmin(square->min.x, cell->bounds.min.x));
            top = fmin(top, fmin(square->min.z, cell->bounds.min.z));
            right = fmax(right, fmax(square->max.x, cell->bounds.max.x));
            bottom = fmax(bottom, fmax(square->max.z, cell->bounds.max.z));
            self->levels |= cell->grid ? (uint64_t)1 << (cell->level < 63 ? cell->level : 63) : 0;
        }
    if (left > right)
        left = top = right = bottom = 0;
    self->pixels_per_metre =
        fmin(self->area.width / fmax(right - left, 1), self->area.height / fmax(bottom - top, 1));
    self->left = (left + right - self->area.width / self->pixels_per_metre) / 2;
    self->top = (top + bottom - self->area.height / self->pixels_per_metre) / 2;
}

static tephra_color level_color(uint32_t level)
{
    return level_colors[level < LEVEL_COLORS ? level : LEVEL_COLORS - 1];
}

// Squares of different levels share their edges, so a higher one's is thicker, and goes underneath.
static void draw_cell(const chart *self, const tephra_cell_info *cell)
{
    bool live = self->map->live;
    tephra_color color = live ? state_colors[cell->state] : level_color(cell->level);
    tp_box square = project(self, &cell->cube, 1), content = project(self, &cell->bounds, 3);
    if (square.width > 6 && square.height > 6)
        outline(self, square, cell->level > 0 && square.width > 60 && !live ? 3 : 1, color);
    fill(self, content, color, live ? 0.35F : 0.22F);
}

static void label_cell(const chart *self, const tephra_cell_info *cell)
{
    char text[TEXT_SIZE];
    tp_box square = project(self, &cell->cube, 1);
    (void)snprintf(text, sizeof text, "%" PRId64 ", %" PRId64, cell->x, cell->z);
    float scale = square.width > 100 ? self->map->pen.scale : 1;
    if (cell->level == 0 && square.width > (tp_text_width(text) + 12) * scale)
        write_text(self, square.x + 5, square.y + square.height - TP_LINE_HEIGHT * scale, scale,
                   text);
}

static void draw_dot(const chart *self, tephra_position at, float size, tephra_color color)
{
    fill(self, project(self, &(tephra_bounds){at, at}, size), color, 1);
}

// Each name goes below any that it would cover.
static void name_actors(const chart *self, uint32_t count)
{
    tp_box taken[MOST_NAMES];
    for (uint32_t i = 0; i < count; i++)
    {
        const tephra_actor_info *actor = tephra_scene_actor_at(self->world, self->scene, i);
        tp_box dot = project(self, &(tephra_bounds){actor->position, actor->position}, 1);
        tp_box at = {dot.x + 7, dot.y + 3, 6 * (float)strlen(actor->name), TP_LINE_HEIGHT};
        at.x = fminf(at.x, self->area.x + self->area.width - at.width);
        for (uint32_t k = 0; k < i;)
        {
            bool covers = at.x < taken[k].x + taken[k].width && taken[k].x < at.x + at.width &&
                          fabsf(at.y - taken[k].y) < TP_LINE_HEIGHT;
            at.y = covers ? taken[k].y + TP_LINE_HEIGHT : at.y;
            k = covers ? 0 : k + 1;
        }
        taken[i] = at;
        if (dot.width > 0)
            write_text(self, at.x, at.y, 1, actor->name);
    }
}

static void draw_details(const chart *self, uint32_t actor_count)
{
    const tephra_actor_info *actor;
    float dot = actor_count > 20000 ? 1 : actor_count > 500 ? 2 : 5;
    for (uint32_t i = 0; (actor = tephra_scene_actor_at(self->world, self->scene, i)); i++)
        draw_dot(self, actor->position, dot,
                 actor->type == TEPHRA_ACTOR_EFFECT ? effect_color : object_color);
    const tephra_cell_info *cell;
    for (uint32_t i = 0; (cell = cell_at(self, i)); i++)
        if (cell->grid)
            label_cell(self, cell);
    if (actor_count <= MOST_NAMES)
        name_actors(self, actor_count);
}

static float draw_key(const chart *self, float x, float y, tephra_color color, const char *text)
{
    float scale = self->map->pen.scale;
    fill(self, (tp_box){x, y, 7 * scale, 7 * scale}, color, 1);
    return write_text(self, x + 10 * scale, y, scale, text) + 10 * scale;
}

static void draw_legend(const chart *self, float y)
{
    char text[TEXT_SIZE];
    float x = self->area.x;
    for (int state = 0; self->map->live && state <= TEPHRA_CELL_ACTIVATED; state++)
        x = draw_key(self, x, y, state_colors[state], tp_state_names[state]);
    if (self->map->live)
        return;
    for (uint32_t level = 0; level < LEVEL_COLORS; level++)
    {
        bool last = level == LEVEL_COLORS - 1;
        (void)snprintf(text, sizeof text, "level %u%s", level, last ? "+" : "");
        if (last ? self->levels >> level : self->levels >> level & 1)
            x = draw_key(self, x, y, level_color(level), text);
    }
    draw_key(self, draw_key(self, x, y, effect_color, "effect"), y, object_color, "destructible");
}

static void draw_ruler(const chart *self, float y)
{
    char text[TEXT_SIZE];
    float scale = self->map->pen.scale;
    double metres = exp2(floor(log2(self->area.width / 5 / self->pixels_per_metre)));
    float length = (float)round(metres * self->pixels_per_metre);
    fill(self, (tp_box){self->area.x, y + 3 * scale, length, scale}, ink, 1);
    (void)snprintf(
        text, sizeof text, "%g m%s", metres,
        self->map->live ? "" : "      Outline: a cell. Shade: its content. X is right, Z down.");
    write_text(self, self->area.x + length + 4 * scale, y, scale, text);
}

void tp_cell_map_draw(const tp_cell_map *map, tephra_world *world, uint32_t scene)
{
    const tephra_scene_info *info = tephra_world_loaded_scene_at(world, scene);
    float margin = MARGIN * map->pen.scale, line = TP_LINE_HEIGHT * map->pen.scale;
    chart self = {.map = map, .world = world, .scene = scene};
    self.area = (tp_box){map->x + margin, map->y + 1.5F * margin + line, map->width - 2 * margin,
                         map->height - 3 * margin - 3 * line};
    fill(&self, (tp_box){map->x, map->y, map->width, map->height}, paper, map->live ? 0.85F : 1);
    if (!info || self.area.width < 1 || self.area.height < 1)
        return;
    char title[TEXT_SIZE];
    (void)snprintf(title, sizeof title, "%s%s%u actors in %u cells", map->live ? "" : info->name,
                   map->live ? "" : ": ", info->actor_count, info->cell_count);
    write_text(&self, self.area.x, map->y + margin, map->pen.scale, title);
    frame(&self);

    const tephra_cell_info *cell;
    for (int lowest = 0; lowest < 2; lowest++)
        for (uint32_t i = 0; (cell = cell_at(&self, i)); i++)
            if (cell->grid && (cell->level == 0) == lowest)
                draw_cell(&self, cell);
    if (!map->live)
        draw_details(&self, info->actor_count);
    for (uint32_t i = 0; i < map->mark_count; i++)
        draw_dot(&self, map->marks[i], 3 * map->pen.scale, ink);

    float bottom = self.area.y + self.area.height + margin;
    draw_legend(&self, bottom);
    draw_ruler(&self, bottom + line);
}
