/* Reading objects again when types have come, changed or gone. Their text stays as it is: a field
 * that has been renamed is read under its new name, and written so by the next edit to its entry.
 */
#include <string.h>

#include "world/base/error.h"
#include "world/scene/object_json.h"
#include "world/scene/transaction.h"
#include "world/scene/types.h"
#include "world/schema/migrate.h"

/* --- Renamed fields --- */

/* Where both names are written, the old one is left, to be flagged as unknown. */
static void rename_key(const cJSON *object, cJSON *member, const char *name) {
    if (ll_json_member(object, name)) return;
    size_t size = strlen(name) + 1;
    if (!(member->type & cJSON_StringIsConst)) cJSON_free(member->string);
    member->type &= ~cJSON_StringIsConst;
    member->string = memcpy(cJSON_malloc(size), name, size);
}

static void rename_in_value(const ll_field *field, const cJSON *json) {
    if (!field || !field->renames) return;
    if (field->kind == LL_LIST) {
        for (const cJSON *item = cJSON_IsArray(json) ? json->child : NULL; item; item = item->next)
            rename_in_value(field->item, item);
        return;
    }
    for (cJSON *member = ll__first_member(json); member; member = member->next) {
        const ll_field *renamed = ll_field_find_renamed(field, member->string);
        if (renamed) rename_key(json, member, renamed->name);
        rename_in_value(ll_field_find(field, member->string), member);
    }
}

static void rename_in_override(const ll_scene *scene, const cJSON *overrides, cJSON *value) {
    ll_pointer pointer;
    ll_error ignored;
    if (!ll_pointer_parse(&pointer, value->string, &ignored) ||
        pointer.count < LL__COMPONENT_STEPS || strcmp(pointer.steps[0], "components") != 0)
        return;
    const ll_type *type = ll__key_type(scene, pointer.steps[1], NULL);
    const ll_field *field = type ? &type->value : NULL;
    if (!field || !field->renames) return;

    ll_text path = {0};
    for (uint32_t i = 0; i < pointer.count; i++) {
        const char *step = pointer.steps[i];
        if (field && i >= LL__COMPONENT_STEPS) {
            const ll_field *renamed = ll_field_find_renamed(field, step);
            if (renamed) step = renamed->name;
            field = field->kind == LL_STRUCT ? ll_field_find(field, step) : field->item;
        }
        ll_pointer_add_key(&path, step);
    }
    rename_key(overrides, value, ll_text_string(&path));
    rename_in_value(field, value);
    ll_text_free(&path);
}

void ll__rename_fields(const ll_scene *scene, cJSON *record) {
    if (!ll_schema_has_renames(scene->schema)) return;
    for (const cJSON *each = ll__first_member(ll_json_member(record, "components")); each;
         each = each->next) {
        const ll_type *type = ll__key_type(scene, each->string, NULL);
        if (type) rename_in_value(&type->value, each);
    }
    for (const cJSON *member = ll__first_member(ll_json_member(record, "overrides")); member;
         member = member->next)
        for (cJSON *value = ll__first_member(member); value; value = value->next)
            rename_in_override(scene, member, value);
}

/* --- Reading again --- */

typedef LL_VEC(ll_object *) object_list;

static bool is_outdated(const ll_scene *scene, const ll_object *object) {
    for (uint32_t i = 0; i < object->component_count; i++) {
        const ll_type *type = ll__components(object)[i]->type;
        if (type && type != ll_schema_type(scene->schema, type->id)) return true;
    }
    return false;
}

/* No index leads from a type to its objects: it would cost each of them memory, for a rare edit. */
static void find_outdated(ll_scene *scene, object_list *found) {
    LL_VEC_EACH (ll_document *const, document, &scene->documents) {
        for (const ll_object *each = (*document)->top.first_child; each;
             each = ll_object_walk(each, NULL)) {
            scene->objects_visited++;
            if (each->odd_content || is_outdated(scene, each))
                ll_vec_push(found, (ll_object *)each);
        }
    }
}

static void find_odd(const ll_scene *scene, object_list *found) {
    LL_MAP_EACH (entry, &scene->troubled)
        if (((ll_object *)entry->pointer)->odd_content) ll_vec_push(found, entry->pointer);
}

static bool retype(ll_scene *scene, ll_object *object, ll_error *error) {
    ll__note_retyped(scene, object);
    if (!object->odd_content && !is_outdated(scene, object)) return true; /* Its source did it. */
    if (ll__content_refresh(scene, object, NULL, error))
        return ll__refresh_copies(scene, object, error);
    if (!error->file[0]) ll_scene_locate(scene, object, error);
    if (scene->load_errors) ll_diagnostics_add(scene->load_errors, LL_ERROR, NULL, error);
    return false;
}

bool ll__apply_types(ll_scene *scene, ll_error *error) {
    object_list objects = {0};
    if (ll_schema_replaced_since(scene->schema, scene->types_applied))
        find_outdated(scene, &objects);
    else
        find_odd(scene, &objects);
    scene->types_applied = ll_schema_version(scene->schema);
    bool valid = true;
    for (uint32_t i = 0; valid && i < objects.count; i++)
        valid = retype(scene, objects.items[i], error);
    ll_vec_free(&objects);
    return valid;
}

void ll_scene_begin_retyping(ll_scene *scene) {
    ll__transaction_begin(scene);
}

bool ll_scene_retype(ll_scene *scene, ll_error *error) {
    return ll__finish_loading(scene, error);
}
