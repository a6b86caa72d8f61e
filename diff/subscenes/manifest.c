#include "diff/subscenes/manifest.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "diff/recording/lines.h"
#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/base/json_write.h"

uint64_t ll_json_hash(const cJSON *text) {
    return cJSON_IsString(text) ? strtoull(text->valuestring, NULL, 16) : 0;
}

static uint32_t count_at(const cJSON *object, const char *key) {
    double number = cJSON_GetNumberValue(ll_json_member(object, key));
    return number >= 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

static const char *text_at(const cJSON *object, const char *key) {
    return ll_json_text(object, key) ? ll_json_text(object, key) : "";
}

/* --- Sections --- */

static void write_point(ll_vec3 point, ll_text *out) {
    ll_write_begin_array(out);
    ll_write_f32(out, point.x);
    ll_write_f32(out, point.y);
    ll_write_f32(out, point.z);
    ll_write_end_array(out);
}

void ll_bounds_write(const ll_extent *bounds, ll_text *out) {
    write_point(bounds->min, ll_write_key(out, "min"));
    write_point(bounds->max, ll_write_key(out, "max"));
}

static float axis_at(const cJSON *point, int axis) {
    double number = cJSON_GetNumberValue(cJSON_GetArrayItem(point, axis));
    return fabs(number) <= FLT_MAX ? (float)number : 0;
}

static ll_vec3 point_at(const cJSON *object, const char *key) {
    const cJSON *point = ll_json_member(object, key);
    return (ll_vec3){axis_at(point, 0), axis_at(point, 1), axis_at(point, 2)};
}

void ll_manifest_write_sections(const ll_outlines *sections, ll_text *out) {
    ll_write_begin_array(ll_write_key(out, "sections"));
    LL_VEC_EACH (const ll_outline, section, sections) {
        ll_write_begin_object(out);
        ll_write_uint(ll_write_key(out, "number"), section->number);
        ll_write_uint(ll_write_key(out, "entities"), section->entities);
        ll_bounds_write(&section->bounds, out);
        ll_write_hash(ll_write_key(out, "file"), section->file);
        ll_write_end_object(out);
    }
    ll_write_end_array(out);
}

static bool read_sections(ll_manifest *manifest) {
    const cJSON *each = NULL;
    cJSON_ArrayForEach (each, ll_json_member(manifest->json, "sections")) {
        ll_outline section = {count_at(each, "number"),
                              count_at(each, "entities"),
                              {point_at(each, "min"), point_at(each, "max")},
                              ll_json_hash(ll_json_member(each, "file"))};
        uint32_t count = manifest->sections.count;
        if (count ? section.number <= manifest->sections.items[count - 1].number : section.number)
            return false;
        ll_vec_push(&manifest->sections, section);
    }
    return manifest->sections.count > 0;
}

const ll_outline *ll_manifest_section(const ll_manifest *manifest, uint32_t number) {
    for (uint32_t i = 0; manifest && i < manifest->sections.count; i++)
        if (manifest->sections.items[i].number == number) return &manifest->sections.items[i];
    return NULL;
}

/* --- Problems --- */

/* Errors first, so that the bound never hides them all. */
void ll_manifest_write_problems(const ll_diagnostics *problems, ll_text *out) {
    uint32_t room = LL_MANIFEST_PROBLEMS_MAX;
    ll_write_begin_array(ll_write_key(out, "problems"));
    for (int severity = LL_ERROR; severity >= LL_WARNING; severity--) {
        LL_VEC_EACH (const ll_diagnostic, problem, &problems->list) {
            if ((int)problem->severity != severity || room == 0) continue;
            room--;
            ll_write_begin_object(out);
            ll_write_bool(ll_write_key(out, "error"), severity == LL_ERROR);
            ll_write_string(ll_write_key(out, "object"), problem->object);
            ll_write_string(ll_write_key(out, "file"), problem->error.file);
            ll_write_uint(ll_write_key(out, "line"), problem->error.line);
            ll_write_uint(ll_write_key(out, "column"), problem->error.column);
            ll_write_string(ll_write_key(out, "path"), problem->error.path);
            ll_write_string(ll_write_key(out, "message"), problem->error.message);
            ll_write_end_object(out);
        }
    }
    ll_write_end_array(out);
}

void ll_manifest_problems(const ll_manifest *manifest, ll_map *told, ll_diagnostics *problems) {
    const cJSON *each = NULL;
    cJSON_ArrayForEach (each, ll_json_member(manifest->json, "problems")) {
        ll_error error;
        ll_fail(&error, LL_ERROR_INVALID, "%s", text_at(each, "message"));
        ll_error_at(&error, text_at(each, "path"));
        ll_error_in_file(&error, text_at(each, "file"));
        error.line = count_at(each, "line");
        error.column = count_at(each, "column");
        uint64_t hash = ll_hash_mix(ll_hash_text(text_at(each, "object")), error.line);
        if (ll_map_insert(told, ll_hash_mix(hash, ll_hash_text(error.message)) | 1)->number++)
            continue;
        ll_severity severity = cJSON_IsTrue(ll_json_member(each, "error")) ? LL_ERROR : LL_WARNING;
        ll_diagnostics_add(problems, severity, text_at(each, "object"), &error);
    }
}

/* --- Life --- */

ll_manifest *ll_manifest_read(cJSON *json, ll_pool *pool) {
    ll_manifest *manifest = ll_alloc(sizeof *manifest);
    *manifest = (ll_manifest){.holders = 1, .pool = pool, .json = json};
    if (!read_sections(manifest)) {
        ll_manifest_release(manifest);
        return NULL;
    }
    const cJSON *each = NULL;
    cJSON_ArrayForEach (each, ll_json_member(json, "needs")) {
        ll_guid guid = ll_guid_intern(pool, cJSON_GetStringValue(each));
        if (!ll_guid_is_null(guid)) ll_vec_push(&manifest->needs, guid);
    }
    manifest->ids = ll_json_hash(ll_json_member(json, "ids"));
    ll__read_base64(ll_json_member(json, "filter"), &manifest->filter);
    cJSON_DeleteItemFromObjectCaseSensitive(json, "filter");
    return manifest;
}

ll_manifest *ll_manifest_retain(ll_manifest *manifest) {
    if (manifest) manifest->holders++;
    return manifest;
}

void ll_manifest_release(ll_manifest *manifest) {
    if (!manifest || --manifest->holders > 0) return;
    LL_VEC_EACH (const ll_guid, guid, &manifest->needs)
        ll_guid_release(manifest->pool, *guid);
    ll_vec_free(&manifest->needs);
    ll_vec_free(&manifest->sections);
    ll_text_free(&manifest->filter);
    cJSON_Delete(manifest->json);
    ll_free(manifest);
}
