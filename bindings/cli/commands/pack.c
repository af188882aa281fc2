// tephra pack. The zip is made and tried in memory, and only a good one replaces the output.
#include "commands.h"
#include "common/saving.h"
#include "common/system.h"
#include "contents.h"
#include "stage/stage.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

// libzip takes a time through the local calendar and back, so it is one that every zone has.
enum
{
    FIXED_DATE = (2000 - 1980) << 9 | 1 << 5 | 1,
    FIXED_TIME = 12 << 11,
    BEST_COMPRESSION = 9,
};

static const zip_uint32_t plain_file_mode = 0100644U << 16;

typedef struct output
{
    const char *path;
    char *bytes;
    size_t size;
} output;

static bool add_entry(zip_t *zip, const tp_content *file, tp_reason *reason)
{
    char *bytes = file->size > 0 ? malloc(file->size) : NULL; // libzip frees no empty buffer
    if (file->size > 0 &&
        (!bytes || !tephra_system_files()->read(NULL, file->path, bytes, file->size)))
    {
        free(bytes);
        return tp_because(reason, "%s: cannot be read", file->path);
    }
    zip_source_t *source = zip_source_buffer(zip, bytes, file->size, true);
    if (!source)
        free(bytes);
    zip_int64_t added = source ? zip_file_add(zip, file->name, source, ZIP_FL_ENC_UTF_8) : -1;
    if (source && added < 0)
        zip_source_free(source);
    zip_uint64_t index = (zip_uint64_t)added;
    return (added >= 0 && zip_file_set_dostime(zip, index, FIXED_TIME, FIXED_DATE, 0) == 0 &&
            zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, plain_file_mode) == 0 &&
            zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, BEST_COMPRESSION) == 0) ||
           tp_because(reason, "%s: %s", file->path, zip_strerror(zip));
}

static bool write_entries(zip_source_t *memory, const tp_contents *contents, tp_reason *reason)
{
    zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    if (!zip)
        return tp_because(reason, "out of memory");
    zip_source_keep(memory);
    bool added = true;
    for (size_t i = 0; added && i < contents->count; i++)
        added = add_entry(zip, &contents->files[i], reason);
    if (added && zip_close(zip) == 0)
        return true;
    if (added)
        tp_because(reason, "cannot make the zip: %s", zip_strerror(zip));
    zip_discard(zip);
    return false;
}

static bool take_bytes(zip_source_t *memory, output *zip, tp_reason *reason)
{
    zip_stat_t status;
    if (zip_source_stat(memory, &status) != 0 || zip_source_open(memory) != 0)
        return tp_because(reason, "out of memory");
    zip->size = (size_t)status.size;
    zip->bytes = malloc(zip->size + 1);
    bool taken =
        zip->bytes && zip_source_read(memory, zip->bytes, zip->size) == (zip_int64_t)zip->size;
    zip_source_close(memory);
    return taken || tp_because(reason, "out of memory");
}

static bool make_zip(const tp_contents *contents, output *zip, tp_reason *reason)
{
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, false, NULL);
    if (!memory)
        return tp_because(reason, "out of memory");
    bool made = write_entries(memory, contents, reason) && take_bytes(memory, zip, reason);
    zip_source_free(memory);
    return made;
}

static bool stat_as_if_saved(void *user, const char *path, tephra_file_info *info)
{
    const output *zip = user;
    if (strcmp(path, zip->path) != 0)
        return tephra_system_files()->stat(NULL, path, info);
    *info = (tephra_file_info){.size = zip->size};
    return true;
}

static bool read_as_if_saved(void *user, const char *path, void *buffer, size_t size)
{
    const output *zip = user;
    if (strcmp(path, zip->path) != 0)
        return tephra_system_files()->read(NULL, path, buffer, size);
    memcpy(buffer, zip->bytes, size);
    return true;
}

// Catches a pack that needs a file which was left out.
static bool try_zip(output *zip, const tp_options *options, tp_reason *reason)
{
    tephra_files files = *tephra_system_files();
    files.user = zip;
    files.stat = stat_as_if_saved;
    files.read = read_as_if_saved;
    tephra_world_desc desc = tephra_world_desc_default();
    desc.files = &files;
    tephra_world *world = tephra_world_create(&desc);
    tp_reason fault = {"out of memory"};
    bool mounted = world && tp_stage_mount(world, options, &zip->path, 1, &fault);
    tephra_world_destroy(world);
    return mounted ||
           tp_because(reason,
                      "the zip would not load, as hidden, backup and temporary files are left "
                      "out of it:\n%s",
                      fault.text);
}

static bool is_zip_name(const char *path)
{
    const char *dot = path && strlen(path) < TP_PATH_SIZE ? strrchr(path, '.') : NULL;
    return dot && strlen(dot) == 4 && strchr("zZ", dot[1]) && strchr("iI", dot[2]) &&
           strchr("pP", dot[3]);
}

tp_status tp_command_pack(const tp_options *options)
{
    const char *folder = options->operands[0];
    if (!is_zip_name(options->out))
    {
        tp_complain("pack needs --out and a path that ends in .zip");
        return TP_WRONG_USAGE;
    }
    tephra_file_info info;
    if (!tephra_system_files()->stat(NULL, folder, &info) || !info.is_folder)
    {
        tp_complain("%s: no such folder", folder);
        return TP_FAILED;
    }
    if (tp_command_check(options) != TP_DONE)
    {
        tp_complain("%s was not written", options->out);
        return TP_FAILED;
    }

    tp_contents contents;
    tp_reason reason;
    output zip = {.path = options->out};
    bool done = tp_contents_gather(&contents, folder, &reason) &&
                make_zip(&contents, &zip, &reason) && try_zip(&zip, options, &reason) &&
                tp_save(zip.path, zip.bytes, zip.size, &reason);
    if (done)
        printf("Wrote %s: %lu files, %lu bytes\n", zip.path, (unsigned long)contents.count,
               (unsigned long)zip.size);
    else
        tp_complain("%s", reason.text);
    free(zip.bytes);
    tp_contents_destroy(&contents);
    return done ? TP_DONE : TP_FAILED;
}
