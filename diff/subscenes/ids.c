#include "diff/subscenes/ids.h"

#include "diff/subscenes/seal.h"
#include "world/base/hash.h"
#include "world/base/pool.h"
#include "world/base/vec.h"
#include "world/scene/subscenes.h"

enum { FILTER_BYTES_AN_ID = 2, FILTER_PROBES = 6 };

static size_t filter_bit(const ll_text *filter, uint64_t hash, uint32_t probe) {
    return ll_hash_mix(hash, probe) % (filter->size * 8);
}

bool ll_ids_may_have(const ll_text *filter, uint64_t hash) {
    for (uint32_t probe = 0; filter->size && probe < FILTER_PROBES; probe++) {
        size_t bit = filter_bit(filter, hash, probe);
        if (!((unsigned char)filter->data[bit / 8] & 1U << bit % 8)) return false;
    }
    return filter->size > 0;
}

static void fill_filter(ll_text *filter, const uint64_t *hashes, size_t count) {
    ll_text_truncate(filter, 0);
    size_t size = count * FILTER_BYTES_AN_ID;
    unsigned char *bits = memset(ll_text_extend(filter, size), 0, size);
    for (size_t i = 0; i < count * FILTER_PROBES; i++) {
        size_t bit = filter_bit(filter, hashes[i / FILTER_PROBES], i % FILTER_PROBES);
        bits[bit / 8] |= 1U << bit % 8;
    }
}

uint64_t ll_ids_write(const ll_scene *scene, const ll_pool *pool, ll_guid holder, ll_text *table,
                      ll_text *filter) {
    LL_VEC(uint64_t) hashes = {0};
    for (const ll_object *each = ll_subscene_first_root(scene, holder); each;
         each = ll_object_walk(each, NULL))
        if (!ll_object_is_member(each)) ll_vec_push(&hashes, ll_object_guid(each).owner);
    uint64_t count = hashes.count;
    ll_seal_begin(table, LL_BAKED_IDS);
    ll_text_append(table, &count, sizeof count);
    ll_text_append(table, hashes.items, count * sizeof(uint64_t));
    LL_VEC_EACH (const uint64_t, hash, &hashes) {
        const ll_string *id = ll_pool_find(pool, *hash);
        ll_text_append(table, ll_string_text(id), ll_blob_size(id) + 1);
    }
    fill_filter(filter, hashes.items, count);
    ll_vec_free(&hashes);
    return ll_seal_end(table);
}

uint32_t ll_ids_hashes(const ll_text *table, const uint64_t **hashes) {
    *hashes = NULL;
    if (table->size < LL_SEAL_BYTES + sizeof(uint64_t)) return 0;
    const uint64_t *words = (const uint64_t *)ll_sealed(table).data;
    *hashes = words + 1;
    return words[0] < ll_sealed(table).size / sizeof(uint64_t) ? (uint32_t)words[0] : 0;
}

const char *ll_ids_spell(const ll_text *table, uint32_t index) {
    const uint64_t *hashes;
    uint32_t count = ll_ids_hashes(table, &hashes);
    if (index >= count) return "";
    const char *at = (const char *)(hashes + count), *end = table->data + table->size;
    for (; index > 0 && at < end; index--)
        at += strlen(at) + 1;
    return at < end ? at : "";
}
