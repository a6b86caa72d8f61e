/* An object's JSON with its layers merged: the prefab's values, then an instance's own components
 * field by field, then overrides from the widest to the narrowest. */
#include <string.h>

#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/scene/object_json.h"
#include "world/schema/value_json.h"

static void remove_member(cJSON *object, const char *key) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
}

static void rename_through_instance(const ll__rewriter *rewriter, const char *id, ll_text *out) {
    ll__id_through_instance(rewriter->scene, rewriter->context, id, out);
}

cJSON *ll__inherited(const ll_scene *scene, const ll_object *object) {
    const ll_object *source = ll__source_of(object);
    cJSON *resolved = ll__resolve(scene, source, NULL, NULL);
    cJSON *inherited = cJSON_CreateObject();
    /* An instance's name defaults to its own id. */
    if (ll__instance_of(object))
        cJSON_AddStringToObject(inherited, "name", ll_string_text(source->name));
    static const char *const KEYS[] = {"active", "mode", "components"};
    for (size_t i = 0; i < LL_COUNT(KEYS); i++) {
        cJSON *value = cJSON_DetachItemFromObjectCaseSensitive(resolved, KEYS[i]);
        if (value) ll_json_put(inherited, KEYS[i], value);
    }
    cJSON_Delete(resolved);

    ll__rewriter rewriter = {scene, ll__holder(object), rename_through_instance,
                             .from_folder = source->document->folder.text,
                             .to_folder = object->document->folder.text};
    ll__rewrite_object(&rewriter, inherited);
    return inherited;
}

static void merge_components(cJSON *components, const cJSON *own) {
    for (const cJSON *component = own->child; component; component = component->next) {
        cJSON *inherited = ll_json_member(components, component->string);
        if (cJSON_IsNull(component))
            remove_member(components, component->string);
        else if (!cJSON_IsObject(component) || !cJSON_IsObject(inherited))
            ll_json_put(components, component->string, cJSON_Duplicate(component, true));
        else
            for (const cJSON *field = component->child; field; field = field->next)
                ll_json_put(inherited, field->string, cJSON_Duplicate(field, true));
    }
}

static void merge_record(cJSON *resolved, const cJSON *record) {
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, record) {
        if (strcmp(member->string, "components") == 0 && cJSON_IsObject(member))
            merge_components(ll__json_object_at(resolved, "components"), member);
        else if (strcmp(member->string, "overrides") != 0)
            ll_json_put(resolved, member->string, cJSON_Duplicate(member, true));
    }
}

static bool apply_override(const ll_scene *scene, cJSON *resolved, const cJSON *value,
                           ll_error *error) {
    ll__target target;
    if (!ll__target_parse(scene, &target, value->string, error)) return false;
    if (cJSON_IsNull(value) && target.pointer.count == LL__COMPONENT_STEPS)
        return ll__target_unset(resolved, 0, &target, error);
    if (target.pointer.count > LL__COMPONENT_STEPS && target.fields[1] &&
        strcmp(target.pointer.steps[1], "Transform") != 0 &&
        !ll_json_member(ll_json_member(resolved, "components"), target.pointer.steps[1]))
        return ll_fail(error, LL_ERROR_INVALID, "the prefab has no %s there any more",
                       target.pointer.steps[1]);
    return ll__target_set(resolved, 0, &target, cJSON_Duplicate(value, true), error);
}

static uint32_t step_count(const char *path) {
    uint32_t count = 0;
    for (; *path; path++)
        count += *path == '/';
    return count;
}

static void apply_overrides(const ll_scene *scene, cJSON *resolved, const cJSON *overrides,
                            const ll__warnings *warnings) {
    uint32_t left = (uint32_t)cJSON_GetArraySize(overrides);
    for (uint32_t steps = 0; left > 0; steps++) {
        for (const cJSON *value = overrides->child; value; value = value->next) {
            ll_error warning;
            if (step_count(value->string) != steps) continue;
            left--;
            if (apply_override(scene, resolved, value, &warning) || !warnings) continue;
            ll_error_prepend(&warning, "this override is kept, but not applied: ");
            ll_error_at(&warning, value->string);
            warnings->report(warnings->context, &warning);
        }
    }
}

cJSON *ll__resolve(const ll_scene *scene, const ll_object *object, const cJSON *record,
                   const ll__warnings *warnings) {
    if (!ll__source_of(object))
        return record ? cJSON_Duplicate(record, true) : ll__record_parse(object);
    cJSON *resolved = ll__inherited(scene, object);
    if (ll__instance_of(object) && !object->overridden) return resolved;

    cJSON *parsed = record ? NULL : ll__record_parse(ll__holder(object));
    if (parsed) record = parsed;
    if (!ll__instance_of(object)) merge_record(resolved, record);
    ll__id key;
    const cJSON *overrides =
        ll_json_member(ll_json_member(record, "overrides"), ll__override_key(scene, object, &key));
    if (cJSON_IsObject(overrides)) apply_overrides(scene, resolved, overrides, warnings);
    cJSON_Delete(parsed);
    return resolved;
}

static bool check_member_overrides(const cJSON *overrides, ll_error *error) {
    if (cJSON_IsNull(overrides))
        return overrides->string[0] ||
               ll_fail(error, LL_ERROR_INVALID, "an instance cannot remove its own root");
    if (!cJSON_IsObject(overrides))
        return ll_json_expected(error, "an object of paths and values, or null", overrides);
    for (const cJSON *value = overrides->child; value; value = value->next) {
        ll_pointer pointer;
        if (!ll_pointer_parse(&pointer, value->string, error))
            return ll_error_in_key(error, value->string);
    }
    return true;
}

bool ll__check_overrides(const cJSON *overrides, ll_error *error) {
    if (!cJSON_IsObject(overrides))
        return ll_json_expected(error, "an object with a key for each member", overrides);
    for (const cJSON *member = overrides->child; member; member = member->next)
        if (!check_member_overrides(member, error)) return ll_error_in_key(error, member->string);
    return true;
}
