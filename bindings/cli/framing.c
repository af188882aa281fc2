#include "framing.h"

#include "camera.h"

#include <cglm/quat.h>

#include <math.h>
#include <string.h>

static const double fill = 0.92; // of the picture's width or height
static const double most_buried = 0.2;
static const float least_alpha = 0.005F; // anything fainter is not worth room

enum
{
    RIGHT,
    LEFT,
    TOP,
    BOTTOM,
    NEAREST,
    FARTHEST,
};

/// Where the camera is, as seen from its target.
typedef struct bearing
{
    double sin_yaw, cos_yaw, sin_pitch, cos_pitch;
} bearing;

static bearing bearing_of(const tp_framing *framing)
{
    return framing->oblique ? (bearing){sin(0.5), cos(0.5), sin(0.4), cos(0.4)}
                            : (bearing){0, 1, sin(0.2), cos(0.2)};
}

// Half the height of the picture's useful part, a metre from the camera.
static double slope(void)
{
    return tan(TP_FIELD_OF_VIEW / 2) * fill;
}

// An orthographic view with all of `box` well inside it.
static tephra_view view_of_all(const tephra_bounds *box)
{
    double side = fmax(fmax(box->max.x - box->min.x, box->max.y - box->min.y),
                       fmax(box->max.z - box->min.z, 1));
    float scale = (float)(0.5 / side);
    return (tephra_view){
        .size = sizeof(tephra_view),
        // In the middle, where the fewest objects are past their cull distance.
        .origin = {(box->min.x + box->max.x) / 2, (box->min.y + box->max.y) / 2,
                   (box->min.z + box->max.z) / 2},
        .view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        .projection = {[0] = scale, [5] = scale, [10] = -scale, [15] = 1},
    };
}

// A rectangle that faces the camera.
static void add_spot(tp_framing *framing, tephra_position centre, double half_width,
                     double half_height)
{
    bearing from = bearing_of(framing);
    double x = centre.x * from.cos_yaw - centre.z * from.sin_yaw;
    double z = centre.x * from.sin_yaw + centre.z * from.cos_yaw;
    double up = centre.y * from.cos_pitch - z * from.sin_pitch;
    double nearness = centre.y * from.sin_pitch + z * from.cos_pitch;
    double across = half_width + nearness * slope() * framing->aspect;
    double along = half_height + nearness * slope();

    const double reach[] = {across + x, across - x, along + up, along - up, nearness, -nearness};
    for (int side = 0; side < TP_FRAMING_SIDES; side++)
        if (!framing->has_points || reach[side] > framing->reach[side])
            framing->reach[side] = reach[side];
    framing->has_points = true;
    framing->spots++;
    framing->buried += fmin(fmax((half_height - centre.y) / fmax(2 * half_height, 1e-9), 0), 1);
    framing->lowest = fmin(framing->lowest, centre.y - half_height);
}

static tephra_position moved(tephra_position from, const float *by)
{
    return (tephra_position){from.x + by[0], from.y + by[1], from.z + by[2]};
}

static void add_sprite(tp_framing *framing, const tephra_sprite *sprite, tephra_position eye)
{
    double sine = fabsf(sinf(sprite->rotation));
    double cosine = fabsf(cosf(sprite->rotation));
    double half_width = fabsf(sprite->size[0]) / 2;
    double half_height = fabsf(sprite->size[1]) / 2;
    add_spot(framing, moved(eye, sprite->position), half_width * cosine + half_height * sine,
             half_width * sine + half_height * cosine);
}

static void add_surface(tp_framing *framing, const tephra_mesh_data *mesh,
                        const tephra_mesh_surface *surface, const tephra_part_pose *pose,
                        tephra_position anchor)
{
    tephra_quat q = pose->rotation;
    tephra_position centre = moved(anchor, pose->position);
    for (uint32_t i = 0; pose->scale > 0 && i < surface->index_count; i++)
    {
        vec3 vertex;
        memcpy(vertex, mesh->vertices[mesh->indices[surface->first_index + i]].position,
               sizeof vertex);
        glm_quat_rotatev((versor){q.x, q.y, q.z, q.w}, vertex, vertex);
        glm_vec3_scale(vertex, pose->scale, vertex);
        add_spot(framing, moved(centre, vertex), 0, 0);
    }
}

static void add_instance(tp_framing *framing, const tephra_draw_list *list,
                         const tephra_mesh_draw *draw, const tephra_mesh_instance *instance)
{
    const tephra_mesh_data *mesh = draw->data;
    for (uint32_t index = 0; index < mesh->part_count; index++)
    {
        const tephra_mesh_part *part = &mesh->parts[index];
        for (uint32_t i = part->first_surface; i < part->first_surface + part->surface_count; i++)
            if (mesh->surfaces[i].material == draw->material)
                add_surface(framing, mesh, &mesh->surfaces[i],
                            &list->poses[instance->first_pose + index * instance->pose_step],
                            moved(list->eye, instance->offset));
    }
}

static void add_meshes(tp_framing *framing, const tephra_draw_list *list,
                       const tephra_draw_item *item)
{
    const tephra_mesh_instance *instances =
        (const void *)((const char *)list->vertices + item->offset);
    for (uint32_t n = 0; n < item->count; n++)
        add_instance(framing, list, item->mesh, &instances[n]);
}

void tp_framing_add_box(tp_framing *framing, const tephra_bounds *box)
{
    framing->oblique |= !framing->has_points;
    for (int i = 0; i < 8; i++)
        add_spot(framing,
                 (tephra_position){i & 1 ? box->max.x : box->min.x, i & 2 ? box->max.y : box->min.y,
                                   i & 4 ? box->max.z : box->min.z},
                 0, 0);
}

// Returns whether any of its sprites shows.
static bool add_sprites(tp_framing *framing, const tephra_draw_list *list,
                        const tephra_draw_item *item)
{
    bool shows_when_clear = item->material->blend == TEPHRA_BLEND_PREMULTIPLIED;
    bool seen = false;
    for (uint32_t n = 0; n < item->count; n++)
    {
        tephra_sprite sprite;
        if (item->kind == TEPHRA_DRAW_SPRITES)
            sprite = ((const tephra_sprite *)((const char *)list->vertices + item->offset))[n];
        else if (!tephra_ring_sprite(item->ring, item->ring->expired + n, &sprite))
            continue;
        if (shows_when_clear || tephra_half_to_float(sprite.color[3]) >= least_alpha)
        {
            add_sprite(framing, &sprite, list->eye);
            seen = true;
        }
    }
    return seen;
}

bool tp_framing_add(tp_framing *framing, tephra_world *world)
{
    tephra_bounds box;
    if (!tephra_world_bounds(world, &box))
        return false;
    tephra_view view = view_of_all(&box);
    const tephra_draw_list *list = tephra_world_draw_list(world, &view);
    if (!list)
        return false;
    bool seen = list->object_count > 0;
    framing->oblique |= seen && !framing->has_points;
    for (const tephra_draw_item *item = list->items; item < list->items + list->item_count; item++)
        if (item->kind == TEPHRA_DRAW_MESH)
            add_meshes(framing, list, item);
        else
            seen |= add_sprites(framing, list, item);
    return seen;
}

static tephra_position to_world(bearing from, double x, double up, double nearness)
{
    double z = nearness * from.cos_pitch - up * from.sin_pitch;
    return (tephra_position){x * from.cos_yaw + z * from.sin_yaw,
                             up * from.cos_pitch + nearness * from.sin_pitch,
                             z * from.cos_yaw - x * from.sin_yaw};
}

double tp_framing_ground(const tp_framing *framing)
{
    return framing->buried > most_buried * framing->spots ? framing->lowest : 0;
}

tephra_camera tp_framing_camera(const tp_framing *framing)
{
    bearing from = bearing_of(framing);
    if (!framing->has_points)
        return (tephra_camera){to_world(from, 0, 1, 4), to_world(from, 0, 1, 0)};

    // Opposite sides of the view meet at the camera, so each pair says where it may be at nearest.
    const double *reach = framing->reach;
    double x = (reach[RIGHT] - reach[LEFT]) / 2;
    double up = (reach[TOP] - reach[BOTTOM]) / 2;
    double middle = (reach[NEAREST] - reach[FARTHEST]) / 2;
    double eye = fmax((reach[RIGHT] + reach[LEFT]) / framing->aspect, reach[TOP] + reach[BOTTOM]) /
                 (2 * slope());
    eye = fmax(eye, reach[NEAREST] + fmax((eye - middle) / 20, 1e-3)); // clear of the near plane
    return (tephra_camera){to_world(from, x, up, eye), to_world(from, x, up, middle)};
}
