/* Finding the ids, file paths and 64-bit integers in an object's JSON, and changing them. What is
 * unknown to the schema is left as it is. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "world/scene/object_json.h"
#include "world/schema/value_json.h"

static bool replace_text(cJSON *json, ll_text *text) {
    bool changed = strcmp(json->valuestring, ll_text_string(text)) != 0;
    if (changed) cJSON_SetValuestring(json, ll_text_string(text));
    ll_text_free(text);
    return changed;
}

static bool rewrite_id(const ll__rewriter *rewriter, cJSON *json) {
    if (!rewriter->rename || !cJSON_IsString(json)) return false;
    ll_text id = {0};
    rewriter->rename(rewriter, json->valuestring, &id);
    return replace_text(json, &id);
}

static bool rewrite_path(const ll__rewriter *rewriter, cJSON *json) {
    if (!rewriter->from_folder || !cJSON_IsString(json) ||
        strcmp(rewriter->from_folder, rewriter->to_folder) == 0)
        return false;
    ll_path file;
    ll_path whole;
    ll_path moved;
    ll_error ignored; /* A bad path stays, to be reported when it is read. */
    const char *part = ll_asset_file(json->valuestring, &file);
    if (!ll_path_join(&whole, rewriter->from_folder, file.text, &ignored) ||
        !ll_path_relative(&moved, rewriter->to_folder, whole.text))
        return false;
    ll_text path = {0};
    ll_text_add(&path, moved.text);
    ll_text_add(&path, part);
    return replace_text(json, &path);
}

/* Most JSON readers round a bare 64-bit integer. A bad one stays, to be reported when it is read.
 */
static bool spell_integer(const ll_field *field, cJSON *json) {
    uint64_t value = 0;
    ll_error ignored;
    if (!cJSON_IsNumber(json) ||
        !ll_value_read(&(ll_value_reader){0}, field, &value, json, &ignored))
        return false;
    char digits[sizeof "18446744073709551615"] = "";
    if (field->kind == LL_I64)
        (void)snprintf(digits, sizeof digits, "%" PRId64, (int64_t)value);
    else
        (void)snprintf(digits, sizeof digits, "%" PRIu64, value);
    cJSON_free(json->valuestring);
    json->valuestring = memcpy(cJSON_malloc(sizeof digits), digits, sizeof digits);
    json->type = cJSON_String;
    return true;
}

bool ll__rewrite_value(const ll__rewriter *rewriter, const ll_field *field, cJSON *json) {
    if (!field || !json || !(field->refers || field->owns || rewriter->spell_integers))
        return false;
    if (field->kind == LL_I64 || field->kind == LL_U64) return spell_integer(field, json);
    if (field->kind == LL_ENTITY) return rewrite_id(rewriter, json);
    if (field->kind == LL_PREFAB) return rewrite_path(rewriter, json);
    if (field->kind == LL_ASSET)
        return cJSON_IsString(json) && ll_asset_is_path(field, json->valuestring) &&
               (field->count == 0 || strchr(json->valuestring, '.')) &&
               rewrite_path(rewriter, json);

    bool changed = false;
    if (field->kind == LL_LIST && cJSON_IsArray(json))
        for (cJSON *item = json->child; item; item = item->next)
            changed |= ll__rewrite_value(rewriter, field->item, item);
    if (field->kind == LL_STRUCT && cJSON_IsObject(json))
        for (cJSON *member = json->child; member; member = member->next)
            changed |= ll__rewrite_value(rewriter, ll_field_find(field, member->string), member);
    return changed;
}

static bool rewrite_overrides(const ll__rewriter *rewriter, const cJSON *overrides) {
    bool changed = false;
    for (cJSON *member = ll__first_member(overrides); member; member = member->next) {
        for (cJSON *value = ll__first_member(member); value; value = value->next) {
            ll__target target;
            ll_error ignored;
            if (ll__target_parse(rewriter->scene, &target, value->string, &ignored))
                changed |= ll__rewrite_value(rewriter, ll__target_field(&target), value);
        }
    }
    return changed;
}

bool ll__rewrite_object(const ll__rewriter *rewriter, cJSON *object) {
    bool changed = rewrite_id(rewriter, ll_json_member(object, "parent"));
    changed |= rewrite_path(rewriter, ll_json_member(object, "prefab"));
    changed |= rewrite_overrides(rewriter, ll_json_member(object, "overrides"));
    for (cJSON *each = ll__first_member(ll_json_member(object, "components")); each;
         each = each->next) {
        const ll_type *type = ll__key_type(rewriter->scene, each->string, NULL);
        if (type) changed |= ll__rewrite_value(rewriter, &type->value, each);
    }
    return changed;
}

static void shorten(const ll__rewriter *rewriter, const char *id, ll_text *out) {
    ll_text_add(out, ll__shorten_id(rewriter->context, id));
}

static void lengthen(const ll__rewriter *rewriter, const char *id, ll_text *out) {
    ll__id full;
    ll_text_add(out, ll__full_id(rewriter->context, id, &full) ? full.text : id);
}

ll__rewriter ll__rewriter_into(const ll_scene *scene, const ll_document *document) {
    return (ll__rewriter){scene,
                          document,
                          document->is_prefab ? shorten : NULL,
                          ll_scene_folder(scene),
                          document->folder.text,
                          .spell_integers = true};
}

ll__rewriter ll__rewriter_out_of(const ll_scene *scene, const ll_document *document) {
    return (ll__rewriter){scene,
                          document,
                          document->is_prefab ? lengthen : NULL,
                          document->folder.text,
                          ll_scene_folder(scene),
                          .spell_integers = true};
}
