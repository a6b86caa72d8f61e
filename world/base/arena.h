/* Memory that is given out in pieces and freed all at once. Zeroed is empty. */
#ifndef LL_BASE_ARENA_H
#define LL_BASE_ARENA_H

#include "livelink/base.h"

typedef struct ll_arena {
    struct ll_arena_block *block;
    char *next, *end; /* What is left of the newest block. */
} ll_arena;

enum { LL_ARENA_ALIGN_BYTES = 16 };

void ll__arena_grow(ll_arena *arena, size_t needed);

/* Aligned, and not zeroed. */
static inline void *ll_arena_take(ll_arena *arena, size_t bytes) {
    size_t padded = (bytes + LL_ARENA_ALIGN_BYTES - 1) & ~(size_t)(LL_ARENA_ALIGN_BYTES - 1);
    if (!arena->next || padded > (size_t)(arena->end - arena->next)) ll__arena_grow(arena, padded);
    arena->next += padded;
    return arena->next - padded;
}

void *ll_arena_alloc(ll_arena *arena, size_t bytes); /* The same, but zeroed. */
void *ll_arena_copy(ll_arena *arena, const void *data, size_t bytes);
const char *ll_arena_text(ll_arena *arena, const char *text); /* NULL stays NULL. */
void ll_arena_reset(ll_arena *arena);                         /* Keeps one small block. */
void ll_arena_free(ll_arena *arena);

#endif
