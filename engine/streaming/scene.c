#include "streaming/scene.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum
{
    RECENT = 1021, // traits and bounds that a new actor may share
};

static const double SMALLEST_CELL = 1e-3;

typedef struct compiler
{
    tp_scene *scene;
    tp_words *words;
    tp_context *context;
    const char *source, *actor; // for messages; `actor` is null outside one
    const tp_traits *traits[RECENT];
    const tephra_bounds *bounds[RECENT];
} compiler;

bool tp_scene_fail(tp_context *context, tephra_result result, const char *source,
                   const char *format, ...)
{
    char text[TP_MESSAGE_SIZE + 1]; // longer than is kept, so that the cut is tp_fail()'s
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tp_fail(context, result, "%s%s%s", source, *source ? ": " : "", text);
    return false;
}

TP_PRINTF(2, 3) static bool refuse(const compiler *self, const char *format, ...)
{
    char fault[TP_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    const char *scene = self->scene->name->text;
    if (!self->actor)
        return tp_scene_fail(self->context, TEPHRA_ERROR_INVALID, self->source, "scene \"%s\" %s",
                             scene, fault);
    return tp_scene_fail(self->context, TEPHRA_ERROR_INVALID, self->source,
                         "actor \"%s\" of scene \"%s\" %s", self->actor, scene, fault);
}

// Names are printed one to a line, so they hold no control characters.
static bool is_name(const char *name, size_t longest, const char *banned)
{
    size_t length = 0;
    for (; name && name[length] && length <= longest; length++)
        if ((unsigned char)name[length] < ' ')
            return false;
    return length > 0 && length <= longest && !strpbrk(name, banned);
}

static tp_word *read_word(const compiler *self, tp_word_class sort, const char *text)
{
    if (sort <= TP_WORD_SCENE && !is_name(text, 2 * TEPHRA_MAX_ACTOR_NAME + 1, ""))
        refuse(self, "needs the name of an effect, a destructible or a scene");
    else if (sort > TP_WORD_SCENE && !is_name(text, TEPHRA_MAX_NAME, "+"))
        refuse(self, "needs a %s name of 1 to %d printable bytes without \"+\"",
               sort == TP_WORD_GRID ? "grid" : "layer", TEPHRA_MAX_NAME);
    else
        return tp_words_add(self->words, sort, text);
    return NULL;
}

// Room for a copy of the caller's list.
static void *make_list(const compiler *self, const void *items, uint32_t count, uint32_t most,
                       size_t item_size, const char *what)
{
    if (count > most)
        refuse(self, "has %u %s, but may have at most %u", count, what, most);
    else if (count > 0 && !items)
        refuse(self, "has a count of %s but no list", what);
    else
        return tp_arena_array(&self->scene->arena, count, item_size);
    return NULL;
}

// Descriptors lie as far apart as the size that the first gives.
static bool read_desc_at(const compiler *self, void *ours, size_t size, const void *list,
                         uint32_t index, const char *type)
{
    uint32_t stride;
    memcpy(&stride, list, sizeof stride);
    return tp_read_desc(self->context, ours, size, (const char *)list + (size_t)index * stride,
                        type) == TEPHRA_OK;
}

static bool compile_grids(const compiler *self, const tephra_scene_desc *desc)
{
    tp_scene *scene = self->scene;
    scene->grids = make_list(self, desc->grids, desc->grid_count, TEPHRA_MAX_GRIDS,
                             sizeof *scene->grids, "grids");
    for (; scene->grids && scene->grid_count < desc->grid_count; scene->grid_count++)
    {
        tephra_grid_desc grid = tephra_grid_desc_default();
        const tp_word *word = read_desc_at(self, &grid, sizeof grid, desc->grids, scene->grid_count,
                                           "tephra_grid_desc")
                                  ? read_word(self, TP_WORD_GRID, grid.name)
                                  : NULL;
        if (!word)
            return false;
        grid.name = word->text;
        if (!(grid.cell_size >= SMALLEST_CELL && tp_is_usable(grid.cell_size)))
            return refuse(self, "needs a finite cell_size of at least %g in grid \"%s\", not %g",
                          SMALLEST_CELL, grid.name, grid.cell_size);
        if (!(grid.range >= 0 && tp_is_usable(grid.range) && grid.margin >= 0 &&
              tp_is_usable(grid.margin)))
            return refuse(self, "needs a finite range and margin, 0 or more, in grid \"%s\"",
                          grid.name);
        for (uint32_t i = 0; i < scene->grid_count; i++)
            if (scene->grids[i].name == grid.name)
                return refuse(self, "has two grids called \"%s\"", grid.name);
        scene->grids[scene->grid_count] = grid;
    }
    return scene->grids != NULL;
}

static bool compile_layers(const compiler *self, const tephra_scene_desc *desc)
{
    tp_scene *scene = self->scene;
    scene->layers = make_list(self, desc->layers, desc->layer_count, TEPHRA_MAX_LAYERS,
                              sizeof *scene->layers, "layers");
    for (; scene->layers && scene->layer_count < desc->layer_count; scene->layer_count++)
    {
        const tephra_layer *layer = &desc->layers[scene->layer_count];
        tp_word *word = read_word(self, TP_WORD_LAYER, layer->name);
        if (!word)
            return false;
        if ((unsigned)layer->state > TEPHRA_CELL_ACTIVATED)
            return refuse(self, "gives layer \"%s\" a state that there is not", word->text);
        for (uint32_t i = 0; i < scene->layer_count; i++)
            if (scene->layers[i].word == word)
                return refuse(self, "has two layers called \"%s\"", word->text);
        scene->layers[scene->layer_count] = (tp_scene_layer){word, layer->state};
    }
    return scene->layers != NULL;
}

static bool copy_layers(const compiler *self, const tephra_actor_desc *desc, tp_traits *traits)
{
    tp_word **layers = make_list(self, desc->layers, desc->layer_count, TEPHRA_MAX_LAYERS,
                                 sizeof(void *), "layers");
    for (uint32_t i = 0; layers && i < desc->layer_count; i++)
    {
        layers[i] = read_word(self, TP_WORD_LAYER, desc->layers[i]);
        if (!layers[i])
            return false;
    }
    traits->layers = layers;
    traits->layer_count = desc->layer_count;
    return layers != NULL;
}

static bool copy_references(const compiler *self, const tephra_actor_desc *desc, tp_traits *traits)
{
    const char **names = make_list(self, desc->references, desc->reference_count,
                                   TEPHRA_MAX_SCENE_LINKS, sizeof *names, "references");
    for (uint32_t i = 0; names && i < desc->reference_count; i++)
    {
        if (!is_name(desc->references[i], TEPHRA_MAX_ACTOR_NAME, ""))
            return refuse(self, "needs references of 1 to %d printable bytes",
                          TEPHRA_MAX_ACTOR_NAME);
        names[i] = tp_arena_string(&self->scene->arena, desc->references[i]);
        if (!names[i])
            return false;
    }
    traits->references = names;
    traits->reference_count = desc->reference_count;
    return names != NULL;
}

static bool copy_params(const compiler *self, const tephra_actor_desc *desc, tp_traits *traits)
{
    tephra_argument *params = make_list(self, desc->params, desc->param_count, TEPHRA_MAX_PARAMS,
                                        sizeof *params, "params");
    for (uint32_t i = 0; params && i < desc->param_count; i++)
    {
        const tephra_argument *given = &desc->params[i];
        if (!is_name(given->name, TEPHRA_MAX_NAME, "") || given->count < 1 || given->count > 4)
            return refuse(self, "needs a name and one to four numbers for each of its params");
        params[i].name = tp_arena_string(&self->scene->arena, given->name);
        if (!params[i].name)
            return false;
        params[i].count = given->count;
        memcpy(params[i].value, given->value, given->count * sizeof(double));
    }
    traits->params = params;
    traits->param_count = desc->param_count;
    if (!params || desc->param_count == 0)
        return params != NULL;
    traits->measurement = tp_arena_array(&self->scene->arena, 1, sizeof *traits->measurement);
    return traits->measurement != NULL;
}

bool tp_same_argument(const tephra_argument *kept, const tephra_argument *other)
{
    bool same = kept->count == other->count && other->name && strcmp(kept->name, other->name) == 0;
    for (uint32_t i = 0; same && i < kept->count; i++)
        same = kept->value[i] == other->value[i];
    return same;
}

static bool can_share(const tp_traits *kept, const tp_traits *made, const tephra_actor_desc *desc)
{
    if (!kept || kept->kind != made->kind || kept->grid != made->grid ||
        kept->always_loaded != made->always_loaded || kept->disabled != made->disabled ||
        kept->layer_count != desc->layer_count || kept->param_count != desc->param_count ||
        strcmp(kept->source, made->source) != 0)
        return false;
    for (uint32_t i = 0; i < kept->layer_count; i++)
        if (!desc->layers || !desc->layers[i] ||
            strcmp(kept->layers[i]->text, desc->layers[i]) != 0)
            return false;
    for (uint32_t i = 0; i < kept->param_count; i++)
        if (!desc->params || !tp_same_argument(&kept->params[i], &desc->params[i]))
            return false;
    return true;
}

static uint32_t hash_text(uint32_t seed, const char *text)
{
    return text ? tp_hash_bytes(seed, text, strlen(text)) : seed;
}

// Only the lengths of the lists have been checked.
static uint32_t hash_traits(const tephra_actor_desc *desc)
{
    uint32_t hash = hash_text(hash_text(desc->always_loaded, desc->kind), desc->grid);
    for (uint32_t i = 0; desc->layers && i < desc->layer_count; i++)
        hash = hash_text(hash, desc->layers[i]);
    for (uint32_t i = 0; desc->params && i < desc->param_count; i++)
        hash = tp_hash_bytes(hash, desc->params[i].value,
                             TP_MIN(desc->params[i].count, 4) * sizeof(double));
    return hash;
}

// Returns traits that an earlier actor has, where that one is recent and the same.
static const tp_traits *compile_traits(compiler *self, const tephra_actor_desc *desc,
                                       const tp_actor *overrides)
{
    tp_traits made = {.source = self->source,
                      .overrides = overrides,
                      .override_count = desc->override_count,
                      .given = desc->given,
                      .always_loaded = desc->always_loaded,
                      .disabled = desc->disabled};
    bool has_kind = desc->given == 0 || desc->given & TEPHRA_OVERRIDE_KIND;
    made.kind = has_kind ? read_word(self, (tp_word_class)desc->type, desc->kind) : NULL;
    if (has_kind && !made.kind)
        return NULL;
    made.grid = desc->grid ? read_word(self, TP_WORD_GRID, desc->grid) : NULL;
    if (desc->grid && !made.grid)
        return NULL;

    bool plain = !(desc->given | desc->reference_count | desc->override_count) &&
                 desc->layer_count <= TEPHRA_MAX_LAYERS && desc->param_count <= TEPHRA_MAX_PARAMS;
    const tp_traits **recent = plain ? &self->traits[hash_traits(desc) % RECENT] : NULL;
    if (recent && can_share(*recent, &made, desc))
        return *recent;

    tp_traits *traits = tp_arena_array(&self->scene->arena, 1, sizeof *traits);
    if (traits && desc->source)
        made.source = tp_arena_string(&self->scene->arena, desc->source);
    if (!traits || !made.source || !copy_layers(self, desc, &made) ||
        !copy_references(self, desc, &made) || !copy_params(self, desc, &made))
        return NULL;
    *traits = made;
    if (recent)
        *recent = traits;
    return traits;
}

static const tephra_bounds *compile_bounds(compiler *self, const tephra_bounds *given)
{
    if (!tp_position_is_usable(given->min) || !tp_position_is_usable(given->max) ||
        given->min.x > given->max.x || given->min.y > given->max.y || given->min.z > given->max.z)
    {
        refuse(self, "needs finite bounds whose min is not above their max");
        return NULL;
    }
    const tephra_bounds **recent = &self->bounds[tp_hash_bytes(0, given, sizeof *given) % RECENT];
    if (*recent && tp_same_bounds(*recent, given))
        return *recent;
    tephra_bounds *bounds = tp_arena_array(&self->scene->arena, 1, sizeof *bounds);
    if (bounds)
        *bounds = *given;
    return *recent = bounds;
}

static bool check_actor(const compiler *self, tephra_actor_desc *desc)
{
    if ((unsigned)desc->type > TEPHRA_ACTOR_SCENE)
        return refuse(self, "has a type that there is not");
    if (!tp_position_is_usable(desc->position))
        return refuse(self, "needs a finite position");
    if (!tp_quat_normalize(&desc->rotation))
        return refuse(self, "needs a rotation that is finite and not zero");
    if (!tp_is_scale(desc->scale))
        return refuse(self, "needs a scale from %g to %g, not %g", TP_SMALLEST_SCALE,
                      TP_LARGEST_SCALE, desc->scale);
    if (desc->override_count > 0 && (desc->given != 0 || desc->type != TEPHRA_ACTOR_SCENE))
        return refuse(self, "has overrides, which only a nested scene may have");
    return true;
}

static bool read_actor(compiler *self, const tephra_actor_desc *list, uint32_t index,
                       bool is_override, tephra_actor_desc *desc)
{
    *desc = tephra_actor_desc_default();
    if (!read_desc_at(self, desc, sizeof *desc, list, index, "tephra_actor_desc"))
        return false;
    self->source = desc->source ? desc->source : self->scene->source;
    self->actor = NULL;
    if (!is_name(desc->name, TEPHRA_MAX_ACTOR_NAME, is_override ? "" : "/"))
        return refuse(self, "needs a name of 1 to %d printable bytes%s for %s %u",
                      TEPHRA_MAX_ACTOR_NAME, is_override ? "" : " without \"/\"",
                      is_override ? "override" : "actor", index + 1);
    self->actor = desc->name;
    desc->given = is_override ? desc->given | TP_IS_OVERRIDE : 0;
    return check_actor(self, desc);
}

static bool compile_actor(compiler *self, const tephra_actor_desc *desc, const tp_actor *overrides,
                          tp_actor *actor)
{
    *actor = (tp_actor){.placement = {desc->position, desc->rotation, desc->scale}};
    actor->traits = compile_traits(self, desc, overrides);
    actor->name = actor->traits ? tp_arena_string(&self->scene->arena, desc->name) : NULL;
    if (actor->name && desc->bounds)
        actor->bounds = compile_bounds(self, desc->bounds);
    self->scene->refers |= desc->reference_count > 0;
    self->scene->own.links += (uint64_t)desc->layer_count + desc->reference_count +
                              desc->param_count +
                              desc->override_count * (uint64_t)TP_OVERRIDE_LINKS;
    return actor->name && (actor->bounds || !desc->bounds);
}

static const tp_actor *compile_overrides(compiler *self, const tephra_actor_desc *owner)
{
    const char *source = self->source;
    tp_actor *overrides = make_list(self, owner->overrides, owner->override_count,
                                    TEPHRA_MAX_SCENE_ACTORS, sizeof *overrides, "overrides");
    for (uint32_t i = 0; overrides && i < owner->override_count; i++)
    {
        tephra_actor_desc desc;
        if (!read_actor(self, owner->overrides, i, true, &desc) ||
            !compile_actor(self, &desc, NULL, &overrides[i]))
            return NULL;
    }
    self->source = source;
    self->actor = owner->name;
    return overrides;
}

static bool compile_actors(compiler *self, const tephra_scene_desc *given)
{
    tp_scene *scene = self->scene;
    scene->actors = make_list(self, given->actors, given->actor_count, TEPHRA_MAX_SCENE_ACTORS,
                              sizeof *scene->actors, "actors");
    if (!scene->actors || !tp_index_reserve(&scene->by_name, self->context, given->actor_count))
        return false;
    for (uint32_t i = 0; i < given->actor_count; i++)
    {
        tephra_actor_desc desc;
        if (!read_actor(self, given->actors, i, false, &desc))
            return false;
        const tp_actor *overrides = desc.override_count ? compile_overrides(self, &desc) : NULL;
        if ((desc.override_count && !overrides) ||
            !compile_actor(self, &desc, overrides, &scene->actors[i]))
            return false;
        size_t length = strlen(desc.name);
        if (tp_scene_find(scene, desc.name, length) != TP_NO_ITEM)
            return refuse(self, "has the same name as another");
        tp_index_add(&scene->by_name, self->context, tp_hash_bytes(0, desc.name, length), i);
        scene->own.containers += desc.type == TEPHRA_ACTOR_SCENE;
        scene->own.longest_name = TP_MAX(scene->own.longest_name, (uint32_t)length);
    }
    scene->own.actors = scene->actor_count = given->actor_count;
    return true;
}

tp_scene *tp_scene_compile(tp_words *words, const tephra_scene_desc *given)
{
    tp_arena arena = {.context = words->arena.context};
    tephra_scene_desc desc = tephra_scene_desc_default();
    if (tp_read_desc(arena.context, &desc, sizeof desc, given, "tephra_scene_desc") != TEPHRA_OK)
        return NULL;
    const char *source = desc.source ? desc.source : "";
    if (!is_name(desc.name, 2 * TEPHRA_MAX_ACTOR_NAME + 1, ""))
    {
        tp_scene_fail(arena.context, TEPHRA_ERROR_INVALID, source,
                      "a scene needs a name of 1 to %d printable bytes",
                      2 * TEPHRA_MAX_ACTOR_NAME + 1);
        return NULL;
    }
    tp_scene *scene = tp_arena_array(&arena, 1, sizeof *scene);
    if (!scene)
        return NULL;
    *scene = (tp_scene){.references = 1, .arena = arena};
    scene->name = tp_words_add(words, TP_WORD_SCENE, desc.name);
    scene->source = scene->name ? tp_arena_string(&scene->arena, source) : NULL;
    compiler self = {.scene = scene, .words = words, .context = arena.context, .source = source};
    if (scene->source && compile_grids(&self, &desc) && compile_layers(&self, &desc) &&
        compile_actors(&self, &desc))
        return scene;
    tp_scene_release(scene);
    return NULL;
}

void tp_scene_release(tp_scene *scene)
{
    if (!scene || --scene->references > 0)
        return;
    if (scene->on_release)
        scene->on_release(scene->user);
    tp_index_destroy(&scene->by_name, scene->arena.context);
    tp_arena_destroy(scene->arena);
}

uint32_t tp_scene_find(const tp_scene *scene, const char *name, size_t length)
{
    for (tp_probe probe = tp_index_probe(&scene->by_name, tp_hash_bytes(0, name, length));
         tp_probe_next(&probe);)
    {
        const char *other = scene->actors[probe.item].name;
        if (strncmp(other, name, length) == 0 && other[length] == '\0')
            return probe.item;
    }
    return TP_NO_ITEM;
}

void tephra_grid_desc_init(tephra_grid_desc *desc, size_t size)
{
    tephra_grid_desc defaults = {.name = "main", .cell_size = 128, .range = 256, .margin = 0.1};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

void tephra_actor_desc_init(tephra_actor_desc *desc, size_t size)
{
    tephra_actor_desc defaults = {.rotation = TP_NO_ROTATION, .scale = 1};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

void tephra_scene_desc_init(tephra_scene_desc *desc, size_t size)
{
    tp_write_desc(desc, size, &(tephra_scene_desc){0}, sizeof *desc);
}
