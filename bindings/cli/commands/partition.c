// tephra partition
#include "commands.h"
#include "graphics/cell_map.h"
#include "graphics/picture.h"
#include "scene_list.h"
#include "stage/stage.h"

#include <tephra/script.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum
{
    MAP_SIDE = 1024,
    MOST_MAPS = 8, // one under another
};

typedef struct report
{
    const tp_options *options;
    tephra_world *world;
    tp_picture picture;
    uint8_t *pixels;
    bool failed, begun;
} report;

typedef struct sorted_cell
{
    const char *grid;
    int64_t keys[4]; // level, x, y, z
    uint32_t layer_count, index;
} sorted_cell;

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

static void print_settings(tephra_world *world)
{
    static const char *const states[] = {"unloaded", "loaded", "activated"};
    const tephra_grid_desc *grid;
    printf("\nGrids\n");
    for (uint32_t i = 0; (grid = tephra_scene_grid_at(world, 0, i)); i++)
        printf("  %s: cell size %g, range %g\n", grid->name, grid->cell_size, grid->range);
    const tephra_layer *layer;
    for (uint32_t i = 0; (layer = tephra_scene_layer_at(world, 0, i)); i++)
        printf("%s  %s: %s\n", i == 0 ? "\nLayers\n" : "", layer->name, states[layer->state]);
}

static void print_containers(tephra_world *world)
{
    const tephra_container_info *container;
    printf("\nContainers\n");
    for (uint32_t i = 0; (container = tephra_scene_container_at(world, 0, i)); i++)
        printf("  %s: scene %s at (%.10g, %.10g, %.10g), %u actor%s%s\n",
               i == 0 ? "(root)" : container->name, container->scene, container->position.x,
               container->position.y, container->position.z, container->actor_count,
               plural(container->actor_count), container->disabled ? ", disabled" : "");
}

static bool is_clustered(tephra_world *world, uint32_t index)
{
    const tephra_actor_info *actor = tephra_scene_actor_at(world, 0, index);
    return actor && actor->clustered;
}

static void print_clusters(tephra_world *world, uint32_t actor_count)
{
    bool any = false;
    printf("\nClusters\n");
    for (uint32_t i = 0; i < actor_count; i++)
    {
        bool follows = is_clustered(world, i), leads = is_clustered(world, i + 1);
        if (!follows && !leads)
            continue;
        const tephra_actor_info *actor = tephra_scene_actor_at(world, 0, i);
        printf("%s%s", follows ? ", " : "  ", actor->name);
        if (!leads)
            printf(": in %s\n", tephra_scene_cell_at(world, 0, actor->cell)->name);
        any = true;
    }
    if (!any)
        printf("  none of more than one actor\n");
}

static void print_notes(tephra_world *world, uint32_t count)
{
    uint32_t shown = 0;
    for (const char *note; (note = tephra_scene_note_at(world, 0, shown)); shown++)
        printf("%s  %s\n", shown == 0 ? "\nNotes\n" : "", note);
    if (shown < count)
        printf("  and %u more\n", count - shown);
}

static void print_cell(tephra_world *world, uint32_t index)
{
    const tephra_cell_info *cell = tephra_scene_cell_at(world, 0, index);
    const tephra_position *min = &cell->bounds.min, *max = &cell->bounds.max;
    printf("  %s: %u actor%s, from (%.7g, %.7g, %.7g) to (%.7g, %.7g, %.7g)\n", cell->name,
           cell->actor_count, plural(cell->actor_count), min->x, min->y, min->z, max->x, max->y,
           max->z);
    for (uint32_t i = 0; i < cell->actor_count; i++)
    {
        const tephra_actor_info *actor = tephra_scene_actor_at(world, 0, cell->first_actor + i);
        printf("    %s (%s %s)\n", actor->name,
               actor->type == TEPHRA_ACTOR_EFFECT ? "effect" : "destructible", actor->kind);
    }
}

static int compare_cells(const void *left, const void *right)
{
    const sorted_cell *a = left, *b = right;
    int order = strcmp(a->grid, b->grid);
    for (int i = 0; order == 0 && i < 4; i++)
        order = (a->keys[i] > b->keys[i]) - (a->keys[i] < b->keys[i]);
    if (order == 0 && a->layer_count != b->layer_count)
        return a->layer_count < b->layer_count ? -1 : 1;
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static bool print_cells(tephra_world *world, uint32_t count)
{
    sorted_cell *cells = calloc(count + (size_t)1, sizeof *cells);
    if (!cells)
        return false;
    for (uint32_t i = 0; i < count; i++)
    {
        const tephra_cell_info *cell = tephra_scene_cell_at(world, 0, i);
        cells[i] = (sorted_cell){cell->grid ? cell->grid : "",
                                 {cell->level, cell->x, cell->y, cell->z},
                                 cell->layer_count,
                                 i};
    }
    qsort(cells, count, sizeof *cells, compare_cells);
    uint32_t next = 0;
    printf("\nPersistent cell\n");
    for (; next < count && !*cells[next].grid; next++)
        print_cell(world, cells[next].index);
    printf("%s\nCells\n", next == 0 ? "  persistent: 0 actors\n" : "");
    for (; next < count; next++)
        print_cell(world, cells[next].index);
    free(cells);
    return true;
}

static void blend(void *context, float x, float y, float width, float height, tephra_color color)
{
    const report *self = context;
    const float channels[] = {color.r, color.g, color.b};
    long left = lroundf(fmaxf(x, 0)), right = lroundf(fminf(x + width, MAP_SIDE));
    long bottom = lroundf(fminf(y + height, (float)self->picture.height));
    for (long row = lroundf(fmaxf(y, 0)); row < bottom; row++)
        for (long i = 3 * left; i < 3 * right; i++)
        {
            uint8_t *byte = &self->pixels[3 * row * MAP_SIDE + i];
            *byte =
                (uint8_t)lroundf((float)*byte * (1 - color.a) + 255 * channels[i % 3] * color.a);
        }
}

static bool add_map(report *self, const char *name)
{
    size_t size = (size_t)3 * MAP_SIDE * MAP_SIDE, count = self->picture.height / MAP_SIDE;
    if (count == MOST_MAPS)
    {
        tp_complain("the map leaves out %s: it has room for %d scenes", name, MOST_MAPS);
        return true;
    }
    uint8_t *pixels = realloc(self->pixels, (count + 1) * size);
    if (!pixels)
        return false;
    memset(pixels + count * size, 0, size);
    self->pixels = pixels;
    tp_cell_map map = {.pen = {blend, self, 2},
                       .y = (float)self->picture.height,
                       .width = MAP_SIDE,
                       .height = MAP_SIDE};
    self->picture.height += MAP_SIDE;
    tp_cell_map_draw(&map, self->world, 0);
    return true;
}

static void report_scene(void *context, const char *name, bool loaded)
{
    report *self = context;
    tephra_world *world = self->world;
    self->failed |= !loaded;
    if (!loaded)
    {
        tp_print_message(NULL, TEPHRA_LOG_ERROR, tephra_world_last_error(world));
        return;
    }
    const tephra_scene_info scene = *tephra_world_loaded_scene_at(world, 0);
    printf("%sScene %s: %u actor%s in %u cell%s\n", self->begun ? "\n" : "", scene.name,
           scene.actor_count, plural(scene.actor_count), scene.cell_count,
           plural(scene.cell_count));
    self->begun = true;
    print_settings(world);
    print_containers(world);
    print_clusters(world, scene.actor_count);
    print_notes(world, scene.note_count);
    if (!print_cells(world, scene.cell_count) || (self->options->map && !add_map(self, name)))
    {
        tp_complain("out of memory");
        self->failed = true;
    }
}

static const char *pack_at_path(tephra_world *world, const char *path)
{
    const tephra_pack_info *pack;
    for (uint32_t i = 0; (pack = tephra_world_pack_at(world, i)); i++)
        if (strcmp(pack->path, path) == 0)
            return pack->name;
    return NULL;
}

tp_status tp_command_partition(const tp_options *options)
{
    tp_reason reason;
    tp_stage stage;
    if (!tp_stage_load(&stage, options, (tephra_logger){tp_print_message, NULL}, &reason))
    {
        tp_print_message(NULL, TEPHRA_LOG_ERROR, reason.text);
        return TP_FAILED;
    }
    tephra_world *world = stage.world;
    report self = {options, world, {.path = options->map, .width = MAP_SIDE}, NULL, false, false};
    const char *name = tp_stage_named_target(options);
    if (name)
        report_scene(&self, name, tephra_world_load_scene(world, name) == TEPHRA_OK);
    // A mod with no scene of its own shows those that it may have changed.
    else if (tp_each_scene(world, pack_at_path(world, stage.path), report_scene, &self) == 0 &&
             tp_each_scene(world, NULL, report_scene, &self) == 0)
    {
        tp_complain("%s defines no scene", stage.path);
        self.failed = true;
    }
    if (!self.failed && self.pixels && !tp_picture_write(&self.picture, self.pixels, &reason))
    {
        tp_complain("%s", reason.text);
        self.failed = true;
    }
    free(self.pixels);
    tp_stage_close(&stage);
    return self.failed ? TP_FAILED : TP_DONE;
}
