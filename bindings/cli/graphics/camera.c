#include "camera.h"

#include <math.h>

static const double steepest_pitch = 1.55; // short of straight down, where yaw has no meaning
static const double nearest = 1e-3;
static const double farthest = 1e7;

// Where the camera is, as seen from its target.
typedef struct orbit
{
    double yaw, pitch, distance;
} orbit;

double tp_camera_distance(const tephra_camera *camera)
{
    const tephra_position *eye = &camera->position;
    const tephra_position *target = &camera->target;
    return hypot(hypot(eye->x - target->x, eye->z - target->z), eye->y - target->y);
}

static orbit orbit_of(const tephra_camera *camera)
{
    double x = camera->position.x - camera->target.x;
    double y = camera->position.y - camera->target.y;
    double z = camera->position.z - camera->target.z;
    return (orbit){atan2(x, z), atan2(y, hypot(x, z)), tp_camera_distance(camera)};
}

static tephra_camera camera_at(tephra_position target, orbit where)
{
    double distance = fmin(fmax(where.distance, nearest), farthest);
    double pitch = fmin(fmax(where.pitch, -steepest_pitch), steepest_pitch);
    tephra_position eye = {target.x + distance * cos(pitch) * sin(where.yaw),
                           target.y + distance * sin(pitch),
                           target.z + distance * cos(pitch) * cos(where.yaw)};
    return (tephra_camera){eye, target};
}

tephra_view tp_camera_view(const tephra_camera *camera, double aspect)
{
    // Reversed Z keeps depth precise over this whole range.
    double distance = fmax(tp_camera_distance(camera), nearest);
    tephra_view view = tephra_view_default();
    view.clip_depth = TEPHRA_CLIP_ZERO_TO_ONE;
    view.reversed_z = true;
    tephra_view_look_at(&view, camera->position, camera->target, (float)TP_FIELD_OF_VIEW,
                        (float)aspect, (float)fmin(distance / 100, 0.1),
                        (float)fmax(distance * 100, 1e6));
    return view;
}

tephra_position tp_camera_far_point(const tephra_camera *camera, double right, double up)
{
    const double reach = 1000; // in distances to the target
    tephra_view view = tp_camera_view(camera, 1);
    double height = 2 * tan(TP_FIELD_OF_VIEW / 2), length = reach * tp_camera_distance(camera);
    double way[3];
    for (size_t c = 0; c < 3; c++)
    {
        const float *axes = &view.view[4 * c];
        way[c] = length * (height * (right * axes[0] + up * axes[1]) - axes[2]);
    }
    tephra_position eye = camera->position;
    return (tephra_position){eye.x + way[0], eye.y + way[1], eye.z + way[2]};
}

void tp_camera_orbit(tephra_camera *camera, double yaw, double pitch, double zoom)
{
    orbit now = orbit_of(camera);
    *camera =
        camera_at(camera->target, (orbit){now.yaw + yaw, now.pitch + pitch, now.distance * zoom});
}

void tp_camera_fly(tephra_camera *camera, double ahead, double right, double up)
{
    orbit now = orbit_of(camera);
    tephra_position by = {right * cos(now.yaw) - ahead * sin(now.yaw), up,
                          -right * sin(now.yaw) - ahead * cos(now.yaw)};
    tephra_position *points[] = {&camera->position, &camera->target};
    for (int i = 0; i < 2; i++)
        *points[i] =
            (tephra_position){points[i]->x + by.x, points[i]->y + by.y, points[i]->z + by.z};
}

void tp_camera_pan(tephra_camera *camera, double right, double up)
{
    orbit now = orbit_of(camera);
    double height = 2 * now.distance * tan(TP_FIELD_OF_VIEW / 2);
    double forward = up * sin(now.pitch);
    tephra_position target = camera->target;
    target.x += height * (right * cos(now.yaw) - forward * sin(now.yaw));
    target.y += height * up * cos(now.pitch);
    target.z -= height * (right * sin(now.yaw) + forward * cos(now.yaw));
    *camera = camera_at(target, now);
}
