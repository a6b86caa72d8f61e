/* Checking values against shapes, and printing shapes as JSON Schema. */
#include "protocol/rpc/shape.h"

#include <math.h>
#include <string.h>

#include "world/base/error.h"

#define EXACT_INTEGER_MAX 9007199254740991.0

const ll_shape ll__string_shape = {.kind = LL_SHAPE_STRING};

static const struct {
    const char *schema_type, *noun;
    cJSON_bool (*is)(const cJSON *value);
} KINDS[] = {
    [LL_SHAPE_ANY] = {NULL, NULL, NULL},
    [LL_SHAPE_NULL] = {"null", "null", cJSON_IsNull},
    [LL_SHAPE_BOOL] = {"boolean", "true or false", cJSON_IsBool},
    [LL_SHAPE_COUNT] = {"integer", "a whole number", cJSON_IsNumber},
    [LL_SHAPE_NUMBER] = {"number", "a number", cJSON_IsNumber},
    [LL_SHAPE_STRING] = {"string", "a string", cJSON_IsString},
    [LL_SHAPE_ARRAY] = {"array", "an array", cJSON_IsArray},
    [LL_SHAPE_OBJECT] = {"object", "an object", cJSON_IsObject},
};

/* --- Checking --- */

static bool check_value(const ll_shape *shape, const cJSON *value, ll_error *error);

static bool check_number(const ll_shape *shape, double number, ll_error *error) {
    if (!isfinite(number)) return ll_fail(error, LL_ERROR_INVALID, "the number is too large");
    if (shape->kind == LL_SHAPE_COUNT && number != floor(number))
        return ll_fail(error, LL_ERROR_INVALID, "expected a whole number, got a fraction");
    if (number < shape->min)
        return ll_fail(error, LL_ERROR_INVALID, "must be at least %g", shape->min);
    if (shape->max > 0 && number > shape->max)
        return ll_fail(error, LL_ERROR_LIMIT, "must be at most %.0f", shape->max);
    if (number > EXACT_INTEGER_MAX)
        return ll_fail(error, LL_ERROR_INVALID, "the number is too large");
    return true;
}

static bool check_array(const ll_shape *shape, const cJSON *array, ll_error *error) {
    if (shape->max > 0 && cJSON_GetArraySize(array) > shape->max)
        return ll_fail(error, LL_ERROR_LIMIT, "may have at most %.0f items", shape->max);
    size_t index = 0;
    for (const cJSON *item = array->child; item; item = item->next, index++)
        if (!check_value(shape->of, item, error)) return ll_error_in_index(error, index);
    return true;
}

static bool check_value(const ll_shape *shape, const cJSON *value, ll_error *error) {
    if (shape->kind == LL_SHAPE_ANY) return true;
    if (!KINDS[shape->kind].is(value))
        return ll_json_expected(error, KINDS[shape->kind].noun, value);
    if (cJSON_IsNumber(value)) return check_number(shape, value->valuedouble, error);
    if (cJSON_IsArray(value)) return check_array(shape, value, error);
    if (cJSON_IsString(value) && shape->max > 0 && strlen(value->valuestring) > (size_t)shape->max)
        return ll_fail(error, LL_ERROR_LIMIT, "may be at most %.0f bytes long", shape->max);
    return true;
}

static bool check_known(const char *name, const ll_shape *shapes, ll_error *error) {
    for (const ll_shape *shape = shapes; shape && shape->name; shape++)
        if (strcmp(shape->name, name) == 0) return true;
    ll_suggestion suggestion = {.given = name};
    for (const ll_shape *shape = shapes; shape && shape->name; shape++)
        ll_suggestion_offer(&suggestion, shape->name);
    ll_fail(error, LL_ERROR_INVALID, "unknown parameter \"%s\"", name);
    ll_error_suggest(error, &suggestion);
    return ll_error_in_key(error, name);
}

static bool check_param(cJSON *params, const ll_shape *shape, ll_error *error) {
    cJSON *value = ll_json_member(params, shape->name);
    if (!value)
        return shape->optional ||
               ll_fail(error, LL_ERROR_INVALID, "missing parameter \"%s\"", shape->name);
    if (shape->optional && cJSON_IsNull(value)) {
        cJSON_Delete(cJSON_DetachItemViaPointer(params, value));
        return true;
    }
    return check_value(shape, value, error) ||
           ll_error_prepend(error, "%s%s: ", error->path[0] ? "an item of " : "", shape->name);
}

bool ll__params_check(cJSON *params, const ll_shape *shapes, ll_error *error) {
    /* Many clients send an empty array for no parameters. */
    if (cJSON_IsArray(params) && params->child)
        return ll_fail(error, LL_ERROR_INVALID, "parameters go by name: give an object");
    for (const cJSON *param = params ? params->child : NULL; param; param = param->next)
        if (!check_known(param->string, shapes, error)) return false;
    for (const ll_shape *shape = shapes; shape && shape->name; shape++)
        if (!check_param(params, shape, error)) return ll_error_in_key(error, shape->name);
    return true;
}

/* --- JSON Schema --- */

static void write_type(const ll_shape *shape, ll_text *out) {
    ll_write_key(out, "type");
    if (shape->nullable) ll_write_begin_array(out);
    ll_write_string(out, KINDS[shape->kind].schema_type);
    if (!shape->nullable) return;
    ll_write_string(out, "null");
    ll_write_end_array(out);
}

static void write_bounds(const ll_shape *shape, ll_text *out) {
    bool number = shape->kind == LL_SHAPE_COUNT || shape->kind == LL_SHAPE_NUMBER;
    if (number) ll_write_f64(ll_write_key(out, "minimum"), shape->min);
    if (shape->max <= 0) return;
    const char *size = shape->kind == LL_SHAPE_ARRAY ? "maxItems" : "maxLength";
    ll_write_uint(ll_write_key(out, number ? "maximum" : size), (uint64_t)shape->max);
}

static void write_members(const ll_shape *members, ll_text *out) {
    ll_write_begin_object(ll_write_key(out, "properties"));
    for (const ll_shape *member = members; member->name; member++)
        ll__shape_write_schema(member, ll_write_key(out, member->name));
    ll_write_end_object(out);
    ll_write_begin_array(ll_write_key(out, "required"));
    for (const ll_shape *member = members; member->name; member++)
        if (!member->optional) ll_write_string(out, member->name);
    ll_write_end_array(out);
}

/* Inside "allOf", since what stands beside a "$ref" is ignored. */
static void write_reference(const char *name, ll_text *out) {
    ll_text_printf(ll_write_key(out, "allOf"), "[{\"$ref\":\"#/components/schemas/%s\"}]", name);
}

void ll__shape_write_schema(const ll_shape *shape, ll_text *out) {
    ll_write_begin_object(out);
    if (shape->like) write_reference(shape->like, out);
    if (shape->kind != LL_SHAPE_ANY) write_type(shape, out);
    if (shape->summary) ll_write_string(ll_write_key(out, "description"), shape->summary);
    write_bounds(shape, out);
    if (shape->values) {
        ll_write_begin_array(ll_write_key(out, "enum"));
        for (const char *const *value = shape->values; *value; value++)
            ll_write_string(out, *value);
        ll_write_end_array(out);
    }
    if (shape->of) {
        const char *key = shape->kind == LL_SHAPE_ARRAY ? "items" : "additionalProperties";
        ll__shape_write_schema(shape->of, ll_write_key(out, key));
    }
    if (shape->members) write_members(shape->members, out);
    ll_write_end_object(out);
}

void ll__shape_write_param(const ll_shape *param, ll_text *out) {
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "name"), param->name);
    ll_write_string(ll_write_key(out, "summary"), param->summary);
    ll_write_bool(ll_write_key(out, "required"), !param->optional);
    ll__shape_write_schema(param, ll_write_key(out, "schema"));
    ll_write_end_object(out);
}
