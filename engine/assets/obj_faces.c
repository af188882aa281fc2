// Turns an .obj file's faces into the triangles and shared vertices of a model.
#include "assets/obj.h"

#include "assets/polygon.h"
#include "geometry/vector.h"

#include <stdlib.h>
#include <string.h>

enum
{
    MOST_LOOKS = 32,          // for a vertex to share, so that the hub of a fan costs no more
    CUTTING_BUDGET = 1 << 27, // about a second's work
};

// What a vertex was made from, beside its position.
typedef struct origin
{
    uint32_t earlier; // one more than the previous vertex with that position, or 0
    uint32_t uv;
    int64_t shading; // a normal, or below 0 a smoothing group
} origin;

typedef struct builder
{
    tp_obj *obj;
    tp_model *model;
    uint32_t *latest; // for each position, one more than the latest vertex to have it, or 0
    origin *origins;
    uint32_t base; // the first vertex of this part and material
    tp_polygon_corner *polygon;
    uint32_t *triples, *vertices;
    int64_t budget;
} builder;

static int by_part_and_material(const void *left, const void *right)
{
    const tp_obj_face *a = left, *b = right;
    if (a->part != b->part || a->material != b->material)
        return a->part != b->part ? a->part - b->part : a->material - b->material;
    return a->first_corner < b->first_corner ? -1 : a->first_corner > b->first_corner;
}

static tephra_mesh_vertex make_vertex(const tp_obj *obj, const tp_obj_face *face,
                                      tp_obj_corner corner)
{
    const tp_obj_material *material = &obj->materials.items[face->material];
    tephra_mesh_vertex vertex = {0};
    memcpy(vertex.position, obj->positions[corner.position - 1], sizeof vertex.position);
    if (corner.normal)
        memcpy(vertex.normal, obj->normals[corner.normal - 1], sizeof vertex.normal);
    for (int c = 0; corner.uv && c < 2; c++)
    {
        double value =
            (double)obj->uvs[corner.uv - 1][c] * material->scale[c] + material->offset[c];
        value = fmin(fmax(value, -TP_MESH_REACH), TP_MESH_REACH);
        vertex.uv[c] = (float)(c == 1 ? 1 - value : value); // its v runs up the image
    }
    return vertex;
}

// A corner with no normal gathers those of its faces: its own, or all in its smoothing group.
static bool add_corner(builder *self, const tp_obj_face *face, tp_obj_corner corner,
                       tephra_position face_normal, uint32_t *index)
{
    tp_model *model = self->model;
    if (corner.normal && tp_length(tp_vec3_of(self->obj->normals[corner.normal - 1])) == 0)
        corner.normal = 0;
    uint32_t *latest = &self->latest[corner.position - 1], found = *latest;
    origin wanted = {*latest, corner.uv, corner.normal ? corner.normal : -(int64_t)face->smoothing};
    for (int looks = 0; found > self->base && (self->origins[found - 1].uv != wanted.uv ||
                                               self->origins[found - 1].shading != wanted.shading);)
        found = ++looks < MOST_LOOKS ? self->origins[found - 1].earlier : 0;
    if (found <= self->base || wanted.shading == 0)
    {
        if (!tp_model_add_vertex(model, make_vertex(self->obj, face, corner)))
            return false;
        found = *latest = model->data.vertex_count;
        self->origins[found - 1] = wanted;
    }
    *index = found - 1;
    if (!corner.normal)
    {
        tephra_mesh_vertex *vertex = (tephra_mesh_vertex *)&model->data.vertices[*index];
        tephra_vec3 sum = tp_add(tp_vec3_of(vertex->normal), tp_narrow(face_normal));
        memcpy(vertex->normal, &sum, sizeof sum);
    }
    return true;
}

// The part and the material are added with their first triangle, so that none is empty.
static bool prepare(builder *self, const tp_obj_face *face, const tp_obj_face **previous)
{
    const tp_obj_face *last = *previous;
    *previous = face;
    if (last && last->part == face->part && last->material == face->material)
        return true;
    self->base = self->model->data.vertex_count;
    return ((last && last->part == face->part) ||
            tp_model_begin_part(self->model, self->obj->part_names.items[face->part])) &&
           tp_obj_add_material(self->obj->reading, &self->obj->materials.items[face->material]);
}

static bool add_face(builder *self, const tp_obj_face *face, const tp_obj_face **previous)
{
    tp_obj *obj = self->obj;
    const tp_obj_corner *corners = obj->corners + face->first_corner;
    tp_polygon_corner *polygon = self->polygon;
    for (uint32_t i = 0; i < face->corner_count; i++)
    {
        polygon[i].position = obj->positions[corners[i].position - 1];
        self->vertices[i] = UINT32_MAX;
    }
    if (!tp_polygon_cut(polygon, face->corner_count, self->triples, &self->budget))
        return tp_reading_fail(obj->reading,
                               "%s:%u: its concave faces have too many corners: export triangles",
                               obj->reading->path, face->line);
    tephra_position normal = tp_polygon_normal(polygon, face->corner_count);
    for (size_t triangle = 0; triangle + 2 < face->corner_count; triangle++)
    {
        const uint32_t *t = self->triples + 3 * triangle;
        uint32_t *vertices = self->vertices;
        if (tp_is_collapsed(polygon[t[0]].position, polygon[t[1]].position, polygon[t[2]].position))
            continue;
        bool ok = prepare(self, face, previous);
        for (int i = 0; ok && i < 3; i++)
            ok = vertices[t[i]] != UINT32_MAX ||
                 add_corner(self, face, corners[t[i]], normal, &vertices[t[i]]);
        if (!ok ||
            !tp_model_add_triangle(self->model, vertices[t[0]], vertices[t[1]], vertices[t[2]],
                                   obj->materials.items[face->material].added - 1))
            return false;
    }
    return true;
}

bool tp_obj_add_parts(tp_obj *obj)
{
    tp_arena *scratch = &obj->reading->scratch;
    const tp_obj_face *last = &obj->faces[obj->face_count - 1], *previous = NULL;
    builder self = {
        .obj = obj,
        .model = obj->reading->model,
        .latest = tp_arena_array(scratch, obj->position_count, sizeof *self.latest),
        .origins = tp_arena_array(scratch, last->first_corner + last->corner_count, sizeof(origin)),
        .polygon = tp_arena_array(scratch, obj->most_corners, sizeof *self.polygon),
        .triples = tp_arena_array(scratch, obj->most_corners, 3 * sizeof *self.triples),
        .vertices = tp_arena_array(scratch, obj->most_corners, sizeof *self.vertices),
        .budget = CUTTING_BUDGET,
    };
    if (!self.latest || !self.origins || !self.polygon || !self.triples || !self.vertices)
        return false;
    obj->reading->most_materials = (uint32_t)obj->materials.count;
    qsort(obj->faces, obj->face_count, sizeof *obj->faces, by_part_and_material);
    for (uint32_t i = 0; i < obj->face_count; i++)
        if (tp_is_cancelled(obj->reading->context) || !add_face(&self, &obj->faces[i], &previous))
            return false;
    tephra_mesh_vertex *vertices = (tephra_mesh_vertex *)self.model->data.vertices;
    for (uint32_t i = 0; i < self.model->data.vertex_count; i++)
        tp_set_normal(&vertices[i], tp_widen(tp_vec3_of(vertices[i].normal)));
    return true;
}
