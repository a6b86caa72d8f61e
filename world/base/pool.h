/* The owner's side of the pool that holds strings and blobs. */
#ifndef LL_BASE_POOL_H
#define LL_BASE_POOL_H

#include "livelink/base.h"

ll_pool *ll_pool_create(void);
/* A game may still hold some of its blobs; it then lasts until they are released. */
void ll_pool_destroy(ll_pool *pool);
uint32_t ll_pool_count(const ll_pool *pool);
void ll_pool_reserve(ll_pool *pool, size_t count); /* Room for so many in all. */
/* By ll_blob_hash, without retaining; NULL if there is none. */
const ll_blob *ll_pool_find(const ll_pool *pool, uint64_t hash);
void ll_pool_prefetch(const ll_pool *pool,
                      uint64_t hash); /* A hint that ll_pool_find will follow. */

const ll_blob *ll_blob_retain_many(const ll_blob *blob, uint32_t count);
void ll_blob_release_many(const ll_blob *blob, uint32_t count);
/* Retains `blob` into *slot, and releases what was there. */
void ll_blob_assign(const ll_blob **slot, const ll_blob *blob);

/* As ll_blob_make, given the hash, and with `count` counts. */
const ll_blob *ll__blob_make_hashed(ll_pool *pool, const void *data, size_t size, uint64_t hash,
                                    uint32_t count);

#endif
