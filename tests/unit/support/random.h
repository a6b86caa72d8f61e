/* A seeded generator for property tests (SplitMix64): `test_random r = {seed};`. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdint.h>

typedef struct test_random {
    uint64_t state;
} test_random;

static inline uint64_t test_next(test_random *random) {
    uint64_t x = random->state += 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/* From 0 to bound - 1; 0 if the bound is. */
static inline uint32_t test_below(test_random *random, uint32_t bound) {
    uint64_t next = test_next(random);
    return bound ? (uint32_t)(next % bound) : 0;
}

static inline float test_float(test_random *random, float low, float high) {
    return low + (high - low) * ((float)(test_next(random) >> 40) * 0x1p-24F);
}

#endif
