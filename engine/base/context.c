#include "base/context.h"

#include "base/platform.h"

#include <string.h>

void tp_context_init(tp_context *context, tephra_allocator allocator, tephra_logger logger,
                     const tephra_files *files)
{
    memset(context, 0, sizeof *context);
    context->allocator = tp_allocator_or_default(allocator);
    context->logger = logger;
    if (!files)
        files = tephra_system_files();
    memcpy(&context->files, files, TP_MIN(files->size, sizeof *files));
}

const char *tephra_version(void)
{
    return TEPHRA_VERSION;
}

uint32_t tephra_cpu_count(void)
{
    return tp_platform_cpu_count();
}
