/* Where entities are. The authoring `Transform` (ll_transform) becomes these components, and the
 * system "LocalToWorld", in LL_GROUP_DERIVE, keeps the matrix of that name up to date. */
#ifndef LL_FEATURES_TRANSFORM_H
#define LL_FEATURES_TRANSFORM_H

#include "livelink/module.h"

typedef struct ll_translation {
    ll_vec3 value;
} ll_translation;

/* `Rotation`. */
typedef struct ll_local_rotation {
    ll_quat value;
} ll_local_rotation;

/* `NonUniformScale`. */
typedef struct ll_scale {
    ll_vec3 value;
} ll_scale;

typedef struct ll_local_to_world {
    ll_mat4 value;
} ll_local_to_world;

typedef struct ll_parent {
    ll_guid value;
} ll_parent;

void ll_transform_module(ll_module *module);

#endif
