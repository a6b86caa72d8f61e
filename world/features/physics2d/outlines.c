/* The overlay that outlines colliders. It draws the converted shapes, which are what collides. */
#include <math.h>

#include "world/features/physics2d/shapes.h"

static const ll_color DYNAMIC = {0.25F, 1, 0.25F, 1}, FIXED = {0.15F, 0.55F, 1, 1},
                      TRIGGER = {1, 0.6F, 0.05F, 1};

static ll_vec3 lifted(cpVect point) {
    return (ll_vec3){(float)point.x, (float)point.y, 0};
}

/* Of the side that starts at a point. */
static cpVect outward(const ll_shape2d *shape, uint32_t at) {
    cpVect along = cpvsub(ll__cpv(shape->points[(at + 1) % shape->count]),
                          ll__cpv(shape->points[at % shape->count]));
    return cpvrperp(ll__heading(along.x, along.y));
}

static void outline(ll_pen *pen, const ll_shape2d *shape) {
    if (shape->count == 1) {
        cpVect center = ll__cpv(shape->points[0]), spoke = cpv(shape->radius, 0);
        ll_pen_arc(pen, lifted(center), lifted(spoke), lifted(cpvperp(spoke)), 0, 360);
        ll_pen_line(pen, lifted(center), lifted(cpvadd(center, spoke))); /* Shows it rolling. */
        return;
    }
    for (uint32_t at = 0; at < shape->count; at++) {
        cpVect from = ll__cpv(shape->points[at]);
        cpVect to = ll__cpv(shape->points[(at + 1) % shape->count]);
        cpVect normal = outward(shape, at), out = cpvmult(normal, shape->radius);
        ll_pen_line(pen, lifted(cpvadd(from, out)), lifted(cpvadd(to, out)));
        if (shape->radius <= 0) continue;
        double turn = acos(cpfclamp(cpvdot(normal, outward(shape, at + 1)), -1, 1));
        ll_pen_arc(pen, lifted(to), lifted(out), lifted(cpvperp(out)), 0,
                   (float)(turn * 180 / CP_PI));
    }
}

static void draw(ll_pen *pen, const void *value) {
    ll_list shapes = {0};
    ll__shapes_unpack(((const ll_physics_collider *)value)->shapes, &shapes);
    ll_color solid = ll_pen_get(pen, "PhysicsMass") ? DYNAMIC : FIXED;
    ll_pen_space(pen, LL_PEN_PLANAR);
    for (uint32_t i = 0; i < shapes.count; i++) {
        const ll_shape2d *shape = (const ll_shape2d *)shapes.items + i;
        ll_pen_color(pen, shape->flags & LL_SHAPE_TRIGGER ? TRIGGER : solid);
        outline(pen, shape);
    }
    ll_list_free(&shapes);
}

void ll__physics2d_outline_module(ll_module *module) {
    ll_module_add_overlay(module, &(ll_overlay_desc){.title = "Colliders",
                                                     .type = "PhysicsCollider",
                                                     .reads = {"PhysicsMass"},
                                                     .draw = draw,
                                                     .shown = true});
}
