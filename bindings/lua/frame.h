// The memory through which a batch reaches the views in scripts/tephra/fx. The FFI reads this file
// too, without its preprocessor lines. No script can reach either struct.
#ifndef TEPHRA_LUA_FRAME_H
#define TEPHRA_LUA_FRAME_H

#include <stdint.h>

enum
{
    TP_FRAME_PARTICLES = 1024,
    TP_FRAME_NEWBORN = 64,
};

/// All that a driver loop writes. At 16 bytes or less, the JIT takes its address for a constant.
typedef struct tp_cursor
{
    int32_t index; ///< Into the frame's `particles`.
    int32_t draw;  ///< Random numbers that this particle has had.
    int32_t stage; ///< The id of the running stage, or 0. Every other stage's views are closed.
    int32_t mask;  ///< `index & mask` indexes the frame's `dt`.
} tp_cursor;

/// Its numbers are doubles, which the JIT knows that no store to a column can change.
typedef struct tp_script_frame
{
    double time, random_key;
    double count; ///< Of the particles in a run of update_block.
    double origin[3];
    double emitter_position[3], emitter_rotation[4], emitter_velocity[3], emitter_scale;
    const double *params;
    const float *birth_position, *birth_rotation; ///< The columns of tephra_birth_poses.
    const void *batch;
    void (*emit)(const void *batch, const float *particle, const char *name);
    double dt[TP_FRAME_NEWBORN];
    uint8_t birth_lane[TP_FRAME_NEWBORN];
    /// The first column of each particle to visit. With the dead and frozen left out here, a
    /// driver is one loop without a branch, and so one trace.
    float *particles[TP_FRAME_PARTICLES];
} tp_script_frame;

#endif
