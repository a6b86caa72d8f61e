/* Keeping a Chipmunk body, and its shapes, for each entity that takes part. */
#include "world/features/physics2d/simulation.h"

static cpShape *make_shape(cpBody *body, const ll_shape2d *from) {
    cpVect points[LL_POLYGON_POINTS_MAX] = {0};
    ll__shape_points(from, points);
    if (from->count == 1) return cpCircleShapeNew(body, from->radius, points[0]);
    if (from->count == 2) return cpSegmentShapeNew(body, points[0], points[1], from->radius);
    return cpPolyShapeNewRaw(body, (int)from->count, points, from->radius);
}

static void drop_shapes(ll__actor *actor) {
    for (uint32_t i = 0; i < actor->part_count; i++)
        cpShapeFree(actor->parts[i].shape);
    ll_free(actor->parts);
    ll_blob_release(actor->shapes);
}

static void set_shapes(ll__actor *actor, const ll_blob *blob) {
    ll_list shapes = {0};
    ll__shapes_unpack(blob, &shapes);
    drop_shapes(actor);
    actor->shapes = ll_blob_retain(blob);
    actor->part_count = shapes.count;
    actor->parts = ll_alloc(shapes.count * sizeof *actor->parts);
    for (uint32_t i = 0; i < shapes.count; i++) {
        const ll_shape2d *from = (const ll_shape2d *)shapes.items + i;
        cpShape *shape = make_shape(&actor->body, from);
        shape->sensor = (from->flags & LL_SHAPE_TRIGGER) != 0;
        shape->u = from->friction;
        shape->e = from->bounciness;
        /* A contact point is known again by a hash of this. */
        shape->hashid = ll__stir(ll__stir(ll__stir(0, actor->guid.owner), actor->guid.member), i);
        actor->parts[i] = (ll__part){shape, actor, i};
    }
    ll_list_free(&shapes);
    actor->present = false; /* Until the new shapes are placed. */
}

static ll__actor **place_of(const ll__cast *cast, ll_entity entity) {
    return (ll__actor **)cast->by_index.items + entity.index;
}

ll__actor *ll__cast_find(const ll__cast *cast, ll_entity entity) {
    return *place_of(cast, entity);
}

ll__actor *ll__cast_enter(ll__cast *cast, ll_entity entity, ll_guid guid, bool moving,
                          const ll_blob *shapes) {
    while (cast->by_index.count <= entity.index)
        ll_list_push(&cast->by_index, sizeof(ll__actor *));
    ll__actor *actor = ll__cast_find(cast, entity);
    if (!actor) {
        actor = *place_of(cast, entity) = ll_alloc(sizeof *actor);
        actor->moving = moving;
        *(ll__actor **)ll_list_push(&cast->all, sizeof(ll__actor *)) = actor;
    }
    if (actor->entity.generation == entity.generation && actor->moving == moving &&
        actor->shapes == shapes)
        return actor;
    cast->statics_changed |= !actor->moving || !moving;
    cast->parts_changed = true;
    actor->entity = entity;
    actor->guid = guid;
    actor->moving = moving;
    actor->body.m_inv = 0;
    set_shapes(actor, shapes);
    return actor;
}

void ll__cast_prune(ll__cast *cast, const ll_query *moving, const ll_query *still) {
    if (cast->all.count == ll_query_count(moving) + ll_query_count(still)) return;
    ll__actor **actors = (ll__actor **)cast->all.items;
    for (uint32_t i = cast->all.count; i-- > 0;) {
        ll__actor *actor = actors[i];
        if (ll_query_matches(actor->moving ? moving : still, actor->entity)) continue;
        cast->statics_changed |= !actor->moving;
        cast->parts_changed = true;
        *place_of(cast, actor->entity) = NULL;
        actors[i] = actors[--cast->all.count];
        drop_shapes(actor);
        ll_free(actor);
    }
}

void ll__cast_free(ll__cast *cast) {
    for (uint32_t i = 0; i < cast->all.count; i++) {
        ll__actor *actor = ((ll__actor **)cast->all.items)[i];
        drop_shapes(actor);
        ll_free(actor);
    }
    ll_list_free(&cast->all);
    ll_list_free(&cast->by_index);
    cast->statics_changed = cast->parts_changed = true;
}

void ll__actor_place(ll__cast *cast, ll__actor *actor, const ll_mat4 *matrix) {
    cpVect origin = {matrix->m[12], matrix->m[13]};
    cpVect heading = ll__heading(matrix->m[0], matrix->m[1]);
    if (actor->present && cpveql(origin, actor->origin) && cpveql(heading, actor->heading)) return;
    cast->statics_changed |= !actor->moving;
    bool present = fabs(origin.x) <= LL__DISTANCE_MAX && fabs(origin.y) <= LL__DISTANCE_MAX;
    cast->parts_changed |= present != actor->present;
    actor->present = present;
    if (!actor->present) return;
    actor->origin = origin;
    actor->heading = heading;
    cpTransform frame =
        cpTransformNew(heading.x, heading.y, -heading.y, heading.x, origin.x, origin.y);
    for (uint32_t i = 0; i < actor->part_count; i++)
        cpShapeUpdate(actor->parts[i].shape, frame);
}
