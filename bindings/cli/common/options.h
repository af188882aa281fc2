// The command line: its flags, their values and their help.
#ifndef TEPHRA_CLI_OPTIONS_H
#define TEPHRA_CLI_OPTIONS_H

#include <tephra/tephra.h>

#include <stdio.h>

typedef enum tp_status
{
    TP_DONE = 0,
    TP_FAILED = 1,
    TP_WRONG_USAGE = 2,
} tp_status;

/// A set of flags. They are macros because an enum has too few bits.
typedef uint64_t tp_flags;

#define TP_FLAG_PACK (UINT64_C(1) << 0)
#define TP_FLAG_TRUSTED (UINT64_C(1) << 1)
#define TP_FLAG_EFFECT (UINT64_C(1) << 2)
#define TP_FLAG_PARAM (UINT64_C(1) << 3)
#define TP_FLAG_SEED (UINT64_C(1) << 4)
#define TP_FLAG_THREADS (UINT64_C(1) << 5)
#define TP_FLAG_CAMERA (UINT64_C(1) << 6)
#define TP_FLAG_SIZE (UINT64_C(1) << 7)
#define TP_FLAG_BACKGROUND (UINT64_C(1) << 8)
#define TP_FLAG_TIME (UINT64_C(1) << 9)
#define TP_FLAG_OUT (UINT64_C(1) << 10)
#define TP_FLAG_LAYOUT (UINT64_C(1) << 11)
#define TP_FLAG_BACKEND (UINT64_C(1) << 12)
#define TP_FLAG_HELP (UINT64_C(1) << 13)
#define TP_FLAG_DAMAGE (UINT64_C(1) << 14)
#define TP_FLAG_COUNT (UINT64_C(1) << 15)
#define TP_FLAG_PIECES (UINT64_C(1) << 16)
#define TP_FLAG_MAP (UINT64_C(1) << 17)
#define TP_FLAG_LAYER (UINT64_C(1) << 18)
#define TP_FLAG_SERVE (UINT64_C(1) << 19)
#define TP_FLAG_BIND (UINT64_C(1) << 20)
#define TP_FLAG_DEDICATED (UINT64_C(1) << 21)
#define TP_FLAG_CONNECT (UINT64_C(1) << 22)
#define TP_FLAG_TIMEOUT (UINT64_C(1) << 23)
#define TP_FLAG_GROUND (UINT64_C(1) << 24)
#define TP_FLAG_BLOOM (UINT64_C(1) << 25)
#define TP_FLAG_EXPOSURE (UINT64_C(1) << 26)
#define TP_FLAG_MOVE (UINT64_C(1) << 27)
#define TP_FLAG_SHEET (UINT64_C(1) << 28)
#define TP_FLAG_FRAMES (UINT64_C(1) << 29)
#define TP_FLAG_TRANSPARENT (UINT64_C(1) << 30)
#define TP_FLAG_FROM (UINT64_C(1) << 31)
#define TP_FLAG_COSTS (UINT64_C(1) << 32)

enum
{
    TP_MAX_PACKS = 256,
    TP_MAX_COUNT = 1000,
    TP_MAX_FRAMES = 9999,
};

#define TP_MAX_DAMAGE 1e30

/// The names of tephra_cell_state's values.
extern const char *const tp_state_names[TEPHRA_CELL_ACTIVATED + 1];

/// The system's default comes first.
typedef enum tp_backend_choice
{
#ifdef _WIN32
    TP_BACKEND_D3D11,
#endif
    TP_BACKEND_GL,
} tp_backend_choice;

typedef enum tp_ground_choice
{
    TP_GROUND_AUTO,
    TP_GROUND_NONE,
    TP_GROUND_AT_HEIGHT,
} tp_ground_choice;

typedef enum tp_movement
{
    TP_STILL,
    TP_CIRCLE,
    TP_SWING,
} tp_movement;

/// Strings point into the command line.
typedef struct tp_options
{
    tp_flags given; ///< The value of a flag that was not given is zero.
    const char *const *operands;
    uint32_t operand_count;
    const char *packs[TP_MAX_PACKS];
    uint32_t pack_count;
    tephra_argument params[TEPHRA_MAX_PARAMS];
    uint32_t param_count;
    tephra_layer layers[TEPHRA_MAX_LAYERS];
    uint32_t layer_count;
    const char *effect;
    const char *host; ///< Of --bind or --connect.
    uint16_t port;
    double timeout; ///< This alone has its default when not given.
    const char *out, *map;
    uint64_t seed;
    uint32_t threads;
    uint32_t width, height;
    uint32_t count, pieces, frames;
    double from, time, damage;
    tephra_camera camera;
    tephra_color background;
    tp_movement movement;
    tp_ground_choice ground;
    double ground_height, bloom, exposure;
    tp_backend_choice backend;
} tp_options;

typedef struct tp_command
{
    const char *name;
    const char *operands; ///< As help shows them.
    const char *summary;
    const char *details;
    tp_flags flags;
    uint32_t min_operands, max_operands;
    bool passes_on; ///< What follows the first operand belongs to it, flags included.
    tp_status (*run)(const tp_options *options);
} tp_command;

/// Reads the words after the command's name, which it may reorder and cut. On wrong usage it says
/// what is wrong and returns false.
bool tp_options_parse(tp_options *options, const tp_command *command, int count, char **words);

void tp_command_print_help(const tp_command *command);

#endif
