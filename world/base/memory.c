/* The heap, and the two growable arrays that sit straight on it: ll_list and LL_VEC. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "world/base/vec.h"

static _Noreturn void out_of_memory(size_t bytes) {
    (void)fprintf(stderr, "livelink: out of memory (asked for %zu bytes)\n", bytes);
    abort();
}

void *ll_alloc(size_t bytes) {
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory) out_of_memory(bytes);
    return memory;
}

void *ll_realloc(void *memory, size_t bytes) {
    void *moved = realloc(memory, bytes ? bytes : 1);
    if (!moved) out_of_memory(bytes);
    return moved;
}

void ll_free(void *memory) {
    free(memory);
}

void *ll__vec_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) return items;
    /* No floor: a million objects each hold arrays of one or two items. */
    uint64_t grown = (uint64_t)*capacity * 2;
    if (grown > UINT32_MAX) grown = UINT32_MAX;
    if (grown < needed) grown = needed;
    if (grown > UINT32_MAX || (item_size && grown > SIZE_MAX / item_size)) out_of_memory(SIZE_MAX);
    *capacity = (uint32_t)grown;
    return ll_realloc(items, (size_t)grown * item_size);
}

void *ll_list_push(ll_list *list, size_t item_size) {
    list->items = ll__vec_grow(list->items, &list->capacity, (size_t)list->count + 1, item_size);
    return memset((char *)list->items + item_size * list->count++, 0, item_size);
}

void ll_list_remove(ll_list *list, size_t item_size, uint32_t index) {
    assert(index < list->count);
    char *item = (char *)list->items + item_size * index;
    list->count--;
    memmove(item, item + item_size, item_size * (list->count - index));
}

void ll_list_free(ll_list *list) {
    ll_free(list->items);
    *list = (ll_list){0};
}
