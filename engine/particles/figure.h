// An emitter that is drawn as a ribbon, or as trails, beams or meshes. What that needs of each
// particle is in columns after the modules', so it goes wherever the particle does.
#ifndef TEPHRA_PARTICLES_FIGURE_H
#define TEPHRA_PARTICLES_FIGURE_H

#include "particles/compiler.h"
#include "particles/kernels/kernels.h"
#include "particles/turns.h"

#include <tephra/figure.h>

enum
{
    TP_MOST_FIGURE_COLUMNS = 1 + 3 * (TEPHRA_MAX_TRAIL_SEGMENTS + 2),
    TP_ARC_SEGMENTS = 4096, ///< That a ribbon may add between its particles, in all.
};

typedef enum tp_figure_setting
{
    TP_FIGURE_COLOR,
    TP_FIGURE_INTENSITY,
    TP_FIGURE_SOFTNESS,
    TP_FIGURE_WIDTH,
    TP_FIGURE_TILE,
    TP_FIGURE_SCROLL,
    TP_FIGURE_TAPER,
    TP_FIGURE_FADE,
    TP_FIGURE_FROM,
    TP_FIGURE_TO,
    TP_FIGURE_JITTER,
    TP_FIGURE_FLICKER,
    TP_FIGURE_FORK_LENGTH,
    TP_FIGURE_FORK_ANGLE,
    TP_FIGURE_SETTINGS,
} tp_figure_setting;

typedef struct tp_figure
{
    tephra_figure_kind kind;
    uint32_t column;   // its first
    uint32_t segments; // of a trail or a beam, and otherwise 1
    uint32_t forks;    // of a beam
    double seconds;
    bool edged, attached, parts, lit;
    bool at_particle[2]; // a beam's head and tail
    int32_t orientation; // the column of that module's rotation, or -1
    tephra_blend blend;
    tp_texture *texture;  // may be null
    struct tp_mesh *mesh; // which it wants loaded, or null
    tp_value settings[TP_FIGURE_SETTINGS];
} tp_figure;

static inline uint32_t tp_fork_segments(const tp_figure *figure)
{
    return (figure->segments + 1) / 2;
}

/// For each particle.
static inline uint32_t tp_figure_segments(const tp_figure *figure)
{
    return figure->segments + figure->forks * tp_fork_segments(figure);
}

/// A ribbon's two edges at one moment, in the terms of its emitter's blocks.
typedef struct tp_blade
{
    tephra_vec3 edges[2]; // from where the effect is
    tephra_quat pose;     // the effect's
    tephra_quat rotation; // all that the blade has turned, with no jump in its sign
} tp_blade;

/// What a playing emitter keeps for its figure. It starts zeroed.
typedef struct tp_figure_state
{
    double clock;    // which a restart does not set back
    double odometer; // metres that the effect has carried a ribbon
    uint32_t runs;   // of spawning
    uint32_t breaks; // the effect's, at the latest slice
    bool flowing;
    // The latest slice, for the births in it.
    tp_blade before, after;
    tephra_vec3 way;
    float dt;
} tp_figure_state;

/// Comes after the emitter's modules. It does nothing if the descriptor has no figure.
bool tp_compile_figure(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                       tp_emitter_def *emitter);
/// The emitter may be compiled only in part.
void tp_release_figure(const tp_definition *definition, const tp_emitter_def *emitter);
/// The most that one emitter's figure can add to a draw list, or 0 if it has none.
size_t tp_figure_draw_bytes(const tp_emitter_def *emitter);

// The rest is only for an emitter that has a figure.

/// Comes between a slice's update and its births.
void tp_figure_advance(tp_emitter *emitter, const tp_slice *slice);
/// Comes once the births have reached the end of their slice. Any thread may call it.
void tp_figure_begin(const tp_emitter *emitter, tephra_block *lanes, const tp_birth *birth);
/// The anchor has moved by `offset`.
void tp_figure_reanchor(tp_emitter *emitter, const float offset[3]);
/// Takes over the state of an emitter of an earlier definition, which has a figure too.
void tp_figure_carry_over(tp_emitter *emitter, const tp_emitter *old);
/// Fills the figure's columns of a block whose other columns have just come from `old`'s.
void tp_figure_adopt(const tp_emitter *emitter, tephra_block *block, const tp_emitter *old,
                     const tephra_block *from, uint32_t count);

/// The settings as they are now. `from` and `to` are in the terms of the emitter's blocks.
typedef struct tp_figure_settings
{
    tp_uniform values[TP_FIGURE_SETTINGS];
    const tp_emitter *emitter;
} tp_figure_settings;

void tp_figure_resolve(const tp_emitter *emitter, tp_figure_settings *settings);
/// What the particle with that id draws from a setting.
void tp_figure_draw(const tp_figure_settings *settings, tp_figure_setting setting, uint32_t id,
                    float value[4]);

static inline float tp_figure_number(const tp_figure_settings *settings, tp_figure_setting setting,
                                     uint32_t id)
{
    float value[4];
    tp_figure_draw(settings, setting, id, value);
    return value[0];
}

/// `from` or `to`, from where the effect is `remaining` seconds before the end of the step, in the
/// terms of the emitter's blocks. `end` picks the end of a range.
tephra_vec3 tp_figure_offset(const tp_emitter *emitter, tp_figure_setting setting, int end,
                             double remaining);

/// How far a mesh of size 1 can reach from its particle, or 0 until it has loaded.
float tp_figure_mesh_reach(const tp_figure *figure);

/// Widens `box`, in the terms of the blocks, and `margin`, in the world, to hold the figure.
void tp_figure_widen(const tp_emitter *emitter, const tp_kernels *kernels, tp_box *box,
                     float *margin);

/// Three columns as a vector.
static inline tephra_vec3 tp_vector_in(const void *columns)
{
    const float *x = columns, *y = x + TEPHRA_LANES, *z = y + TEPHRA_LANES;
    return (tephra_vec3){*x, *y, *z};
}

static inline void tp_put_vector(void *columns, tephra_vec3 v)
{
    float *x = columns, *y = x + TEPHRA_LANES, *z = y + TEPHRA_LANES;
    *x = v.x;
    *y = v.y;
    *z = v.z;
}

static inline tephra_quat tp_quat_in(const void *columns)
{
    tephra_vec3 v = tp_vector_in(columns);
    return (tephra_quat){v.x, v.y, v.z, ((const float *)columns)[(size_t)3 * TEPHRA_LANES]};
}

static inline void tp_put_quat(void *columns, tephra_quat q)
{
    tp_put_vector(columns, (tephra_vec3){q.x, q.y, q.z});
    ((float *)columns)[(size_t)3 * TEPHRA_LANES] = q.w;
}

#endif
