/* Typed access to the document. Nothing else in the reader trusts a value's type or range. */
#include <float.h>
#include <math.h>

#include "world/base/error.h"
#include "world/base/path.h"
#include "world/import/gltf/gltf.h"

static bool member_of_kind(ll__gltf *gltf, const cJSON *owner, const char *key, int kind,
                           const char *wanted, const cJSON **result) {
    const cJSON *value = ll_json_member(owner, key);
    if (!value) return true;
    if (!(value->type & kind)) {
        ll_json_expected(gltf->error, wanted, value);
        return ll_error_in_key(gltf->error, key);
    }
    *result = value;
    return true;
}

bool ll__gltf_object_at(ll__gltf *gltf, const cJSON *owner, const char *key, const cJSON **object) {
    return member_of_kind(gltf, owner, key, cJSON_Object, "an object", object);
}

bool ll__gltf_array_at(ll__gltf *gltf, const cJSON *owner, const char *key, const cJSON **array) {
    return member_of_kind(gltf, owner, key, cJSON_Array, "an array", array);
}

bool ll__gltf_text_at(ll__gltf *gltf, const cJSON *owner, const char *key, const char **text) {
    const cJSON *value = NULL;
    if (!member_of_kind(gltf, owner, key, cJSON_String, "a string", &value)) return false;
    if (value) *text = value->valuestring;
    return true;
}

static bool check_number(ll_error *error, const cJSON *value, double min, double max) {
    if (!cJSON_IsNumber(value)) return ll_json_expected(error, "a number", value);
    double number = value->valuedouble;
    if (fabs(number) > FLT_MAX) {
        return ll_fail(error, LL_ERROR_INVALID, "the number is not finite as a 32-bit float");
    }
    if (number >= min && number <= max) return true;
    return ll_fail(error, LL_ERROR_INVALID, "expected at %s %g, got %g",
                   number < min ? "least" : "most", number < min ? min : max, number);
}

bool ll__gltf_number_at(ll__gltf *gltf, const cJSON *owner, const char *key, double min, double max,
                        double *number) {
    const cJSON *value = ll_json_member(owner, key);
    if (!value) return true;
    if (!check_number(gltf->error, value, min, max)) return ll_error_in_key(gltf->error, key);
    *number = value->valuedouble;
    return true;
}

bool ll__gltf_floats_at(ll__gltf *gltf, const cJSON *owner, const char *key, int count,
                        float *floats) {
    const cJSON *array = NULL;
    if (!ll__gltf_array_at(gltf, owner, key, &array)) return false;
    if (!array) return true;
    if (cJSON_GetArraySize(array) != count) {
        ll_fail(gltf->error, LL_ERROR_INVALID, "expected %d numbers, got %d", count,
                cJSON_GetArraySize(array));
        return ll_error_in_key(gltf->error, key);
    }
    size_t index = 0;
    for (const cJSON *item = array->child; item; item = item->next, index++) {
        if (!check_number(gltf->error, item, -FLT_MAX, FLT_MAX)) {
            ll_error_in_index(gltf->error, index);
            return ll_error_in_key(gltf->error, key);
        }
        floats[index] = (float)item->valuedouble;
    }
    return true;
}

bool ll__gltf_index(ll__gltf *gltf, const cJSON *value, const ll__gltf_table *table,
                    uint32_t *row) {
    if (!cJSON_IsNumber(value)) return ll_json_expected(gltf->error, "an index", value);
    double index = value->valuedouble;
    if (index != floor(index)) {
        return ll_fail(gltf->error, LL_ERROR_INVALID, "expected a whole number, got %g", index);
    }
    if (index < 0 || index >= table->rows.count) {
        return ll_fail(gltf->error, LL_ERROR_INVALID, "index %.15g is out of range: \"%s\" has %u",
                       index, ll_path_name(table->pointer), (unsigned)table->rows.count);
    }
    *row = (uint32_t)index;
    return true;
}

bool ll__gltf_index_at(ll__gltf *gltf, const cJSON *owner, const char *key,
                       const ll__gltf_table *table, uint32_t *row) {
    const cJSON *value = ll_json_member(owner, key);
    return !value || ll__gltf_index(gltf, value, table, row) || ll_error_in_key(gltf->error, key);
}

bool ll__gltf_lights_of(ll__gltf *gltf, const cJSON *owner, const cJSON **lights) {
    const cJSON *extensions = NULL;
    if (!ll__gltf_object_at(gltf, owner, "extensions", &extensions)) return false;
    return ll__gltf_object_at(gltf, extensions, "KHR_lights_punctual", lights) ||
           ll_error_in_key(gltf->error, "extensions");
}

bool ll__gltf_in_row(ll__gltf *gltf, const ll__gltf_table *table, uint32_t row) {
    if (row != LL__GLTF_NONE) ll_error_in_index(gltf->error, row);
    return ll_error_in_pointer(gltf->error, table->pointer);
}
