/* Keeping an instance's members in step with its prefab. */
#include <assert.h>
#include <string.h>

#include "world/base/error.h"
#include "world/scene/model.h"

typedef LL_VEC(ll_object *) object_list;

typedef struct sync {
    ll_scene *scene;
    ll_object *instance;
    const cJSON *record;
    cJSON *parsed;    /* The record, if the caller did not have it. */
    ll_map overrides; /* By the hash of a member's key: cJSON finds a key only by scanning. */
    uint32_t stamp;
    ll_text id;
} sync;

/* Parents before their children. Members come first among siblings, so the search stops early. */
static void collect_members(const ll_object *instance, object_list *members) {
    const ll_object *parent = instance;
    for (uint32_t done = members->count;; parent = members->items[done++]) {
        for (ll_object *child = parent->first_child; child && ll__instance_of(child);
             child = child->next)
            ll_vec_push(members, child);
        if (done == members->count) return;
    }
}

static void place_record(ll_scene *scene, ll_object *object) {
    cJSON *record = ll__record_parse(object);
    ll_error ignored;
    ll_object *parent = ll__find_parent(scene, object, ll_json_text(record, "parent"), &ignored);
    cJSON_Delete(record);
    ll__link_in_order(scene, object, parent ? parent : &object->document->top, NULL);
    ll__derive(scene, object);
}

/* Children that the instance's file added to it are kept, and wait under the instance. */
static void remove_member(ll_scene *scene, ll_object *member) {
    object_list orphans = {0};
    while (member->first_child) {
        ll_vec_push(&orphans, member->first_child);
        ll__unlink(scene, member->first_child);
    }
    ll__object_destroy(scene, member);
    LL_VEC_EACH (ll_object *, orphan, &orphans)
        place_record(scene, *orphan);
    ll_vec_free(&orphans);
}

static void adopt_strays(ll_scene *scene, const ll_object *instance) {
    if (scene->stray_count == 0) return;
    for (ll_object *child = instance->first_child, *next = NULL; child; child = next) {
        next = child->next;
        if (child->stray && ll_map_get(&scene->objects, child->record.parent))
            place_record(scene, child);
    }
}

void ll__instance_clear(ll_scene *scene, ll_object *instance) {
    object_list members = {0};
    collect_members(instance, &members);
    while (members.count > 0)
        remove_member(scene, members.items[--members.count]);
    ll_vec_free(&members);
}

/* Spells the id of the member that follows `source`, and returns its key in the overrides. */
static const char *spell_member(sync *work, const ll_object *source) {
    ll__id id;
    ll_text_truncate(&work->id, 0);
    ll__id_through_instance(work->scene, work->instance, ll__local_id(work->scene, source, &id),
                            &work->id);
    return strchr(work->id.data, '/') + 1;
}

static ll_object *find_or_create_member(sync *work, ll_error *error) {
    ll_document *document = work->instance->document;
    ll_guid guid = {0};
    ll_object *member =
        ll__guid_in(document, work->id.data, &guid, error) ? ll__find(work->scene, guid) : NULL;
    if (!member) member = ll__object_create(work->scene, document, work->id.data, error);
    if (!member) return NULL;
    ll__copies_of(member)->instance = work->instance;
    ll__copies_of(member)->stamp = work->stamp;
    return member;
}

/* Says that a fault in a member's content is in its instance's overrides. */
static bool blame_overrides(const ll_scene *scene, const ll_object *object, ll_error *error) {
    if (!error->file[0]) ll__path_in_record(scene, object, error);
    return false;
}

static bool refresh_member(sync *work, ll_object *member, ll_object *source, bool overridden,
                           ll_error *error) {
    bool current = ll__source_of(member) == source && !member->overridden && !overridden &&
                   member->component_count > 0;
    if (current) return true;
    ll__follow(member, source);
    member->overridden = overridden;
    if (!ll__content_refresh(work->scene, member, work->record, error))
        return blame_overrides(work->scene, member, error);
    return ll__refresh_copies(work->scene, member, error);
}

static bool mirror_children(sync *work, const ll_object *source_parent, ll_object *parent,
                            ll_error *error);

/* Puts the member that follows `source` after *last, and makes it *last, unless the instance has
 * removed it. Recurses no deeper than the prefab's hierarchy, which is bounded. */
static bool mirror(sync *work, ll_object *source, ll_object *parent, ll_object **last,
                   ll_error *error) {
    const char *key = spell_member(work, source);
    const cJSON *overrides = ll_map_get(&work->overrides, ll_hash_text(key));
    if (cJSON_IsNull(overrides)) return true;

    ll_object *member = find_or_create_member(work, error);
    if (!member) return false;
    work->scene->objects_visited++;
    ll__link(work->scene, member, parent, *last ? (*last)->next : parent->first_child);
    *last = member;
    if (!refresh_member(work, member, source, overrides != NULL, error)) return false;
    ll__derive(work->scene, member);
    return mirror_children(work, source, member, error);
}

static bool mirror_children(sync *work, const ll_object *source_parent, ll_object *parent,
                            ll_error *error) {
    ll_object *last = NULL;
    for (ll_object *source = source_parent->first_child; source; source = source->next)
        if (!mirror(work, source, parent, &last, error)) return false;
    return true;
}

static ll_object *find_in(const ll_scene *scene, const ll_document *document, const char *local) {
    ll_guid guid;
    ll_error ignored;
    return ll__guid_in(document, local, &guid, &ignored) ? ll__find(scene, guid) : NULL;
}

ll_object *ll__override_source(const ll_scene *scene, const ll_object *instance, const char *key) {
    ll_object *root = ll__source_of(instance);
    assert(root);
    if (!root || strchr(key, ':')) return NULL;
    if (!key[0]) return root;
    ll_object *found = find_in(scene, root->document, key);
    if (found && ll__holder(found) != root) return found;

    /* In a variant, the key may name a member of the root. */
    ll_text below_root = {0};
    ll_text_printf(&below_root, "%s/%s", root->document->root_id, key);
    found = find_in(scene, root->document, below_root.data);
    ll_text_free(&below_root);
    return found;
}

static void index_overrides(sync *work) {
    ll_object *instance = work->instance;
    const cJSON *overrides = ll_json_member(work->record, "overrides");
    bool lost = false;
    for (cJSON *member = overrides ? overrides->child : NULL; member; member = member->next) {
        ll_map_put(&work->overrides, ll_hash_text(member->string), member);
        lost |= !ll__override_source(work->scene, instance, member->string);
    }
    if (instance->lost_overrides == lost) return;
    instance->lost_overrides = lost;
    ll__update_troubled(work->scene, instance);
}

static sync begin_sync(ll_scene *scene, ll_object *instance, const cJSON *record) {
    cJSON *parsed = record ? NULL : ll__record_parse(instance);
    sync work = {scene, instance, record ? record : parsed, parsed, .stamp = ++scene->stamp};
    index_overrides(&work);
    return work;
}

static void end_sync(sync *work) {
    ll_map_free(&work->overrides);
    ll_text_free(&work->id);
    cJSON_Delete(work->parsed);
}

bool ll__instance_sync(ll_scene *scene, ll_object *instance, const cJSON *record, ll_error *error) {
    sync work = begin_sync(scene, instance, record);
    object_list before = {0};
    collect_members(instance, &before);

    /* After a failure the rest are left, for the rollback's own sync to put right. */
    bool synced = mirror_children(&work, ll__source_of(instance), instance, error);
    while (synced && before.count > 0) {
        ll_object *member = before.items[--before.count];
        if (ll__copies_of(member)->stamp != work.stamp) remove_member(scene, member);
    }
    if (synced) adopt_strays(scene, instance);

    ll_vec_free(&before);
    end_sync(&work);
    return synced;
}

static bool blame_instance(const ll_scene *scene, const ll_object *instance, ll_error *error) {
    ll__id id;
    if (!error->file[0]) ll__record_locate(instance, false, error);
    return ll_error_prepend(
        error, "in the instance \"%s\": ", ll_guid_spell(scene->pool, instance->guid, id.text));
}

bool ll__refresh_copies(ll_scene *scene, ll_object *source, ll_error *error) {
    for (ll_object *copy = ll__first_copy(source); copy; copy = ll__next_copy(copy)) {
        if (!ll__content_refresh(scene, copy, NULL, error)) {
            blame_overrides(scene, copy, error);
            return blame_instance(scene, ll__holder(copy), error);
        }
        if (!ll__refresh_copies(scene, copy, error)) return false;
    }
    return true;
}

/* Lists `prefab` after every prefab that holds it, however indirectly. */
static void list_holders(ll_document *prefab, ll_map *seen, object_list *roots) {
    ll_map_entry *entry = ll_map_insert(seen, (uintptr_t)prefab);
    ll_object *root = prefab->top.first_child;
    if (entry->number++ > 0 || !prefab->is_prefab || !root) return;
    for (const ll_object *copy = ll__first_copy(root); copy; copy = ll__next_copy(copy))
        list_holders(copy->document, seen, roots);
    ll_vec_push(roots, root);
}

bool ll__sync_instances(ll_scene *scene, ll_document *prefab, ll_error *error) {
    if (!prefab->is_prefab) return true;
    ll_map seen = {0};
    object_list roots = {0};
    list_holders(prefab, &seen, &roots);

    /* Innermost first, so that each prefab is whole before its own instances follow it. */
    bool synced = true;
    while (synced && roots.count > 0) {
        const ll_object *root = roots.items[--roots.count];
        for (ll_object *copy = ll__first_copy(root); synced && copy; copy = ll__next_copy(copy))
            synced =
                ll__instance_sync(scene, copy, NULL, error) || blame_instance(scene, copy, error);
    }
    ll_map_free(&seen);
    ll_vec_free(&roots);
    return synced;
}

/* --- One object at a time ---
 * Syncing whole instances for each object of a subtree would take quadratic time. These pass on
 * just the one object. They give up on anything unusual, and leave it to a whole sync. */

void ll__recheck_overrides(ll_scene *scene, ll_document *prefab, bool only_lost) {
    ll_map seen = {0};
    object_list roots = {0};
    list_holders(prefab, &seen, &roots);
    LL_VEC_EACH (ll_object *const, root, &roots) {
        for (ll_object *copy = ll__first_copy(*root); copy; copy = ll__next_copy(copy)) {
            if (only_lost && !copy->lost_overrides) continue;
            sync work = begin_sync(scene, copy, NULL);
            end_sync(&work);
        }
    }
    ll_map_free(&seen);
    ll_vec_free(&roots);
}

static ll_object *member_for(sync *work, const ll_object *source) {
    spell_member(work, source);
    return find_in(work->scene, work->instance->document, work->id.data);
}

static bool add_copy(ll_scene *scene, ll_object *source, ll_object *parent) {
    sync work = begin_sync(scene, ll__holder(parent), NULL);
    ll_object *previous = NULL;
    for (const ll_object *each = source->previous; each && !previous; each = each->previous)
        previous = member_for(&work, each);
    ll_object *last = previous;
    ll_error ignored = {0};
    bool added = !member_for(&work, source) && mirror(&work, source, parent, &last, &ignored);
    end_sync(&work);
    return added && (last == previous || ll__add_copies(scene, last));
}

bool ll__add_copies(ll_scene *scene, ll_object *source) {
    if (scene->stray_count > 0 || source->parent == &source->document->top) return false;
    for (ll_object *parent = ll__first_copy(source->parent); parent; parent = ll__next_copy(parent))
        if (!add_copy(scene, source, parent)) return false;
    return true;
}

static bool remove_leaf_copies(ll_scene *scene, const ll_object *source) {
    while (ll__first_copy(source)) {
        ll_object *copy = ll__first_copy(source);
        if (!ll__instance_of(copy) || copy->first_child || !remove_leaf_copies(scene, copy))
            return false;
        ll__object_destroy(scene, copy);
    }
    return true;
}

bool ll__remove_copies(ll_scene *scene, const ll_object *source) {
    object_list members = {0};
    collect_members(source, &members);
    bool removed = true;
    while (removed && members.count > 0)
        removed = remove_leaf_copies(scene, members.items[--members.count]);
    ll_vec_free(&members);
    return removed && remove_leaf_copies(scene, source);
}
