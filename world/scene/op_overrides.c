/* The operations `revert` and `apply`: giving up what an instance changes, or making it the
 * prefab's. Without a path they take all of a member's changes, or all of an instance's, except for
 * its name and where it stands, which are its own by nature. */
#include <string.h>

#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/scene/ops.h"

/* An instance or a member, by the key of its overrides. */
typedef struct subject {
    ll_object *instance;
    ll_object *object; /* NULL if the member is removed, or gone from the prefab. */
    const char *key;
} subject;

static cJSON *member_overrides(const cJSON *record, const char *key) {
    return ll_json_member(ll_json_member(record, "overrides"), key);
}

static ll_object *find_member(const ll_scene *scene, const ll_object *instance, const char *key) {
    ll__id id;
    ll_text text = {0};
    ll_text_printf(&text, "%s%s%s", ll_guid_spell(scene->pool, instance->guid, id.text),
                   key[0] ? "/" : "", key);
    ll_object *member = ll__find(scene, ll_guid_parse(text.data));
    ll_text_free(&text);
    return member;
}

/* A member that is not there can still have overrides. */
static bool find_absent(const ll__op *op, subject *found) {
    const char *id = ll_json_text(op->json, "id");
    const char *colon = id ? strrchr(id, ':') : NULL;
    const char *slash = id ? strchr(colon ? colon : id, '/') : NULL;
    ll__id owner;
    if (!slash || (size_t)(slash - id) >= sizeof owner.text) return false;
    ll_copy_text(owner.text, (size_t)(slash - id) + 1, id);
    ll_object *instance = ll__find(op->scene, ll_guid_parse(owner.text));
    if (!instance || !ll__is_instance(instance)) return false;

    cJSON *record = ll__record_parse(instance);
    bool has_overrides = member_overrides(record, slash + 1) != NULL;
    cJSON_Delete(record);
    *found = (subject){instance, NULL, slash + 1};
    return has_overrides;
}

static bool find_subject(ll__op *op, subject *found, ll__id *key, ll_error *error) {
    ll_object *object = ll__op_object(op, "id", error);
    if (!object) return !ll_json_member(op->json, "path") && find_absent(op, found);
    *found = (subject){ll__holder(object), object, ll__override_key(op->scene, object, key)};
    return true;
}

static bool fail_not_in_instance(const ll__op *op, ll_error *error) {
    ll_fail(error, LL_ERROR_INVALID, "\"%s\" is not a prefab instance or a member of one",
            ll_json_text(op->json, "id"));
    return ll_error_at(error, "/id");
}

static bool is_placement(const char *path) {
    return ll_pointer_within(path, "/name") ||
           ll_pointer_within(path, "/components/Transform/position") ||
           ll_pointer_within(path, "/components/Transform/rotation");
}

static void add_path(cJSON *paths, const char *component, const char *field) {
    ll_text path = {0};
    ll_text_add(&path, "/components");
    ll_pointer_add_key(&path, component);
    if (field) ll_pointer_add_key(&path, field);
    if (!is_placement(path.data)) cJSON_AddItemToArray(paths, cJSON_CreateString(path.data));
    ll_text_free(&path);
}

static void list_own_paths(const ll_scene *scene, const ll_object *instance, const cJSON *record,
                           cJSON *paths) {
    if (ll_json_member(record, "active"))
        cJSON_AddItemToArray(paths, cJSON_CreateString("/active"));
    if (ll_json_member(record, "mode")) cJSON_AddItemToArray(paths, cJSON_CreateString("/mode"));
    cJSON *inherited = ll__inherited(scene, instance);
    const cJSON *components = ll_json_member(record, "components");
    for (const cJSON *each = components ? components->child : NULL; each; each = each->next) {
        bool by_field = cJSON_IsObject(each) &&
                        (strcmp(each->string, "Transform") == 0 ||
                         ll_json_member(ll_json_member(inherited, "components"), each->string));
        if (!by_field) add_path(paths, each->string, NULL);
        for (const cJSON *field = by_field ? each->child : NULL; field; field = field->next)
            add_path(paths, each->string, field->string);
    }
    cJSON_Delete(inherited);
}

/* The paths at which the object differs from its source, as an array. */
static cJSON *list_paths(const ll_scene *scene, const subject *who) {
    cJSON *record = ll__record_parse(who->instance);
    cJSON *paths = cJSON_CreateArray();
    if (!who->key[0]) list_own_paths(scene, who->instance, record, paths);
    const cJSON *overrides = member_overrides(record, who->key);
    for (const cJSON *each = overrides ? overrides->child : NULL; each; each = each->next)
        if (who->key[0] || !is_placement(each->string))
            cJSON_AddItemToArray(paths, cJSON_CreateString(each->string));
    cJSON_Delete(record);
    return paths;
}

static cJSON *list_overrides(const ll_scene *scene, const ll_object *object) {
    ll__id key;
    if (!ll__is_instance(object) && !object->overridden) return cJSON_CreateArray();
    return list_paths(scene,
                      &(subject){ll__holder(object), .key = ll__override_key(scene, object, &key)});
}

bool ll_object_is_overridden(const ll_scene *scene, const ll_object *object) {
    cJSON *paths = list_overrides(scene, object);
    bool any = paths->child != NULL;
    cJSON_Delete(paths);
    return any;
}

void ll_object_write_overrides(const ll_scene *scene, const ll_object *object, ll_text *out) {
    cJSON *paths = list_overrides(scene, object);
    ll_write_json(out, paths);
    cJSON_Delete(paths);
}

static bool save_record(ll_scene *scene, ll_object *holder, cJSON *record, bool changed,
                        ll_error *error) {
    ll__layer_tidy(record);
    bool saved = changed && ll__record_replace(scene, holder, record, NULL, error);
    cJSON_Delete(record);
    return saved;
}

static bool revert_path(ll_scene *scene, const subject *who, const char *path, ll_error *error) {
    cJSON *record = ll__record_parse(who->instance);
    cJSON *overrides = member_overrides(record, who->key);
    /* An override that fits nothing, not even the schema, can still be given up. */
    bool had = ll_json_member(overrides, path) != NULL;
    cJSON_DeleteItemFromObjectCaseSensitive(overrides, path);
    ll__target target;
    bool reverted = ll__target_parse(scene, &target, path, error)
                        ? ll__layer_revert(scene, who->object, record, &target, error)
                        : had;
    return save_record(scene, who->instance, record, reverted, error);
}

static bool revert_member(ll_scene *scene, const subject *who, ll_error *error) {
    cJSON *record = ll__record_parse(who->instance);
    cJSON_DeleteItemFromObjectCaseSensitive(ll_json_member(record, "overrides"), who->key);
    return save_record(scene, who->instance, record, true, error);
}

static bool revert_instance(ll_scene *scene, const subject *who, ll_error *error) {
    cJSON *paths = list_paths(scene, who);
    bool reverted = true;
    for (const cJSON *path = paths->child; reverted && path; path = path->next)
        reverted = revert_path(scene, who, path->valuestring, error);
    cJSON_Delete(paths);
    if (!reverted) return false;

    cJSON *record = ll__record_parse(who->instance);
    cJSON *placement = cJSON_Duplicate(member_overrides(record, ""), true);
    cJSON *overrides = ll_json_put(record, "overrides", cJSON_CreateObject());
    if (placement) ll_json_put(overrides, "", placement);
    return save_record(scene, who->instance, record, true, error);
}

bool ll__op_revert(ll__op *op, ll_error *error) {
    ll__id key;
    subject who;
    if (!find_subject(op, &who, &key, error)) return false;
    if (!ll__source_of(who.instance)) return fail_not_in_instance(op, error);
    const cJSON *path = ll_json_member(op->json, "path");
    if (who.object) ll_map_insert(op->posed, ll_guid_key(who.object->guid));
    if (path)
        return (cJSON_IsString(path)
                    ? revert_path(op->scene, &who, path->valuestring, error)
                    : ll_json_expected(error, "a JSON Pointer in a string", path)) ||
               ll_error_at(error, "/path");
    return (who.key[0] ? revert_member : revert_instance)(op->scene, &who, error) ||
           ll_error_at(error, "/id");
}

typedef struct inward {
    const ll_object *instance;
    ll__id outsider; /* The first reference that the prefab cannot hold. */
} inward;

static void rename_inward(const ll__rewriter *rewriter, const char *id, ll_text *out) {
    inward *work = (inward *)rewriter->context;
    if (ll__id_within_prefab(rewriter->scene, work->instance, id, out)) return;
    ll_text_add(out, id);
    ll_copy_text(work->outsider.text, sizeof work->outsider.text, id);
}

/* Gives what the prefab must hold for the instance's value; NULL for a component that it removes.
 */
static bool value_for_prefab(const ll_scene *scene, const subject *who, const ll__target *target,
                             cJSON **value, ll_error *error) {
    cJSON *resolved = ll__resolve(scene, who->object, NULL, NULL);
    *value = ll__target_value(resolved, target);
    cJSON_Delete(resolved);
    if (!*value && target->pointer.count != LL__COMPONENT_STEPS)
        return ll_fail(error, LL_ERROR_INVALID, "the object has no value at %s", target->text);

    inward work = {.instance = who->instance};
    ll__rewriter rewriter = {scene, &work, rename_inward,
                             .from_folder = who->instance->document->folder.text,
                             .to_folder = ll__source_of(who->instance)->document->folder.text};
    ll__rewrite_value(&rewriter, ll__target_field(target), *value);
    if (!work.outsider.text[0]) return true;
    cJSON_Delete(*value);
    return ll_fail(
        error, LL_ERROR_INVALID,
        "%s refers to \"%s\", which is outside the instance, so the prefab cannot hold it",
        target->text, work.outsider.text);
}

/* With `if_it_fits`, an override that the prefab cannot take is left as it is. */
static bool apply_path(ll_scene *scene, const subject *who, const char *path, bool if_it_fits,
                       ll_error *error) {
    ll__target target;
    cJSON *value = NULL;
    if (!ll__target_parse(scene, &target, path, error) ||
        !value_for_prefab(scene, who, &target, &value, error))
        return if_it_fits;

    ll_object *source = ll__source_of(who->object);
    cJSON *record = ll__record_parse(ll__holder(source));
    bool fits = value ? ll__layer_set(scene, source, record, &target, value, error)
                      : ll__layer_unset(scene, source, record, &target, error);
    if (!save_record(scene, ll__holder(source), record, fits, error)) return !fits && if_it_fits;
    return revert_path(scene, who, path, error);
}

static bool apply_member(ll_scene *scene, const subject *who, ll_error *error) {
    if (!who->object) {
        cJSON *record = ll__record_parse(who->instance);
        bool removes = cJSON_IsNull(member_overrides(record, who->key));
        cJSON_Delete(record);
        ll_object *source = ll__override_source(scene, who->instance, who->key);
        return !removes || !source ||
               (ll__delete(scene, source, error) && revert_member(scene, who, error));
    }
    cJSON *paths = list_paths(scene, who);
    bool applied = true;
    for (const cJSON *path = paths->child; applied && path; path = path->next)
        applied = apply_path(scene, who, path->valuestring, true, error);
    cJSON_Delete(paths);
    return applied;
}

static bool apply_instance(ll_scene *scene, const subject *who, ll_error *error) {
    bool applied = apply_member(scene, who, error);
    cJSON *record = ll__record_parse(who->instance);
    const cJSON *overrides = ll_json_member(record, "overrides");
    for (const cJSON *each = overrides ? overrides->child : NULL; applied && each;
         each = each->next) {
        subject member = {who->instance, find_member(scene, who->instance, each->string),
                          each->string};
        if (member.key[0]) applied = apply_member(scene, &member, error);
    }
    cJSON_Delete(record);
    return applied;
}

bool ll__op_apply(ll__op *op, ll_error *error) {
    ll__id key;
    subject who;
    if (!find_subject(op, &who, &key, error)) return false;
    ll_scene *scene = op->scene;
    if (who.object && !ll__source_of(who.object)) {
        if (!ll__source_of(who.object->parent) || ll_json_member(op->json, "path"))
            return fail_not_in_instance(op, error);
        return ll__apply_added_child(scene, who.object, error) || ll_error_at(error, "/id");
    }
    if (!who.object || !ll_json_member(op->json, "path"))
        return (who.key[0] ? apply_member : apply_instance)(scene, &who, error) ||
               ll_error_at(error, "/id");
    ll__target target;
    return ll__op_target(op, &target, error) &&
           (apply_path(scene, &who, target.text, false, error) || ll_error_at(error, "/path"));
}
