/* Eight floats at a time, on processors that have AVX2. One binary runs anywhere: a system asks
 * ll__wide_usable when it is created, and otherwise takes its plain path. The two paths do the same
 * operations in the same order, and none is fused, so their results are the same bits. */
#ifndef LL_FEATURES_WIDE_H
#define LL_FEATURES_WIDE_H

#include <stdbool.h>
#include <stdlib.h>

enum { LL__LANES = 8 };

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#define LL__WIDE __attribute__((target("avx2")))
#endif

static inline bool ll__wide_usable(void) {
#ifdef LL__WIDE
    return __builtin_cpu_supports("avx2") && !getenv("LIVELINK_NO_SIMD");
#else
    return false;
#endif
}

#endif
