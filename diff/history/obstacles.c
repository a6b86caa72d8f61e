/* What stands in the way of an undo. The entries' text decides wherever it can, so that a change
 * which was itself undone is no obstacle; the log then only supplies the name. */
#include <inttypes.h>

#include "diff/history/planner.h"
#include "world/base/error.h"
#include "world/base/pointer.h"
#include "world/scene/entries.h"

static const ll__logged *blame(const ll__planner *planner, const char *id, const char *path) {
    return ll__log_blame(planner->log, planner->scene,
                         (ll__suspicion){id, path, planner->author, planner->action->revision});
}

static void name_culprit(const ll__planner *planner, const ll__logged *culprit) {
    ll_error *error = planner->error;
    ll_fail(error, LL_ERROR_CONFLICT, "cannot %s: ", ll__verb(planner->origin));
    if (!culprit) {
        ll_error_append(error, "another edit");
        return;
    }
    /* Cut short, so that a long name leaves room for the field. */
    char author[LL_ID_BYTES_MAX + 1];
    ll_copy_text(author, sizeof author, culprit->author);
    ll_error_append(error, "\"%s\"%s", author, culprit->origin == LL_FROM_FILE ? ", on disk," : "");
}

bool ll__refuse(const ll__planner *planner, const char *deed, const char *id, const char *path) {
    const ll__logged *culprit = blame(planner, id, path);
    ll_text object = {0};
    ll_text field = {0};
    ll__field_name(id, path, &object, &field);
    name_culprit(planner, culprit);
    ll_error_append(planner->error, " %s %s%s\"%s\"", deed, ll_text_string(&field),
                    field.size ? " of " : "", object.data);
    if (culprit) ll_error_append(planner->error, " at revision %" PRIu64, culprit->revision);
    ll_text_free(&object);
    ll_text_free(&field);
    return false;
}

static void note_first(void *context, const char *path, const cJSON *before, const cJSON *after) {
    (void)before;
    (void)after;
    ll_text *first = context;
    if (first->size == 0) ll_text_add(first, path);
}

static bool check_unchanged(const ll__planner *planner, const char *id, const char *expected) {
    ll_step since = {id, .before.text = expected, .after.text = ll__planned_text(planner, id)};
    if (ll__same_text(expected, since.after.text)) return true;
    ll_text path = {0};
    ll__step_each_field(planner->scene, &since, note_first, &path);
    bool same = path.size == 0 || ll__refuse(planner, "changed", id, path.data);
    ll_text_free(&path);
    return same;
}

static uint64_t entry_key(const ll_object *object) {
    char id[LL_GUID_BYTES_MAX];
    return ll__id_key(ll_object_entry_id(object, id));
}

static bool will_have_left(const ll__planner *planner, const ll_object *child) {
    const ll_map_entry *planned = ll_map_find(&planner->entries, entry_key(child));
    return planned && (!planned->pointer ||
                       ll__entries_differ_in(planned->pointer, ll_object_text(child), "parent"));
}

static bool refuse_child(const ll__planner *planner, const char *child, const ll_object *parent) {
    char id[LL_GUID_BYTES_MAX];
    ll__refuse(planner, "set", child, "/parent");
    return ll_error_append(planner->error, ", and \"%s\" would be deleted from above it",
                           ll_guid_spell(planner->pool, ll_object_guid(parent), id));
}

/* No entry may be left hanging from one that `goes`, or from its members. Where only the members
 * go, the obstacle is what others have hung from them since: the rest was there when they came, or
 * goes in a later step. */
static bool check_childless(const ll__planner *planner, const ll_object *object, bool goes) {
    const ll_object *child = object ? ll_scene_first_child(planner->scene, object) : NULL;
    for (; child; child = ll_object_next_sibling(child)) {
        char id[LL_GUID_BYTES_MAX];
        if (ll_object_is_member(child)) {
            if (!check_childless(planner, child, goes)) return false;
        } else if ((goes || ll_object_is_member(object)) && !will_have_left(planner, child)) {
            ll_object_entry_id(child, id);
            if (goes || blame(planner, id, "/parent")) return refuse_child(planner, id, object);
        }
    }
    return true;
}

/* Cuts a member's id down to its instance's, and gives the path and the key of its overrides. */
static const char *split_member(char *id, ll_text *path) {
    char *key = id + ll__holder_length(id);
    if (*key) *key++ = '\0';
    ll_text_add(path, "/overrides");
    ll_pointer_add_key(path, key);
    return key;
}

/* Fails if another author has since written overrides for a member, which still stand. */
static bool check_not_overridden(const ll__planner *planner, char *id, const char *deed) {
    ll_text path = {0};
    const char *key = split_member(id, &path);
    cJSON *entry =
        blame(planner, id, path.data) ? ll_json_parse_exact(ll__planned_text(planner, id)) : NULL;
    bool clear = !ll_json_member(ll_json_member(entry, "overrides"), key) ||
                 ll__refuse(planner, deed, id, path.data);
    cJSON_Delete(entry);
    ll_text_free(&path);
    return clear;
}

/* Deleting from a prefab deletes members. What was written for them earlier is no obstacle, since
 * it waits for them to come back, as it did then. */
static bool check_copies(const ll__planner *planner, const ll_object *source) {
    for (const ll_object *copy = ll_object_first_copy(source); copy;
         copy = ll_object_next_copy(copy)) {
        char id[LL_GUID_BYTES_MAX];
        for (const ll_object *child = ll_scene_first_child(planner->scene, copy); child;
             child = ll_object_next_sibling(child)) {
            ll_object_entry_id(child, id);
            if (!ll_object_is_member(child) && blame(planner, id, "/parent"))
                return refuse_child(planner, id, copy);
        }
        ll_object_entry_id(copy, id);
        if (!check_not_overridden(planner, id, "changed") || !check_copies(planner, copy))
            return false;
    }
    return true;
}

bool ll__check_deletion(const ll__planner *planner, const char *id, const char *expected) {
    const ll_object *object = ll_scene_find_entry(planner->scene, id);
    return check_unchanged(planner, id, expected) && check_childless(planner, object, true) &&
           (!object || check_copies(planner, object));
}

/* Writes the full id of the parent that an entry names, if it names one. */
static void spell_parent(const char *id, const char *text, ll_text *out) {
    cJSON *entry = ll_json_parse_exact(text);
    const char *parent = ll_json_text(entry, "parent");
    const char *colon = strrchr(id, ':');
    if (parent && colon) ll_text_append(out, id, (size_t)(colon - id) + 1);
    if (parent) ll_text_add(out, parent);
    cJSON_Delete(entry);
}

static bool check_parent(const ll__planner *planner, const char *id, char *parent) {
    size_t length = ll__holder_length(parent);
    bool there = !parent[length] || ll_scene_find_entry(planner->scene, parent) ||
                 check_not_overridden(planner, parent, "deleted");
    parent[length] = '\0';
    there =
        there && (ll__planned_text(planner, parent) || ll__refuse(planner, "deleted", parent, ""));
    return there || ll_error_append(planner->error, ", which is the /parent of \"%s\"", id);
}

bool ll__check_place(const ll__planner *planner, const char *id, const char *current,
                     const char *text) {
    if (current && ll__entries_differ_in(current, text, "prefab") &&
        !check_childless(planner, ll_scene_find_entry(planner->scene, id), false))
        return false;
    if (current && !ll__entries_differ_in(current, text, "parent")) return true;
    ll_text parent = {0};
    spell_parent(id, text, &parent);
    bool there = parent.size == 0 || check_parent(planner, id, parent.data);
    ll_text_free(&parent);
    return there;
}

/* A new neighbour alone shows nothing: it may be the neighbour that came or went. */
bool ll__check_order(const ll__planner *planner, const ll_step *step) {
    const ll_object *object = ll_scene_find_entry(planner->scene, step->id);
    if (!object || ll_map_find(&planner->entries, ll__id_key(step->id))) return true;
    const ll_object *previous = ll_object_previous_in_file(object);
    uint64_t now = previous ? entry_key(previous) : 0;
    uint64_t then = step->after.previous ? ll__id_key(step->after.previous) : 0;
    return now == then || !blame(planner, step->id, LL_PLACE_PATH) ||
           ll__refuse(planner, "changed", step->id, LL_PLACE_PATH);
}

bool ll__check_emptied(const ll__planner *planner, const ll_object *root) {
    char id[LL_GUID_BYTES_MAX];
    ll_guid_spell(planner->pool, ll_object_guid(root), id);
    ll_text bare = {0};
    ll_text_printf(&bare, "{\"id\": \"%s\"}", strrchr(id, ':') + 1);
    bool emptied = check_unchanged(planner, id, bare.data) && check_childless(planner, root, true);
    ll_text_free(&bare);
    return emptied;
}

/* Who moved something above the place that `op` gives an entry, or else last changed it. */
static const ll__logged *blame_operation(const ll__planner *planner, const cJSON *op) {
    const char *id = ll_json_text(op, "id");
    char *printed = cJSON_PrintUnformatted(ll_json_member(op, "object"));
    const ll__logged *culprit = NULL;
    ll_text parent = {0};
    spell_parent(id, printed ? printed : ll_json_text(op, "text"), &parent);
    cJSON_free(printed);
    const ll_object *above = parent.size ? ll_scene_find_entry(planner->scene, parent.data) : NULL;
    for (char name[LL_GUID_BYTES_MAX]; above && !culprit; above = ll_object_parent(above))
        culprit = blame(planner, ll_object_entry_id(above, name), "/parent");
    ll_text_free(&parent);
    return culprit ? culprit : blame(planner, id, "");
}

bool ll_history_explain(const ll_history *history, const char *author, ll_edit_origin origin,
                        const cJSON *op, ll_error *error) {
    ll_error cause = *error;
    ll__planner planner;
    if (!ll__planner_begin(&planner, history, author, origin, error)) return false;
    if (!ll_json_text(op, "id")) {
        name_culprit(&planner, NULL);
        return ll_error_append(error, " has since made it impossible to restore the types: %s",
                               cause.message);
    }
    name_culprit(&planner, blame_operation(&planner, op));
    return ll_error_append(error, " has since made it impossible to restore \"%s\": %s",
                           ll_json_text(op, "id"), cause.message);
}
