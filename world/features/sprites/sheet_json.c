/* A sheet in our own format; docs/sprites.md describes it. */
#include <cjson/cJSON.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "world/features/sprites/sheet.h"

static bool read_number(const cJSON *json, float *number) {
    if (!cJSON_IsNumber(json) || fabs(json->valuedouble) > FLT_MAX) return false;
    *number = (float)json->valuedouble;
    return true;
}

static bool read_pair(const cJSON *first, ll_vec2 *pair) {
    return read_number(first, &pair->x) && read_number(first->next, &pair->y);
}

static bool is_array_of(const cJSON *json, int count) {
    return cJSON_IsArray(json) && cJSON_GetArraySize(json) == count;
}

static bool read_pivot(const cJSON *owner, ll_vec2 *pivot) {
    const cJSON *json = cJSON_GetObjectItemCaseSensitive(owner, "pivot");
    return !json || (is_array_of(json, 2) && read_pair(json->child, pivot));
}

/* `keys` ends with NULL. Those that start with '$' are for editors, as "$schema" is. */
static bool check_keys(const cJSON *object, const char *const *keys, ll_error *error) {
    if (!cJSON_IsObject(object))
        return ll_fail(error, LL_ERROR_INVALID, "the sheet and each sprite must be an object");
    for (const cJSON *member = object->child; member; member = member->next) {
        const char *const *key = keys;
        while (*key && strcmp(*key, member->string) != 0)
            key++;
        if (!*key && member->string[0] != '$')
            return ll_fail(error, LL_ERROR_INVALID, "unknown key \"%s\"", member->string);
    }
    return true;
}

static bool read_slice(ll__sheet *sheet, const cJSON *json, ll_error *error) {
    if (!check_keys(json, (const char *[]){"name", "rect", "pivot", NULL}, error)) return false;
    const cJSON *rect = cJSON_GetObjectItemCaseSensitive(json, "rect");
    ll__slice slice = {.pivot = sheet->pivot};
    if (!is_array_of(rect, 4) || !read_pair(rect->child, &slice.corner) ||
        !read_pair(rect->child->next->next, &slice.size))
        return ll_fail(error, LL_ERROR_INVALID, "/sprites/%u/rect must be [x, y, width, height]",
                       sheet->slices.count);
    if (!read_pivot(json, &slice.pivot))
        return ll_fail(error, LL_ERROR_INVALID, "/sprites/%u/pivot must be [x, y]",
                       sheet->slices.count);
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, "name"));
    return ll__sheet_add(sheet, name, &slice, error);
}

static bool read_filter(ll__sheet *sheet, const cJSON *json) {
    if (!json) return true;
    if (!cJSON_IsString(json)) return false;
    sheet->nearest = strcmp(json->valuestring, "nearest") == 0;
    return sheet->nearest || strcmp(json->valuestring, "linear") == 0;
}

static bool read_sheet(ll__sheet *sheet, const cJSON *json, ll_error *error) {
    static const char *const keys[] = {"pixelsPerUnit", "filter", "pivot", "sprites", NULL};
    if (!check_keys(json, keys, error)) return false;
    const cJSON *scale = cJSON_GetObjectItemCaseSensitive(json, "pixelsPerUnit");
    const cJSON *sprites = cJSON_GetObjectItemCaseSensitive(json, "sprites");
    if (scale && !(read_number(scale, &sheet->pixels_per_unit) && sheet->pixels_per_unit > 0))
        return ll_fail(error, LL_ERROR_INVALID, "/pixelsPerUnit must be a number above 0");
    if (!read_filter(sheet, cJSON_GetObjectItemCaseSensitive(json, "filter")))
        return ll_fail(error, LL_ERROR_INVALID, "/filter must be \"linear\" or \"nearest\"");
    if (!read_pivot(json, &sheet->pivot))
        return ll_fail(error, LL_ERROR_INVALID, "/pivot must be [x, y]");
    if (sprites && !cJSON_IsArray(sprites))
        return ll_fail(error, LL_ERROR_INVALID, "/sprites must be an array");
    for (const cJSON *each = sprites ? sprites->child : NULL; each; each = each->next)
        if (!read_slice(sheet, each, error)) return false;
    return true;
}

bool ll__sheet_read_json(ll__sheet *sheet, const ll_blob *text, ll_error *error) {
    const char *start = ll_blob_data(text);
    const char *end = start;
    cJSON *json = cJSON_ParseWithLengthOpts(start, ll_blob_size(text) + 1, &end, true);
    if (!json) {
        uint32_t line = 1;
        for (const char *at = start; at < end; at++)
            line += *at == '\n';
        return ll_fail(error, LL_ERROR_SYNTAX, "line %u is not valid JSON", line);
    }
    bool read = read_sheet(sheet, json, error);
    cJSON_Delete(json);
    return read;
}
