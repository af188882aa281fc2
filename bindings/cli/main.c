// The tephra command.
#include "commands/commands.h"
#include "common/messages.h"
#include "common/system.h"

#include <string.h>

#define TARGET_HELP                                                                                \
    "TARGET is a .lua file, a settings .xml, a pack, or the name (pack:name) of an effect, a\n"    \
    "destructible or a scene from a --pack or, with none, from the starter pack."

#define SHOWING_FLAGS                                                                              \
    (TP_FLAG_PACK | TP_FLAG_TRUSTED | TP_FLAG_EFFECT | TP_FLAG_PARAM | TP_FLAG_SEED |              \
     TP_FLAG_THREADS | TP_FLAG_CAMERA | TP_FLAG_SIZE | TP_FLAG_BACKGROUND | TP_FLAG_TIME |         \
     TP_FLAG_OUT | TP_FLAG_BACKEND | TP_FLAG_COUNT | TP_FLAG_DAMAGE | TP_FLAG_LAYER |              \
     TP_FLAG_GROUND | TP_FLAG_BLOOM | TP_FLAG_EXPOSURE | TP_FLAG_MOVE)
#define GAME_FLAGS (TP_FLAG_SIZE | TP_FLAG_TIME | TP_FLAG_OUT | TP_FLAG_BACKEND)
#define FILM_FLAGS (TP_FLAG_SHEET | TP_FLAG_FRAMES | TP_FLAG_FROM | TP_FLAG_TRANSPARENT)
#define NETWORK_FLAGS                                                                              \
    (TP_FLAG_SERVE | TP_FLAG_BIND | TP_FLAG_DEDICATED | TP_FLAG_CONNECT | TP_FLAG_TIMEOUT)

static const tp_command commands[] = {
    {
        .name = "play",
        .operands = "[TARGET]",
        .summary = "show effects, destructibles and scenes in a window",
        .details =
            "Shows an effect in a window, which lists its keys. Without TARGET it shows the\n"
            "starter pack. With no display it writes a picture instead, or as a server it is\n"
            "dedicated, and runs until interrupted or for --time.\n\n" TARGET_HELP,
        .flags = SHOWING_FLAGS | NETWORK_FLAGS | TP_FLAG_COSTS,
        .max_operands = 1,
        .run = tp_command_play,
    },
    {
        .name = "render",
        .operands = "TARGET",
        .summary = "draw an effect into a PNG file, with no display",
        .details = "Draws an effect into a PNG file, 640x360 on black by default, and frames it\n"
                   "unless --camera is given. It needs no display.\n\n" TARGET_HELP,
        .flags = SHOWING_FLAGS | FILM_FLAGS,
        .min_operands = 1,
        .max_operands = 1,
        .run = tp_command_render,
    },
    {
        .name = "run",
        .operands = "SCRIPT.lua [ARG...]",
        .summary = "run a game-side script",
        .details =
            "Runs a Lua script with require(\"tephra.host\") and the whole standard\n"
            "library. Everything after SCRIPT.lua goes to the script. One that calls\n"
            "require(\"tephra.player\").run is a game: it gets a window, or with no display\n"
            "it runs for --time and writes a picture.",
        .flags = GAME_FLAGS,
        .min_operands = 1,
        .max_operands = UINT32_MAX,
        .passes_on = true,
        .run = tp_command_run,
    },
    {
        .name = "demo",
        .operands = "",
        .summary = "play the demo game",
        .details = "Plays the demo game, which is `tephra run` on content/demo/main.lua. With no\n"
                   "display it writes a picture instead.",
        .flags = GAME_FLAGS,
        .run = tp_command_demo,
    },
    {
        .name = "check",
        .operands = "PATH...",
        .summary = "load and dry-run effects, and report their faults",
        .details = "Loads each .lua file or pack, dry-runs every effect, breaks every\n"
                   "destructible, partitions every scene, and prints errors and warnings as\n"
                   "file:line: message. Warnings alone do not fail the check.",
        .flags = TP_FLAG_PACK | TP_FLAG_TRUSTED | TP_FLAG_LAYOUT,
        .min_operands = 1,
        .max_operands = TP_MAX_PACKS,
        .run = tp_command_check,
    },
    {
        .name = "import",
        .operands = "FILE.xml",
        .summary = "print a particle settings file as Lua",
        .details = "Prints the Lua effect that does what an XML particle settings file does.\n"
                   "Save it beside the file, so that it finds the texture.",
        .min_operands = 1,
        .max_operands = 1,
        .run = tp_command_import,
    },
    {
        .name = "fracture",
        .operands = "MESH --out FILE.glb",
        .summary = "cut a mesh into fragments",
        .details = "Cuts a closed mesh (.glb, .gltf or .obj) into Voronoi cells, and writes them\n"
                   "with its materials and textures, and a material for the inside. The same seed\n"
                   "gives the same pieces.",
        .flags = TP_FLAG_PIECES | TP_FLAG_SEED | TP_FLAG_OUT,
        .min_operands = 1,
        .max_operands = 1,
        .run = tp_command_fracture,
    },
    {
        .name = "partition",
        .operands = "TARGET",
        .summary = "print which actor of a scene went to which cell",
        .details = "Prints a scene's containers, clusters and cells, and what was amiss in it.\n"
                   "TARGET is a .lua file or a pack, for its outermost scenes, or the name\n"
                   "(pack:name) of a scene from a --pack or, with none, from the starter pack.",
        .flags = TP_FLAG_PACK | TP_FLAG_TRUSTED | TP_FLAG_MAP,
        .min_operands = 1,
        .max_operands = 1,
        .run = tp_command_partition,
    },
    {
        .name = "new",
        .operands = "DIR",
        .summary = "start a pack, with completion for editors",
        .details = "Writes a pack with one effect into DIR, named after the folder, and sets up\n"
                   "completion for editors that use lua-language-server. It overwrites nothing.",
        .min_operands = 1,
        .max_operands = 1,
        .run = tp_command_new,
    },
    {
        .name = "pack",
        .operands = "DIR --out FILE.zip",
        .summary = "check a pack and zip it",
        .details =
            "Checks the pack in DIR as `tephra check` does, and writes it as a zip. The same\n"
            "files always give the same bytes. Hidden, backup and temporary files and other\n"
            "zips are left out. Name the packs that it depends on with --pack.",
        .flags = TP_FLAG_PACK | TP_FLAG_TRUSTED | TP_FLAG_OUT,
        .min_operands = 1,
        .max_operands = 1,
        .run = tp_command_pack,
    },
    {0},
};

static void print_help(FILE *stream)
{
    (void)fputs("Usage: tephra COMMAND [OPTION...]\n\n"
                "Previews and checks Tephra effects.\n\nCommands:\n",
                stream);
    for (const tp_command *command = commands; command->name; command++)
        (void)fprintf(stream, "  %-9s %-20s %s\n", command->name, command->operands,
                      command->summary);
    (void)fputs("\ntephra COMMAND --help lists a command's options, and tephra --version the "
                "version.\nExit status: 0 done, 1 the input is at fault, 2 wrong usage.\n",
                stream);
}

static tp_status run_command(const char *name, int count, char **words)
{
    const tp_command *command = commands;
    while (command->name && strcmp(command->name, name) != 0)
        command++;
    if (!command->name)
    {
        tp_complain("no such %s: %s\nTry: tephra --help", name[0] == '-' ? "option" : "command",
                    name);
        return TP_WRONG_USAGE;
    }
    tp_options options;
    if (!tp_options_parse(&options, command, count, words))
    {
        (void)fprintf(stderr, "Try: tephra %s --help\n", command->name);
        return TP_WRONG_USAGE;
    }
    if (!(options.given & TP_FLAG_HELP))
        return command->run(&options);
    tp_command_print_help(command);
    return TP_DONE;
}

static tp_status dispatch(int argc, char **argv)
{
    if (argc < 2)
    {
        print_help(stderr);
        return TP_WRONG_USAGE;
    }
    const char *first = argv[1];
    if (strcmp(first, "help") == 0 && argc > 2)
        return run_command(argv[2], 1, (char *[]){"--help"});
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        print_help(stdout);
    else if (strcmp(first, "--version") == 0)
        printf("tephra %s\n", tephra_version());
    else
        return run_command(first, argc - 2, argv + 2);
    return TP_DONE;
}

int main(int argc, char **argv)
{
    tp_system_start();
    tp_status status = dispatch(argc, argv);
    if (status == TP_DONE && (fflush(stdout) != 0 || ferror(stdout)))
    {
        tp_complain("cannot write to standard output");
        return TP_FAILED;
    }
    return (int)status;
}
