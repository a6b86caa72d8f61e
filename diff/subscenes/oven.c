/* Telling whether a bake is still good. */
#include "diff/subscenes/oven.h"

#include "diff/recording/lines.h"
#include "world/base/hash.h"
#include "world/base/path.h"

void ll_oven_look_again(ll_oven *oven) {
    ll_map_free(&oven->hashes);
}

void ll_oven_free(ll_oven *oven) {
    ll_depot_free(&oven->depot);
    ll_map_free(&oven->asked);
    ll_map_free(&oven->hashes);
}

/* --- Files --- */

/* 0 if it cannot be read. */
static uint64_t content_hash(ll_oven *oven, const char *path) {
    const ll_map_entry *known = ll_map_find(&oven->hashes, ll_hash_text(path));
    if (known) return known->number;
    ll_text content = {0};
    ll_error ignored;
    uint64_t hash = ll_host_read_saved(oven->host, path, &content, &ignored)
                        ? ll_hash_bytes(ll_text_string(&content), content.size)
                        : 0;
    ll_text_free(&content);
    return ll_map_insert(&oven->hashes, ll_hash_text(path))->number = hash;
}

bool ll_oven_same_files(ll_oven *oven, const ll_manifest *manifest) {
    const cJSON *input = NULL;
    cJSON_ArrayForEach (input, ll_json_member(manifest->json, "inputs")) {
        const char *path = ll_json_text(input, "path");
        const cJSON *hash = ll_json_member(input, "hash");
        if (!path) return false;
        ll_map_insert(&oven->asked, ll_hash_text(path));
        bool same = hash ? content_hash(oven, path) == ll_json_hash(hash)
                         : oven->host->exists(oven->host->context, path) ==
                               (bool)cJSON_IsTrue(ll_json_member(input, "exists"));
        if (!same) return false;
    }
    return true;
}

/* --- Types and code --- */

/* With no store nothing outlasts the process, so an address will do. */
static uint64_t identify(ll_oven *oven, ll_code_fn *code) {
    const ll_section_store *store = oven->depot.store;
    if (!store) return (uintptr_t)code;
    ll_map_entry *entry = ll_map_insert(&oven->hashes, (uintptr_t)code);
    if (!entry->number) entry->number = store->identify(code);
    return entry->number;
}

uint64_t ll__oven_code(ll_oven *oven) {
    return ll_hash_mix(identify(oven, (ll_code_fn *)ll_bake_create), LL_SIMULATION_VERSION);
}

uint64_t ll__oven_type_hash(ll_oven *oven, const char *name) {
    const ll_type *type = ll_schema_find(oven->registry->schema, name);
    if (!type) return 0;
    uint64_t hash = type->shape;
    LL_VEC_EACH (const ll_converter_desc, converter, &oven->registry->converters)
        if (converter->type == type->name)
            hash = ll_hash_mix(hash, identify(oven, (ll_code_fn *)converter->convert));
    return hash;
}

bool ll_oven_same_types(ll_oven *oven, const ll_manifest *manifest) {
    const cJSON *uses = ll_json_member(manifest->json, "uses");
    for (const cJSON *use = cJSON_IsObject(uses) ? uses->child : NULL; use; use = use->next)
        if (ll_json_hash(use) != ll__oven_type_hash(oven, use->string)) return false;
    return ll_json_hash(ll_json_member(manifest->json, "code")) == ll__oven_code(oven);
}

/* --- The cache --- */

uint64_t ll__oven_key(const ll_oven *oven, ll_order order, uint64_t content) {
    uint64_t key = ll_hash_mix(content, ll_hash_text(order.file));
    key = ll_hash_mix(key, ll_hash_text(ll_scene_folder(oven->scene)));
    return ll_hash_mix(key, order.copy ? ll_hash_text(order.holder) : 0);
}

ll_manifest *ll_oven_find(ll_oven *oven, ll_order order) {
    ll_path path;
    ll_error ignored;
    if (!ll_path_resolve(&path, ll_scene_folder(oven->scene), order.file, &ignored)) return NULL;
    uint64_t key = ll__oven_key(oven, order, content_hash(oven, path.text));
    ll_text file = {0};
    ll_manifest *manifest = NULL;
    if (ll_depot_get(&oven->depot, LL_BAKED_MANIFEST, key, &file, &ignored))
        manifest = ll_manifest_read(ll_json_parse(ll_sealed(&file), &ignored),
                                    ll_schema_pool(oven->registry->schema));
    ll_text_free(&file);
    if (manifest && ll_oven_same_files(oven, manifest)) {
        manifest->key = key;
        return manifest;
    }
    ll_manifest_release(manifest);
    return NULL;
}
