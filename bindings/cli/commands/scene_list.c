#include "scene_list.h"

#include <stdlib.h>
#include <string.h>

typedef struct listed
{
    const char *name;
    bool seen;
} listed;

static bool is_of(const char *name, const char *pack)
{
    return !pack || (strncmp(name, pack, strlen(pack)) == 0 && name[strlen(pack)] == ':');
}

static void mark_nested(tephra_world *world, listed *scenes, uint32_t count)
{
    const tephra_container_info *container;
    for (uint32_t i = 0; (container = tephra_scene_container_at(world, 0, i)); i++)
        for (uint32_t k = 0; k < count; k++)
            scenes[k].seen |= !scenes[k].seen && strcmp(scenes[k].name, container->scene) == 0;
}

uint32_t tp_each_scene(tephra_world *world, const char *pack, tp_scene_visitor *visit,
                       void *context)
{
    uint32_t count = 0, visited = 0;
    while (tephra_world_scene_name_at(world, count))
        count++;
    listed *scenes = calloc(count + (size_t)1, sizeof *scenes);
    for (uint32_t i = 0; scenes && i < count; i++)
        scenes[i].name = tephra_world_scene_name_at(world, i);

    bool failed = false;
    for (int round = 0; scenes && round < 2; round++)
        for (uint32_t i = 0; i < count && !(failed && round == 1); i++)
        {
            const char *name = scenes[i].name;
            if (scenes[i].seen || !is_of(name, pack) ||
                (round == 0 && tephra_world_scene_is_nested(world, name)))
                continue;
            bool loaded = tephra_world_load_scene(world, name) == TEPHRA_OK;
            visit(context, name, loaded);
            visited++;
            failed |= !loaded;
            mark_nested(world, scenes, count);
            if (loaded)
                tephra_world_unload_scene(world, name);
        }
    free(scenes);
    return visited;
}
