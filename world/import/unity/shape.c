/* A shape only ever widens. What no widening can hold is left for the conversion to report. */
#include "world/import/unity/shape.h"

#include "world/base/utf8.h"
#include "world/schema/field.h"
#include "world/schema/kinds.h"

/* No field takes over 16 bytes and its padding, and no struct may have more. */
enum { LEAVES_MAX = 256, EXACT_DIGITS_MAX = 15 };

typedef struct observer {
    ll__unity *unity;
    const char *source;
    ll__shape *whole; /* The script or list item that the present value is part of. */
    uint32_t depth;
} observer;

/* --- Scalars --- */

/* Unity writes no number with a leading zero or an unsigned exponent, but hexadecimal has both. */
static bool is_number(const ll__yaml *node) {
    double value = 0;
    const char *exponent = strpbrk(node->text, "eE");
    if (node->quoted || (node->text[0] == '0' && ll_is_digit(node->text[1]))) return false;
    if (exponent && exponent[1] != '+' && exponent[1] != '-') return false;
    return strcmp(node->text, "NaN") == 0 || ll__yaml_number(node, &value);
}

static bool is_long_integer(const char *text) {
    size_t digits = strspn(text, "-0123456789");
    return !text[digits] && digits > EXACT_DIGITS_MAX;
}

static bool holds(ll_kind kind, const ll__yaml *scalar) {
    int64_t whole = 0;
    bool is_whole = ll__yaml_integer(scalar->text, &whole);
    if (kind == LL_STRING || !is_number(scalar)) return kind == LL_STRING;
    switch (kind) {
    case LL_BOOL: return is_whole && (whole == 0 || whole == 1);
    case LL_I32: return is_whole && whole >= INT32_MIN && whole <= INT32_MAX;
    case LL_U32: return is_whole && whole >= 0 && whole <= UINT32_MAX;
    case LL_I64: return is_whole;
    case LL_U64: return is_whole && whole >= 0;
    case LL_F32: return true;
    default: return kind == LL_F64 && !is_long_integer(scalar->text);
    }
}

static bool is_scalar(ll_kind kind) {
    return kind == LL_BOOL || kind == LL_I32 || kind == LL_U32 || kind == LL_I64 ||
           kind == LL_U64 || kind == LL_F32 || kind == LL_F64 || kind == LL_STRING;
}

/* A number that the source says nothing of is f64, which holds any float or int. */
static void observe_scalar(ll__shape *shape, const ll__yaml *node) {
    if (shape->linked || (shape->kind && (!is_scalar(shape->kind) || holds(shape->kind, node))))
        return;
    shape->kind = holds(LL_F64, node) ? LL_F64 : holds(LL_I64, node) ? LL_I64 : LL_STRING;
}

/* --- Links --- */

static void observe_link(ll__shape *shape, const ll__yaml_link *link) {
    bool is_reference = shape->kind == LL_ENTITY || shape->kind == LL_PREFAB;
    if (shape->kind && !is_reference) return;
    /* What the source suggested gives way to the first link that leads somewhere. */
    if (!shape->linked) shape->kind = 0;
    shape->linked = true;
    if (!link->id) return;
    if (!link->guid[0])
        shape->kind = LL_ENTITY;
    else if (ll__unity_open_link(link, ".prefab"))
        shape->kind = shape->kind ? shape->kind : LL_PREFAB;
    else if (shape->kind != LL_ENTITY && ll__unity_path(link))
        shape->kind = LL_ASSET;
}

/* --- Containers --- */

static void observe(observer work, ll__shape *shape, const ll__yaml *node);

static ll_kind kind_of_map(const ll__yaml *map) {
    static const struct {
        const char *axes;
        ll_kind kind;
    } VECTORS[] = {{"xy", LL_VEC2}, {"xyz", LL_VEC3}, {"xyzw", LL_VEC4}, {"rgba", LL_COLOR}};
    for (size_t i = 0; i < LL_COUNT(VECTORS); i++) {
        const char *axes = VECTORS[i].axes;
        bool matches = strlen(axes) == map->count;
        for (uint32_t axis = 0; matches && axis < map->count; axis++) {
            const ll__yaml *item = ll__yaml_get(map, (char[]){axes[axis], '\0'});
            /* A hash may have these keys too, and a float would round it. */
            matches = item && item->kind == LL__YAML_SCALAR && is_number(item) &&
                      strspn(item->text, "-0123456789") <= 8;
        }
        if (matches) return VECTORS[i].kind;
    }
    return LL_STRUCT;
}

static ll__shape *add_shape(const observer *work, const char *name) {
    ll__shape *shape = ll_arena_alloc(&work->unity->arena, sizeof *shape);
    shape->name = name;
    return shape;
}

static ll__shape *add_field(const observer *work, const char *name) {
    ll_error ignored;
    if (work->whole->leaves == LEAVES_MAX || !ll__check_name("field", name, &ignored)) return NULL;
    work->whole->leaves++;
    ll__shape *field = add_shape(work, name);
    bool is_list = false;
    ll_kind kind = ll__csharp_kind(work->source, name, &is_list);
    if (kind && is_list && work->depth < LL_FIELD_DEPTH_MAX) {
        field->kind = LL_LIST;
        field->first = add_shape(work, NULL);
        field->first->kind = kind;
    } else if (!is_list && is_scalar(kind)) {
        field->kind = kind;
    }
    return field;
}

static void observe_field(observer work, ll__shape *parent, const ll__yaml *node) {
    if (strcmp(node->key, "serializedVersion") == 0) return;
    work.depth++;
    ll__shape **field = &parent->first;
    while (*field && strcmp((*field)->name, node->key) != 0)
        field = &(*field)->next;
    if (!*field) *field = add_field(&work, node->key);
    if (*field) observe(work, *field, node);
}

static void observe_list(observer work, ll__shape *shape, const ll__yaml *list) {
    /* An array of integers is one scalar until an override changes it. */
    if (!shape->kind || shape->kind == LL_STRING) shape->kind = LL_LIST;
    if (shape->kind != LL_LIST) return;
    if (!shape->first) shape->first = add_shape(&work, NULL);
    work.depth++;
    work.whole = shape->first;
    LL__YAML_EACH(item, list)
    observe(work, shape->first, item);
}

static void observe_map(observer work, ll__shape *shape, const ll__yaml *map) {
    if (!shape->kind && map->count > 0) shape->kind = kind_of_map(map);
    if (shape->kind != LL_STRUCT) return;
    LL__YAML_EACH(field, map)
    observe_field(work, shape, field);
}

static void observe(observer work, ll__shape *shape, const ll__yaml *node) {
    if (!ll__unity_spend(work.unity, 1)) return;
    if (node->kind == LL__YAML_SCALAR) observe_scalar(shape, node);
    if (node->kind == LL__YAML_LINK) observe_link(shape, node->link);
    if (work.depth >= LL_FIELD_DEPTH_MAX || shape->linked) return;
    if (node->kind == LL__YAML_LIST) observe_list(work, shape, node);
    if (node->kind == LL__YAML_MAP) observe_map(work, shape, node);
}

void ll__shape_observe(ll__unity *unity, ll__unity_script *script, const ll__yaml *field) {
    observe_field((observer){unity, script->source, &script->shape, 0}, &script->shape, field);
}

/* --- Declaring --- */

static cJSON *declare(const ll__shape *shape) {
    ll_kind kind = shape->kind ? shape->kind : shape->linked ? LL_ENTITY : LL_STRING;
    if (kind == LL_STRUCT && !shape->first) kind = LL_STRING;
    if (kind != LL_STRUCT && kind != LL_LIST) return cJSON_CreateString(ll__kind(kind)->name);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "type", ll__kind(kind)->name);
    if (kind == LL_LIST)
        cJSON_AddItemToObject(json, "of", declare(shape->first));
    else
        cJSON_AddItemToObject(json, "fields", ll__shape_declare_fields(shape));
    return json;
}

cJSON *ll__shape_declare_fields(const ll__shape *shape) {
    cJSON *fields = cJSON_CreateObject();
    for (const ll__shape *field = shape->first; field; field = field->next)
        cJSON_AddItemToObject(fields, field->name, declare(field));
    return fields;
}
