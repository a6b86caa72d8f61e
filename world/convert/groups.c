/* LinkedEntityGroups. A template's root has one, as has the top of an inactive branch, and any
 * object whose converter declares it. It lists the subtree's entities, depth first. */
#include <string.h>

#include "world/convert/store.h"

static bool wants_group(const ll_baked *baked) {
    if (baked->heads_branch || ll_guid_equal(baked->guid, ll_baked_template(baked))) return true;
    LL_VEC_EACH (ll__run *const, run, &baked->runs) {
        for (uint32_t i = 0; i < (*run)->item_count; i++)
            if (ll__run_items(*run)[i].kind == LL__GROUP) return true;
    }
    return false;
}

static bool same_guids(const ll_list *a, const ll_list *b) {
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof(ll_guid)) == 0);
}

static void list_members(ll_bake *bake, const ll_baked *baked, ll_list *group) {
    if (baked->is_asset) {
        ll__baked_entities(baked, LL__EXPORT, group);
        return;
    }
    const ll_object *root = ll_scene_find(bake->scene, baked->guid);
    for (const ll_object *each = root; each;) {
        const ll_baked *member = ll_bake_find(bake, ll_object_guid(each));
        if (member) ll__baked_entities(member, LL__EXPORT, group);
        bake->objects_visited++;
        each = member ? ll_object_walk(each, root) : ll_object_skip(each, root);
    }
}

static void rebuild(ll_bake *bake, ll_guid guid) {
    uint32_t change = ll__stage_object(bake, guid);
    ll_baked *baked = bake->changes.items[change].after;
    ll_list group = {0};
    if (wants_group(baked)) list_members(bake, baked, &group);
    bool changed = !same_guids(&group, &ll__rarities_of(baked)->group);
    ll__baked_set_group(baked, group);
    if (changed) ll__stage_readers(bake, ll__read_key(LL__OUTPUT, ll_guid_key(guid)));
}

/* Rebuilds each group that holds the object's entities. */
static void rebuild_above(ll_bake *bake, ll_guid guid, ll_map *done) {
    for (const ll_object *each = ll_scene_find(bake->scene, guid); each;
         each = ll_object_parent(each)) {
        ll_guid above = ll_object_guid(each);
        if (ll_map_insert(done, ll_guid_key(above))->number++ > 0) return;
        const ll_baked *baked = ll_bake_find(bake, above);
        bake->objects_visited++;
        if (baked && wants_group(baked)) rebuild(bake, above);
    }
}

static bool entities_changed(const ll_bake_change *change) {
    if (!change->before || !change->after) return change->before != change->after;
    if (!change->after->reconverted) return false;
    ll_list before = {0};
    ll_list after = {0};
    ll__baked_entities(change->before, LL__EXPORT, &before);
    ll__baked_entities(change->after, LL__EXPORT, &after);
    bool changed = !same_guids(&before, &after);
    ll_list_free(&before);
    ll_list_free(&after);
    return changed;
}

void ll__update_groups(ll_bake *bake, const ll_scene_changes *changes) {
    ll_map done = {0};
    for (uint32_t i = 0, count = bake->changes.count; i < count; i++) {
        ll_bake_change change = bake->changes.items[i];
        const ll_baked *after = change.after;
        /* An asset is in no tree, so rebuild_above would not find it. */
        if (after &&
            (after->is_asset || wants_group(after) != (ll__rarities_of(after)->group.count > 0)))
            rebuild(bake, change.guid);
        if (!bake->whole && entities_changed(&change)) rebuild_above(bake, change.guid, &done);
    }
    for (uint32_t i = 0; changes && i < changes->families.count; i++)
        rebuild_above(bake, changes->families.items[i], &done);
    ll_map_free(&done);
}
