/* Suspects are found by a rough rule, and then each is let off if the change goes in without it. */
#include "diff/files/obstacles.h"

#include "diff/files/scene_text.h"
#include "world/base/hash.h"
#include "world/base/path.h"
#include "world/scene/edit.h"
#include "world/scene/files.h"
#include "world/scene/subscenes.h"

enum { TRIALS_MAX = 64 }; /* Each costs as much as the change. Past this, suspects are guilty. */

typedef struct suspect {
    const char *id, *file;
    const char *held, *known; /* Its entry; `known` is NULL if it has never been saved there. */
    bool let_off;
} suspect;

typedef struct inquiry {
    ll_scene *scene;
    const cJSON *ops;
    ll_map arriving;     /* The hashes of the ids, without a file, that the change puts. */
    bool brings_prefabs; /* Into a prefab, so it may close a cycle. */
    LL_VEC(suspect) suspects;
    ll_arena texts;
} inquiry;

static const char *keep_span(inquiry *work, ll_span span) {
    return memcpy(ll_arena_alloc(&work->texts, span.size + 1), span.data, span.size);
}

static const char *keep_id(inquiry *work, const char *file, const char *id) {
    ll_text full = {0};
    ll_text_printf(&full, "%s%s%s", file ? file : "", file ? ":" : "", id);
    const char *kept = ll_arena_text(&work->texts, full.data);
    ll_text_free(&full);
    return kept;
}

/* --- Suspects --- */

static void note_arrivals(inquiry *work, bool into_prefab) {
    const cJSON *op = NULL;
    cJSON_ArrayForEach (op, work->ops) {
        const char *id = ll_json_text(op, "id"), *text = ll_json_text(op, "text");
        if (!id || !text) continue;
        ll_map_insert(&work->arriving, ll_hash_text(strchr(id, ':') ? strrchr(id, ':') + 1 : id));
        work->brings_prefabs |= into_prefab && strstr(text, "\"prefab\"");
    }
}

static bool has_another_prefab(const ll_entry *held, const ll_entry *known) {
    if (!held->instance || !known) return held->instance;
    cJSON *now = ll__parse_span(held->text), *then = ll__parse_span(known->text);
    bool same = ll_json_equal(ll_json_member(now, "prefab"), ll_json_member(then, "prefab"));
    cJSON_Delete(now);
    cJSON_Delete(then);
    return !same;
}

static void add_suspects(inquiry *work, ll_scene_file file, const ll_scene_text *held,
                         const ll_scene_text *known) {
    ll_path name;
    ll_path_relative(&name, ll_scene_folder(work->scene), file.path);
    bool may_cycle = work->brings_prefabs && file.prefab && !file.is_subscene;
    LL_VEC_EACH (const ll_entry, entry, &held->entries) {
        const ll_entry *saved = ll_scene_text_find(known, entry->id);
        if ((!saved && ll_map_find(&work->arriving, ll_hash_text(entry->id))) ||
            (may_cycle && has_another_prefab(entry, saved)))
            ll_vec_push(&work->suspects,
                        (suspect){keep_id(work, file.prefab, entry->id),
                                  ll_arena_text(&work->texts, name.text),
                                  keep_span(work, entry->text),
                                  .known = saved ? keep_span(work, saved->text) : NULL});
    }
}

static void search_file(inquiry *work, uint32_t number) {
    ll_scene_file file = ll_scene_get_file(work->scene, number);
    ll_text bytes = {0};
    ll_scene_text held = {0}, known = {0};
    ll_error ignored;
    ll_scene_file_write(work->scene, number, &bytes);
    if (ll_scene_text_read(&held, ll__span_of(&bytes), &ignored) &&
        (!file.known.size || ll_scene_text_read(&known, file.known, &ignored)))
        add_suspects(work, file, &held, &known);
    ll_scene_text_free(&held);
    ll_scene_text_free(&known);
    ll_text_free(&bytes);
}

/* --- Taking back --- */

/* The nearest entry above that stays, as its file names it; NULL for the top. */
static cJSON *lasting_parent(const ll_object *object, const ll_map *going) {
    for (const ll_object *above = object; above; above = ll_object_parent(above))
        if (ll_map_find(going, (uintptr_t)above)) object = above;
    cJSON *entry = ll_json_parse_exact(ll_object_text(object));
    cJSON *parent = cJSON_DetachItemFromObjectCaseSensitive(entry, "parent");
    cJSON_Delete(entry);
    return parent;
}

/* What hangs from an entry that goes moves up, as it does in the merge of one file. */
static void spare_children(const ll_scene *scene, const ll_object *object, const ll_map *going,
                           cJSON *ops, ll_conflicts *conflicts, const char *file) {
    for (const ll_object *child = ll_scene_first_child(scene, object); child;
         child = ll_object_next_sibling(child)) {
        if (ll_object_is_member(child)) spare_children(scene, child, going, ops, conflicts, file);
        if (ll_object_is_member(child) || ll_map_find(going, (uintptr_t)child)) continue;
        char id[LL_GUID_BYTES_MAX];
        cJSON *op = ll_ops_add(ops, "put", ll_object_entry_id(child, id));
        cJSON *entry = ll_json_put(op, "object", ll_json_parse_exact(ll_object_text(child)));
        cJSON *old = cJSON_DetachItemFromObjectCaseSensitive(entry, "parent");
        cJSON *new = lasting_parent(object, going);
        if (new) ll_json_put(entry, "parent", new);
        if (conflicts) ll_conflicts_add(conflicts, id, "/parent", old, new, file);
        cJSON_Delete(old);
    }
}

static void add_conflict(const suspect *guilty, ll_conflicts *conflicts) {
    cJSON *lost = ll_json_parse_exact(guilty->held), *won = ll_json_parse_exact(guilty->known);
    ll_conflicts_add(conflicts, guilty->id, "", lost, won, guilty->file);
    cJSON_Delete(lost);
    cJSON_Delete(won);
}

static bool goes_with_ancestor(const ll_object *object, const ll_map *going) {
    while ((object = ll_object_parent(object)))
        if (ll_map_find(going, (uintptr_t)object)) return true;
    return false;
}

/* `conflicts` may be NULL. */
static cJSON *take_back(const inquiry *work, ll_conflicts *conflicts) {
    cJSON *ops = cJSON_CreateArray();
    ll_map going = {0};
    LL_VEC_EACH (const suspect, each, &work->suspects)
        if (!each->let_off && !each->known)
            ll_map_insert(&going, (uintptr_t)ll_scene_find_entry(work->scene, each->id));
    LL_VEC_EACH (const suspect, each, &work->suspects) {
        if (each->let_off) continue;
        if (conflicts) add_conflict(each, conflicts);
        if (each->known)
            cJSON_AddStringToObject(ll_ops_add(ops, "put", each->id), "text", each->known);
        else
            spare_children(work->scene, ll_scene_find_entry(work->scene, each->id), &going, ops,
                           conflicts, each->file);
    }
    LL_VEC_EACH (const suspect, each, &work->suspects)
        if (!each->let_off && !each->known &&
            !goes_with_ancestor(ll_scene_find_entry(work->scene, each->id), &going))
            ll_ops_add(ops, "delete", each->id);
    ll_map_free(&going);
    return ops;
}

/* --- Trials --- */

static bool change_fits(const inquiry *work) {
    cJSON *ops = take_back(work, NULL);
    cJSON *op = NULL;
    cJSON_ArrayForEach (op, work->ops)
        cJSON_AddItemReferenceToArray(ops, op);
    ll_text unread = {0};
    ll_diagnostics warnings = {0};
    ll_error ignored;
    bool fits = ll_scene_apply_from_file(work->scene, ops,
                                         &(ll_scene_report){&unread, &unread, &warnings}, &ignored);
    if (fits) ll_scene_rollback(work->scene);
    ll_diagnostics_free(&warnings);
    ll_text_free(&unread);
    cJSON_Delete(ops);
    return fits;
}

cJSON *ll__clear_obstacles(ll_scene *scene, uint32_t number, const cJSON *ops,
                           ll_conflicts *conflicts) {
    inquiry work = {scene, .ops = ops};
    ll_scene_file changed = ll_scene_get_file(scene, number);
    note_arrivals(&work, changed.prefab && !changed.is_subscene);
    for (uint32_t other = 0; other < ll_scene_file_count(scene); other++)
        if (other != number && ll_scene_get_file(scene, other).unsaved) search_file(&work, other);

    bool helps = work.suspects.count > 0 && change_fits(&work);
    uint32_t guilty = work.suspects.count;
    for (uint32_t i = 0; helps && i < work.suspects.count && i < TRIALS_MAX; i++) {
        work.suspects.items[i].let_off = true;
        work.suspects.items[i].let_off = change_fits(&work);
        guilty -= work.suspects.items[i].let_off;
    }
    cJSON *clearing = helps && guilty > 0 ? take_back(&work, conflicts) : NULL;
    ll_map_free(&work.arriving);
    ll_vec_free(&work.suspects);
    ll_arena_free(&work.texts);
    return clearing;
}
