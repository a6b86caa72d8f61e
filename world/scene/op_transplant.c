/* Moving a subtree into a prefab: a new one, or the one whose instance it hangs from. Its objects
 * come back as that instance's members, so references to them are renamed. A reference out of the
 * subtree cannot live in the prefab, and becomes an override on the instance. */
#include <string.h>

#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/scene/ops.h"
#include "world/schema/value.h"

typedef struct transplant {
    ll_scene *scene;
    ll_object *root;
    ll_object *instance; /* The root itself, when the prefab is new. */
    ll_document *prefab;
    LL_VEC(ll_object *) records; /* Depth first. */
    ll_map moved;                /* From the hash of each one's id to its GUID's owner. */
    cJSON *overrides;
    const char *member; /* The key of the overrides for the JSON in hand. */
    ll_text path;
} transplant;

static void collect(transplant *work) {
    for (const ll_object *each = work->root; each; each = ll_object_walk(each, work->root)) {
        ll__id id;
        if (ll__instance_of(each)) continue;
        ll_vec_push(&work->records, (ll_object *)each);
        ll_map_insert(&work->moved, ll_hash_text(ll__local_id(work->scene, each, &id)))->number =
            each->guid.owner;
    }
    work->overrides = cJSON_CreateObject();
}

static void transplant_free(transplant *work) {
    ll_vec_free(&work->records);
    ll_map_free(&work->moved);
    cJSON_Delete(work->overrides);
    ll_text_free(&work->path);
}

static bool is_moved(const transplant *work, const char *id) {
    return !strchr(id, ':') && ll_map_find(&work->moved, ll_hash_bytes(id, strcspn(id, "/#")));
}

/* Writes what the prefab calls `id`; false if it is outside. */
static bool spell_inward(const transplant *work, const char *id, ll_text *out) {
    if (!is_moved(work, id) && !strchr(id, ':'))
        return work->instance != work->root &&
               ll__id_within_prefab(work->scene, work->instance, id, out);
    ll_text_add(out, id);
    return true;
}

static void rename_inward(const ll__rewriter *rewriter, const char *id, ll_text *out) {
    spell_inward(rewriter->context, id, out);
}

/* --- References that lead outside --- */

static void lift_reference(transplant *work, cJSON *json) {
    ll_text inside = {0};
    bool stays = spell_inward(work, json->valuestring, &inside);
    ll_text_free(&inside);
    if (stays) return;
    ll_json_put(ll__json_object_at(work->overrides, work->member), work->path.data,
                cJSON_CreateString(json->valuestring));
    cJSON_free(json->valuestring);
    json->valuestring = NULL;
    json->type = cJSON_NULL;
}

static void lift_value(transplant *work, const ll_field *field, cJSON *json) {
    if (!field || !field->refers) return;
    if (field->kind == LL_ENTITY && cJSON_IsString(json)) lift_reference(work, json);
    size_t mark = work->path.size;
    size_t index = 0;
    for (cJSON *part = json->child; part; part = part->next, index++) {
        if (part->string)
            ll_pointer_add_key(&work->path, part->string);
        else
            ll_pointer_add_index(&work->path, index);
        lift_value(work, part->string ? ll_field_find(field, part->string) : field->item, part);
        ll_text_truncate(&work->path, mark);
    }
}

static void lift_at(transplant *work, const char *path, cJSON *json) {
    ll__target target;
    ll_error ignored;
    ll_text_truncate(&work->path, 0);
    ll_text_add(&work->path, path);
    if (ll__target_parse(work->scene, &target, path, &ignored))
        lift_value(work, ll__target_field(&target), json);
}

static void lift_record(transplant *work, const char *key, const cJSON *record) {
    ll_text text = {0};
    const cJSON *components = ll_json_member(record, "components");
    work->member = key;
    for (cJSON *each = components ? components->child : NULL; each; each = each->next) {
        ll_text_truncate(&text, 0);
        ll_text_add(&text, "/components");
        ll_pointer_add_key(&text, each->string);
        lift_at(work, text.data, each);
    }
    const cJSON *overrides = ll_json_member(record, "overrides");
    for (const cJSON *member = overrides ? overrides->child : NULL; member; member = member->next) {
        ll_text_truncate(&text, 0);
        ll_text_printf(&text, "%s%s%s", key, key[0] && member->string[0] ? "/" : "",
                       member->string);
        work->member = ll_text_string(&text);
        for (cJSON *each = member->child; each; each = each->next)
            lift_at(work, each->string, each);
    }
    ll_text_free(&text);
}

/* --- Moving --- */

static void turn_inward(transplant *work, const ll_object *object, cJSON *record) {
    lift_record(work, object == work->instance ? "" : ll_json_text(record, "id"), record);
    ll__rewriter rewriter = {work->scene, work, rename_inward,
                             .from_folder = object->document->folder.text,
                             .to_folder = work->prefab->folder.text};
    ll__rewrite_object(&rewriter, record);
}

/* The records from the one numbered `first`, as the prefab is to have them. */
static cJSON *pack_records(transplant *work, uint32_t first) {
    cJSON *records = cJSON_CreateArray();
    for (uint32_t i = first; i < work->records.count; i++) {
        const ll_object *object = work->records.items[i];
        ll__id id;
        cJSON *record = ll__record_parse(object);
        if (object->stray)
            ll_json_put(record, "parent",
                        cJSON_CreateString(ll__local_id(work->scene, object->parent, &id)));
        turn_inward(work, object, record);
        cJSON_AddItemToArray(records, record);
    }
    return records;
}

static bool insert_records(const transplant *work, const cJSON *records, ll_error *error) {
    for (const cJSON *record = records->child; record; record = record->next)
        if (!ll__record_insert(work->scene, work->prefab, record,
                               (ll__position){work->prefab->last, NULL}, error))
            return false;
    return true;
}

static void add_overrides(const transplant *work, cJSON *record) {
    for (const cJSON *member = work->overrides->child; member; member = member->next) {
        cJSON *into = ll__json_object_at(ll__json_object_at(record, "overrides"), member->string);
        for (const cJSON *each = member->child; each; each = each->next)
            ll_json_put(into, each->string, cJSON_Duplicate(each, true));
    }
}

static bool follow_move(const transplant *work, ll_error *error) {
    return ll__follow_transplant(work->scene, work->instance, &work->moved, error);
}

bool ll__apply_added_child(ll_scene *scene, ll_object *child, ll_error *error) {
    ll_object *instance = ll__holder(child->parent);
    transplant work = {scene, child, instance, .prefab = ll__source_of(instance)->document};
    collect(&work);
    /* The child leaves first, since a variant and its base may not have an id in common. */
    cJSON *records = pack_records(&work, 0);
    bool moved = ll__delete(scene, child, error) && insert_records(&work, records, error) &&
                 follow_move(&work, error);
    cJSON_Delete(records);
    if (moved) {
        cJSON *record = ll__record_parse(instance);
        add_overrides(&work, record);
        moved = ll__record_replace(scene, instance, record, NULL, error);
        cJSON_Delete(record);
    }
    transplant_free(&work);
    return moved;
}

/* --- A new prefab --- */

static void write_declaration(const ll_type *type, bool first, ll_text *out) {
    cJSON *json = ll_type_json(type);
    ll_text_add(out, first ? "  \"types\": {\n    " : ",\n    ");
    ll_write_string(out, type->name);
    ll_text_add(out, ": ");
    ll_write_json_spaced(out, ll_json_member(json, "fields"));
    cJSON_Delete(json);
}

/* The file declares the types that it uses, so that other scenes can use it too. */
static void write_outline(const transplant *work, const char *root_id, ll_text *out) {
    ll_map declared = {0};
    ll_text_printf(out, "{\n  \"livelink\": %d,\n", LL_SCENE_FORMAT);
    for (const ll_object *each = work->root; each; each = ll_object_walk(each, work->root)) {
        for (uint32_t i = 0; i < each->component_count; i++) {
            const ll_type *type = ll__components(each)[i]->type;
            if (type && type->declared && ll_map_insert(&declared, type->id)->number++ == 0)
                write_declaration(type, declared.count == 1, out);
        }
    }
    if (declared.count > 0) ll_text_add(out, "\n  },\n");
    ll_text_printf(out, "  \"objects\": [\n    {\"id\": \"%s\"}\n  ]\n}\n", root_id);
    ll_map_free(&declared);
}

static void move_member(cJSON *from, cJSON *to, const char *key) {
    cJSON *value = cJSON_DetachItemFromObjectCaseSensitive(from, key);
    if (value) ll_json_put(to, key, value);
}

/* Takes from the root's record what belongs to this one instance, and returns that one's record. */
static cJSON *split_root(const transplant *work, cJSON *root) {
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "id", ll_json_text(root, "id"));
    if (ll_json_text(root, "name"))
        cJSON_AddStringToObject(record, "name", ll_json_text(root, "name"));
    move_member(root, record, "parent");
    move_member(root, record, "active");
    move_member(root, record, "mode");
    ll_path path;
    ll_path_relative(&path, work->root->document->folder.text, work->prefab->path.text);
    cJSON_AddStringToObject(record, "prefab", path.text);

    cJSON *from = ll_json_member(ll_json_member(root, "components"), "Transform");
    cJSON *to = ll__json_object_at(ll__json_object_at(record, "components"), "Transform");
    /* Single axes that a variant's root overrides stay with it, and must go on winning. */
    if (!ll_json_member(ll_json_member(root, "overrides"), "")) {
        move_member(from, to, "position");
        move_member(from, to, "rotation");
    }
    ll__layer_tidy(root);
    ll__layer_tidy(record);
    return record;
}

static bool fill_prefab(transplant *work, ll_error *error) {
    ll_scene *scene = work->scene;
    cJSON *root = ll__record_parse(work->root);
    cJSON *instance = split_root(work, root);
    turn_inward(work, work->root, root);
    cJSON *records = pack_records(work, 1);
    bool filled = ll__record_replace(scene, work->prefab->first, root, NULL, error) &&
                  insert_records(work, records, error) &&
                  ll__delete_below(scene, work->root, error);
    add_overrides(work, instance);
    filled = filled && ll__record_replace(scene, work->root, instance, NULL, error) &&
             follow_move(work, error);
    cJSON_Delete(records);
    cJSON_Delete(root);
    cJSON_Delete(instance);
    return filled;
}

bool ll__op_make_prefab(ll__op *op, ll_error *error) {
    ll_object *root = ll__op_object(op, "id", error);
    if (!root || !ll__op_check_free(root, "made into a prefab", error)) return false;
    const cJSON *path = ll_json_member(op->json, "prefab");
    if (!cJSON_IsString(path))
        return ll_json_expected(error, "the new file's path in a string", path) ||
               ll_error_at(error, "/prefab");

    transplant work = {op->scene, root, .instance = root};
    ll_text outline = {0};
    ll__id id;
    collect(&work);
    write_outline(&work, ll__local_id(op->scene, root, &id), &outline);
    work.prefab = ll__prefab_create(op->scene, path->valuestring, outline.data, error);
    bool made = work.prefab && ll__finish_loading(op->scene, error) && fill_prefab(&work, error);
    if (!made) ll_error_at(error, work.prefab ? "/id" : "/prefab");
    ll_text_free(&outline);
    transplant_free(&work);
    return made;
}
