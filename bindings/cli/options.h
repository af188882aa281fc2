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

typedef enum tp_flag
{
    TP_FLAG_PACK = 1 << 0,
    TP_FLAG_TRUSTED = 1 << 1,
    TP_FLAG_EFFECT = 1 << 2,
    TP_FLAG_PARAM = 1 << 3,
    TP_FLAG_SEED = 1 << 4,
    TP_FLAG_THREADS = 1 << 5,
    TP_FLAG_CAMERA = 1 << 6,
    TP_FLAG_SIZE = 1 << 7,
    TP_FLAG_BACKGROUND = 1 << 8,
    TP_FLAG_TIME = 1 << 9,
    TP_FLAG_OUT = 1 << 10,
    TP_FLAG_LAYOUT = 1 << 11,
    TP_FLAG_BACKEND = 1 << 12,
    TP_FLAG_HELP = 1 << 13,
    TP_FLAG_DAMAGE = 1 << 14,
    TP_FLAG_COUNT = 1 << 15,
    TP_FLAG_PIECES = 1 << 16,
    TP_FLAG_MAP = 1 << 17,
    TP_FLAG_LAYER = 1 << 18,
    TP_FLAG_SERVE = 1 << 19,
    TP_FLAG_BIND = 1 << 20,
    TP_FLAG_DEDICATED = 1 << 21,
    TP_FLAG_CONNECT = 1 << 22,
    TP_FLAG_TIMEOUT = 1 << 23,
    TP_FLAG_GROUND = 1 << 24,
    TP_FLAG_BLOOM = 1 << 25,
    TP_FLAG_EXPOSURE = 1 << 26,
    TP_FLAG_MOVE = 1 << 27,
    TP_FLAG_SHEET = 1 << 28,
    TP_FLAG_FRAMES = 1 << 29, ///< Also set by --from.
    TP_FLAG_TRANSPARENT = 1 << 30,
} tp_flag;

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
    unsigned given; ///< tp_flag bits. The value of a flag that was not given is zero.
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
    unsigned flags;
    uint32_t min_operands, max_operands;
    bool passes_on; ///< What follows the first operand belongs to it, flags included.
    tp_status (*run)(const tp_options *options);
} tp_command;

/// Reads the words after the command's name, which it may reorder and cut. On wrong usage it says
/// what is wrong and returns false.
bool tp_options_parse(tp_options *options, const tp_command *command, int count, char **words);

void tp_command_print_help(const tp_command *command);

#endif
