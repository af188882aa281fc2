#include "costs.h"

#include "palette.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum
{
    COLUMN_WIDTH = 44,
    COLUMNS = 3,
};

static const double gathering_interval = 0.5;
static const double least_shown = 0.05; // less would read as 0.0

typedef struct tp_cost_row
{
    char name[3 * TEPHRA_MAX_NAME + 5];
    bool is_module;
    uint64_t particles;
    double step, draw;    // microseconds, in each step and in each frame
    double emitter_total; // with `place`, what the rows are sorted by
    uint32_t place;
} tp_cost_row;

void tp_costs_destroy(tp_costs *costs)
{
    free(costs->rows);
    *costs = (tp_costs){0};
}

void tp_costs_restart(tp_costs *costs, tephra_world *world)
{
    tephra_world_set_profiling(world, costs->shown);
    costs->steps = costs->frames = 0;
    costs->seconds = 0;
}

static int compare_rows(const void *first, const void *second)
{
    const tp_cost_row *a = first, *b = second;
    if (a->emitter_total != b->emitter_total)
        return a->emitter_total > b->emitter_total ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

static bool make_room(tp_costs *costs)
{
    if (costs->count < costs->capacity)
        return true;
    uint32_t capacity = 2 * costs->capacity + 64;
    tp_cost_row *grown = realloc(costs->rows, capacity * sizeof *grown);
    if (!grown)
        return false;
    costs->rows = grown;
    costs->capacity = capacity;
    return true;
}

void tp_costs_gather(tp_costs *costs, tephra_world *world)
{
    if (!costs->shown || costs->steps == 0)
        return;
    double emitter_total = 0;
    const tephra_cost *cost;
    for (costs->count = 0; (cost = tephra_world_cost_at(world, costs->count)) && make_room(costs);
         costs->count++)
    {
        tp_cost_row *row = &costs->rows[costs->count];
        *row = (tp_cost_row){.is_module = cost->module != NULL,
                             .particles = cost->particles,
                             .step = 1e6 * cost->step_seconds / costs->steps,
                             .draw = 1e6 * cost->draw_seconds / fmax(costs->frames, 1),
                             .place = costs->count};
        if (cost->module)
            (void)snprintf(row->name, sizeof row->name, "  %s", cost->module);
        else
            (void)snprintf(row->name, sizeof row->name, "%s (%s)", cost->emitter, cost->effect);
        emitter_total = row->emitter_total = cost->module ? emitter_total : row->step + row->draw;
    }
    if (costs->count > 0)
        qsort(costs->rows, costs->count, sizeof *costs->rows, compare_rows);
}

void tp_costs_tick(tp_costs *costs, tephra_world *world, double seconds)
{
    costs->seconds += seconds;
    if (!costs->shown || costs->seconds < gathering_interval)
        return;
    tp_costs_gather(costs, world);
    tp_costs_restart(costs, world);
}

static const char *const headings[COLUMNS] = {"particles", "step us", "draw us"};

typedef char cell[24];

static void describe(const tp_cost_row *row, cell cells[COLUMNS])
{
    cells[0][0] = '\0';
    if (!row->is_module)
        (void)snprintf(cells[0], sizeof(cell), "%" PRIu64, row->particles);
    (void)snprintf(cells[1], sizeof(cell), "%.1f", row->step);
    (void)snprintf(cells[2], sizeof(cell), "%.1f", row->draw);
}

static void draw_line(const tp_pen *pen, tp_box line, tephra_color color, const char *name,
                      const char *const cells[COLUMNS])
{
    float right = line.x + line.width - 2;
    tp_pen_write(pen, line.x + 2, line.y + 2, line.width - COLUMNS * COLUMN_WIDTH, color, name);
    for (int i = 0; i < COLUMNS; i++)
        tp_pen_write(pen, right - (float)(COLUMNS - 1 - i) * COLUMN_WIDTH - tp_text_width(cells[i]),
                     line.y + 2, line.width, color, cells[i]);
}

void tp_costs_draw(const tp_costs *costs, const tp_pen *pen, tp_box room)
{
    int spare = (int)(room.height / TP_LINE_HEIGHT) - 1; // lines, once each emitter has its own
    for (uint32_t i = 0; i < costs->count; i++)
        spare -= !costs->rows[i].is_module;
    tp_box line = {room.x, room.y, room.width, TP_LINE_HEIGHT};
    tp_pen_fill(pen, line, TP_PANEL);
    draw_line(pen, line, TP_DIM, costs->count ? "emitter" : "measuring while it plays", headings);
    for (const tp_cost_row *row = costs->rows; row < costs->rows + costs->count; row++)
    {
        if (row->is_module && (row->step + row->draw < least_shown || spare-- <= 0))
            continue;
        line.y += TP_LINE_HEIGHT;
        if (line.y + TP_LINE_HEIGHT > room.y + room.height)
            break;
        double share = (row->step + row->draw) / fmax(costs->rows->emitter_total, 1e-9);
        tp_pen_fill(pen, line, TP_PANEL);
        tp_pen_fill(pen, (tp_box){line.x, line.y + 1, line.width * (float)share, line.height - 1},
                    TP_BAR);
        cell cells[COLUMNS];
        describe(row, cells);
        draw_line(pen, line, row->is_module ? TP_DIM : TP_BRIGHT, row->name,
                  (const char *const[]){cells[0], cells[1], cells[2]});
    }
}

void tp_costs_print(const tp_costs *costs)
{
    printf("%10s %10s %10s  emitter\n", headings[0], headings[1], headings[2]);
    for (uint32_t i = 0; i < costs->count; i++)
    {
        cell cells[COLUMNS];
        describe(&costs->rows[i], cells);
        printf("%10s %10s %10s  %s\n", cells[0], cells[1], cells[2], costs->rows[i].name);
    }
}
