/* Choosing the viewer, and working out what it sees. */
#include <float.h>
#include <math.h>

#include "world/features/transform/transform.h"
#include "world/features/viewer/viewer.h"

enum { VIEWER, MATRIX, CAMERA, MOTION };

static const ll_camera default_camera = {.fov = 60, .size = 5, .far = FLT_MAX};

static float dot(ll_vec3 a, ll_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static ll_vec3 mix(ll_vec3 a, float of_a, ll_vec3 b, float of_b) {
    return (ll_vec3){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b};
}

/* The plane with the normal `axis * across + forward * ahead`, `behind` metres behind the eye. */
static ll_vec4 plane(const ll_viewpoint *view, ll_vec3 axis, float across, float ahead,
                     float behind) {
    float length = sqrtf(across * across + ahead * ahead);
    ll_vec3 normal = mix(axis, across / length, view->forward, ahead / length);
    return (ll_vec4){normal.x, normal.y, normal.z, behind - dot(normal, view->position)};
}

static ll_frustum frustum_of(const ll_viewpoint *view, float aspect) {
    bool flat = view->camera.projection == LL_CAMERA_ORTHOGRAPHIC;
    float slope = flat ? 0 : view->tan_half_fov, height = flat ? fabsf(view->camera.size) : 0;
    return (ll_frustum){{
        plane(view, view->up, 0, 1, -view->camera.near),
        plane(view, view->right, 1, slope * aspect, height * aspect),
        plane(view, view->right, -1, slope * aspect, height * aspect),
        plane(view, view->up, 1, slope, height),
        plane(view, view->up, -1, slope, height),
        plane(view, view->up, 0, -1, view->camera.far),
    }};
}

ll_viewpoint ll_viewpoint_make(const ll_mat4 *matrix, const ll_camera *camera, float aspect) {
    ll_pose pose;
    ll_mat4_to_pose(matrix, &pose);
    pose.scale = (ll_vec3){1, 1, 1};
    ll_mat4 axes = ll_mat4_from_pose(&pose);
    ll_viewpoint view = {.position = pose.position,
                         .rotation = pose.rotation,
                         .right = {axes.m[0], axes.m[1], axes.m[2]},
                         .up = {axes.m[4], axes.m[5], axes.m[6]},
                         .forward = {-axes.m[8], -axes.m[9], -axes.m[10]},
                         .camera = camera ? *camera : default_camera};
    double sine, cosine;
    ll_sincos_degrees(fmin(fmax(view.camera.fov, 0.01), 179.9) / 2, &sine, &cosine);
    view.tan_half_fov = (float)(sine / cosine);
    view.frustum = frustum_of(&view, aspect);
    return view;
}

bool ll_frustum_touches(const ll_frustum *frustum, ll_vec3 center, float radius) {
    for (const ll_vec4 *side = frustum->planes; side < frustum->planes + 6; side++)
        if (!(dot((ll_vec3){side->x, side->y, side->z}, center) + side->w >= -radius)) return false;
    return true;
}

typedef struct candidate {
    ll_guid guid;
    const ll_viewer *viewer;
    const ll_local_to_world *matrix;
    const ll_camera *camera;
    const ll_viewer_motion *motion;
} candidate;

static bool outranks(const ll_viewer *viewer, ll_guid guid, const candidate *best) {
    if (!best->viewer) return true;
    if (viewer->priority != best->viewer->priority)
        return viewer->priority > best->viewer->priority;
    return guid.owner != best->guid.owner ? guid.owner < best->guid.owner
                                          : guid.member < best->guid.member;
}

static void consider(ll_view *view, void *context) {
    candidate *best = context;
    const ll_viewer *viewers = ll_view_read(view, VIEWER);
    const ll_local_to_world *matrices = ll_view_read(view, MATRIX);
    const ll_camera *cameras = ll_view_read(view, CAMERA);
    const ll_viewer_motion *motions = ll_view_read(view, MOTION);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        ll_guid guid = ll_view_guids(view)[row];
        if (!outranks(&viewers[row], guid, best)) continue;
        *best = (candidate){guid, &viewers[row], &matrices[row], cameras ? &cameras[row] : NULL,
                            motions ? &motions[row] : NULL};
    }
}

ll_query *ll_viewers_query(ll_world *world, ll_error *error) {
    static const ll_query_desc viewers = {.all = {"Viewer", "LocalToWorld"},
                                          .optional = {"Camera", "ViewerMotion"}};
    return ll_query_create(world, &viewers, error);
}

bool ll_viewpoint_find(ll_query *viewers, ll_viewpoint *viewpoint) {
    candidate best = {0};
    ll_query_each(viewers, consider, &best);
    if (!best.viewer) return false;
    *viewpoint = ll_viewpoint_make(&best.matrix->value, best.camera, best.viewer->aspect);
    viewpoint->guid = best.guid;
    if (best.motion) viewpoint->velocity = best.motion->velocity;
    return true;
}
