/* Bodies move in the world's space, and their components are in their parents'. */
#include "world/features/physics2d/simulation.h"
#include "world/features/transform/transform.h"

enum { DEPTH_MAX = 1024 }; /* Which also ends a cycle of parents. */

static ll_mat4 local_matrix(const ll_world *world, const ll__pose_types *types, ll_entity entity) {
    const ll_translation *translation = ll_entity_get(world, entity, types->translation);
    const ll_local_rotation *rotation = ll_entity_get(world, entity, types->rotation);
    const ll_scale *scale = ll_entity_get(world, entity, types->scale);
    return ll_mat4_from_pose(&(ll_pose){translation ? translation->value : (ll_vec3){0, 0, 0},
                                        rotation ? rotation->value : (ll_quat){0, 0, 0, 1},
                                        scale ? scale->value : (ll_vec3){1, 1, 1}});
}

static ll_entity parent_of(const ll_world *world, const ll__pose_types *types, ll_entity entity) {
    const ll_parent *parent = ll_entity_get(world, entity, types->parent);
    return parent ? ll_world_find(world, parent->value) : (ll_entity){0};
}

ll_mat4 ll__world_matrix(const ll_world *world, const ll__pose_types *types, ll_entity entity,
                         uint32_t *depth) {
    ll_mat4 matrix = local_matrix(world, types, entity);
    uint32_t climbed = 0;
    for (; climbed < DEPTH_MAX && (entity = parent_of(world, types, entity)).generation;
         climbed++) {
        ll_mat4 above = local_matrix(world, types, entity);
        matrix = ll_mat4_multiply(&above, &matrix);
    }
    if (depth) *depth = climbed;
    return matrix;
}

/* The half angle lies between no turn and the whole one. */
ll_quat ll__turn(ll_quat rotation, cpVect from, cpVect to) {
    if (cpveql(from, to)) return rotation;
    cpVect whole = cpvunrotate(to, from);
    cpVect half = ll__heading(1 + whole.x, whole.y);
    ll_quat turn = {0, 0, (float)half.y, (float)half.x};
    return ll_quat_normalize(ll_quat_multiply(turn, rotation));
}

void ll__move_child(ll_world *world, const ll__pose_types *types, ll_entity entity, cpVect origin,
                    cpVect heading) {
    ll_mat4 parent = ll__world_matrix(world, types, parent_of(world, types, entity), NULL);
    ll_mat4 local = local_matrix(world, types, entity);
    const float *m = parent.m;
    double z = local.m[14];
    cpTransform back = cpTransformInverse(
        cpTransformNew(m[0], m[1], m[4], m[5], m[12] + m[8] * z, m[13] + m[9] * z));
    ll_vec2 position = ll__vec2(cpTransformPoint(back, origin));
    if (!isfinite(position.x) || !isfinite(position.y)) return; /* The parent is seen edge on. */

    ll_translation *translation = ll_entity_write(world, entity, types->translation);
    translation->value.x = position.x;
    translation->value.y = position.y;
    cpVect wanted = cpTransformVect(back, heading);
    ll_local_rotation *rotation = ll_entity_write(world, entity, types->rotation);
    rotation->value = ll__turn(rotation->value, ll__heading(local.m[0], local.m[1]),
                               ll__heading(wanted.x, wanted.y));
}
