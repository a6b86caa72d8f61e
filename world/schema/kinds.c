#include "world/schema/kinds.h"

#include <string.h>

#include "livelink/math.h"
#include "world/base/error.h"

#define STORED_AS(type) .size = sizeof(type), .align = _Alignof(type)

static const ll__kind_info KINDS[] = {
    [LL_BOOL] = {"bool", STORED_AS(bool)},
    [LL_I16] = {"i16", STORED_AS(int16_t), .ranged = true},
    [LL_I32] = {"i32", STORED_AS(int32_t), .ranged = true},
    [LL_U32] = {"u32", STORED_AS(uint32_t), .ranged = true},
    [LL_I64] = {"i64", STORED_AS(int64_t), .ranged = true},
    [LL_U64] = {"u64", STORED_AS(uint64_t), .ranged = true},
    [LL_F32] = {"f32", STORED_AS(float), .floats = 1, .ranged = true},
    [LL_F64] = {"f64", STORED_AS(double), .ranged = true},
    [LL_VEC2] = {"vec2", STORED_AS(ll_vec2), .floats = 2, .has_axes = true, .ranged = true},
    [LL_VEC3] = {"vec3", STORED_AS(ll_vec3), .floats = 3, .has_axes = true, .ranged = true},
    [LL_VEC4] = {"vec4", STORED_AS(ll_vec4), .floats = 4, .has_axes = true, .ranged = true},
    [LL_QUAT] = {"quat", STORED_AS(ll_quat), .floats = 4, .initial = "[0,0,0,1]"},
    [LL_COLOR] = {"color", STORED_AS(ll_color), .floats = 4, .has_axes = true, .ranged = true},
    [LL_MAT4] = {"mat4", STORED_AS(ll_mat4), .floats = 16,
                 .initial = "[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]"},
    [LL_ROTATION] = {"rotation", STORED_AS(ll_rotation), .initial = "[0,0,0]"},
    [LL_STRING] = {"string", STORED_AS(void *), .counted = true},
    [LL_ENTITY] = {"entity", STORED_AS(ll_guid)},
    [LL_PREFAB] = {"prefab", STORED_AS(ll_guid)},
    [LL_ASSET] = {"asset", STORED_AS(void *), .counted = true},
    [LL_BLOB] = {"blob", STORED_AS(void *), .counted = true},
    [LL_JSON] = {"json", STORED_AS(void *), .counted = true},
    [LL_ENUM] = {"enum", STORED_AS(int32_t)},
    [LL_LIST] = {"list", STORED_AS(ll_list)},
    [LL_STRUCT] = {"struct", .align = 1},
};

const ll__kind_info *ll__kind(ll_kind kind) {
    return kind >= LL_BOOL && kind <= LL_STRUCT ? &KINDS[kind] : NULL;
}

/* What people coming from other languages write, which no edit distance would find. */
static const char *usual_meaning(const char *name) {
    static const char *const PAIRS[][2] = {
        {"float", "f32"},     {"double", "f64"},  {"number", "f64"},   {"int", "i32"},
        {"integer", "i32"},   {"long", "i64"},    {"boolean", "bool"}, {"array", "list"},
        {"object", "struct"}, {"text", "string"}, {"vector3", "vec3"}, {"quaternion", "quat"},
    };
    for (size_t i = 0; i < sizeof PAIRS / sizeof PAIRS[0]; i++)
        if (strcmp(name, PAIRS[i][0]) == 0) return PAIRS[i][1];
    return NULL;
}

bool ll__kind_parse(const char *name, ll_kind *kind, ll_error *error) {
    ll_suggestion suggestion = {.given = name};
    for (ll_kind each = LL_BOOL; each <= LL_STRUCT; each++) {
        if (strcmp(name, KINDS[each].name) == 0) {
            *kind = each;
            return true;
        }
        ll_suggestion_offer(&suggestion, KINDS[each].name);
    }
    if (usual_meaning(name)) suggestion.best = usual_meaning(name);
    ll_fail(error, LL_ERROR_INVALID, "unknown field type \"%s\"", name);
    return ll_error_suggest(error, &suggestion);
}

#define COMPARE(type) \
    ((*(const type *)a > *(const type *)b) - (*(const type *)a < *(const type *)b))

int ll__number_compare(ll_kind kind, const void *a, const void *b) {
    switch (kind) {
    case LL_I16: return COMPARE(int16_t);
    case LL_I32: return COMPARE(int32_t);
    case LL_U32: return COMPARE(uint32_t);
    case LL_I64: return COMPARE(int64_t);
    case LL_U64: return COMPARE(uint64_t);
    case LL_F32: return COMPARE(float);
    default: return COMPARE(double);
    }
}
