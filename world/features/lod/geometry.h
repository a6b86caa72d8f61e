/* A mesh's triangles, wherever they come from. */
#ifndef LL_FEATURES_LOD_GEOMETRY_H
#define LL_FEATURES_LOD_GEOMETRY_H

#include "livelink/module.h"

/* In one mesh, merged or not. */
enum { LL__VERTICES_MAX = 1 << 22, LL__INDICES_MAX = 6 * LL__VERTICES_MAX };

typedef struct ll__vertex {
    ll_vec3 position, normal;
    ll_color color;    /* Its own. */
    ll_color material; /* Its material's, which a MeshRenderer may replace. */
    float emission;
} ll__vertex;

typedef struct ll__geometry {
    ll_list vertices;
    ll_list indices; /* Of uint32_t; three for each triangle, anticlockwise. */
} ll__geometry;

/* shapes.c. False if there is no shape of that name. */
bool ll__shape_geometry(const char *name, ll__geometry *geometry);
/* gltf_mesh.c. `mesh` is as in a MeshRenderer. */
bool ll__gltf_geometry(ll_convert *context, const ll_string *mesh, ll__geometry *geometry,
                       ll_error *error);

static inline void ll__add_triangle(ll_list *indices, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[] = {a, b, c};
    for (int i = 0; i < 3; i++)
        *(uint32_t *)ll_list_push(indices, sizeof(uint32_t)) = corners[i];
}

static inline ll_vec3 ll__cross(ll_vec3 a, ll_vec3 b) {
    return (ll_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#endif
