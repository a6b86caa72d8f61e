/* The heap, huge pages, and the two growable arrays that sit on the heap: ll_list and LL_VEC. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "world/base/pages.h"
#include "world/base/vec.h"

enum { VEC_ITEMS_MIN = 8, VEC_SMALL_ITEM_BYTES_MAX = 128, CACHED_BYTES_MAX = 1024 };

static _Noreturn void out_of_memory(size_t bytes) {
    (void)fprintf(stderr, "livelink: out of memory (asked for %zu bytes)\n", bytes);
    abort();
}

/* glibc's calloc passes by the thread's cache of small blocks. A plain memset would be turned back
 * into it by the compiler. */
void *ll_alloc(size_t bytes) {
    if (bytes <= CACHED_BYTES_MAX) {
        void *small = ll_realloc(NULL, bytes);
        explicit_bzero(small, bytes);
        return small;
    }
    void *memory = calloc(1, bytes);
    if (!memory) out_of_memory(bytes);
    return memory;
}

void *ll_realloc(void *memory, size_t bytes) {
    void *moved = memory ? realloc(memory, bytes ? bytes : 1) : malloc(bytes ? bytes : 1);
    if (!moved) out_of_memory(bytes);
    return moved;
}

void ll_free(void *memory) {
    free(memory);
}

void ll_pages_prefer_huge(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    size_t lead = -(uintptr_t)memory % LL_HUGE_PAGE_BYTES;
    if (bytes < lead + LL_HUGE_PAGE_BYTES) return;
    madvise((char *)memory + lead, (bytes - lead) / LL_HUGE_PAGE_BYTES * LL_HUGE_PAGE_BYTES,
            MADV_HUGEPAGE);
#else
    (void)memory, (void)bytes;
#endif
}

static size_t whole_pages(size_t bytes) {
    return bytes + -bytes % LL_HUGE_PAGE_BYTES;
}

/* A page more than is wanted leaves room to align it. */
void *ll_pages_take(size_t bytes) {
    bytes = whole_pages(bytes);
    char *mapped = mmap(NULL, bytes + LL_HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) out_of_memory(bytes);
    size_t lead = LL_HUGE_PAGE_BYTES - (uintptr_t)mapped % LL_HUGE_PAGE_BYTES;
    munmap(mapped, lead);
    if (lead < LL_HUGE_PAGE_BYTES) munmap(mapped + lead + bytes, LL_HUGE_PAGE_BYTES - lead);
    ll_pages_prefer_huge(mapped + lead, bytes);
    return mapped + lead;
}

void ll_pages_give_back(void *memory, size_t bytes) {
    munmap(memory, whole_pages(bytes));
}

static void *grow(void *items, uint32_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) return items;
    uint64_t grown = (uint64_t)*capacity * 2;
    if (grown > UINT32_MAX) grown = UINT32_MAX;
    if (grown < needed) grown = needed;
    if (grown > UINT32_MAX || (item_size && grown > SIZE_MAX / item_size)) out_of_memory(SIZE_MAX);
    *capacity = (uint32_t)grown;
    return ll_realloc(items, (size_t)grown * item_size);
}

/* Most vecs are scratch, and would otherwise be moved three times on their way to eight items. */
void *ll__vec_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size) {
    size_t floor = item_size <= VEC_SMALL_ITEM_BYTES_MAX ? VEC_ITEMS_MIN : 0;
    return grow(items, capacity, needed > floor ? needed : floor, item_size);
}

/* No floor here: a million components may each hold a list of one or two items. */
void *ll_list_push(ll_list *list, size_t item_size) {
    list->items = grow(list->items, &list->capacity, (size_t)list->count + 1, item_size);
    return memset((char *)list->items + item_size * list->count++, 0, item_size);
}

void ll_list_remove(ll_list *list, size_t item_size, uint32_t index) {
    if (index >= list->count) return;
    char *item = (char *)list->items + item_size * index;
    list->count--;
    memmove(item, item + item_size, item_size * (list->count - index));
}

void ll_list_free(ll_list *list) {
    ll_free(list->items);
    *list = (ll_list){0};
}
