/* The operation `duplicate`. */
#include <string.h>

#include "world/base/error.h"
#include "world/scene/ops.h"

typedef struct duplication {
    ll__op *op;
    LL_VEC(ll_object *) originals; /* Those with records, depth first. */
    cJSON *ids;                    /* The new id for each of theirs. */
    ll_map ids_by_hash;
} duplication;

/* "e1/gun" and "e1#trail" follow "e1". */
static void rename_inside(const ll__rewriter *rewriter, const char *id, ll_text *out) {
    const duplication *work = rewriter->context;
    size_t first = strcspn(id, "/#");
    const cJSON *renamed =
        strchr(id, ':') ? NULL : ll_map_get(&work->ids_by_hash, ll_hash_bytes(id, first));
    if (renamed) ll_text_add(out, renamed->valuestring);
    ll_text_add(out, renamed ? id + first : id);
}

/* A replayed operation brings the ids that it made up the first time. */
static bool take_given_ids(duplication *work, ll_error *error) {
    const cJSON *given = ll_json_member(work->op->json, "ids");
    if (!given) return true;
    if (!cJSON_IsObject(given)) return ll_json_expected(error, "an object of new ids", given);
    for (cJSON *id = given->child; id; id = id->next) {
        if (!ll__check_id(id, error)) return ll_error_in_key(error, id->string);
        ll_map_put(&work->ids_by_hash, ll_hash_text(id->string), id);
    }
    return true;
}

static void choose_ids(duplication *work, const ll_object *root) {
    ll_map given = work->ids_by_hash;
    work->ids_by_hash = (ll_map){0};
    for (const ll_object *each = root; each; each = ll_object_walk(each, root)) {
        if (each->instance) continue;
        ll__id buffer;
        ll__id made;
        const char *old = ll__local_id(work->op->scene, each, &buffer);
        const cJSON *wanted = ll_map_get(&given, ll_hash_text(old));
        if (!wanted) ll__new_id(work->op->scene, root->document, &made);
        ll_map_put(
            &work->ids_by_hash, ll_hash_text(old),
            cJSON_AddStringToObject(work->ids, old, wanted ? wanted->valuestring : made.text));
        ll_vec_push(&work->originals, (ll_object *)each);
    }
    ll_map_free(&given);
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
    ll__op_choose(op, "ids", work.ids);
    ll_vec_free(&work.originals);
    ll_map_free(&work.ids_by_hash);
    return done;
}
