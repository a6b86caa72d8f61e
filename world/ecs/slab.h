/* Memory for the full-size chunks of a large archetype. A walk reads a column or two of each chunk,
 * a kilobyte or so, which is too little for the processor to get ahead of. In a slab, each column
 * of a chunk is followed by the same column of the next, so the walk reads long runs of memory.
 * A world cuts its slabs from huge pages, which its archetypes share. */
#ifndef LL_ECS_SLAB_H
#define LL_ECS_SLAB_H

#include <sys/queue.h>

#include "livelink/base.h"

enum { LL__SLAB_CHUNKS = 32 };

typedef struct ll__slab {
    LIST_ENTRY(ll__slab) link; /* Among its archetype's that have room, or the unused ones. */
    struct ll__page *page;
    uint32_t taken; /* A bit for each place. */
    unsigned char *bytes;
} ll__slab;

LIST_HEAD(ll__slabs, ll__slab); /* Zeroed is none. */

/* A world's slabs that no archetype is using. Zeroed is none. */
typedef struct ll__quarry {
    struct ll__slabs unused;
    uint32_t count;
} ll__quarry;

typedef struct ll__slab_place {
    ll__slab *slab;
    uint32_t index;
} ll__slab_place;

/* A place for a chunk of at most LL_CHUNK_BYTES. `with_room` is its archetype's. */
ll__slab_place ll__slab_take(ll__quarry *quarry, struct ll__slabs *with_room);
void ll__slab_give_back(ll__quarry *quarry, struct ll__slabs *with_room, ll__slab_place place);
void ll__quarry_free(ll__quarry *quarry); /* Once every place has been given back. */

#endif
