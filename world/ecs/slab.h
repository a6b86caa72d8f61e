/* Memory for the full-size chunks of a large archetype. A walk reads a column or two of each chunk,
 * a kilobyte or so, which is too little for the processor to get ahead of. In a slab, each column
 * of a chunk is followed by the same column of the next, so the walk reads long runs of memory. */
#ifndef LL_ECS_SLAB_H
#define LL_ECS_SLAB_H

#include <sys/queue.h>

#include "livelink/base.h"

enum { LL__SLAB_CHUNKS = 32 };

typedef struct ll__slab {
    LIST_ENTRY(ll__slab) with_room;
    uint32_t taken; /* A bit for each place. */
    _Alignas(16) unsigned char bytes[];
} ll__slab;

LIST_HEAD(ll__slabs, ll__slab); /* Those that have a free place. Zeroed is none. */

typedef struct ll__slab_place {
    ll__slab *slab;
    uint32_t index;
} ll__slab_place;

ll__slab_place ll__slab_take(struct ll__slabs *slabs, size_t chunk_bytes);
void ll__slab_give_back(struct ll__slabs *slabs, ll__slab_place place); /* Frees an empty slab. */

#endif
