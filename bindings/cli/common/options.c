#include "options.h"

#include "messages.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const tp_state_names[] = {"unloaded", "loaded", "activated"};

static const double usual_timeout = 10;

// Returns how many finite numbers `text` lists with commas between, or 0 if it is anything else.
static uint32_t read_numbers(const char *text, double *numbers, uint32_t most)
{
    for (uint32_t count = 0; count < most;)
    {
        char *end = NULL;
        numbers[count] = strtod(text, &end);
        if (end == text || !isfinite(numbers[count++]))
            return 0;
        if (*end != ',')
            return *end == '\0' ? count : 0;
        text = end + 1;
    }
    return 0;
}

static bool read_within(const char *text, double least, double most, double *value)
{
    return read_numbers(text, value, 1) == 1 && *value >= least && *value <= most;
}

// Returns what follows the digits, or null.
static const char *read_whole(const char *text, uint64_t least, uint64_t most, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    bool valid = isdigit((unsigned char)text[0]) && errno == 0 && *value >= least && *value <= most;
    return valid ? end : NULL;
}

static bool read_color(const char *text, double *linear)
{
    text += text[0] == '#'; // a shell takes a bare # for a comment, so it is optional
    if (strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6)
        return false;
    unsigned long bits = strtoul(text, NULL, 16);
    for (int c = 0; c < 3; c++)
    {
        double value = (double)(bits >> (16 - 8 * c) & 255) / 255;
        linear[c] = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    }
    return true;
}

static bool read_pack(tp_options *options, const char *text)
{
    if (options->pack_count == TP_MAX_PACKS)
        return false;
    options->packs[options->pack_count++] = text;
    return text[0] != '\0';
}

static bool read_effect(tp_options *options, const char *text)
{
    options->effect = text;
    return text[0] != '\0';
}

static bool read_param(tp_options *options, const char *text)
{
    char *equals = strchr(text, '=');
    if (!equals || equals == text || options->param_count == TEPHRA_MAX_PARAMS)
        return false;
    const char *value = equals + 1;
    tephra_argument param = {.name = text};
    if (strcmp(value, "true") == 0 || strcmp(value, "false") == 0)
        param = (tephra_argument){text, 1, {value[0] == 't'}};
    else if (value[0] == '#')
        param.count = read_color(value, param.value) ? 3 : 0;
    else
        param.count = read_numbers(value, param.value, 4);
    if (param.count == 0)
        return false;
    *equals = '\0';
    options->params[options->param_count++] = param;
    return true;
}

static bool read_layer(tp_options *options, const char *text)
{
    char *equals = strrchr(text, '=');
    if (!equals || equals == text || options->layer_count == TEPHRA_MAX_LAYERS)
        return false;
    for (int state = 0; state <= TEPHRA_CELL_ACTIVATED; state++)
        if (strcmp(equals + 1, tp_state_names[state]) == 0)
        {
            *equals = '\0';
            options->layers[options->layer_count++] = (tephra_layer){text, state};
            return true;
        }
    return false;
}

static bool read_port(tp_options *options, const char *text)
{
    uint64_t port = 0;
    const char *rest = read_whole(text, 0, UINT16_MAX, &port);
    options->port = (uint16_t)port;
    return rest && *rest == '\0';
}

static bool read_host(tp_options *options, const char *text)
{
    options->host = text;
    return text[0] != '\0';
}

static bool read_server(tp_options *options, const char *text)
{
    char *colon = strchr(text, ':');
    if (!colon || colon == text || !read_port(options, colon + 1) || options->port == 0)
        return false;
    *colon = '\0';
    return read_host(options, text);
}

static bool read_timeout(tp_options *options, const char *text)
{
    return read_within(text, 0.1, 3600, &options->timeout);
}

static bool read_seed(tp_options *options, const char *text)
{
    const char *rest = read_whole(text, 0, UINT64_MAX, &options->seed);
    return rest && *rest == '\0';
}

static bool read_up_to(const char *text, uint32_t most, uint32_t *value)
{
    uint64_t whole = 0;
    const char *rest = read_whole(text, 1, most, &whole);
    *value = (uint32_t)whole;
    return rest && *rest == '\0';
}

static bool read_threads(tp_options *options, const char *text)
{
    return read_up_to(text, TEPHRA_MAX_THREADS, &options->threads);
}

static bool read_count(tp_options *options, const char *text)
{
    return read_up_to(text, TP_MAX_COUNT, &options->count);
}

static bool read_pieces(tp_options *options, const char *text)
{
    return read_up_to(text, TEPHRA_MAX_MESH_PARTS, &options->pieces);
}

static bool read_damage(tp_options *options, const char *text)
{
    return read_within(text, 0, TP_MAX_DAMAGE, &options->damage);
}

static bool read_map(tp_options *options, const char *text)
{
    options->map = text;
    return text[0] != '\0';
}

static bool read_camera(tp_options *options, const char *text)
{
    double n[6] = {0};
    uint32_t count = read_numbers(text, n, 6);
    options->camera = (tephra_camera){{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
    return (count == 3 || count == 6) && (n[0] != n[3] || n[1] != n[4] || n[2] != n[5]);
}

static bool read_size(tp_options *options, const char *text)
{
    uint64_t width = 0;
    uint64_t height = 0;
    text = read_whole(text, 1, TEPHRA_MAX_TEXTURE_SIDE, &width);
    if (!text || tolower((unsigned char)*text) != 'x')
        return false;
    text = read_whole(text + 1, 1, TEPHRA_MAX_TEXTURE_SIDE, &height);
    options->width = (uint32_t)width;
    options->height = (uint32_t)height;
    return text && *text == '\0';
}

static bool read_background(tp_options *options, const char *text)
{
    double color[3];
    if (!read_color(text, color))
        return false;
    options->background = (tephra_color){(float)color[0], (float)color[1], (float)color[2], 1};
    return true;
}

static bool read_ground(tp_options *options, const char *text)
{
    options->ground_height = 0;
    options->ground = strcmp(text, "none") == 0 ? TP_GROUND_NONE : TP_GROUND_AUTO;
    if (options->ground == TP_GROUND_NONE || strcmp(text, "auto") == 0)
        return true;
    options->ground = TP_GROUND_AT_HEIGHT;
    return read_numbers(text, &options->ground_height, 1) == 1;
}

static bool read_move(tp_options *options, const char *text)
{
    options->movement = strcmp(text, "swing") == 0 ? TP_SWING : TP_CIRCLE;
    return options->movement == TP_SWING || strcmp(text, "circle") == 0;
}

static bool read_bloom(tp_options *options, const char *text)
{
    return read_within(text, 0, TEPHRA_MAX_SCREENSHOT_BLOOM, &options->bloom);
}

static bool read_exposure(tp_options *options, const char *text)
{
    return read_within(text, -TEPHRA_MAX_SCREENSHOT_STOPS, TEPHRA_MAX_SCREENSHOT_STOPS,
                       &options->exposure);
}

static bool read_time(tp_options *options, const char *text)
{
    return read_numbers(text, &options->time, 1) == 1 && options->time >= 0;
}

static bool read_from(tp_options *options, const char *text)
{
    return read_within(text, 0, INFINITY, &options->from);
}

static bool read_frames(tp_options *options, const char *text)
{
    return read_up_to(text, TP_MAX_FRAMES, &options->frames);
}

static bool read_out(tp_options *options, const char *text)
{
    options->out = text;
    return text[0] != '\0';
}

static bool read_backend(tp_options *options, const char *text)
{
#ifdef _WIN32
    options->backend = TP_BACKEND_D3D11;
    if (strcmp(text, "d3d11") == 0)
        return true;
#endif
    options->backend = TP_BACKEND_GL;
    return strcmp(text, "gl") == 0;
}

typedef struct flag
{
    tp_flags bit;
    const char *name;
    const char *value; ///< Null for a switch.
    const char *help;
    bool (*read)(tp_options *options, const char *text);
    const char *wants;
} flag;

static const flag flags[] = {
    {TP_FLAG_PACK, "--pack", "PATH", "also load this pack or .lua file (repeatable)", read_pack,
     "a path, at most 256 times"},
    {TP_FLAG_TRUSTED, "--trusted", NULL, "trust the packs named: they may do anything", NULL, NULL},
    {TP_FLAG_EFFECT, "--effect", "NAME", "show this effect, destructible or scene of TARGET",
     read_effect, "a name"},
    {TP_FLAG_PARAM, "--param", "NAME=VALUE", "set a parameter of the effect (repeatable)",
     read_param, "a name and a value, such as rate=5, target=0,2,0, on=true or tint=#ff8030"},
    {TP_FLAG_MOVE, "--move", "circle|swing", "carry the effect round, or swing it like a sword",
     read_move, "circle or swing"},
    {TP_FLAG_COUNT, "--count", "N", "place this many of a destructible, in a grid", read_count,
     "a whole number from 1 to 1000"},
    {TP_FLAG_DAMAGE, "--damage", "AMOUNT", "hit each from the front, at the start and for a click",
     read_damage, "a number from 0"},
    {TP_FLAG_LAYER, "--layer", "NAME=STATE", "set a layer of the scene (repeatable)", read_layer,
     "a name and unloaded, loaded or activated, such as night=unloaded"},
    {TP_FLAG_SERVE, "--serve", "PORT", "share the destruction over UDP (0: any free port)",
     read_port, "a port from 0 to 65535"},
    {TP_FLAG_BIND, "--bind", "ADDRESS", "where to serve (default: 127.0.0.1; 0.0.0.0: everywhere)",
     read_host, "an IPv4 address of this machine"},
    {TP_FLAG_DEDICATED, "--dedicated", NULL, "serve with no window, fragments or particles", NULL,
     NULL},
    {TP_FLAG_CONNECT, "--connect", "HOST:PORT", "join a server", read_server,
     "a host and a port, such as localhost:4000"},
    {TP_FLAG_TIMEOUT, "--timeout", "SECONDS", "how long a peer may be silent (default: 10)",
     read_timeout, "a number of seconds from 0.1 to 3600"},
    {TP_FLAG_PIECES, "--pieces", "N", "how many cells to cut (default: 24)", read_pieces,
     "a whole number from 1 to 4096"},
    {TP_FLAG_MAP, "--map", "FILE.png", "also draw the cells into this picture", read_map, "a path"},
    {TP_FLAG_SEED, "--seed", "N", "the seed of all that is random", read_seed,
     "a whole number from 0"},
    {TP_FLAG_THREADS, "--threads", "N", "threads for a step (default: one for each processor)",
     read_threads, "a whole number from 1 to 64"},
    {TP_FLAG_CAMERA, "--camera", "X,Y,Z[,X,Y,Z]",
     "look from here, at the origin or at the second point", read_camera,
     "a position such as 0,2,6, or a position and a different target such as 0,2,6,0,1,0"},
    {TP_FLAG_SIZE, "--size", "WxH", "width and height in pixels", read_size,
     "a size such as 640x360, with sides from 1 to 8192"},
    {TP_FLAG_BACKGROUND, "--background", "RRGGBB", "the background's sRGB colour", read_background,
     "six hexadecimal digits, such as 203040"},
    {TP_FLAG_GROUND, "--ground", "Y|auto|none",
     "a lit ground with shadows (default: play auto, render none)", read_ground,
     "a height such as 0, auto or none"},
    {TP_FLAG_BLOOM, "--bloom", "AMOUNT", "the glow of what is brighter than 1 (default: 1)",
     read_bloom, "a number from 0 to 4"},
    {TP_FLAG_EXPOSURE, "--exposure", "STOPS", "multiply all light by 2 to this power",
     read_exposure, "a number from -16 to 16"},
    {TP_FLAG_TIME, "--time", "SECONDS", "when to take the picture (default: 2, less if it is over)",
     read_time, "a number of seconds from 0"},
    {TP_FLAG_FRAMES, "--frames", "N", "draw N moments up to --time, into numbered files",
     read_frames, "a whole number from 1 to 9999"},
    {TP_FLAG_SHEET, "--sheet", NULL, "put the moments (default: 6) in one picture, in a grid", NULL,
     NULL},
    {TP_FLAG_FROM, "--from", "SECONDS", "take the moments after this time (default: 0)", read_from,
     "a number of seconds from 0"},
    {TP_FLAG_TRANSPARENT, "--transparent", NULL, "keep alpha, and draw no background", NULL, NULL},
    {TP_FLAG_OUT, "--out", "FILE", "the file to write (a picture's default: tephra.png)", read_out,
     "a path"},
    {TP_FLAG_COSTS, "--costs", NULL, "show what each emitter and module costs, and print it", NULL,
     NULL},
    {TP_FLAG_LAYOUT, "--layout", NULL, "print each emitter's fields, offsets and stride", NULL,
     NULL},
    {TP_FLAG_BACKEND, "--backend", "d3d11|gl",
     "the graphics API (default: d3d11 on Windows, else gl)", read_backend,
     "gl, or on Windows d3d11"},
    {TP_FLAG_HELP, "--help", NULL, "print this help", NULL, NULL},
    {0},
};

static const flag *find_flag(const tp_command *command, const char *word)
{
    if (strcmp(word, "-h") == 0)
        word = "--help";
    size_t length = strcspn(word, "=");
    for (const flag *known = flags; known->name; known++)
        if (strlen(known->name) == length && strncmp(known->name, word, length) == 0)
            return (command->flags | TP_FLAG_HELP) & known->bit ? known : NULL;
    return NULL;
}

// Returns how many words the flag took, or 0 on wrong usage. `next` may be null.
static int read_flag(tp_options *options, const tp_command *command, const char *word,
                     const char *next)
{
    const flag *found = find_flag(command, word);
    const char *equals = strchr(word, '=');
    const char *value = equals ? equals + 1 : next;
    if (!found)
        tp_complain("%s has no option %s", command->name, word);
    else if (!found->read && equals)
        tp_complain("%s takes no value", found->name);
    else if (found->read && !value)
        tp_complain("%s needs %s", found->name, found->wants);
    else if (found->read && !found->read(options, value))
        tp_complain("%s needs %s, not \"%s\"", found->name, found->wants, value);
    else
    {
        options->given |= found->bit;
        return found->read && !equals ? 2 : 1;
    }
    return 0;
}

static bool check_operands(const tp_options *options, const tp_command *command)
{
    if (options->operand_count < command->min_operands)
        tp_complain("%s needs %s", command->name, command->operands);
    else if (options->operand_count > command->max_operands)
        tp_complain("%s takes only %s, and \"%s\" is one too many", command->name,
                    command->operands, options->operands[command->max_operands]);
    else
        return true;
    return false;
}

static bool check_network(tp_flags given)
{
    if (given & TP_FLAG_SERVE && given & TP_FLAG_CONNECT)
        tp_complain("--serve and --connect cannot go together");
    else if (given & (TP_FLAG_BIND | TP_FLAG_DEDICATED) && !(given & TP_FLAG_SERVE))
        tp_complain("%s needs --serve", given & TP_FLAG_BIND ? "--bind" : "--dedicated");
    else
        return true;
    return false;
}

static bool check_film(const tp_options *options)
{
    tp_flags given = options->given;
    bool has_ground = given & TP_FLAG_GROUND && options->ground != TP_GROUND_NONE;
    if (given & TP_FLAG_TRANSPARENT && (has_ground || given & TP_FLAG_BACKGROUND))
        tp_complain("--transparent and %s cannot go together",
                    has_ground ? "--ground" : "--background");
    else if (given & TP_FLAG_FROM && !(given & (TP_FLAG_SHEET | TP_FLAG_FRAMES)))
        tp_complain("--from needs --sheet or --frames");
    else if (given & TP_FLAG_TIME && options->from > options->time)
        tp_complain("--from cannot be later than --time");
    else
        return true;
    return false;
}

bool tp_options_parse(tp_options *options, const tp_command *command, int count, char **words)
{
    *options = (tp_options){.operands = (const char *const *)words, .timeout = usual_timeout};
    bool flags_ended = false;
    for (int i = 0, taken = 0; i < count; i += taken)
    {
        taken = 1;
        if (flags_ended || words[i][0] != '-')
        {
            words[options->operand_count++] = words[i];
            flags_ended |= command->passes_on;
        }
        else if (strcmp(words[i], "--") == 0)
            flags_ended = true;
        else
            taken = read_flag(options, command, words[i], i + 1 < count ? words[i + 1] : NULL);
        if (taken == 0)
            return false;
    }
    return options->given & TP_FLAG_HELP || (check_operands(options, command) &&
                                             check_network(options->given) && check_film(options));
}

void tp_command_print_help(const tp_command *command)
{
    printf("Usage: tephra %s %s%s\n\n%s\n\nOptions:\n", command->name,
           command->flags ? "[OPTION...] " : "", command->operands, command->details);
    for (const flag *known = flags; known->name; known++)
        if ((command->flags | TP_FLAG_HELP) & known->bit)
            printf("  %s %-*s %s\n", known->name, 23 - (int)strlen(known->name),
                   known->value ? known->value : "", known->help);
}
