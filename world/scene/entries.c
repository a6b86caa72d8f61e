#include "world/scene/entries.h"

#include <string.h>

#include "world/base/json_write.h"
#include "world/scene/object_json.h"
#include "world/scene/types.h"

static cJSON *defaults_of(const ll_scene *scene, const char *key) {
    const ll_type *type = ll__key_type(scene, key, NULL);
    return type ? ll__value_json(&type->value, type->value.initial) : cJSON_CreateObject();
}

static void add_components(const ll_scene *scene, const cJSON *entry, const cJSON *inherited,
                           cJSON *into) {
    bool known = inherited || !ll_json_text(entry, "prefab");
    for (const cJSON *each = ll__first_member(ll_json_member(entry, "components")); each;
         each = each->next) {
        if (ll_json_member(into, each->string)) continue;
        cJSON *values = known ? defaults_of(scene, each->string) : cJSON_CreateObject();
        const cJSON *own = ll_json_member(ll_json_member(inherited, "components"), each->string);
        for (const cJSON *field = ll__first_member(own); field; field = field->next)
            ll_json_put(values, field->string, cJSON_Duplicate(field, true));
        if (!own && strcmp(each->string, "Transform") != 0)
            cJSON_AddTrueToObject(values, LL_BACKDROP_OPTIONAL);
        ll_json_put(into, each->string, values);
    }
}

static const ll_object *find_member(const ll_scene *scene, const ll_object *instance,
                                    const char *key) {
    if (!instance || !key[0]) return instance;
    ll__id id;
    ll_text full = {0};
    ll_text_printf(&full, "%s/%s", ll_guid_spell(scene->pool, instance->guid, id.text), key);
    const ll_object *member = ll__find(scene, ll_guid_parse(full.data));
    ll_text_free(&full);
    return member;
}

static void add_overrides(const ll_scene *scene, const ll_object *member, const cJSON *overrides,
                          cJSON *into) {
    cJSON *inherited = member && ll__source_of(member) ? ll__inherited(scene, member) : NULL;
    for (const cJSON *each = ll__first_member(overrides); inherited && each; each = each->next) {
        ll__target target;
        ll_error ignored;
        if (!ll__target_parse(scene, &target, each->string, &ignored)) continue;
        if (target.pointer.count == LL__COMPONENT_STEPS) {
            cJSON *values = defaults_of(scene, target.pointer.steps[1]);
            cJSON_AddTrueToObject(ll_json_put(into, each->string, values), LL_BACKDROP_OPTIONAL);
        } else if (cJSON_IsArray(each)) {
            cJSON *value = ll__target_value(inherited, &target);
            if (value) ll_json_put(into, each->string, value);
        }
    }
    cJSON_Delete(inherited);
}

void ll_scene_add_backdrop(const ll_scene *scene, const ll_object *object, const cJSON *entry,
                           cJSON *backdrop) {
    bool is_instance = ll_json_text(entry, "prefab") != NULL;
    const ll_object *instance = is_instance && object && ll__source_of(object) ? object : NULL;
    cJSON *inherited = instance ? ll__inherited(scene, instance) : NULL;
    add_components(scene, entry, inherited, ll__json_object_at(backdrop, "components"));
    cJSON_Delete(inherited);

    cJSON *overrides = ll__json_object_at(backdrop, "overrides");
    for (const cJSON *each = ll__first_member(ll_json_member(entry, "overrides")); each;
         each = each->next)
        add_overrides(scene, find_member(scene, instance, each->string), each,
                      ll__json_object_at(overrides, each->string));
    if (is_instance) return;
    ll_json_put(backdrop, "name", cJSON_CreateString(ll_json_text(entry, "id")));
    ll_json_put(backdrop, "active", cJSON_CreateTrue());
}

const ll_object *ll_object_first_copy(const ll_object *source) {
    return ll__first_copy(source);
}

const ll_object *ll_object_next_copy(const ll_object *copy) {
    return ll__next_copy(copy);
}

static bool is_unwritten(const ll_document *document) {
    return document->made && document->saved_edits == 0;
}

const ll_object *ll_scene_unwritten_prefab(const ll_scene *scene, const char *name) {
    ll_path path;
    ll_error ignored;
    if (!ll_path_resolve(&path, ll_scene_folder(scene), name, &ignored)) return NULL;
    const ll_document *document = ll_map_get(&scene->documents_by_path, ll_hash_text(path.text));
    return document && is_unwritten(document) ? document->top.first_child : NULL;
}

bool ll_scene_prefab_used(const ll_scene *scene, const ll_object *root, const ll_map *except) {
    for (const ll_object *copy = ll__first_copy(root); copy; copy = ll__next_copy(copy))
        if (!ll_map_find(except, ll_guid_key(copy->guid))) return true;
    LL_MAP_EACH (referrer, ll_index_get(&scene->referrers, root->guid.owner))
        if (!ll_map_find(except, referrer->key)) return true;
    return false;
}

/* Whether an entry says nothing but its id. */
static bool is_bare(const char *text) {
    ll_json_cursor cursor = ll_json_enter((ll_span){text, strlen(text)});
    ll_json_next(&cursor);
    return !ll_json_next(&cursor);
}

bool ll__document_vacant(const ll_scene *scene, const ll_document *document) {
    const ll_object *root = document->first;
    return is_unwritten(document) && root && root == document->last &&
           is_bare(ll_object_text(root)) && !ll_scene_prefab_used(scene, root, &(ll_map){0});
}

void ll_scene_write_unwritten(const ll_scene *scene, ll_text *out) {
    ll_write_begin_array(out);
    LL_VEC_EACH (ll_document *const, each, &scene->documents) {
        if (is_unwritten(*each) && !ll__document_vacant(scene, *each))
            ll_write_string(out, (*each)->path.text);
    }
    ll_write_end_array(out);
}

bool ll__document_reuse(const ll_scene *scene, ll_document *document, const char *text) {
    if (!ll__document_vacant(scene, document)) return false;
    const char *root = strstr(text, ll_object_text(document->first));
    if (!root) return false;
    ll_text_truncate(&document->head, 0);
    ll_text_append(&document->head, text, (size_t)(root - text) - document->opening.size);
    ll__types_note(document, ll_types_in((ll_span){text, strlen(text)}));
    return true;
}
