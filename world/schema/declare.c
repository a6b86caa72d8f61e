/* Reads the `types` of a scene file into the same descriptions that modules write in C. */
#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/schema/field.h"
#include "world/schema/kinds.h"

static bool describe_field(ll_arena *arena, ll_field_desc *desc, const cJSON *json,
                           ll_error *error);

static const char *member_text(ll_arena *arena, const cJSON *json, const char *key) {
    const cJSON *member = ll_json_member(json, key);
    if (!member) return NULL;
    ll_text text = {0};
    ll_write_json(&text, member);
    const char *copy = ll_arena_text(arena, text.data);
    ll_text_free(&text);
    return copy;
}

static bool describe_values(ll_arena *arena, ll_field_desc *desc, const cJSON *json,
                            ll_error *error) {
    if (!cJSON_IsArray(json)) return ll_json_expected(error, "an array of names", json);
    size_t count = (size_t)cJSON_GetArraySize(json);
    const char **values = ll_arena_alloc(arena, (count + 1) * sizeof *values);
    size_t index = 0;
    for (const cJSON *value = json->child; value; value = value->next, index++) {
        if (!cJSON_IsString(value))
            return ll_json_expected(error, "a string", value) || ll_error_in_index(error, index);
        values[index] = value->valuestring;
    }
    desc->values = values;
    return true;
}

static bool describe_parts(ll_arena *arena, ll_field_desc *desc, const cJSON *json,
                           ll_error *error) {
    const cJSON *values = ll_json_member(json, "values");
    const cJSON *of = ll_json_member(json, "of");
    const cJSON *fields = ll_json_member(json, "fields");
    const char *stray = NULL;
    if (values && desc->kind != LL_ENUM && desc->kind != LL_ASSET) stray = "values";
    if (of && desc->kind != LL_LIST) stray = "of";
    if (fields && desc->kind != LL_STRUCT) stray = "fields";
    if (stray) {
        ll_fail(error, LL_ERROR_INVALID, "a field of type %s takes no \"%s\"",
                ll__kind(desc->kind)->name, stray);
        return ll_error_in_key(error, stray);
    }

    if (values && !describe_values(arena, desc, values, error))
        return ll_error_in_key(error, "values");
    if (of) {
        ll_field_desc *item = ll_arena_alloc(arena, sizeof *item);
        desc->of = item;
        if (!describe_field(arena, item, of, error)) return ll_error_in_key(error, "of");
    }
    if (desc->kind == LL_STRUCT && !ll__fields_describe(arena, desc, fields, error))
        return ll_error_in_key(error, "fields");
    return true;
}

static bool describe_field(ll_arena *arena, ll_field_desc *desc, const cJSON *json,
                           ll_error *error) {
    static const char *const KEYS[] = {"type", "default", "min",         "max", "values",
                                       "of",   "fields",  "description", "was", NULL};
    /* A bare "f32" is short for {"type": "f32"}. */
    if (cJSON_IsString(json)) return ll__kind_parse(json->valuestring, &desc->kind, error);
    if (!cJSON_IsObject(json))
        return ll_json_expected(error, "a field such as {\"type\": \"f32\"}", json);
    if (!ll_json_check_keys(json, KEYS, "key", error)) return false;

    const cJSON *type = ll_json_member(json, "type");
    if (!cJSON_IsString(type)) {
        ll_json_expected(error, "a \"type\" such as \"f32\"", type);
        return ll_error_in_key(error, "type");
    }
    if (!ll__kind_parse(type->valuestring, &desc->kind, error))
        return ll_error_in_key(error, "type");

    desc->initial = member_text(arena, json, "default");
    desc->min = member_text(arena, json, "min");
    desc->max = member_text(arena, json, "max");
    desc->description = ll_json_text(json, "description");
    const cJSON *was = ll_json_member(json, "was");
    if (was && !cJSON_IsString(was))
        return ll_json_expected(error, "the field's old name", was) ||
               ll_error_in_key(error, "was");
    desc->was = ll_json_text(json, "was");
    return describe_parts(arena, desc, json, error);
}

bool ll__fields_describe(ll_arena *arena, ll_field_desc *desc, const cJSON *fields,
                         ll_error *error) {
    if (!fields || !cJSON_IsObject(fields))
        return ll_json_expected(error, "an object of fields", fields);
    size_t count = (size_t)cJSON_GetArraySize(fields);
    ll_field_desc *member = ll_arena_alloc(arena, (count + 1) * sizeof *member);
    desc->kind = LL_STRUCT;
    desc->fields = member;
    for (const cJSON *field = fields->child; field; field = field->next, member++) {
        member->name = field->string;
        if (!describe_field(arena, member, field, error))
            return ll_error_in_key(error, field->string);
    }
    return true;
}
