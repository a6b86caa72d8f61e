/* Poses to matrices, and their products. These run for every moving entity on every tick, so they
 * stay in floats, in an order of operations that recordings depend on. */
#include <string.h>

#include "livelink/math.h"

ll_pose ll_transform_pose(const ll_transform *transform) {
    return (ll_pose){transform->position, ll_rotation_to_quat(&transform->rotation),
                     transform->scale};
}

ll_mat4 ll_mat4_identity(void) {
    return (ll_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
}

static float squared_length(ll_quat q) {
    return (q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w);
}

ll_mat4 ll_mat4_from_pose(const ll_pose *pose) {
    ll_quat q = pose->rotation;
    float length = squared_length(q);
    if (!(length > 0.5F && length < 2)) {
        q = ll_quat_normalize(q);
        length = squared_length(q);
    }
    /* Dividing by the length, which is seldom exactly 1, makes quarter turns exact. */
    float s = 2 / length;
    ll_vec3 scale = pose->scale;
    return (ll_mat4){{
        (1 - s * (q.y * q.y + q.z * q.z)) * scale.x,
        s * (q.x * q.y + q.w * q.z) * scale.x,
        s * (q.x * q.z - q.w * q.y) * scale.x,
        0,
        s * (q.x * q.y - q.w * q.z) * scale.y,
        (1 - s * (q.x * q.x + q.z * q.z)) * scale.y,
        s * (q.y * q.z + q.w * q.x) * scale.y,
        0,
        s * (q.x * q.z + q.w * q.y) * scale.z,
        s * (q.y * q.z - q.w * q.x) * scale.z,
        (1 - s * (q.x * q.x + q.y * q.y)) * scale.z,
        0,
        pose->position.x,
        pose->position.y,
        pose->position.z,
        1,
    }};
}

typedef float column __attribute__((vector_size(4 * sizeof(float))));

ll_mat4 ll_mat4_multiply(const ll_mat4 *a, const ll_mat4 *b) {
    column left[4];
    memcpy(left, a->m, sizeof left);
    ll_mat4 product;
#pragma GCC unroll 4
    for (int at = 0; at < 16; at += 4) {
        column sum = left[0] * b->m[at] + left[1] * b->m[at + 1] + left[2] * b->m[at + 2];
        if (at == 12) sum += left[3];
        sum[3] = at == 12;
        memcpy(&product.m[at], &sum, sizeof sum);
    }
    return product;
}
