// The logger of the worlds that tephra.host makes.
#ifndef TEPHRA_LUA_HOST_LOG_H
#define TEPHRA_LUA_HOST_LOG_H

#include <tephra/base.h>

/// Writes warnings and what scripts print to stderr. Errors wait for world:errors(). It is in C
/// because LuaJIT cannot take a callback from a call that it has compiled.
void tp_host_log(void *user, tephra_log_level level, const char *message);

#endif
