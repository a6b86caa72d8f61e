/* What a scene and its subscenes have in common, and so must agree on: ids and types. */
#include "diff/subscenes/catalog.h"
#include "diff/subscenes/ids.h"
#include "world/base/error.h"
#include "world/scene/edit.h"
#include "world/scene/subscenes.h"
#include "world/scene/types.h"

/* --- Ids --- */

/* `table` is left empty if there is none. */
static uint32_t read_ids(ll_catalog *catalog, const ll_mount *mount, ll_text *table,
                         const uint64_t **hashes) {
    ll_error ignored;
    if (!mount->manifest || !mount->manifest->ids ||
        !ll_catalog_read(catalog, mount, LL_BAKED_IDS, mount->manifest->ids, table, &ignored))
        ll_text_truncate(table, 0);
    return ll_ids_hashes(table, hashes);
}

/* The first of `owners` that the mount has; or 0. */
static uint64_t find_among(ll_catalog *catalog, const ll_mount *mount, const ll_map *owners) {
    const ll_map_entry *suspect = mount->manifest ? ll_map_next(owners, NULL) : NULL;
    while (suspect && !ll_ids_may_have(&mount->manifest->filter, suspect->key))
        suspect = ll_map_next(owners, suspect);
    if (!suspect) return 0;
    ll_text table = {0};
    const uint64_t *hashes;
    uint64_t found = 0;
    for (uint32_t i = 0, count = read_ids(catalog, mount, &table, &hashes); !found && i < count;
         i++)
        if (ll_map_find(owners, hashes[i])) found = hashes[i];
    ll_text_free(&table);
    return found;
}

static const ll_mount *find_owner(ll_catalog *catalog, const ll_map *owners, uint64_t *found) {
    LL_VEC_EACH (const ll_mount, mount, &catalog->mounts.list)
        if ((*found = find_among(catalog, mount, owners))) return mount;
    return NULL;
}

const ll_mount *ll_catalog_owner(ll_catalog *catalog, ll_guid guid) {
    ll_map owners = {0};
    uint64_t found;
    if (guid.owner) ll_map_insert(&owners, guid.owner);
    const ll_mount *mount = find_owner(catalog, &owners, &found);
    ll_map_free(&owners);
    return mount;
}

static bool is_in_scene(const ll_catalog *catalog, uint64_t id) {
    const ll_object *object = ll_scene_find(catalog->scene, (ll_guid){id, 0});
    return object && !ll_object_is_closing(object);
}

bool ll_catalog_check_created(ll_catalog *catalog, ll_error *error) {
    if (catalog->mounts.list.count == 0) return true;
    ll_map created = {0};
    const ll_step *steps;
    for (uint32_t i = ll_scene_get_steps(catalog->scene, &steps); i-- > 0;) {
        const ll_object *object =
            steps[i].before.text ? NULL : ll_scene_find_entry(catalog->scene, steps[i].id);
        if (object && !ll_object_prefab_root(object) && !ll_object_is_closing(object))
            ll_map_insert(&created, ll_object_guid(object).owner);
    }
    uint64_t found;
    const ll_mount *mount = created.count ? find_owner(catalog, &created, &found) : NULL;
    ll_map_free(&created);
    if (!mount) return true;
    char id[LL_GUID_BYTES_MAX];
    ll_guid_spell(ll_schema_pool(catalog->oven.registry->schema), (ll_guid){found, 0}, id);
    return ll_fail(error, LL_ERROR_INVALID,
                   "duplicate id: \"%s\" is taken in the subscene \"%s\" (%s)", id,
                   ll_string_text(mount->id), ll_string_text(mount->file));
}

/* `other` is NULL if the id is in the scene itself. */
static void refuse_id(ll_catalog *catalog, ll_mount *mount, const char *id, const ll_mount *other) {
    if (!other) {
        const ll_string *holder =
            ll_object_subscene(ll_scene_find(catalog->scene, ll_guid_parse(id)));
        other =
            holder ? ll_mounts_find(&catalog->mounts, ll_guid_parse(ll_string_text(holder))) : NULL;
    }
    ll_error error;
    if (other && other->file == mount->file)
        ll_fail(&error, LL_ERROR_INVALID,
                "%s is the subscene \"%s\" already; to load it twice, set \"copy\"",
                ll_string_text(mount->file), ll_string_text(other->id));
    else
        ll_fail(&error, LL_ERROR_INVALID, "duplicate id: \"%s\" is in %s, and in %s too", id,
                ll_string_text(mount->file),
                other ? ll_string_text(other->file) : "the main scene");
    ll__catalog_refuse(catalog, mount, &error);
}

/* Adds the ids of a new bake to `taken`, unless it must be refused. */
static void claim_ids(ll_catalog *catalog, ll_mount *mount, ll_map *taken, ll_text *table) {
    const uint64_t *hashes;
    uint32_t count = read_ids(catalog, mount, table, &hashes);
    for (uint32_t i = 0; i < count; i++) {
        const ll_mount *other = ll_map_get(taken, hashes[i]);
        if (!other && !is_in_scene(catalog, hashes[i])) continue;
        refuse_id(catalog, mount, ll_ids_spell(table, i), other);
        return;
    }
    ll_map_reserve(taken, (size_t)taken->count + count);
    for (uint32_t i = 0; i < count; i++)
        if (hashes[i]) ll_map_put(taken, hashes[i], mount);
}

/* Those that stay as they were have the older right. */
static void defend_ids(ll_catalog *catalog, const ll_mount *mount, const ll_map *taken,
                       ll_text *table) {
    const uint64_t *hashes;
    for (uint32_t i = 0, count = read_ids(catalog, mount, table, &hashes); i < count; i++) {
        ll_mount *newcomer = ll_map_get(taken, hashes[i]);
        if (newcomer && ll__catalog_is_new(catalog, newcomer))
            refuse_id(catalog, newcomer, ll_ids_spell(table, i), mount);
    }
}

void ll__catalog_check_ids(ll_catalog *catalog) {
    ll_map taken = {0};
    ll_text table = {0};
    LL_VEC_EACH (ll_mount, mount, &catalog->mounts.list)
        if (ll__catalog_is_new(catalog, mount)) claim_ids(catalog, mount, &taken, &table);
    LL_VEC_EACH (const ll_mount, mount, &catalog->mounts.list)
        if (taken.count && !ll__catalog_is_new(catalog, mount))
            defend_ids(catalog, mount, &taken, &table);
    ll_text_free(&table);
    ll_map_free(&taken);
}

/* --- Types --- */

static bool agrees(const ll_catalog *catalog, const cJSON *file, const cJSON *type) {
    return ll_schema_agrees(catalog->oven.registry->schema, type->string, type,
                            ll_json_text(file, "folder"));
}

/* Whether a file besides the one at `path` declares the type as it is running. */
static bool is_upheld(const ll_catalog *catalog, const char *name, const char *path) {
    LL_VEC_EACH (const ll_mount, mount, &catalog->mounts.list) {
        const cJSON *file = NULL;
        cJSON_ArrayForEach (
            file, ll_json_member(mount->manifest ? mount->manifest->json : NULL, "types")) {
            const cJSON *type = ll_json_member(ll_json_member(file, "types"), name);
            const char *other = ll_json_text(file, "path");
            if (type && other && strcmp(other, path) != 0 && agrees(catalog, file, type))
                return true;
        }
    }
    return ll_scene_declares(catalog->scene, name);
}

static bool join_type(const ll_catalog *catalog, const cJSON *file, const cJSON *type,
                      ll_error *error) {
    ll_schema *schema = catalog->oven.registry->schema;
    const char *path = ll_json_text(file, "path"), *folder = ll_json_text(file, "folder");
    const ll_type *running = ll_schema_find(schema, type->string);
    /* A file that is open has spoken for itself, unsaved edits and all. */
    if (!path || !folder || agrees(catalog, file, type) ||
        (running && ll_scene_has_file(catalog->scene, path)))
        return true;
    bool replaces = running && running->declared && !is_upheld(catalog, type->string, path);
    return (replaces ? ll_schema_redeclare : ll_schema_declare)(schema, type->string, type, folder,
                                                                error) ||
           ll_error_prepend(error, "in %s: ", path);
}

void ll__catalog_join_types(ll_catalog *catalog, ll_mount *mount) {
    const cJSON *file = NULL;
    cJSON_ArrayForEach (file, ll_json_member(mount->manifest->json, "types")) {
        const cJSON *types = ll_json_member(file, "types");
        for (const cJSON *type = cJSON_IsObject(types) ? types->child : NULL; type;
             type = type->next) {
            ll_error error;
            if (join_type(catalog, file, type, &error)) continue;
            ll__catalog_refuse(catalog, mount, &error);
            return;
        }
    }
}
