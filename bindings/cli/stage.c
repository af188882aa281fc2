#include "stage.h"

#include "framing.h"
#include "system.h"

#include <tephra/script.h>

#include <string.h>

static const double survey_seconds = 4;
static const double survey_interval = 2 * TP_STEP;
static const double crowded_survey_interval = 30 * TP_STEP; // each look reads every sprite
static const uint64_t crowd = 50000;
static const double usual_picture_time = 2;
static const double longest_fine_run = 60; // what comes before this much is one long step

tephra_world *tp_stage_create_world(const tp_options *options, tephra_logger logger,
                                    tp_reason *reason)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.logger = logger;
    desc.threads = options->threads ? options->threads : tephra_cpu_count();
    if (desc.threads > TEPHRA_MAX_THREADS)
        desc.threads = TEPHRA_MAX_THREADS;
    if (options->given & TP_FLAG_SEED)
        desc.seed = options->seed;
    tephra_world *world = tephra_world_create(&desc);
    if (!world)
        tp_because(reason, "tephra: cannot create a world");
    return world;
}

bool tp_stage_mount(tephra_world *world, const tp_options *options, const char *const *paths,
                    uint32_t count, tp_reason *reason)
{
    const char *all[2 * TP_MAX_PACKS];
    memcpy(all, paths, count * sizeof *all);
    memcpy(all + count, options->packs, options->pack_count * sizeof *all);
    tephra_mount_desc desc = tephra_mount_desc_default();
    desc.trusted = options->given & TP_FLAG_TRUSTED;
    return tephra_world_mount(world, all, count + options->pack_count, &desc) == TEPHRA_OK ||
           tp_because(reason, "%s", tephra_world_last_error(world));
}

// Beside the program, then beside its folder (a build inside the source), then where it was built.
static bool find_starter(char *path, tp_reason *reason)
{
    static const char *const places[] = {"content/starter", "../content/starter"};
    char folder[TP_PATH_SIZE];
    bool has_folder = tp_system_program_folder(folder);
    for (size_t i = 0; has_folder && i < sizeof places / sizeof *places; i++)
    {
        char place[TP_PATH_SIZE + 32];
        (void)snprintf(place, sizeof place, "%s/%s", folder, places[i]);
        if (tp_system_full_path(place, path))
            return true;
    }
    return tp_system_full_path(TP_STARTER_PATH, path) ||
           tp_because(reason, "tephra: cannot find content/starter beside the program");
}

// Anything that exists is a path, and so is anything that no effect could be called.
static bool is_path(const char *target)
{
    return tp_system_exists(target) || strpbrk(target, "/\\") ||
           (strchr(target, '.') && !strchr(target, ':'));
}

static const tephra_effect_info *effect_of_pack(const tephra_world *world, const char *pack,
                                                size_t pack_length, uint32_t index)
{
    const tephra_effect_info *info = NULL;
    for (uint32_t i = 0; (info = tephra_world_definition_at(world, i)); i++)
        if (strncmp(info->name, pack, pack_length) == 0 && info->name[pack_length] == ':' &&
            index-- == 0)
            break;
    return info;
}

static const tephra_effect_info *first_effect_at(tephra_world *world, const char *path)
{
    const tephra_pack_info *pack = NULL;
    for (uint32_t i = 0; (pack = tephra_world_pack_at(world, i)); i++)
        if (strcmp(pack->path, path) == 0)
            return effect_of_pack(world, pack->name, strlen(pack->name), 0);
    return NULL;
}

static bool load_target(tp_stage *stage, const char *name, tp_reason *reason)
{
    const tp_options *options = stage->options;
    const char *target = options->operand_count ? options->operands[0] : NULL;
    const char *path = target && is_path(target) ? target : NULL;
    if (!name)
        name = options->effect || path ? options->effect : target;

    char starter[TP_PATH_SIZE];
    if (!path && options->pack_count == 0)
    {
        if (!find_starter(starter, reason))
            return false;
        path = starter;
    }
    if (!tp_stage_mount(stage->world, options, &path, path ? 1 : 0, reason))
        return false;

    path = path ? path : options->packs[0];
    stage->definition = name ? tephra_world_find_definition(stage->world, name)
                             : first_effect_at(stage->world, path);
    if (stage->definition)
        return true;
    if (!name)
        return tp_because(reason, "%s: defines no effect", path);
    if (name == target)
        return tp_because(reason, "%s: no such file, and %s", target,
                          tephra_world_last_error(stage->world));
    return tp_because(reason, "%s: %s", path, tephra_world_last_error(stage->world));
}

static bool has_param(const tephra_effect_info *definition, const char *name)
{
    for (uint32_t i = 0; i < definition->param_count; i++)
        if (strcmp(definition->params[i].name, name) == 0)
            return true;
    return false;
}

// A --param must fit the effect that the command line means. Others take those that they have.
static bool play(tp_stage *stage, bool with_every_param, tp_reason *reason)
{
    const tp_options *options = stage->options;
    tephra_argument params[TEPHRA_MAX_PARAMS];
    tephra_play_desc desc = tephra_play_desc_default();
    desc.params = params;
    for (uint32_t i = 0; i < options->param_count; i++)
        if (with_every_param || has_param(stage->definition, options->params[i].name))
            params[desc.param_count++] = options->params[i];
    stage->time = 0;
    stage->effect = tephra_world_play(stage->world, stage->definition->name, &desc);
    return stage->effect.generation != 0 ||
           tp_because(reason, "tephra: %s", tephra_world_last_error(stage->world));
}

bool tp_stage_play(tp_stage *stage, tp_reason *reason)
{
    return play(stage, false, reason);
}

bool tp_stage_open(tp_stage *stage, const tp_options *options, const char *effect,
                   tephra_logger logger, tp_reason *reason)
{
    *stage = (tp_stage){options, .world = tp_stage_create_world(options, logger, reason)};
    if (!stage->world)
        return false;
    if (options->given & TP_FLAG_CAMERA)
        tephra_world_set_camera(stage->world, &options->camera);
    if (load_target(stage, effect, reason) && play(stage, !effect, reason))
        return true;
    tp_stage_close(stage);
    return false;
}

void tp_stage_close(tp_stage *stage)
{
    tephra_world_destroy(stage->world);
    *stage = (tp_stage){0};
}

void tp_stage_step(tp_stage *stage, double dt)
{
    stage->time += dt;
    tephra_world_step(stage->world, dt);
    while (tephra_world_poll_event(stage->world))
        continue;
}

void tp_stage_advance(tp_stage *stage, double seconds)
{
    if (seconds > longest_fine_run)
    {
        tp_stage_step(stage, seconds - longest_fine_run);
        seconds = longest_fine_run;
    }
    // The slack keeps rounding from turning whole steps into one fewer and a remainder.
    int steps = (int)(seconds / TP_STEP + 1e-6);
    for (int i = 0; i < steps; i++)
        tp_stage_step(stage, TP_STEP);
    if (seconds - steps * TP_STEP > 1e-9)
        tp_stage_step(stage, seconds - steps * TP_STEP);
}

bool tp_stage_is_over(const tp_stage *stage)
{
    return tephra_world_stats(stage->world)->effects == 0;
}

const tephra_effect_info *tp_stage_sibling(const tp_stage *stage, uint32_t index)
{
    const char *name = stage->definition->name;
    return effect_of_pack(stage->world, name, strcspn(name, ":"), index);
}

// Returns when a picture would show the effect best.
static double watch(tp_stage *scout, tp_framing *framing)
{
    double first_seen = 0;
    double last_seen = 0;
    while (scout->time < survey_seconds && !tp_stage_is_over(scout))
    {
        bool crowded = tephra_world_stats(scout->world)->particles > crowd;
        tp_stage_advance(scout, crowded ? crowded_survey_interval : survey_interval);
        if (!tp_framing_add(framing, scout->world))
            continue;
        first_seen = last_seen > 0 ? first_seen : scout->time;
        last_seen = scout->time;
    }
    bool usual = !tp_stage_is_over(scout) && first_seen <= usual_picture_time;
    return usual || last_seen == 0 ? usual_picture_time : first_seen + (last_seen - first_seen) / 8;
}

tp_survey tp_stage_survey(const tp_stage *stage, double aspect)
{
    tp_framing framing = {.aspect = aspect};
    double best_time = usual_picture_time;
    tp_stage scout;
    tp_reason ignored;
    if (tp_stage_open(&scout, stage->options, stage->definition->name, (tephra_logger){0},
                      &ignored))
        best_time = watch(&scout, &framing);
    tp_stage_close(&scout);
    return (tp_survey){tp_framing_camera(&framing), best_time};
}
