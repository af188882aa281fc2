// Linked into every program of an AddressSanitizer build. Mesa keeps a few allocations in globals,
// and once its driver is unloaded they look like leaks from a module that no suppression can name.
#include <dlfcn.h>

int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
