/* Where a link keeps baked files: in its store or, where that fails, in memory. */
#ifndef LL_SUBSCENES_DEPOT_H
#define LL_SUBSCENES_DEPOT_H

#include "diff/subscenes/seal.h"
#include "diff/subscenes/store.h"
#include "world/base/map.h"

typedef struct ll_depot {
    const ll_section_store *store; /* May be NULL. */
    ll_map memory;                 /* To ll_text, by the hash of the name. */
} ll_depot;

void ll_depot_put(ll_depot *depot, ll_baked_kind kind, uint64_t key, const ll_text *file);
/* Both replace `file`, and check it. The error names the file and the cause. */
bool ll_depot_get(const ll_depot *depot, ll_baked_kind kind, uint64_t key, ll_text *file,
                  ll_error *error);
/* Any thread may call this one. */
bool ll_store_get(const ll_section_store *store, ll_baked_kind kind, uint64_t key, ll_text *file,
                  ll_error *error);
bool ll_depot_in_memory(const ll_depot *depot, ll_baked_kind kind, uint64_t key);
/* Puts the file's name before a cause. Returns false. */
bool ll_store_blame(const ll_section_store *store, ll_baked_kind kind, uint64_t key,
                    ll_error *error);

void ll_depot_want(ll_map *wanted, ll_baked_kind kind, uint64_t key);
/* Drops what is not wanted from memory, and `thoroughly` from the store too. */
void ll_depot_sweep(ll_depot *depot, const ll_map *wanted, bool thoroughly);
void ll_depot_free(ll_depot *depot);

#endif
