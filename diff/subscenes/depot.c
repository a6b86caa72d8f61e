#include "diff/subscenes/depot.h"

#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/base/vec.h"

static uint64_t name_hash(ll_baked_kind kind, uint64_t key) {
    return ll_hash_text(ll_baked_file_name(kind, key).text);
}

static void forget(ll_depot *depot, uint64_t hash) {
    ll_text *file = ll_map_get(&depot->memory, hash);
    if (file) ll_text_free(file);
    ll_free(file);
    ll_map_remove(&depot->memory, hash);
}

void ll_depot_put(ll_depot *depot, ll_baked_kind kind, uint64_t key, const ll_text *file) {
    const ll_section_store *store = depot->store;
    ll_error ignored;
    forget(depot, name_hash(kind, key));
    if (store && store->write &&
        store->write(store->context, ll_baked_file_name(kind, key).text, file, &ignored))
        return;
    ll_text *copy = ll_alloc(sizeof *copy);
    ll_text_append(copy, file->data, file->size);
    ll_map_put(&depot->memory, name_hash(kind, key), copy);
}

bool ll_store_blame(const ll_section_store *store, ll_baked_kind kind, uint64_t key,
                    ll_error *error) {
    return ll_error_prepend(error, "cannot use %s/%s: ", store ? store->folder : "memory",
                            ll_baked_file_name(kind, key).text);
}

bool ll_store_get(const ll_section_store *store, ll_baked_kind kind, uint64_t key, ll_text *file,
                  ll_error *error) {
    ll_text_truncate(file, 0);
    if (!store->read(store->context, ll_baked_file_name(kind, key).text, file, error)) return false;
    bool sound = ll_seal_check(file, kind, error) &&
                 (kind == LL_BAKED_MANIFEST || ll_seal_checksum(file) == key ||
                  ll_fail(error, LL_ERROR_SYNTAX, "it is not the file that was baked"));
    return sound || ll_store_blame(store, kind, key, error);
}

bool ll_depot_get(const ll_depot *depot, ll_baked_kind kind, uint64_t key, ll_text *file,
                  ll_error *error) {
    const ll_text *kept = ll_map_get(&depot->memory, name_hash(kind, key));
    if (!kept && depot->store) return ll_store_get(depot->store, kind, key, file, error);
    if (!kept)
        return ll_fail(error, LL_ERROR_FILE, "%s is not baked", ll_baked_file_name(kind, key).text);
    ll_text_truncate(file, 0);
    ll_text_append(file, kept->data, kept->size);
    return true;
}

bool ll_depot_in_memory(const ll_depot *depot, ll_baked_kind kind, uint64_t key) {
    return !depot->store || ll_map_find(&depot->memory, name_hash(kind, key));
}

void ll_depot_want(ll_map *wanted, ll_baked_kind kind, uint64_t key) {
    ll_map_insert(wanted, name_hash(kind, key));
}

static bool is_wanted(void *wanted, const char *name) {
    return ll_map_find(wanted, ll_hash_text(name)) != NULL;
}

void ll_depot_sweep(ll_depot *depot, const ll_map *wanted, bool thoroughly) {
    LL_VEC(uint64_t) unwanted = {0};
    LL_MAP_EACH (entry, &depot->memory)
        if (!ll_map_find(wanted, entry->key)) ll_vec_push(&unwanted, entry->key);
    LL_VEC_EACH (const uint64_t, hash, &unwanted)
        forget(depot, *hash);
    ll_vec_free(&unwanted);
    if (thoroughly && depot->store && depot->store->write)
        depot->store->sweep(depot->store->context, is_wanted, (void *)wanted);
}

void ll_depot_free(ll_depot *depot) {
    ll_depot_sweep(depot, &(ll_map){0}, false);
    ll_map_free(&depot->memory);
}
