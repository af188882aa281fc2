// tephra fracture
#include "commands.h"
#include "common/saving.h"
#include "common/system.h"
#include "glb.h"
#include "stage/stage.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_glb_name(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; dot && i < sizeof ".glb"; i++)
        if (tolower((unsigned char)dot[i]) != ".glb"[i])
            return false;
    return dot != NULL;
}

static bool is_same_file(const char *a, const char *b)
{
    char first[TP_PATH_SIZE], second[TP_PATH_SIZE];
    return tp_system_full_path(a, first) && tp_system_full_path(b, second) &&
           strcmp(first, second) == 0;
}

// Errors are printed where a call returns them, so they must not be printed here too.
static void print_warning(void *user, tephra_log_level level, const char *message)
{
    if (level != TEPHRA_LOG_ERROR)
        tp_print_message(user, level, message);
}

static const tephra_mesh_data *cut(tephra_world *world, const tp_options *options)
{
    tephra_mesh_desc file = tephra_mesh_desc_default();
    file.path = options->operands[0];
    tephra_fracture_desc desc = tephra_fracture_desc_default();
    desc.pieces = options->given & TP_FLAG_PIECES ? options->pieces : desc.pieces;
    desc.seed = options->given & TP_FLAG_SEED ? options->seed : desc.seed;
    tephra_mesh mesh = tephra_mesh_open(world, &file);
    if (mesh.generation != 0)
        mesh = tephra_mesh_fracture(world, mesh, &desc);
    return mesh.generation != 0 ? tephra_mesh_read(world, mesh) : NULL;
}

static bool cut_and_save(tephra_world *world, const tp_options *options, tp_reason *reason)
{
    const tephra_mesh_data *pieces = cut(world, options);
    if (!pieces)
        return tp_because(reason, "%s", tephra_world_last_error(world));
    size_t size;
    uint8_t *bytes = tp_glb_encode(world, pieces, &size, reason);
    bool done = bytes && tp_save(options->out, bytes, size, reason);
    free(bytes);
    if (done)
        printf("Wrote %s: %u piece%s, %u triangles\n", options->out, pieces->part_count,
               pieces->part_count == 1 ? "" : "s", pieces->index_count / 3);
    return done;
}

tp_status tp_command_fracture(const tp_options *options)
{
    if (!is_glb_name(options->out))
    {
        tp_complain("fracture needs --out and a path that ends in .glb");
        return TP_WRONG_USAGE;
    }
    if (is_same_file(options->operands[0], options->out))
    {
        tp_complain("--out would overwrite the mesh that is to be cut: %s", options->out);
        return TP_WRONG_USAGE;
    }
    tp_reason reason;
    tephra_world *world =
        tp_stage_create_world(options, (tephra_logger){print_warning, NULL}, &reason);
    bool done = world && cut_and_save(world, options, &reason);
    if (!done)
        tp_print_message(NULL, TEPHRA_LOG_ERROR, reason.text);
    tephra_world_destroy(world);
    return done ? TP_DONE : TP_FAILED;
}
