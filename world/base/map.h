/* A hash map from non-zero 64-bit keys to numbers or pointers. Zeroed is empty. */
#ifndef LL_BASE_MAP_H
#define LL_BASE_MAP_H

#include "livelink/base.h"

typedef struct ll_map_entry {
    uint64_t key; /* 0 in a free entry. */
    union {
        void *pointer;
        uint64_t number;
    };
} ll_map_entry;

typedef struct ll_map {
    ll_map_entry *entries;
    uint32_t count, capacity;
} ll_map;

/* Entries move when the map changes. */
ll_map_entry *ll_map_find(const ll_map *map, uint64_t key); /* NULL if absent, or the key is 0. */
ll_map_entry *ll_map_insert(ll_map *map, uint64_t key);     /* A new entry's value is zero. */
void *ll_map_get(const ll_map *map, uint64_t key);          /* The pointer, or NULL. */
void ll_map_put(ll_map *map, uint64_t key, void *pointer);
bool ll_map_remove(ll_map *map, uint64_t key);
void ll_map_prefetch(const ll_map *map, uint64_t key); /* A hint: the key will be wanted soon. */
void ll_map_reserve(ll_map *map, size_t count);
void ll_map_free(ll_map *map); /* Leaves it empty and usable. */

/* The first used entry after `previous` (NULL: the first of all), or NULL. */
ll_map_entry *ll_map_next(const ll_map *map, const ll_map_entry *previous);

/* In no useful order. The map must not change meanwhile. */
#define LL_MAP_EACH(it, map) \
    for (ll_map_entry *it = ll_map_next(map, NULL); it; it = ll_map_next(map, it))

#endif
