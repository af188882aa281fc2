// Making a mesh's recipe from what the host gives, and freeing it.
#include "assets/mesh_state.h"

#include "assets/mesh_reading.h"
#include "geometry/vector.h"

#include <string.h>

enum
{
    MOST_CUTS = 8, // fractures of fractures
};

static const tephra_mesh no_mesh = {0};

void tephra_mesh_desc_init(tephra_mesh_desc *desc, size_t size)
{
    tephra_mesh_desc defaults = {0};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

void tephra_fracture_desc_init(tephra_fracture_desc *desc, size_t size)
{
    tephra_fracture_desc defaults = {.pieces = 24, .uv_scale = 1};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

void tp_retain_textures(tp_textures *textures, const tephra_mesh_data *data)
{
    for (uint32_t i = 0; i < data->material_count; i++)
        if (data->materials[i].texture.generation != 0)
            tp_textures_acquire(textures, data->materials[i].texture, TEPHRA_BLEND_OPAQUE);
}

void tp_release_textures(tp_textures *textures, const tephra_mesh_data *data)
{
    for (uint32_t i = 0; i < data->material_count; i++)
        tp_textures_release(textures, tp_textures_find(textures, data->materials[i].texture));
}

tp_mesh *tp_meshes_acquire(tp_meshes *meshes, tephra_mesh handle)
{
    tp_mesh *mesh = tp_handles_get(&meshes->handles, handle.index, handle.generation);
    if (mesh)
        mesh->references++;
    return mesh;
}

tp_mesh *tp_meshes_find(tp_meshes *meshes, tephra_mesh handle)
{
    tp_mesh *mesh = tp_handles_get(&meshes->handles, handle.index, handle.generation);
    if (!mesh)
        tp_fail(meshes->context, TEPHRA_ERROR_STALE, "the mesh no longer exists");
    return mesh;
}

void tp_mesh_release(tp_mesh *mesh)
{
    while (mesh && --mesh->references == 0)
    {
        tp_meshes *meshes = mesh->meshes;
        tp_recipe recipe = mesh->recipe;
        tp_handles_remove(&meshes->handles, mesh->handle.index);
        tp_release_textures(meshes->textures, &recipe.model.data);
        tp_model_destroy(&recipe.model);
        tp_arena_destroy(mesh->text);
        tp_release(meshes->context, mesh->fault, TP_MESSAGE_SIZE);
        tp_release(meshes->context, mesh, sizeof *mesh);
        if (recipe.file.on_release)
            recipe.file.on_release(recipe.file.user);
        mesh = recipe.whole;
    }
}

// Takes the recipe's model, even on failure, and copies its text.
static tephra_mesh add(tp_meshes *meshes, tp_recipe recipe)
{
    tp_context *context = meshes->context;
    tp_arena text = {.context = context};
    recipe.name = tp_arena_string(&text, recipe.name);
    recipe.source = recipe.name ? tp_arena_string(&text, recipe.source ? recipe.source : "") : NULL;
    tp_mesh *mesh = recipe.source ? tp_allocate(context, sizeof *mesh) : NULL;
    tp_handle handle = mesh ? tp_handles_add(&meshes->handles, context, mesh) : (tp_handle){0};
    if (!mesh || handle.generation == 0)
    {
        tp_release(context, mesh, sizeof *mesh);
        tp_arena_destroy(text);
        tp_model_destroy(&recipe.model);
        return no_mesh;
    }
    *mesh = (tp_mesh){meshes, handle, recipe, text, .references = 1, .held_by_creator = true};
    tp_retain_textures(meshes->textures, &recipe.model.data);
    if (recipe.whole)
        recipe.whole->references++;
    mesh->confined = recipe.whole && recipe.whole->confined;
    return (tephra_mesh){handle.index, handle.generation};
}

static tephra_mesh refuse(tp_meshes *meshes, const char *source, const char *fault)
{
    tp_fail(meshes->context, TEPHRA_ERROR_INVALID, "%s%s%s", source ? source : "",
            source ? ": " : "", fault);
    return no_mesh;
}

tephra_mesh tp_meshes_open(tp_meshes *meshes, const tephra_mesh_desc *given)
{
    tephra_mesh_desc desc = tephra_mesh_desc_default();
    if (tp_read_desc(meshes->context, &desc, sizeof desc, given, "tephra_mesh_desc") != TEPHRA_OK)
        return no_mesh;
    if (!desc.path || !*desc.path)
        return refuse(meshes, desc.source, "a mesh needs the path of its file");
    tp_recipe recipe = {TP_RECIPE_FILE, desc.path, desc.source, .file = desc};
    recipe.file.path = recipe.file.source = NULL;
    return add(meshes, recipe);
}

static const char *find_material_fault(const tp_meshes *meshes,
                                       const tephra_mesh_material *material)
{
    tephra_color color = material->color;
    if (!tp_is_usable(color.r) || !tp_is_usable(color.g) || !tp_is_usable(color.b) ||
        !tp_is_usable(color.a))
        return "a material's colour must be finite";
    if (material->blend != TEPHRA_BLEND_OPAQUE && material->blend != TEPHRA_BLEND_ALPHA)
        return "a material's blend must be opaque or alpha";
    if (material->texture.generation != 0 && !tp_textures_find(meshes->textures, material->texture))
        return "a material's texture no longer exists";
    return NULL;
}

static bool is_within(uint32_t first, uint32_t count, uint32_t total)
{
    return first <= total && count <= total - first;
}

static const char *find_part_fault(const tephra_mesh_data *data, const tephra_mesh_part *part)
{
    if (!is_within(part->first_vertex, part->vertex_count, data->vertex_count) ||
        !is_within(part->first_surface, part->surface_count, data->surface_count))
        return "a part reaches past the vertices or the surfaces";
    for (uint32_t i = 0; i < part->vertex_count; i++)
        if (!tp_mesh_vertex_is_usable(&data->vertices[part->first_vertex + i]))
            return "a vertex is not finite, or is over 1e9 from the origin";
    bool has_triangles = false;
    for (uint32_t s = 0; s < part->surface_count; s++)
    {
        const tephra_mesh_surface *surface = &data->surfaces[part->first_surface + s];
        if (!is_within(surface->first_index, surface->index_count, data->index_count))
            return "a surface reaches past the indices";
        if (surface->index_count % 3 != 0)
            return "a surface needs three indices for each triangle";
        if (surface->material >= TP_MAX(data->material_count, 1))
            return "a surface has a material that is not there";
        for (uint32_t i = 0; i < surface->index_count; i++)
            if (data->indices[surface->first_index + i] - part->first_vertex >= part->vertex_count)
                return "an index is not that of one of its part's vertices";
        has_triangles |= surface->index_count > 0;
    }
    return has_triangles ? NULL : "a part has no triangles";
}

static const char *copy_arrays(tp_meshes *meshes, tp_model *model, const tephra_mesh_data *data)
{
    static const char *const recorded = "";
    if (!data->vertices || !data->indices || !data->surfaces || !data->parts ||
        (!data->materials && data->material_count > 0))
        return "an array is null";
    for (uint32_t i = 0; i < TP_MAX(data->material_count, 1); i++)
    {
        tephra_mesh_material material =
            data->material_count ? data->materials[i] : TP_PLAIN_MATERIAL;
        const char *fault = find_material_fault(meshes, &material);
        if (fault || !tp_model_add_material(model, &material))
            return fault ? fault : recorded;
    }
    for (uint32_t i = 0; i < data->part_count; i++)
    {
        const char *fault = find_part_fault(data, &data->parts[i]);
        if (fault || !tp_model_copy_part(model, data, i))
            return fault ? fault : recorded;
    }
    tephra_mesh_vertex *vertices = (tephra_mesh_vertex *)model->data.vertices;
    for (uint32_t i = 0; i < model->data.vertex_count; i++)
        if (fabsf(tp_length(tp_vec3_of(vertices[i].normal)) - 1) > 1e-3f)
            tp_set_normal(&vertices[i], tp_widen(tp_vec3_of(vertices[i].normal)));
    return NULL;
}

tephra_mesh tp_meshes_copy(tp_meshes *meshes, const char *name, const tephra_mesh_data *data)
{
    tp_context *context = meshes->context;
    tp_recipe recipe = {TP_RECIPE_ARRAYS, name ? name : "mesh", .model.context = context};
    if (!data || data->index_count == 0)
        return refuse(meshes, recipe.name, "a mesh needs at least one triangle");

    tephra_mesh_data whole = *data;
    tephra_mesh_surface only_surface = {.index_count = data->index_count};
    tephra_mesh_part only_part = {recipe.name, 0, data->vertex_count, 0,
                                  TP_MAX(data->surface_count, 1)};
    whole.surfaces = data->surface_count ? data->surfaces : &only_surface;
    whole.surface_count = only_part.surface_count;
    whole.parts = data->part_count ? data->parts : &only_part;
    whole.part_count = TP_MAX(data->part_count, 1);

    const char *fault = copy_arrays(meshes, &recipe.model, &whole);
    if (!fault)
        return add(meshes, recipe);
    tp_model_destroy(&recipe.model);
    tp_fail(context, *fault ? TEPHRA_ERROR_INVALID : context->last_result, "%s: %s", recipe.name,
            *fault ? fault : context->last_error);
    return no_mesh;
}

tephra_mesh tp_meshes_box(tp_meshes *meshes, tephra_vec3 size, const tephra_mesh_material *material)
{
    tephra_mesh_material chosen = material ? *material : TP_PLAIN_MATERIAL;
    const char *fault = find_material_fault(meshes, &chosen);
    if (!(size.x > 0 && size.y > 0 && size.z > 0) ||
        TP_MAX(size.x, TP_MAX(size.y, size.z)) > TP_MESH_REACH)
        fault = "a box's sides must be above 0, and at most 1e9";
    if (fault)
        return refuse(meshes, NULL, fault);
    tp_recipe recipe = {TP_RECIPE_ARRAYS, "box", .model.context = meshes->context};
    if (tp_model_add_material(&recipe.model, &chosen) && tp_model_add_box(&recipe.model, size, 0))
        return add(meshes, recipe);
    tp_model_destroy(&recipe.model);
    return no_mesh;
}

static const char *find_fracture_fault(const tp_meshes *meshes, const tp_mesh *whole,
                                       const tephra_fracture_desc *desc)
{
    _Static_assert(TEPHRA_MAX_MESH_PARTS == 4096 && MOST_CUTS == 8, "the messages say so");
    if (desc->pieces < 1 || desc->pieces > TEPHRA_MAX_MESH_PARTS)
        return "a fracture needs 1 to 4096 pieces";
    if (!(desc->uv_scale > 0 && desc->uv_scale <= TP_MESH_REACH))
        return "a fracture's uv_scale must be above 0, and at most 1e9";
    int cuts = 0;
    for (; whole; whole = whole->recipe.whole)
        cuts++;
    if (cuts > MOST_CUTS)
        return "a mesh can be fractured at most 8 times over";
    return desc->inside ? find_material_fault(meshes, desc->inside) : NULL;
}

tephra_mesh tp_meshes_fracture(tp_meshes *meshes, tephra_mesh whole,
                               const tephra_fracture_desc *given)
{
    tp_context *context = meshes->context;
    tephra_fracture_desc desc = tephra_fracture_desc_default();
    tp_mesh *mesh = tp_meshes_find(meshes, whole);
    if (!mesh ||
        tp_read_desc(context, &desc, sizeof desc, given, "tephra_fracture_desc") != TEPHRA_OK)
        return no_mesh;
    const char *fault = find_fracture_fault(meshes, mesh, &desc);
    if (fault)
        return refuse(meshes, desc.source, fault);

    tp_recipe recipe = {TP_RECIPE_FRACTURE, mesh->recipe.name, desc.source,
                        .fracture = desc,   .whole = mesh,     .model.context = context};
    if (desc.inside && !tp_model_add_material(&recipe.model, desc.inside))
    {
        tp_model_destroy(&recipe.model);
        return no_mesh;
    }
    recipe.fracture.inside = recipe.model.data.materials;
    recipe.fracture.source = NULL;
    return add(meshes, recipe);
}
