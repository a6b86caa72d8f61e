/* Shapes: making them from colliders, checking them, and packing them into blobs. */
#ifndef LL_FEATURES_PHYSICS2D_SHAPES_H
#define LL_FEATURES_PHYSICS2D_SHAPES_H

#include <chipmunk/chipmunk.h>

#include "world/features/physics2d/physics2d.h"

/* Metres. Beyond these, rounding leaves collision tests nothing to go by. */
#define LL__SHAPE_SIZE_MIN 0.0001
#define LL__SHAPE_REACH_MAX 100000.0

typedef enum ll__form {
    LL__BOX,
    LL__CIRCLE,
    LL__CAPSULE,
    LL__POLYGON,
    LL__EDGE,
    LL__FORMS
} ll__form;

/* How many shapes a collider makes: an edge, one for each line. */
uint32_t ll__shape_pieces(ll__form form, const void *collider);

/* Each returns NULL, or why there is no such shape: "is not convex". */

/* The first path, anticlockwise and without points that make no corner. */
const char *ll__polygon_outline(const ll_polygon_collider2d *polygon, ll_shape2d *shape);
/* Fills in the points and the radius. `placement` leads from the collider's object to the frame. */
const char *ll__shape_make(ll__form form, const ll_collider2d *collider, uint32_t piece,
                           cpTransform placement, ll_shape2d *shape);

/* `shapes` is a list of ll_shape2d. The context releases the blob. */
const ll_blob *ll__shapes_pack(ll_convert *context, const ll_list *shapes);
/* Appends to `shapes`. A client can set a blob to anything: if any of it is unsound, adds none. */
void ll__shapes_unpack(const ll_blob *blob, ll_list *shapes);

void ll__shape_points(const ll_shape2d *shape, cpVect points[LL_POLYGON_POINTS_MAX]);
/* Spreads `mass` evenly over the solid shapes, or over the triggers if there are only those. */
ll_physics_mass ll__shapes_weigh(const ll_list *shapes, double mass);

/* The way that a frame's X axis points, given the entity's own. */
static inline cpVect ll__heading(double x, double y) {
    double length = cpfsqrt(x * x + y * y);
    return length > 0 && isfinite(length) ? cpv(x / length, y / length) : cpv(1, 0);
}

static inline cpVect ll__cpv(ll_vec2 v) {
    return cpv(v.x, v.y);
}

static inline ll_vec2 ll__vec2(cpVect v) {
    return (ll_vec2){(float)v.x, (float)v.y};
}

#endif
