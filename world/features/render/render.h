/* What a viewport draws: meshes, lights, cameras and the sky. The server only carries them. */
#ifndef LL_FEATURES_RENDER_H
#define LL_FEATURES_RENDER_H

#include "livelink/module.h"

enum { LL_COLOR_MULTIPLY, LL_COLOR_REPLACE };
enum { LL_LIGHT_POINT, LL_LIGHT_DIRECTIONAL, LL_LIGHT_SPOT };
enum { LL_CAMERA_PERSPECTIVE, LL_CAMERA_ORTHOGRAPHIC };

typedef struct ll_render_mesh {
    const ll_string *mesh;
    ll_color color;
    int32_t color_mode;
} ll_render_mesh;

typedef struct ll_render_glow {
    float emission;
} ll_render_glow;

typedef struct ll_mesh_renderer {
    ll_render_mesh mesh;
    float emission;
} ll_mesh_renderer;

typedef struct ll_light {
    int32_t type;
    ll_color color;
    float intensity, range, inner_angle, outer_angle;
    bool shadows;
} ll_light;

typedef struct ll_camera {
    int32_t projection;
    float fov, size, near, far;
} ll_camera;

typedef struct ll_environment {
    ll_color sky, horizon, ambient;
    float fog_distance;
} ll_environment;

void ll_render_module(ll_module *module);

#endif
