/* The operation `put`: writes one object's whole entry in its file, as `text` (kept byte for byte)
 * or as an `object`, and optionally places it `after` another entry. Undo, the journal and changes
 * from the disk are all made of it. Like a file, and unlike `set`, it may hold what is unknown. */
#include <math.h>
#include <string.h>

#include "world/base/error.h"
#include "world/scene/ops.h"
#include "world/scene/subscenes.h"

static ll_document *find_document(ll_scene *scene, const char *id, ll_error *error) {
    const char *colon = strrchr(id, ':');
    if (!colon) return scene->documents.items[0];
    if (!ll__open_prefab_of(scene, id, error)) return NULL;
    ll_path name;
    ll_path path;
    size_t size = (size_t)(colon - id) + 1;
    ll_copy_text(name.text, size < sizeof name.text ? size : sizeof name.text, id);
    if (!ll_path_resolve(&path, ll_scene_folder(scene), name.text, error)) return NULL;
    ll_document *document = ll_map_get(&scene->documents_by_path, ll_hash_text(path.text));
    if (!document) ll_fail(error, LL_ERROR_NOT_FOUND, "there is no prefab \"%s\"", name.text);
    return document;
}

/* The sibling that will follow is usually one of the next few entries, or comes after one of the
 * last few. */
static ll_object *find_hint(const ll_scene *scene, const ll_document *document, const cJSON *record,
                            const ll_object *previous) {
    enum { ENTRIES_SEARCHED_MAX = 256 };
    ll_guid guid = {0};
    ll_error ignored;
    const char *written = ll_json_text(record, "parent");
    if (written) ll__guid_in(document, written, &guid, &ignored);
    const ll_object *parent = written ? ll__find(scene, guid) : &document->top;
    const ll_object *last = parent ? parent->last_child : NULL;
    if (!last || ll__instance_of(last) ||
        (previous && last->record.order <= previous->record.order))
        return NULL; /* None follows. */
    ll_object *next = previous ? previous->record.next : document->first;
    for (int i = 0; next && i < ENTRIES_SEARCHED_MAX; i++, next = next->record.next)
        if (next->parent == parent) return next;
    for (int i = 0; previous && i < ENTRIES_SEARCHED_MAX; i++, previous = previous->record.previous)
        if (previous->parent == parent) return previous->next;
    return NULL;
}

static bool find_position(ll__op *op, const ll_document *document, const cJSON *record,
                          ll__position *position, ll_error *error) {
    *position = (ll__position){document->last, NULL};
    if (!ll_json_member(op->json, "after")) return true;
    if (!ll__op_optional_object(op, "after", &position->previous, error)) return false;
    const ll_object *previous = position->previous;
    if (previous && (previous->document != document || ll__instance_of(previous))) {
        ll_fail(error, LL_ERROR_INVALID, "\"%s\" is not an entry of the same file",
                ll_json_text(op->json, "after"));
        return ll_error_at(error, "/after");
    }
    position->hint = find_hint(op->scene, document, record, previous);
    return true;
}

/* The parent may be a member that is gone, so its instance stands in for it. */
static bool check_parent(const ll_scene *scene, const ll_document *document,
                         const ll_object *object, const cJSON *record, ll_error *error) {
    const char *written = ll_json_text(record, "parent");
    bool is_root = strcmp(ll_json_text(record, "id"), document->root_id) == 0;
    if (document->is_prefab && is_root == (written != NULL))
        return ll_fail(error, LL_ERROR_INVALID, "the one root of %s is \"%s\"", document->name.text,
                       document->root_id);
    if (!written) return true;

    ll__id owner;
    ll_guid guids[2];
    ll_copy_text(owner.text, sizeof owner.text, written);
    owner.text[strcspn(owner.text, "/")] = '\0';
    if (strcmp(owner.text, ll_json_text(record, "id")) != 0) {
        if (!ll__guid_in(document, written, &guids[0], error) ||
            !ll__guid_in(document, owner.text, &guids[1], error))
            return false;
        const ll_object *above = ll__find(scene, guids[0]);
        if (!above) above = ll__find(scene, guids[1]);
        while (above && above != object)
            above = above->parent;
        if (!above) return true;
    }
    return ll_fail(error, LL_ERROR_INVALID, "the parent \"%s\" would make a cycle", written);
}

static bool check_record(const ll_document *document, const char *id, const cJSON *record,
                         ll_error *error) {
    if (!cJSON_IsObject(record)) return ll_json_expected(error, "an object with an \"id\"", record);
    if (!ll__check_id(ll_json_member(record, "id"), error)) return ll_error_in_key(error, "id");
    if (strcmp(ll_json_text(record, "id"), ll__shorten_id(document, id)) == 0) return true;
    ll_fail(error, LL_ERROR_INVALID, "the entry's id is not \"%s\"", ll__shorten_id(document, id));
    return ll_error_in_key(error, "id");
}

static bool check_gap(const cJSON *gap, ll_error *error) {
    static const char SPACE[] = " \t\r\n";
    if (!gap) return true;
    const char *comma =
        cJSON_IsString(gap) ? gap->valuestring + strspn(gap->valuestring, SPACE) : "";
    if (*comma == ',' && !comma[1 + strspn(comma + 1, SPACE)]) return true;
    ll_fail(error, LL_ERROR_INVALID, "expected a comma, with any white space around it");
    return ll_error_at(error, "/gap");
}

static bool matrices_near(const ll_mat4 *a, const ll_mat4 *b) {
    const float tolerance = 1e-4F;
    for (size_t i = 0; i < LL_COUNT(a->m); i++)
        if (fabsf(a->m[i] - b->m[i]) > tolerance * fmaxf(1, fabsf(a->m[i]))) return false;
    return true;
}

static bool put_new(ll__op *op, ll_document *document, const cJSON *record, const char *text,
                    const ll__position *position, ll_error *error) {
    if (!ll__record_put(op->scene, document, NULL, record, text, position, error)) return false;
    const char *gap = ll_json_text(op->json, "gap");
    ll_object *object = (ll_object *)ll_scene_find_entry(op->scene, ll_json_text(op->json, "id"));
    if (!gap || !object) return true;
    ll_text fitted = {0};
    ll__format_line_ends(document, gap, &fitted);
    object->record.gap = ll_blob_make(op->scene->pool, fitted.data, fitted.size);
    ll_text_free(&fitted);
    return true;
}

/* `keepWorld` keeps the live pose, as a move does, provided that the authored one is kept. */
static bool put_over(ll__op *op, ll_object *object, const cJSON *record, const char *text,
                     const ll__position *position, ll_error *error) {
    bool keeps = cJSON_IsTrue(ll_json_member(op->json, "keepWorld"));
    ll_mat4 before = ll_object_world_matrix(keeps ? object : NULL);
    if (!ll__record_put(op->scene, object->document, object, record, text, position, error))
        return false;
    ll_mat4 after = ll_object_world_matrix(keeps ? object : NULL);
    if (keeps && matrices_near(&before, &after))
        ll_vec_push(&op->scene->changes.carried, object->guid);
    else
        ll_map_insert(op->posed, ll_guid_key(object->guid));
    return true;
}

static bool put_record(ll__op *op, ll_document *document, const cJSON *record, const char *text,
                       ll_error *error) {
    const char *id = ll_json_text(op->json, "id");
    const char *key = text ? "text" : "object";
    ll_object *object = (ll_object *)ll_scene_find_entry(op->scene, id);
    ll__position position;
    if (!check_record(document, id, record, error)) return ll_error_in_key(error, key);
    if (!check_parent(op->scene, document, object, record, error)) {
        ll_error_at(error, "/parent");
        return ll_error_in_key(error, key);
    }
    if (!find_position(op, document, record, &position, error)) return false;
    const ll__position *moved = ll_json_member(op->json, "after") ? &position : NULL;
    bool done = object ? put_over(op, object, record, text, moved, error)
                       : put_new(op, document, record, text, &position, error);
    return done || ll_error_in_key(error, key);
}

static cJSON *parse_entry(const char *text, ll_error *error) {
    ll_span span = {text, strlen(text)};
    if (!ll_json_validate(span, error)) {
        error->code = LL_ERROR_INVALID;
        return NULL;
    }
    if (ll_json_root(span).size == span.size)
        return ll_json_parse_valid(span, LL_JSON_ALL_LITERALS);
    ll_fail(error, LL_ERROR_INVALID, "an entry's text has nothing before or after its braces");
    return NULL;
}

bool ll__op_put(ll__op *op, ll_error *error) {
    const cJSON *id = ll_json_member(op->json, "id");
    const char *text = ll_json_text(op->json, "text");
    const cJSON *object = ll_json_member(op->json, "object");
    if (!cJSON_IsString(id))
        return ll_json_expected(error, "an id in a string", id) || ll_error_at(error, "/id");
    if (!text == !object)
        return ll_fail(error, LL_ERROR_INVALID, "give either \"text\", a string, or \"object\"");
    if (!check_gap(ll_json_member(op->json, "gap"), error)) return false;
    ll_document *document = find_document(op->scene, id->valuestring, error);
    if (!document) return ll_error_at(error, "/id");
    if (object) return put_record(op, document, object, NULL, error);

    cJSON *record = parse_entry(text, error);
    bool done =
        record ? put_record(op, document, record, text, error) : ll_error_at(error, "/text");
    cJSON_Delete(record);
    return done;
}
