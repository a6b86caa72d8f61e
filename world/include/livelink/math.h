/* Vectors, rotations and matrices in glTF's space: right-handed, Y up, metres. Nothing here calls
 * the C library's trigonometry, so results are bit-identical on every machine. */
#ifndef LIVELINK_MATH_H
#define LIVELINK_MATH_H

#include "livelink/base.h"

LL_API_BEGIN

typedef struct ll_vec2 {
    float x, y;
} ll_vec2;

typedef struct ll_vec3 {
    float x, y, z;
} ll_vec3;

typedef struct ll_vec4 {
    float x, y, z, w;
} ll_vec4;

typedef struct ll_quat {
    float x, y, z, w;
} ll_quat;

/* Linear, as in glTF. */
typedef struct ll_color {
    float r, g, b, a;
} ll_color;

/* Column-major. */
typedef struct ll_mat4 {
    float m[16];
} ll_mat4;

/* A rotation as its author wrote it. */
typedef struct ll_rotation {
    float values[4];
    uint32_t count; /* 3: Euler angles in degrees, R = Ry * Rx * Rz. 4: a quaternion. */
} ll_rotation;

typedef struct ll_pose {
    ll_vec3 position;
    ll_quat rotation;
    ll_vec3 scale;
} ll_pose;

/* The authoring component `Transform`, which every object has. */
typedef struct ll_transform {
    ll_vec3 position;
    ll_rotation rotation;
    ll_vec3 scale;
} ll_transform;

/* Exact at multiples of 90 degrees. */
void ll_sincos_degrees(double degrees, double *sine, double *cosine);

ll_quat ll_quat_from_axis_angle(ll_vec3 axis, double degrees); /* Identity for a zero axis. */
ll_quat ll_quat_multiply(ll_quat a, ll_quat b);                /* Rotates by b, then by a. */
ll_quat ll_quat_normalize(ll_quat q);                          /* Identity for a zero one. */
/* Of q and -q, the one whose first non-zero part, in the order w, x, y, z, is positive. */
ll_quat ll_quat_canonical(ll_quat q);
/* Degrees, for showing and saving a rotation. Not for simulation: it may use the C library. */
ll_vec3 ll_quat_to_euler(ll_quat q);
ll_quat ll_rotation_to_quat(const ll_rotation *rotation); /* Of unit length, and canonical. */

ll_pose ll_transform_pose(const ll_transform *transform);

ll_mat4 ll_mat4_identity(void);
ll_mat4 ll_mat4_from_pose(const ll_pose *pose);
ll_mat4 ll_mat4_multiply(const ll_mat4 *a, const ll_mat4 *b); /* Both affine; applies b first. */
bool ll_mat4_invert(const ll_mat4 *affine, ll_mat4 *inverse); /* False if it is singular. */
/* The nearest pose, with a canonical rotation; a mirror goes to scale.x. Returns false if the
 * matrix has shear, which the pose leaves out. */
bool ll_mat4_to_pose(const ll_mat4 *affine, ll_pose *pose);

/* Gives `pose` a new parent without moving it in the world. Parts that need not change stay
 * bit-identical, so that rounding makes no false edits. Returns false if shear or a zero scale
 * allows only an approximation. */
bool ll_pose_reparent(ll_pose *pose, const ll_mat4 *old_parent, const ll_mat4 *new_parent);

LL_API_END

#endif
