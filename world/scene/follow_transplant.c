/* After "wing" has become the member "ship/wing", all that named it must follow. If that happened
 * inside a prefab, this includes what names it through that prefab's instances, however deep:
 * "e1/wing" in a reference or as a parent, and the key "wing" among e1's overrides. */
#include <string.h>

#include "world/scene/ops.h"

typedef struct following {
    ll_scene *scene;
    const ll_object *instance;
    const ll_map *moved;
    const ll_document *document; /* Of the record in hand. */
    LL_VEC(ll_object *) records; /* Those that may name something that moved. */
    ll_map listed;
} following;

/* --- New names --- */

static void rename_in(const following *work, const ll_document *document, const char *id,
                      ll_text *out);

static bool has_moved(const following *work, const ll_document *document, const char *id) {
    return document == work->instance->document &&
           ll_map_find(work->moved, ll_hash_bytes(id, strcspn(id, "/#")));
}

/* The object with a record of its own that an id starts with; or NULL. */
static const ll_object *first_named(const following *work, const ll_document *document,
                                    const char *id) {
    ll__id first;
    ll_guid guid;
    ll_error ignored;
    ll_copy_text(first.text, sizeof first.text, id);
    first.text[strcspn(first.text, "/#")] = '\0';
    return ll__guid_in(document, first.text, &guid, &ignored) ? ll__find(work->scene, guid) : NULL;
}

/* Writes the new id of an instance's member, given what follows the instance's own id. */
static void rename_member(const following *work, const ll_object *instance, const char *key,
                          ll_text *out) {
    const ll_document *prefab = ll__source_of(instance)->document;
    /* What a variant has from its base goes without the root's id here, but not in the variant. */
    bool inherited = !has_moved(work, prefab, key) && !first_named(work, prefab, key);
    ll_text old = {0}, new = {0};
    ll_text_printf(&old, "%s%s%s", inherited ? prefab->root_id : "", inherited ? "/" : "", key);
    rename_in(work, prefab, old.data, &new);
    ll__id_through_instance(work->scene, instance, new.data, out);
    ll_text_free(&old);
    ll_text_free(&new);
}

/* An id of the form "file:id". */
static void rename_in_other(const following *work, const char *id, const char *local,
                            ll_text *out) {
    size_t length = (size_t)(local - id);
    ll_path name, path;
    ll_error ignored;
    ll__split_entry(id, &name);
    const ll_document *document =
        ll_path_resolve(&path, ll_scene_folder(work->scene), name.text, &ignored)
            ? ll_map_get(&work->scene->documents_by_path, ll_hash_text(path.text))
            : NULL;
    ll_text_append(out, id, length);
    if (document)
        rename_in(work, document, local, out);
    else
        ll_text_add(out, local);
}

static void rename_in(const following *work, const ll_document *document, const char *id,
                      ll_text *out) {
    const char *colon = strrchr(id, ':'), *slash = strchr(id, '/');
    const ll_object *first = slash && !colon ? first_named(work, document, id) : NULL;
    if (colon)
        rename_in_other(work, id, colon + 1, out);
    else if (has_moved(work, document, id))
        ll__id_through_instance(work->scene, work->instance, id, out);
    else if (first && first != work->instance && ll__source_of(first))
        rename_member(work, first, slash + 1, out);
    else
        ll_text_add(out, id);
}

static void rename_reference(const ll__rewriter *rewriter, const char *id, ll_text *out) {
    const following *work = rewriter->context;
    rename_in(work, work->document, id, out);
}

/* --- Records --- */

static bool rename_keys(const following *work, const ll_object *holder, cJSON *record) {
    cJSON *overrides = ll_json_member(record, "overrides");
    if (!overrides || holder == work->instance || !ll__source_of(holder)) return false;
    cJSON *renamed = cJSON_CreateObject();
    bool changed = false;
    while (overrides->child) {
        cJSON *member = cJSON_DetachItemViaPointer(overrides, overrides->child);
        ll_text id = {0};
        if (member->string[0]) rename_member(work, holder, member->string, &id);
        const char *slash = strchr(ll_text_string(&id), '/');
        const char *key = slash ? slash + 1 : member->string;
        changed |= strcmp(key, member->string) != 0;
        cJSON_AddItemToObject(renamed, key, member);
        ll_text_free(&id);
    }
    ll_json_put(record, "overrides", renamed);
    return changed;
}

static bool rename_record(following *work, ll_object *holder, ll_error *error) {
    cJSON *record = ll__record_parse(holder);
    work->document = holder->document;
    bool changed =
        ll__rewrite_object(&(ll__rewriter){work->scene, work, .rename = rename_reference}, record);
    changed |= rename_keys(work, holder, record);
    bool renamed = !changed || ll__record_replace(work->scene, holder, record, NULL, error);
    cJSON_Delete(record);
    return renamed;
}

/* --- Where to look. The main scene has an index of referrers; prefabs are read through. --- */

static bool list_record(following *work, const ll_object *object) {
    bool is_new = object && ll_map_insert(&work->listed, ll_guid_key(object->guid))->number++ == 0;
    if (is_new) ll_vec_push(&work->records, (ll_object *)object);
    return is_new;
}

static void list_referrers(following *work, uint64_t owner) {
    LL_MAP_EACH (entry, ll_index_get(&work->scene->referrers, owner))
        list_record(work, ll__find(work->scene, (ll_guid){entry->key, 0}));
}

static void list_with_added_children(following *work, const ll_object *object) {
    if (!ll__instance_of(object)) list_record(work, object);
    for (const ll_object *child = object->first_child; child; child = child->next) {
        if (ll__instance_of(child))
            list_with_added_children(work, child);
        else
            list_record(work, child);
    }
}

static void list_users(following *work, const ll_document *prefab, ll_map *seen) {
    if (ll_map_insert(seen, (uintptr_t)prefab)->number++ > 0) return;
    for (const ll_object *each = prefab->first; each; each = each->record.next) {
        list_record(work, each);
        list_referrers(work, each->guid.owner);
    }
    for (const ll_object *copy = ll__first_copy(prefab->top.first_child); copy;
         copy = ll__next_copy(copy)) {
        if (copy->document->is_prefab) {
            list_users(work, copy->document, seen);
        } else {
            list_with_added_children(work, copy);
            list_referrers(work, copy->guid.owner);
        }
    }
}

bool ll__follow_transplant(ll_scene *scene, const ll_object *instance, const ll_map *moved,
                           ll_error *error) {
    following work = {scene, instance, .moved = moved};
    ll_map seen = {0};
    if (instance->document->is_prefab) list_users(&work, instance->document, &seen);
    LL_MAP_EACH (entry, moved)
        list_referrers(&work, entry->number);
    bool renamed = true;
    for (uint32_t i = 0; renamed && i < work.records.count; i++)
        renamed = rename_record(&work, work.records.items[i], error);
    ll_map_free(&seen);
    ll_map_free(&work.listed);
    ll_vec_free(&work.records);
    return renamed;
}
