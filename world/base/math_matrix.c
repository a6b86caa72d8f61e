/* Poses to matrices, and their products. These run for every moving entity on every tick, so they
 * stay in floats, in an order of operations that recordings depend on. */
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

ll_mat4 ll_mat4_multiply(const ll_mat4 *a, const ll_mat4 *b) {
    ll_mat4 product;
    for (int column = 0; column < 16; column += 4)
        for (int row = 0; row < 4; row++)
            product.m[column + row] = a->m[row] * b->m[column] + a->m[4 + row] * b->m[column + 1] +
                                      a->m[8 + row] * b->m[column + 2];
    for (int row = 0; row < 3; row++)
        product.m[12 + row] += a->m[12 + row];
    product.m[3] = product.m[7] = product.m[11] = 0;
    product.m[15] = 1;
    return product;
}
