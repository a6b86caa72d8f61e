/* The operations `set` and `unset`. A file may hold what the schema does not know, but a request
 * may not add any: there, it is far more likely a typing mistake. */
#include <string.h>

#include "world/base/error.h"
#include "world/scene/ops.h"
#include "world/schema/value.h"

bool ll__check_component(ll_scene *scene, ll_document *document, const char *key,
                         const cJSON *value, ll_error *error) {
    const ll_type *type = ll__key_type(scene, key, error);
    if (!type) return false;
    const cJSON *enabled = ll_json_member(value, "$enabled");
    if (!enabled) return ll__check_value(scene, document, &type->value, value, error);
    if (!cJSON_IsBool(enabled)) {
        ll_json_expected(error, "true or false", enabled);
        return ll_error_in_key(error, "$enabled");
    }
    cJSON *fields = cJSON_Duplicate(value, true);
    cJSON_DeleteItemFromObjectCaseSensitive(fields, "$enabled");
    bool valid = ll__check_value(scene, document, &type->value, fields, error);
    cJSON_Delete(fields);
    return valid;
}

static bool check_switch(const char *key, const cJSON *value, ll_error *error) {
    ll_mode mode;
    if (strcmp(key, "mode") == 0) return ll__read_mode(value, &mode, error);
    if (strcmp(key, "name") == 0)
        return cJSON_IsString(value) || ll_json_expected(error, "a string", value);
    return cJSON_IsBool(value) || ll_json_expected(error, "true or false", value);
}

static bool check_value(ll_scene *scene, ll_document *document, const ll__target *target,
                        const cJSON *value, ll_error *error) {
    const ll_field *field = ll__target_field(target);
    if (!value) return ll_json_expected(error, "a value", value);
    if (target->pointer.count == 1) return check_switch(target->pointer.steps[0], value, error);
    if (!field) return true;
    if (target->pointer.count == LL__COMPONENT_STEPS)
        return ll__check_component(scene, document, target->pointer.steps[1], value, error);
    return ll__check_value(scene, document, field, value, error);
}

/* A path into the unknown is fine only where the object has that already. */
static bool check_known(const ll_scene *scene, const ll_object *object, const cJSON *record,
                        const ll__target *target, ll_error *error) {
    uint32_t depth = 1;
    while (depth < target->pointer.count && target->fields[depth])
        depth++;
    if (depth == target->pointer.count) return true;
    const ll_field *above = target->fields[depth - 1];
    if (above && above->kind == LL_JSON) return true;

    cJSON *resolved = ll__resolve(scene, object, record, NULL);
    const cJSON *node = resolved;
    for (uint32_t i = 0; node && i <= depth; i++)
        node = ll_json_step(node, target->pointer.steps[i]);
    cJSON_Delete(resolved);
    if (node) return true;
    if (above)
        ll_field_require(above, target->pointer.steps[depth], error);
    else
        ll__key_type(scene, target->pointer.steps[depth], error);
    return false;
}

static bool write_back(ll__op *op, ll_object *object, const ll__target *target, cJSON *record,
                       bool differs, ll_error *error) {
    if (target->pointer.count > 1 && strcmp(target->pointer.steps[1], "Transform") == 0)
        ll_map_insert(op->posed, ll_guid_key(object->guid));
    if (ll__source_of(object)) ll__layer_tidy(record);
    return ll__record_revalue(op->scene, ll__holder(object), record, differs, error) ||
           ll_error_at(error, error->code == LL_ERROR_FILE ? "/id" : "/path");
}

/* The operation's value, as the object's file would have it; NULL if it does not fit. */
static cJSON *take_value(const ll__op *op, const ll_object *object, const ll__target *target,
                         ll_error *error) {
    cJSON *value = cJSON_Duplicate(ll_json_member(op->json, "value"), true);
    ll__rewriter rewriter = ll__rewriter_into(op->scene, object->document);
    ll__rewrite_value(&rewriter, ll__target_field(target), value);
    if (check_value(op->scene, object->document, target, value, error)) return value;
    cJSON_Delete(value);
    ll_error_in_key(error, "value");
    return NULL;
}

static bool set_in(ll__op *op, ll_object *object, const ll__target *target, cJSON *record,
                   ll_error *error) {
    if (!check_known(op->scene, object, record, target, error)) return ll_error_at(error, "/path");
    cJSON *value = take_value(op, object, target, error);
    if (!value) return false;
    if (!ll__layer_set(op->scene, object, record, target, value, error))
        return ll_error_at(error, "/path");
    return write_back(op, object, target, record, false, error);
}

/* `view` is the record in an arena, and `old` the node in it that the value stands in for. */
static bool overwrite(ll__op *op, ll_object *object, const ll__target *target, cJSON *view,
                      cJSON *old, ll_error *error) {
    cJSON *value = take_value(op, object, target, error);
    if (!value) return false;
    bool differs = !ll_json_equal(old, value);
    cJSON place = *old;
    *old = *value;
    old->string = place.string;
    old->prev = place.prev;
    old->next = place.next;
    bool written = write_back(op, object, target, view, differs, error);
    cJSON_Delete(value);
    return written;
}

static bool unset_in(ll__op *op, ll_object *object, const ll__target *target, cJSON *record,
                     ll_error *error) {
    if (!check_known(op->scene, object, record, target, error) ||
        !ll__layer_unset(op->scene, object, record, target, error))
        return ll_error_at(error, "/path");
    ll__layer_tidy(record);
    return write_back(op, object, target, record, false, error);
}

typedef bool change_fn(ll__op *op, ll_object *object, const ll__target *target, cJSON *record,
                       ll_error *error);

static bool change_copy(ll__op *op, ll_object *object, const ll__target *target, change_fn *change,
                        ll_error *error) {
    cJSON *record = ll__record_parse(ll__holder(object));
    bool changed = change(op, object, target, record, error);
    cJSON_Delete(record);
    return changed;
}

/* A drag overwrites one value again and again, and for that a view of the record will do. */
bool ll__op_set(ll__op *op, ll_error *error) {
    ll__target target;
    ll_object *object = ll__op_object(op, "id", error);
    if (!object || !ll__op_target(op, &target, error)) return false;
    if (ll__source_of(object) || ll_schema_has_renames(op->scene->schema))
        return change_copy(op, object, &target, set_in, error);
    ll_arena *arena = &op->scene->view_arena;
    cJSON *view = (cJSON *)ll_json_view(ll__record_span(object), LL_JSON_ALL_LITERALS, arena);
    cJSON *old = ll__target_overwritable(view, &target);
    bool changed = old ? overwrite(op, object, &target, view, old, error)
                       : change_copy(op, object, &target, set_in, error);
    ll_arena_reset(arena);
    return changed;
}

bool ll__op_unset(ll__op *op, ll_error *error) {
    ll__target target;
    ll_object *object = ll__op_object(op, "id", error);
    return object && ll__op_target(op, &target, error) &&
           change_copy(op, object, &target, unset_in, error);
}
