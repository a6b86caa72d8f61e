/* The viewer: the one point of view that streaming, LOD, triggers, lights and sound follow. It is
 * the entity with `Viewer` that has the highest priority. "Viewer.look" makes one of a tool's
 * camera. A system that asks in LL_GROUP_END, after "Viewer", gets the pose and velocity of this
 * tick; one that asks earlier gets those of the last. */
#ifndef LL_FEATURES_VIEWER_H
#define LL_FEATURES_VIEWER_H

#include "livelink/module.h"
#include "world/features/render/render.h"

typedef struct ll_viewer {
    int32_t priority;
    float aspect;
} ll_viewer;

typedef struct ll_viewer_motion {
    ll_vec3 position, velocity;
    uint32_t still;
} ll_viewer_motion;

/* A point p is inside where x p.x + y p.y + z p.z + w >= 0 for every plane. */
typedef struct ll_frustum {
    ll_vec4 planes[6];
} ll_frustum;

/* In world space. */
typedef struct ll_viewpoint {
    ll_guid guid;
    ll_vec3 position, velocity;
    ll_quat rotation;
    ll_vec3 right, up, forward; /* Of unit length: the entity's X, Y and -Z. */
    ll_camera camera;           /* Its `Camera`, or else a perspective of 60 degrees without end. */
    float tan_half_fov;
    ll_frustum frustum;
} ll_viewpoint;

/* For a system's `create`; ll_query_destroy ends it. */
ll_query *ll_viewers_query(ll_world *world, ll_error *error);
/* False if there is no viewer. `viewers` is from ll_viewers_query. */
bool ll_viewpoint_find(ll_query *viewers, ll_viewpoint *viewpoint);
/* The view of any camera at `matrix`, at rest and with no GUID. */
ll_viewpoint ll_viewpoint_make(const ll_mat4 *matrix, const ll_camera *camera, float aspect);

/* May be true for a sphere that lies just outside a corner. */
bool ll_frustum_touches(const ll_frustum *frustum, ll_vec3 center, float radius);

void ll_viewer_module(ll_module *module);

#endif
