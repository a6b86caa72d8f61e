#include "diff/files/sync.h"

#include <stdlib.h>

#include "diff/files/obstacles.h"
#include "diff/files/scene_diff.h"
#include "diff/files/scene_merge.h"
#include "world/base/error.h"
#include "world/import/import.h"
#include "world/scene/files.h"

/* One file's change on its way in. */
typedef struct intake {
    const ll_sync *sync;
    ll_scene *scene;
    uint32_t number;
    ll_scene_file file;
    ll_path name; /* From the main scene's folder. */
    ll_text disk_bytes, held_bytes, merged_bytes;
    ll_scene_text base, disk, held, merged;
    ll_diagnostics warnings;
    ll_conflicts conflicts; /* They count only once the change is in. */
} intake;

static void intake_free(intake *work) {
    ll_text_free(&work->disk_bytes);
    ll_text_free(&work->held_bytes);
    ll_text_free(&work->merged_bytes);
    ll_scene_text_free(&work->base);
    ll_scene_text_free(&work->disk);
    ll_scene_text_free(&work->held);
    ll_scene_text_free(&work->merged);
    ll_diagnostics_free(&work->warnings);
    ll_conflicts_free(&work->conflicts);
}

static bool run_edit(const ll_sync *sync, const cJSON *ops, const char *name, ll_error *error) {
    bool is_asset = ll_link_uses_asset(sync->link, name);
    if (!ops->child && !is_asset) return true;
    ll_edit edit = {.ops = ops,
                    .author = "file",
                    .label = name,
                    .origin = LL_FROM_FILE,
                    .changed_asset = is_asset ? name : NULL};
    ll_edit_result result;
    if (!sync->edit(sync->context, &edit, &result, error)) return false;
    ll_edit_result_free(&result);
    return true;
}

/* --- Merging --- */

static void keep_loss(void *context, const char *id, const char *path, const cJSON *lost,
                      const cJSON *won) {
    intake *work = context;
    const char *prefab = work->file.prefab;
    ll_text full = {0};
    ll_text_printf(&full, "%s%s%s", prefab ? prefab : "", prefab ? ":" : "", id);
    ll_conflicts_add(&work->conflicts, ll_text_string(&full), path, lost, won, work->name.text);
    ll_text_free(&full);
}

static void note_difference(void *context, const char *id, const char *path, const cJSON *before,
                            const cJSON *after) {
    (void)id, (void)path, (void)before, (void)after;
    *(bool *)context = true;
}

/* Returns what the scene should hold: the disk's own text, if no unsaved edit is left over. */
static const ll_scene_text *merge_unsaved(intake *work, ll_error *error) {
    ll_scene_file_write(work->scene, work->number, &work->held_bytes);
    if (!ll_scene_text_read(&work->held, ll__span_of(&work->held_bytes), error)) return NULL;
    if (!work->file.unsaved) return &work->disk;

    ll_span known = work->file.known;
    if (known.size > 0 && !ll_scene_text_read(&work->base, known, error)) return NULL;
    ll_scene_merge(&(ll_scene_merge_desc){&work->base, &work->disk, &work->held, keep_loss, work},
                   &work->merged_bytes);
    if (!ll_scene_text_read(&work->merged, ll__span_of(&work->merged_bytes), error)) return NULL;
    bool differs = false;
    ll_scene_diff(&work->disk, &work->merged, note_difference, &differs);
    return differs ? &work->merged : &work->disk;
}

/* --- Applying --- */

/* Turns a fault in an operation into a place in the file. */
static bool blame_file(const intake *work, const cJSON *ops, ll_error *error) {
    if (error->file[0] || error->path[0] != '/') return false;
    char *rest = NULL;
    const cJSON *op = cJSON_GetArrayItem(ops, (int)strtol(error->path + 1, &rest, 10));
    char path[LL_POINTER_BYTES_MAX];
    ll_copy_text(path, sizeof path, strncmp(rest, "/text", 5) == 0 ? rest + 5 : rest);
    ll_error_at(error, path);

    const char *id = ll_json_text(op, "id");
    if (!id) {
        ll_error_in_key(error, "types");
        return ll_scene_text_locate(&work->disk, work->disk.source, error);
    }
    const char *colon = strrchr(id, ':');
    const ll_entry *entry = ll_scene_text_find(&work->disk, colon ? colon + 1 : id);
    ll_error_prepend(error, "in \"%s\": ", id);
    return entry && ll_scene_text_locate(&work->disk, entry->text, error);
}

static const char *root_of(const ll_scene_text *text) {
    const char *root = NULL;
    LL_VEC_EACH (const ll_entry, entry, &text->entries) {
        if (entry->parent) continue;
        if (root) return NULL;
        root = entry->id;
    }
    return root;
}

/* Every instance and template is known by its prefab's root. */
static bool check_root(const intake *work, ll_error *error) {
    if (!work->file.prefab || work->file.is_subscene) return true;
    const char *old = root_of(&work->held), *new = root_of(&work->disk);
    if (!new)
        return ll_fail(error, LL_ERROR_INVALID, "a prefab has exactly one object without a parent");
    return !old || strcmp(old, new) == 0 ||
           ll_fail(error, LL_ERROR_INVALID,
                   "the prefab's root was \"%s\" and is now \"%s\"; reopen the scene to use it",
                   old, new);
}

/* An edit like a client's, since it changes what is unsaved. Its conflicts are listed at once. */
static bool make_way(const intake *work, const cJSON *ops) {
    const ll_sync *sync = work->sync;
    ll_conflicts conflicts = {0};
    cJSON *clearing = ll__clear_obstacles(work->scene, work->number, ops, &conflicts);
    ll_edit edit = {.ops = clearing, .author = "file", .label = work->name.text};
    ll_edit_result result;
    ll_error ignored;
    bool cleared = clearing && sync->edit(sync->context, &edit, &result, &ignored);
    if (cleared) {
        ll_edit_result_free(&result);
        ll_conflicts_take(sync->conflicts, &conflicts);
    }
    ll_conflicts_free(&conflicts);
    cJSON_Delete(clearing);
    return cleared;
}

static bool bring_in(intake *work, ll_error *error) {
    if (!ll_scene_text_read(&work->disk, ll__span_of(&work->disk_bytes), error)) return false;
    const ll_scene_text *wanted = merge_unsaved(work, error);
    if (!wanted || !check_root(work, error)) return false;
    cJSON *ops = ll_scene_diff_ops(&work->held, wanted, work->file.prefab);
    bool applied = run_edit(work->sync, ops, work->name.text, error);
    bool made_way = !applied && make_way(work, ops);
    if (made_way) applied = run_edit(work->sync, ops, work->name.text, error);
    if (applied) {
        ll_scene_file_adopt(work->scene, work->number, work->disk.source, wanted->source,
                            &work->warnings);
        bool clashed = made_way || work->conflicts.list.count > 0;
        ll_conflicts_take(work->sync->conflicts, &work->conflicts);
        if (work->sync->adopted) work->sync->adopted(work->sync->context, work->number, clashed);
    } else {
        blame_file(work, ops, error);
    }
    cJSON_Delete(ops);
    return applied;
}

typedef enum outcome { AS_KNOWN, BROUGHT_IN, FAULTY } outcome;

static outcome look_at(const ll_sync *sync, uint32_t number) {
    ll_scene *scene = ll_link_scene(sync->link);
    intake work = {.sync = sync, .scene = scene, .number = number};
    work.file = ll_scene_get_file(scene, number);
    ll_path_relative(&work.name, ll_scene_folder(scene), work.file.path);
    ll_error error;
    outcome result = FAULTY;
    if (work.file.known.size == 0 && !ll_scene_file_exists(scene, number)) {
        result = AS_KNOWN;
    } else if (ll_scene_file_read(scene, number, &work.disk_bytes, &work.warnings, &error)) {
        if (ll__same_bytes(work.file.known, ll__span_of(&work.disk_bytes)))
            result = AS_KNOWN;
        else if (bring_in(&work, &error))
            result = BROUGHT_IN;
    }
    if (result == FAULTY) ll_error_in_file(&error, work.file.path);
    ll_scene_file_set_fault(scene, number, result == FAULTY ? &error : NULL);
    intake_free(&work);
    return result;
}

/* --- Choosing files --- */

static void reload_assets(const ll_sync *sync, const char *const *paths, uint32_t count,
                          const ll_map *passed_over) {
    cJSON *none = cJSON_CreateArray();
    for (uint32_t i = 0; i < count; i++) {
        ll_path name;
        ll_error ignored; /* Only a listener can refuse it, and the asset then stays as it was. */
        if (!ll_map_find(passed_over, ll_hash_text(paths[i])) &&
            ll_path_relative(&name, ll_scene_folder(ll_link_scene(sync->link)), paths[i]))
            run_edit(sync, none, name.text, &ignored);
    }
    cJSON_Delete(none);
}

/* What a Unity file imports as depends on its prefabs, its materials and the other users of its
 * scripts, so a change to any names them all. */
static void name_files(const ll_scene *scene, const char *const *paths, uint32_t count,
                       ll_map *named) {
    bool stirs_imports = false;
    for (uint32_t i = 0; i < count; i++) {
        ll_map_insert(named, ll_hash_text(paths[i]));
        stirs_imports |= ll_import_cache_forget(ll_scene_import_cache(scene), paths[i]);
    }
    for (uint32_t number = 0; stirs_imports && number < ll_scene_file_count(scene); number++) {
        const char *path = ll_scene_get_file(scene, number).path;
        if (ll_import_is_unity(path)) ll_map_insert(named, ll_hash_text(path));
    }
}

bool ll_sync_paths(const ll_sync *sync, const char *const *paths, uint32_t count) {
    const ll_scene *scene = ll_link_scene(sync->link);
    ll_map named = {0}, handled = {0};
    name_files(scene, paths, count, &named);

    /* Prefabs first. One file's change may need another's, so go round while that helps. */
    bool changed = false;
    for (bool first = true, helped = true; helped; first = false) {
        helped = false;
        for (uint32_t number = ll_scene_file_count(scene); number-- > 0;) {
            ll_scene_file file = ll_scene_get_file(scene, number);
            uint64_t key = ll_hash_text(file.path);
            bool had_fault = file.fault != NULL;
            if (!had_fault && !(first && ll_map_find(&named, key))) continue;
            uint64_t revision = ll_link_revision(sync->link);
            outcome result = look_at(sync, number);
            /* A glTF file whose nodes are as they were may still have new meshes. */
            if (result != AS_KNOWN) ll_map_insert(&handled, key);
            helped |= result == BROUGHT_IN;
            changed |=
                (had_fault || result != AS_KNOWN) && revision == ll_link_revision(sync->link);
        }
    }
    ll_import_cache_trim(ll_scene_import_cache(scene));
    reload_assets(sync, paths, count, &handled);
    ll_map_free(&named);
    ll_map_free(&handled);
    return changed;
}

static bool is_own_file(const ll_scene *scene, const char *relative) {
    ll_path path;
    ll_error ignored;
    return ll_path_resolve(&path, ll_scene_folder(scene), relative, &ignored) &&
           strcmp(path.text, ll_scene_path(scene)) == 0;
}

bool ll_sync_before_save(const ll_sync *sync, const char *path, ll_error *error) {
    const ll_scene *scene = ll_link_scene(sync->link);
    if (path ? !is_own_file(scene, path) : ll_scene_imported(scene)) return true;
    for (uint32_t number = path ? 1 : ll_scene_file_count(scene); number-- > 0;) {
        /* A file that is gone has nothing to overwrite, and saving brings it back. */
        if ((!path && !ll_scene_get_file(scene, number).unsaved) ||
            !ll_scene_file_exists(scene, number) || look_at(sync, number) != FAULTY)
            continue;
        ll_scene_file file = ll_scene_get_file(scene, number);
        *error = *file.fault;
        error->code = LL_ERROR_FILE;
        return ll_error_prepend(
            error,
            "%s was changed outside and cannot be merged; mend it, or save a copy: ", file.path);
    }
    return true;
}
