/* YAML to JSON, by the field that is to hold it. Each conversion gives NULL for what does not fit.
 */
#include "world/base/json_write.h"
#include "world/import/unity/writer.h"
#include "world/scene/object_json.h"
#include "world/schema/number_read.h"
#include "world/schema/value.h"

static cJSON *convert(ll__unity_writer *writer, const ll_field *field, const ll__yaml *node);

double ll__unity_number(const ll__yaml *map, const char *key, double absent) {
    ll__yaml_number(ll__yaml_get(map, key), &absent);
    return absent;
}

/* --- Numbers --- */

static cJSON *within_range(ll__unity_writer *writer, const ll_field *field, const char *name,
                           double value) {
    const float *least = field->kind == LL_F32 ? field->min : NULL;
    const float *most = field->kind == LL_F32 ? field->max : NULL;
    const float *bound = least && (float)value < *least ? least
                         : most && (float)value > *most ? most
                                                        : NULL;
    if (!bound) return cJSON_CreateNumber(value);
    ll__unity_remark(writer, "a %s's %s is out of range, and becomes %g", writer->item->body.key,
                     name ? name : "value", *bound);
    return cJSON_CreateNumber(ll_f32_widen(*bound));
}

static cJSON *convert_integer(const ll_field *field, const char *text) {
    int64_t value = 0;
    bool is_wide = field->kind == LL_I64 || field->kind == LL_U64;
    if (!is_wide && !ll__yaml_integer(text, &value)) return NULL;
    cJSON *json = is_wide ? cJSON_CreateString(text) : cJSON_CreateNumber((double)value);
    ll_error ignored;
    if (ll__number_read(field, &value, json, &ignored)) return json;
    cJSON_Delete(json);
    return NULL;
}

static cJSON *convert_scalar(ll__unity_writer *writer, const ll_field *field,
                             const ll__yaml *node) {
    double value = 0;
    if (node->kind != LL__YAML_SCALAR) return NULL;
    if (field->kind == LL_STRING) return cJSON_CreateString(node->text);
    if (!ll__yaml_number(node, &value)) return NULL;
    switch (field->kind) {
    case LL_BOOL: return cJSON_CreateBool(value != 0);
    case LL_F32:
    case LL_F64: return within_range(writer, field, field->name, value);
    case LL_I16:
    case LL_I32:
    case LL_U32:
    case LL_I64:
    case LL_U64: return convert_integer(field, node->text);
    case LL_ENUM:
        return value >= 0 && value < field->count ? cJSON_CreateString(field->values[(int)value])
                                                  : NULL;
    default: return NULL;
    }
}

static cJSON *convert_vector(ll__unity_writer *writer, const ll_field *field,
                             const ll__yaml *node) {
    const char *axes = field->kind == LL_COLOR ? "rgba" : "xyzw";
    if (node->kind != LL__YAML_MAP || node->count > field->count) return NULL;
    cJSON *json = cJSON_CreateArray();
    for (uint32_t i = 0; i < field->count; i++) {
        double value = ll_f32_widen(((const float *)field->initial)[i]);
        const ll__yaml *axis = ll__yaml_get(node, (char[]){axes[i], '\0'});
        if (axis && !ll__yaml_number(axis, &value))
            ll__unity_remark(writer, "an axis that is not a number is given its default");
        cJSON_AddItemToArray(json, within_range(writer, field->item, field->name, value));
    }
    return json;
}

/* --- References --- */

/* A link to a component leads to its object. */
static const char *name_object(ll__unity_writer *writer, const ll__yaml_link *link) {
    const ll__unity_item *target = link->guid[0] ? NULL : ll__unity_follow(writer->item, link);
    return target && target->object ? ll__unity_id(target->object) : NULL;
}

static cJSON *convert_link(ll__unity_writer *writer, const ll_field *field, const ll__yaml *node) {
    if (node->kind != LL__YAML_LINK) return NULL;
    const ll__yaml_link *link = node->link;
    if (!link->id) return cJSON_CreateNull();
    const char *name = NULL;
    if (field->kind == LL_ENTITY)
        name = name_object(writer, link);
    else if (field->kind == LL_ASSET)
        name = ll__unity_name_asset(writer, link);
    else
        name = ll__unity_name_file(writer, ll__unity_open_link(link, ".prefab"));
    if (name) return cJSON_CreateString(name);
    if (ll__unity_path(link))
        ll__unity_remark(writer, "a reference to %s is left null: its field cannot hold it",
                         ll__unity_describe(link));
    else if (link->guid[0])
        ll__unity_remark(writer, "a reference to an asset that is not in the project is left null");
    else
        ll__unity_remark(writer, "a reference that leads to no object is left null");
    return cJSON_CreateNull();
}

/* --- Containers --- */

static void report_misfit(ll__unity_writer *writer, const char *name) {
    const ll__unity_item *item = writer->item;
    const char *script = ll__unity_script_name(item);
    ll__unity_remark(writer, "a value of \"%s\" in %s does not fit its type, and is left out",
                     name ? name : "a list", script ? script : item->body.key);
}

static cJSON *convert_list(ll__unity_writer *writer, const ll_field *field, const ll__yaml *node) {
    ll__yaml unpacked;
    if (ll__yaml_unpack(node, &writer->unity->arena, &unpacked)) node = &unpacked;
    if (node->kind != LL__YAML_LIST || node->count > LL_LIST_ITEMS_MAX) return NULL;
    cJSON *json = cJSON_CreateArray();
    LL__YAML_EACH(item, node) {
        cJSON *value = convert(writer, field->item, item);
        if (!value && !ll__yaml_is_empty(item)) report_misfit(writer, field->name);
        cJSON_AddItemToArray(json,
                             value ? value : ll__value_json(field->item, field->item->initial));
    }
    return json;
}

static cJSON *convert_struct(ll__unity_writer *writer, const ll_field *field,
                             const ll__yaml *node) {
    if (node->kind != LL__YAML_MAP) return NULL;
    cJSON *json = cJSON_CreateObject();
    LL__YAML_EACH(member, node)
    ll__unity_put(writer, field, member->key, member, json);
    return json;
}

static cJSON *convert(ll__unity_writer *writer, const ll_field *field, const ll__yaml *node) {
    if (!ll__unity_spend(writer->unity, 1)) return NULL;
    switch (field->kind) {
    case LL_VEC2:
    case LL_VEC3:
    case LL_VEC4:
    case LL_COLOR: return convert_vector(writer, field, node);
    case LL_ENTITY:
    case LL_PREFAB:
    case LL_ASSET: return convert_link(writer, field, node);
    case LL_LIST: return convert_list(writer, field, node);
    case LL_STRUCT: return convert_struct(writer, field, node);
    default: return convert_scalar(writer, field, node);
    }
}

void ll__unity_put(ll__unity_writer *writer, const ll_field *parent, const char *name,
                   const ll__yaml *node, cJSON *json) {
    if (!node || strcmp(name, "serializedVersion") == 0) return;
    const ll_field *field = ll_field_find(parent, name);
    cJSON *value = field ? convert(writer, field, node) : NULL;
    if (value)
        ll_json_put(json, name, value);
    else if (!ll__yaml_is_empty(node))
        report_misfit(writer, name);
}

void ll__unity_put_number(ll__unity_writer *writer, const ll_field *parent, const char *name,
                          double value, cJSON *json) {
    ll_json_put(json, name, within_range(writer, ll_field_find(parent, name), name, value));
}
