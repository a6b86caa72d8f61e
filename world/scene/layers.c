/* Where in a record a change is written. A plain object's goes where its path says. An instance
 * keeps its name, switches and whole fields in its own keys; its single axes, and everything about
 * its members, go to `overrides`. No override ever lies within another that we wrote. */
#include <string.h>

#include "world/base/error.h"
#include "world/scene/ops.h"

static void remove_item(cJSON *holder, cJSON *item) {
    if (item) cJSON_Delete(cJSON_DetachItemViaPointer(holder, item));
}

static void drop_if_empty(cJSON *holder, cJSON *item) {
    if (item && cJSON_IsObject(item) && !item->child) remove_item(holder, item);
}

void ll__layer_tidy(cJSON *record) {
    cJSON *overrides = ll_json_member(record, "overrides");
    for (cJSON *member = overrides ? overrides->child : NULL, *next = NULL; member; member = next) {
        next = member->next;
        drop_if_empty(overrides, member);
    }
    drop_if_empty(record, overrides);
    cJSON *components = ll_json_member(record, "components");
    drop_if_empty(components, ll_json_member(components, "Transform"));
    drop_if_empty(record, components);
}

static cJSON *overrides_of(const ll_scene *scene, const ll_object *object, cJSON *record) {
    ll__id key;
    return ll__json_object_at(ll__json_object_at(record, "overrides"),
                              ll__override_key(scene, object, &key));
}

static void drop_within(cJSON *overrides, const char *path) {
    for (cJSON *each = overrides->child, *next = NULL; each; each = next) {
        next = each->next;
        if (ll_pointer_within(each->string, path)) remove_item(overrides, each);
    }
}

/* The narrowest thing written for this object that holds the target, and how many steps reach it.
 */
static cJSON *find_enclosing(const ll_object *object, const cJSON *record, const cJSON *overrides,
                             const ll__target *target, uint32_t *depth) {
    cJSON *found = NULL;
    for (cJSON *each = overrides->child; each; each = each->next)
        if (ll_pointer_within(target->text, each->string) &&
            (!found || strlen(each->string) > strlen(found->string)))
            found = each;
    if (found) {
        *depth = 0;
        for (const char *at = found->string; *at; at++)
            *depth += *at == '/';
        return found;
    }
    if (ll__instance_of(object) || target->pointer.count <= LL__FIELD_STEPS) return NULL;
    *depth = LL__FIELD_STEPS;
    const cJSON *component =
        ll_json_member(ll_json_member(record, "components"), target->pointer.steps[1]);
    return ll_json_member(component, target->pointer.steps[2]);
}

/* Spells the first `count` steps of a target. */
static void spell_steps(const ll__target *target, uint32_t count, ll_text *path) {
    for (uint32_t i = 0; i < count; i++)
        ll_pointer_add_key(path, target->pointer.steps[i]);
}

/* Writes a value that is known to fit. */
static bool write_layer(const ll_scene *scene, const ll_object *object, cJSON *record,
                        const ll__target *target, cJSON *value, ll_error *error) {
    cJSON *overrides = overrides_of(scene, object, record);
    drop_within(overrides, target->text);
    uint32_t depth = 0;
    cJSON *enclosing = find_enclosing(object, record, overrides, target, &depth);
    if (enclosing) return ll__target_set(enclosing, depth, target, value, error);
    if (ll__instance_of(object) || target->pointer.count > LL__FIELD_STEPS)
        return ll_json_put(overrides, target->text, value) != NULL;

    if (target->pointer.count == LL__FIELD_STEPS)
        ll__json_object_at(ll__json_object_at(record, "components"), target->pointer.steps[1]);
    return ll__target_set(record, 0, target, value, error);
}

/* Adding or removing an item shifts the others, so the instance takes over the whole list. */
static bool write_whole_list(const ll_scene *scene, const ll_object *object, cJSON *record,
                             const ll__target *item, const cJSON *resolved, ll_error *error) {
    ll_text path = {0};
    ll__target list;
    spell_steps(item, item->pointer.count - 1, &path);
    bool written =
        ll__target_parse(scene, &list, path.data, error) &&
        write_layer(scene, object, record, &list, ll__target_value(resolved, &list), error);
    ll_text_free(&path);
    return written;
}

static bool is_list_item(const ll__target *target) {
    uint32_t count = target->pointer.count;
    const ll_field *above = count > LL__FIELD_STEPS ? target->fields[count - 2] : NULL;
    return above && above->kind == LL_LIST;
}

bool ll__layer_set(const ll_scene *scene, const ll_object *object, cJSON *record,
                   const ll__target *target, cJSON *value, ll_error *error) {
    if (!ll__source_of(object)) return ll__target_set(record, 0, target, value, error);

    cJSON *resolved = ll__resolve(scene, object, record, NULL);
    cJSON *before = ll__target_value(resolved, target);
    bool written = ll__target_set(resolved, 0, target, cJSON_Duplicate(value, true), error);
    if (written && !before && is_list_item(target)) {
        written = write_whole_list(scene, object, record, target, resolved, error);
    } else if (written) {
        written = write_layer(scene, object, record, target, value, error);
        value = NULL;
    }
    cJSON_Delete(value);
    cJSON_Delete(before);
    cJSON_Delete(resolved);
    return written;
}

static void drop_own(cJSON *record, const cJSON *inherited, const ll__target *target) {
    const char *const *steps = target->pointer.steps;
    cJSON *components = ll_json_member(record, "components");
    cJSON *component = target->pointer.count > 1 ? ll_json_member(components, steps[1]) : NULL;
    if (target->pointer.count == 1) remove_item(record, ll_json_member(record, steps[0]));
    if (target->pointer.count == LL__COMPONENT_STEPS) remove_item(components, component);
    if (target->pointer.count != LL__FIELD_STEPS) return;
    remove_item(component, ll_json_member(component, steps[2]));
    /* An empty component still adds one that the prefab lacks. */
    if (ll_json_member(ll_json_member(inherited, "components"), steps[1]))
        drop_if_empty(components, component);
}

/* Part of a wider override is reverted by splitting that into an override for each of its other
 * parts, so that this one follows later edits to the prefab too. */
static void split_vector(cJSON *overrides, const cJSON *vector, const ll__target *target) {
    const char *reverted = target->pointer.steps[target->pointer.count - 1];
    const cJSON *skipped = ll_json_step(vector, reverted);
    size_t index = 0;
    for (const cJSON *axis = vector->child; axis; axis = axis->next, index++) {
        ll_text path = {0};
        spell_steps(target, target->pointer.count - 1, &path);
        ll_pointer_add_index(&path, index);
        if (axis != skipped && !ll_json_member(overrides, path.data))
            ll_json_put(overrides, path.data, cJSON_Duplicate(axis, true));
        ll_text_free(&path);
    }
}

static bool revert_part(const ll_object *object, cJSON *record, cJSON *overrides,
                        const cJSON *inherited, const ll__target *target, ll_error *error) {
    uint32_t depth = 0;
    cJSON *enclosing = find_enclosing(object, record, overrides, target, &depth);
    if (!enclosing) return true;
    cJSON *value = ll__target_value(inherited, target);
    if (!value) return ll__target_unset(enclosing, depth, target, error);
    if (!cJSON_IsArray(enclosing) || depth + 1 != target->pointer.count || is_list_item(target))
        return ll__target_set(enclosing, depth, target, value, error);

    cJSON_Delete(value);
    split_vector(overrides, enclosing, target);
    bool is_override = ll_json_member(overrides, enclosing->string) == enclosing;
    remove_item(is_override ? overrides
                            : ll_json_member(ll_json_member(record, "components"),
                                             target->pointer.steps[1]),
                enclosing);
    return true;
}

bool ll__layer_revert(const ll_scene *scene, const ll_object *object, cJSON *record,
                      const ll__target *target, ll_error *error) {
    cJSON *inherited = ll__inherited(scene, object);
    cJSON *overrides = overrides_of(scene, object, record);
    drop_within(overrides, target->text);
    if (!ll__instance_of(object)) drop_own(record, inherited, target);
    bool reverted = revert_part(object, record, overrides, inherited, target, error);
    cJSON_Delete(inherited);
    return reverted;
}

bool ll__layer_unset(const ll_scene *scene, const ll_object *object, cJSON *record,
                     const ll__target *target, ll_error *error) {
    if (!ll__source_of(object)) return ll__target_unset(record, 0, target, error);

    cJSON *resolved = ll__resolve(scene, object, record, NULL);
    cJSON *inherited = ll__inherited(scene, object);
    bool done = ll__target_unset(resolved, 0, target, error);
    bool overridden_item = ll_json_member(overrides_of(scene, object, record), target->text);
    if (done && is_list_item(target) && !overridden_item)
        done = write_whole_list(scene, object, record, target, resolved, error);
    else if (done)
        done = ll__layer_revert(scene, object, record, target, error);

    bool removes = target->pointer.count == LL__COMPONENT_STEPS &&
                   strcmp(target->pointer.steps[1], "Transform") != 0;
    if (done && removes && ll__target_get(inherited, target))
        ll_json_put(overrides_of(scene, object, record), target->text, cJSON_CreateNull());
    cJSON_Delete(inherited);
    cJSON_Delete(resolved);
    return done;
}
