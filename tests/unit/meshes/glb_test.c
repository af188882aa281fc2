#include "shelf.h"

#include "commands/glb.h"

#include <stdlib.h>

static void assert_same_materials(tephra_world *world, const tephra_mesh_data *a,
                                  const tephra_mesh_data *b)
{
    assert_int_equal(a->material_count, b->material_count);
    for (uint32_t i = 0; i < a->material_count; i++)
    {
        const tephra_mesh_material *x = &a->materials[i], *y = &b->materials[i];
        assert_string_equal(x->name, y->name);
        assert_memory_equal(&x->color, &y->color, sizeof x->color);
        assert_int_equal(x->blend, y->blend);
        assert_int_equal(x->double_sided, y->double_sided);
        const tephra_image *ours = tephra_mesh_material_image(world, x);
        const tephra_image *theirs = tephra_mesh_material_image(world, y);
        assert_int_equal(!ours, !theirs);
        if (ours && theirs)
            assert_memory_equal(ours->pixels, theirs->pixels,
                                (size_t)4 * ours->width * ours->height);
    }
}

static void pieces_read_back_as_they_were_written(void **state)
{
    shelf *self = *state;
    tephra_world *world = self->world;
    tephra_texture texture =
        tephra_texture_create(world, 2, 1, (uint8_t[]){9, 8, 7, 255, 6, 5, 4, 0});
    tephra_mesh_material outside = {
        "it's \"50%s\"\\\n\xC3\xA9", {0.1f, 0.2f, 0.3f, 1}, texture, TEPHRA_BLEND_OPAQUE, true};
    tephra_mesh_material inside = {"ice", {1, 1, 1, 0.5f}, .blend = TEPHRA_BLEND_ALPHA};
    tephra_fracture_desc desc = tephra_fracture_desc_default();
    desc.inside = &inside;
    tephra_mesh box = tephra_mesh_box(world, (tephra_vec3){1, 2, 3}, &outside);
    const tephra_mesh_data *cut = tephra_mesh_read(world, tephra_mesh_fracture(world, box, &desc));
    assert_non_null(cut);

    size_t size;
    tp_reason reason;
    uint8_t *bytes = tp_glb_encode(world, cut, &size, &reason);
    assert_int_equal(size % 4, 0);
    shelf_put(self, "a.glb", bytes, size);
    free(bytes);
    const tephra_mesh_data *back = shelf_read(self, "a.glb");

    assert_same_materials(world, cut, back);
    assert_int_equal(back->part_count, 24);
    for (uint32_t i = 0; i < cut->part_count; i++)
        assert_string_equal(cut->parts[i].name, back->parts[i].name);
    assert_int_equal(cut->surface_count, back->surface_count);
    assert_memory_equal(cut->surfaces, back->surfaces, cut->surface_count * sizeof *cut->surfaces);
    for (uint32_t i = 0; i < cut->index_count; i++)
        for (int c = 0; c < 3; c++)
        {
            const tephra_mesh_vertex *a = corner_at(cut, i), *b = corner_at(back, i);
            assert_near(b->position[c], a->position[c], 0);
            assert_near(b->normal[c], a->normal[c], 1e-6);
            assert_near(b->uv[c % 2], a->uv[c % 2], 0);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {SHELF_TEST(pieces_read_back_as_they_were_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
