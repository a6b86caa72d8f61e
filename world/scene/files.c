#include "world/scene/files.h"

#include <assert.h>
#include <string.h>

#include "world/base/error.h"
#include "world/base/pool.h"
#include "world/import/import.h"
#include "world/scene/model.h"
#include "world/scene/types.h"

uint32_t ll_scene_file_count(const ll_scene *scene) {
    return scene->documents.count;
}

/* An imported scene that has been saved goes on as the file that it was saved to. */
static const char *path_of(const ll_document *document) {
    return document->save_path.text[0] ? document->save_path.text : document->path.text;
}

ll_scene_file ll_scene_get_file(const ll_scene *scene, uint32_t number) {
    const ll_document *document = scene->documents.items[number];
    return (ll_scene_file){.path = path_of(document),
                           .prefab = ll__is_main(document) ? NULL : document->name.text,
                           .is_subscene = document->is_subscene,
                           .known = ll__document_known(document),
                           .unsaved = document->edits != document->saved_edits,
                           .fault = document->disk_fault};
}

bool ll_scene_file_exists(const ll_scene *scene, uint32_t number) {
    return scene->host->exists(scene->host->context, path_of(scene->documents.items[number]));
}

struct ll_import_cache *ll_scene_import_cache(const ll_scene *scene) {
    return scene->imports;
}

/* A scene that has been saved has its own say about its types. */
bool ll__document_import(const ll_scene *scene, const ll_document *document, ll_text *text,
                         ll_diagnostics *warnings, ll_error *error) {
    bool is_open = document->state == LL__POPULATED;
    ll_import_desc desc = {.host = scene->host,
                           .path = document->path.text,
                           .as_prefab = document->is_prefab,
                           .warnings = warnings,
                           .cache = scene->imports,
                           .schema = scene->schema,
                           .may_change_types = is_open && ll_scene_imported(scene)};
    return ll_import(&desc, text, error);
}

bool ll_scene_file_read(const ll_scene *scene, uint32_t number, ll_text *text,
                        ll_diagnostics *warnings, ll_error *error) {
    const ll_document *document = scene->documents.items[number];
    const ll_host *host = scene->host;
    const char *path = path_of(document);
    if (!document->save_path.text[0])
        return ll__document_import(scene, document, text, warnings, error);
    if (!host->read(host->context, path, text, error)) return false;

    ll_path folder;
    ll_path_folder(&folder, path);
    bool changed = strcmp(ll_text_string(text), ll_text_string(&document->source)) != 0;
    return !changed || strcmp(folder.text, document->folder.text) == 0 ||
           ll_fail(error, LL_ERROR_FILE,
                   "this file has changed, but the scene was imported from another folder; open "
                   "the file itself to see the change");
}

void ll_scene_file_write(const ll_scene *scene, uint32_t number, ll_text *text) {
    const ll_document *document = scene->documents.items[number];
    ll__document_write(scene, document, document->path.text, text);
}

void ll_scene_file_set_fault(ll_scene *scene, uint32_t number, const ll_error *fault) {
    ll_document *document = scene->documents.items[number];
    ll_free(document->disk_fault);
    document->disk_fault = fault ? memcpy(ll_alloc(sizeof *fault), fault, sizeof *fault) : NULL;
}

static bool is_used(const ll_document *document, ll_is_template_fn *is_template,
                    const void *context) {
    if (!document->is_prefab) return true;
    const ll_object *root = document->top.first_child;
    for (const ll_object *copy = root ? ll__first_copy(root) : NULL; copy;
         copy = ll__next_copy(copy))
        if (is_used(copy->document, is_template, context)) return true;
    return root && is_template(context, root->guid);
}

void ll_scene_file_problems(const ll_scene *scene, ll_is_template_fn *is_template,
                            const void *context, ll_diagnostics *problems) {
    for (uint32_t i = 0; i < scene->documents.count; i++) {
        ll_scene_file file = ll_scene_get_file(scene, i);
        if (file.fault &&
            (file.unsaved || is_used(scene->documents.items[i], is_template, context)))
            ll_diagnostics_add(problems, LL_ERROR, NULL, file.fault);
    }
}

/* --- Applying --- */

static bool declares_types(const cJSON *ops) {
    const cJSON *op = NULL;
    cJSON_ArrayForEach (op, ops) {
        const char *name = ll_json_text(op, "op");
        if (name && strcmp(name, "declare") == 0) return true;
    }
    return false;
}

/* A value that does not fit a type which stays as it is must be a slip, and the last good one
 * should go on running. */
bool ll_scene_apply_from_file(ll_scene *scene, const cJSON *ops, const ll_scene_report *report,
                              ll_error *error) {
    scene->from_file = true;
    scene->refuses_misfits = !declares_types(ops);
    bool applied = ll_scene_apply(scene, ops, report, error);
    scene->from_file = false;
    return applied;
}

/* --- Adopting --- */

static void take_types(ll_document *document, ll_span merged) {
    ll_span types = ll_types_in(merged);
    ll_text text = {0};
    ll_text_append(&text, types.data, types.size);
    ll__types_put(document, text.data);
    ll_text_free(&text);
}

static void take_texts(ll_document *document, ll_span merged) {
    ll_object *object = document->first;
    for (ll_json_cursor cursor = ll__enter_objects(merged); ll_json_next(&cursor);) {
        assert(object);
        ll__record *record = &object->record;
        if (!ll__record_says(object, cursor.value)) ll__record_set_text(record, cursor.value);
        record->line = record->column = 0;
        ll_blob_assign(&record->gap, NULL);
        object = record->next;
    }
    assert(!object);
}

static void take_places(ll_scene *scene, ll_document *document) {
    const char *counted = document->source.data;
    const char *previous_end = NULL;
    uint32_t line = 1;
    uint32_t column = 1;
    ll_object *object = NULL;
    for (ll_json_cursor at = ll__enter_objects(ll__document_known(document)); ll_json_next(&at);) {
        ll_json_advance(counted, at.value.data, &line, &column);
        counted = at.value.data;
        ll_span gap = {previous_end, previous_end ? (size_t)(counted - previous_end) : 0};
        previous_end = counted + at.value.size;
        object = ll__entry_object(scene, document, at.value, object);
        if (!object) continue; /* An unsaved edit has deleted it. */
        object->record.line = document->imported ? 0 : line;
        object->record.column = column;
        if (gap.size > 0 && (gap.size != document->usual_gap.size ||
                             memcmp(gap.data, document->usual_gap.data, gap.size) != 0))
            object->record.gap = ll_blob_make(scene->pool, gap.data, gap.size);
    }
}

void ll_scene_file_adopt(ll_scene *scene, uint32_t number, ll_span disk, ll_span merged,
                         ll_diagnostics *warnings) {
    assert(!scene->transaction);
    ll_document *document = scene->documents.items[number];
    ll_diagnostics_free(&document->warnings);
    document->warnings = *warnings;
    *warnings = (ll_diagnostics){0};
    take_texts(document, merged);
    ll_text source = {0};
    ll_text_append(&source, disk.data, disk.size);
    ll__document_set_source(scene, document, source);
    ll__document_reread(scene, document);
    take_types(document, merged);
    take_places(scene, document);

    document->saved_edits = document->edits;
    if (disk.size != merged.size || memcmp(disk.data, merged.data, disk.size) != 0)
        document->edits++;
}
