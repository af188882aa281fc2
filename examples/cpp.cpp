// The headers from C++. It defines an effect in code and reads the draw list, so it also works with
// a library that was built without Lua.
#include <tephra/tephra.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

using World = std::unique_ptr<tephra_world, decltype(&tephra_world_destroy)>;

// An exception must not leave a callback.
static const char *rise(void *, const tephra_batch *batch) noexcept
{
    for (uint32_t i = 0; i < batch->count; i++)
    {
        char *bytes =
            reinterpret_cast<char *>(batch->blocks) + i / TEPHRA_LANES * batch->block_size;
        reinterpret_cast<tephra_block *>(bytes)->velocity[1][i % TEPHRA_LANES] = 2;
    }
    return nullptr;
}

static void define_motes(tephra_world *world)
{
    tephra_module_type type = tephra_module_type_default();
    type.update = rise;
    tephra_module_desc module = tephra_module_desc_default();
    module.name = "rise";
    module.type = &type;

    tephra_emitter_desc emitter = tephra_emitter_desc_default();
    emitter.rate = tephra_number(100);
    emitter.modules = &module;
    emitter.module_count = 1;

    tephra_effect_desc effect = tephra_effect_desc_default();
    effect.name = "motes";
    effect.emitters = &emitter;
    effect.emitter_count = 1;
    if (tephra_world_define_effect(world, &effect) != TEPHRA_OK)
        throw std::runtime_error(tephra_world_last_error(world));
}

// The height in the world of each sprite that a renderer would be given.
static std::vector<double> sprite_heights(tephra_world *world)
{
    tephra_view view = tephra_view_default();
    tephra_view_look_at(&view, {0, 1, 8}, {0, 1, 0}, 0.8f, 16.0f / 9, 0.1f, 100);
    const tephra_draw_list *list = tephra_world_draw_list(world, &view);
    if (!list)
        throw std::runtime_error(tephra_world_last_error(world));
    const auto *sprites = static_cast<const tephra_sprite *>(list->vertices);
    std::vector<double> heights;
    for (uint32_t i = 0; i < list->sprite_count; i++)
        heights.push_back(list->eye.y + sprites[i].position[1]);
    return heights;
}

int main()
{
    World world(tephra_world_create(nullptr), tephra_world_destroy);
    if (!world)
        return 1;
    define_motes(world.get());
    tephra_world_play(world.get(), "motes", nullptr);
    for (int frame = 0; frame < 60; frame++)
        tephra_world_step(world.get(), 1.0 / 60);

    std::vector<double> heights = sprite_heights(world.get());
    if (heights.empty())
        return 1;
    std::cout << heights.size() << " sprites, the highest at "
              << *std::max_element(heights.begin(), heights.end()) << " m\n";
}
