/* The built-in shapes, with few sides, since a merged mesh is seen from afar. */
#include <string.h>

#include "world/features/lod/geometry.h"

enum { SIDES = 12 };

static void add_vertex(ll__geometry *geometry, ll_vec3 position, ll_vec3 normal) {
    *(ll__vertex *)ll_list_push(&geometry->vertices, sizeof(ll__vertex)) =
        (ll__vertex){position, normal, {1, 1, 1, 1}, {1, 1, 1, 1}, 0};
}

/* A unit square that faces along `normal`, an axis, and lies that far along it. */
static void add_square(ll__geometry *geometry, ll_vec3 normal, float distance) {
    ll_vec3 u = {normal.y, normal.z, normal.x}, v = ll__cross(normal, u);
    uint32_t first = geometry->vertices.count;
    for (int corner = 0; corner < 4; corner++) {
        float s = corner & 1 ? 0.5F : -0.5F, t = corner & 2 ? 0.5F : -0.5F;
        add_vertex(geometry,
                   (ll_vec3){normal.x * distance + u.x * s + v.x * t,
                             normal.y * distance + u.y * s + v.y * t,
                             normal.z * distance + u.z * s + v.z * t},
                   normal);
    }
    ll__add_triangle(&geometry->indices, first, first + 1, first + 3);
    ll__add_triangle(&geometry->indices, first, first + 3, first + 2);
}

static void add_cube(ll__geometry *geometry) {
    static const ll_vec3 normals[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                      {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    for (int face = 0; face < 6; face++)
        add_square(geometry, normals[face], 0.5F);
}

/* A circle about Y. `latitude` is its normals', in degrees. */
typedef struct ring {
    float radius, y;
    double latitude;
} ring;

/* Joins it to the ring added last, which is above, unless that lies in the same place. */
static void add_ring(ll__geometry *geometry, ring it, const ring *above) {
    double up, out;
    ll_sincos_degrees(it.latitude, &up, &out);
    uint32_t first = geometry->vertices.count;
    for (uint32_t side = 0; side < SIDES; side++) {
        double x, z;
        ll_sincos_degrees(360.0 * side / SIDES, &x, &z);
        add_vertex(geometry, (ll_vec3){(float)x * it.radius, it.y, (float)z * it.radius},
                   (ll_vec3){(float)(x * out), (float)up, (float)(z * out)});
        if (!above || (above->radius == it.radius && above->y == it.y)) continue;
        uint32_t here = first + side, next = first + (side + 1) % SIDES;
        if (it.radius > 0) ll__add_triangle(&geometry->indices, here - SIDES, here, next);
        if (above->radius > 0)
            ll__add_triangle(&geometry->indices, here - SIDES, next, next - SIDES);
    }
}

static void add_cylinder(ll__geometry *geometry) {
    static const ring rings[] = {{0, 0.5F, 90},    {0.5F, 0.5F, 90},   {0.5F, 0.5F, 0},
                                 {0.5F, -0.5F, 0}, {0.5F, -0.5F, -90}, {0, -0.5F, -90}};
    for (int i = 0; i < 6; i++)
        add_ring(geometry, rings[i], i ? &rings[i - 1] : NULL);
}

/* Two halves of a sphere, `apart` metres from each other. */
static void add_capsule(ll__geometry *geometry, float apart) {
    static const double latitudes[] = {90, 60, 30, 0, 0, -30, -60, -90};
    ring above = {0};
    for (int i = 0; i < 8; i++) {
        double up, out;
        ll_sincos_degrees(latitudes[i], &up, &out);
        ring it = {(float)out / 2, ((float)up + (i < 4 ? apart : -apart)) / 2, latitudes[i]};
        add_ring(geometry, it, i ? &above : NULL);
        above = it;
    }
}

static void add_sheet(ll__geometry *geometry, ll_vec3 normal) {
    add_square(geometry, normal, 0);
    add_square(geometry, (ll_vec3){-normal.x, -normal.y, -normal.z}, 0);
}

/* Along its own axes, which leaves a cylinder's or a plane's normals as they are. */
static void stretch(ll__geometry *geometry, ll_vec3 by) {
    ll__vertex *vertices = geometry->vertices.items;
    for (uint32_t i = 0; i < geometry->vertices.count; i++) {
        ll_vec3 at = vertices[i].position;
        vertices[i].position = (ll_vec3){at.x * by.x, at.y * by.y, at.z * by.z};
    }
}

bool ll__shape_geometry(const char *name, ll__geometry *geometry) {
    if (strcmp(name, "cube") == 0) add_cube(geometry);
    if (strcmp(name, "sphere") == 0) add_capsule(geometry, 0);
    if (strcmp(name, "capsule") == 0) add_capsule(geometry, 1);
    if (strcmp(name, "quad") == 0) add_sheet(geometry, (ll_vec3){0, 0, 1});
    bool is_tall = strcmp(name, "cylinder2m") == 0, is_wide = strcmp(name, "plane10m") == 0;
    if (is_tall || strcmp(name, "cylinder") == 0) add_cylinder(geometry);
    if (is_wide || strcmp(name, "plane") == 0) add_sheet(geometry, (ll_vec3){0, 1, 0});
    if (is_tall) stretch(geometry, (ll_vec3){1, 2, 1});
    if (is_wide) stretch(geometry, (ll_vec3){10, 1, 10});
    return geometry->vertices.count > 0;
}
