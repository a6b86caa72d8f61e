/* For each key, a counted set of other keys: who reads this, who refers to that. Zeroed is empty.
 */
#ifndef LL_BASE_INDEX_H
#define LL_BASE_INDEX_H

#include "world/base/map.h"

typedef struct ll_index {
    ll_map sets;
} ll_index;

/* Both return whether the pair came or went, and not just its count. */
bool ll_index_add(ll_index *index, uint64_t key, uint64_t member);
bool ll_index_remove(ll_index *index, uint64_t key, uint64_t member); /* It must be there. */
const ll_map *ll_index_get(const ll_index *index, uint64_t key);      /* Never NULL. */
void ll_index_free(ll_index *index);

#endif
