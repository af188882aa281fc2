// Files that the build puts into the binary with tephra_embed().
#ifndef TEPHRA_BASE_EMBEDDED_H
#define TEPHRA_BASE_EMBEDDED_H

#include <stddef.h>
#include <string.h>

/// `text` has a zero byte after its `size` bytes. A table of these ends with a null name.
typedef struct tp_embedded_file
{
    const char *name;
    const char *text;
    size_t size;
} tp_embedded_file;

static inline const tp_embedded_file *tp_embedded_find(const tp_embedded_file *table,
                                                       const char *name)
{
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

#endif
