#include "fair.h"

#include <stdio.h>

void fair_stock(shelf *self)
{
    static const char *const NAMES[] = {"fair.lua", "mod.lua", "edition.lua", "row.obj",
                                        "row.mtl",  "dot.tga", "fin.gltf",    "spray.xml"};
    for (uint32_t i = 0; i < LENGTH(NAMES); i++)
    {
        char path[1024], bytes[8192];
        snprintf(path, sizeof path, "%s/%s", FAIR_FOLDER, NAMES[i]);
        FILE *file = fopen(path, "rb");
        assert_non_null(file);
        shelf_put(self, NAMES[i], bytes, fread(bytes, 1, sizeof bytes, file));
        assert_true(feof(file));
        fclose(file);
    }
}

void fair_edit(shelf *self, uint32_t edition)
{
    char text[32];
    snprintf(text, sizeof text, "return %s%u\n", edition < FAIR_EDITIONS ? "" : ") ", edition);
    shelf_put_text(self, "edition.lua", text);
}

tephra_result fair_mount(tephra_world *world, const char *path, bool trusted)
{
    tephra_mount_desc desc = tephra_mount_desc_default();
    desc.trusted = trusted;
    return tephra_world_mount(world, &path, 1, &desc);
}

// Each of these is floats, and then a colour of four half floats.
static void check_instance(const char *bytes, size_t size)
{
    uint16_t color[4];
    memcpy(color, bytes + size - sizeof color, sizeof color);
    for (size_t at = 0; at < size - sizeof color; at += sizeof(float))
    {
        float number;
        memcpy(&number, bytes + at, sizeof number);
        assert_true(isfinite(number));
    }
    for (int i = 0; i < 4; i++)
        assert_in_range(color[i] == 0x8000 ? 0 : color[i], 0, i < 3 ? 0x7BFF : 0x3C00);
}

static void check_ring(const tephra_ring *ring)
{
    assert_true(ring->written - ring->expired <= ring->capacity);
    tephra_sprite sprite;
    for (uint64_t i = ring->expired; i < ring->written; i++)
        if (tephra_ring_sprite(ring, i, &sprite))
            check_instance((const char *)&sprite, sizeof sprite);
}

static void check_item(const tephra_draw_list *list, const tephra_draw_item *item)
{
    assert_true(item->material->image->width > 0 && item->material->image->pixels);
    if (item->kind == TEPHRA_DRAW_RING)
    {
        check_ring(item->ring);
        return;
    }
    size_t bytes = (size_t)item->count * item->stride;
    size_t size = item->stride / (item->kind == TEPHRA_DRAW_STRIPS ? 2 : 1);
    assert_true(item->count > 0 && item->offset + bytes <= list->vertex_bytes);
    if (item->mesh)
    {
        assert_true(item->mesh->material < item->mesh->data->material_count);
        assert_true(item->mesh->first_part + item->mesh->part_count <=
                    item->mesh->data->part_count);
    }
    for (size_t at = 0; item->kind != TEPHRA_DRAW_MESH && at < bytes; at += size)
        check_instance((const char *)list->vertices + item->offset + at, size);
}

void check_draw_list(const tephra_draw_list *list)
{
    for (uint32_t i = 0; i < list->item_count; i++)
        check_item(list, &list->items[i]);
    for (uint32_t i = 0; i < list->object_count; i++)
    {
        const tephra_mesh_instance *object = &list->objects[i];
        assert_true(object->revision != 0);
        assert_true(object->first_pose + object->pose_count <= list->pose_count);
        for (uint32_t p = 0; p < object->pose_count; p++)
        {
            tephra_part_pose pose = list->poses[object->first_pose + p];
            assert_true(pose.scale == 0 || !isnan(pose.position[0] + pose.rotation.w));
            assert_true(pose.opacity >= 0 && pose.opacity <= 1);
        }
    }
}

// The cells share out the actors, and none runs outside a cell that is at least loaded. Returns the
// count of objects that run.
static uint32_t check_scene(tephra_world *world, uint32_t scene, uint32_t actor_count)
{
    uint32_t actors = 0, objects = 0;
    const tephra_cell_info *found;
    for (uint32_t index = 0; (found = tephra_scene_cell_at(world, scene, index)); index++)
    {
        tephra_cell_info cell = *found;
        assert_true(cell.first_actor == actors && cell.actor_count > 0);
        for (; actors < cell.first_actor + cell.actor_count; actors++)
        {
            tephra_actor_info actor = *tephra_scene_actor_at(world, scene, actors);
            assert_int_equal(actor.cell, index);
            if (cell.state == TEPHRA_CELL_UNLOADED)
                assert_int_equal(actor.effect.generation + actor.object.generation, 0);
            objects += tephra_destructible_read(world, actor.object) != NULL;
        }
    }
    assert_int_equal(actors, actor_count);
    return objects;
}

void check_books(tephra_world *world, const rationed *memory)
{
    uint64_t objects = 0;
    const tephra_scene_info *scene;
    for (uint32_t i = 0; (scene = tephra_world_loaded_scene_at(world, i)); i++)
        objects += check_scene(world, i, scene->actor_count);
    tephra_stats stats = *tephra_world_stats(world);
    assert_int_equal(stats.bytes, memory->bytes);
    assert_true(stats.script_bytes <= stats.bytes && stats.particles <= stats.spawned);
    assert_true(stats.effects_asleep <= stats.effects && (stats.effects || !stats.particles));
    assert_true(stats.fragments_asleep <= stats.fragments && (stats.objects || !stats.fragments));
    assert_int_equal(tephra_world_status(world)->fragments, stats.fragments);
    assert_true(objects <= stats.objects);
}
