/* A chain of blocks, newest first, each twice the last up to a cap. Older blocks are never gone
 * back to. */
#include "world/base/arena.h"

#include <string.h>

enum {
    BLOCK_BYTES_MIN = 1008,        /* With its header, what allocators still count as small. */
    BLOCK_BYTES_MAX = 1024 * 1024, /* Unless one piece needs more. */
    KEPT_BYTES_MAX = 64 * 1024,
};

typedef struct ll_arena_block {
    struct ll_arena_block *older;
    size_t capacity;
    _Alignas(LL_ARENA_ALIGN_BYTES) char data[];
} ll_arena_block;

static ll_arena starting_at(ll_arena_block *block) {
    return block ? (ll_arena){block, block->data, block->data + block->capacity} : (ll_arena){0};
}

void ll__arena_grow(ll_arena *arena, size_t needed) {
    size_t capacity = arena->block ? arena->block->capacity * 2 : BLOCK_BYTES_MIN;
    if (capacity > BLOCK_BYTES_MAX) capacity = BLOCK_BYTES_MAX;
    if (capacity < needed) capacity = needed;
    ll_arena_block *block = ll_realloc(NULL, sizeof *block + capacity);
    block->older = arena->block;
    block->capacity = capacity;
    *arena = starting_at(block);
}

void *ll_arena_alloc(ll_arena *arena, size_t bytes) {
    return memset(ll_arena_take(arena, bytes), 0, bytes);
}

void *ll_arena_copy(ll_arena *arena, const void *data, size_t bytes) {
    void *copy = ll_arena_take(arena, bytes);
    return bytes ? memcpy(copy, data, bytes) : copy;
}

const char *ll_arena_text(ll_arena *arena, const char *text) {
    return text ? ll_arena_copy(arena, text, strlen(text) + 1) : NULL;
}

void ll_arena_reset(ll_arena *arena) {
    ll_arena_block *kept = NULL;
    for (ll_arena_block *block = arena->block, *older; block; block = older) {
        older = block->older;
        if (!kept && block->capacity <= KEPT_BYTES_MAX) {
            kept = block;
            kept->older = NULL;
        } else {
            ll_free(block);
        }
    }
    *arena = starting_at(kept);
}

void ll_arena_free(ll_arena *arena) {
    ll_arena_reset(arena);
    ll_free(arena->block);
    *arena = (ll_arena){0};
}
