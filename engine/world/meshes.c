#include "world/world.h"

const tp_system tp_mesh_system = {0};
