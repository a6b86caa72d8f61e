/* Chains are doubly linked, so leaving one costs the same however many share the target. */
#include "protocol/streams/referrers.h"

static void join(ll_map *chains, ll_reference *reference) {
    ll_map_entry *first = ll_map_insert(chains, reference->target);
    reference->next = first->pointer;
    if (reference->next) reference->next->previous = reference;
    first->pointer = reference;
}

static void leave(ll_map *chains, const ll_reference *reference) {
    if (reference->next) reference->next->previous = reference->previous;
    if (reference->previous) {
        reference->previous->next = reference->next;
    } else if (reference->next) {
        ll_map_put(chains, reference->target, reference->next);
    } else {
        ll_map_remove(chains, reference->target);
    }
}

void ll__references_set(ll_map *chains, ll_references *references, uint32_t seat,
                        const uint64_t *targets, uint32_t count) {
    bool same = references->count == count;
    for (uint32_t i = 0; same && i < count; i++)
        same = references->items[i].target == targets[i];
    if (same) return;

    for (uint32_t i = 0; i < references->count; i++)
        leave(chains, &references->items[i]);
    ll_free(references->items);
    references->items = count ? ll_alloc(count * sizeof(ll_reference)) : NULL;
    references->count = count;
    for (uint32_t i = 0; i < count; i++) {
        references->items[i] = (ll_reference){.target = targets[i], .seat = seat};
        join(chains, &references->items[i]);
    }
}
