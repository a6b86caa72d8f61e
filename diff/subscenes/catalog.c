#include "diff/subscenes/catalog.h"

#include <stdlib.h>

#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/base/path.h"
#include "world/scene/edit.h"
#include "world/scene/subscenes.h"

/* A subscene's types may be what an earlier one was missing, so they are gone through again. */
enum { ROUNDS_MAX = 8, FAULTS_MAX = 20 };

static ll_pool *pool_of(const ll_catalog *catalog) {
    return ll_schema_pool(catalog->oven.registry->schema);
}

/* --- Mounts --- */

const ll_mount *ll_mounts_find(const ll_mounts *mounts, ll_guid holder) {
    const ll_map_entry *entry = ll_map_find(&mounts->indexes, ll_guid_key(holder));
    return entry ? &mounts->list.items[entry->number] : NULL;
}

void ll_mounts_add(ll_mounts *mounts, ll_mount mount) {
    ll_map_insert(&mounts->indexes, ll_guid_key(mount.holder))->number = mounts->list.count;
    ll_vec_push(&mounts->list, mount);
}

void ll_mount_blame_section(const ll_mount *mount, uint32_t number, ll_error *error) {
    ll_error_prepend(error, "section %u of the subscene \"%s\" does not load: ", number,
                     ll_string_text(mount->id));
    error->code = LL_ERROR_FILE;
}

static void free_mounts(ll_mounts *mounts) {
    LL_VEC_EACH (const ll_mount, mount, &mounts->list) {
        ll_blob_release(mount->id);
        ll_blob_release(mount->file);
        ll_blob_release(mount->faults);
        ll_manifest_release(mount->manifest);
    }
    ll_vec_free(&mounts->list);
    ll_map_free(&mounts->indexes);
}

static ll_order order_of(const ll_mount *mount) {
    return (ll_order){ll_string_text(mount->file), ll_string_text(mount->id), mount->copy};
}

static void set_manifest(ll_mount *mount, ll_manifest *manifest) {
    ll_manifest_release(mount->manifest);
    mount->manifest = manifest;
}

static ll_manifest *last_good(const ll_catalog *catalog, const ll_mount *mount) {
    const ll_mount *old = ll_mounts_find(&catalog->former, mount->holder);
    bool same = old && old->file == mount->file && old->copy == mount->copy && !mount->open;
    return same ? old->manifest : NULL;
}

bool ll__catalog_is_new(const ll_catalog *catalog, const ll_mount *mount) {
    return mount->manifest && mount->manifest != last_good(catalog, mount);
}

static void refuse(ll_catalog *catalog, ll_mount *mount, const ll_diagnostics *problems) {
    LL_VEC(ll_diagnostic) faults = {0};
    LL_VEC_EACH (const ll_diagnostic, problem, &problems->list)
        if (problem->severity == LL_ERROR && faults.count < FAULTS_MAX)
            ll_vec_push(&faults, *problem);
    ll_blob_release(mount->faults);
    mount->faults =
        ll_blob_make(pool_of(catalog), faults.items, faults.count * sizeof *faults.items);
    ll_vec_free(&faults);
    set_manifest(mount, ll_manifest_retain(last_good(catalog, mount)));
}

void ll__catalog_refuse(ll_catalog *catalog, ll_mount *mount, ll_error *reason) {
    ll_diagnostics problems = {0};
    ll_diagnostics_add(&problems, LL_ERROR, NULL, reason);
    refuse(catalog, mount, &problems);
    ll_diagnostics_free(&problems);
}

/* --- Refreshing --- */

static int compare_mounts(const void *a, const void *b) {
    return strcmp(ll_string_text(((const ll_mount *)a)->id),
                  ll_string_text(((const ll_mount *)b)->id));
}

static void list_mounts(ll_catalog *catalog, const ll_list *holders) {
    ll_mount *mounts = ll_alloc((holders->count + 1) * sizeof *mounts);
    for (uint32_t i = 0; i < holders->count; i++) {
        const ll_holding_object *holding = (const ll_holding_object *)holders->items + i;
        ll_guid holder = ll_object_guid(holding->object);
        char id[LL_GUID_BYTES_MAX];
        mounts[i] = (ll_mount){
            holder, ll_string_make(pool_of(catalog), ll_guid_spell(pool_of(catalog), holder, id)),
            ll_blob_retain(holding->file), holding->copy,
            .open = ll_scene_is_open(catalog->scene, holder)};
        mounts[i].manifest = ll_manifest_retain(last_good(catalog, &mounts[i]));
    }
    qsort(mounts, holders->count, sizeof *mounts, compare_mounts);
    for (uint32_t i = 0; i < holders->count; i++)
        ll_mounts_add(&catalog->mounts, mounts[i]);
    ll_free(mounts);
}

static bool open_templates(ll_catalog *catalog, const ll_manifest *manifest, ll_error *error) {
    LL_VEC_EACH (const ll_guid, need, &manifest->needs) {
        char id[LL_GUID_BYTES_MAX];
        if (need->member && !ll_scene_find(catalog->scene, *need) &&
            !ll_scene_open_template(catalog->scene, ll_guid_spell(pool_of(catalog), *need, id),
                                    error))
            return false;
    }
    return true;
}

/* Returns whether it had to. */
static bool bake_if_stale(ll_catalog *catalog, ll_mount *mount) {
    if (mount->manifest && ll_oven_same_types(&catalog->oven, mount->manifest)) return false;
    ll_diagnostics problems = {0};
    set_manifest(mount, ll_oven_bake(&catalog->oven, order_of(mount), &problems));
    if (mount->manifest)
        ll__catalog_join_types(catalog, mount);
    else
        refuse(catalog, mount, &problems);
    ll_diagnostics_free(&problems);
    return true;
}

static void find_cached(ll_catalog *catalog, ll_mount *mount, bool files) {
    const ll_mount *old = ll_mounts_find(&catalog->former, mount->holder);
    bool doubtful = files || (old && old->faults);
    if (!mount->manifest || (doubtful && !ll_oven_same_files(&catalog->oven, mount->manifest)))
        set_manifest(mount, ll_oven_find(&catalog->oven, order_of(mount)));
    if (mount->manifest) ll__catalog_join_types(catalog, mount);
}

static void bake_stale(ll_catalog *catalog) {
    const ll_schema *schema = catalog->oven.registry->schema;
    const ll_bake_progress *progress = &catalog->progress;
    ll_mount *mounts = catalog->mounts.list.items;
    uint32_t count = catalog->mounts.list.count;
    uint64_t version = UINT64_MAX;
    for (int round = 0; round < ROUNDS_MAX && version != ll_schema_version(schema); round++) {
        version = ll_schema_version(schema);
        for (uint32_t i = 0; i < count; i++) {
            bool baked = !mounts[i].open && !mounts[i].faults && bake_if_stale(catalog, &mounts[i]);
            if (progress->tell && (baked || round == 0))
                progress->tell(progress->context, ll_string_text(mounts[i].file), i + 1, count,
                               baked);
        }
    }
}

/* A subscene that closes to nothing would lose its entities, and their state. */
static bool check_closing(const ll_catalog *catalog, const ll_mount *mount, ll_error *error) {
    const ll_mount *old = ll_mounts_find(&catalog->former, mount->holder);
    if (!mount->faults || !old || !old->open || old->file != mount->file) return true;
    *error = ((const ll_diagnostic *)ll_blob_data(mount->faults))->error;
    error->code = LL_ERROR_FILE;
    error->path[0] = '\0';
    return ll_error_prepend(error, "the subscene \"%s\" cannot close: ", ll_string_text(mount->id));
}

bool ll_catalog_refresh(ll_catalog *catalog, bool files, ll_error *error) {
    ll_list holders = {0};
    ll_scene_list_holders(catalog->scene, &holders);
    if (catalog->shipped || holders.count + catalog->mounts.list.count == 0) return true;
    bool fits = holders.count <= LL_SUBSCENES_MAX;
    catalog->staged = true;
    catalog->former = catalog->mounts;
    catalog->mounts = (ll_mounts){0};
    if (fits) list_mounts(catalog, &holders);
    ll_list_free(&holders);
    if (!fits)
        return ll_fail(error, LL_ERROR_LIMIT, "a scene may have at most %d subscenes",
                       LL_SUBSCENES_MAX);

    ll_oven_look_again(&catalog->oven);
    LL_VEC_EACH (ll_mount, mount, &catalog->mounts.list)
        if (!mount->open) find_cached(catalog, mount, files);
    bake_stale(catalog);
    ll__catalog_check_ids(catalog);
    LL_VEC_EACH (const ll_mount, mount, &catalog->mounts.list) {
        if (!check_closing(catalog, mount, error) ||
            (mount->manifest && !open_templates(catalog, mount->manifest, error)))
            return false;
        if (ll__catalog_is_new(catalog, mount)) ll_scene_touch(catalog->scene, mount->holder);
    }
    return ll_scene_apply_types(catalog->scene, error);
}

bool ll_catalog_is_concerned(const ll_catalog *catalog) {
    if (ll_schema_mark(catalog->oven.registry->schema) > 0) return true;
    LL_VEC_EACH (const ll_guid, guid, &ll_scene_get_changes(catalog->scene)->objects)
        if (ll_mounts_find(&catalog->mounts, *guid) || ll_scene_may_hold(catalog->scene, *guid))
            return true;
    return false;
}

static bool has_more_open(const ll_mounts *mounts, const ll_mounts *others) {
    LL_VEC_EACH (const ll_mount, mount, &mounts->list) {
        const ll_mount *other = mount->open ? ll_mounts_find(others, mount->holder) : mount;
        if (!other || other->open != mount->open) return true;
    }
    return false;
}

bool ll_catalog_opens_or_closes(const ll_catalog *catalog) {
    return catalog->staged && (has_more_open(&catalog->mounts, &catalog->former) ||
                               has_more_open(&catalog->former, &catalog->mounts));
}

void ll_catalog_commit(ll_catalog *catalog) {
    if (!catalog->staged) return;
    catalog->staged = false;
    free_mounts(&catalog->former);
    if (catalog->oven.depot.memory.count) ll_catalog_sweep(catalog, false);
}

void ll_catalog_rollback(ll_catalog *catalog) {
    if (!catalog->staged) return;
    catalog->staged = false;
    free_mounts(&catalog->mounts);
    catalog->mounts = catalog->former;
    catalog->former = (ll_mounts){0};
}

void ll_catalog_sweep(ll_catalog *catalog, bool thoroughly) {
    ll_map wanted = {0};
    LL_VEC_EACH (const ll_mount, mount, &catalog->mounts.list) {
        if (!mount->manifest) continue;
        ll_depot_want(&wanted, LL_BAKED_MANIFEST, mount->manifest->key);
        ll_depot_want(&wanted, LL_BAKED_IDS, mount->manifest->ids);
        LL_VEC_EACH (const ll_outline, section, &mount->manifest->sections)
            ll_depot_want(&wanted, LL_BAKED_SECTION, section->file);
    }
    ll_depot_sweep(&catalog->oven.depot, &wanted, thoroughly);
    ll_map_free(&wanted);
}

void ll_catalog_free(ll_catalog *catalog) {
    free_mounts(&catalog->mounts);
    free_mounts(&catalog->former);
    ll_oven_free(&catalog->oven);
}

/* --- Reading --- */

uint32_t ll_catalog_needs(void *catalog, ll_guid holder, const ll_guid **needs) {
    const ll_mount *mount = ll_mounts_find(&((const ll_catalog *)catalog)->mounts, holder);
    if (!mount || !mount->manifest) return 0;
    *needs = mount->manifest->needs.items;
    return mount->manifest->needs.count;
}

bool ll_catalog_uses(const ll_catalog *catalog, const char *path) {
    if (!ll_map_find(&catalog->oven.asked, ll_hash_text(path))) return false;
    ll_path name;
    ll_path_relative(&name, ll_scene_folder(catalog->scene), path);
    bool open = false, closed = false;
    LL_VEC_EACH (const ll_mount, mount, &catalog->mounts.list)
        if (strcmp(ll_string_text(mount->file), name.text) == 0)
            *(mount->open ? &open : &closed) = true;
    return closed || !open;
}

static bool was_baked_from(const ll_manifest *manifest, const char *path) {
    const cJSON *input = NULL;
    cJSON_ArrayForEach (input, ll_json_member(manifest->json, "inputs"))
        if (ll_json_text(input, "path") && strcmp(ll_json_text(input, "path"), path) == 0)
            return true;
    return false;
}

const ll_mount *ll_catalog_user(const ll_catalog *catalog, const char *path) {
    ll_path name;
    ll_path_relative(&name, ll_scene_folder(catalog->scene), path);
    LL_VEC_EACH (const ll_mount, mount, &catalog->mounts.list)
        if (strcmp(ll_string_text(mount->file), name.text) == 0 ||
            (mount->manifest && was_baked_from(mount->manifest, path)))
            return mount;
    return NULL;
}

/* One that has no place in a file is pinned on the object that names the file. */
static void add_faults(const ll_catalog *catalog, const ll_mount *mount, ll_diagnostics *problems) {
    const ll_diagnostic *faults = ll_blob_data(mount->faults);
    const ll_object *holder = ll_scene_find(catalog->scene, mount->holder);
    for (size_t i = 0; i < ll_blob_size(mount->faults) / sizeof *faults; i++) {
        ll_error error = faults[i].error;
        bool unplaced = !error.line && holder;
        if (unplaced) {
            ll_error_at(&error, "/components/SubScene");
            ll_scene_locate(catalog->scene, holder, &error);
        }
        ll_diagnostics_add(problems, LL_ERROR, unplaced ? ll_string_text(mount->id) : NULL, &error);
    }
}

void ll_catalog_problems(const ll_catalog *catalog, ll_diagnostics *problems) {
    ll_map told = {0};
    LL_VEC_EACH (const ll_mount, mount, &catalog->mounts.list) {
        add_faults(catalog, mount, problems);
        if (catalog->staged ? ll__catalog_is_new(catalog, mount) : mount->manifest != NULL)
            ll_manifest_problems(mount->manifest, &told, problems);
    }
    ll_map_free(&told);
}

bool ll_catalog_read(ll_catalog *catalog, const ll_mount *mount, ll_baked_kind kind, uint64_t key,
                     ll_text *file, ll_error *error) {
    ll_oven *oven = &catalog->oven;
    if (ll_depot_get(&oven->depot, kind, key, file, error)) return true;
    if (catalog->shipped) return false;
    ll_diagnostics ignored = {0};
    ll_oven_look_again(oven);
    if (ll_oven_same_files(oven, mount->manifest))
        ll_manifest_release(ll_oven_bake(oven, order_of(mount), &ignored));
    ll_diagnostics_free(&ignored);
    return ll_depot_get(&oven->depot, kind, key, file, error);
}
