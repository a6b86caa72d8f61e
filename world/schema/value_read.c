#include <string.h>

#include "livelink/math.h"
#include "world/base/base64.h"
#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/base/path.h"
#include "world/base/pointer.h"
#include "world/schema/kinds.h"
#include "world/schema/number_read.h"
#include "world/schema/value_json.h"

static bool read_floats(const ll_field *field, float *floats, uint32_t count, const cJSON *json,
                        ll_error *error) {
    if (!cJSON_IsArray(json))
        return ll_fail(error, LL_ERROR_INVALID, "expected an array of %u numbers, got %s", count,
                       ll_json_describe(json));
    int given = cJSON_GetArraySize(json);
    if (given != (int)count)
        return ll_fail(error, LL_ERROR_INVALID, "expected %u numbers%s, got %d", count,
                       field->kind == LL_COLOR ? " (red, green, blue, alpha)" : "", given);
    uint32_t i = 0;
    for (const cJSON *item = json->child; item; item = item->next, i++) {
        bool read = field->item ? ll__number_read(field->item, &floats[i], item, error)
                                : ll__float_read(&floats[i], item, error);
        if (!read) return ll_error_in_index(error, i);
    }
    return true;
}

static bool read_quat(const ll_field *field, float *parts, const cJSON *json, ll_error *error) {
    if (!read_floats(field, parts, 4, json, error)) return false;
    if (parts[0] != 0 || parts[1] != 0 || parts[2] != 0 || parts[3] != 0) return true;
    return ll_fail(error, LL_ERROR_INVALID,
                   "a quaternion cannot be all zeros; [0, 0, 0, 1] is no rotation");
}

static bool read_rotation(const ll_field *field, ll_rotation *rotation, const cJSON *json,
                          ll_error *error) {
    static const char WANTED[] = "3 Euler angles in degrees, or a quaternion of 4 numbers";
    if (!cJSON_IsArray(json)) return ll_json_expected(error, WANTED, json);
    int count = cJSON_GetArraySize(json);
    if (count != 3 && count != 4)
        return ll_fail(error, LL_ERROR_INVALID, "expected %s, got %d", WANTED, count);
    *rotation = (ll_rotation){.count = (uint32_t)count};
    return count == 4 ? read_quat(field, rotation->values, json, error)
                      : read_floats(field, rotation->values, 3, json, error);
}

static bool store_bytes(const ll_value_reader *reader, void *value, const void *data, size_t size) {
    const ll_blob **slot = value;
    const ll_blob *made = ll_blob_make(reader->pool, data, size);
    ll_blob_release(*slot);
    *slot = made;
    return true;
}

static bool store_text(const ll_value_reader *reader, void *value, const char *text) {
    return store_bytes(reader, value, text, strlen(text));
}

static int32_t find_value(const ll_field *field, const char *name) {
    for (uint32_t i = 0; i < field->count; i++)
        if (strcmp(field->values[i], name) == 0) return (int32_t)i;
    return -1;
}

static bool fail_value(const ll_field *field, const char *name, ll_error *error) {
    enum { VALUES_LISTED_MAX = 8 };
    ll_suggestion suggestion = {.given = name};
    for (uint32_t i = 0; i < field->count; i++)
        ll_suggestion_offer(&suggestion, field->values[i]);
    ll_fail(error, LL_ERROR_INVALID, "\"%s\" is not %s", name,
            field->kind == LL_ASSET ? "a file's path, or one of" : "one of");
    for (uint32_t i = 0; i < field->count && i < VALUES_LISTED_MAX; i++)
        ll_error_append(error, "%s %s", i ? "," : "", field->values[i]);
    if (field->count > VALUES_LISTED_MAX) ll_error_append(error, " and others");
    return ll_error_suggest(error, &suggestion);
}

static bool read_enum(const ll_field *field, int32_t *value, const cJSON *json, ll_error *error) {
    if (!cJSON_IsString(json)) return ll_json_expected(error, "a name in a string", json);
    int32_t index = find_value(field, json->valuestring);
    if (index < 0) return fail_value(field, json->valuestring, error);
    *value = index;
    return true;
}

bool ll_asset_is_path(const ll_field *field, const char *text) {
    return text[0] && find_value(field, text) < 0;
}

const char *ll_asset_file(const char *text, ll_path *file) {
    const char *part = strrchr(text, '#');
    /* A '#' before the extension, as in "C#/door #2.glb", belongs to the file's name. */
    const char *name = part;
    while (name && name > text && name[-1] != '/' && name[-1] != '\\')
        name--;
    if (!part || !memchr(name, '.', (size_t)(part - name))) part = text + strlen(text);

    size_t size = (size_t)(part - text) + 1;
    ll_copy_text(file->text, size < sizeof file->text ? size : sizeof file->text, text);
    return part;
}

static bool read_asset(const ll_value_reader *reader, const ll_field *field, void *value,
                       const cJSON *json, ll_error *error) {
    if (!cJSON_IsString(json) && !cJSON_IsNull(json))
        return ll_json_expected(error, "a path in a string, or null", json);
    const char *text = cJSON_IsString(json) ? json->valuestring : "";
    if (!ll_asset_is_path(field, text)) return store_text(reader, value, text);
    if (field->count > 0 && !strchr(text, '.')) return fail_value(field, text, error);
    if (strlen(text) >= LL_PATH_BYTES_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "a path must be under %d bytes", LL_PATH_BYTES_MAX);

    ll_path file;
    ll_path joined;
    const char *part = ll_asset_file(text, &file);
    if (!ll_path_join(&joined, reader->folder ? reader->folder : "", file.text, error))
        return false;
    if (reader->confine_from && !ll_path_resolve(&file, reader->confine_from, joined.text, error))
        return false;
    ll_text whole = {0};
    ll_text_add(&whole, joined.text);
    ll_text_add(&whole, part);
    store_bytes(reader, value, whole.data, whole.size);
    ll_text_free(&whole);
    return true;
}

static bool read_blob(const ll_value_reader *reader, void *value, const cJSON *json,
                      ll_error *error) {
    if (!cJSON_IsString(json)) return ll_json_expected(error, "base64 in a string", json);
    ll_text bytes = {0};
    bool decoded =
        ll_base64_decode((ll_span){json->valuestring, strlen(json->valuestring)}, &bytes);
    if (decoded) store_bytes(reader, value, bytes.data, bytes.size);
    ll_text_free(&bytes);
    return decoded || ll_fail(error, LL_ERROR_INVALID, "expected base64, padded with '='");
}

static bool read_any_json(const ll_value_reader *reader, void *value, const cJSON *json) {
    ll_text text = {0};
    if (!cJSON_IsNull(json)) ll_write_json(&text, json);
    store_text(reader, value, ll_text_string(&text));
    ll_text_free(&text);
    return true;
}

static bool read_reference(const ll_value_reader *reader, const ll_field *field, ll_guid *guid,
                           const cJSON *json, ll_error *error) {
    *guid = (ll_guid){0};
    if (cJSON_IsNull(json)) return true;
    if (!cJSON_IsString(json))
        return ll_json_expected(
            error, field->kind == LL_PREFAB ? "a prefab in a string, or null" : "an id or null",
            json);
    if (reader->reference)
        return reader->reference(reader->context, field, json->valuestring, guid, error);
    *guid = ll_guid_parse(json->valuestring);
    return !ll_guid_is_null(*guid) ||
           ll_fail(error, LL_ERROR_INVALID, "\"%s\" is not a GUID", json->valuestring);
}

/* Only a struct can have something to warn about, so only the way to one is spelled out. */
static bool tracks_path(const ll_value_reader *reader, const ll_field *part) {
    return reader->path && (part->kind == LL_STRUCT || part->kind == LL_LIST);
}

static bool read_list(const ll_value_reader *reader, const ll_field *field, ll_list *list,
                      const cJSON *json, ll_error *error) {
    if (!cJSON_IsArray(json)) return ll_json_expected(error, "an array", json);
    enum { LIST_BYTES_MAX = 64 << 20 };
    size_t count = (size_t)cJSON_GetArraySize(json);
    if (count > LL_LIST_ITEMS_MAX || count * field->item->size > LIST_BYTES_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "a list may have at most %d items, and take %d MiB",
                       LL_LIST_ITEMS_MAX, LIST_BYTES_MAX >> 20);
    ll_value_free(field, list);
    size_t mark = reader->path ? reader->path->size : 0;
    for (const cJSON *item = json->child; item; item = item->next) {
        uint32_t index = list->count;
        void *slot = ll_list_push(list, field->item->size);
        if (tracks_path(reader, field->item)) ll_pointer_add_index(reader->path, index);
        bool read = ll_value_read(reader, field->item, slot, item, error);
        if (tracks_path(reader, field->item)) ll_text_truncate(reader->path, mark);
        if (!read) return ll_error_in_index(error, index);
    }
    return true;
}

static bool pass_over_field(const ll_value_reader *reader, const ll_field *parent, const char *name,
                            ll_error *error) {
    if (reader->unknown && name[0] == '$') return true;
    ll_error warning;
    ll_error *report = reader->unknown ? &warning : error;
    ll_field_require(parent, name, report);
    ll_error_in_key(report, name);
    if (!reader->unknown) return false;
    if (reader->path) ll_error_in_pointer(report, ll_text_string(reader->path));
    reader->unknown(reader->context, report);
    return true;
}

/* A file that cannot be read is not the value's fault. */
static bool pass_over_misfit(const ll_value_reader *reader, ll_error *error) {
    if (!reader->misfit || error->code != LL_ERROR_INVALID || error->file[0]) return false;
    if (reader->path) ll_error_in_pointer(error, ll_text_string(reader->path));
    reader->misfit(reader->context, error);
    return true;
}

static bool read_struct(const ll_value_reader *reader, const ll_field *field, char *value,
                        const cJSON *json, ll_error *error) {
    if (!cJSON_IsObject(json)) return ll_json_expected(error, "an object of fields", json);
    ll_value_assign(field, value, NULL);
    size_t mark = reader->path ? reader->path->size : 0;
    for (const cJSON *member = json->child; member; member = member->next) {
        const ll_field *part = ll_field_find(field, member->string);
        if (!part) {
            if (!pass_over_field(reader, field, member->string, error)) return false;
            continue;
        }
        if (tracks_path(reader, part)) ll_pointer_add_key(reader->path, part->name);
        bool read = ll_value_read(reader, part, value + part->offset, member, error);
        if (tracks_path(reader, part)) ll_text_truncate(reader->path, mark);
        if (read) continue;
        ll_error_in_key(error, part->name);
        if (!pass_over_misfit(reader, error)) return false;
        ll_value_assign(part, value + part->offset, (const char *)field->initial + part->offset);
    }
    return true;
}

bool ll_value_read(const ll_value_reader *reader, const ll_field *field, void *value,
                   const cJSON *json, ll_error *error) {
    switch (field->kind) {
    case LL_BOOL:
        if (!cJSON_IsBool(json)) return ll_json_expected(error, "true or false", json);
        *(bool *)value = cJSON_IsTrue(json);
        return true;
    case LL_VEC2:
    case LL_VEC3:
    case LL_VEC4:
    case LL_COLOR:
    case LL_MAT4: return read_floats(field, value, ll__kind(field->kind)->floats, json, error);
    case LL_QUAT: return read_quat(field, value, json, error);
    case LL_ROTATION: return read_rotation(field, value, json, error);
    case LL_STRING:
        if (!cJSON_IsString(json)) return ll_json_expected(error, "a string", json);
        return store_text(reader, value, json->valuestring);
    case LL_ENTITY:
    case LL_PREFAB: return read_reference(reader, field, value, json, error);
    case LL_ASSET: return read_asset(reader, field, value, json, error);
    case LL_BLOB: return read_blob(reader, value, json, error);
    case LL_JSON: return read_any_json(reader, value, json);
    case LL_ENUM: return read_enum(field, value, json, error);
    case LL_LIST: return read_list(reader, field, value, json, error);
    case LL_STRUCT: return read_struct(reader, field, value, json, error);
    default: return ll__number_read(field, value, json, error);
    }
}
