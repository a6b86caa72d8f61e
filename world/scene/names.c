/* Ids as files and requests spell them. Inside a prefab's file, its objects go without the file's
 * name; everywhere else they are "file:id". */
#include <stdio.h>
#include <string.h>

#include "world/base/error.h"
#include "world/scene/model.h"

const char *ll__local_id(const ll_scene *scene, const ll_object *object, ll__id *id) {
    ll_guid_spell(scene->pool, object->guid, id->text);
    return ll__shorten_id(object->document, id->text);
}

bool ll__full_id(const ll_document *document, const char *local, ll__id *id) {
    if (!document->is_prefab || strchr(local, ':'))
        return ll_copy_text(id->text, sizeof id->text, local);
    int size = snprintf(id->text, sizeof id->text, "%s:%s", document->name.text, local);
    return size > 0 && (size_t)size < sizeof id->text;
}

const char *ll__shorten_id(const ll_document *document, const char *id) {
    if (ll__is_main(document)) return id;
    size_t length = strlen(document->name.text);
    bool inside = strncmp(id, document->name.text, length) == 0 && id[length] == ':';
    return inside && id[length + 1] ? id + length + 1 : id;
}

bool ll__guid_in(const ll_document *document, const char *local, ll_guid *guid, ll_error *error) {
    ll__id id;
    *guid = local[0] && ll__full_id(document, local, &id) ? ll_guid_parse(id.text) : (ll_guid){0};
    if (local[0] == '~' && !strchr(local, ':'))
        return ll_fail(error, LL_ERROR_INVALID,
                       "\"%s\" was made at run time, so the scene cannot refer to it", local);
    return !ll_guid_is_null(*guid) ||
           ll_fail(error, LL_ERROR_INVALID, "\"%s\" is not an id; ids are made of A-Z a-z 0-9 _ -",
                   local);
}

void ll__id_through_instance(const ll_scene *scene, const ll_object *instance, const char *local,
                             ll_text *out) {
    if (strchr(local, ':')) {
        ll_text_add(out, local);
        return;
    }
    ll__id id;
    ll_text_add(out, ll__local_id(scene, instance, &id));
    /* The instance is the prefab's root, so the root's own id drops out. */
    const char *root = ll__source_of(instance)->document->root_id;
    size_t first = strcspn(local, "/#");
    if (first == strlen(root) && strncmp(local, root, first) == 0)
        local += first;
    else
        ll_text_char(out, '/');
    ll_text_add(out, local);
}

bool ll__id_within_prefab(const ll_scene *scene, const ll_object *instance, const char *local,
                          ll_text *out) {
    if (strchr(local, ':')) {
        ll_text_add(out, local);
        return true;
    }
    ll__id id;
    const char *own = ll__local_id(scene, instance, &id);
    size_t first = strcspn(local, "/#");
    if (first != strlen(own) || strncmp(local, own, first) != 0) return false;

    size_t length = strcspn(local, "#");
    ll_guid guid = {0};
    ll_error ignored;
    ll_copy_text(id.text, length < sizeof id.text ? length + 1 : sizeof id.text, local);
    ll__guid_in(instance->document, id.text, &guid, &ignored);
    const ll_object *member = ll__find(scene, guid);
    /* A member that is gone is taken for one of the prefab's own objects. */
    ll_text_add(out,
                member ? ll__local_id(scene, ll__source_of(member), &id) : id.text + first + 1);
    ll_text_add(out, local + length);
    return true;
}

const char *ll__override_key(const ll_scene *scene, const ll_object *object, ll__id *key) {
    return ll__instance_of(object) ? strchr(ll__local_id(scene, object, key), '/') + 1 : "";
}

const ll_type *ll__key_type(const ll_scene *scene, const char *key, ll_error *why_not) {
    char name[LL_POINTER_BYTES_MAX];
    const char *suffix = strchr(key, '#');
    size_t size = (size_t)(suffix ? suffix - key : 0) + 1;
    if (suffix) ll_copy_text(name, size < sizeof name ? size : sizeof name, key);

    const ll_type *type = ll_schema_find(scene->schema, suffix ? name : key);
    if (type && ll_type_on_side(type, LL_SIDE_AUTHORING)) return type;
    if (why_not) ll_schema_require(scene->schema, suffix ? name : key, LL_SIDE_AUTHORING, why_not);
    return NULL;
}

bool ll__check_id(const cJSON *id, ll_error *error) {
    if (!cJSON_IsString(id)) return ll_json_expected(error, "an id in a string", id);
    return ll_id_valid(id->valuestring) ||
           ll_fail(error, LL_ERROR_INVALID, "an id is 1 to %d of A-Z a-z 0-9 _ -, unlike \"%s\"",
                   LL_ID_BYTES_MAX, id->valuestring);
}
