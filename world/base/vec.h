/* A typed growable array. Zeroed is empty. The macros evaluate `vec` more than once. */
#ifndef LL_BASE_VEC_H
#define LL_BASE_VEC_H

#include <string.h>

#include "livelink/base.h"

#define LL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define LL_VEC(type)              \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

/* Returns `items` with room for at least `needed`, and updates *capacity. */
void *ll__vec_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size);

#define ll_vec_reserve(vec, needed)                                                     \
    ((size_t)(needed) > (vec)->capacity                                                 \
         ? (void)((vec)->items = ll__vec_grow((vec)->items, &(vec)->capacity, (needed), \
                                              sizeof *(vec)->items))                    \
         : (void)0)

/* The value must not read from the same vec. */
#define ll_vec_push(vec, ...)                                                                   \
    (ll_vec_reserve(vec, (size_t)(vec)->count + 1), (vec)->items[(vec)->count] = (__VA_ARGS__), \
     (void)(vec)->count++)

/* Lengthens a vec with zeroed items until it has one at `index`. */
#define ll_vec_cover(vec, index)                                             \
    do {                                                                     \
        if ((index) < (vec)->count) break;                                   \
        ll_vec_reserve(vec, (size_t)(index) + 1);                            \
        memset((vec)->items + (vec)->count, 0,                               \
               ((size_t)(index) + 1 - (vec)->count) * sizeof *(vec)->items); \
        (vec)->count = (index) + 1;                                          \
    } while (0)

#define ll_vec_free(vec) \
    (ll_free((void *)(vec)->items), (vec)->items = NULL, (void)((vec)->count = (vec)->capacity = 0))

/* LL_VEC_EACH(thing, it, &things) declares `thing *it`. The vec must not grow meanwhile. */
#define LL_VEC_EACH(type, it, vec) \
    for (type *it = (vec)->items; it && it < (vec)->items + (vec)->count; it++)

#endif
