/* Counted blobs by content hash. Of contents that share a hash, the oldest is in the map and
 * the others wait in a list. A blob is in its pool exactly while its count is above zero. */
#include "world/base/pool.h"

#include <assert.h>
#include <stdatomic.h>
#include <string.h>

#include "world/base/hash.h"
#include "world/base/map.h"

struct ll_blob {
    ll_pool *pool;
    uint64_t hash;
    uint32_t size;
    _Atomic uint32_t count;
    _Alignas(8) char data[];
};

struct ll_pool {
    ll_map oldest;
    ll_list collided; /* Of ll_blob *, oldest first. */
    uint32_t count;
    bool abandoned; /* Its last blob frees it. */
};

ll_pool *ll_pool_create(void) {
    return ll_alloc(sizeof(ll_pool));
}

void ll_pool_destroy(ll_pool *pool) {
    if (!pool) return;
    pool->abandoned = true;
    if (pool->count > 0) return;
    ll_map_free(&pool->oldest);
    ll_list_free(&pool->collided);
    ll_free(pool);
}

uint32_t ll_pool_count(const ll_pool *pool) {
    return pool->count;
}

void ll_pool_reserve(ll_pool *pool, size_t count) {
    ll_map_reserve(&pool->oldest, count);
}

const ll_blob *ll_pool_find(const ll_pool *pool, uint64_t hash) {
    return ll_map_get(&pool->oldest, hash);
}

void ll_pool_prefetch(const ll_pool *pool, uint64_t hash) {
    ll_map_prefetch(&pool->oldest, hash);
}

static bool holds(const ll_blob *blob, const void *data, size_t size) {
    return blob->size == size && memcmp(blob->data, data, size) == 0;
}

const ll_blob *ll__blob_make_hashed(ll_pool *pool, const void *data, size_t size, uint64_t hash,
                                    uint32_t count) {
    assert(size > 0 && size <= UINT32_MAX);
    ll_map_entry *oldest = ll_map_insert(&pool->oldest, hash);
    if (oldest->pointer && holds(oldest->pointer, data, size))
        return ll_blob_retain_many(oldest->pointer, count);
    ll_blob **collided = (ll_blob **)pool->collided.items;
    for (uint32_t i = 0; oldest->pointer && i < pool->collided.count; i++)
        if (holds(collided[i], data, size)) return ll_blob_retain_many(collided[i], count);

    ll_blob *blob = ll_realloc(NULL, sizeof *blob + size + 1);
    blob->pool = pool;
    blob->hash = hash;
    blob->size = (uint32_t)size;
    atomic_init(&blob->count, count);
    memcpy(blob->data, data, size);
    blob->data[size] = '\0';

    if (oldest->pointer)
        *(ll_blob **)ll_list_push(&pool->collided, sizeof(ll_blob *)) = blob;
    else
        oldest->pointer = blob;
    pool->count++;
    return blob;
}

const ll_blob *ll_blob_make(ll_pool *pool, const void *data, size_t size) {
    if (size == 0 || size > UINT32_MAX) return NULL;
    return ll__blob_make_hashed(pool, data, size, ll_hash_bytes(data, size), 1);
}

const ll_blob *ll_blob_retain_many(const ll_blob *blob, uint32_t count) {
    if (blob) atomic_fetch_add_explicit(&((ll_blob *)blob)->count, count, memory_order_relaxed);
    return blob;
}

const ll_blob *ll_blob_retain(const ll_blob *blob) {
    return ll_blob_retain_many(blob, 1);
}

static void unlist(ll_pool *pool, const ll_blob *blob) {
    ll_blob **collided = (ll_blob **)pool->collided.items;
    for (uint32_t i = 0; i < pool->collided.count; i++) {
        if (collided[i]->hash != blob->hash) continue;
        ll_map_entry *oldest = ll_map_find(&pool->oldest, blob->hash);
        if (oldest->pointer != blob && collided[i] != blob) continue;
        if (oldest->pointer == blob) oldest->pointer = collided[i];
        ll_list_remove(&pool->collided, sizeof(ll_blob *), i);
        return;
    }
    ll_map_remove(&pool->oldest, blob->hash);
}

static void destroy_blob(ll_blob *blob) {
    ll_pool *pool = blob->pool;
    unlist(pool, blob);
    pool->count--;
    ll_free(blob);
    if (pool->abandoned) ll_pool_destroy(pool);
}

void ll_blob_release_many(const ll_blob *blob, uint32_t count) {
    if (!blob) return;
    ll_blob *owned = (ll_blob *)blob;
    if (atomic_fetch_sub_explicit(&owned->count, count, memory_order_acq_rel) == count)
        destroy_blob(owned);
}

void ll_blob_release(const ll_blob *blob) {
    ll_blob_release_many(blob, 1);
}

void ll_blob_assign(const ll_blob **slot, const ll_blob *blob) {
    const ll_blob *old = *slot;
    *slot = ll_blob_retain(blob);
    ll_blob_release(old);
}

const void *ll_blob_data(const ll_blob *blob) {
    static const uint64_t empty = 0;
    return blob ? (const void *)blob->data : &empty;
}

size_t ll_blob_size(const ll_blob *blob) {
    return blob ? blob->size : 0;
}

uint64_t ll_blob_hash(const ll_blob *blob) {
    return blob ? blob->hash : 0;
}

const ll_string *ll_string_make(ll_pool *pool, const char *text) {
    return text ? ll_blob_make(pool, text, strlen(text)) : NULL;
}

const char *ll_string_text(const ll_string *string) {
    return ll_blob_data(string);
}
