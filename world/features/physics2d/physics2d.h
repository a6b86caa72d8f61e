/* Rigid bodies in the XY plane, with Chipmunk2D's shapes, collision tests and solver. */
#ifndef LL_FEATURES_PHYSICS2D_H
#define LL_FEATURES_PHYSICS2D_H

#include "livelink/module.h"

enum { LL_POLYGON_POINTS_MAX = 16, LL_COMPOUND_SHAPES_MAX = 4096 };

/* --- Authoring --- */

typedef struct ll_material2d {
    bool custom;
    float friction, bounciness;
} ll_material2d;

enum { LL_BODY_DYNAMIC, LL_BODY_KINEMATIC, LL_BODY_STATIC };

typedef struct ll_rigidbody2d {
    int32_t body_type;
    bool simulated, freeze_rotation;
    float mass, linear_drag, angular_drag, gravity_scale;
    ll_vec2 velocity;
    float angular_velocity;
    ll_material2d material;
} ll_rigidbody2d;

enum { LL_CAPSULE_VERTICAL, LL_CAPSULE_HORIZONTAL };

/* What every collider starts with. */
typedef struct ll_collider2d {
    ll_vec2 offset;
    bool is_trigger, used_by_composite;
    ll_material2d material;
} ll_collider2d;

typedef struct ll_box_collider2d {
    ll_collider2d common;
    ll_vec2 size;
    float radius;
} ll_box_collider2d;

typedef struct ll_circle_collider2d {
    ll_collider2d common;
    float radius;
} ll_circle_collider2d;

typedef struct ll_capsule_collider2d {
    ll_collider2d common;
    ll_vec2 size;
    int32_t direction;
} ll_capsule_collider2d;

typedef struct ll_polygon_collider2d {
    ll_collider2d common;
    ll_list paths; /* Each an ll_list of ll_vec2. */
} ll_polygon_collider2d;

typedef struct ll_edge_collider2d {
    ll_collider2d common;
    ll_list points; /* Of ll_vec2. */
    float radius;
} ll_edge_collider2d;

/* --- Runtime --- */

/* A shape is all within `radius` of its points: one for a circle, two for a capsule or a line, or a
 * convex anticlockwise outline. They are in the entity's frame: from its position, turned about Z
 * as its X axis is, and not scaled. */
typedef struct ll_shape2d {
    uint32_t count, flags;
    float radius, friction, bounciness;
    ll_vec2 points[LL_POLYGON_POINTS_MAX];
} ll_shape2d;

enum { LL_SHAPE_TRIGGER = 1 };

typedef struct ll_physics_collider {
    const ll_blob *shapes; /* One ll_shape2d after another, each cut off after its last point. */
} ll_physics_collider;

typedef struct ll_physics_velocity {
    ll_vec2 linear; /* Of the centre of mass. */
    float angular;
} ll_physics_velocity;

typedef struct ll_physics_mass {
    float inverse_mass, inverse_inertia;
    ll_vec2 center;
} ll_physics_mass;

typedef struct ll_physics_damping {
    float linear, angular;
} ll_physics_damping;

typedef struct ll_physics_gravity {
    float scale;
} ll_physics_gravity;

typedef struct ll_physics2d_settings {
    ll_vec2 gravity;
    uint32_t iterations;
} ll_physics2d_settings;

/* --- Events and actions --- */

enum { LL_TOUCH_BEGIN, LL_TOUCH_END };

typedef struct ll_contact2d {
    int32_t phase;
    ll_guid a, b;
    ll_vec2 point, normal;
    float speed;
} ll_contact2d;

typedef struct ll_trigger2d {
    int32_t phase;
    ll_guid trigger, other;
} ll_trigger2d;

typedef struct ll_push2d {
    ll_guid entity;
    ll_vec2 impulse;
} ll_push2d;

/* Needs ll_transform_module. */
void ll_physics2d_module(ll_module *module);

void ll__physics2d_convert_module(ll_module *module);
void ll__physics2d_system_module(ll_module *module);
void ll__physics2d_outline_module(ll_module *module);

#endif
