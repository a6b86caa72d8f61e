/* The walk knows a few things about an entry that make an absent part equal to a written one: an
 * empty block says nothing, and every object has a Transform, whose defaults never change. */
#include "diff/object_merge.h"

#include <math.h>
#include <string.h>

#include "diff/override_merge.h"
#include "world/base/hash.h"
#include "world/base/map.h"
#include "world/base/pointer.h"
#include "world/base/vec.h"

typedef struct walk {
    ll_text path;
    bool instance; /* What it leaves out comes from its prefab, which is not known here. */
    ll_field_change_fn *visit;
    ll_clash_fn *clash;
    void *context;
} walk;

static bool is_instance(const cJSON *entry) {
    return ll_json_text(entry, "prefab") != NULL;
}

/* What leaving out the value at the walk's path means, if that is known; else NULL. */
static cJSON *make_implied(const walk *at) {
    static const struct {
        const char *path, *value;
        bool inherited;
    } IMPLIED[] = {
        {"/parent", "null", false},
        {"/active", "true", true},
        {"/components", "{}", false},
        {"/components/Transform", "{}", false},
        {"/components/Transform/position", "[0,0,0]", true},
        {"/components/Transform/rotation", "[0,0,0]", true},
        {"/components/Transform/scale", "[1,1,1]", true},
    };
    const char *path = ll_text_string(&at->path);
    if (ll_pointer_within(path, "/overrides"))
        return strrchr(path, '/') <= path + strlen("/overrides") ? cJSON_CreateObject() : NULL;
    for (size_t i = 0; i < LL_COUNT(IMPLIED); i++)
        if (strcmp(path, IMPLIED[i].path) == 0 && !(IMPLIED[i].inherited && at->instance))
            return cJSON_Parse(IMPLIED[i].value);
    return NULL;
}

static const cJSON *or_else(const cJSON *value, const cJSON *implied) {
    return value ? value : implied;
}

static bool has_unit_length(const cJSON *array) {
    double sum = 0;
    for (const cJSON *item = array->child; item; item = item->next)
        sum += item->valuedouble * item->valuedouble;
    return fabs(sum - 1) < 1e-3;
}

/* Whether two values are arrays whose items stand alone. Without a schema, a quaternion is four
 * numbers that are called "rotation", or that have length 1 before and after. */
static bool pair_by_item(const walk *at, const cJSON *a, const cJSON *b) {
    if (!a || !b || !cJSON_IsArray(a) || !cJSON_IsArray(b)) return false;
    int size = cJSON_GetArraySize(a);
    if (size != cJSON_GetArraySize(b)) return false;
    if (size != 4) return true;
    size_t length = strlen("rotation");
    bool named =
        at->path.size > length && strcmp(at->path.data + at->path.size - length, "rotation") == 0;
    return !named && !(has_unit_length(a) && has_unit_length(b));
}

/* An instance may override thousands of members, so keys are not searched for. */
static ll_map index_members(const cJSON *object) {
    ll_map members = {0};
    for (cJSON *member = object ? object->child : NULL; member; member = member->next)
        ll_map_put(&members, ll_hash_text(member->string), member);
    return members;
}

static const cJSON *find_member(const ll_map *members, const char *key) {
    return ll_map_get(members, ll_hash_text(key));
}

/* --- Comparing --- */

static void diff_value(walk *at, const cJSON *before, const cJSON *after);

static void diff_member(walk *at, const char *key, const cJSON *before, const cJSON *after) {
    size_t mark = at->path.size;
    ll_pointer_add_key(&at->path, key);
    diff_value(at, before, after);
    ll_text_truncate(&at->path, mark);
}

static void diff_members(walk *at, const cJSON *before, const cJSON *after) {
    ll_map old = index_members(before), new = index_members(after);
    for (const cJSON *member = before->child; member; member = member->next)
        diff_member(at, member->string, member, find_member(&new, member->string));
    for (const cJSON *member = after->child; member; member = member->next)
        if (!find_member(&old, member->string)) diff_member(at, member->string, NULL, member);
    ll_map_free(&old);
    ll_map_free(&new);
}

static void diff_items(walk *at, const cJSON *before, const cJSON *after) {
    size_t mark = at->path.size;
    for (size_t i = 0; before && after; i++, before = before->next, after = after->next) {
        ll_pointer_add_index(&at->path, i);
        diff_value(at, before, after);
        ll_text_truncate(&at->path, mark);
    }
}

static void diff_value(walk *at, const cJSON *before, const cJSON *after) {
    if (ll_json_equal(before, after)) return;
    cJSON *implied = before && after ? NULL : make_implied(at);
    const cJSON *old = or_else(before, implied), *new = or_else(after, implied);
    if (cJSON_IsObject(old) && cJSON_IsObject(new))
        diff_members(at, old, new);
    else if (pair_by_item(at, old, new))
        diff_items(at, old->child, new->child);
    else if (!ll_json_equal(old, new))
        at->visit(at->context, ll_text_string(&at->path), before, after);
    cJSON_Delete(implied);
}

void ll_object_diff(const cJSON *before, const cJSON *after, ll_field_change_fn *visit,
                    void *context) {
    walk at = {
        .instance = is_instance(before) || is_instance(after), .visit = visit, .context = context};
    diff_value(&at, before, after);
    ll_text_free(&at.path);
}

/* --- Merging --- */

typedef struct sides {
    const cJSON *base, *ours, *theirs;
} sides;

static cJSON *merge_value(walk *at, sides written);

static cJSON *copy(const cJSON *value) {
    return value ? cJSON_Duplicate(value, true) : NULL;
}

static void merge_member(walk *at, const char *key, sides member, cJSON *merged) {
    size_t mark = at->path.size;
    ll_pointer_add_key(&at->path, key);
    cJSON *value = merge_value(at, member);
    if (value) cJSON_AddItemToObject(merged, key, value);
    ll_text_truncate(&at->path, mark);
}

static cJSON *merge_members(walk *at, sides all) {
    ll_map base = index_members(all.base), ours = index_members(all.ours),
           theirs = index_members(all.theirs);
    cJSON *merged = cJSON_CreateObject();
    for (const cJSON *it = all.ours->child; it; it = it->next)
        merge_member(at, it->string,
                     (sides){find_member(&base, it->string), it, find_member(&theirs, it->string)},
                     merged);
    for (const cJSON *it = all.theirs->child; it; it = it->next)
        if (!find_member(&ours, it->string))
            merge_member(at, it->string, (sides){find_member(&base, it->string), NULL, it}, merged);
    ll_map_free(&base);
    ll_map_free(&ours);
    ll_map_free(&theirs);
    return merged;
}

static cJSON *merge_items(walk *at, sides all) {
    cJSON *merged = cJSON_CreateArray();
    size_t mark = at->path.size;
    sides item = {all.base->child, all.ours->child, all.theirs->child};
    for (size_t i = 0; item.base && item.ours && item.theirs; i++) {
        ll_pointer_add_index(&at->path, i);
        cJSON_AddItemToArray(merged, merge_value(at, item));
        ll_text_truncate(&at->path, mark);
        item = (sides){item.base->next, item.ours->next, item.theirs->next};
    }
    return merged;
}

static void report_clash(const walk *at, const char *path, sides all) {
    if (at->clash) at->clash(at->context, path, all.base, all.ours, all.theirs);
}

/* Both sides wrote something new. `meant` has what is implied in place of what is absent. */
static cJSON *merge_changed(walk *at, sides written, sides meant) {
    if (meant.ours && meant.theirs && cJSON_IsObject(meant.ours) && cJSON_IsObject(meant.theirs) &&
        (!meant.base || cJSON_IsObject(meant.base)))
        return merge_members(at, meant);
    if (meant.base && meant.ours && meant.theirs && pair_by_item(at, meant.base, meant.ours) &&
        pair_by_item(at, meant.base, meant.theirs))
        return merge_items(at, meant);
    if (ll_json_equal(meant.base, meant.theirs)) return copy(written.ours);
    if (!ll_json_equal(meant.base, meant.ours) && !ll_json_equal(meant.ours, meant.theirs))
        report_clash(at, ll_text_string(&at->path), written);
    return copy(written.theirs);
}

static cJSON *merge_value(walk *at, sides written) {
    if (ll_json_equal(written.base, written.theirs) || ll_json_equal(written.ours, written.theirs))
        return copy(written.ours);
    if (ll_json_equal(written.base, written.ours)) return copy(written.theirs);
    cJSON *implied = make_implied(at);
    cJSON *merged =
        merge_changed(at, written,
                      (sides){or_else(written.base, implied), or_else(written.ours, implied),
                              or_else(written.theirs, implied)});
    if (!(written.ours && written.theirs) && ll_json_equal(merged, implied)) {
        cJSON_Delete(merged);
        merged = NULL;
    }
    cJSON_Delete(implied);
    return merged;
}

static void take_theirs(const walk *at, const char *path, sides all, cJSON *merged) {
    const char *key = path + 1;
    sides member = {ll_json_member(all.base, key), ll_json_member(all.ours, key),
                    ll_json_member(all.theirs, key)};
    report_clash(at, path, member);
    cJSON_DeleteItemFromObjectCaseSensitive(merged, key);
    if (member.theirs) ll_json_put(merged, key, copy(member.theirs));
}

cJSON *ll_object_merge(const cJSON *base, const cJSON *ours, const cJSON *theirs,
                       ll_clash_fn *clash, void *context) {
    walk at = {.instance = is_instance(base) || is_instance(ours) || is_instance(theirs),
               .clash = clash,
               .context = context};
    sides all = {base, ours, theirs};
    cJSON *merged = merge_value(&at, all);
    /* One side may have dropped the prefab while the other overrode a member of it. */
    if (at.instance && !is_instance(merged) &&
        cJSON_GetArraySize(ll_json_member(merged, "overrides")) > 0)
        take_theirs(&at, is_instance(theirs) ? "/prefab" : "/overrides", all, merged);
    if (is_instance(merged) && ours && theirs && ll_json_member(merged, "overrides"))
        ll__merge_overrides(base, ours, theirs, merged, clash, context);
    ll_text_free(&at.path);
    return merged;
}

/* --- Writing one field --- */

static bool set_in(cJSON *container, const char *step, const cJSON *value) {
    cJSON *old = ll_json_step(container, step);
    if (cJSON_IsArray(container))
        return old && value && cJSON_ReplaceItemViaPointer(container, old, copy(value));
    if (!cJSON_IsObject(container)) return false;
    if (value)
        ll_json_put(container, step, copy(value));
    else
        cJSON_DeleteItemFromObjectCaseSensitive(container, step);
    return true;
}

bool ll_object_set(cJSON *entry, const char *path, const cJSON *value, ll_error *error) {
    ll_pointer pointer;
    if (!ll_pointer_parse(&pointer, path, error)) return false;
    walk at = {.instance = is_instance(entry)};
    cJSON *node = pointer.count > 0 ? entry : NULL;
    for (uint32_t i = 0; node && i + 1 < pointer.count; i++) {
        ll_pointer_add_key(&at.path, pointer.steps[i]);
        cJSON *next = ll_json_step(node, pointer.steps[i]);
        if (!next && cJSON_IsObject(node) && (next = make_implied(&at)))
            ll_json_put(node, pointer.steps[i], next);
        node = next;
    }
    ll_text_free(&at.path);
    if (node ? set_in(node, pointer.steps[pointer.count - 1], value) : !value) return true;
    return ll_fail(error, LL_ERROR_CONFLICT, "the object no longer has a place for %s", path);
}
