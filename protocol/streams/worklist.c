/* A queue without repeats. */
#include "protocol/streams/worklist.h"

#include <assert.h>

void ll__worklist_push(ll_worklist *list, uint32_t item) {
    uint32_t word = item / 64;
    uint64_t bit = UINT64_C(1) << (item % 64);
    ll_vec_cover(&list->queued, word);
    if (list->queued.items[word] & bit) return;
    list->queued.items[word] |= bit;
    ll_vec_push(&list->items, item);
    list->pushed++;
}

uint32_t ll__worklist_pop(ll_worklist *list) {
    assert(list->popped < list->pushed);
    uint32_t item = list->items.items[list->head++];
    list->queued.items[item / 64] &= ~(UINT64_C(1) << (item % 64));
    list->popped++;
    uint32_t left = list->items.count - list->head;
    if (list->head > left) {
        memmove(list->items.items, list->items.items + list->head, left * sizeof item);
        list->items.count = left;
        list->head = 0;
    }
    return item;
}

void ll__worklist_free(ll_worklist *list) {
    ll_vec_free(&list->items);
    ll_vec_free(&list->queued);
    *list = (ll_worklist){0};
}
