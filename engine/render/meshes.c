#include "render/meshes.h"

#include <string.h>

static void drop(tp_mesh_copies *meshes, const tp_mesh_copy *copy)
{
    meshes->backend->calls->destroy_buffer(meshes->backend, &copy->buffer);
    tp_release(meshes->context, copy->ends, copy->count * sizeof(uint32_t));
    meshes->stats->meshes--;
}

void tp_mesh_copies_destroy(tp_mesh_copies *meshes)
{
    for (size_t i = 0; i < meshes->count; i++)
        drop(meshes, &meshes->copies[i]);
    tp_release(meshes->context, meshes->copies, meshes->capacity * sizeof(tp_mesh_copy));
}

void tp_mesh_copies_sweep(tp_mesh_copies *meshes, bool (*has_mesh)(void *user, uint64_t id),
                          void *user)
{
    size_t kept = 0;
    for (size_t i = 0; i < meshes->count; i++)
        if (has_mesh(user, meshes->copies[i].id))
            meshes->copies[kept++] = meshes->copies[i];
        else
            drop(meshes, &meshes->copies[i]);
    meshes->count = kept;
}

// Where the copy is, or would go.
static size_t find(const tp_mesh_copies *meshes, uint64_t id)
{
    size_t at = 0;
    for (size_t end = meshes->count; at < end;)
    {
        size_t middle = (at + end) / 2;
        if (meshes->copies[middle].id < id)
            at = middle + 1;
        else
            end = middle;
    }
    return at;
}

// Writes where each material's indices start to `starts`, which is zeroed, and returns their sum.
static uint32_t lay_out_indices(const tephra_mesh_data *data, uint32_t *starts)
{
    for (const tephra_mesh_part *part = data->parts; part < data->parts + data->part_count; part++)
        for (uint32_t i = part->first_surface; i < part->first_surface + part->surface_count; i++)
            starts[data->surfaces[i].material] += data->surfaces[i].index_count;
    uint32_t total = 0;
    for (uint32_t material = 0; material < data->material_count; material++)
    {
        uint32_t count = starts[material];
        starts[material] = total;
        total += count;
    }
    return total;
}

// Moves each material's cursor from its start to its end, and writes each surface's start after
// them.
static void write_parts(const tephra_mesh_data *data, tp_part_vertex *vertices, uint32_t *indices,
                        uint32_t *cursors)
{
    for (uint32_t index = 0; index < data->part_count; index++)
    {
        const tephra_mesh_part *part = &data->parts[index];
        for (uint32_t i = part->first_vertex; i < part->first_vertex + part->vertex_count; i++)
            vertices[i] = (tp_part_vertex){data->vertices[i], index};
        for (uint32_t i = 0; i < part->surface_count; i++)
        {
            const tephra_mesh_surface *surface = &data->surfaces[part->first_surface + i];
            cursors[data->material_count + part->first_surface + i] = cursors[surface->material];
            memcpy(indices + cursors[surface->material], data->indices + surface->first_index,
                   surface->index_count * sizeof(uint32_t));
            cursors[surface->material] += surface->index_count;
        }
    }
}

static bool fill(tp_mesh_copies *meshes, tp_mesh_copy *copy, const tephra_mesh_data *data)
{
    size_t size = copy->index_offset + lay_out_indices(data, copy->ends) * sizeof(uint32_t);
    tp_part_vertex *bytes = tp_allocate_zeroed(meshes->context, size);
    if (!bytes)
        return false;
    write_parts(data, bytes, (uint32_t *)(bytes + data->vertex_count), copy->ends);
    copy->buffer = meshes->backend->calls->create_geometry(meshes->backend, bytes, size);
    tp_release(meshes->context, bytes, size);
    return copy->buffer.handle != 0;
}

bool tp_mesh_copies_upload(tp_mesh_copies *meshes, const tephra_mesh_draw *mesh)
{
    size_t at = find(meshes, mesh->id);
    if (at < meshes->count && meshes->copies[at].id == mesh->id)
        return true;
    if (!tp_reserve(meshes->context, &meshes->copies, &meshes->capacity, meshes->count + 1,
                    sizeof(tp_mesh_copy)))
        return false;
    uint32_t count = mesh->data->material_count + mesh->data->surface_count;
    size_t end_bytes = count * sizeof(uint32_t);
    tp_mesh_copy copy = {
        .id = mesh->id,
        .index_offset = mesh->data->vertex_count * sizeof(tp_part_vertex),
        .count = count,
        .ends = tp_allocate_zeroed(meshes->context, end_bytes),
    };
    if (!copy.ends || !fill(meshes, &copy, mesh->data))
    {
        tp_release(meshes->context, copy.ends, end_bytes);
        return false;
    }
    memmove(meshes->copies + at + 1, meshes->copies + at, (meshes->count++ - at) * sizeof copy);
    meshes->copies[at] = copy;
    meshes->stats->meshes++;
    return true;
}

// One part's surfaces of one material lie together.
static void find_part(const tp_mesh_copy *copy, const tephra_mesh_draw *mesh, uint32_t *first,
                      uint32_t *end)
{
    const tephra_mesh_data *data = mesh->data;
    const tephra_mesh_part *part = &data->parts[mesh->first_part];
    *first = *end;
    for (uint32_t i = part->first_surface; i < part->first_surface + part->surface_count; i++)
        if (data->surfaces[i].material == mesh->material)
        {
            uint32_t start = copy->ends[data->material_count + i];
            *first = TP_MIN(*first, start);
            *end = start + data->surfaces[i].index_count;
        }
}

tp_triangles_draw tp_mesh_copies_triangles(const tp_mesh_copies *meshes,
                                           const tephra_mesh_draw *mesh)
{
    const tp_mesh_copy *copy = &meshes->copies[find(meshes, mesh->id)];
    uint32_t first = mesh->material > 0 ? copy->ends[mesh->material - 1] : 0;
    uint32_t end = copy->ends[mesh->material];
    if (mesh->part_count < mesh->data->part_count)
        find_part(copy, mesh, &first, &end);
    return (tp_triangles_draw){
        .geometry = copy->buffer.handle,
        .index_offset = copy->index_offset + first * sizeof(uint32_t),
        .index_count = end - first,
        .culls = !mesh->data->materials[mesh->material].double_sided,
    };
}

tp_mesh_block tp_mesh_block_of(const tephra_mesh_draw *mesh, const tephra_lighting *lighting)
{
    const tephra_mesh_material *material = &mesh->data->materials[mesh->material];
    tp_mesh_block block = {
        .color = material->color,
        .to_sun = lighting->to_sun,
        .sun = lighting->sun,
        .sky = lighting->sky,
        .ground = lighting->ground,
        .opacities = {mesh->least_opacity, mesh->most_opacity},
    };
    if (material->blend == TEPHRA_BLEND_OPAQUE)
        block.color.a = 1;
    if (mesh->unlit)
    {
        block.sun = (tephra_color){0};
        block.sky = block.ground = (tephra_color){1, 1, 1, 1};
    }
    return block;
}
