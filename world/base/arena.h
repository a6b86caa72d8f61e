/* Memory that is given out in pieces and freed all at once. Zeroed is empty. */
#ifndef LL_BASE_ARENA_H
#define LL_BASE_ARENA_H

#include "livelink/base.h"

typedef struct ll_arena {
    struct ll_arena_block *block;
    size_t used;
} ll_arena;

void *ll_arena_alloc(ll_arena *arena, size_t bytes); /* Zeroed, and aligned to 16 bytes. */
void *ll_arena_take(ll_arena *arena, size_t bytes);  /* The same, but not zeroed. */
void *ll_arena_copy(ll_arena *arena, const void *data, size_t bytes);
const char *ll_arena_text(ll_arena *arena, const char *text); /* NULL stays NULL. */
void ll_arena_reset(ll_arena *arena);                         /* Keeps one small block. */
void ll_arena_free(ll_arena *arena);

#endif
