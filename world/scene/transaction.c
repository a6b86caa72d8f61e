#include "world/scene/transaction.h"

#include <assert.h>
#include <string.h>

#include "world/base/arena.h"
#include "world/base/error.h"
#include "world/scene/types.h"

/* What a record was before one change. Objects come and go, so they are named by GUID. */
typedef struct undo_step {
    ll_guid guid;
    ll_document *document;
    uint64_t document_edits;
    ll__record record; /* Owns its text, which is NULL if there was no such object, and its gap. */
    ll_guid previous, hint;
    uint32_t schema_mark, retyped_count;
    const char *types; /* In a step on the file's types, which has no record: what they were. */
} undo_step;

struct ll__transaction {
    LL_VEC(undo_step) steps;
    LL_VEC(ll_step) reported; /* The same steps, for those outside the scene. */
    ll_arena texts;
    LL_VEC(ll_guid) retyped;
    uint32_t document_count;
};

void ll__transaction_begin(ll_scene *scene) {
    assert(!scene->transaction);
    scene->transaction = ll_alloc(sizeof *scene->transaction);
    scene->transaction->document_count = scene->documents.count;
    scene->too_deep = false;
}

void ll__note_retyped(ll_scene *scene, const ll_object *object) {
    if (scene->transaction) ll_vec_push(&scene->transaction->retyped, object->guid);
}

void ll_scene_retyped_problems(const ll_scene *scene, ll_diagnostics *problems) {
    ll_map seen = {0};
    LL_VEC_EACH (const ll_guid, guid, &scene->transaction->retyped) {
        const ll_object *object = ll__find(scene, *guid);
        if (object && object->odd_content &&
            ll_map_insert(&seen, ll_guid_key(*guid))->number++ == 0)
            ll__object_problems(scene, object, problems);
    }
    ll_map_free(&seen);
}

static ll_guid guid_of(const ll_object *object) {
    return object ? object->guid : (ll_guid){0};
}

static const char *report_id(ll_scene *scene, const ll_object *object) {
    ll__id guid, id;
    if (!object) return NULL;
    ll_guid_spell(scene->pool, object->guid, guid.text);
    return ll_arena_text(&scene->transaction->texts,
                         ll__entry_id(object->document, guid.text, &id));
}

static ll_step_side report_side(ll_scene *scene, const ll_object *object) {
    ll_arena *texts = &scene->transaction->texts;
    const ll_string *gap = object->record.gap;
    return (ll_step_side){ll_arena_text(texts, object->record.text),
                          report_id(scene, object->record.previous),
                          gap ? ll_arena_text(texts, ll_string_text(gap)) : NULL};
}

static void report_after(ll_scene *scene, const ll_object *object) {
    struct ll__transaction *transaction = scene->transaction;
    transaction->reported.items[transaction->reported.count - 1].after = report_side(scene, object);
}

uint32_t ll_scene_get_steps(const ll_scene *scene, const ll_step **steps) {
    *steps = scene->transaction->reported.items;
    return scene->transaction->reported.count;
}

/* Takes over the object's text. */
static void log_step(ll_scene *scene, ll_object *object) {
    ll_object_text(object); /* So that it is no longer borrowed. */
    undo_step step = {object->guid,
                      object->document,
                      object->document->edits++,
                      object->record,
                      guid_of(object->record.previous),
                      guid_of(object->next),
                      .schema_mark = ll_schema_mark(scene->schema),
                      .retyped_count = scene->transaction->retyped.count};
    ll_blob_retain(step.record.gap);
    ll_vec_push(&scene->transaction->steps, step);
    ll_step reported = {report_id(scene, object), .before = report_side(scene, object)};
    ll_vec_push(&scene->transaction->reported, reported);
}

static bool check_writable(const ll_scene *scene, const ll_document *document, ll_error *error) {
    if (!document->read_only || scene->from_file) return true;
    if (document->is_subscene)
        return ll_fail(error, LL_ERROR_FILE, "%s is never written; import it to edit it",
                       document->name.text);
    return ll_fail(error, LL_ERROR_FILE,
                   document->imported
                       ? "%s is never written; edit an instance of it, or make a variant"
                       : "%s is the scene that is open; edit its objects by their own ids",
                   document->name.text);
}

bool ll__types_replace(ll_scene *scene, ll_document *document, const char *text, ll_error *error) {
    if (strcmp(text, document->types.data) == 0) return true;
    if (!check_writable(scene, document, error)) return false;
    struct ll__transaction *transaction = scene->transaction;
    ll__id id, entry;
    if (!ll__full_id(document, LL_TYPES_ID, &id))
        return ll_fail(error, LL_ERROR_LIMIT, "the path %s is too long", document->name.text);
    ll_step reported = {ll_arena_text(&transaction->texts, ll__entry_id(document, id.text, &entry)),
                        .before.text = ll_arena_text(&transaction->texts, document->types.data),
                        .after.text = ll_arena_text(&transaction->texts, text)};
    undo_step step = {.document = document,
                      .document_edits = document->edits++,
                      .schema_mark = ll_schema_mark(scene->schema),
                      .retyped_count = transaction->retyped.count,
                      .types = reported.before.text};
    ll_vec_push(&transaction->reported, reported);
    ll_vec_push(&transaction->steps, step);
    ll__types_put(document, text);
    scene->types_edited = true;
    return true;
}

static bool place_in_tree(ll_scene *scene, ll_object *object, const cJSON *record,
                          const ll__position *position, ll_error *error) {
    ll_object *parent = ll__find_parent(scene, object, ll_json_text(record, "parent"), error);
    if (!parent) return ll_error_in_key(error, "parent");
    if (position || parent != object->parent)
        ll__link_in_order(scene, object, parent, position ? position->hint : NULL);
    ll__derive(scene, object);
    return true;
}

/* Makes the object, and everything that follows it, agree with the text that it has been given. */
static bool settle(ll_scene *scene, ll_object *object, const cJSON *record,
                   const ll__position *position, ll_error *error) {
    bool was_instance = ll__source_of(object) != NULL;
    const ll_object *old_parent = object->parent;
    const ll_object *old_next = object->next;
    if (!ll__record_apply(scene, object, record, error) ||
        !place_in_tree(scene, object, record, position, error) ||
        !ll__refresh_copies(scene, object, error))
        return false;
    if (!old_parent && object->document->is_prefab && ll__add_copies(scene, object)) {
        ll__recheck_overrides(scene, object->document, true);
        return true;
    }
    bool reshaped = object->parent != old_parent || object->next != old_next ||
                    ll__source_of(object) || was_instance;
    return !reshaped || ll__sync_instances(scene, object->document, error);
}

static bool finish_step(ll_scene *scene, ll_error *error) {
    return ll__finish_loading(scene, error) && (!scene->too_deep || ll__fail_too_deep(error));
}

static void move_in_file(ll_object *object, ll_object *previous) {
    if (previous == object || previous == object->record.previous) return;
    ll__file_remove(object);
    ll__file_insert(object, previous);
}

/* Gives an object its new text, which is `exact` or else `record` in the house style. */
static bool write_record(ll_scene *scene, ll_object *object, const cJSON *record, const char *exact,
                         const ll__position *position, ll_error *error) {
    ll_text text = {0};
    if (exact && scene->from_file)
        ll_text_add(&text, exact);
    else if (exact)
        ll__format_line_ends(object->document, exact, &text);
    else
        ll__format_record(object->document, record, &text);
    bool is_new = !object->record.text;
    log_step(scene, object);
    object->record.text = NULL; /* The log has it. */
    ll__record_set_text(&object->record, (ll_span){text.data, text.size});
    ll_text_free(&text);
    if (is_new)
        ll__file_insert(object, position->previous);
    else if (position)
        move_in_file(object, position->previous);
    report_after(scene, object);
    return settle(scene, object, record, position, error) && finish_step(scene, error);
}

static ll_object *create_for(ll_scene *scene, ll_document *document, const cJSON *record,
                             ll_error *error) {
    if (!check_writable(scene, document, error)) return NULL;
    ll_object *object = ll__object_create(scene, document, ll_json_text(record, "id"), error);
    if (!object) ll_error_in_key(error, "id");
    return object;
}

ll_object *ll__record_insert(ll_scene *scene, ll_document *document, const cJSON *record,
                             ll__position position, ll_error *error) {
    ll_object *object = create_for(scene, document, record, error);
    return object && write_record(scene, object, record, NULL, &position, error) ? object : NULL;
}

static bool says_the_same(const ll_object *object, const cJSON *record) {
    ll_arena arena = {0};
    bool same =
        ll_json_equal(ll_json_view(ll__record_span(object), LL_JSON_ALL_LITERALS, &arena), record);
    ll_arena_free(&arena);
    return same;
}

static bool stays(const ll_object *object, const ll__position *position) {
    return !position || position->previous == object ||
           position->previous == object->record.previous;
}

bool ll__record_replace(ll_scene *scene, ll_object *object, const cJSON *record,
                        const ll__position *position, ll_error *error) {
    if (!check_writable(scene, object->document, error)) return false;
    bool same = says_the_same(object, record);
    if (same && stays(object, position)) return true;
    return write_record(scene, object, record, same ? ll_object_text(object) : NULL, position,
                        error);
}

bool ll__record_revalue(ll_scene *scene, ll_object *object, const cJSON *record, bool differs,
                        ll_error *error) {
    if (!check_writable(scene, object->document, error)) return false;
    if (!differs && says_the_same(object, record)) return true;
    uint32_t step = scene->transaction->reported.count;
    bool written = write_record(scene, object, record, NULL, NULL, error);
    scene->transaction->reported.items[step].values_only = true;
    return written;
}

bool ll__record_put(ll_scene *scene, ll_document *document, ll_object *object, const cJSON *record,
                    const char *exact, const ll__position *position, ll_error *error) {
    if (!object)
        object = create_for(scene, document, record, error);
    else if (!check_writable(scene, document, error))
        return false;
    else if (exact && ll__record_says(object, (ll_span){exact, strlen(exact)}) &&
             stays(object, position))
        return true;
    return object && write_record(scene, object, record, exact, position, error);
}

/* `in_step`: its prefab's instances are known to mirror it, as they may not after a failure. */
static bool remove_object(ll_scene *scene, ll_object *object, bool in_step, ll_error *error) {
    ll_document *document = object->document;
    bool passed_on = in_step && document->is_prefab && ll__remove_copies(scene, object);
    ll__instance_clear(scene, object);
    ll__object_destroy(scene, object);
    if (passed_on) ll__recheck_overrides(scene, document, false);
    return passed_on || ll__sync_instances(scene, document, error);
}

bool ll__record_remove(ll_scene *scene, ll_object *object, ll_error *error) {
    if (!check_writable(scene, object->document, error)) return false;
    log_step(scene, object);
    object->record.text = ll_alloc(1); /* The log has the real one. */
    return remove_object(scene, object, true, error);
}

static bool restore(ll_scene *scene, undo_step *step, ll_object *object, ll_error *error) {
    ll__position position = {ll__find(scene, step->previous), ll__find(scene, step->hint)};
    cJSON *record =
        ll_json_parse_valid((ll_span){step->record.text, step->record.size}, LL_JSON_LONG_LITERALS);
    if (object) {
        move_in_file(object, position.previous);
    } else {
        object = ll__object_create(scene, step->document, ll_json_text(record, "id"), error);
        assert(object);
        ll__file_insert(object, position.previous);
        object->record.gap = ll_blob_retain(step->record.gap);
    }
    ll__record_free_text(&object->record);
    object->record.text = step->record.text;
    object->record.size = step->record.size;
    object->record.line = step->record.line;
    object->record.column = step->record.column;
    step->record.text = NULL;

    bool restored = settle(scene, object, record, &position, error);
    cJSON_Delete(record);
    return restored;
}

static void undo_record(ll_scene *scene, undo_step *step) {
    ll_error error;
    ll_object *object = ll__find(scene, step->guid);
    bool last = step == &scene->transaction->steps.items[scene->transaction->steps.count - 1];
    bool undone = step->record.text ? restore(scene, step, object, &error)
                                    : remove_object(scene, object, !last, &error);
    assert(undone && "the state before a step was a valid one");
    (void)undone;
}

/* Reads the objects that were retyped again, from the one numbered `first`. */
static void undo_retyping(ll_scene *scene, uint32_t first) {
    const struct ll__transaction *transaction = scene->transaction;
    for (uint32_t i = first; i < transaction->retyped.count; i++) {
        ll_error ignored;
        ll_object *object = ll__find(scene, transaction->retyped.items[i]);
        if (object && ll__content_refresh(scene, object, NULL, &ignored))
            ll__refresh_copies(scene, object, &ignored);
    }
}

/* The types go back with it, since an entry's old text is known to be valid only under those. */
static void undo(ll_scene *scene, undo_step *step) {
    bool retypes = ll_schema_mark(scene->schema) > step->schema_mark;
    ll_schema_revert(scene->schema, step->schema_mark);
    if (step->types)
        ll__types_put(step->document, step->types);
    else
        undo_record(scene, step);
    if (retypes) undo_retyping(scene, step->retyped_count);
    step->document->edits = step->document_edits;
}

static void end_transaction(ll_scene *scene) {
    struct ll__transaction *transaction = scene->transaction;
    LL_VEC_EACH (undo_step, step, &transaction->steps) {
        ll_free(step->record.text);
        ll_blob_release(step->record.gap);
    }
    ll_vec_free(&transaction->steps);
    ll_vec_free(&transaction->reported);
    ll_arena_free(&transaction->texts);
    ll_vec_free(&transaction->retyped);
    ll_free(transaction);
    scene->transaction = NULL;
    ll_schema_settle(scene->schema);
    ll_vec_free(&scene->changes.objects);
    ll_vec_free(&scene->changes.families);
    ll_vec_free(&scene->changes.carried);
}

void ll_scene_commit(ll_scene *scene) {
    ll__end_closing(scene);
    end_transaction(scene);
}

void ll_scene_rollback(ll_scene *scene) {
    struct ll__transaction *transaction = scene->transaction;
    ll__cancel_closing(scene);
    for (uint32_t i = transaction->steps.count; i-- > 0;)
        undo(scene, &transaction->steps.items[i]);
    while (scene->documents.count > transaction->document_count)
        ll__document_destroy_last(scene);
    ll_schema_revert(scene->schema, 0);
    undo_retyping(scene, 0);
    scene->types_applied = ll_schema_version(scene->schema);
    scene->documents_finished = transaction->document_count;
    end_transaction(scene);
}

const ll_scene_changes *ll_scene_get_changes(const ll_scene *scene) {
    return &scene->changes;
}
