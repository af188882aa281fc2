#include "figures.h"

#include <stdio.h>
#include <stdlib.h>

static void empty(workshop *shop)
{
    tp_arena_destroy(shop->arena);
    shop->arena = (tp_arena){.context = &shop->context};
    tp_model_destroy(&shop->model);
    tp_model_destroy(&shop->pieces);
}

void workshop_clear(workshop *shop)
{
    empty(shop);
    tephra_mesh_material paint = {.name = "paint", .color = {1, 0.5f, 0, 1}, .texture = {1, 1}};
    tephra_mesh_material lid = {.name = "lid", .color = {0, 0, 1, 1}};
    assert_true(tp_model_add_material(&shop->model, &paint));
    assert_true(tp_model_add_material(&shop->model, &lid));
}

int workshop_set_up(void **state)
{
    workshop *shop = *state = calloc(1, sizeof *shop);
    if (!shop)
        return -1;
    tp_context_init(&shop->context, rationed_allocator(&shop->ration), (tephra_logger){0}, NULL);
    shop->model.context = shop->pieces.context = &shop->context;
    workshop_clear(shop);
    return 0;
}

int workshop_tear_down(void **state)
{
    workshop *shop = *state;
    empty(shop);
    bool leaked = shop->ration.bytes != 0;
    free(shop);
    return leaked ? -1 : 0;
}

double random_signed(workshop *shop)
{
    return (double)(tp_mix64(++shop->draws * 0x9e3779b97f4a7c15U) >> 11) * 0x1p-52 - 1;
}

tp_dvec random_point(workshop *shop)
{
    double x = random_signed(shop), y = random_signed(shop), z = random_signed(shop);
    return (tp_dvec){x, y, z};
}

void add_triangle(tp_model *model, tp_dvec a, tp_dvec b, tp_dvec c, uint32_t material)
{
    const tephra_vec3 corners[] = {tp_narrow(a), tp_narrow(b), tp_narrow(c)};
    tephra_vec3 n = tp_narrow(tp_dunit(tp_dnormal(a, b, c), (tp_dvec){0, 1, 0}));
    uint32_t first = model->data.vertex_count;
    for (const tephra_vec3 *p = corners; p < corners + 3; p++)
        assert_true(tp_model_add_vertex(
            model, (tephra_mesh_vertex){{p->x, p->y, p->z}, {n.x, n.y, n.z}, {p->x, p->y}}));
    assert_true(tp_model_add_triangle(model, first, first + 1, first + 2, material));
}

// Sides go -x, +x, -y, +y, -z, +z.
static void add_side(tp_model *model, tp_dvec low, tp_dvec high, int side)
{
    static const int CORNERS[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                      {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    tp_dvec p[4];
    for (int i = 0; i < 4; i++)
    {
        int c = CORNERS[side][i];
        p[i] = (tp_dvec){c & 1 ? high.x : low.x, c & 2 ? high.y : low.y, c & 4 ? high.z : low.z};
    }
    add_triangle(model, p[0], p[1], p[2], side == 3);
    add_triangle(model, p[0], p[2], p[3], side == 3);
}

void add_block(tp_model *model, tp_dvec low, tp_dvec high)
{
    for (int side = 0; side < 6; side++)
        add_side(model, low, high, side);
}

void add_block_part(tp_model *model, const char *name, tp_dvec low, tp_dvec high)
{
    assert_true(tp_model_begin_part(model, name));
    add_block(model, low, high);
}

void add_tiles(tp_model *model, const char *const *rows, int count)
{
    for (int y = 0; y < count; y++)
        for (int x = 0; rows[y][x]; x++)
        {
            const bool covered[6] = {x > 0 && rows[y][x - 1] == '#', rows[y][x + 1] == '#',
                                     y > 0 && rows[y - 1][x] == '#',
                                     y + 1 < count && rows[y + 1][x] == '#'};
            for (int side = 0; rows[y][x] == '#' && side < 6; side++)
                if (!covered[side])
                    add_side(model, (tp_dvec){x, y, 0}, (tp_dvec){x + 1, y + 1, 1}, side);
        }
}

// The last segment ends at 2 pi, not at 0, as in many a generated mesh.
void add_lathe(tp_model *model, const double (*profile)[2], int count, int segments)
{
    for (int i = 0; i < count * segments; i++)
    {
        int segment = i / count;
        tp_dvec p[4];
        for (int k = 0; k < 4; k++)
        {
            const double *at = profile[(i + k % 2) % count];
            double angle = 2 * PI * (segment + (k > 1)) / segments;
            p[k] = (tp_dvec){at[0] * cos(angle), at[1], at[0] * sin(angle)};
        }
        add_triangle(model, p[0], p[1], p[3], 0);
        add_triangle(model, p[0], p[3], p[2], 0);
    }
}

void add_torus(tp_model *model, double radius, double tube, int segments, int sides)
{
    double profile[256][2];
    for (int i = 0; i < sides; i++)
    {
        profile[i][0] = radius + tube * cos(2 * PI * i / sides);
        profile[i][1] = tube * sin(2 * PI * i / sides);
    }
    add_lathe(model, (const double(*)[2])profile, sides, segments);
}

void add_vase(tp_model *model, double wall, int segments, int rings)
{
    double profile[256][2] = {{0, wall}, {0, 0}};
    for (int i = 0; i < rings; i++)
    {
        double height = (double)i / (rings - 1), radius = 0.25 + 0.12 * sin(6 * height);
        double *outer = profile[2 + i], *inner = profile[2 * rings + 1 - i];
        outer[0] = radius;
        outer[1] = height;
        inner[0] = radius - wall;
        inner[1] = fmax(height, wall);
    }
    add_lathe(model, (const double(*)[2])profile, 2 * rings + 2, segments);
}

void add_sample(tp_model *model, const char *file)
{
    const char *folder = getenv("TEPHRA_SAMPLES");
    if (!folder)
        skip();
    char path[1024];
    snprintf(path, sizeof path, "%s/meshes/%s", folder, file);
    void *world;
    assert_int_equal(stage_set_up(&world), 0);
    tephra_mesh_desc desc = tephra_mesh_desc_default();
    desc.path = path;
    const tephra_mesh_data *data = tephra_mesh_read(world, tephra_mesh_open(world, &desc));
    assert_non_null(data);
    for (uint32_t part = 0; part < data->part_count; part++)
        assert_true(tp_model_copy_part(model, data, part));
    tephra_world_destroy(world);
}

tephra_mesh_vertex *vertex_to_change(tp_model *model, uint32_t index)
{
    return (tephra_mesh_vertex *)&model->data.vertices[index];
}

const uint32_t *part_indices(const tephra_mesh_data *mesh, uint32_t part, uint32_t *count)
{
    const tephra_mesh_surface *first = &mesh->surfaces[mesh->parts[part].first_surface];
    const tephra_mesh_surface *last = first + mesh->parts[part].surface_count - 1;
    *count = last->first_index + last->index_count - first->first_index;
    return mesh->indices + first->first_index;
}

double part_volume(const tephra_mesh_data *mesh, uint32_t part)
{
    uint32_t count;
    const uint32_t *indices = part_indices(mesh, part, &count);
    double volume = 0;
    for (uint32_t i = 0; i < count; i += 3)
    {
        tp_dvec p[3];
        for (uint32_t k = 0; k < 3; k++)
            p[k] = tp_dsub(tp_dvec_of(mesh->vertices[indices[i + k]].position),
                           tp_dvec_of(mesh->vertices[indices[0]].position));
        volume += tp_ddot(p[0], tp_dcross(p[1], p[2])) / 6;
    }
    return volume;
}

double mesh_volume(const tephra_mesh_data *mesh)
{
    double volume = 0;
    for (uint32_t part = 0; part < mesh->part_count; part++)
        volume += part_volume(mesh, part);
    return volume;
}
