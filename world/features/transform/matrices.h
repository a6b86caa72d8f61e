/* The matrices of many poses at once. */
#ifndef LL_FEATURES_MATRICES_H
#define LL_FEATURES_MATRICES_H

#include <string.h>

#include "world/features/transform/transform.h"

/* The columns of a chunk, or the components of one entity. Any may be NULL. */
typedef struct ll__poses {
    const ll_translation *translations;
    const ll_local_rotation *rotations;
    const ll_scale *scales;
} ll__poses;

static inline ll_pose ll__pose_at(const ll__poses *columns, uint32_t row) {
    return (ll_pose){
        columns->translations ? columns->translations[row].value : (ll_vec3){0, 0, 0},
        columns->rotations ? columns->rotations[row].value : (ll_quat){0, 0, 0, 1},
        columns->scales ? columns->scales[row].value : (ll_vec3){1, 1, 1},
    };
}

/* By bits, so that a value that has overflowed to NaN equals itself. */
static inline bool ll__same_matrix(const ll_mat4 *a, const ll_mat4 *b) {
    return memcmp((const void *)a, (const void *)b, sizeof *a) == 0;
}

static inline bool ll__same_basis(const ll_mat4 *a, const ll_mat4 *b) {
    return memcmp((const void *)a, (const void *)b, 12 * sizeof(float)) == 0;
}

/* For a loop that stores only positions, which would otherwise wait in turn. What lies past a
 * chunk's last row is the next chunk's, as a rule. */
static inline void ll__prefetch_later_matrix(const ll_mat4 *matrix) {
    enum { ROWS_AHEAD = 32 };
    uintptr_t later = (uintptr_t)&matrix->m[12] + ROWS_AHEAD * sizeof *matrix;
    __builtin_prefetch((const void *)later, 1); /* NOLINT(performance-no-int-to-ptr) */
}

/* Just what ll_mat4_from_pose gives for each. `wide` is from ll__wide_usable. */
void ll__matrices_from_poses(const ll__poses *columns, uint32_t count, ll_mat4 *out, bool wide);

#endif
