/* A queue of small integers that holds each at most once, so its size is bounded however often
 * they are pushed. Zeroed is empty. */
#ifndef LL_PROTOCOL_WORKLIST_H
#define LL_PROTOCOL_WORKLIST_H

#include <string.h>

#include "world/base/vec.h"

/* Lengthens a vec with zeroed items until it has one at `index`. */
#define ll__vec_cover(vec, index)                                            \
    do {                                                                     \
        if ((index) < (vec)->count) break;                                   \
        ll_vec_reserve(vec, (size_t)(index) + 1);                            \
        memset((vec)->items + (vec)->count, 0,                               \
               ((size_t)(index) + 1 - (vec)->count) * sizeof *(vec)->items); \
        (vec)->count = (index) + 1;                                          \
    } while (0)

typedef struct ll_worklist {
    LL_VEC(uint32_t) items;
    uint32_t head;
    LL_VEC(uint64_t) queued; /* A bit for each integer. */
    /* Running totals: all that is queued now is done once `popped` reaches today's `pushed`. */
    uint64_t pushed, popped;
} ll_worklist;

void ll__worklist_push(ll_worklist *list, uint32_t item);
uint32_t ll__worklist_pop(ll_worklist *list); /* It must not be empty. */
void ll__worklist_free(ll_worklist *list);    /* Leaves it zeroed. */

#endif
