// A step for one block: age, reset, the built-in update modules, move, and the survey.
#include "particles/kernels/collide.h"

#include <float.h>

// Sums of dt / lifetime fall short of 1 by a few roundings, and must not buy one more step.
static const float LIFE_END = 1 - 0x1p-16F;
// Rotations stay within half of this (64 turns), where a float still resolves a slow spin.
static const float ROTATION_WRAP = 402.123859659F;

enum
{
    FEW_LANES = 16,
};

typedef struct lanes_step
{
    const tp_emitter *emitter;
    tephra_block *lanes;
    const float *dt; // 0 for a particle that is skipped
    tp_storage storage;
    size_t count;
    size_t ahead; // bytes to the next block, or 0
} lanes_step;

// Asks for the next block's copy of columns that a loop is about to use. They lie in short runs
// with gaps between, which a processor's own prefetcher does not follow.
static TP_ALWAYS_INLINE void look_ahead(const lanes_step *step, const void *columns, size_t count)
{
    if (step->ahead > 0)
        tp_prefetch((const char *)columns + step->ahead, count * sizeof(float[TEPHRA_LANES]));
}

// Adding the same tiny share over and over rounds the same way each time, and an hour's life would
// be off by 1%. `dither` spreads evenly over one rounding from step to step, which cancels that.
static TP_ALWAYS_INLINE void age(float *restrict life, const float *restrict lifetime,
                                 const float *restrict dt, float dither, size_t count)
{
    for (size_t lane = 0; lane < count; lane++)
    {
        float share = dt[lane] / lifetime[lane];
        float older = life[lane] + (share < 0x1p-12F ? fabsf(share + dither) : share);
        older = lifetime[lane] > 0 ? older : 1; // a negative or NaN lifetime ends at once
        older = lifetime[lane] == 0 ? life[lane] : older;
        life[lane] = older < LIFE_END ? older : 1;
    }
}

static TP_ALWAYS_INLINE void reset(const lanes_step *step, float *current, const float *base,
                                   size_t columns)
{
    for (size_t at = 0; at < columns * TEPHRA_LANES; at += TEPHRA_LANES)
    {
        look_ahead(step, current + at, 1);
        look_ahead(step, base + at, 1);
        copy(current + at, base + at, step->count);
    }
}

static TP_ALWAYS_INLINE void reset_current(const lanes_step *step)
{
    tephra_block *lanes = step->lanes;
    if (step->storage != TP_STORE_BASE)
        reset(step, (float *)lanes->velocity, (float *)lanes->base_velocity, 3);
    if (step->storage != TP_STORE_ALL)
        return;
    reset(step, lanes->rotation_rate, lanes->base_rotation_rate, 1);
    reset(step, (float *)lanes->size, (float *)lanes->base_size, 3);
    reset(step, (float *)lanes->color, (float *)lanes->base_color, 4);
}

static TP_ALWAYS_INLINE void skip_frozen(float *restrict active, const float *restrict dt,
                                         const uint32_t *restrict frozen, size_t count)
{
    for (size_t lane = 0; lane < count; lane++)
    {
        float step = dt[lane];
        active[lane] = frozen[lane] ? 0 : step;
    }
}

static TP_ALWAYS_INLINE void accelerate(float *restrict velocity, float acceleration,
                                        const float *restrict dt, size_t count)
{
    for (size_t lane = 0; lane < count; lane++)
        velocity[lane] += acceleration * dt[lane];
}

static TP_ALWAYS_INLINE void accelerate_each(float *restrict velocity, const tp_basis *basis,
                                             size_t axis, const float *restrict pull,
                                             const float *restrict dt, size_t count)
{
    float x = basis->axes[0][axis], y = basis->axes[1][axis], z = basis->axes[2][axis];
    const float *pull_y = pull + TEPHRA_LANES, *pull_z = pull_y + TEPHRA_LANES;
    for (size_t lane = 0; lane < count; lane++)
        velocity[lane] += (x * pull[lane] + y * pull_y[lane] + z * pull_z[lane]) * dt[lane];
}

static TP_ALWAYS_INLINE void apply_gravity(const lanes_step *step, const tp_input *input,
                                           float (*velocity)[TEPHRA_LANES])
{
    const tp_emitter *emitter = step->emitter;
    const tp_basis *basis = &emitter->effect->gravity[emitter->def->info.space];
    if (input->column >= 0)
    {
        const float *pull = tp_column(step->lanes, (uint32_t)input->column);
        for (size_t c = 0; c < 3; c++)
            accelerate_each(velocity[c], basis, c, pull, step->dt, step->count);
        return;
    }
    const float *world = emitter->uniforms[input->uniform].low;
    tephra_vec3 pull = tp_basis_apply(basis, (tephra_vec3){world[0], world[1], world[2]});
    if (pull.x != 0)
        accelerate(velocity[0], pull.x, step->dt, step->count);
    if (pull.y != 0)
        accelerate(velocity[1], pull.y, step->dt, step->count);
    if (pull.z != 0)
        accelerate(velocity[2], pull.z, step->dt, step->count);
}

static TP_ALWAYS_INLINE void apply_drag(float (*restrict velocity)[TEPHRA_LANES],
                                        const float *restrict drag, const float *restrict dt,
                                        size_t count)
{
    for (size_t lane = 0; lane < count; lane++)
    {
        float loss = drag[lane] * dt[lane];
        float keep = 1 / (1 + (loss > 0 ? loss : 0)); // implicit form: stable for any dt
        velocity[0][lane] *= keep;
        velocity[1][lane] *= keep;
        velocity[2][lane] *= keep;
    }
}

static TP_ALWAYS_INLINE void scale(float *restrict value, const float *restrict factor,
                                   const float *restrict dt, size_t count)
{
    for (size_t lane = 0; lane < count; lane++)
    {
        float scaled = value[lane] * factor[lane];
        value[lane] = dt[lane] > 0 ? scaled : value[lane];
    }
}

static TP_ALWAYS_INLINE void scale_over_life(const lanes_step *step, const tp_module *module,
                                             float (*value)[TEPHRA_LANES], size_t components,
                                             size_t factors)
{
    scratch spare;
    const float *factor = setting(step->emitter, module, step->lanes, factors, step->count, &spare);
    for (size_t c = 0; c < components; c++)
        scale(value[c], factor + (c % factors) * TEPHRA_LANES, step->dt, step->count);
}

static TP_ALWAYS_INLINE void run_module(const lanes_step *step, const tp_module *module)
{
    tephra_block *lanes = step->lanes;
    scratch spare;
    switch (module->kind)
    {
    case TP_GRAVITY:
        apply_gravity(step, module->inputs, lanes->base_velocity);
        if (step->storage != TP_STORE_BASE)
            apply_gravity(step, module->inputs, lanes->velocity);
        break;
    case TP_DRAG:
    {
        const float *drag = setting(step->emitter, module, lanes, 1, step->count, &spare);
        look_ahead(step, drag, 1);
        apply_drag(lanes->base_velocity, drag, step->dt, step->count);
        if (step->storage != TP_STORE_BASE)
            apply_drag(lanes->velocity, drag, step->dt, step->count);
        break;
    }
    case TP_SPEED_OVER_LIFE:
        scale_over_life(step, module, lanes->velocity, 3, 1);
        break;
    case TP_SIZE_OVER_LIFE:
        scale_over_life(step, module, lanes->size, 3, 3);
        break;
    case TP_COLOR_OVER_LIFE:
        scale_over_life(step, module, lanes->color, 4, 4);
        break;
    default:
        KERNEL(apply_force)(&(field){step->emitter, module, lanes, step->dt, step->count});
        break;
    }
}

static TP_ALWAYS_INLINE void translate(float *restrict position, float *restrict old_position,
                                       const float *restrict velocity, const float *restrict dt,
                                       size_t count)
{
    for (size_t lane = 0; lane < count; lane++)
    {
        old_position[lane] = position[lane];
        position[lane] += velocity[lane] * dt[lane];
    }
}

static TP_ALWAYS_INLINE void rotate(float *restrict rotation, const float *restrict rate,
                                    const float *restrict dt, size_t count)
{
    for (size_t lane = 0; lane < count; lane++)
    {
        float angle = rotation[lane] + rate[lane] * dt[lane];
        float wraps = nearest_whole(angle * (1 / ROTATION_WRAP));
        rotation[lane] = angle - wraps * ROTATION_WRAP;
    }
}

// Collision comes first, so that a volume sees where each particle really ends.
static void follow_move(field over, collision *contacts, const float *start_velocity)
{
    tp_emitter_def *def = over.emitter->def;
    for (uint64_t left = def->after_move; left; left &= left - 1)
    {
        over.module = &def->modules[tp_lowest_bit(left)];
        if (over.module->kind != TP_COLLIDE)
            continue;
        tp_charge_module(def, tp_lowest_bit(left));
        KERNEL(collide)(contacts, &over, start_velocity);
    }
    for (uint64_t left = def->after_move & over.emitter->enabled; left; left &= left - 1)
    {
        over.module = &def->modules[tp_lowest_bit(left)];
        if (over.module->kind == TP_COLLIDE)
            continue;
        tp_charge_module(def, tp_lowest_bit(left));
        KERNEL(kill_in_volume)(&over);
    }
    tp_charge_rest(def);
}

// Of the `count` lanes, the first `used` hold particles.
static TP_ALWAYS_INLINE void advance_lanes(const tp_emitter *emitter, tephra_block *lanes,
                                           size_t count, size_t used, const float *dt,
                                           tp_stage stage, size_t ahead, collision *contacts)
{
    lanes_step step = {emitter, lanes, dt, emitter->def->storage, count, ahead};
    // Only a stack with a custom module begins and moves in separate calls.
    alignas(TP_CACHE_LINE) float spare[3 * TEPHRA_LANES];
    bool collides = emitter->def->collision >= 0;
    float *start_velocity = collides && step.storage == TP_STORE_ALL
                                ? (float *)tp_collision_of(emitter, lanes)->start_velocity
                                : spare;
    if (stage.parts & TP_BEGIN)
    {
        if (collides && needs_only_height(contacts, used))
            copy(start_velocity + TEPHRA_LANES, lanes->base_velocity[1], count);
        else if (collides)
            for (size_t c = 0; c < 3; c++)
                copy(start_velocity + c * TEPHRA_LANES, lanes->base_velocity[c], count);
        look_ahead(&step, lanes->life, 2);
        age(lanes->life, lanes->lifetime, dt,
            (float)(int32_t)(emitter->slices * 0x9e3779b9U) * 0x1p-56F, count);
        reset_current(&step);
    }
    alignas(TP_CACHE_LINE) float active[TEPHRA_LANES];
    if (step.storage == TP_STORE_ALL) // nothing else can freeze a particle
    {
        skip_frozen(active, dt, lanes->frozen, count);
        step.dt = active;
    }
    for (uint64_t left = stage.modules; left; left &= left - 1)
    {
        tp_charge_module(emitter->def, tp_lowest_bit(left));
        run_module(&step, &emitter->def->modules[tp_lowest_bit(left)]);
    }
    tp_charge_rest(emitter->def);
    if (!(stage.parts & TP_MOVE))
        return;

    for (size_t c = 0; c < 3; c++)
    {
        look_ahead(&step, lanes->position[c], 1);
        look_ahead(&step, lanes->old_position[c], 1);
        look_ahead(&step, lanes->base_velocity[c], 1);
        translate(lanes->position[c], lanes->old_position[c],
                  step.storage == TP_STORE_BASE ? lanes->base_velocity[c] : lanes->velocity[c],
                  step.dt, count);
    }
    look_ahead(&step, lanes->rotation, 2);
    rotate(lanes->rotation,
           step.storage == TP_STORE_ALL ? lanes->rotation_rate : lanes->base_rotation_rate, step.dt,
           count);
    if (!emitter->def->after_move)
        return;
    if (collides)
        look_ahead(&step, tp_collision_of(emitter, lanes), 2);
    follow_move((field){emitter, NULL, lanes, step.dt, used}, contacts, start_velocity);
}

void KERNEL(advance_lanes)(const tp_emitter *emitter, tephra_block *lanes, uint32_t count,
                           const float *dt, tp_stage stage)
{
    collision contacts;
    contacts.begun = contacts.level = false;
    advance_lanes(emitter, lanes, count, count, dt, stage, 0, &contacts);
}

typedef struct wide_survey
{
    wide min[3], max[3], largest, longest_life;
    uint64_t strayed;
} wide_survey;

// Returns a bit for each particle that has died, or has no finite position. `size` may be null.
static TP_ALWAYS_INLINE uint64_t survey_block(const tephra_block *block, size_t count,
                                              const float *size, wide_survey *survey)
{
    uint64_t living = 0, staying = 0;
    for (size_t lane = 0; lane < count; lane += WIDTH)
    {
        wide_mask alive = wide_less(wide_load(block->life + lane), wide_splat(1));
        if (count < TEPHRA_LANES)
            alive =
                wide_both(alive, wide_less(wide_lane_numbers(), wide_splat((float)(count - lane))));
        wide position[3] = {wide_load(block->position[0] + lane),
                            wide_load(block->position[1] + lane),
                            wide_load(block->position[2] + lane)};
        wide reach =
            wide_add(wide_add(wide_abs(position[0]), wide_abs(position[1])), wide_abs(position[2]));
        wide_mask stays = wide_both(alive, wide_less(reach, wide_splat(TP_HUGE)));
        living |= wide_bits(alive) << lane;
        staying |= wide_bits(stays) << lane;
        for (size_t c = 0; c < 3; c++)
        {
            wide counted = wide_or_nan(stays, position[c]);
            survey->min[c] = wide_min(counted, survey->min[c]);
            survey->max[c] = wide_max(counted, survey->max[c]);
        }
        for (size_t c = 0; size && c < 2; c++)
        {
            wide side = wide_abs(wide_load(size + c * TEPHRA_LANES + lane));
            wide_mask counts = wide_both(stays, wide_less(side, wide_splat(TP_HUGE)));
            survey->largest = wide_max(wide_or_zero(counts, side), survey->largest);
        }
    }
    survey->strayed |= living & ~staying;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): no block is empty
    return ~staying & UINT64_MAX >> (TEPHRA_LANES - count);
}

static TP_ALWAYS_INLINE void survey_lifetimes(const tephra_block *block, size_t count,
                                              wide_survey *survey)
{
    for (size_t lane = 0; lane < count; lane += WIDTH)
    {
        wide lifetime = wide_load(block->lifetime + lane);
        wide_mask immortal = wide_less(wide_abs(lifetime), wide_splat(FLT_MIN));
        lifetime = wide_add(lifetime, wide_or_zero(immortal, wide_splat(INFINITY)));
        wide_mask used = wide_less(wide_lane_numbers(), wide_splat((float)(count - lane)));
        survey->longest_life = wide_max(wide_or_zero(used, lifetime), survey->longest_life);
    }
}

static void report_survey(const wide_survey *found, tp_survey *survey)
{
    tp_box extent;
    for (size_t c = 0; c < 3; c++)
    {
        extent.min[c] = wide_least(found->min[c]);
        extent.max[c] = wide_greatest(found->max[c]);
    }
    tp_box_merge(&survey->extent, &extent);
    float largest = wide_greatest(found->largest);
    survey->largest = TP_MAX(survey->largest, largest);
    float longest_life = wide_greatest(found->longest_life);
    survey->longest_life = TP_MAX(survey->longest_life, longest_life);
    survey->strayed |= found->strayed != 0;
}

void KERNEL(advance)(const tp_emitter *emitter, uint32_t first_block, uint32_t end_block, float dt,
                     tp_stage stage, tp_survey *survey)
{
    alignas(TP_CACHE_LINE) float steps[TEPHRA_LANES];
    fill(steps, dt, TEPHRA_LANES);
    wide far = wide_splat(INFINITY), near = wide_splat(-INFINITY);
    wide_survey found = {{far, far, far}, {near, near, near}, wide_splat(0), wide_splat(0), 0};
    uint64_t *marks = tp_dead(emitter);
    uint32_t deaths = 0;
    collision contacts;
    contacts.begun = contacts.level = false;

    for (uint32_t index = first_block; index < end_block; index++)
    {
        tephra_block *block = tp_lanes(emitter, index * TEPHRA_LANES);
        uint32_t count = TP_MIN(emitter->count - index * TEPHRA_LANES, (uint32_t)TEPHRA_LANES);
        // Running the spare lanes too is faster than a count that the compiler cannot unroll. A
        // birth overwrites whatever that leaves in them.
        size_t ahead = index + 1 < end_block ? emitter->def->block_size : 0;
        if (!(stage.parts & TP_NEWBORN) && count > FEW_LANES)
            advance_lanes(emitter, block, TEPHRA_LANES, count, steps, stage, ahead, &contacts);
        else if (!(stage.parts & TP_NEWBORN))
            KERNEL(advance_lanes)(emitter, block, count, steps, stage);
        if (!(stage.parts & TP_SURVEY))
            continue;

        const float *size = emitter->def->storage == TP_STORE_ALL ? (const float *)block->size
                            : stage.parts & TP_NEWBORN            ? (const float *)block->base_size
                                                                  : NULL;
        uint64_t dead = count == TEPHRA_LANES ? survey_block(block, TEPHRA_LANES, size, &found)
                                              : survey_block(block, count, size, &found);
        if (emitter->def->storage == TP_STORE_ALL)
            survey_lifetimes(block, count, &found);
        marks[index] = dead;
        deaths += tp_count_bits(dead);
    }
    if (stage.parts & TP_SURVEY)
    {
        report_survey(&found, survey);
        survey->deaths += deaths;
    }
}
