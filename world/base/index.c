#include "world/base/index.h"

bool ll_index_add(ll_index *index, uint64_t key, uint64_t member) {
    ll_map_entry *entry = ll_map_insert(&index->sets, key);
    if (!entry->pointer) entry->pointer = ll_alloc(sizeof(ll_map));
    return ll_map_insert(entry->pointer, member)->number++ == 0;
}

bool ll_index_remove(ll_index *index, uint64_t key, uint64_t member) {
    ll_map *set = ll_map_get(&index->sets, key);
    if (--ll_map_find(set, member)->number > 0) return false;
    ll_map_remove(set, member);
    if (set->count > 0) return true;
    ll_map_free(set);
    ll_free(set);
    ll_map_remove(&index->sets, key);
    return true;
}

const ll_map *ll_index_get(const ll_index *index, uint64_t key) {
    static const ll_map EMPTY = {0};
    const ll_map *set = ll_map_get(&index->sets, key);
    return set ? set : &EMPTY;
}

void ll_index_free(ll_index *index) {
    LL_MAP_EACH (entry, &index->sets) {
        ll_map_free(entry->pointer);
        ll_free(entry->pointer);
    }
    ll_map_free(&index->sets);
}
