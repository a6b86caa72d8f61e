/* A queue of small integers that holds each at most once, so its size is bounded however often
 * they are pushed. Zeroed is empty. */
#ifndef LL_PROTOCOL_WORKLIST_H
#define LL_PROTOCOL_WORKLIST_H

#include <string.h>

#include "world/base/vec.h"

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
