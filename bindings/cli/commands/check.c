// tephra check
#include "commands.h"
#include "scene_list.h"
#include "stage/stage.h"

#include <tephra/script.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double dry_run_step = 1.0 / 30;
static const double kind_spacing = 1000; // so that one's blast does not reach the next
static const double running_seconds = 10;
// Scripts run all through a step as short as the first two, and so meet old particles.
static const double ending_steps[] = {30, 30, 600};

typedef struct tally
{
    unsigned errors, warnings;
} tally;

static void count_and_print(void *user, tephra_log_level level, const char *message)
{
    tally *counts = user;
    counts->errors += level == TEPHRA_LOG_ERROR;
    counts->warnings += level == TEPHRA_LOG_WARNING;
    tp_print_message(NULL, level, message);
}

static void print_field(const char *owner, const tephra_field *field, const char *note)
{
    uint32_t offset = (uint32_t)field->column * 4;
    printf("  %6u %5u %8u  %-8s  %s%s%s%s\n", offset, tephra_type_components(field->type) * 4,
           offset * TEPHRA_LANES, tephra_type_name(field->type), owner, owner[0] ? "." : "",
           field->name, note);
}

static void print_payload(const tephra_module_info *module)
{
    if (module->column_count == 0)
        return;
    printf("  payload of %s: offset %u, %u bytes\n", module->label, module->column * 4,
           module->column_count * 4);
    for (uint32_t i = 0; i < module->field_count; i++)
        print_field(module->label, &module->fields[i], "");
    for (uint32_t i = 0; i < module->param_count; i++)
        if (module->params[i].column >= 0)
            print_field(module->label, &module->params[i], " (drawn at birth)");
}

static void print_layout(const tephra_effect_info *effect, const tephra_emitter_info *emitter)
{
    uint32_t stride = emitter->column_count * 4;
    printf("%s, emitter %s: stride %u bytes a particle, %u a block of %d; max %u\n", effect->name,
           emitter->name, stride, stride * TEPHRA_LANES, TEPHRA_LANES, emitter->max);
    printf("  offset  size in block  type      field\n");
    for (uint32_t i = 0; i < emitter->base_field_count; i++)
        print_field("", &emitter->base_fields[i], "");
    for (uint32_t i = 0; i < emitter->module_count; i++)
        print_payload(emitter->modules[i]);
    printf("\n");
}

static void print_ring_layout(const tephra_effect_info *effect, const tephra_emitter_info *emitter)
{
    static const struct
    {
        unsigned offset, size;
        const char *type, *name;
    } fields[] = {
        {offsetof(tephra_ring_particle, position), 12, "vec3", "position"},
        {offsetof(tephra_ring_particle, birth), 4, "uint32_t", "birth"},
        {offsetof(tephra_ring_particle, velocity), 12, "vec3", "velocity"},
        {offsetof(tephra_ring_particle, random), 8, "uint16_t", "random[4]"},
        {offsetof(tephra_ring_particle, cell), 8, "uint16_t", "cell[4]"},
    };
    printf("%s, ring emitter %s: stride %u bytes a particle, written once; max %u\n", effect->name,
           emitter->name, (unsigned)sizeof(tephra_ring_particle), emitter->max);
    printf("  offset  size  type      field\n");
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        printf("  %6u %5u  %-8s  %s\n", fields[i].offset, fields[i].size, fields[i].type,
               fields[i].name);
    printf("\n");
}

static void print_layouts(const tephra_world *world)
{
    const tephra_effect_info *effect = NULL;
    for (uint32_t i = 0; (effect = tephra_world_effect_at(world, i)); i++)
        for (uint32_t emitter = 0; emitter < effect->emitter_count; emitter++)
            if (effect->emitters[emitter]->ring)
                print_ring_layout(effect, effect->emitters[emitter]);
            else
                print_layout(effect, effect->emitters[emitter]);
}

static void print_patches(tephra_world *world)
{
    const tephra_patch_info *patch = NULL;
    for (uint32_t i = 0; (patch = tephra_world_patch_at(world, i)); i++)
        printf("%s is %s by %s (%s)\n", patch->target,
               strcmp(patch->kind, "asset") == 0 ? "overridden" : "patched", patch->pack,
               patch->source);
}

typedef struct dry_run
{
    tephra_world *world;
    tally *counts;
    tephra_effect *effects;
    uint32_t count;
    double time;
} dry_run;

static void require(const dry_run *run, bool succeeded)
{
    if (!succeeded)
        count_and_print(run->counts, TEPHRA_LOG_ERROR, tephra_world_last_error(run->world));
}

// The effects move, so that those which spawn by distance spawn too.
static void run_for(dry_run *run, double seconds)
{
    for (int step = 0; step < (int)(seconds / dry_run_step); step++)
    {
        run->time += dry_run_step;
        tephra_position position = {sin(run->time), 0, 1 - cos(run->time)};
        for (uint32_t i = 0; i < run->count; i++)
            tephra_effect_move(run->world, run->effects[i], &position, NULL);
        require(run, tephra_world_step(run->world, dry_run_step) == TEPHRA_OK);
        while (tephra_world_poll_event(run->world))
            continue;
    }
}

// Reaches the modules of emitters that wait for the game, or for a late burst.
static void emit_from_every_emitter(const dry_run *run)
{
    for (uint32_t i = 0; i < run->count; i++)
    {
        const tephra_effect_info *info = tephra_effect_definition(run->world, run->effects[i]);
        tephra_emit_desc desc = tephra_emit_desc_default();
        desc.count = TEPHRA_LANES;
        for (uint32_t emitter = 0; info && emitter < info->emitter_count; emitter++)
            tephra_effect_emit(run->world, run->effects[i], info->emitters[emitter]->name, &desc);
    }
}

static void run_effects(dry_run *run)
{
    tephra_play_desc desc = tephra_play_desc_default();
    desc.keep = true;
    for (uint32_t i = 0; i < run->count; i++)
    {
        const char *name = tephra_world_effect_at(run->world, i)->name;
        run->effects[i] = tephra_world_play(run->world, name, &desc);
        require(run, run->effects[i].generation != 0);
    }
    run_for(run, running_seconds);
    emit_from_every_emitter(run);
    require(run, tephra_world_check_scripts(run->world) == TEPHRA_OK);

    for (uint32_t i = 0; i < run->count; i++)
        tephra_effect_stop(run->world, run->effects[i]);
    run_for(run, running_seconds);
    for (size_t step = 0; step < sizeof ending_steps / sizeof *ending_steps; step++)
        require(run, tephra_world_step(run->world, ending_steps[step]) == TEPHRA_OK);
}

// Returns how many effects there are.
static uint32_t dry_run_all(tephra_world *world, tally *counts)
{
    dry_run run = {.world = world, .counts = counts};
    while (tephra_world_effect_at(world, run.count))
        run.count++;
    run.effects = calloc(run.count + 1, sizeof *run.effects);
    if (run.effects)
        run_effects(&run);
    else
        count_and_print(counts, TEPHRA_LOG_ERROR, "tephra: out of memory");
    free(run.effects);
    return run.count;
}

// A graze for `on_damage`, a blow to one fragment for `on_detach`, and then the end.
static void break_in_stages(const dry_run *run, tephra_destructible object)
{
    tephra_world *world = run->world;
    const tephra_destructible_info *info = tephra_destructible_read(world, object);
    float health = info ? info->health : 0;
    tephra_destructible_damage(world, object, health / 100, NULL, NULL);
    for (uint32_t i = 0; i < tephra_destructible_fragment_count(world, object); i++)
    {
        tephra_fragment fragment = *tephra_destructible_fragment(world, object, i);
        if (!fragment.attached || fragment.ignore_damage || fragment.only_on_full_destruction)
            continue;
        tephra_destructible_damage(world, object, health * 0.9F, &fragment.position, NULL);
        break;
    }
    tephra_destructible_damage(world, object, health, NULL, NULL);
}

// As a game's own buildings would, which reaches the rest of the policy.
static void make_debris(const dry_run *run, const char *name, const tephra_place_desc *desc)
{
    tephra_world_preload(run->world, name, &(float){0.5F}, NULL);
    tephra_world_debris(run->world, name, desc, NULL);
}

static void break_kind(dry_run *run, const char *name, uint32_t index)
{
    unsigned errors = run->counts->errors;
    if (tephra_world_check_destructible(run->world, name) != TEPHRA_OK)
    {
        require(run, run->counts->errors > errors); // a load that fails has said why
        return;
    }
    tephra_place_desc desc = tephra_place_desc_default();
    desc.position.x = kind_spacing * (index + 1);
    tephra_destructible object = tephra_world_place(run->world, name, &desc);
    require(run, object.generation != 0);
    break_in_stages(run, object);
    desc.position.z = kind_spacing;
    make_debris(run, name, &desc);
}

// Returns how many kinds there are.
static uint32_t dry_run_destructibles(tephra_world *world, tally *counts)
{
    dry_run run = {.world = world, .counts = counts};
    uint32_t kinds = 0;
    for (const char *name; (name = tephra_world_destructible_name_at(world, kinds)); kinds++)
        break_kind(&run, name, kinds);
    tephra_bounds all;
    if (tephra_world_bounds(world, &all))
        require(&run, tp_props_add_ground(world, all.min.y));
    if (kinds > 0)
        run_for(&run, running_seconds);
    return kinds;
}

static void check_scene(void *context, const char *name, bool loaded)
{
    (void)name;
    require(context, loaded);
}

static const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

tp_status tp_command_check(const tp_options *options)
{
    tally counts = {0};
    tp_reason reason;
    tephra_world *world =
        tp_stage_create_world(options, (tephra_logger){count_and_print, &counts}, &reason);
    if (!world ||
        !tp_stage_mount(world, options, options->operands, options->operand_count, &reason))
        count_and_print(&counts, TEPHRA_LOG_ERROR, reason.text);
    if (!world)
        return TP_FAILED;

    if (options->given & TP_FLAG_LAYOUT)
        print_layouts(world);
    print_patches(world);
    uint32_t scenes =
        tp_each_scene(world, NULL, check_scene, &(dry_run){.world = world, .counts = &counts});
    uint32_t kinds = dry_run_destructibles(world, &counts);
    uint32_t effects = dry_run_all(world, &counts);
    tephra_world_destroy(world);
    if (counts.errors > 0)
        return TP_FAILED;
    printf("ok: %u effect%s", effects, plural(effects));
    if (kinds > 0)
        printf(", %u destructible%s", kinds, plural(kinds));
    if (scenes > 0)
        printf(", %u scene%s", scenes, plural(scenes));
    if (counts.warnings > 0)
        printf(", %u warning%s", counts.warnings, plural(counts.warnings));
    printf("\n");
    return TP_DONE;
}
