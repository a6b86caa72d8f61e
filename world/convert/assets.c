/* The files that converters read. What each was like is remembered until the bake is told that it
 * changed, so that checking a read does not touch the disk. */
#include "world/base/letter_case.h"
#include "world/convert/store.h"

typedef struct asset_state {
    bool exists, hashed;
    uint64_t hash;
    char other_case[]; /* Of a missing file: the one that was probably meant, or "". */
} asset_state;

static bool project_path(const ll_bake *bake, const ll_string *asset, ll_path *path) {
    ll_error ignored;
    return ll_path_resolve(path, ll_scene_folder(bake->scene), ll_string_text(asset), &ignored);
}

static asset_state *state_of(ll_bake *bake, const ll_string *asset) {
    ll_map_entry *entry = ll_map_insert(&bake->assets, ll_blob_hash(asset));
    if (entry->pointer) return entry->pointer;
    ll_path path, other;
    bool inside = project_path(bake, asset, &path);
    bool exists = inside && bake->host->exists(bake->host->context, path.text);
    if (!inside || exists || !ll_find_other_case(bake->host, path.text, &other)) other.text[0] = 0;
    size_t size = strlen(other.text) + 1;
    asset_state *state = entry->pointer = ll_alloc(sizeof *state + size);
    state->exists = exists;
    memcpy(state->other_case, other.text, size);
    return state;
}

const char *ll__asset_other_case(ll_bake *bake, const ll_string *path) {
    return path ? state_of(bake, path)->other_case : "";
}

bool ll__asset_exists(ll_bake *bake, const ll_string *path) {
    return path && state_of(bake, path)->exists;
}

uint64_t ll__asset_read(ll_bake *bake, const ll_string *path, ll_text *content) {
    if (!path) return 0;
    ll_path file;
    ll_error ignored;
    uint64_t hash = 0;
    if (project_path(bake, path, &file) &&
        bake->host->read(bake->host->context, file.text, content, &ignored))
        hash = ll_hash_bytes(ll_text_string(content), content->size);
    asset_state *state = state_of(bake, path);
    state->hashed = true;
    state->hash = hash;
    return hash;
}

uint64_t ll__asset_hash(ll_bake *bake, const ll_string *path) {
    const asset_state *state = path ? state_of(bake, path) : NULL;
    if (state && state->hashed) return state->hash;
    ll_text content = {0};
    uint64_t hash = ll__asset_read(bake, path, &content);
    ll_text_free(&content);
    return hash;
}

bool ll_bake_uses_asset(const ll_bake *bake, const char *path) {
    return ll_map_find(&bake->assets, ll_hash_text(path)) != NULL;
}

void ll_bake_forget_asset(ll_bake *bake, const char *path) {
    uint64_t hash = ll_hash_text(path);
    ll_free(ll_map_get(&bake->assets, hash));
    if (ll_map_remove(&bake->assets, hash)) ll_vec_push(&bake->forgotten_assets, hash);
}

void ll__assets_free(ll_bake *bake) {
    LL_MAP_EACH (entry, &bake->assets)
        ll_free(entry->pointer);
    ll_map_free(&bake->assets);
    ll_vec_free(&bake->forgotten_assets);
}
