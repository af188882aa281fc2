// For the command and the tests, and wherever LuaJIT is an archive that the libraries take in.
#include "load.h"

#include <stddef.h>

const char *tp_luajit_load(void)
{
    return NULL;
}
