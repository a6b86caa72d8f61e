#include "world/ecs/retired.h"

#include "world/ecs/world.h"

#define BLOB_KINDS \
    (LL_KIND_BIT(LL_STRING) | LL_KIND_BIT(LL_ASSET) | LL_KIND_BIT(LL_BLOB) | LL_KIND_BIT(LL_JSON))

bool ll__field_holds_blobs(const ll_field *field) {
    if (field->kind == LL_LIST) return ll__field_holds_blobs(field->item);
    if (field->kind != LL_STRUCT) return (LL_KIND_BIT(field->kind) & BLOB_KINDS) != 0;
    for (uint32_t i = 0; i < field->count; i++)
        if (ll__field_holds_blobs(&field->fields[i])) return true;
    return false;
}

static void release_all(ll_map *generation) {
    LL_MAP_EACH (entry, generation)
        ll_blob_release(entry->pointer);
    ll_map_free(generation);
}

static void age(ll__retired *retired) {
    release_all(&retired->older);
    *retired = (ll__retired){.older = retired->recent};
}

void ll__retire_blob(ll__retired *retired, const ll_blob *blob) {
    if (!blob || ll_map_find(&retired->recent, ll_blob_hash(blob))) return;
    ll_blob_retain(blob);
    if (retired->recent.count == LL_RETIRED_MAX || retired->recent_bytes >= LL_RETIRED_BYTES_MAX)
        age(retired);
    ll_map_put(&retired->recent, ll_blob_hash(blob), (void *)blob);
    retired->recent_bytes += ll_blob_size(blob);
}

static void retire_part(void *retired, const ll_field *field, void *part) {
    (void)field;
    ll__retire_blob(retired, *(const ll_blob **)part);
}

void ll__retire_value(ll__retired *retired, const ll_field *field, void *value) {
    ll_value_visit(field, value, BLOB_KINDS, retire_part, retired);
}

void ll__retired_begin_tick(ll__retired *retired) {
    age(retired);
}

void ll__retired_end_tick(ll__retired *retired) {
    release_all(&retired->older);
}

void ll__retired_free(ll__retired *retired) {
    age(retired);
    release_all(&retired->older);
}
