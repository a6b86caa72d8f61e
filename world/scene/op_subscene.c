/* The operations `open` and `close`, and moving objects from one file to another.
 *
 * Until its transaction is committed, a subscene that closes only ceases to be converted. Then its
 * objects go, and its file stays behind empty, since files keep their numbers. */
#include "world/base/error.h"
#include "world/scene/ops.h"
#include "world/scene/subscenes.h"

/* --- Opening --- */

ll_document *ll__open_held(ll_scene *scene, const ll_object *holder, ll_error *error) {
    ll_document *document = ll__open_subscene(scene, holder->guid);
    ll_holding_object holding;
    ll__id id;
    ll_guid_spell(scene->pool, holder->guid, id.text);
    if (document)
        document->wants_closed = false;
    else if (!ll_object_holds_subscene(holder, &holding))
        ll_fail(error, LL_ERROR_INVALID, "\"%s\" has no SubScene that names a file", id.text);
    else if (holding.copy)
        ll_fail(error, LL_ERROR_INVALID, "\"%s\" is a copy, which follows the saved file", id.text);
    else
        document = ll__subscene_open(scene, ll_string_text(holding.file), id.text, error);
    if (document) ll__touch(scene, holder);
    return document && ll__finish_loading(scene, error) ? document : NULL;
}

ll_document *ll__file_open(ll_scene *scene, const char *name, ll_error *error) {
    LL_VEC_EACH (ll_document *const, each, &scene->subscenes)
        if (strcmp((*each)->name.text, name) == 0) return *each;
    const ll_object *holder = ll__holder_of_file(scene, name);
    if (holder) return ll__open_held(scene, holder, error);
    ll_document *prefab = ll__prefab_open(scene, ll_scene_folder(scene), name, error);
    return prefab && ll__finish_loading(scene, error) ? prefab : NULL;
}

bool ll__op_open(ll__op *op, ll_error *error) {
    const ll_object *holder = ll__op_object(op, "id", error);
    return holder && (ll__open_held(op->scene, holder, error) || ll_error_at(error, "/id"));
}

bool ll_scene_open_alone(ll_scene *scene, const char *file, const char *holder, bool copy,
                         ll_diagnostics *problems) {
    ll_error error;
    uint32_t errors_before = problems->errors;
    ll__begin_loading(scene, problems);
    ll_document *document = ll__subscene_open(scene, file, holder, &error);
    if (document) document->is_copy = copy;
    bool loaded = document && ll__finish_loading(scene, &error);
    ll__end_loading(scene);
    if (!loaded && problems->errors == errors_before)
        ll_diagnostics_add(problems, LL_ERROR, NULL, &error);
    return loaded;
}

bool ll_scene_open_template(ll_scene *scene, const char *guid, ll_error *error) {
    ll_path file;
    return ll__split_entry(guid, &file) &&
           ll__prefab_open(scene, ll_scene_folder(scene), file.text, error) &&
           ll__finish_loading(scene, error);
}

bool ll_scene_apply_types(ll_scene *scene, ll_error *error) {
    return ll__finish_loading(scene, error);
}

/* --- Closing --- */

bool ll__op_close(ll__op *op, ll_error *error) {
    const ll_object *holder = ll__op_object(op, "id", error);
    if (!holder) return false;
    ll_document *document = ll__open_subscene(op->scene, holder->guid);
    if (document) document->wants_closed = true;
    if (document || holder->holds_subscene) return true;
    ll_fail(error, LL_ERROR_INVALID, "\"%s\" has no SubScene", ll_json_text(op->json, "id"));
    return ll_error_at(error, "/id");
}

void ll_scene_set_replaying(ll_scene *scene, bool replaying) {
    scene->replaying = replaying;
}

/* By its text too: the edits may have been undone, or saved before a replay was branched from. */
static bool is_saved(const ll_scene *scene, const ll_document *document) {
    if (scene->replaying || document->edits == document->saved_edits) return true;
    ll_text held = {0}, saved = {0};
    ll_error ignored;
    ll__document_write(scene, document, document->path.text, &held);
    bool same = ll_host_read_saved(scene->host, document->path.text, &saved, &ignored) &&
                strcmp(ll_text_string(&held), ll_text_string(&saved)) == 0;
    ll_text_free(&held);
    ll_text_free(&saved);
    return same;
}

static bool must_close(const ll_scene *scene, const ll_document *document) {
    ll_holding_object holding;
    return document->wants_closed ||
           !ll_object_holds_subscene(ll__find(scene, document->holder), &holding) || holding.copy ||
           strcmp(ll_string_text(holding.file), document->name.text) != 0;
}

static void set_converted(ll_scene *scene, ll_document *document, bool converted) {
    document->wants_closed = false;
    if (document->top.converts == converted) return;
    document->top.converts = converted;
    for (ll_object *root = document->top.first_child; root; root = root->next)
        ll__derive(scene, root);
    const ll_object *holder = ll__find(scene, document->holder);
    if (holder) ll__touch(scene, holder);
}

bool ll__begin_closing(ll_scene *scene, ll_error *error) {
    LL_VEC_EACH (ll_document *const, each, &scene->subscenes) {
        ll_document *document = *each;
        if (!must_close(scene, document)) continue;
        if (document->being_saved || !is_saved(scene, document))
            return ll_fail(error, LL_ERROR_CONFLICT,
                           "the subscene \"%s\" cannot close, since %s has unsaved edits; save or "
                           "undo them first",
                           ll_string_text(document->holder_id), document->name.text);
        set_converted(scene, document, false);
    }
    return true;
}

void ll__cancel_closing(ll_scene *scene) {
    LL_VEC_EACH (ll_document *const, document, &scene->subscenes)
        set_converted(scene, *document, true);
}

void ll__end_closing(ll_scene *scene) {
    for (uint32_t i = scene->subscenes.count; i-- > 0;)
        if (!scene->subscenes.items[i]->top.converts)
            ll__document_close(scene, scene->subscenes.items[i]);
}

/* --- Moving between files --- */

bool ll__op_destination(ll__op *op, const ll_object *moving, ll_object **parent, ll_document **file,
                        ll_error *error) {
    if (!ll__op_optional_object(op, "parent", parent, error)) return false;
    *file = *parent ? (*parent)->document : op->scene->documents.items[0];
    ll_holding_object holding;
    if (!*parent || !ll_object_holds_subscene(*parent, &holding) || holding.copy ||
        (moving && moving->parent == *parent))
        return true;
    *file = ll__open_subscene(op->scene, (*parent)->guid);
    *parent = NULL;
    if (*file) return true;
    ll_fail(error, LL_ERROR_CONFLICT, "the subscene \"%s\" is closed; open it first",
            ll_json_text(op->json, "parent"));
    return ll_error_at(error, "/parent");
}

typedef struct migrant {
    cJSON *record;
    const char *text; /* As it was, if that still holds. */
} migrant;

typedef struct migration {
    LL_VEC(migrant) entries;
    ll_arena texts;
} migration;

static void pack(migration *work, const ll__rewriter *mover, const ll_object *root,
                 const cJSON *root_record) {
    for (const ll_object *each = root; each; each = ll_object_walk(each, root)) {
        if (ll__instance_of(each)) continue;
        cJSON *record = each == root ? cJSON_Duplicate(root_record, true) : ll__record_parse(each);
        bool changed = ll__rewrite_object(mover, record) || each == root;
        const char *text = changed ? NULL : ll_arena_text(&work->texts, ll_object_text(each));
        ll_vec_push(&work->entries, (migrant){record, text});
    }
}

static bool unpack(ll_scene *scene, const migration *work, ll_document *to, ll__position position,
                   ll_error *error) {
    LL_VEC_EACH (const migrant, entry, &work->entries) {
        if (!ll__record_put(scene, to, NULL, entry->record, entry->text, &position, error))
            return false;
        position =
            (ll__position){ll__find(scene, ll_guid_parse(ll_json_text(entry->record, "id"))), NULL};
    }
    return true;
}

bool ll__move_to_file(ll_scene *scene, ll_object *root, const cJSON *record, ll_document *to,
                      ll__position position, ll_error *error) {
    ll__rewriter mover = {scene, .from_folder = root->document->folder.text,
                          .to_folder = to->folder.text};
    for (const ll_object *each = root; each && to->is_subscene; each = ll_object_walk(each, root))
        if (each->holds_subscene) return ll_fail(error, LL_ERROR_INVALID, "subscenes do not nest");
    migration work = {0};
    pack(&work, &mover, root, record);
    bool moved = ll__delete(scene, root, error) && unpack(scene, &work, to, position, error);
    LL_VEC_EACH (migrant, entry, &work.entries)
        cJSON_Delete(entry->record);
    ll_vec_free(&work.entries);
    ll_arena_free(&work.texts);
    return moved;
}
