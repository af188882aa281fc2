#include "world/world.h"

const tp_system tp_collider_system = {0};
