/* What the math files share: double-precision forms, so that a result is rounded to floats once.
 *
 * All of them use only operations that IEEE 754 defines exactly, in a fixed order. That rules out
 * SIMD libraries, which fuse and reorder differently on each processor. */
#ifndef LL_BASE_MATH_WIDE_H
#define LL_BASE_MATH_WIDE_H

#include "livelink/math.h"

typedef struct ll__wide_quat {
    double x, y, z, w;
} ll__wide_quat;

/* A 3x3 matrix, as axis[column][row]. */
typedef struct ll__basis {
    double axis[3][3];
} ll__basis;

ll__basis ll__basis_from_quat(ll_quat q);
/* Canonical. The basis must be orthonormal and right-handed. */
ll_quat ll__basis_to_quat(const ll__basis *basis);

/* The number with the fewest decimals within `tolerance` of `value`: 2 for 1.9999999. */
float ll__tidy(double value, double tolerance);

#endif
