#include "saving.h"

#include "system.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum
{
    TEMPORARY_NAMES = 100,
};

bool tp_save(const char *path, const void *bytes, size_t size, tp_reason *reason)
{
    char temporary[TP_PATH_SIZE + 16];
    bool written = false;
    errno = strlen(path) < TP_PATH_SIZE ? EEXIST : ENAMETOOLONG;
    for (int i = 0; !written && errno == EEXIST && i < TEMPORARY_NAMES; i++)
    {
        (void)snprintf(temporary, sizeof temporary, "%s.%d.tmp", path, i);
        written = tp_system_write_new(temporary, bytes, size);
    }
    if (written && tp_system_replace(temporary, path))
        return true;
    tp_because(reason, "cannot write %s: %s", path, strerror(errno));
    if (written)
        tp_system_remove(temporary);
    return false;
}
