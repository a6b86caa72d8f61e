/* Where a body's mass is centred, and how hard it is to turn. */
#include "world/features/physics2d/shapes.h"

typedef struct piece {
    double area;
    cpVect center;
    double gyration; /* The moment of a kilogram, about `center`. */
} piece;

static piece measure(const ll_shape2d *shape) {
    cpVect points[LL_POLYGON_POINTS_MAX] = {0};
    ll__shape_points(shape, points);
    int count = (int)shape->count;
    double radius = shape->radius;
    if (count == 1)
        return (piece){cpAreaForCircle(0, radius), points[0],
                       cpMomentForCircle(1, 0, radius, cpvzero)};
    if (count == 2) {
        cpVect half = cpvmult(cpvsub(points[1], points[0]), 0.5);
        return (piece){cpAreaForSegment(points[0], points[1], radius), cpvadd(points[0], half),
                       cpMomentForSegment(1, cpvneg(half), half, radius)};
    }
    /* Chipmunk's moment leaves the rounded rim out; a circle's stands in for it. */
    cpVect center = cpCentroidForPoly(count, points);
    return (piece){cpAreaForPoly(count, points, radius), center,
                   cpMomentForPoly(1, count, points, cpvneg(center), 0) +
                       cpMomentForCircle(1, 0, radius, cpvzero)};
}

ll_physics_mass ll__shapes_weigh(const ll_list *list, double mass) {
    const ll_shape2d *shapes = list->items;
    bool any_solid = false;
    for (uint32_t i = 0; i < list->count; i++)
        any_solid |= !(shapes[i].flags & LL_SHAPE_TRIGGER);

    piece whole = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        if (any_solid && shapes[i].flags & LL_SHAPE_TRIGGER) continue;
        piece part = measure(&shapes[i]);
        if (!(part.area > 0)) continue;
        double share = part.area / (whole.area + part.area);
        whole.gyration = cpflerp(whole.gyration, part.gyration, share) +
                         share * (1 - share) * cpvdistsq(whole.center, part.center);
        whole.center = cpvlerp(whole.center, part.center, share);
        whole.area += part.area;
    }
    double gyration = whole.gyration > 0 ? whole.gyration : 1;
    return (ll_physics_mass){(float)(1 / mass), (float)(1 / (mass * gyration)),
                             ll__vec2(whole.center)};
}
