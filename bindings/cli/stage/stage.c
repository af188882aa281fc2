#include "stage.h"

#include "common/content.h"
#include "common/system.h"
#include "graphics/camera.h"

#include <tephra/script.h>

#include <math.h>
#include <string.h>

static const double longest_fine_run = 60;  // what comes before this much is one long step
static const double widest_swing = 1.5;     // radians to each side
static const double swing_rate = 6.2831853; // to and fro in a second

static tephra_role role_of(const tp_options *options)
{
    if (options->given & TP_FLAG_DEDICATED)
        return TEPHRA_ROLE_DEDICATED;
    if (options->given & TP_FLAG_SERVE)
        return TEPHRA_ROLE_SERVER;
    return options->given & TP_FLAG_CONNECT ? TEPHRA_ROLE_CLIENT : TEPHRA_ROLE_STANDALONE;
}

static tephra_world *create_world(const tp_options *options, tephra_logger logger, bool watch,
                                  tp_reason *reason)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.watch = watch;
    desc.role = role_of(options);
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

tephra_world *tp_stage_create_world(const tp_options *options, tephra_logger logger,
                                    tp_reason *reason)
{
    return create_world(options, logger, false, reason);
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

// Anything that exists is a path, and so is anything that no effect could be called.
static bool is_path(const char *target)
{
    return tp_system_exists(target) || strpbrk(target, "/\\") ||
           (strchr(target, '.') && !strchr(target, ':'));
}

// Whether `name` is in the pack that `other` names or is in.
static bool shares_pack(const char *name, const char *other)
{
    size_t length = strcspn(other, ":");
    return strncmp(name, other, length) == 0 && name[length] == ':';
}

static const char *name_in_pack(const tephra_world *world, const char *pack, uint32_t index)
{
    const tephra_effect_info *info = NULL;
    for (uint32_t i = 0; (info = tephra_world_effect_at(world, i)); i++)
        if (shares_pack(info->name, pack) && index-- == 0)
            return info->name;
    const char *kind = NULL;
    for (uint32_t i = 0; (kind = tephra_world_destructible_name_at(world, i)); i++)
        if (shares_pack(kind, pack) && index-- == 0)
            return kind;
    for (uint32_t i = 0; (kind = tephra_world_scene_name_at(world, i)); i++)
        if (shares_pack(kind, pack) && index-- == 0)
            break;
    return kind;
}

typedef const char *name_list(const tephra_world *world, uint32_t index);

static bool is_among(name_list *list, const tephra_world *world, const char *full_name)
{
    const char *name = NULL;
    for (uint32_t i = 0; (name = list(world, i)); i++)
        if (strcmp(name, full_name) == 0)
            break;
    return name != NULL;
}

static bool is_defined(tephra_world *world, const char *full_name)
{
    return is_among(tephra_world_destructible_name_at, world, full_name) ||
           is_among(tephra_world_scene_name_at, world, full_name) ||
           tephra_world_find_effect(world, full_name);
}

// A lone file that has a scene is about that. A pack has more uses, and starts from its first name.
static const char *first_name_in(const tephra_world *world, const tephra_pack_info *pack)
{
    const char *ending = strrchr(pack->path, '.'), *scene = NULL;
    bool is_lone = ending && strcmp(ending, ".lua") == 0;
    const char *first = name_in_pack(world, pack->name, 0);
    if (!first || !(is_lone || is_among(tephra_world_scene_name_at, world, first)))
        return first;
    for (uint32_t i = 0; (scene = tephra_world_scene_name_at(world, i)); i++)
        if (shares_pack(scene, pack->name) && !tephra_world_scene_is_nested(world, scene))
            return scene;
    return first;
}

// A mod with nothing of its own shows the first thing that it changes. One that patches nothing
// may have a policy, which any destructible shows.
static const char *first_name_at(tephra_world *world, const char *path)
{
    const char *name = NULL;
    const tephra_pack_info *pack = NULL;
    for (uint32_t i = 0; !name && (pack = tephra_world_pack_at(world, i)); i++)
        if (strcmp(pack->path, path) == 0)
            name = first_name_in(world, pack);
    const tephra_patch_info *patch = name ? NULL : tephra_world_patch_at(world, 0);
    if (patch && is_defined(world, patch->target))
        return patch->target;
    if (patch)
        return name_in_pack(world, patch->target, 0);
    return name ? name : tephra_world_destructible_name_at(world, 0);
}

const char *tp_stage_named_target(const tp_options *options)
{
    return options->operand_count && !is_path(options->operands[0]) ? options->operands[0] : NULL;
}

static bool mount_target(tp_stage *stage, tp_reason *reason)
{
    const tp_options *options = stage->options;
    bool has_path = options->operand_count && !tp_stage_named_target(options);
    bool is_starter = !has_path && options->pack_count == 0;
    if (is_starter && !tp_find_content("starter", stage->path, reason))
        return false;
    if (!is_starter)
        (void)snprintf(stage->path, sizeof stage->path, "%s",
                       has_path ? options->operands[0] : options->packs[0]);
    const char *path = has_path ? options->operands[0] : stage->path;
    return tp_stage_mount(stage->world, options, &path, has_path || is_starter, reason);
}

static bool cast(tp_stage *stage, tp_subject subject, const char *full_name)
{
    stage->subject = subject;
    return snprintf(stage->name, sizeof stage->name, "%s", full_name) > 0;
}

// A failure suggests the nearest of each kind that the world has.
static bool resolve(tp_stage *stage, const char *name, tp_reason *refusal)
{
    tephra_world *world = stage->world;
    const tephra_effect_info *definition = tephra_world_find_effect(world, name);
    if (definition)
        return cast(stage, TP_SUBJECT_EFFECT, definition->name);
    tp_because(refusal, "%s", tephra_world_last_error(world));
    tp_reason so_far = *refusal;

    const char *kind = tephra_world_find_destructible(world, name);
    if (kind)
        return cast(stage, TP_SUBJECT_OBJECTS, kind);
    if (tephra_world_destructible_name_at(world, 0))
        tp_because(refusal, "%s; %s", so_far.text, tephra_world_last_error(world));
    so_far = *refusal;

    if (tephra_world_load_scene(world, name) == TEPHRA_OK)
        return cast(stage, TP_SUBJECT_SCENE, tephra_world_loaded_scene_at(world, 0)->name);
    if (is_among(tephra_world_scene_name_at, world, name))
        tp_because(refusal, "%s", tephra_world_last_error(world));
    else if (tephra_world_scene_name_at(world, 0))
        tp_because(refusal, "%s; %s", so_far.text, tephra_world_last_error(world));
    return false;
}

// A null `name` is what the command line means.
static bool choose_effect(tp_stage *stage, const char *name, tp_reason *reason)
{
    const char *target = tp_stage_named_target(stage->options);
    if (!name)
        name = stage->options->effect ? stage->options->effect : target;
    if (!name)
        name = first_name_at(stage->world, stage->path);
    if (!name)
        return tp_because(reason, "%s: defines no effect, destructible or scene", stage->path);
    tp_reason refusal;
    if (resolve(stage, name, &refusal))
        return true;
    if (name == target)
        return tp_because(reason, "%s: no such file, and %s", target, refusal.text);
    return tp_because(reason, "%s: %s", stage->path, refusal.text);
}

static bool place(tp_stage *stage, tp_reason *reason)
{
    const tp_options *options = stage->options;
    if (!tp_props_place(&stage->props, stage->world, stage->name,
                        options->count ? options->count : 1, reason))
        return false;
    if (options->given & TP_FLAG_DAMAGE)
        tp_props_hit_all(&stage->props, stage->world, (float)options->damage);
    return true;
}

bool tp_stage_opening_shot(const tp_stage *stage, uint32_t index, tp_shot *shot)
{
    bool is_scene = stage->subject == TP_SUBJECT_SCENE;
    if (!(stage->options->given & TP_FLAG_DAMAGE) || index >= (is_scene ? 1 : stage->props.count))
        return false;
    const tephra_camera *home = &stage->tour.home;
    *shot = is_scene ? (tp_shot){.from = home->position, .to = tp_camera_far_point(home, 0, 0)}
                     : tp_props_aim(&stage->props, stage->world, index);
    shot->damage = stage->options->damage;
    return true;
}

static bool load_scene(tp_stage *stage, tp_reason *reason)
{
    if (!tp_tour_begin(&stage->tour, stage->world, stage->name, stage->options, reason))
        return false;
    tp_shot shot;
    if (tp_stage_opening_shot(stage, 0, &shot))
        tp_weapons_fire(stage->world, &shot);
    return true;
}

// A --param must fit the effect that the command line means. Others take those that they have.
static bool play(tp_stage *stage, bool with_every_param, tp_reason *reason)
{
    const tp_options *options = stage->options;
    stage->time = stage->time_moving = 0;
    bool is_scene = stage->subject == TP_SUBJECT_SCENE;
    if (stage->subject != TP_SUBJECT_EFFECT && with_every_param && options->param_count > 0)
        return tp_because(reason, "tephra: %s is a %s, which takes no --param", stage->name,
                          is_scene ? "scene" : "destructible");
    if (!is_scene && with_every_param && options->layer_count > 0)
        return tp_because(reason, "tephra: %s is no scene, and takes no --layer", stage->name);
    if (stage->subject != TP_SUBJECT_EFFECT)
        return is_scene ? load_scene(stage, reason) : place(stage, reason);
    tephra_argument params[TEPHRA_MAX_PARAMS];
    tephra_play_desc desc = tephra_play_desc_default();
    desc.params = with_every_param ? options->params : params;
    const tephra_effect_info *definition = tephra_world_find_effect(stage->world, stage->name);
    desc.param_count = with_every_param ? options->param_count
                                        : tp_params_fitting(&stage->params, definition, params);
    stage->effect = tephra_world_play(stage->world, stage->name, &desc);
    return stage->effect.generation != 0 ||
           tp_because(reason, "tephra: %s", tephra_world_last_error(stage->world));
}

bool tp_stage_play(tp_stage *stage, tp_reason *reason)
{
    return play(stage, false, reason);
}

static bool all_exist(const tp_stage *stage)
{
    for (uint32_t i = 0; i < stage->options->pack_count; i++)
        if (!tp_system_exists(stage->options->packs[i]))
            return false;
    return tp_system_exists(stage->path);
}

static bool open_stage(tp_stage *stage, const char *effect, bool live, tp_reason *reason)
{
    if (!stage->world)
        return false;
    stage->movement = stage->options->movement;
    stage->radius = 1;
    if (stage->options->given & TP_FLAG_CAMERA)
        tephra_world_set_camera(stage->world, &stage->options->camera);
    tp_props_add_ground(stage->world, 0);
    bool mounted = mount_target(stage, reason);
    bool mendable = !mounted && live && all_exist(stage);
    tp_reason ignored;
    if (mendable && !choose_effect(stage, effect, &ignored))
        return true;
    if ((mendable || (mounted && choose_effect(stage, effect, reason))) &&
        play(stage, !effect, reason))
        return true;
    tp_stage_close(stage);
    return false;
}

bool tp_stage_load(tp_stage *stage, const tp_options *options, tephra_logger logger,
                   tp_reason *reason)
{
    *stage = (tp_stage){options, .world = create_world(options, logger, false, reason)};
    if (stage->world && mount_target(stage, reason))
        return true;
    tp_stage_close(stage);
    return false;
}

bool tp_stage_open(tp_stage *stage, const tp_options *options, const char *effect,
                   tephra_logger logger, tp_reason *reason)
{
    *stage = (tp_stage){options, .world = create_world(options, logger, false, reason),
                        .params = tp_params_of(options)};
    return open_stage(stage, effect, false, reason);
}

bool tp_stage_open_live(tp_stage *stage, const tp_options *options, const char *effect,
                        const tp_params *params, tephra_logger logger, tp_reason *reason)
{
    *stage = (tp_stage){options, .world = create_world(options, logger, true, reason),
                        .params = params ? *params : tp_params_of(options)};
    return open_stage(stage, effect, true, reason);
}

static bool is_showable(const tp_stage *stage)
{
    if (stage->subject == TP_SUBJECT_EFFECT)
        return tephra_world_find_effect(stage->world, stage->name) != NULL;
    return is_among(stage->subject == TP_SUBJECT_SCENE ? tephra_world_scene_name_at
                                                       : tephra_world_destructible_name_at,
                    stage->world, stage->name);
}

bool tp_stage_recast(tp_stage *stage)
{
    if (stage->name[0] && is_showable(stage))
        return false;
    tp_reason ignored;
    tephra_effect_kill(stage->world, stage->effect); // or it would come back with its name
    tp_props_remove(&stage->props, stage->world);
    tp_tour_end(&stage->tour, stage->world);
    stage->name[0] = '\0';
    return choose_effect(stage, NULL, &ignored) && play(stage, false, &ignored);
}

const char *tp_stage_title(const tp_stage *stage)
{
    return stage->name[0] ? stage->name : stage->path;
}

void tp_stage_close(tp_stage *stage)
{
    tephra_world_destroy(stage->world);
    *stage = (tp_stage){0};
}

void tp_stage_set_param(tp_stage *stage, tp_param param)
{
    int place = tp_params_place(&stage->params, param.name);
    if (place >= 0)
        stage->params.list[place] = param;
    const tephra_param *declared =
        tp_declared_param(tephra_world_find_effect(stage->world, stage->name), param.name);
    if (!declared)
        return;
    tephra_argument argument = {.name = param.name,
                                .count = param.count ? param.count
                                                     : tephra_type_components(declared->type)};
    memcpy(argument.value, param.count ? param.value : declared->value, sizeof argument.value);
    tephra_effect_set(stage->world, stage->effect, &argument);
}

void tp_stage_set_camera(tp_stage *stage, const tephra_camera *camera)
{
    tephra_world_set_camera(stage->world, camera);
    if (stage->subject == TP_SUBJECT_SCENE)
        tephra_source_move(stage->world, stage->tour.source, camera->position);
}

// Each starts from where the effect was played. A swing is about a leaning axis, so that a blade
// along any of the effect's own sweeps something that faces the camera.
static void move_effect(tp_stage *stage, double dt)
{
    double time = stage->time_moving += dt;
    tephra_position position = {0};
    tephra_quat rotation = {0, 0, 0, 1};
    if (stage->movement == TP_CIRCLE)
        position = (tephra_position){stage->radius * sin(2 * time), 0,
                                     stage->radius * (cos(2 * time) - 1)};
    else
    {
        double half = widest_swing / 2 * sin(swing_rate * time), sine = sin(half);
        rotation = (tephra_quat){(float)(0.36 * sine), (float)(0.48 * sine), (float)(0.8 * sine),
                                 (float)cos(half)};
    }
    tephra_effect_move(stage->world, stage->effect, &position, &rotation);
}

void tp_stage_step(tp_stage *stage, double dt)
{
    if (stage->movement != TP_STILL && stage->subject == TP_SUBJECT_EFFECT)
        move_effect(stage, dt);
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
    return stage->subject != TP_SUBJECT_SCENE && tephra_world_stats(stage->world)->effects == 0 &&
           tp_props_are_gone(&stage->props, stage->world);
}

const char *tp_stage_sibling(const tp_stage *stage, uint32_t index)
{
    return name_in_pack(stage->world, stage->name, index);
}
