// tephra new
#include "commands.h"
#include "common/messages.h"
#include "common/system.h"
#include "template_files.h"

#include <errno.h>
#include <string.h>
#include <utf8proc.h>

enum
{
    LONGEST_NAME = 63,
};

typedef struct item
{
    const char *name;
    const char *text; ///< Null for a folder.
} item;

static bool is_slash(char c)
{
#ifdef _WIN32
    return c == '/' || c == '\\';
#else
    return c == '/';
#endif
}

// JSON's quote and backslash are among those refused, so a name needs no escaping.
static bool suits_a_name(utf8proc_int32_t code)
{
    return code >= 0xA0 || (code >= ' ' && code < 0x7F && !strchr(":\"\\/<>=?!", code));
}

// The folder's own name, with "_" for whatever a pack's name or a dependency on it cannot hold.
static void name_pack(const char *full_path, char name[LONGEST_NAME + 1])
{
    const char *end = full_path + strlen(full_path);
    while (end > full_path && is_slash(end[-1]))
        end--;
    const char *next = end;
    while (next > full_path && !is_slash(next[-1]))
        next--;
    next += strspn(next, " ");

    size_t length = 0;
    while (next < end)
    {
        utf8proc_int32_t code = 0;
        utf8proc_ssize_t read = utf8proc_iterate((const utf8proc_uint8_t *)next, end - next, &code);
        bool kept = read > 0 && suits_a_name(code);
        size_t size = kept ? (size_t)read : 1;
        if (length + size > LONGEST_NAME)
            break;
        memcpy(name + length, kept ? next : "_", size);
        length += size;
        next += read > 0 ? read : 1;
    }
    while (length > 0 && name[length - 1] == ' ')
        length--;
    name[length] = '\0';
    if (length == 0)
        memcpy(name, "pack", sizeof "pack");
}

static bool make_folders(const char *folder)
{
    char path[TP_PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/", folder);
    for (char *slash = path + 1; *slash; slash++)
    {
        if (!is_slash(*slash))
            continue;
        *slash = '\0';
        tp_system_make_folder(path); // Only the last one's failure matters.
        *slash = '/';
    }
    int cause = errno;
    tephra_file_info info;
    bool exists = tephra_system_files()->stat(NULL, folder, &info);
    if (!exists)
        tp_complain("cannot make the folder %s: %s", folder, strerror(cause));
    else if (!info.is_folder)
        tp_complain("%s already exists, and is not a folder", folder);
    return exists && info.is_folder;
}

static bool write_item(const char *path, const item *what)
{
    if (what->text ? tp_system_write_new(path, what->text, strlen(what->text))
                   : tp_system_make_folder(path))
        return true;
    if (errno == EEXIST)
        tp_complain("%s already exists, so nothing was written", path);
    else
        tp_complain("cannot write %s: %s", path, strerror(errno));
    return false;
}

// Writes all of them, or takes back those that it wrote.
static bool write_items(const char *folder, const item *items, size_t count)
{
    char path[TP_PATH_SIZE];
    for (size_t done = 0; done < count; done++)
    {
        (void)snprintf(path, sizeof path, "%s/%s", folder, items[done].name);
        if (write_item(path, &items[done]))
            continue;
        while (done-- > 0)
        {
            (void)snprintf(path, sizeof path, "%s/%s", folder, items[done].name);
            tp_system_remove(path);
        }
        return false;
    }
    return true;
}

tp_status tp_command_new(const tp_options *options)
{
    const char *folder = options->operands[0];
    if (folder[0] == '\0' || strlen(folder) > TP_PATH_SIZE / 2)
    {
        tp_complain("new needs a folder's path, of 1 to %d bytes", TP_PATH_SIZE / 2);
        return TP_WRONG_USAGE;
    }
    if (!make_folders(folder))
        return TP_FAILED;

    char full_path[TP_PATH_SIZE];
    char name[LONGEST_NAME + 1];
    name_pack(tp_system_full_path(folder, full_path) ? full_path : folder, name);
    char manifest[256];
    (void)snprintf(manifest, sizeof manifest,
                   "{\n  \"name\": \"%s\",\n  \"version\": \"0.1.0\",\n  \"tephra\": \"%.*s\",\n"
                   "  \"depends\": []\n}\n",
                   name, (int)(strrchr(tephra_version(), '.') - tephra_version()),
                   tephra_version());
    const item items[] = {
        {"pack.json", manifest},
        {"init.lua", template_script},
        {".luarc.json", template_settings},
        {".tephra", NULL},
        {".tephra/tephra.lua", template_annotations},
    };
    if (!write_items(folder, items, sizeof items / sizeof *items))
        return TP_FAILED;
    printf("Made the pack \"%s\" in %s\nEdit init.lua there, and watch it with: tephra play .\n",
           name, folder);
    return TP_DONE;
}
