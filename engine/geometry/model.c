#include "geometry/model.h"

#include "geometry/vector.h"

// The arrays are const to readers only.
static void *writable(const void *array)
{
    union
    {
        const void *shown;
        void *owned;
    } view = {array};
    return view.owned;
}

static const char *keep_name(tp_model *model, const char *name)
{
    model->names.context = model->context;
    return tp_arena_string(&model->names, name ? name : "");
}

static tephra_mesh_part *last_part(tp_model *model)
{
    return writable(&model->data.parts[model->data.part_count - 1]);
}

static bool refuse(tp_model *model, int limit, const char *what)
{
    tp_fail(model->context, TEPHRA_ERROR_INVALID, "a mesh may have at most %d %s", limit, what);
    return false;
}

bool tp_model_add_material(tp_model *model, const tephra_mesh_material *material)
{
    tephra_mesh_data *data = &model->data;
    if (data->material_count == TEPHRA_MAX_MESH_PARTS)
        return refuse(model, TEPHRA_MAX_MESH_PARTS, "materials");
    tephra_mesh_material copy = *material;
    copy.name = keep_name(model, material->name);
    if (!copy.name || !tp_reserve(model->context, (void *)&data->materials,
                                  &model->material_capacity, data->material_count + 1, sizeof copy))
        return false;
    ((tephra_mesh_material *)writable(data->materials))[data->material_count++] = copy;
    return true;
}

bool tp_model_begin_part(tp_model *model, const char *name)
{
    tephra_mesh_data *data = &model->data;
    if (data->part_count == TEPHRA_MAX_MESH_PARTS)
        return refuse(model, TEPHRA_MAX_MESH_PARTS, "parts");
    tephra_mesh_part part = {keep_name(model, name), data->vertex_count, 0, data->surface_count, 0};
    if (!part.name || !tp_reserve(model->context, (void *)&data->parts, &model->part_capacity,
                                  data->part_count + 1, sizeof part))
        return false;
    data->part_count++;
    *last_part(model) = part;
    return true;
}

bool tp_model_add_vertex(tp_model *model, tephra_mesh_vertex vertex)
{
    tephra_mesh_data *data = &model->data;
    if (data->vertex_count == 3 * TEPHRA_MAX_MESH_TRIANGLES)
        return refuse(model, 3 * TEPHRA_MAX_MESH_TRIANGLES, "vertices");
    if (!tp_reserve(model->context, (void *)&data->vertices, &model->vertex_capacity,
                    data->vertex_count + 1, sizeof vertex))
        return false;
    ((tephra_mesh_vertex *)writable(data->vertices))[data->vertex_count++] = vertex;
    last_part(model)->vertex_count++;
    return true;
}

bool tp_model_add_triangle(tp_model *model, uint32_t a, uint32_t b, uint32_t c, uint32_t material)
{
    tephra_mesh_data *data = &model->data;
    if (data->index_count == 3 * TEPHRA_MAX_MESH_TRIANGLES)
        return refuse(model, TEPHRA_MAX_MESH_TRIANGLES, "triangles");
    if (!tp_reserve(model->context, (void *)&data->indices, &model->index_capacity,
                    data->index_count + 3, sizeof a) ||
        !tp_reserve(model->context, (void *)&data->surfaces, &model->surface_capacity,
                    data->surface_count + 1, sizeof *data->surfaces))
        return false;

    tephra_mesh_surface *surfaces = writable(data->surfaces);
    tephra_mesh_part *part = last_part(model);
    if (part->surface_count == 0 || surfaces[data->surface_count - 1].material != material)
    {
        surfaces[data->surface_count++] = (tephra_mesh_surface){data->index_count, 0, material};
        part->surface_count++;
    }
    uint32_t *indices = writable(data->indices + data->index_count);
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    data->index_count += 3;
    surfaces[data->surface_count - 1].index_count += 3;
    return true;
}

bool tp_model_copy_part(tp_model *model, const tephra_mesh_data *from, uint32_t part)
{
    const tephra_mesh_part *source = &from->parts[part];
    uint32_t shift = model->data.vertex_count - source->first_vertex;
    bool ok = tp_model_begin_part(model, source->name);
    for (uint32_t i = 0; ok && i < source->vertex_count; i++)
        ok = tp_model_add_vertex(model, from->vertices[source->first_vertex + i]);
    for (uint32_t s = 0; s < source->surface_count; s++)
    {
        const tephra_mesh_surface *surface = &from->surfaces[source->first_surface + s];
        const uint32_t *index = from->indices + surface->first_index;
        for (uint32_t i = 0; ok && i < surface->index_count; i += 3)
            ok = tp_model_add_triangle(model, index[i] + shift, index[i + 1] + shift,
                                       index[i + 2] + shift, surface->material);
    }
    return ok;
}

static bool add_side(tp_model *model, const float *size, int axis, float sign, uint32_t material)
{
    static const float CORNERS[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    // Seen from outside, `across` runs to the right and `along` upwards.
    int along = axis == 1 ? 2 : 1, across = 3 - axis - along;
    float right = axis == 2 ? sign : -sign;
    uint32_t first = model->data.vertex_count;
    for (int i = 0; i < 4; i++)
    {
        tephra_mesh_vertex vertex = {.uv = {CORNERS[i][0], CORNERS[i][1]}};
        vertex.normal[axis] = sign;
        vertex.position[axis] = sign * size[axis] / 2;
        vertex.position[across] = right * (CORNERS[i][0] - 0.5f) * size[across];
        vertex.position[along] = (0.5f - CORNERS[i][1]) * size[along];
        if (!tp_model_add_vertex(model, vertex))
            return false;
    }
    return tp_model_add_triangle(model, first, first + 1, first + 2, material) &&
           tp_model_add_triangle(model, first, first + 2, first + 3, material);
}

bool tp_model_add_box(tp_model *model, tephra_vec3 size, uint32_t material)
{
    const float sides[3] = {size.x, size.y, size.z};
    bool ok = tp_model_begin_part(model, "box");
    for (int side = 0; ok && side < 6; side++)
        ok = add_side(model, sides, side / 2, side % 2 ? -1.0f : 1.0f, material);
    return ok;
}

void tp_model_destroy(tp_model *model)
{
    tp_context *context = model->context;
    const tephra_mesh_data *data = &model->data;
    tp_release(context, writable(data->vertices), model->vertex_capacity * sizeof *data->vertices);
    tp_release(context, writable(data->indices), model->index_capacity * sizeof *data->indices);
    tp_release(context, writable(data->surfaces), model->surface_capacity * sizeof *data->surfaces);
    tp_release(context, writable(data->parts), model->part_capacity * sizeof *data->parts);
    tp_release(context, writable(data->materials),
               model->material_capacity * sizeof *data->materials);
    tp_arena_destroy(model->names);
    *model = (tp_model){.context = context};
}

tp_box tp_mesh_box(const tephra_mesh_data *mesh, uint32_t first, uint32_t count)
{
    tp_box box = TP_EMPTY_BOX;
    for (const tephra_mesh_part *part = mesh->parts + first; count > 0; part++, count--)
        for (uint32_t i = 0; i < part->vertex_count; i++)
            tp_box_include(&box, tp_vec3_of(mesh->vertices[part->first_vertex + i].position));
    return box;
}
