#include "content.h"

#include "system.h"

#include <stdio.h>

bool tp_find_content(const char *name, char *path, tp_reason *reason)
{
    // A build folder or the Windows zip, an installed copy, and a build folder that has no link.
    static const char *const places[] = {"content", TP_INSTALLED_CONTENT, "../content"};
    char folder[TP_PATH_SIZE];
    if (!tp_system_program_folder(folder))
        return tp_because(reason, "tephra: cannot tell where this program is");
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
    {
        char place[2 * TP_PATH_SIZE];
        (void)snprintf(place, sizeof place, "%s/%s/%s", folder, places[i], name);
        if (tp_system_full_path(place, path))
            return true;
    }
    return tp_because(reason, "tephra: cannot find content/%s in %s, nor %s/%s from there", name,
                      folder, TP_INSTALLED_CONTENT, name);
}
