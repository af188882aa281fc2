#include "world/drawing/objects.h"

#include "world/destructibles/visuals.h"
#include "world/world.h"

#include <float.h>

typedef struct tp_seen
{
    tp_sight sight;
    uint32_t slot;
    tp_box box; // relative to the eye
} tp_seen;

/// One material of one mesh, in one blend, for a run of the instances.
typedef struct tp_coat
{
    tephra_mesh_draw draw;
    tephra_material material;
    uint32_t first, count;
    bool used;   // by some surface
    bool fading; // it blends what an opaque material has that is fading
} tp_coat;

static const float ALMOST_SOLID = 1 - FLT_EPSILON / 2; // the last float below 1

void tp_mesh_drawing_destroy(tp_mesh_drawing *drawing, tp_context *context)
{
    tp_poses_destroy(&drawing->poses, context);
    tp_release(context, drawing->seen, drawing->seen_capacity * sizeof(tp_seen));
    tp_release(context, drawing->order, drawing->order_capacity * sizeof(tp_ranked));
    tp_release(context, drawing->instances,
               drawing->instance_capacity * sizeof(tephra_mesh_instance));
    tp_release(context, drawing->coats, drawing->coat_capacity * sizeof(tp_coat));
}

static uint32_t count_poses(const tp_sight *sight)
{
    return sight->whole ? 1 : sight->mesh->data.part_count;
}

static bool is_in_view(tp_seen *seen, const tp_eye *eye)
{
    seen->box = tp_box_relative(&seen->sight.bounds, eye->position);
    float square = 0;
    for (int c = 0; c < 3; c++)
    {
        float gap = TP_MAX(TP_MAX(seen->box.min[c], -seen->box.max[c]), 0);
        square += gap * gap;
    }
    return square <= seen->sight.cull_distance * seen->sight.cull_distance &&
           tp_eye_sees(eye, &seen->box, 0);
}

// Room is for all the slots, so that turning the camera allocates nothing here.
static bool find_objects(tp_mesh_drawing *drawing, tephra_world *world, const tp_eye *eye)
{
    tp_context *context = &world->context;
    uint32_t slots = tp_world_sight_slots(world);
    if (!tp_poses_reserve_slots(&drawing->poses, context, slots) ||
        !tp_reserve(context, &drawing->seen, &drawing->seen_capacity, slots, sizeof(tp_seen)) ||
        !tp_reserve(context, &drawing->order, &drawing->order_capacity, 2 * (size_t)slots,
                    sizeof(tp_ranked)) ||
        !tp_reserve(context, &drawing->instances, &drawing->instance_capacity, slots,
                    sizeof(tephra_mesh_instance)))
        return false;

    size_t lacking = 0;
    for (uint32_t slot = 0; slot < slots; slot++)
    {
        uint32_t index = drawing->seen_count;
        tp_seen *seen = &drawing->seen[index];
        if (!tp_world_sight(world, slot, &seen->sight) || !is_in_view(seen, eye))
            continue;
        seen->slot = slot;
        lacking += tp_poses_lack(&drawing->poses, slot, count_poses(&seen->sight));
        drawing->order[index] = (tp_ranked){(uint32_t)seen->sight.mesh->serial, index};
        drawing->seen_count++;
    }
    tp_sort(drawing->order, drawing->order + drawing->seen_count, drawing->seen_count);
    return tp_poses_make_room(&drawing->poses, context, lacking);
}

static const tp_seen *seen_at(const tp_mesh_drawing *drawing, uint32_t instance)
{
    return &drawing->seen[drawing->order[instance].index];
}

static tephra_mesh_instance pose(tp_poses *poses, const tephra_world *world, const tp_seen *seen,
                                 const tp_eye *eye)
{
    const tp_sight *sight = &seen->sight;
    uint32_t count = count_poses(sight);
    tephra_part_pose *stale =
        tp_poses_claim(poses, seen->slot, count, sight->serial, sight->revision);
    if (stale)
        tp_world_sight_poses(world, seen->slot, stale);
    tephra_vec3 offset = tp_narrow(tp_position_minus(sight->anchor, eye->position));
    return (tephra_mesh_instance){
        .offset = {offset.x, offset.y, offset.z},
        .first_pose = poses->ranges[seen->slot].first,
        .pose_step = !sight->whole,
        .pose_count = count,
        .revision = poses->ranges[seen->slot].stamp,
    };
}

// Adds two coats for each material of the mesh that `count` instances from `first` on share.
static bool add_coats(tp_mesh_drawing *drawing, tp_context *context, uint32_t first, uint32_t count)
{
    const tp_mesh_view *mesh = seen_at(drawing, first)->sight.mesh;
    const tephra_mesh_data *data = &mesh->data;
    size_t coat_count = drawing->coat_count + 2 * (size_t)data->material_count;
    if (!tp_reserve(context, &drawing->coats, &drawing->coat_capacity, coat_count, sizeof(tp_coat)))
        return false;
    tp_coat *plain = drawing->coats + drawing->coat_count, *fading = plain + data->material_count;
    drawing->coat_count = (uint32_t)coat_count;

    for (uint32_t i = 0; i < data->material_count; i++)
    {
        bool opaque = data->materials[i].blend == TEPHRA_BLEND_OPAQUE;
        plain[i] = fading[i] = (tp_coat){
            .draw = {mesh->serial, data, i, opaque ? 1 : 0, 1, .part_count = data->part_count},
            .material = {.blend = opaque ? TEPHRA_BLEND_OPAQUE : TEPHRA_BLEND_ALPHA,
                         .image = mesh->images[i] ? mesh->images[i] : drawing->white,
                         .repeats = true},
            .first = first,
            .count = count,
        };
        fading[i].draw.least_opacity = 0;
        fading[i].draw.most_opacity = ALMOST_SOLID;
        fading[i].material.blend = TEPHRA_BLEND_ALPHA;
        fading[i].fading = true;
    }
    for (const tephra_mesh_part *part = data->parts; part < data->parts + data->part_count; part++)
        for (uint32_t i = 0; i < part->surface_count; i++)
        {
            const tephra_mesh_surface *surface = &data->surfaces[part->first_surface + i];
            tp_coat *coat = &plain[surface->material];
            if (coat->used || surface->index_count == 0)
                continue;
            coat->used = true;
            fading[surface->material].used = coat->material.blend == TEPHRA_BLEND_OPAQUE;
            drawing->drawable_count += count + 1;
        }
    return true;
}

bool tp_mesh_drawing_collect(tp_mesh_drawing *drawing, tephra_world *world, const tp_eye *eye)
{
    drawing->seen_count = drawing->coat_count = drawing->drawable_count = 0;
    if (tp_world_sight_slots(world) == 0)
        return true;
    drawing->white = tp_textures_white(&world->textures);
    if (!drawing->white || !find_objects(drawing, world, eye))
        return false;
    for (uint32_t i = 0, first = 0; i < drawing->seen_count; i++)
    {
        const tp_seen *seen = seen_at(drawing, i);
        drawing->instances[i] = pose(&drawing->poses, world, seen, eye);
        if (i + 1 < drawing->seen_count && seen_at(drawing, i + 1)->sight.mesh == seen->sight.mesh)
            continue;
        if (!add_coats(drawing, &world->context, first, i + 1 - first))
            return false;
        first = i + 1;
    }
    return true;
}

static void copy_instances(const tephra_world *world, const tp_drawable *drawable, uint32_t first,
                           uint32_t count, void *instances)
{
    (void)world;
    const tephra_mesh_instance *source = drawable->source;
    memcpy(instances, source + first, count * sizeof *source);
}

static const tp_geometry objects = {TEPHRA_DRAW_MESH, TEPHRA_LAYOUT_MESH_INSTANCE,
                                    sizeof(tephra_mesh_instance), false, copy_instances};

static void add_run(const tp_mesh_drawing *drawing, tp_batches *batches, const tp_eye *eye,
                    const tp_coat *coat, uint32_t first, uint32_t count)
{
    tp_drawable drawable = {
        .geometry = &objects,
        .source = drawing->instances + first,
        .material = &coat->material,
        .mesh = &coat->draw,
        .count = count,
        .box = TP_EMPTY_BOX,
    };
    for (uint32_t i = first; i < first + count; i++)
        tp_box_merge(&drawable.box, &seen_at(drawing, i)->box);
    tp_batches_add(batches, eye, drawable, batches->drawable_count);
}

// What blends is added object by object, to be sorted among the emitters.
void tp_mesh_drawing_add(const tp_mesh_drawing *drawing, tp_batches *batches, const tp_eye *eye)
{
    for (uint32_t index = 0; index < drawing->coat_count; index++)
    {
        const tp_coat *coat = &drawing->coats[index];
        if (!coat->used)
            continue;
        if (coat->material.blend == TEPHRA_BLEND_OPAQUE)
        {
            add_run(drawing, batches, eye, coat, coat->first, coat->count);
            continue;
        }
        for (uint32_t i = coat->first; i < coat->first + coat->count; i++)
            if (!coat->fading || seen_at(drawing, i)->sight.fading)
                add_run(drawing, batches, eye, coat, i, 1);
    }
}
