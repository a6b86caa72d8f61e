/* Reading and writing at a JSON Pointer inside an object, where what is left out has a default. */
#include <string.h>

#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/scene/object_json.h"
#include "world/schema/value_json.h"

static const bool TRUE = true;
static const float ZERO = 0;
static const ll_field ENABLED = {.kind = LL_BOOL, .size = sizeof TRUE, .initial = &TRUE};
static const ll_field EULER_ANGLE = {.kind = LL_F32, .size = sizeof ZERO, .initial = &ZERO};

static const ll_field *field_below(const ll_field *field, const char *step, uint32_t depth) {
    if (depth == LL__COMPONENT_STEPS && strcmp(step, "$enabled") == 0) return &ENABLED;
    if (field->kind == LL_STRUCT) return ll_field_find(field, step);
    return field->kind == LL_ROTATION ? &EULER_ANGLE : field->item;
}

static bool check_first_step(const ll_pointer *pointer, ll_error *error) {
    static const char *const STEPS[] = {"name", "active", "mode", "components"};
    const char *step = pointer->count > 0 ? pointer->steps[0] : "";
    for (size_t i = 0; i < LL_COUNT(STEPS); i++) {
        bool below_components = i == LL_COUNT(STEPS) - 1;
        if (below_components == (pointer->count > 1) && strcmp(step, STEPS[i]) == 0) return true;
    }
    if (strcmp(step, "parent") == 0)
        return ll_fail(error, LL_ERROR_INVALID, "a parent is changed by the operation \"move\"");
    if (strcmp(step, "id") == 0) return ll_fail(error, LL_ERROR_INVALID, "an id never changes");
    ll_suggestion suggestion = {.given = step};
    for (size_t i = 0; i < LL_COUNT(STEPS); i++)
        if (strcmp(step, STEPS[i]) != 0) ll_suggestion_offer(&suggestion, STEPS[i]);
    ll_fail(error, LL_ERROR_INVALID, "expected /name, /active, /mode or /components/TYPE");
    return ll_error_suggest(error, &suggestion);
}

bool ll__target_parse(const ll_scene *scene, ll__target *target, const char *path,
                      ll_error *error) {
    const ll_pointer *pointer = &target->pointer;
    if (!ll_pointer_parse(&target->pointer, path, error) || !check_first_step(pointer, error))
        return false;
    target->text = path;
    target->fields[0] = NULL;
    if (pointer->count == 1) return true;

    const ll_type *type = ll__key_type(scene, pointer->steps[1], NULL);
    target->fields[1] = type ? &type->value : NULL;
    for (uint32_t depth = LL__COMPONENT_STEPS; depth < pointer->count; depth++) {
        const ll_field *above = target->fields[depth - 1];
        target->fields[depth] = above ? field_below(above, pointer->steps[depth], depth) : NULL;
        if (above && !target->fields[depth] && above->kind != LL_STRUCT && above->kind != LL_JSON)
            return ll_fail(error, LL_ERROR_INVALID, "\"%s\" is set whole; it has no part \"%s\"",
                           pointer->steps[depth - 1], pointer->steps[depth]);
    }
    return true;
}

const ll_field *ll__target_field(const ll__target *target) {
    return target->fields[target->pointer.count - 1];
}

cJSON *ll__target_get(const cJSON *object, const ll__target *target) {
    cJSON *node = (cJSON *)object;
    for (uint32_t depth = 0; node && depth < target->pointer.count; depth++)
        node = ll_json_step(node, target->pointer.steps[depth]);
    return node;
}

cJSON *ll__json_object_at(cJSON *object, const char *key) {
    cJSON *member = ll_json_member(object, key);
    return cJSON_IsObject(member) ? member : ll_json_put(object, key, cJSON_CreateObject());
}

cJSON *ll__value_json(const ll_field *field, const void *value) {
    ll_text text = {0};
    ll_value_write(&(ll_value_writer){0}, field, value, &text);
    cJSON *json = ll_json_parse_valid((ll_span){text.data, text.size}, LL_JSON_LONG_LITERALS);
    ll_text_free(&text);
    return json;
}

/* What stands for the step at `depth` when nothing is written there; NULL if nothing does. */
static cJSON *implied(const ll__target *target, uint32_t depth) {
    const char *step = target->pointer.steps[depth];
    const ll_field *field = target->fields[depth];
    if (depth == 0) return strcmp(step, "components") == 0 ? cJSON_CreateObject() : NULL;
    if (depth == 1) return strcmp(step, "Transform") == 0 ? cJSON_CreateObject() : NULL;
    if (field == &ENABLED) return cJSON_CreateTrue();
    const ll_field *above = target->fields[depth - 1];
    if (!field || above->kind != LL_STRUCT) return NULL;
    return ll__value_json(field, (const char *)above->initial + field->offset);
}

static bool fail_step(const cJSON *node, const ll__target *target, uint32_t depth,
                      ll_error *error) {
    const char *step = target->pointer.steps[depth];
    if (cJSON_IsArray(node))
        return ll_fail(error, LL_ERROR_INVALID, "expected an index below %d, got \"%s\"",
                       cJSON_GetArraySize(node), step);
    if (depth == 1)
        return ll_fail(error, LL_ERROR_INVALID,
                       "the object has no %s; set /components/%s to add one", step, step);
    return ll_fail(error, LL_ERROR_INVALID, "there is no \"%s\" in \"%s\"", step,
                   depth > 0 ? target->pointer.steps[depth - 1] : "the object");
}

/* A value from before its type was changed runs as the default, so a part is set in that. */
static cJSON *replace_misfit(cJSON *holder, cJSON *value, const ll__target *target,
                             uint32_t depth) {
    const ll_field *field = target->fields[depth];
    const char *part = target->pointer.steps[depth + 1];
    if (!field || field->kind == LL_JSON || depth < LL__COMPONENT_STEPS ||
        ll_json_step(value, part))
        return value;
    cJSON *usual = implied(target, depth);
    bool is_misfit = cJSON_IsArray(value) ? field->kind != LL_LIST
                                          : !cJSON_IsObject(value) || field->kind != LL_STRUCT;
    if (is_misfit && ll_json_step(usual, part))
        return ll_json_put(holder, target->pointer.steps[depth], usual);
    cJSON_Delete(usual);
    return value;
}

/* Returns what holds the target's last step. */
static cJSON *descend(cJSON *node, uint32_t depth, const ll__target *target, ll_error *error) {
    for (; depth + 1 < target->pointer.count; depth++) {
        const char *step = target->pointer.steps[depth];
        cJSON *next = ll_json_step(node, step);
        if (next && cJSON_IsObject(node)) next = replace_misfit(node, next, target, depth);
        if (!next && cJSON_IsObject(node) && (next = implied(target, depth)))
            ll_json_put(node, step, next);
        if (!next) {
            fail_step(node, target, depth, error);
            return NULL;
        }
        node = next;
    }
    if (target->fields[depth] == &EULER_ANGLE && cJSON_GetArraySize(node) == 4) {
        ll_fail(error, LL_ERROR_INVALID, "this rotation is a quaternion, which is set whole");
        return NULL;
    }
    return node;
}

static bool in_list(const ll__target *target) {
    const ll_field *above =
        target->pointer.count > 1 ? target->fields[target->pointer.count - 2] : NULL;
    return !above || above->kind == LL_LIST || above->kind == LL_JSON;
}

static bool put_last(cJSON *holder, const ll__target *target, cJSON *value, ll_error *error) {
    uint32_t depth = target->pointer.count - 1;
    const char *step = target->pointer.steps[depth];
    if (cJSON_IsObject(holder)) return ll_json_put(holder, step, value) != NULL;
    if (!cJSON_IsArray(holder)) return fail_step(holder, target, depth, error);

    cJSON *item = ll_json_step(holder, step);
    uint32_t index = 0;
    bool at_end = strcmp(step, "-") == 0 ||
                  (ll_pointer_index(step, &index) && (int)index == cJSON_GetArraySize(holder));
    if (item)
        cJSON_ReplaceItemViaPointer(holder, item, value);
    else if (at_end && in_list(target))
        cJSON_AddItemToArray(holder, value);
    else
        return fail_step(holder, target, depth, error);
    return true;
}

cJSON *ll__target_overwritable(const cJSON *object, const ll__target *target) {
    const ll_field *field = ll__target_field(target);
    return field && field != &EULER_ANGLE ? ll__target_get(object, target) : NULL;
}

bool ll__target_set(cJSON *node, uint32_t depth, const ll__target *target, cJSON *value,
                    ll_error *error) {
    cJSON *holder = descend(node, depth, target, error);
    if (holder && put_last(holder, target, value, error)) return true;
    cJSON_Delete(value);
    return false;
}

/* An axis cannot be left out, so it goes back to the default vector's; if the whole vector is then
 * the default, that is left out. */
static void reset_axis(cJSON *node, uint32_t depth, cJSON *vector, cJSON *axis,
                       const ll__target *target) {
    uint32_t last = target->pointer.count - 1;
    const ll_field *field = target->fields[last - 1];
    cJSON *usual = implied(target, last - 1);
    if (!usual) usual = ll__value_json(field, field->initial);
    const cJSON *usual_axis = ll_json_step(usual, target->pointer.steps[last]);
    cJSON_ReplaceItemViaPointer(vector, axis,
                                cJSON_CreateNumber(usual_axis ? usual_axis->valuedouble : 0));

    for (; depth + 1 < last; depth++)
        node = ll_json_step(node, target->pointer.steps[depth]);
    if (depth < last && cJSON_IsObject(node) && ll_json_equal(vector, usual))
        cJSON_Delete(cJSON_DetachItemViaPointer(node, vector));
    cJSON_Delete(usual);
}

bool ll__target_unset(cJSON *node, uint32_t depth, const ll__target *target, ll_error *error) {
    cJSON *holder = descend(node, depth, target, error);
    if (!holder) return false;
    uint32_t last = target->pointer.count - 1;
    cJSON *item = ll_json_step(holder, target->pointer.steps[last]);
    if (!item) return cJSON_IsObject(holder) || fail_step(holder, target, last, error);
    if (cJSON_IsObject(holder) || in_list(target))
        cJSON_Delete(cJSON_DetachItemViaPointer(holder, item));
    else
        reset_axis(node, depth, holder, item, target);
    return true;
}

cJSON *ll__target_value(const cJSON *object, const ll__target *target) {
    const cJSON *node = object;
    cJSON *made = NULL;
    for (uint32_t depth = 0; node && depth < target->pointer.count; depth++) {
        const cJSON *next = ll_json_step(node, target->pointer.steps[depth]);
        if (!next && cJSON_IsObject(node)) {
            cJSON_Delete(made);
            next = made = implied(target, depth);
        }
        node = next;
    }
    cJSON *value = cJSON_Duplicate(node, true);
    cJSON_Delete(made);
    return value;
}
