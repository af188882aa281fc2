// Moves live particles into blocks of another layout. Payloads match by module label, then by each
// field's name and type.
#include "particles/custom.h"
#include "particles/figure.h"
#include "particles/triggers.h"

#include "base/cpu.h"

#include <string.h>

enum
{
    NO_SOURCE = -1,
    MOST_MODULE_COLUMNS = TEPHRA_MAX_PAYLOAD / 4 + 4 * TEPHRA_MAX_PARAMS,
    COLUMN_SIZE = sizeof(float[TEPHRA_LANES]),
};

typedef struct adoption
{
    tp_emitter *emitter;
    const tp_emitter *old;
    const tp_kernels *kernels;
    uint64_t respawning; // a bit for each module with a new field and a spawn to fill it
    // For each column past the base, the old one.
    int16_t sources[(TEPHRA_MAX_MODULES + 1) * MOST_MODULE_COLUMNS + TP_MOST_FIGURE_COLUMNS];
} adoption;

static int16_t *sources_of(adoption *self, const tephra_field *field)
{
    return &self->sources[field->column - TEPHRA_BASE_COLUMNS];
}

static const tephra_field *find_field(const tephra_field *fields, uint32_t count,
                                      const tephra_field *wanted)
{
    for (uint32_t i = 0; i < count; i++)
        if (fields[i].type == wanted->type && strcmp(fields[i].name, wanted->name) == 0)
            return &fields[i];
    return NULL;
}

static void plan_field(adoption *self, const tephra_field *field, int32_t source)
{
    for (int32_t c = 0; c < (int32_t)tephra_type_components(field->type); c++)
        sources_of(self, field)[c] = (int16_t)(source == NO_SOURCE ? NO_SOURCE : source + c);
}

static bool same_end(const adoption *self, const tp_operand *end, const tp_operand *old)
{
    if (end->param >= 0 && old->param >= 0)
        return strcmp(self->emitter->effect->definition->info.params[end->param].name,
                      self->old->effect->definition->info.params[old->param].name) == 0;
    bool same = end->param == old->param && end->scalar == old->scalar;
    for (int c = 0; c < 4; c++)
        same &= end->constant[c] == old->constant[c];
    return same;
}

// What a particle drew from a range stays, unless the range itself was edited.
static int32_t drawn_source(const adoption *self, const tp_module *module, uint32_t index,
                            const tp_module *old)
{
    const tephra_field *match =
        old ? find_field(old->info.params, old->info.param_count, &module->info.params[index])
            : NULL;
    if (!match)
        return NO_SOURCE;
    const tp_value *value = &module->inputs[index].value,
                   *before = &old->inputs[match - old->info.params].value;
    return same_end(self, &value->a, &before->a) && same_end(self, &value->b, &before->b)
               ? match->column
               : NO_SOURCE;
}

static void plan_module(adoption *self, uint32_t index)
{
    const tp_module *module = &self->emitter->def->modules[index];
    const tp_module *old = NULL;
    for (uint32_t i = 0; i < self->old->def->info.module_count; i++)
        if (strcmp(self->old->def->modules[i].info.label, module->info.label) == 0)
            old = &self->old->def->modules[i];

    for (uint32_t i = 0; i < module->info.field_count; i++)
    {
        const tephra_field *match =
            old ? find_field(old->info.fields, old->info.field_count, &module->info.fields[i])
                : NULL;
        plan_field(self, &module->info.fields[i], match ? match->column : NO_SOURCE);
        if (!match && module->spawn)
            self->respawning |= (uint64_t)1 << index;
    }
    for (uint32_t i = 0; i < module->info.param_count; i++)
        if (module->inputs[i].column >= 0)
            plan_field(self, &module->info.params[i], drawn_source(self, module, i, old));
}

static void plan_triggers(adoption *self)
{
    const tp_triggers *triggers = self->emitter->def->triggers, *old = self->old->def->triggers;
    if (triggers && triggers->generation)
        self->sources[triggers->generation - TEPHRA_BASE_COLUMNS] =
            (int16_t)(old && old->generation ? (int32_t)old->generation : NO_SOURCE);
}

// The current values are for whatever reads the particles before the next step.
static void copy_base(const adoption *self, tephra_block *to, const tephra_block *from,
                      uint32_t count)
{
    tp_storage had = self->old->def->storage, has = self->emitter->def->storage;
    memcpy(to, from, (size_t)tp_stored_columns(TP_MIN(had, has)) * COLUMN_SIZE);
    if (has != TP_STORE_ALL)
        memset(to->frozen, 0, sizeof to->frozen); // nothing is left that could thaw them
    if (has <= had)
        return;
    memcpy(to->rotation_rate, from->base_rotation_rate, sizeof to->rotation_rate);
    if (had == TP_STORE_BASE)
        memcpy(to->velocity, from->base_velocity, sizeof to->velocity);
    tp_looks looks;
    self->kernels->looks(self->old, from, count, &looks);
    for (size_t c = 0; c < 3; c++)
        memcpy(to->size[c], looks.size + c * TEPHRA_LANES, count * sizeof(float));
    for (size_t c = 0; c < 4; c++)
        memcpy(to->color[c], looks.color + c * TEPHRA_LANES, count * sizeof(float));
}

static void copy_payloads(adoption *self, tephra_block *to, const tephra_block *from,
                          uint32_t count)
{
    const tp_emitter_def *def = self->emitter->def;
    for (uint32_t column = TEPHRA_BASE_COLUMNS; column < def->info.column_count; column++)
    {
        int16_t source = self->sources[column - TEPHRA_BASE_COLUMNS];
        if (source == NO_SOURCE)
            memset(tp_column(to, column), 0, COLUMN_SIZE);
        else
            memcpy(tp_column(to, column), tp_column(from, (uint32_t)source), COLUMN_SIZE);
    }
    for (uint64_t left = def->drawing; left; left &= left - 1)
    {
        const tp_module *module = &def->modules[tp_lowest_bit(left)];
        for (uint32_t i = 0; i < module->info.param_count; i++)
            if (module->inputs[i].column >= 0 &&
                *sources_of(self, &module->info.params[i]) == NO_SOURCE)
                self->kernels->redraw(self->emitter, to, count, module, i);
    }
}

static void turn_vectors(float (*vectors)[TEPHRA_LANES], uint32_t count, const tp_basis *basis)
{
    for (uint32_t lane = 0; lane < count; lane++)
    {
        tephra_vec3 v = tp_basis_apply(
            basis, (tephra_vec3){vectors[0][lane], vectors[1][lane], vectors[2][lane]});
        vectors[0][lane] = v.x;
        vectors[1][lane] = v.y;
        vectors[2][lane] = v.z;
    }
}

// Between world and local space, so that each particle stays where it is.
static void change_space(const adoption *self, tephra_block *block, uint32_t count)
{
    const tp_effect *effect = self->emitter->effect;
    bool to_local = tp_is_local(self->emitter);
    tp_basis basis =
        (to_local ? tp_basis_inverse : tp_basis_make)(effect->pose.rotation, effect->scale);
    tephra_vec3 way = tp_narrow(tp_position_minus(self->old->anchor, effect->pose.position));
    const float offset[3] = {way.x, way.y, way.z};
    for (size_t c = 0; to_local && c < 3; c++)
        for (uint32_t lane = 0; lane < count; lane++)
        {
            block->position[c][lane] += offset[c];
            block->old_position[c][lane] += offset[c];
        }
    turn_vectors(block->position, count, &basis);
    turn_vectors(block->old_position, count, &basis);
    turn_vectors(block->base_velocity, count, &basis);
    if (self->emitter->def->storage != TP_STORE_BASE)
        turn_vectors(block->velocity, count, &basis);
}

// Runs `spawn` on a copy of the block, and takes only the new fields from it.
static void fill_new_fields(adoption *self, tp_caller *caller, tephra_block *block)
{
    const tp_emitter_def *def = self->emitter->def;
    tephra_block *scratch = caller->batch.blocks;
    memcpy(scratch, block, def->block_size);
    for (uint64_t left = self->respawning; left; left &= left - 1)
    {
        const tephra_module_info *module = &def->modules[tp_lowest_bit(left)].info;
        memcpy(scratch->life, block->life,
               sizeof block->life); // an earlier spawn may have killed some
        tp_caller_run(caller, tp_lowest_bit(left));
        for (const tephra_field *field = module->fields;
             field < module->fields + module->field_count; field++)
            if (*sources_of(self, field) == NO_SOURCE)
                memcpy(tp_column(block, (uint32_t)field->column),
                       tp_column(scratch, (uint32_t)field->column),
                       (size_t)tephra_type_components(field->type) * COLUMN_SIZE);
    }
}

void tp_blocks_adopt(tp_emitter *emitter, const tp_emitter *old, const tp_step *step,
                     tephra_block *scratch)
{
    const tp_emitter_def *def = emitter->def;
    adoption self = {.emitter = emitter, .old = old, .kernels = step->kernels};
    for (uint32_t i = 0; i < def->info.module_count; i++)
        plan_module(&self, i);
    plan_triggers(&self);
    bool moves_space = tp_is_local(emitter) != tp_is_local(old);
    if (moves_space)
        emitter->anchor = emitter->effect->pose.position;

    // To `spawn`, each particle has just been born where the effect stands.
    tp_frame frame = tp_emitter_frame(emitter, 0, NULL);
    tp_birth birth = {.frame = &frame, .count = TEPHRA_LANES};
    step->kernels->begin_births(emitter, scratch, &(tp_births){0}, 0, &birth);
    tp_caller caller;
    tp_caller_init(&caller, emitter, &(tp_slice){.step = step}, &frame);
    caller.batch.blocks = scratch;
    caller.batch.ages = birth.ages;
    caller.batch.poses = &birth.poses;

    emitter->count = TP_MIN(old->count, def->info.max);
    tp_survey survey = {.extent = TP_EMPTY_BOX}; // of each block while it is in cache
    for (uint32_t first = 0; first < emitter->count; first += TEPHRA_LANES)
    {
        tephra_block *block = tp_lanes(emitter, first);
        uint32_t count = caller.batch.count =
            TP_MIN(emitter->count - first, (uint32_t)TEPHRA_LANES);
        copy_base(&self, block, tp_lanes(old, first), count);
        copy_payloads(&self, block, tp_lanes(old, first), count);
        if (moves_space)
            change_space(&self, block, count);
        if (def->figure)
            tp_figure_adopt(emitter, block, old, tp_lanes(old, first), count);
        if (self.respawning)
            fill_new_fields(&self, &caller, block);
        step->kernels->advance(emitter, first / TEPHRA_LANES, first / TEPHRA_LANES + 1, 0,
                               (tp_stage){0, TP_SURVEY | TP_NEWBORN}, &survey);
    }
    tp_blocks_admit_surveyed(emitter, step, &survey);
}
