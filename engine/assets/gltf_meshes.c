// Primitives, and the parts that their instances become.
#include "assets/gltf.h"

#include "geometry/vector.h"

#include <stdio.h>
#include <string.h>

enum
{
    TRIANGLES = 4, // the modes below it are points and lines
    TRIANGLE_STRIP = 5,
    TRIANGLE_FAN = 6,
};

typedef struct primitive
{
    const tp_gltf_accessor *positions, *normals, *uvs, *indices;
    uint32_t mode, material, triangle_count;
} primitive;

typedef struct mesh
{
    primitive *primitives; // those with triangles
    uint32_t count;
    uint64_t triangle_count;
} mesh;

typedef struct builder
{
    tp_gltf *gltf;
    tp_model *model;
    // For each of a primitive's vertices, one more than its index in the model. Indices only rise,
    // so what earlier primitives have left here is known by being too low.
    uint32_t *added;
    uint32_t most_vertices;
    const tp_gltf_instance *instance;
    tp_gltf_matrix for_normals;
    bool mirrored, begun;
} builder;

static bool read_attributes(tp_gltf *gltf, const tp_gltf_item *item, const cJSON *json,
                            primitive *out)
{
    const cJSON *attributes = tp_json_member(json, "attributes");
    char uv_key[32];
    snprintf(uv_key, sizeof uv_key, "TEXCOORD_%u", gltf->mappings[out->material].set);
    if (!tp_gltf_accessor_at(gltf, item, attributes, "POSITION", 3, &out->positions) ||
        !tp_gltf_accessor_at(gltf, item, attributes, "NORMAL", 3, &out->normals) ||
        !tp_gltf_accessor_at(gltf, item, attributes, uv_key, 2, &out->uvs) ||
        !tp_gltf_accessor_at(gltf, item, json, "indices", 1, &out->indices))
        return false;
    if (!out->positions)
        return tp_gltf_fail(gltf, item, "a primitive has no POSITION");
    if (!out->positions->data && tp_gltf_extension(json, "KHR_draco_mesh_compression"))
        return tp_gltf_fail(gltf, item,
                            "Draco compression (KHR_draco_mesh_compression) is not supported");
    uint32_t count = out->positions->count;
    if ((out->normals && out->normals->count != count) || (out->uvs && out->uvs->count != count))
        return tp_gltf_fail(gltf, item, "a primitive's %s and POSITION differ in count",
                            out->normals && out->normals->count != count ? "NORMAL" : uv_key);
    return true;
}

static bool read_primitive(tp_gltf *gltf, const tp_gltf_item *item, const cJSON *json,
                           primitive *out)
{
    tp_gltf_item *material;
    *out = (primitive){.mode = TRIANGLES};
    if (!tp_gltf_whole(gltf, item, json, "mode", &out->mode) ||
        !tp_gltf_follow(gltf, item, tp_json_member(json, "material"), &gltf->materials, &material))
        return false;
    if (out->mode > TRIANGLE_FAN)
        return tp_gltf_fail(gltf, item, "there is no primitive mode %u", out->mode);
    if (out->mode < TRIANGLES)
        return tp_reading_warn(gltf->reading, "points and lines are left out");
    out->material = material ? (uint32_t)(material - gltf->materials.items) : gltf->materials.count;
    if (!read_attributes(gltf, item, json, out))
        return false;
    uint32_t corners = (out->indices ? out->indices : out->positions)->count;
    if (corners < 3 || (out->mode == TRIANGLES && corners % 3 != 0))
        return tp_gltf_fail(gltf, item, "a count of %u %s does not make whole triangles", corners,
                            out->indices ? "indices" : "vertices");
    out->triangle_count = out->mode == TRIANGLES ? corners / 3 : corners - 2;
    return true;
}

static const mesh *read_mesh(builder *self, tp_gltf_item *item)
{
    if (item->read)
        return item->read;
    const cJSON *list = tp_json_member(item->json, "primitives");
    if (!list || !cJSON_IsArray(list))
    {
        tp_gltf_fail(self->gltf, item, "lacks its \"primitives\"");
        return NULL;
    }
    tp_arena *scratch = &self->gltf->reading->scratch;
    primitive *all = tp_arena_array(scratch, (size_t)cJSON_GetArraySize(list), sizeof *all);
    mesh *made = item->read = all ? tp_arena_array(scratch, 1, sizeof *made) : NULL;
    if (!made)
        return NULL;
    made->primitives = all;
    for (const cJSON *json = list->child; json; json = json->next)
    {
        primitive *next = &all[made->count];
        if (!read_primitive(self->gltf, item, json, next))
            return NULL;
        if (next->triangle_count == 0)
            continue;
        made->count++;
        made->triangle_count += next->triangle_count;
        self->most_vertices = TP_MAX(self->most_vertices, next->positions->count);
    }
    return made;
}

static void apply(const tp_gltf_matrix *matrix, const double *v, double *out)
{
    for (int row = 0; row < 3; row++)
        out[row] = matrix->columns[0][row] * v[0] + matrix->columns[1][row] * v[1] +
                   matrix->columns[2][row] * v[2] + matrix->columns[3][row];
}

// Its normal is zero if the file has none that is of use.
static bool read_vertex(builder *self, const primitive *from, uint32_t index,
                        tephra_mesh_vertex *vertex)
{
    double given[3], position[3], normal[3] = {0}, uv[2] = {0};
    tp_gltf_element(from->positions, index, given);
    apply(&self->instance->matrix, given, position);
    if (from->normals)
    {
        tp_gltf_element(from->normals, index, given);
        apply(&self->for_normals, given, normal);
    }
    if (from->uvs)
        tp_gltf_element(from->uvs, index, uv);
    double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (int c = 0; c < 3; c++)
    {
        vertex->position[c] = (float)position[c];
        vertex->normal[c] = length > 0 && isfinite(length) ? (float)(normal[c] / length) : 0;
    }
    for (int c = 0; c < 2; c++)
    {
        const float *row = self->gltf->mappings[from->material].rows[c];
        vertex->uv[c] = (float)(row[0] * uv[0] + row[1] * uv[1] + row[2]);
    }
    return tp_mesh_vertex_is_usable(vertex) ||
           tp_gltf_fail(self->gltf, self->instance->mesh,
                        "vertex %u is not finite (NaN or infinity), or is over 1e9 from the origin",
                        index);
}

static bool find_corners(builder *self, const primitive *from, uint32_t triangle, uint32_t *corners)
{
    uint32_t first = from->mode == TRIANGLES ? 3 * triangle : triangle;
    bool flip = self->mirrored != (from->mode == TRIANGLE_STRIP && triangle % 2 == 1);
    corners[0] = from->mode == TRIANGLE_FAN ? 0 : first;
    corners[1] = first + (flip ? 2 : 1);
    corners[2] = first + (flip ? 1 : 2);
    for (int i = 0; from->indices && i < 3; i++)
    {
        double index;
        tp_gltf_element(from->indices, corners[i], &index);
        corners[i] = (uint32_t)index;
        if (corners[i] >= from->positions->count)
            return tp_gltf_fail(self->gltf, self->instance->mesh,
                                "index %u is out of range: the primitive has %u vertices",
                                corners[i], from->positions->count);
    }
    return true;
}

// A corner with no normal takes the triangle's, and so is not shared.
static bool add_corner(builder *self, const tephra_mesh_vertex *vertices, int corner,
                       uint32_t *added)
{
    tephra_mesh_vertex vertex = vertices[corner];
    if (vertex.normal[0] != 0 || vertex.normal[1] != 0 || vertex.normal[2] != 0)
        *added = self->model->data.vertex_count + 1;
    else
    {
        tephra_vec3 first = tp_vec3_of(vertices[0].position);
        tephra_vec3 normal = tp_cross(tp_sub(tp_vec3_of(vertices[1].position), first),
                                      tp_sub(tp_vec3_of(vertices[2].position), first));
        tp_set_normal(&vertex, tp_widen(normal));
    }
    return tp_model_add_vertex(self->model, vertex);
}

// The primitive's vertices start at `base` in the model.
static bool add_triangle(builder *self, const primitive *from, uint32_t triangle, uint32_t base)
{
    tp_model *model = self->model;
    uint32_t corners[3], indices[3];
    tephra_mesh_vertex vertices[3];
    if (!find_corners(self, from, triangle, corners))
        return false;
    for (int i = 0; i < 3; i++)
        if (self->added[corners[i]] > base)
            vertices[i] = model->data.vertices[self->added[corners[i]] - 1];
        else if (!read_vertex(self, from, corners[i], &vertices[i]))
            return false;
    if (tp_is_collapsed(vertices[0].position, vertices[1].position, vertices[2].position))
        return true;
    if (!self->begun && !tp_model_begin_part(model, self->instance->name))
        return false;
    self->begun = true;
    for (int i = 0; i < 3; i++)
    {
        uint32_t *added = &self->added[corners[i]];
        indices[i] = *added > base ? *added - 1 : model->data.vertex_count;
        if (*added <= base && !add_corner(self, vertices, i, added))
            return false;
    }
    return tp_model_add_triangle(model, indices[0], indices[1], indices[2], from->material);
}

// Normals take the inverse of the transpose, whose columns are these cross products over the
// determinant.
static void begin_instance(builder *self, const tp_gltf_instance *instance)
{
    const double(*axes)[3] = instance->matrix.columns;
    double(*crosses)[3] = self->for_normals.columns;
    for (int i = 0; i < 3; i++)
        for (int c = 0; c < 3; c++)
        {
            const double *a = axes[(i + 1) % 3], *b = axes[(i + 2) % 3];
            crosses[i][c] = a[(c + 1) % 3] * b[(c + 2) % 3] - a[(c + 2) % 3] * b[(c + 1) % 3];
        }
    self->mirrored =
        axes[0][0] * crosses[0][0] + axes[0][1] * crosses[0][1] + axes[0][2] * crosses[0][2] < 0;
    for (int i = 0; self->mirrored && i < 9; i++)
        crosses[i / 3][i % 3] *= -1;
    self->instance = instance;
    self->begun = false;
}

static bool add_part(builder *self, const tp_gltf_instance *instance)
{
    const mesh *from = instance->mesh->read;
    tp_model *model = self->model;
    begin_instance(self, instance);
    for (const primitive *next = from->primitives; next < from->primitives + from->count; next++)
    {
        if (next->material == model->data.material_count &&
            !tp_model_add_material(model, &TP_PLAIN_MATERIAL))
            return false;
        uint32_t base = model->data.vertex_count;
        for (uint32_t i = 0; i < next->triangle_count; i++)
            if ((i % 4096 == 0 && tp_is_cancelled(model->context)) ||
                !add_triangle(self, next, i, base))
                return false;
    }
    return self->begun ||
           tp_reading_warn(self->gltf->reading, "\"%s\" has no triangles, and is left out",
                           instance->name);
}

bool tp_gltf_add_parts(tp_gltf *gltf, const tp_gltf_instance *instances, uint32_t count)
{
    builder self = {.gltf = gltf, .model = gltf->reading->model};
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < count; i++)
    {
        const mesh *found = read_mesh(&self, instances[i].mesh);
        if (!found)
            return false;
        triangles += found->triangle_count;
    }
    if (triangles > TEPHRA_MAX_MESH_TRIANGLES)
        return tp_gltf_fail(gltf, NULL, "a mesh may have at most %d triangles, and this has %llu",
                            TEPHRA_MAX_MESH_TRIANGLES, (unsigned long long)triangles);
    self.added = tp_arena_array(&gltf->reading->scratch, self.most_vertices, sizeof *self.added);
    bool ok = self.added != NULL;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = add_part(&self, &instances[i]);
    return ok;
}
