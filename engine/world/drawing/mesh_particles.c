// Builds the instances of mesh particles, in runs that share a part and whether they are fading.
#include "assets/meshes.h"
#include "draw/half.h"
#include "particles/look.h"
#include "world/drawing/figure_builder.h"
#include "world/world.h"

// Parts a particle's choice of part from its other random numbers.
static const uint32_t PART_KEY = 0x70617274;

typedef struct caster
{
    const tp_figure_builder *builder;
    const tp_mesh_contents *contents;
    const tp_mesh_view *mesh;
    const tephra_image *white;
    float reach; // of the mesh at size 1
} caster;

// Consecutive births take the parts in turn, so a burst of as many has each once.
static uint32_t part_of(const caster *self, uint32_t index)
{
    const tp_emitter *emitter = self->builder->emitter;
    uint32_t parts = self->mesh->data.part_count;
    if (!self->builder->figure->parts)
        return 0;
    return (*tp_lanes(emitter, index)->id % parts + tp_random_key(emitter->key, PART_KEY) % parts) %
           parts;
}

// Leaves each key as twice the part, plus 1 if the particle is fading.
static void sort_into_runs(const caster *self)
{
    const tp_figure_builder *builder = self->builder;
    tp_ranked *order = builder->drawing->order;
    uint32_t count = builder->emitter->count;
    bool leaves_blend = builder->figure->blend == TEPHRA_BLEND_ALPHA;
    tephra_style style;
    tp_effect_style(builder->emitter, &style);
    if (tp_needs_sorting(builder->figure->blend))
        tp_builder_sort_by_depth(builder);
    for (uint32_t i = 0; i < count; i++)
    {
        float alpha = builder->drawing->appearances[order[i].index].color[3] * style.tint.a;
        order[i].key = 2 * part_of(self, order[i].index) + (leaves_blend && alpha < 0.999F);
    }
    tp_sort(order, order + count, count);
}

static tephra_mesh_particle cast(const caster *self, uint32_t index, uint32_t part, tp_box *box)
{
    const tp_figure_builder *builder = self->builder;
    const tp_emitter *emitter = builder->emitter;
    const tephra_block *lanes = tp_lanes(emitter, index);
    const tp_appearance *own = &builder->drawing->appearances[index];
    int32_t column = builder->figure->orientation;
    tephra_mesh_particle particle = {
        .rotation = tp_quat_or_none(column >= 0 ? tp_quat_in(tp_column(lanes, (uint32_t)column))
                                                : tp_quat_about(TP_UP, *lanes->rotation))};
    if (tp_is_local(emitter))
        particle.rotation = tp_quat_times(emitter->effect->pose.rotation, particle.rotation);
    float *size = particle.size;
    for (int c = 0; c < 3; c++)
        size[c] = tp_tame(own->size[c] * emitter->effect->scale);
    tp_half_color(own->color, particle.color);

    tephra_vec3 position = tp_builder_place(builder, tp_vector_in(lanes->position));
    float reach = self->reach * fmaxf(size[0], fmaxf(size[1], size[2]));
    tp_box_include(box, tp_add(position, (tephra_vec3){reach, reach, reach}));
    tp_box_include(box, tp_sub(position, (tephra_vec3){reach, reach, reach}));
    if (builder->figure->parts)
    {
        tephra_vec3 centre = self->contents->solids.items[part].centre;
        centre = (tephra_vec3){centre.x * size[0], centre.y * size[1], centre.z * size[2]};
        position = tp_sub(position, tp_rotate(particle.rotation, centre));
    }
    particle.position[0] = tp_tame(position.x);
    particle.position[1] = tp_tame(position.y);
    particle.position[2] = tp_tame(position.z);
    return particle;
}

static bool add_material(const caster *self, tp_figure_piece piece, uint32_t material, bool fading)
{
    const tp_figure *figure = self->builder->figure;
    const tephra_image *own = self->mesh->images[material];
    bool solid = figure->blend == TEPHRA_BLEND_ALPHA && !fading &&
                 self->mesh->data.materials[material].blend == TEPHRA_BLEND_OPAQUE;
    piece.mesh.material = material;
    piece.material = (tephra_material){
        .blend = solid ? TEPHRA_BLEND_OPAQUE : figure->blend,
        .image = figure->texture ? &figure->texture->image : (own ? own : self->white),
        .repeats = true,
    };
    return tp_builder_add_piece(self->builder, &piece);
}

// Adds a piece for each material of the run's part, or of the whole mesh.
static bool add_run(const caster *self, tp_figure_piece piece, uint32_t key)
{
    const tp_figure *figure = self->builder->figure;
    const tephra_mesh_data *data = &self->mesh->data;
    uint32_t first = figure->parts ? key / 2 : 0, count = figure->parts ? 1 : data->part_count;
    piece.mesh = (tephra_mesh_draw){.id = self->mesh->serial,
                                    .data = data,
                                    .most_opacity = 1,
                                    .first_part = first,
                                    .part_count = count,
                                    .unlit = !figure->lit};
    const tp_figure_drawing *drawing = self->builder->drawing;
    uint32_t earliest = drawing->piece_count;
    for (const tephra_mesh_part *part = data->parts + first; count-- > 0; part++)
        for (uint32_t i = 0; i < part->surface_count; i++)
        {
            const tephra_mesh_surface *surface = &data->surfaces[part->first_surface + i];
            bool needed = surface->index_count > 0;
            for (uint32_t known = earliest; needed && known < drawing->piece_count; known++)
                needed = drawing->pieces[known].mesh.material != surface->material;
            if (needed && !add_material(self, piece, surface->material, key % 2))
                return false;
        }
    return true;
}

static uint32_t triangles_of(const caster *self, uint32_t part)
{
    const tephra_mesh_data *data = &self->mesh->data;
    bool whole = !self->builder->figure->parts;
    uint32_t indices = 0;
    for (uint32_t p = whole ? 0 : part; p < (whole ? data->part_count : part + 1); p++)
        for (uint32_t i = 0; i < data->parts[p].surface_count; i++)
            indices += data->surfaces[data->parts[p].first_surface + i].index_count;
    return TP_MAX(indices / 3, 1U);
}

bool tp_build_mesh_particles(const tp_figure_builder *builder)
{
    tp_figure_drawing *drawing = builder->drawing;
    const tp_mesh_contents *contents = tp_mesh_contents_of(builder->figure->mesh);
    if (!contents)
        return true;
    caster self = {builder, contents, builder->figure->parts ? contents->pieces : contents->intact,
                   tp_textures_white(&builder->world->textures),
                   tp_figure_mesh_reach(builder->figure)};
    uint32_t count = builder->emitter->count, triangles = TEPHRA_MAX_FIGURE_TRIANGLES;
    if (!self.white ||
        !tp_reserve(&builder->world->context, &drawing->particles, &drawing->particle_capacity,
                    (size_t)drawing->particle_count + count, sizeof(tephra_mesh_particle)))
        return false;

    sort_into_runs(&self);
    for (uint32_t rank = 0; rank < count;)
    {
        uint32_t key = drawing->order[rank].key, each = triangles_of(&self, key / 2);
        tp_figure_piece piece = {builder->emitter, .first = drawing->particle_count,
                                 .box = TP_EMPTY_BOX};
        for (; rank < count && drawing->order[rank].key == key; rank++)
            if (each <= triangles)
            {
                triangles -= each;
                drawing->particles[piece.first + piece.count++] =
                    cast(&self, drawing->order[rank].index, key / 2, &piece.box);
            }
        drawing->particle_count += piece.count;
        if (!add_run(&self, piece, key))
            return false;
    }
    return true;
}
