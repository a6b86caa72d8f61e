#include "world/scene/save.h"

#include <string.h>

#include "world/base/error.h"
#include "world/scene/object_json.h"

/* A record that moves to another folder must still name the same files. */
static bool write_moved(const ll__rewriter *mover, const ll_object *object, ll_text *out) {
    if (strcmp(mover->from_folder, mover->to_folder) == 0) return false;
    cJSON *record = ll__record_parse(object);
    bool changed = ll__rewrite_object(mover, record);
    if (changed) ll__format_record(object->document, record, out);
    cJSON_Delete(record);
    return changed;
}

static void append(ll_text *out, const ll_text *text) {
    ll_text_append(out, ll_text_string(text), text->size);
}

void ll__document_write(const ll_scene *scene, const ll_document *document, const char *path,
                        ll_text *out) {
    ll_path folder;
    ll_path_folder(&folder, path);
    ll__rewriter mover = {scene, .from_folder = document->folder.text, .to_folder = folder.text};

    append(out, &document->head);
    for (const ll_object *object = document->first; object; object = object->record.next) {
        const ll__record *record = &object->record;
        if (object == document->first)
            append(out, &document->opening);
        else if (record->gap)
            ll_text_add(out, ll_string_text(record->gap));
        else
            append(out, &document->usual_gap);
        if (!write_moved(&mover, object, out)) ll_text_append(out, record->text, record->size);
    }
    if (document->first) append(out, &document->closing);
    append(out, &document->tail);
}

static void add_file(const ll_scene *scene, ll_document *document, const ll_path *path,
                     ll_save *save) {
    ll_save_file file = {.path = *path, .document = document, .edits = document->edits};
    ll_path_relative(&file.name, ll_scene_folder(scene), path->text);
    ll__document_write(scene, document, path->text, &file.content);
    ll_span known = ll__document_known(document);
    if (strcmp(document->save_path.text, path->text) == 0)
        file.replaces = ll_hash_bytes(known.data, known.size);
    ll_vec_push(&save->files, file);
    document->being_saved = true;
}

static bool is_new_prefab(const ll_document *document) {
    return document->is_prefab && !document->on_disk;
}

/* A copy of the scene would not load without it: it is new, or only a recording has it. */
static bool is_held_here_alone(const ll_scene *scene, const ll_document *document) {
    const ll_host *host = scene->host, *disk = ll_host_plain(host);
    const char *path = document->save_path.text;
    if (!*path || document->read_only || disk->exists(disk->context, path)) return false;
    return is_new_prefab(document) ? !ll__document_vacant(scene, document)
                                   : host->exists(host->context, path);
}

static bool prepare_copy(ll_scene *scene, const char *relative, ll_save *save, ll_error *error) {
    ll_path path;
    if (!ll_path_resolve_new(&path, ll_scene_folder(scene), relative, error)) return false;
    if (!ll_path_has_extension(path.text, ".json"))
        return ll_fail(error, LL_ERROR_FILE, "a scene is saved as NAME.scene.json, not as \"%s\"",
                       relative);
    bool own_file = strcmp(path.text, ll_scene_path(scene)) == 0;
    if (!own_file && ll_map_get(&scene->documents_by_path, ll_hash_text(path.text)))
        return ll_fail(error, LL_ERROR_FILE, "\"%s\" is a prefab that this scene uses", relative);
    if (!own_file && !ll_path_has_extension(path.text, ".scene.json") &&
        scene->host->exists(scene->host->context, path.text))
        return ll_fail(error, LL_ERROR_FILE,
                       "\"%s\" exists, and only a NAME.scene.json may be written over", relative);
    for (uint32_t i = scene->documents.count; i-- > 1;) {
        ll_document *document = scene->documents.items[i];
        if (is_held_here_alone(scene, document))
            add_file(scene, document, &document->save_path, save);
    }
    add_file(scene, scene->documents.items[0], &path, save);
    return true;
}

static void add_if_edited(const ll_scene *scene, ll_document *document, ll_save *save) {
    if (document->edits != document->saved_edits && !ll__document_vacant(scene, document))
        add_file(scene, document, &document->save_path, save);
}

static ll_document *base_of(const ll_document *document) {
    const ll_object *root = document->is_prefab ? document->top.first_child : NULL;
    return root && ll__source_of(root) ? ll__source_of(root)->document : NULL;
}

static bool a_base_has(const ll_scene *scene, const ll_document *variant, const char *id) {
    ll_guid guid;
    ll_error ignored;
    for (const ll_document *base = base_of(variant); base; base = base_of(base))
        if (strcmp(id, base->root_id) != 0 && ll__guid_in(base, id, &guid, &ignored) &&
            ll__find(scene, guid))
            return true;
    return false;
}

/* Whether its file has an id that a base has since been given. They may not both have it. */
static bool has_handed_down(const ll_scene *scene, const ll_document *variant) {
    if (!base_of(variant) || !variant->on_disk || variant->edits == variant->saved_edits)
        return false;
    cJSON *file = ll_json_parse(ll__document_known(variant), &(ll_error){0});
    bool found = false;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, ll_json_member(file, "objects"))
        found = found || (ll_json_text(entry, "id") && ll_json_text(entry, "parent") &&
                          a_base_has(scene, variant, ll_json_text(entry, "id")));
    cJSON_Delete(file);
    return found;
}

/* A prefab follows those that it holds, `but` for one. Else, where two have changed places, the new
 * text of one and the old text of the other would hold each other. */
static void add_from_inside_out(const ll_scene *scene, ll_document *document,
                                const ll_document *but, ll_map *seen, ll_save *save) {
    if (document == but || ll_map_insert(seen, (uintptr_t)document)->number++ > 0) return;
    const ll_object *first = document->is_prefab ? document->first : NULL;
    for (const ll_object *object = first; object; object = object->record.next)
        if (ll__source_of(object))
            add_from_inside_out(scene, ll__source_of(object)->document, but, seen, save);
    if (!is_new_prefab(document)) add_if_edited(scene, document, save);
}

bool ll_save_prepare(ll_scene *scene, const char *path, ll_save *save, ll_error *error) {
    *save = (ll_save){0};
    if (path) return prepare_copy(scene, path, save, error);
    if (ll_scene_imported(scene))
        return ll_fail(error, LL_ERROR_FILE,
                       "%s is never written; give a path ending in .scene.json to save to",
                       ll_path_name(ll_scene_path(scene)));

    /* The project must load wherever a crash cuts the save short: so new prefabs come before any
     * file that names them, a variant gives up an id before its base gets it, and the scene goes
     * last. */
    ll_map seen = {0};
    for (uint32_t i = scene->documents.count; i-- > 0;) {
        ll_document *document = scene->documents.items[i];
        if (is_new_prefab(document)) add_if_edited(scene, document, save);
    }
    LL_VEC_EACH (ll_document *const, each, &scene->documents)
        if (has_handed_down(scene, *each))
            add_from_inside_out(scene, *each, base_of(*each), &seen, save);
    for (uint32_t i = scene->documents.count; i-- > 0;)
        add_from_inside_out(scene, scene->documents.items[i], NULL, &seen, save);
    ll_map_free(&seen);
    return true;
}

static void note_saved(const ll_scene *scene, ll_document *document, ll_save_file *file) {
    document->saved_edits = file->edits;
    ll__document_set_source(scene, document, file->content);
    file->content = (ll_text){0};
    ll_free(document->disk_fault);
    document->disk_fault = NULL;
}

void ll_save_finish(ll_scene *scene, ll_save *save, uint32_t written) {
    for (uint32_t i = 0; i < save->files.count; i++) {
        ll_save_file *file = &save->files.items[i];
        ll_document *document = file->document;
        document->being_saved = false;
        if (i < written && !document->save_path.text[0]) document->save_path = file->path;
        if (i < written && strcmp(document->save_path.text, file->path.text) == 0)
            note_saved(scene, document, file);
        ll_text_free(&file->content);
    }
    ll_vec_free(&save->files);
}
