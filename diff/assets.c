#include "diff/assets.h"

#include "world/base/hash.h"
#include "world/schema/value.h"
#include "world/schema/value_json.h"

typedef struct gathering {
    ll_assets *assets;
    const ll_link *link;
    const ll_type *type; /* Of the query in hand. */
} gathering;

static bool can_name_assets(const ll_field *field) {
    if (field->kind == LL_LIST) return can_name_assets(field->item);
    for (uint32_t i = 0; field->kind == LL_STRUCT && i < field->count; i++)
        if (can_name_assets(&field->fields[i])) return true;
    return field->kind == LL_ASSET;
}

static void add_asset(void *context, const ll_field *field, void *part) {
    (void)field;
    const gathering *work = context;
    const ll_string *asset = *(const ll_string **)part;
    if (!asset || ll_map_insert(&work->assets->seen, ll_blob_hash(asset))->number++ > 0) return;
    ll_path file, path;
    ll_error ignored;
    ll_asset_file(ll_string_text(asset), &file);
    if (!ll_path_resolve(&path, ll_scene_folder(ll_link_scene(work->link)), file.text, &ignored))
        return;
    ll_map_entry *entry = ll_map_insert(&work->assets->paths, ll_hash_text(path.text));
    size_t size = strlen(path.text) + 1;
    if (!entry->pointer) entry->pointer = memcpy(ll_alloc(size), path.text, size);
}

static void add_value(gathering *work, const ll_type *type, const void *value) {
    ll_value_visit(&type->value, (void *)value, LL_KIND_BIT(LL_ASSET), add_asset, work);
}

static void gather_from_scene(gathering *work) {
    const ll_object *object = ll_scene_first_child(ll_link_scene(work->link), NULL);
    for (; object; object = ll_object_walk(object, NULL)) {
        const ll_authored *const *components;
        for (uint32_t i = ll_object_components(object, &components); i-- > 0;) {
            const ll_type *type = components[i]->type;
            if (type && type->value.owns) add_value(work, type, components[i]->value);
        }
    }
}

static void gather_from_view(ll_view *view, void *context) {
    gathering *work = context;
    const char *column = ll_view_read(view, 0);
    uint32_t count = work->type->flags & LL_TYPE_SHARED ? 1 : ll_view_count(view);
    for (uint32_t row = 0; row < count; row++)
        add_value(work, work->type, column + (size_t)row * work->type->value.size);
}

/* This is where prefabs' templates, closed subscenes and what the game has set are found. */
static void gather_from_world(gathering *work) {
    const ll_schema *schema = ll_link_schema(work->link);
    for (ll_type_id id = 1; id <= ll_schema_count(schema); id++) {
        const ll_type *type = work->type = ll_schema_type(schema, id);
        if (type->removed || !ll_type_on_side(type, LL_SIDE_RUNTIME) ||
            !can_name_assets(&type->value))
            continue;
        ll_query_desc desc = {
            .all = {type->name}, .include_disabled = true, .include_prefab = true};
        ll_error ignored;
        ll_query *query = ll_query_create(ll_link_world(work->link), &desc, &ignored);
        if (!query) continue;
        ll_query_each(query, gather_from_view, work);
        ll_query_destroy(query);
    }
}

static bool is_known(const ll_assets *assets, const char *path) {
    const char *known = ll_map_get(&assets->paths, ll_hash_text(path));
    return known && strcmp(known, path) == 0;
}

bool ll_assets_hold(ll_assets *assets, const ll_link *link, uint64_t generation, const char *path) {
    gathering work = {assets, link, NULL};
    if (assets->generation != generation || assets->revision != ll_link_revision(link)) {
        ll_assets_free(assets);
        assets->generation = generation;
        assets->revision = ll_link_revision(link);
    }
    /* The world first: its meshes are shared, so it takes a look at each chunk, not each object. */
    if (!is_known(assets, path)) gather_from_world(&work);
    if (!is_known(assets, path) && !assets->has_scene) {
        gather_from_scene(&work);
        assets->has_scene = true;
    }
    return is_known(assets, path);
}

void ll_assets_free(ll_assets *assets) {
    LL_MAP_EACH (entry, &assets->paths)
        ll_free(entry->pointer);
    ll_map_free(&assets->paths);
    ll_map_free(&assets->seen);
    *assets = (ll_assets){0};
}
