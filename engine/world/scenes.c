#include "world/world.h"

const tp_system tp_scene_system = {0};
