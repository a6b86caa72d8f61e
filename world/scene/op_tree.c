/* The operations `create`, `delete` and `move`. */
#include <string.h>

#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/scene/ops.h"

/* Where the file must hold a child of `parent` for it to come before `before`, or last. */
static bool find_position(ll__op *op, const ll_object *parent, ll_object *moving,
                          ll__position *position, ll_error *error) {
    ll_object *before = NULL;
    if (!ll__op_optional_object(op, "before", &before, error)) return false;
    if (before && (before->parent != parent || ll__instance_of(before))) {
        ll_fail(error, LL_ERROR_INVALID,
                before->parent != parent
                    ? "\"%s\" is not a child of that parent"
                    : "added children follow a prefab's members, such as \"%s\"",
                ll_json_text(op->json, "before"));
        return ll_error_at(error, "/before");
    }
    ll_object *last = parent->last_child;
    if (before)
        *position = (ll__position){before->record.previous, before};
    else if (!moving)
        *position = (ll__position){parent->document->last, NULL};
    else if (last && !ll__instance_of(last) && last->record.order > moving->record.order)
        *position = (ll__position){last, NULL};
    else
        *position = (ll__position){moving, NULL};
    return true;
}

static bool choose_id(ll__op *op, const ll_document *document, cJSON *record, ll_error *error) {
    const cJSON *given = ll_json_member(op->json, "id");
    if (!given || cJSON_IsNull(given)) {
        ll__id id;
        ll__new_id(op->scene, document, &id);
        ll__op_choose(op, "id", cJSON_CreateString(id.text));
        return cJSON_AddStringToObject(record, "id", id.text) != NULL;
    }
    const cJSON *id =
        cJSON_IsString(given)
            ? cJSON_AddStringToObject(record, "id", ll__shorten_id(document, given->valuestring))
            : given;
    return ll__check_id(id, error) || ll_error_at(error, "/id");
}

static bool check_components(ll_scene *scene, ll_document *document, const cJSON *record,
                             ll_error *error) {
    /* The prefab may be what declares a component's type. */
    const char *prefab = ll_json_text(record, "prefab");
    if (prefab && !(ll__prefab_open_within(scene, document, prefab, error) &&
                    ll__finish_loading(scene, error)))
        return ll_error_at(error, "/prefab");

    const cJSON *components = ll_json_member(record, "components");
    if (!cJSON_IsObject(components)) return true; /* Reading the record says what is wrong. */
    for (const cJSON *each = components->child; each; each = each->next) {
        if ((prefab && cJSON_IsNull(each)) ||
            ll__check_component(scene, document, each->string, each, error))
            continue;
        ll_error_in_key(error, each->string);
        return ll_error_in_key(error, "components");
    }
    return true;
}

static ll_object *create_from(ll__op *op, ll_object *parent, cJSON *record, ll_error *error) {
    static const char *const KEYS[] = {"name", "parent", "active", "mode", "prefab", "components"};
    ll_document *document = parent->document;
    ll__position position;
    if (!choose_id(op, document, record, error) ||
        !find_position(op, parent, NULL, &position, error))
        return NULL;
    for (size_t i = 0; i < LL_COUNT(KEYS); i++) {
        const cJSON *value = ll_json_member(op->json, KEYS[i]);
        if (value && !cJSON_IsNull(value))
            ll_json_put(record, KEYS[i], cJSON_Duplicate(value, true));
    }
    if (parent == &document->top) cJSON_DeleteItemFromObjectCaseSensitive(record, "parent");
    ll__rewriter rewriter = ll__rewriter_into(op->scene, document);
    ll__rewrite_object(&rewriter, record);
    if (!check_components(op->scene, document, record, error)) return NULL;
    return ll__record_insert(op->scene, document, record, position, error);
}

bool ll__op_create(ll__op *op, ll_error *error) {
    ll_object *parent = NULL;
    ll_document *file = NULL;
    if (!ll__op_destination(op, NULL, &parent, &file, error)) return false;
    cJSON *record = cJSON_CreateObject();
    const ll_object *object = create_from(op, parent ? parent : &file->top, record, error);
    cJSON_Delete(record);
    if (object) ll__op_created(op, object);
    return object != NULL;
}

/* The last first, so that taking it back only ever appends. */
bool ll__delete_below(ll_scene *scene, ll_object *root, ll_error *error) {
    LL_VEC(ll_object *) records = {0};
    for (const ll_object *each = root->first_child; each; each = ll_object_walk(each, root))
        if (!ll__instance_of(each)) ll_vec_push(&records, (ll_object *)each);
    bool deleted = true;
    while (deleted && records.count > 0)
        deleted = ll__record_remove(scene, records.items[--records.count], error);
    ll_vec_free(&records);
    return deleted;
}

static bool remove_member(ll_scene *scene, ll_object *member, ll_error *error) {
    ll__id key;
    cJSON *record = ll__record_parse(ll__instance_of(member));
    cJSON *overrides = ll__json_object_at(record, "overrides");
    for (const ll_object *each = member->first_child; each; each = ll_object_walk(each, member))
        cJSON_DeleteItemFromObjectCaseSensitive(overrides, ll__override_key(scene, each, &key));
    ll_json_put(overrides, ll__override_key(scene, member, &key), cJSON_CreateNull());
    bool removed = ll__record_replace(scene, ll__instance_of(member), record, NULL, error);
    cJSON_Delete(record);
    return removed;
}

bool ll__delete(ll_scene *scene, ll_object *object, ll_error *error) {
    return ll__delete_below(scene, object, error) &&
           (ll__instance_of(object) ? remove_member(scene, object, error)
                                    : ll__record_remove(scene, object, error));
}

bool ll__op_delete(ll__op *op, ll_error *error) {
    ll_object *object = ll__op_object(op, "id", error);
    if (!object || (!ll__instance_of(object) && !ll__op_check_free(object, "deleted", error)))
        return false;
    return ll__delete(op->scene, object, error) || ll_error_at(error, "/id");
}

static bool check_new_parent(const ll__op *op, const ll_object *object, const ll_object *parent,
                             ll_error *error) {
    bool may_go = parent->document == object->document ||
                  !(parent->document->is_prefab || object->document->is_prefab);
    const ll_object *above = parent;
    while (above && above != object)
        above = above->parent;
    if (above)
        ll_fail(error, LL_ERROR_INVALID, "that would be a cycle: \"%s\" is %s \"%s\"",
                ll_json_text(op->json, "parent"), parent == object ? "the same as" : "inside",
                ll_json_text(op->json, "id"));
    else if (!may_go)
        ll_fail(error, LL_ERROR_INVALID, "an object's parent must be in the same file");
    else
        return true;
    return ll_error_at(error, "/parent");
}

static bool write_floats(const ll__op *op, const ll_object *object, cJSON *record, const char *path,
                         const float *floats, uint32_t count, ll_error *error) {
    cJSON *array = cJSON_CreateArray();
    for (uint32_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateNumber(ll_f32_widen(floats[i])));
    ll__target target;
    ll__target_parse(op->scene, &target, path, error);
    return ll__layer_set(op->scene, object, record, &target, array, error);
}

static bool differ(const float *a, const float *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (a[i] != b[i]) return true;
    return false;
}

/* Writes the parts that differ, and a rotation in the form that its author chose. */
static bool write_pose(const ll__op *op, const ll_object *object, cJSON *record,
                       const ll_pose *pose, ll_error *error) {
    const ll_transform *authored = ll_object_transform(object);
    ll_pose old = ll_transform_pose(authored);
    ll_vec3 euler = ll_quat_to_euler(pose->rotation);
    const float position[] = {pose->position.x, pose->position.y, pose->position.z};
    const float scale[] = {pose->scale.x, pose->scale.y, pose->scale.z};
    const float quat[] = {pose->rotation.x, pose->rotation.y, pose->rotation.z, pose->rotation.w};
    const float angles[] = {euler.x, euler.y, euler.z};
    uint32_t parts = authored->rotation.count == 4 ? 4 : 3;

    return (!differ(position, (float[]){old.position.x, old.position.y, old.position.z}, 3) ||
            write_floats(op, object, record, "/components/Transform/position", position, 3,
                         error)) &&
           (!differ(quat, (float[]){old.rotation.x, old.rotation.y, old.rotation.z, old.rotation.w},
                    4) ||
            write_floats(op, object, record, "/components/Transform/rotation",
                         parts == 4 ? quat : angles, parts, error)) &&
           (!differ(scale, (float[]){old.scale.x, old.scale.y, old.scale.z}, 3) ||
            write_floats(op, object, record, "/components/Transform/scale", scale, 3, error));
}

static bool keep_world_pose(const ll__op *op, const ll_object *object, const ll_object *parent,
                            cJSON *record, ll_error *error) {
    ll_mat4 old_parent = ll_object_world_matrix(ll_object_parent(object));
    ll_mat4 new_parent = ll_object_world_matrix(parent);
    ll_pose pose = ll_transform_pose(ll_object_transform(object));
    if (!ll_pose_reparent(&pose, &old_parent, &new_parent)) {
        ll_error warning;
        ll_fail(&warning, LL_ERROR_INVALID,
                "the world pose is kept only roughly: under the new parent it would need shear, or "
                "that parent's scale is zero");
        ll_error_at(&warning, "/components/Transform");
        ll_diagnostics_add(op->report->warnings, LL_WARNING, ll_json_text(op->json, "id"),
                           &warning);
    }
    ll_vec_push(&op->scene->changes.carried, object->guid);
    return write_pose(op, object, record, &pose, error);
}

static bool reparent(ll__op *op, ll_object *object, const ll_object *parent, cJSON *record,
                     ll_error *error) {
    ll__id id;
    if (parent)
        ll_json_put(record, "parent", cJSON_CreateString(ll__local_id(op->scene, parent, &id)));
    else
        cJSON_DeleteItemFromObjectCaseSensitive(record, "parent");
    if (parent == ll_object_parent(object)) return true;
    if (cJSON_IsFalse(ll_json_member(op->json, "keepWorld")))
        return ll_map_insert(op->posed, ll_guid_key(object->guid)) != NULL;
    bool kept = keep_world_pose(op, object, parent, record, error);
    if (ll__source_of(object)) ll__layer_tidy(record);
    return kept;
}

bool ll__op_move(ll__op *op, ll_error *error) {
    ll_object *object = ll__op_object(op, "id", error);
    if (!object || !ll__op_check_free(object, "moved", error)) return false;
    const cJSON *keep_world = ll_json_member(op->json, "keepWorld");
    if (keep_world && !cJSON_IsBool(keep_world))
        return ll_json_expected(error, "true or false", keep_world) ||
               ll_error_at(error, "/keepWorld");
    if (!ll_json_member(op->json, "parent"))
        return ll_json_expected(error, "an id, or null for no parent", NULL) ||
               ll_error_at(error, "/parent");

    ll_object *parent = NULL;
    ll__position position = {0};
    ll_document *file = NULL;
    if (!ll__op_destination(op, object, &parent, &file, error)) return false;
    const ll_object *holder = parent ? parent : &file->top;
    bool stays = file == object->document;
    if (!check_new_parent(op, object, holder, error) ||
        !find_position(op, holder, stays ? object : NULL, &position, error))
        return false;

    cJSON *record = ll__record_parse(object);
    bool moved = reparent(op, object, parent, record, error) &&
                 (stays ? ll__record_replace(op->scene, object, record, &position, error)
                        : ll__move_to_file(op->scene, object, record, file, position, error));
    cJSON_Delete(record);
    return moved || ll_error_at(error, "/parent");
}
