#include "log.h"

#include <stdio.h>

void tp_host_log(void *user, tephra_log_level level, const char *message)
{
    (void)user;
    if (level != TEPHRA_LOG_ERROR)
        (void)fprintf(stderr, "%s%s\n", level == TEPHRA_LOG_WARNING ? "warning: " : "", message);
}
