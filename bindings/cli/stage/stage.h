// A world set up from the command line, with one effect playing at the origin, with objects of
// one kind standing there, or with a scene.
#ifndef TEPHRA_CLI_STAGE_H
#define TEPHRA_CLI_STAGE_H

#include "common/system.h"
#include "params.h"
#include "props.h"
#include "tour.h"

#define TP_STEP (1.0 / 60)

enum
{
    TP_NAME_SIZE = 2 * TEPHRA_MAX_NAME + 2, ///< Of "pack:name".
};

typedef enum tp_subject
{
    TP_SUBJECT_EFFECT,
    TP_SUBJECT_OBJECTS,
    TP_SUBJECT_SCENE,
} tp_subject;

typedef struct tp_stage
{
    const tp_options *options;
    tephra_world *world;
    char path[TP_PATH_SIZE]; ///< Of the pack that the command line is about.
    char name[TP_NAME_SIZE]; ///< Empty while there is nothing to show.
    tp_subject subject;
    tephra_effect effect;
    tp_params params;
    tp_props props;
    tp_tour tour;
    double time; ///< Since the effect was played.
    tp_movement movement;
    double radius;      ///< Of a circle.
    double time_moving; ///< Seconds along the movement.
    size_t cues_done;   ///< See tape.h.
} tp_stage;

/// Creates a world, for the seed and threads that were asked for. It does not watch files.
/// Returns null on failure.
tephra_world *tp_stage_create_world(const tp_options *options, tephra_logger logger,
                                    tp_reason *reason);

/// Mounts `paths`, then each --pack.
bool tp_stage_mount(tephra_world *world, const tp_options *options, const char *const *paths,
                    uint32_t count, tp_reason *reason);

/// TARGET if it is a name, and null if it is a path or absent.
const char *tp_stage_named_target(const tp_options *options);

/// Mounts what TARGET means in a new world, and plays nothing. After a failure there is nothing to
/// close.
bool tp_stage_load(tp_stage *stage, const tp_options *options, tephra_logger logger,
                   tp_reason *reason);

/// Loads TARGET into a new world and plays `effect`, or if that is null the effect that the command
/// line means. After a failure there is nothing to close.
bool tp_stage_open(tp_stage *stage, const tp_options *options, const char *effect,
                   tephra_logger logger, tp_reason *reason);

/// As tp_stage_open(), but the world watches its files, and a pack that is there but broken is no
/// failure: the stage may then have no effect, and the world's pack errors say why. Null
/// `params` are the command line's.
bool tp_stage_open_live(tp_stage *stage, const tp_options *options, const char *effect,
                        const tp_params *params, tephra_logger logger, tp_reason *reason);

/// Plays another effect if the stage has none or its own has gone. Returns whether
/// it did.
bool tp_stage_recast(tp_stage *stage);

void tp_stage_close(tp_stage *stage);

/// The effect's name, or the path while there is none.
const char *tp_stage_title(const tp_stage *stage);

/// Plays the effect or places the objects once more.
bool tp_stage_play(tp_stage *stage, tp_reason *reason);

/// What --damage fires at the start: at each object, or at the middle of a scene's first view.
/// Returns false past the last.
bool tp_stage_opening_shot(const tp_stage *stage, uint32_t index, tp_shot *shot);

/// For the effect that is playing, and for each later play.
void tp_stage_set_param(tp_stage *stage, tp_param param);

/// For levels of detail, and as a scene's source.
void tp_stage_set_camera(tp_stage *stage, const tephra_camera *camera);

void tp_stage_step(tp_stage *stage, double dt);

/// Steps as a game at 60 frames a second would.
void tp_stage_advance(tp_stage *stage, double seconds);

/// Whether every effect has finished and every object is gone. A scene is never over.
bool tp_stage_is_over(const tp_stage *stage);

/// The names in the pack of what is showing: its effects, its destructibles, then its scenes. Null
/// past the last.
const char *tp_stage_sibling(const tp_stage *stage, uint32_t index);

#endif
