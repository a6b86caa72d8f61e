/* The operations `duplicate` and `paste`: copies with new ids, whose references to one another
 * follow. */
#include <string.h>

#include "world/base/error.h"
#include "world/scene/ops.h"

typedef struct duplication {
    ll__op *op;
    LL_VEC(ll_object *) originals; /* Those with records, depth first. */
    cJSON *ids;                    /* The new id for each of theirs. */
    ll_map ids_by_hash, given_by_hash;
} duplication;

/* The new id of the copied object that `id` is, or is part of; else NULL. Gives the length of that
 * part: "e1/gun" and "e1#trail" follow "e1". */
static const cJSON *find_renamed(const duplication *work, const char *id, size_t *length) {
    const char *colon = strrchr(id, ':');
    *length = colon ? (size_t)(colon - id) : 0;
    *length += strcspn(id + *length, "/#");
    return ll_map_get(&work->ids_by_hash, ll_hash_bytes(id, *length));
}

static void rename_inside(const ll__rewriter *rewriter, const char *id, ll_text *out) {
    size_t length = 0;
    const cJSON *renamed = find_renamed(rewriter->context, id, &length);
    if (renamed) ll_text_add(out, renamed->valuestring);
    ll_text_add(out, renamed ? id + length : id);
}

/* A replayed operation brings the ids that it made up the first time. */
static bool take_given_ids(duplication *work, ll_error *error) {
    const cJSON *given = ll_json_member(work->op->json, "ids");
    if (!given) return true;
    if (!cJSON_IsObject(given)) return ll_json_expected(error, "an object of new ids", given);
    for (cJSON *id = given->child; id; id = id->next) {
        if (!ll__check_id(id, error)) return ll_error_in_key(error, id->string);
        ll_map_put(&work->given_by_hash, ll_hash_text(id->string), id);
    }
    return true;
}

static void choose_id(duplication *work, const ll_document *document, const char *old) {
    ll__id made;
    const cJSON *wanted = ll_map_get(&work->given_by_hash, ll_hash_text(old));
    if (!wanted) ll__new_id(work->op->scene, document, &made);
    ll_map_put(&work->ids_by_hash, ll_hash_text(old),
               cJSON_AddStringToObject(work->ids, old, wanted ? wanted->valuestring : made.text));
}

static void finish(duplication *work) {
    ll__op_choose(work->op, "ids", work->ids);
    ll_vec_free(&work->originals);
    ll_map_free(&work->ids_by_hash);
    ll_map_free(&work->given_by_hash);
}

/* --- Duplicating --- */

static void choose_ids(duplication *work, const ll_object *root) {
    for (const ll_object *each = root; each; each = ll_object_walk(each, root)) {
        if (ll__instance_of(each)) continue;
        ll__id buffer;
        choose_id(work, root->document, ll__local_id(work->op->scene, each, &buffer));
        ll_vec_push(&work->originals, (ll_object *)each);
    }
}

static ll_object *insert_copy(const duplication *work, const ll_object *original,
                              const char *new_id, ll__position position, ll_error *error) {
    ll_scene *scene = work->op->scene;
    cJSON *record = ll__record_parse(original);
    ll__rewrite_object(&(ll__rewriter){scene, work, .rename = rename_inside}, record);
    ll_json_put(record, "id", cJSON_CreateString(new_id));
    /* A name that defaulted to the id would now be a random one. */
    if (!ll_json_member(record, "name"))
        cJSON_AddStringToObject(record, "name", ll_string_text(original->name));
    ll_object *copy = ll__record_insert(scene, original->document, record, position, error);
    cJSON_Delete(record);
    return copy;
}

/* The copy is the original's next sibling, so it may follow the original's subtree in the file
 * only as far as the sibling that follows now. */
static ll__position position_after(const duplication *work, ll_object *root) {
    ll_object *last = root;
    LL_VEC_EACH (ll_object *const, each, &work->originals) {
        uint64_t order = (*each)->record.order;
        if (order > last->record.order && (!root->next || order < root->next->record.order))
            last = *each;
    }
    return (ll__position){last, root->next};
}

static bool insert_copies(const duplication *work, ll_object *root, ll_error *error) {
    ll__position position = position_after(work, root);
    const cJSON *id = work->ids->child;
    for (uint32_t i = 0; i < work->originals.count; i++, id = id->next) {
        ll_object *copy =
            insert_copy(work, work->originals.items[i], id->valuestring, position, error);
        if (!copy) return false;
        if (i == 0) ll__op_created(work->op, copy);
        position = (ll__position){copy, NULL};
    }
    return true;
}

bool ll__op_duplicate(ll__op *op, ll_error *error) {
    ll_object *root = ll__op_object(op, "id", error);
    if (!root || !ll__op_check_free(root, "duplicated", error)) return false;
    duplication work = {.op = op, .ids = cJSON_CreateObject()};
    bool done = take_given_ids(&work, error) || ll_error_in_key(error, "ids");
    if (done) {
        choose_ids(&work, root);
        done = insert_copies(&work, root, error) ||
               ll_error_at(error, ll_json_member(op->json, "ids") ? "/ids" : "/id");
    }
    finish(&work);
    return done;
}

/* --- Pasting --- */

typedef struct destination {
    ll_document *document;
    const ll_object *parent; /* NULL for the top of the scene. */
    const char *from_folder;
} destination;

/* Its prefab may declare the types by which its references are found. */
static bool prepare_entry(duplication *work, const destination *to, const cJSON *entry,
                          ll_error *error) {
    const char *id = ll_json_text(entry, "id");
    if (!id) return ll_json_expected(error, "an object with an \"id\"", entry);
    if (ll_map_find(&work->ids_by_hash, ll_hash_text(id))) {
        ll_fail(error, LL_ERROR_INVALID, "\"%s\" is there twice", id);
        return ll_error_at(error, "/id");
    }
    choose_id(work, to->document, id);
    const char *prefab = ll_json_text(entry, "prefab");
    ll_scene *scene = work->op->scene;
    return !prefab ||
           (ll__prefab_open(scene, to->from_folder, prefab, error) &&
            ll__finish_loading(scene, error)) ||
           ll_error_at(error, "/prefab");
}

static bool paste_entry(duplication *work, const destination *to, const cJSON *entry,
                        ll_error *error) {
    ll_scene *scene = work->op->scene;
    const char *parent = ll_json_text(entry, "parent");
    size_t length = 0;
    bool is_root = !parent || !find_renamed(work, parent, &length);
    const cJSON *id = ll_map_get(&work->ids_by_hash, ll_hash_text(ll_json_text(entry, "id")));

    cJSON *record = cJSON_Duplicate(entry, true);
    ll__rewrite_object(&(ll__rewriter){scene, work, rename_inside, .from_folder = to->from_folder,
                                       .to_folder = ll_scene_folder(scene)},
                       record);
    ll__rewriter into = ll__rewriter_into(scene, to->document);
    ll__rewrite_object(&into, record);
    ll_json_put(record, "id", cJSON_CreateString(id->valuestring));
    ll__id local;
    if (is_root && to->parent)
        ll_json_put(record, "parent", cJSON_CreateString(ll__local_id(scene, to->parent, &local)));
    else if (is_root)
        cJSON_DeleteItemFromObjectCaseSensitive(record, "parent");
    const ll_object *copy = ll__record_insert(scene, to->document, record,
                                              (ll__position){to->document->last, NULL}, error);
    cJSON_Delete(record);
    if (copy && is_root) ll__op_created(work->op, copy);
    return copy != NULL;
}

typedef bool entry_fn(duplication *work, const destination *to, const cJSON *entry,
                      ll_error *error);

static bool each_entry(duplication *work, const destination *to, entry_fn *visit, ll_error *error) {
    const cJSON *objects = ll_json_member(work->op->json, "objects");
    if (!cJSON_IsArray(objects))
        return ll_json_expected(error, "an array of objects", objects) ||
               ll_error_at(error, "/objects");
    size_t index = 0;
    for (const cJSON *entry = objects->child; entry; entry = entry->next, index++)
        if (!visit(work, to, entry, error))
            return ll_error_in_index(error, index) || ll_error_in_key(error, "objects");
    return true;
}

bool ll__op_paste(ll__op *op, ll_error *error) {
    ll_object *parent = NULL;
    ll_document *file = NULL;
    if (!ll__op_destination(op, NULL, &parent, &file, error)) return false;
    const cJSON *folder = ll_json_member(op->json, "folder");
    if (folder && !cJSON_IsString(folder))
        return ll_json_expected(error, "a path in a string", folder) ||
               ll_error_at(error, "/folder");
    destination to = {file, parent, folder ? folder->valuestring : ll_scene_folder(op->scene)};
    duplication work = {.op = op, .ids = cJSON_CreateObject()};
    bool done = (take_given_ids(&work, error) || ll_error_in_key(error, "ids")) &&
                each_entry(&work, &to, prepare_entry, error) &&
                each_entry(&work, &to, paste_entry, error);
    finish(&work);
    return done;
}
