#include "world/features/physics2d/shapes.h"

#include <string.h>

/* How far a point may be off a line, as a part of the shape's reach, and still count as on it. */
static const double STRAIGHT = 1e-6;
static const double NOISE_METRES = 1e-9;

void ll__shape_points(const ll_shape2d *shape, cpVect points[LL_POLYGON_POINTS_MAX]) {
    for (uint32_t i = 0; i < shape->count; i++)
        points[i] = ll__cpv(shape->points[i]);
}

/* --- Checking --- */

static double reach_of(const ll_shape2d *shape) {
    double reach = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        double distance = cpvlength(ll__cpv(shape->points[i]));
        if (!isfinite(distance)) return INFINITY;
        reach = cpfmax(reach, distance);
    }
    return reach;
}

/* Of a point from the line through two others; positive on its left. */
static double height(const ll_shape2d *shape, uint32_t from, uint32_t to, uint32_t point) {
    cpVect start = ll__cpv(shape->points[from % shape->count]);
    cpVect along = cpvnormalize(cpvsub(ll__cpv(shape->points[to % shape->count]), start));
    return cpvcross(along, cpvsub(ll__cpv(shape->points[point % shape->count]), start));
}

static double edge_length(const ll_shape2d *shape, uint32_t edge) {
    return cpvdist(ll__cpv(shape->points[edge]), ll__cpv(shape->points[(edge + 1) % shape->count]));
}

/* Every point against every edge, since a star turns the same way at each of its corners. */
static bool is_convex(const ll_shape2d *shape) {
    double tolerance = STRAIGHT * reach_of(shape);
    for (uint32_t edge = 0; edge < shape->count; edge++)
        for (uint32_t point = 0; point < shape->count; point++)
            if (height(shape, edge, edge + 1, point) < -tolerance) return false;
    return true;
}

static bool is_too_small(const ll_shape2d *shape) {
    const double least = LL__SHAPE_SIZE_MIN / 2; /* So that rounding refuses none of the limit. */
    if (shape->count == 1 && shape->radius < least) return true;
    for (uint32_t edge = 0; shape->count > 1 && edge < shape->count; edge++) {
        double width = shape->count == 2 ? INFINITY : 0;
        for (uint32_t point = 0; point < shape->count; point++)
            width = cpfmax(width, cpfabs(height(shape, edge, edge + 1, point)));
        if (edge_length(shape, edge) < least || width < least) return true;
    }
    return false;
}

static const char *check_geometry(const ll_shape2d *shape) {
    if (!(shape->radius >= 0 && reach_of(shape) + shape->radius <= LL__SHAPE_REACH_MAX))
        return "reaches over 100 km from its body";
    if (is_too_small(shape)) return "is under 0.1 mm across, or has a side that short";
    return shape->count < 3 || is_convex(shape) ? NULL : "is not convex";
}

/* --- Making --- */

static void wind_anticlockwise(ll_shape2d *shape) {
    cpVect points[LL_POLYGON_POINTS_MAX];
    ll__shape_points(shape, points);
    if (shape->count < 3 || cpAreaForPoly((int)shape->count, points, 0) >= 0) return;
    for (uint32_t i = 0; i < shape->count; i++)
        shape->points[i] = ll__vec2(points[shape->count - 1 - i]);
}

/* A point that repeats the one before, or lies on the straight way between its neighbours. */
static bool makes_no_corner(const ll_shape2d *shape, uint32_t at) {
    uint32_t before = (at + shape->count - 1) % shape->count, after = (at + 1) % shape->count;
    cpVect point = ll__cpv(shape->points[at]);
    cpVect arriving = cpvsub(point, ll__cpv(shape->points[before]));
    cpVect leaving = cpvsub(ll__cpv(shape->points[after]), point);
    return cpvdot(arriving, leaving) >= 0 &&
           cpfabs(height(shape, before, after, at)) <= STRAIGHT * reach_of(shape);
}

const char *ll__polygon_outline(const ll_polygon_collider2d *polygon, ll_shape2d *shape) {
    const ll_list *path = polygon->paths.items;
    if (polygon->paths.count == 0 || path->count < 3) return "has fewer than 3 points";
    if (path->count > LL_POLYGON_POINTS_MAX) return "has more than 16 points";
    shape->count = path->count;
    memcpy(shape->points, path->items, path->count * sizeof(ll_vec2));
    for (uint32_t at = shape->count; at-- > 0 && shape->count > 2;) {
        if (!makes_no_corner(shape, at)) continue;
        shape->count--;
        memmove(&shape->points[at], &shape->points[at + 1], (shape->count - at) * sizeof(ll_vec2));
    }
    if (shape->count < 3) return "has all its points on one line";
    wind_anticlockwise(shape);
    return is_convex(shape) ? NULL : "is not convex";
}

static void outline_box(const ll_box_collider2d *box, ll_shape2d *shape) {
    float x = box->size.x / 2, y = box->size.y / 2;
    *shape = (ll_shape2d){4, .radius = box->radius, .points = {{-x, -y}, {x, -y}, {x, y}, {-x, y}}};
}

static const char *outline_edge(const ll_edge_collider2d *edge, uint32_t piece, ll_shape2d *shape) {
    const ll_vec2 *points = edge->points.items;
    if (edge->points.count < 2) return "has fewer than 2 points";
    *shape = (ll_shape2d){2, .radius = edge->radius, .points = {points[piece], points[piece + 1]}};
    return NULL;
}

static void outline_circle(const ll_circle_collider2d *circle, cpVect scale, ll_shape2d *shape) {
    shape->radius = (float)(circle->radius * cpfmax(scale.x, scale.y));
}

/* One that is wider than it is long is a circle, as in Unity. */
static void outline_capsule(const ll_capsule_collider2d *capsule, cpVect scale, ll_shape2d *shape) {
    bool upright = capsule->direction == LL_CAPSULE_VERTICAL;
    double width = capsule->size.x * scale.x, tall = capsule->size.y * scale.y;
    double across = upright ? width : tall, straight = (upright ? tall : width) - across;
    *shape = (ll_shape2d){1, .radius = (float)(across / 2)};
    if (!(straight >= LL__SHAPE_SIZE_MIN)) return;
    cpVect end = upright ? cpv(0, straight / 2 / scale.y) : cpv(straight / 2 / scale.x, 0);
    shape->count = 2;
    shape->points[0] = ll__vec2(cpvneg(end));
    shape->points[1] = ll__vec2(end);
}

/* So that turning a body, which rounds differently, gives the very same blob. */
static double denoise(double metres) {
    return cpfabs(metres) < NOISE_METRES ? 0 : metres;
}

/* The points in the collider's own space, and the radius in metres. */
static const char *outline(ll__form form, const void *collider, uint32_t piece, cpVect scale,
                           ll_shape2d *shape) {
    *shape = (ll_shape2d){.count = 1};
    switch (form) {
    case LL__POLYGON: return ll__polygon_outline(collider, shape);
    case LL__EDGE: return outline_edge(collider, piece, shape);
    case LL__BOX: outline_box(collider, shape); return NULL;
    case LL__CAPSULE: outline_capsule(collider, scale, shape); return NULL;
    default: outline_circle(collider, scale, shape); return NULL;
    }
}

uint32_t ll__shape_pieces(ll__form form, const void *collider) {
    const ll_edge_collider2d *edge = form == LL__EDGE ? collider : NULL;
    return edge && edge->points.count > 2 ? edge->points.count - 1 : 1;
}

const char *ll__shape_make(ll__form form, const ll_collider2d *collider, uint32_t piece,
                           cpTransform placement, ll_shape2d *shape) {
    cpVect scale = {cpvlength(cpv(placement.a, placement.b)),
                    cpvlength(cpv(placement.c, placement.d))};
    const char *fault = outline(form, collider, piece, scale, shape);
    if (fault) return fault;
    for (uint32_t i = 0; i < shape->count; i++) {
        cpVect point = cpvadd(ll__cpv(shape->points[i]), ll__cpv(collider->offset));
        point = cpTransformPoint(placement, point);
        shape->points[i] = ll__vec2(cpv(denoise(point.x), denoise(point.y)));
    }
    wind_anticlockwise(shape);
    return check_geometry(shape);
}

/* --- Blobs --- */

static size_t packed_size(uint32_t points) {
    return offsetof(ll_shape2d, points) + points * sizeof(ll_vec2);
}

const ll_blob *ll__shapes_pack(ll_convert *context, const ll_list *shapes) {
    char *bytes = ll_alloc(shapes->count * sizeof(ll_shape2d));
    size_t size = 0;
    for (uint32_t i = 0; i < shapes->count; i++) {
        const ll_shape2d *shape = (const ll_shape2d *)shapes->items + i;
        memcpy(bytes + size, shape, packed_size(shape->count));
        size += packed_size(shape->count);
    }
    const ll_blob *blob = ll_convert_blob(context, bytes, size);
    ll_free(bytes);
    return blob;
}

static bool unpack_one(const char *bytes, size_t left, ll_shape2d *shape) {
    if (left < packed_size(0)) return false;
    memcpy(shape, bytes, packed_size(0));
    if (shape->count < 1 || shape->count > LL_POLYGON_POINTS_MAX ||
        left < packed_size(shape->count))
        return false;
    memcpy(shape, bytes, packed_size(shape->count));
    return isfinite(shape->friction) && shape->friction >= 0 && isfinite(shape->bounciness) &&
           shape->bounciness >= 0 && !check_geometry(shape);
}

void ll__shapes_unpack(const ll_blob *blob, ll_list *shapes) {
    uint32_t first = shapes->count;
    for (size_t at = 0, size = ll_blob_size(blob); at < size;) {
        ll_shape2d *shape = ll_list_push(shapes, sizeof *shape);
        if (shapes->count - first > LL_COMPOUND_SHAPES_MAX ||
            !unpack_one((const char *)ll_blob_data(blob) + at, size - at, shape)) {
            shapes->count = first;
            return;
        }
        at += packed_size(shape->count);
    }
}
