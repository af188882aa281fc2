#include "particles/orientation.h"

#include "particles/collision.h"
#include "particles/custom.h"
#include "particles/figure.h"

static const float WHOLE_TURN = 6.2831853F;
static const tephra_vec3 FORWARD = {0, 0, -1};

enum
{
    ANGLES,
    RANDOM,
    ALIGN,
    SPIN,
    TUMBLE,
};

static const tephra_param PARAMS[] = {
    [ANGLES] = {"angles", TEPHRA_TYPE_VEC3, {0}},  [RANDOM] = {"random", TEPHRA_TYPE_BOOL, {0}},
    [ALIGN] = {"align", TEPHRA_TYPE_BOOL, {0}},    [SPIN] = {"spin", TEPHRA_TYPE_VEC3, {0}},
    [TUMBLE] = {"tumble", TEPHRA_TYPE_FLOAT, {0}},
};

typedef struct own_lanes
{
    float rotation[4][TEPHRA_LANES]; // in the emitter's space
    float spin[3][TEPHRA_LANES];     // radians a second about the particle's own axes
} own_lanes;

/// One particle of a batch.
typedef struct particle
{
    const tp_module *module;
    const tephra_batch *batch;
    const tephra_block *lanes;
    own_lanes *own;
} particle;

static particle particle_at(const tp_module *module, const tephra_batch *batch, uint32_t index)
{
    char *block = (char *)batch->blocks + (size_t)(index / TEPHRA_LANES) * batch->block_size;
    const tephra_block *lanes = (tephra_block *)((float *)block + index % TEPHRA_LANES);
    return (particle){module, batch, lanes, (own_lanes *)tp_column(lanes, batch->payload_column)};
}

static float number(const particle *self, size_t param, uint32_t component)
{
    int32_t column = self->module->info.params[param].column;
    return column >= 0 ? *tp_column(self->lanes, (uint32_t)column + component)
                       : (float)self->batch->params[4 * param + component];
}

static tephra_vec3 vector(const particle *self, size_t param)
{
    return (tephra_vec3){number(self, param, 0), number(self, param, 1), number(self, param, 2)};
}

static float draw(const particle *self, uint32_t index)
{
    return tp_random(self->batch->random_key, *self->lanes->id, index);
}

// Shoemake's: every rotation is as likely.
static tephra_quat any_rotation(const particle *self)
{
    float a = sqrtf(1 - draw(self, 0)), b = sqrtf(draw(self, 0));
    float first = WHOLE_TURN * draw(self, 1), second = WHOLE_TURN * draw(self, 2);
    return (tephra_quat){a * sinf(first), a * cosf(first), b * sinf(second), b * cosf(second)};
}

static tephra_vec3 any_direction(const particle *self)
{
    float z = 2 * draw(self, 3) - 1, radius = sqrtf(1 - z * z), angle = WHOLE_TURN * draw(self, 4);
    return (tephra_vec3){radius * cosf(angle), radius * sinf(angle), z};
}

// Roll first and yaw last, as an object's.
static tephra_quat from_angles(tephra_vec3 angles)
{
    tephra_quat tilt = tp_quat_times(tp_quat_about((tephra_vec3){1, 0, 0}, angles.x),
                                     tp_quat_about((tephra_vec3){0, 0, 1}, angles.z));
    return tp_quat_times(tp_quat_about(TP_UP, angles.y), tilt);
}

static tephra_quat facing(tephra_quat rotation, tephra_vec3 velocity)
{
    return tp_quat_times(tp_quat_onto(tp_rotate(rotation, FORWARD), velocity), rotation);
}

static const char *spawn(void *module, const tephra_batch *batch)
{
    for (uint32_t index = 0; index < batch->count; index++)
    {
        particle self = particle_at(module, batch, index);
        bool aligns = number(&self, ALIGN, 0) != 0;
        tephra_quat rotation = number(&self, RANDOM, 0) != 0
                                   ? any_rotation(&self)
                                   : tp_quat_times(tp_quat_in(batch->poses->rotation[0] + index),
                                                   from_angles(vector(&self, ANGLES)));
        if (aligns)
            rotation = facing(rotation, tp_vector_in(self.lanes->base_velocity));
        tp_put_quat(self.own->rotation, rotation);
        tp_put_vector(self.own->spin,
                      tp_add_scaled(vector(&self, SPIN), aligns ? FORWARD : any_direction(&self),
                                    number(&self, TUMBLE, 0)));
    }
    return NULL;
}

static bool is_at_rest(const particle *self)
{
    const tp_emitter *emitter = ((const tp_caller *)self->batch->internal)->emitter;
    return *self->lanes->frozen ||
           (emitter->def->collision >= 0 && *tp_collision_of(emitter, self->lanes)->resting);
}

static const char *update(void *module, const tephra_batch *batch)
{
    for (uint32_t index = 0; index < batch->count; index++)
    {
        particle self = particle_at(module, batch, index);
        if (is_at_rest(&self))
            continue;
        tephra_vec3 spin = tp_vector_in(self.own->spin);
        float angle = tp_length(spin) * (batch->ages ? batch->ages[index] : (float)batch->dt);
        tephra_quat rotation = tp_quat_or_none(tp_quat_in(self.own->rotation));
        if (isfinite(angle))
            rotation = tp_quat_times(rotation, tp_quat_about(tp_direction(spin, TP_UP), angle));
        if (number(&self, ALIGN, 0) != 0)
            rotation = facing(rotation, tp_vector_in(self.lanes->velocity));
        tp_put_quat(self.own->rotation, rotation);
    }
    return NULL;
}

const tephra_builtin tp_orientation_builtin = {"orientation", TP_COUNT_OF(PARAMS), PARAMS};

bool tp_compile_orientation(const tp_compiler *compiler, tp_module *module)
{
    module->spawn = spawn;
    module->update = update;
    module->user = module;
    return tp_compile_payload(compiler, "vec4 rotation; vec3 spin;", &module->info);
}

int32_t tp_orientation_column(const tp_emitter_def *emitter)
{
    for (uint32_t i = emitter->info.module_count; i-- > 0;)
        if (emitter->modules[i].update == update)
            return (int32_t)emitter->modules[i].info.column;
    return -1;
}
