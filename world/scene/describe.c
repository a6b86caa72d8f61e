/* An object as clients see it: resolved, with full ids, and with defaults left out. */
#include <string.h>

#include "world/base/json_write.h"
#include "world/scene/object_json.h"
#include "world/schema/value.h"

static void drop_defaults(const ll_authored *component, cJSON *json) {
    if (!component->type) return;
    const ll_field *whole = &component->type->value;
    for (const ll_field *field = whole->fields; field < whole->fields + whole->count; field++)
        if (ll_value_equal(field, component->value + field->offset,
                           (const char *)whole->initial + field->offset))
            cJSON_DeleteItemFromObjectCaseSensitive(json, field->name);
    if (component->enabled) cJSON_DeleteItemFromObjectCaseSensitive(json, "$enabled");
}

static bool is_written_first(const char *key) {
    return strcmp(key, "id") == 0 || strcmp(key, "name") == 0 || strcmp(key, "parent") == 0 ||
           strcmp(key, "active") == 0;
}

void ll_object_write_json(const ll_scene *scene, const ll_object *object, ll_text *out) {
    cJSON *record = ll__record_parse(ll__holder(object));
    cJSON *json = ll__resolve(scene, object, record, NULL);
    if (ll__is_instance(object) && ll_json_member(record, "overrides"))
        ll_json_put(json, "overrides", cJSON_Duplicate(ll_json_member(record, "overrides"), true));
    if (object->mode == LL_MODE_CONVERT) cJSON_DeleteItemFromObjectCaseSensitive(json, "mode");
    ll__rewriter rewriter = ll__rewriter_out_of(scene, object->document);
    ll__rewrite_object(&rewriter, json);
    const cJSON *components = ll_json_member(json, "components");
    for (uint32_t i = 0; i < object->component_count; i++)
        drop_defaults(ll__components(object)[i],
                      ll_json_member(components, ll_string_text(ll__components(object)[i]->key)));

    ll__id id;
    const ll_object *parent = ll_object_parent(object);
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "id"), ll_guid_spell(scene->pool, object->guid, id.text));
    if (strcmp(ll_string_text(object->name), id.text) != 0)
        ll_write_string(ll_write_key(out, "name"), ll_string_text(object->name));
    if (parent)
        ll_write_string(ll_write_key(out, "parent"),
                        ll_guid_spell(scene->pool, parent->guid, id.text));
    if (!object->active) ll_write_bool(ll_write_key(out, "active"), false);
    for (const cJSON *member = json->child; member; member = member->next)
        if (!is_written_first(member->string))
            ll_write_json(ll_write_key(out, member->string), member);
    ll_write_end_object(out);
    cJSON_Delete(json);
    cJSON_Delete(record);
}

void ll_object_write_copy(const ll_scene *scene, const ll_object *root, ll_text *out) {
    ll__rewriter rewriter = ll__rewriter_out_of(scene, root->document);
    for (const ll_object *each = root; each; each = ll_object_walk(each, root)) {
        if (ll__instance_of(each)) continue;
        ll__id id;
        cJSON *record = ll__record_parse(each);
        ll__rewrite_object(&rewriter, record);
        ll_json_put(record, "id",
                    cJSON_CreateString(ll_guid_spell(scene->pool, each->guid, id.text)));
        /* A name that defaults to the id would become the copy's random one. */
        if (!ll_json_member(record, "name"))
            cJSON_AddStringToObject(record, "name", ll_string_text(each->name));
        ll_write_json(out, record);
        cJSON_Delete(record);
    }
}
