#include "spots.h"

#include <cglm/quat.h>

#include <math.h>
#include <string.h>

typedef struct walk
{
    const tephra_draw_list *list;
    const tephra_draw_item *item;
    tp_spot_visitor *visit;
    void *context;
} walk;

static tephra_position moved(tephra_position from, const float *by, double times)
{
    return (tephra_position){from.x + by[0] * times, from.y + by[1] * times,
                             from.z + by[2] * times};
}

static tephra_color unpack(const uint16_t *halves)
{
    return (tephra_color){tephra_half_to_float(halves[0]), tephra_half_to_float(halves[1]),
                          tephra_half_to_float(halves[2]), tephra_half_to_float(halves[3])};
}

static void visit_sprite(const walk *self, const tephra_sprite *sprite)
{
    double sine = fabsf(sinf(sprite->rotation)), cosine = fabsf(cosf(sprite->rotation));
    double half_width = fabsf(sprite->size[0]) / 2, half_height = fabsf(sprite->size[1]) / 2;
    self->visit(self->context,
                &(tp_spot){moved(self->list->eye, sprite->position, 1),
                           half_width * cosine + half_height * sine,
                           half_width * sine + half_height * cosine, unpack(sprite->color)});
}

static void visit_ends(const walk *self, tephra_position middle, const float *way, double reach,
                       const uint16_t *color)
{
    for (int side = -1; side <= 1; side += 2)
        self->visit(self->context,
                    &(tp_spot){moved(middle, way, side * reach), .color = unpack(color)});
}

static void visit_quad(const walk *self, const tephra_quad *quad)
{
    tephra_position centre = moved(self->list->eye, quad->position, 1);
    visit_ends(self, moved(centre, quad->up, 0.5), quad->right, 0.5, quad->color);
    visit_ends(self, moved(centre, quad->up, -0.5), quad->right, 0.5, quad->color);
}

static void visit_segment(const walk *self, const tephra_strip_segment *segment)
{
    const tephra_strip_point *ends[] = {&segment->tail, &segment->head};
    for (int i = 0; i < 2; i++)
        visit_ends(self, moved(self->list->eye, ends[i]->position, 1), ends[i]->side, 1,
                   ends[i]->color);
}

static void visit_surface(const walk *self, const tephra_mesh_surface *surface,
                          const tephra_part_pose *pose, tephra_position anchor)
{
    const tephra_mesh_data *mesh = self->item->mesh->data;
    tephra_quat q = pose->rotation;
    tephra_position centre = moved(anchor, pose->position, 1);
    for (uint32_t i = 0; pose->scale > 0 && i < surface->index_count; i++)
    {
        vec3 vertex;
        memcpy(vertex, mesh->vertices[mesh->indices[surface->first_index + i]].position,
               sizeof vertex);
        glm_quat_rotatev((versor){q.x, q.y, q.z, q.w}, vertex, vertex);
        self->visit(self->context,
                    &(tp_spot){moved(centre, vertex, pose->scale), .color = {1, 1, 1, 1}});
    }
}

static void visit_object(const walk *self, const tephra_mesh_instance *instance)
{
    const tephra_mesh_data *mesh = self->item->mesh->data;
    for (uint32_t index = 0; index < mesh->part_count; index++)
    {
        const tephra_mesh_part *part = &mesh->parts[index];
        for (uint32_t i = part->first_surface; i < part->first_surface + part->surface_count; i++)
            if (mesh->surfaces[i].material == self->item->mesh->material)
                visit_surface(
                    self, &mesh->surfaces[i],
                    &self->list->poses[instance->first_pose + index * instance->pose_step],
                    moved(self->list->eye, instance->offset, 1));
    }
}

// Each is taken for a ball, since there may be thousands.
static void visit_mesh_particles(const walk *self, const tephra_mesh_particle *particles)
{
    const tephra_mesh_data *mesh = self->item->mesh->data;
    float reach[3] = {0};
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        for (int c = 0; c < 3; c++)
            reach[c] = fmaxf(reach[c], fabsf(mesh->vertices[i].position[c]));
    for (const tephra_mesh_particle *at = particles; at < particles + self->item->count; at++)
    {
        double radius =
            hypotf(hypotf(reach[0] * at->size[0], reach[1] * at->size[1]), reach[2] * at->size[2]);
        self->visit(self->context, &(tp_spot){moved(self->list->eye, at->position, 1), radius,
                                              radius, unpack(at->color)});
    }
}

static void visit_ring(const walk *self, const tephra_ring *ring)
{
    bool has_quads = self->item->layout == TEPHRA_LAYOUT_RING_QUAD;
    tephra_sprite sprite;
    tephra_quad quad;
    for (uint64_t index = ring->expired; index < ring->expired + self->item->count; index++)
        if (has_quads && tephra_ring_quad(ring, index, &quad))
            visit_quad(self, &quad);
        else if (!has_quads && tephra_ring_sprite(ring, index, &sprite))
            visit_sprite(self, &sprite);
}

static void visit_instance(const walk *self, const void *instance)
{
    if (self->item->layout == TEPHRA_LAYOUT_SPRITE)
        visit_sprite(self, instance);
    else if (self->item->layout == TEPHRA_LAYOUT_QUAD)
        visit_quad(self, instance);
    else if (self->item->layout == TEPHRA_LAYOUT_STRIP_SEGMENT)
        visit_segment(self, instance);
    else if (self->item->layout == TEPHRA_LAYOUT_MESH_INSTANCE)
        visit_object(self, instance);
}

void tp_each_spot(const tephra_draw_list *list, const tephra_draw_item *item,
                  tp_spot_visitor *visit, void *context)
{
    const walk self = {list, item, visit, context};
    if (item->ring)
    {
        visit_ring(&self, item->ring);
        return;
    }
    const char *instances = (const char *)list->vertices + item->offset;
    if (item->layout == TEPHRA_LAYOUT_MESH_PARTICLE)
        visit_mesh_particles(&self, (const void *)instances);
    else
        for (size_t i = 0; i < item->count; i++)
            visit_instance(&self, instances + i * item->stride);
}

static float peak_of(tephra_color color)
{
    return fmaxf(fmaxf(color.r, color.g), color.b);
}

static void note_peak(void *context, const tp_spot *spot)
{
    float *peak = context;
    *peak = fmaxf(*peak, peak_of(spot->color));
}

static float item_peak(const tephra_draw_list *list, const tephra_draw_item *item)
{
    float peak = item->kind == TEPHRA_DRAW_MESH ? 1 : 0;
    for (int i = 0; item->ring && i < 6; i++)
        peak = fmaxf(peak, item->ring->color[i / 3][i % 3]);
    if (!item->ring && item->kind != TEPHRA_DRAW_MESH)
        tp_each_spot(list, item, note_peak, &peak);
    if (item->mesh)
        peak *= peak_of(item->mesh->data->materials[item->mesh->material].color);
    return item->material->style ? peak * peak_of(item->material->style->tint) : peak;
}

bool tp_has_color_above(const tephra_draw_list *list, float limit)
{
    for (uint32_t i = 0; i < list->item_count; i++)
        if (item_peak(list, &list->items[i]) > limit)
            return true;
    return false;
}
