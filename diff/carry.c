#include "diff/carry.h"

#include <math.h>
#include <stdlib.h>

static const void *get(const ll_world *world, ll_entity entity, const char *type) {
    return ll_entity_get(world, entity, ll_world_type(world, type));
}

static ll_pose live_pose(const ll_world *world, ll_entity entity) {
    const ll_vec3 *position = get(world, entity, "Translation");
    const ll_quat *rotation = get(world, entity, "Rotation");
    const ll_vec3 *scale = get(world, entity, "NonUniformScale");
    return (ll_pose){position ? *position : (ll_vec3){0, 0, 0},
                     rotation ? *rotation : (ll_quat){0, 0, 0, 1},
                     scale ? *scale : (ll_vec3){1, 1, 1}};
}

static ll_mat4 parent_matrix(const ll_world *world, ll_entity entity) {
    const ll_guid *parent = get(world, entity, "Parent");
    const ll_mat4 *matrix =
        parent ? get(world, ll_world_find(world, *parent), "LocalToWorld") : NULL;
    return matrix ? *matrix : ll_mat4_identity();
}

static int compare_depths(const void *first, const void *second) {
    const ll_carried *a = first;
    const ll_carried *b = second;
    if (a->depth != b->depth) return a->depth < b->depth ? -1 : 1;
    return (a->entity.index > b->entity.index) - (a->entity.index < b->entity.index);
}

void ll_carry_begin(ll_carry *carry, const ll_world *world, const ll_scene *scene) {
    *carry = (ll_carry){0};
    LL_VEC_EACH (const ll_guid, guid, &ll_scene_get_changes(scene)->carried) {
        ll_entity entity = ll_world_find(world, *guid);
        const ll_object *object = ll_scene_find(scene, *guid);
        if (!object || !ll_entity_alive(world, entity)) continue;
        ll_carried carried = {entity, live_pose(world, entity), parent_matrix(world, entity), 0};
        for (; object; object = ll_object_parent(object))
            carried.depth++;
        ll_vec_push(carry, carried);
    }
    /* Parents first, since putting one back moves all below it. */
    if (carry->count > 1) qsort(carry->items, carry->count, sizeof(ll_carried), compare_depths);
}

static bool near(float a, float b) {
    const float tolerance = 1e-4F;
    return fabsf(a - b) <= tolerance * fmaxf(1, fabsf(a));
}

static bool vectors_near(ll_vec3 a, ll_vec3 b) {
    return near(a.x, b.x) && near(a.y, b.y) && near(a.z, b.z);
}

static bool rotations_near(ll_quat a, ll_quat b) {
    float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
    return near(a.x, sign * b.x) && near(a.y, sign * b.y) && near(a.z, sign * b.z) &&
           near(a.w, sign * b.w);
}

/* What the patch got right but for rounding is left, so an untouched world still equals the bake.
 */
static void put_back(ll_world *world, const ll_carried *carried) {
    ll_entity entity = carried->entity;
    ll_pose now = live_pose(world, entity);
    ll_pose wanted = carried->pose;
    ll_mat4 parent = parent_matrix(world, entity);
    ll_pose_reparent(&wanted, &carried->parent, &parent);
    if (!vectors_near(wanted.position, now.position))
        ll_entity_set(world, entity, ll_world_type(world, "Translation"), &wanted.position);
    if (!rotations_near(wanted.rotation, now.rotation))
        ll_entity_set(world, entity, ll_world_type(world, "Rotation"), &wanted.rotation);
    if (!vectors_near(wanted.scale, now.scale))
        ll_entity_set(world, entity, ll_world_type(world, "NonUniformScale"), &wanted.scale);
}

void ll_carry_end(ll_carry *carry, ll_world *world) {
    for (uint32_t i = 0; i < carry->count; i++) {
        put_back(world, &carry->items[i]);
        if (i + 1 == carry->count || carry->items[i + 1].depth != carry->items[i].depth)
            ll_world_settle(world);
    }
    ll_vec_free(carry);
}
