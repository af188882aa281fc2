#include "geometry/shapes.h"

#include "geometry/vector.h"

enum
{
    MOST_ADVANCES = 32,
};

static const float SKIN = 1e-5f; // nearer than this is touching

tp_box tp_shape_box(const tp_shape *shape)
{
    if (shape->kind == TP_SHAPE_HULL)
        return shape->hull->box;
    if (shape->kind == TP_SHAPE_TRIANGLES)
        return shape->triangles->box;
    float r = shape->radius, y = r + shape->half_length;
    return (tp_box){{-r, -y, -r}, {r, y, r}};
}

static tp_touch touch_at(tephra_vec3 surface, tephra_vec3 point, tephra_vec3 normal)
{
    tephra_vec3 away = tp_sub(point, surface);
    float distance = tp_length(away);
    return (tp_touch){surface, distance > SKIN ? tp_scale(away, 1 / distance) : normal, distance};
}

// `corners` are indices into `vertices`, anticlockwise about `normal`.
static tp_touch nearest_on_polygon(const tephra_vec3 *vertices, const uint8_t *corners,
                                   uint32_t count, tephra_vec3 normal, tephra_vec3 point)
{
    float height = tp_dot(normal, tp_sub(point, vertices[corners[0]]));
    tephra_vec3 facing = tp_scale(normal, height < 0 ? -1 : 1);
    tp_touch best = {.distance = INFINITY};
    for (uint32_t i = 0, before = count - 1; i < count; before = i++)
    {
        tephra_vec3 start = vertices[corners[before]], edge = tp_sub(vertices[corners[i]], start);
        tephra_vec3 offset = tp_sub(point, start);
        if (!(tp_dot(tp_cross(edge, normal), offset) > 0))
            continue;
        float along = fminf(fmaxf(tp_dot(offset, edge) / tp_dot(edge, edge), 0), 1);
        tp_touch touch = touch_at(tp_add_scaled(start, edge, along), point, facing);
        best = touch.distance < best.distance ? touch : best;
    }
    if (best.distance < INFINITY)
        return best;
    return (tp_touch){tp_add_scaled(point, normal, -height), facing, fabsf(height)};
}

static tp_touch nearest_on_triangle(const void *triangle, tephra_vec3 point)
{
    const tp_triangle *self = triangle;
    return nearest_on_polygon(self->corners, (const uint8_t[]){0, 1, 2}, 3, self->normal, point);
}

static tp_touch nearest_on_hull(const tp_hull *hull, tephra_vec3 point)
{
    tp_touch outside = {.distance = INFINITY}, inside = {.distance = -INFINITY};
    for (const tp_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++)
    {
        float height = tp_dot(face->normal, point) - face->offset;
        if (height > inside.distance)
            inside = (tp_touch){tp_add_scaled(point, face->normal, -height), face->normal, height};
        if (height <= 0 || height >= outside.distance)
            continue;
        tp_touch touch = nearest_on_polygon(hull->vertices, hull->corners + face->first_corner,
                                            face->corner_count, face->normal, point);
        outside = touch.distance < outside.distance ? touch : outside;
    }
    return inside.distance > SKIN ? outside : inside;
}

static tp_touch nearest_on_convex(const void *shape, tephra_vec3 point)
{
    const tp_shape *self = shape;
    if (self->kind == TP_SHAPE_HULL)
        return nearest_on_hull(self->hull, point);
    if (self->kind == TP_SHAPE_PLANE)
        return (tp_touch){{point.x, 0, point.z}, TP_UP, point.y};
    tephra_vec3 core = {0, fminf(fmaxf(point.y, -self->half_length), self->half_length), 0};
    tp_touch touch = touch_at(core, point, (tephra_vec3){1, 0, 0});
    return (tp_touch){tp_add_scaled(core, touch.normal, self->radius), touch.normal,
                      touch.distance - self->radius};
}

typedef struct search
{
    tephra_vec3 from, way;
    float radius;
    tp_touch best;
    bool found;
} search;

static void try_nearest(void *context, const tp_triangle *triangle)
{
    search *self = context;
    tp_touch touch = nearest_on_triangle(triangle, self->from);
    if (touch.distance > self->best.distance)
        return;
    self->best = touch;
    self->found = true;
}

bool tp_shape_nearest(const tp_shape *shape, tephra_vec3 point, float reach, tp_touch *touch)
{
    if (shape->kind != TP_SHAPE_TRIANGLES)
    {
        *touch = nearest_on_convex(shape, point);
        return touch->distance <= reach;
    }
    search self = {.from = point, .best.distance = reach};
    tp_box box = {{point.x - reach, point.y - reach, point.z - reach},
                  {point.x + reach, point.y + reach, point.z + reach}};
    tp_triangles_query(shape->triangles, &box, try_nearest, &self);
    *touch = self.best;
    return self.found;
}

// The distance to a convex shape is convex along a line, so Newton's steps never pass the contact.
static void advance(search *self, tp_touch (*nearest)(const void *, tephra_vec3), const void *shape)
{
    float fraction = 0;
    for (int i = 0; fraction <= self->best.distance; i++)
    {
        tp_touch touch = nearest(shape, tp_add_scaled(self->from, self->way, fraction));
        float gap = touch.distance - self->radius, closing = -tp_dot(touch.normal, self->way);
        if (!(closing > 0) || (i == 0 && self->radius == 0 && gap < -SKIN))
            return;
        if (gap <= SKIN || i == MOST_ADVANCES)
        {
            self->best = (tp_touch){touch.point, touch.normal, fraction};
            self->found = true;
            return;
        }
        fraction += gap / closing;
    }
}

static void pierce_hull(search *self, const tp_hull *hull)
{
    float enter = -INFINITY, leave = 1, depth = -INFINITY;
    tephra_vec3 normal = TP_UP;
    for (const tp_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++)
    {
        float height = tp_dot(face->normal, self->from) - face->offset;
        float closing = -tp_dot(face->normal, self->way);
        if (closing == 0 && height > 0)
            return;
        if (closing < 0)
            leave = fminf(leave, height / closing);
        else if (closing > 0 && height / closing > enter)
        {
            enter = height / closing;
            depth = height;
            normal = face->normal;
        }
    }
    enter = fmaxf(enter, 0);
    self->found = depth >= -SKIN && enter <= leave;
    self->best = (tp_touch){tp_add_scaled(self->from, self->way, enter), normal, enter};
}

static void pierce_triangle(search *self, const tp_triangle *triangle)
{
    const tephra_vec3 *corners = triangle->corners;
    float closing = -tp_dot(triangle->normal, self->way);
    float fraction = tp_dot(triangle->normal, tp_sub(self->from, corners[0])) / closing;
    if (!(fraction >= 0 && fraction <= self->best.distance))
        return;
    tephra_vec3 point = tp_add_scaled(self->from, self->way, fraction);
    // A little beyond each edge counts, so that nothing slips between two triangles.
    float slack = 1e-6f * (1 + tp_length(point) + tp_length(self->from));
    for (int i = 0; i < 3; i++)
    {
        tephra_vec3 out = tp_cross(tp_sub(corners[(i + 1) % 3], corners[i]), triangle->normal);
        if (tp_dot(out, tp_sub(point, corners[i])) > slack * tp_length(out))
            return;
    }
    self->best = (tp_touch){point, tp_scale(triangle->normal, closing > 0 ? 1 : -1), fraction};
    self->found = true;
}

static float try_cast(void *context, const tp_triangle *triangle)
{
    search *self = context;
    if (self->radius > 0)
        advance(self, nearest_on_triangle, triangle);
    else
        pierce_triangle(self, triangle);
    return self->best.distance;
}

bool tp_shape_cast(const tp_shape *shape, tephra_vec3 from, tephra_vec3 way, float radius,
                   tp_touch *touch)
{
    search self = {from, way, radius, .best.distance = 1};
    if (shape->kind == TP_SHAPE_TRIANGLES)
        tp_triangles_cast(shape->triangles, from, way, radius, try_cast, &self);
    else if (shape->kind == TP_SHAPE_HULL && radius == 0)
        pierce_hull(&self, shape->hull);
    else
        advance(&self, nearest_on_convex, shape);
    *touch = self.best;
    return self.found;
}
