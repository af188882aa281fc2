// The camera's lens and movements.
#ifndef TEPHRA_CLI_CAMERA_H
#define TEPHRA_CLI_CAMERA_H

#include <tephra/tephra.h>

#define TP_FIELD_OF_VIEW 0.7853981633974483 // 45 degrees, vertical

tephra_view tp_camera_view(const tephra_camera *camera, double aspect);

double tp_camera_distance(const tephra_camera *camera);

/// A point far along the ray through a place in the picture, in its heights from the middle.
tephra_position tp_camera_far_point(const tephra_camera *camera, double right, double up);

/// Turns about the target, by radians, and scales the distance from it.
void tp_camera_orbit(tephra_camera *camera, double yaw, double pitch, double zoom);

/// Moves the camera and its target, in metres: ahead on the level, to the right, and up.
void tp_camera_fly(tephra_camera *camera, double ahead, double right, double up);

/// Slides sideways and up, in heights of the picture at the target.
void tp_camera_pan(tephra_camera *camera, double right, double up);

#endif
