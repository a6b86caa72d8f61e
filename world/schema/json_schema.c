#include "world/schema/json_schema.h"

#include "world/base/json_write.h"
#include "world/schema/kinds.h"
#include "world/schema/value_json.h"

#define NUMBERS(least, most)                                                   \
    "{\"type\":\"array\",\"items\":{\"type\":\"number\"},\"minItems\":" #least \
    ",\"maxItems\":" #most "}"
#define INTEGER(least, most) "{\"type\":\"integer\",\"minimum\":" #least ",\"maximum\":" #most "}"
#define TEXT_OR_NULL "{\"type\":[\"string\",\"null\"]}"

/* What holds for every field of a kind. */
static const char *const BY_KIND[] = {
    [LL_BOOL] = "{\"type\":\"boolean\"}",
    [LL_I16] = INTEGER(-32768, 32767),
    [LL_I32] = INTEGER(-2147483648, 2147483647),
    [LL_U32] = INTEGER(0, 4294967295),
    [LL_I64] = "{\"type\":[\"string\",\"integer\"],\"pattern\":\"^-?[0-9]+$\"}",
    [LL_U64] = "{\"type\":[\"string\",\"integer\"],\"pattern\":\"^[0-9]+$\",\"minimum\":0}",
    [LL_F32] = "{\"type\":\"number\"}",
    [LL_F64] = "{\"type\":\"number\"}",
    [LL_VEC2] = NUMBERS(2, 2),
    [LL_VEC3] = NUMBERS(3, 3),
    [LL_VEC4] = NUMBERS(4, 4),
    [LL_QUAT] = NUMBERS(4, 4),
    [LL_COLOR] = NUMBERS(4, 4),
    [LL_MAT4] = NUMBERS(16, 16),
    [LL_ROTATION] = NUMBERS(3, 4),
    [LL_STRING] = "{\"type\":\"string\"}",
    [LL_ENTITY] = TEXT_OR_NULL,
    [LL_PREFAB] = TEXT_OR_NULL,
    [LL_ASSET] = TEXT_OR_NULL,
    [LL_BLOB] = "{\"type\":\"string\",\"contentEncoding\":\"base64\"}",
    [LL_JSON] = "{}",
    [LL_ENUM] = "{}",
    [LL_LIST] = "{\"type\":\"array\"}",
    [LL_STRUCT] = "{\"type\":\"object\",\"additionalProperties\":false}",
};

static cJSON *value_json(const ll_field *field, const void *value) {
    ll_text text = {0};
    ll_value_write(&(ll_value_writer){0}, field, value, &text);
    cJSON *json = ll_json_parse_exact(text.data);
    ll_text_free(&text);
    return json;
}

static void put_bound(cJSON *schema, const char *key, const ll_field *field, const void *bound) {
    if (!bound) return;
    cJSON *json = value_json(field, bound);
    /* A 64-bit value is written as a string, but a bound has to be a number. */
    ll_json_put(schema, key,
                cJSON_IsString(json) ? ll_json_parse_exact(json->valuestring)
                                     : cJSON_Duplicate(json, true));
    cJSON_Delete(json);
}

static void put_range(cJSON *schema, const ll_field *number) {
    put_bound(schema, "minimum", number, number->min);
    put_bound(schema, "maximum", number, number->max);
}

static void put_fields(cJSON *schema, const ll_field *parent) {
    cJSON *properties = ll_json_put(schema, "properties", cJSON_CreateObject());
    for (uint32_t i = 0; i < parent->count; i++) {
        const ll_field *field = &parent->fields[i];
        cJSON *member = ll_json_put(properties, field->name, ll_field_json_schema(field));
        if (field->kind != LL_STRUCT)
            ll_json_put(member, "default", value_json(field, field->initial));
    }
}

cJSON *ll_field_json_schema(const ll_field *field) {
    cJSON *schema = ll_json_parse_exact(BY_KIND[field->kind]);
    if (field->description)
        ll_json_put(schema, "description", cJSON_CreateString(field->description));
    if (ll__kind(field->kind)->has_axes)
        put_range(ll_json_member(schema, "items"), field->item);
    else
        put_range(schema, field);
    /* An asset takes paths besides its names, so those are only offered. */
    if (field->values && field->count > 0)
        ll_json_put(schema, field->kind == LL_ENUM ? "enum" : "examples",
                    cJSON_CreateStringArray(field->values, (int)field->count));
    if (field->kind == LL_LIST) ll_json_put(schema, "items", ll_field_json_schema(field->item));
    if (field->kind == LL_STRUCT) put_fields(schema, field);
    return schema;
}

cJSON *ll_kind_names_json(void) {
    cJSON *names = cJSON_CreateArray();
    for (ll_kind kind = LL_BOOL; kind <= LL_STRUCT; kind++)
        cJSON_AddItemToArray(names, cJSON_CreateString(ll__kind(kind)->name));
    return names;
}
