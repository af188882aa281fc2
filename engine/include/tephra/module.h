// Particle memory, and modules written by the host. Script modules are built on the same types.
#ifndef TEPHRA_MODULE_H
#define TEPHRA_MODULE_H

#include <tephra/base.h>

enum
{
    TEPHRA_LANES = 64,        ///< Particles in a block.
    TEPHRA_BASE_COLUMNS = 33, ///< Columns in tephra_block.
    TEPHRA_MAX_NAME = 63,     ///< Bytes in a label, or a field's, parameter's or event's name.
    TEPHRA_MAX_PAYLOAD = 256, ///< Bytes that one module may declare for each particle.
    TEPHRA_MAX_PARAMS = 32,   ///< Parameters of one effect or one module.
};

/// The base particle: a column of TEPHRA_LANES four-byte values for each field. The payload columns
/// of the emitter's modules follow it, so column `c` of a block starts at byte c * 4 *
/// TEPHRA_LANES.
typedef struct tephra_block
{
    float life[TEPHRA_LANES];     ///< 0 at birth. Write 1 or more to kill.
    float lifetime[TEPHRA_LANES]; ///< Seconds; 0 never dies.
    float position[3][TEPHRA_LANES];
    float old_position[3][TEPHRA_LANES]; ///< Before the latest move.
    float rotation[TEPHRA_LANES];        ///< Anticlockwise as the camera sees it.
    float base_rotation_rate[TEPHRA_LANES];
    float base_velocity[3][TEPHRA_LANES];
    float base_size[3][TEPHRA_LANES];
    float base_color[4][TEPHRA_LANES];
    uint32_t id[TEPHRA_LANES]; ///< Counts an emitter's births from 0, and wraps. Read only.
    uint32_t frozen[TEPHRA_LANES];
    // The current values start each step as copies of the base values.
    float rotation_rate[TEPHRA_LANES];
    float velocity[3][TEPHRA_LANES];
    float size[3][TEPHRA_LANES];
    float color[4][TEPHRA_LANES];
} tephra_block;

/// The type of a parameter or a payload field.
typedef enum tephra_type
{
    TEPHRA_TYPE_FLOAT,
    TEPHRA_TYPE_VEC2,
    TEPHRA_TYPE_VEC3,
    TEPHRA_TYPE_VEC4,
    TEPHRA_TYPE_COLOR,  ///< Parameters only. A range is drawn once for all four components.
    TEPHRA_TYPE_BOOL,   ///< Parameters only. 0 or 1.
    TEPHRA_TYPE_POINT,  ///< Effect parameters only. A world position, which a vec3 setting accepts.
    TEPHRA_TYPE_INT32,  ///< Payloads only.
    TEPHRA_TYPE_UINT32, ///< Payloads only.
} tephra_type;

/// 1 to 4.
TEPHRA_API uint32_t tephra_type_components(tephra_type type);

/// The type as a payload declaration or a message spells it.
TEPHRA_API const char *tephra_type_name(tephra_type type);

typedef struct tephra_param
{
    const char *name;
    tephra_type type;
    double value[4]; ///< The default.
} tephra_param;

/// Where the emitter was when each particle of a batch was born.
typedef struct tephra_birth_poses
{
    float position[3][TEPHRA_LANES]; ///< Relative to the batch's origin.
    float rotation[4][TEPHRA_LANES];
} tephra_birth_poses;

/// The particles of one callback. Particle `i` is lane i % TEPHRA_LANES of the block that starts
/// i / TEPHRA_LANES * block_size bytes after `blocks`. Lanes past `count` belong to others.
///
/// Everything is in the emitter's space: the world, or for a local emitter the effect's own frame.
/// A batch holds particles that an update must skip: dead ones (`life` not below 1), and frozen
/// ones unless the module is meant for them.
typedef struct tephra_batch
{
    tephra_block *blocks;
    uint32_t count;
    uint32_t block_size;
    uint32_t payload_column; ///< The first column of this module's payload.
    uint32_t random_key;     ///< For tephra_random(). In `update` it changes with each step.
    double dt;
    double time; ///< The emitter's clock at the end of the step.
    /// Null, except for particles born in this step, which come at most TEPHRA_LANES at a time:
    /// then the seconds since each birth (above 0), which an update uses in place of `dt`.
    const float *ages;
    const tephra_birth_poses *poses; ///< Null in `update`.
    /// Four numbers for each of the module's parameters. One that is set to a range has a value for
    /// each particle instead, in the column that tephra_module_info gives.
    const double *params;
    tephra_position origin; ///< What the positions in the blocks are relative to.
    tephra_position emitter_position;
    tephra_quat emitter_rotation;
    tephra_vec3 emitter_velocity;
    /// What to multiply a length or a speed by, for it to follow the effect's scale: 1 for a local
    /// emitter. A particle's size is scaled when it is drawn, so it needs none.
    float emitter_scale;
    /// Raises an event at particle `index`. A name past TEPHRA_MAX_NAME is cut.
    void (*emit)(const struct tephra_batch *batch, uint32_t index, const char *name);
    void *internal;
} tephra_batch;

/// Runs on the thread that called the world, and must not call the world. It returns null, or a
/// message that stays valid until the callback's next call. After a message the emitter spawns no
/// more and skips this module; the world reports it once for the definition.
typedef const char *tephra_module_callback(void *user, const tephra_batch *batch);

typedef struct tephra_module_type
{
    uint32_t size;
    uint32_t param_count;
    const tephra_param *params;
    /// Fields in C syntax, such as "float phase; vec3 home;". The types are float, int32_t,
    /// uint32_t, vec2, vec3 and vec4. Each starts at zero.
    const char *payload;
    tephra_module_callback *spawn;  ///< Reads and writes base values; current ones follow later.
    tephra_module_callback *update; ///< Either callback may be null.
} tephra_module_type;

TEPHRA_API void tephra_module_type_init(tephra_module_type *type, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_module_type)

/// A number in [0, 1) that depends only on its arguments. Count `draw` up for each particle.
TEPHRA_API float tephra_random(uint32_t key, uint32_t id, uint32_t draw);

/// Smooth noise from -1 to 1, with hills about a unit wide. It is as fine far from the origin.
TEPHRA_API double tephra_noise(double x, double y, double z, uint32_t seed);

#endif
