#include "world/world.h"

const tp_system tp_destruction_system = {0};
