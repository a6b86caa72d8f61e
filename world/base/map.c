/* Open addressing with linear probing. The capacity is 0 or a power of two, at most three quarters
 * are used, and no free entry lies between a key and its home: removal shifts entries back, so
 * there are no tombstones to slow a long-lived map. */
#include "world/base/map.h"

#include <assert.h>

#include "world/base/hash.h"
#include "world/base/pages.h"

enum { CAPACITY_MIN = 4 };

/* Keys are often counters or addresses, so they are mixed. The capacity goes in too: otherwise
 * copying a large map into a growing one would arrive in home order, and take quadratic time. */
static uint32_t home_of(const ll_map *map, uint64_t key) {
    return (uint32_t)ll_hash_mix(map->capacity, key) & (map->capacity - 1);
}

/* The key's entry, or the free one where it belongs. */
static ll_map_entry *probe(const ll_map *map, uint64_t key) {
    uint32_t at = home_of(map, key);
    while (map->entries[at].key != key && map->entries[at].key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

static size_t room_in(size_t capacity) {
    return capacity / 4 * 3;
}

void ll_map_reserve(ll_map *map, size_t count) {
    if (count <= room_in(map->capacity)) return;
    size_t capacity = CAPACITY_MIN;
    while (room_in(capacity) < count)
        capacity *= 2;
    assert(capacity <= UINT32_MAX);

    ll_map old = *map;
    map->entries = ll_alloc(capacity * sizeof *map->entries);
    ll_pages_prefer_huge(map->entries, capacity * sizeof *map->entries);
    map->capacity = (uint32_t)capacity;
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key) *probe(map, old.entries[i].key) = old.entries[i];
    }
    ll_free(old.entries);
}

ll_map_entry *ll_map_find(const ll_map *map, uint64_t key) {
    if (!map->count) return NULL;
    ll_map_entry *entry = probe(map, key);
    return entry->key ? entry : NULL;
}

void ll_map_prefetch(const ll_map *map, uint64_t key) {
    if (map->capacity) __builtin_prefetch(&map->entries[home_of(map, key)]);
}

ll_map_entry *ll_map_insert(ll_map *map, uint64_t key) {
    assert(key != 0);
    if (map->count == room_in(map->capacity)) {
        ll_map_entry *present = ll_map_find(map, key);
        if (present) return present;
        ll_map_reserve(map, (size_t)map->count + 1);
    }
    ll_map_entry *entry = probe(map, key);
    if (!entry->key) map->count++;
    entry->key = key;
    return entry;
}

void *ll_map_get(const ll_map *map, uint64_t key) {
    const ll_map_entry *entry = ll_map_find(map, key);
    return entry ? entry->pointer : NULL;
}

void ll_map_put(ll_map *map, uint64_t key, void *pointer) {
    ll_map_insert(map, key)->pointer = pointer;
}

bool ll_map_remove(ll_map *map, uint64_t key) {
    const ll_map_entry *entry = ll_map_find(map, key);
    if (!entry) return false;
    uint32_t mask = map->capacity - 1;
    uint32_t hole = (uint32_t)(entry - map->entries);
    for (uint32_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
        uint32_t from_home = (at - home_of(map, map->entries[at].key)) & mask;
        if (from_home < ((at - hole) & mask)) continue; /* The hole is before its home. */
        map->entries[hole] = map->entries[at];
        hole = at;
    }
    map->entries[hole] = (ll_map_entry){.number = 0};
    map->count--;
    return true;
}

void ll_map_free(ll_map *map) {
    ll_free(map->entries);
    *map = (ll_map){0};
}

ll_map_entry *ll_map_next(const ll_map *map, const ll_map_entry *previous) {
    for (size_t i = previous ? (size_t)(previous - map->entries) + 1 : 0; i < map->capacity; i++) {
        if (map->entries[i].key) return &map->entries[i];
    }
    return NULL;
}
