/* Open addressing. An entry whose number is 0 is free. */
#include "world/features/tracking/tracking.h"

enum { CAPACITY_MIN = 64 };

/* The key is in halves, which saves the padding. */
typedef struct ll_tally_entry {
    uint32_t low, high, number;
} entry;

static uint64_t key_of(const entry *it) {
    return (uint64_t)it->high << 32 | it->low;
}

static uint32_t home(const ll_tally *tally, uint64_t key) {
    return (uint32_t)((key ^ key >> 32) * 0x9e3779b97f4a7c15U >> 32) & (tally->capacity - 1);
}

/* The key's entry, or the free one that it would take. */
static entry *probe(const ll_tally *tally, uint64_t key) {
    uint32_t at = home(tally, key);
    while (tally->entries[at].number && key_of(&tally->entries[at]) != key)
        at = (at + 1) & (tally->capacity - 1);
    return &tally->entries[at];
}

static void grow(ll_tally *tally) {
    ll_tally old = *tally;
    tally->capacity = old.capacity ? 2 * old.capacity : CAPACITY_MIN;
    tally->entries = ll_alloc(tally->capacity * sizeof(entry));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].number) *probe(tally, key_of(&old.entries[i])) = old.entries[i];
    ll_free(old.entries);
}

/* Moves later entries back into the gap, so that none is cut off from its home. */
static void vacate(ll_tally *tally, uint32_t gap) {
    uint32_t mask = tally->capacity - 1;
    for (uint32_t at = (gap + 1) & mask; tally->entries[at].number; at = (at + 1) & mask) {
        uint32_t strayed = (at - home(tally, key_of(&tally->entries[at]))) & mask;
        if (strayed < ((at - gap) & mask)) continue;
        tally->entries[gap] = tally->entries[at];
        gap = at;
    }
    tally->entries[gap].number = 0;
    tally->count--;
}

uint32_t ll_tally_get(const ll_tally *tally, uint64_t key) {
    return tally->count ? probe(tally, key)->number : 0;
}

void ll_tally_set(ll_tally *tally, uint64_t key, uint32_t number) {
    if (tally->count >= tally->capacity / 4 * 3) grow(tally);
    entry *found = probe(tally, key);
    if (number) {
        tally->count += !found->number;
        *found = (entry){(uint32_t)key, (uint32_t)(key >> 32), number};
    } else if (found->number) {
        vacate(tally, (uint32_t)(found - tally->entries));
    }
}

void ll_tally_prefetch(const ll_tally *tally, uint64_t key) {
    if (tally->capacity) __builtin_prefetch(&tally->entries[home(tally, key)]);
}

void ll_tally_free(ll_tally *tally) {
    ll_free(tally->entries);
    *tally = (ll_tally){0};
}
