// A caller's descriptor may be shorter or longer than ours, if it was built for another version.
#include "base/context.h"

#include <string.h>

enum
{
    LARGEST_DESC = 65536,
};

bool tp_copy_desc(void *ours, size_t our_size, const void *theirs)
{
    uint32_t size;
    memcpy(&size, theirs, sizeof size);
    if (size <= sizeof size || size > LARGEST_DESC)
        return false;
    memcpy(ours, theirs, TP_MIN(size, our_size));
    return true;
}

tephra_result tp_read_desc(tp_context *context, void *ours, size_t our_size, const void *theirs,
                           const char *type)
{
    if (!theirs || tp_copy_desc(ours, our_size, theirs))
        return TEPHRA_OK;
    return tp_fail(context, TEPHRA_ERROR_INVALID, "start each %s from %s_default()", type, type);
}

void tp_write_desc(void *theirs, size_t size, const void *defaults, size_t our_size)
{
    uint32_t stated = (uint32_t)size;
    memset(theirs, 0, size);
    memcpy(theirs, defaults, TP_MIN(size, our_size));
    memcpy(theirs, &stated, sizeof stated);
}
