/* Opening a file: checking its outline, declaring its types, and noting how it is laid out so that
 * a save can put it back together. Its objects are left to populate.c. */
#include <string.h>

#include "world/base/error.h"
#include "world/import/import.h"
#include "world/scene/model.h"

static ll_span whole_source(const ll_document *document) {
    return (ll_span){ll_text_string(&document->source), document->source.size};
}

bool ll__document_locate(const ll_document *document, bool at_key, ll_error *error) {
    if (error->file[0]) return false;
    ll_error_in_file(error, document->path.text);
    if (document->imported) return false;
    ll_span source = whole_source(document);
    error->line = error->column = 1;
    ll_json_advance(source.data, ll_json_locate(source, error->path, at_key), &error->line,
                    &error->column);
    return false;
}

static bool check_version(ll_span value, ll_error *error) {
    if (!value.data)
        return ll_fail(error, LL_ERROR_SYNTAX,
                       "this is not a scene file: it has no \"livelink\": %d", LL_SCENE_FORMAT);
    cJSON *version = ll_json_parse_valid(value, LL_JSON_LONG_LITERALS);
    bool known = cJSON_IsNumber(version) && version->valuedouble == LL_SCENE_FORMAT;
    if (cJSON_IsNumber(version) && version->valuedouble > LL_SCENE_FORMAT)
        ll_fail(error, LL_ERROR_SYNTAX,
                "this scene has format %g, and this livelink reads up to %d; use a newer livelink",
                version->valuedouble, LL_SCENE_FORMAT);
    else if (!known)
        ll_fail(error, LL_ERROR_SYNTAX, "expected the format's number, %d, got %.*s",
                LL_SCENE_FORMAT, (int)(value.size < 40 ? value.size : 40), value.data);
    cJSON_Delete(version);
    return known || ll_error_at(error, "/livelink");
}

/* Once it is open, a file's types change through `declare`. */
static bool declare_types(ll_scene *scene, ll_document *document, ll_span value, ll_error *error) {
    if (!value.data || document->state == LL__POPULATED) return true;
    cJSON *types = ll_json_parse_valid(value, LL_JSON_LONG_LITERALS);
    bool valid = cJSON_IsObject(types) || ll_json_expected(error, "an object of types", types);
    for (const cJSON *type = valid ? types->child : NULL; valid && type; type = type->next)
        valid = ll_schema_declare(scene->schema, type->string, type, document->name_folder.text,
                                  error) ||
                ll_error_in_key(error, type->string);
    cJSON_Delete(types);
    return valid || ll_error_in_key(error, "types");
}

static void warn_of_key(ll_document *document, ll_span quoted) {
    cJSON *key = ll_json_parse_valid(quoted, LL_JSON_LONG_LITERALS);
    ll_suggestion suggestion = {.given = key->valuestring};
    ll_suggestion_offer(&suggestion, "livelink");
    ll_suggestion_offer(&suggestion, "types");
    ll_suggestion_offer(&suggestion, "objects");
    ll_error warning;
    ll_fail(&warning, LL_ERROR_INVALID, "unknown key \"%s\" in a scene", key->valuestring);
    ll_error_suggest(&warning, &suggestion);
    ll_error_in_key(&warning, key->valuestring);
    if (document->warnings.warnings < LL_DIAGNOSTICS_MAX)
        ll__document_locate(document, true, &warning);
    ll_diagnostics_add(&document->warnings, LL_WARNING, NULL, &warning);
    cJSON_Delete(key);
}

static void set_text(ll_text *text, const char *from, const char *to) {
    ll_text_truncate(text, 0);
    ll_text_append(text, from, (size_t)(to - from));
}

/* New records are indented and separated as the file's first one is. */
static void note_style(ll_document *document, bool has_objects) {
    const char *line_end = strchr(document->source.data, '\n');
    const char *newline =
        line_end && line_end > document->source.data && line_end[-1] == '\r' ? "\r\n" : "\n";
    if (!has_objects) {
        ll_text_truncate(&document->opening, 0);
        ll_text_printf(&document->opening, "%s    ", newline);
        ll_text_truncate(&document->closing, 0);
        ll_text_printf(&document->closing, "%s  ", newline);
    }
    const char *last_line = strrchr(ll_text_string(&document->opening), '\n');
    document->line_ends = LL__ENDS_UNKNOWN;
    document->newline = last_line ? newline : "";
    ll_text_add(&document->indent, last_line ? last_line + 1 : "");
    ll_text_printf(&document->usual_gap, ",%s%s", document->newline,
                   ll_text_string(&document->indent));
}

static void note_layout(ll_document *document, ll_span root) {
    const char *start = document->source.data;
    const char *end = start + document->source.size;
    if (!document->objects.data) {
        const char *last = ll__skip_space_back(root.data + root.size - 1);
        set_text(&document->head, start, last);
        ll_text_add(&document->head, ", \"objects\": [");
        ll_text_char(&document->tail, ']');
        ll_text_append(&document->tail, last, (size_t)(end - last));
        note_style(document, false);
        return;
    }
    const char *inside = document->objects.data + 1;
    const char *bracket = document->objects.data + document->objects.size - 1;
    const char *first = inside + strspn(inside, " \t\r\n");
    set_text(&document->head, start, inside);
    set_text(&document->opening, inside, first);
    set_text(&document->closing, ll__skip_space_back(bracket), bracket);
    set_text(&document->tail, bracket, end);
    note_style(document, first != bracket);
}

static bool read_outline(ll_scene *scene, ll_document *document, ll_error *error) {
    ll_span root = ll_json_root(whole_source(document));
    if (root.data[0] != '{')
        return ll_fail(error, LL_ERROR_SYNTAX,
                       "this is not a scene file: expected {\"livelink\": %d, \"objects\": [...]}",
                       LL_SCENE_FORMAT);
    ll_span version = {0};
    ll_span types = {0};
    for (ll_json_cursor cursor = ll_json_enter(root); ll_json_next(&cursor);) {
        if (ll_json_key_is(&cursor, "livelink"))
            version = cursor.value;
        else if (ll_json_key_is(&cursor, "types"))
            types = cursor.value;
        else if (ll_json_key_is(&cursor, "objects"))
            document->objects = cursor.value;
        else if (!ll_json_key_is(&cursor, "$schema"))
            warn_of_key(document, cursor.key);
    }
    if (!check_version(version, error) || !declare_types(scene, document, types, error))
        return false;
    if (document->objects.data && document->objects.data[0] != '[') {
        ll_fail(error, LL_ERROR_INVALID, "expected an array of objects");
        return ll_error_at(error, "/objects");
    }
    note_layout(document, root);
    ll__types_note(document, types);
    return true;
}

void ll__document_reread(ll_scene *scene, ll_document *document) {
    ll_text *layout[] = {&document->head, &document->opening,   &document->closing,
                         &document->tail, &document->usual_gap, &document->indent};
    for (size_t i = 0; i < LL_COUNT(layout); i++)
        ll_text_free(layout[i]);
    document->objects = (ll_span){0};
    ll_error impossible;
    read_outline(scene, document, &impossible);
}

/* A field may name a prefab that is still being read, and needs only its root's id. */
static bool find_root(ll_document *document, ll_error *error) {
    uint32_t roots = 0;
    size_t index = 0;
    ll_json_cursor cursor = {0};
    if (document->objects.data) cursor = ll_json_enter(document->objects);
    for (; document->objects.data && roots < 2 && ll_json_next(&cursor); index++) {
        cJSON *record = ll_json_parse_valid(cursor.value, LL_JSON_LONG_LITERALS);
        bool is_root = !ll_json_text(record, "parent");
        bool valid = !is_root || ll__check_id(ll_json_member(record, "id"), error);
        if (is_root && valid && roots++ == 0)
            ll_copy_text(document->root_id, sizeof document->root_id, ll_json_text(record, "id"));
        cJSON_Delete(record);
        if (valid) continue;
        ll_error_in_key(error, "id");
        ll_error_in_index(error, index);
        return ll_error_in_key(error, "objects");
    }
    if (roots == 1) return true;
    ll_fail(error, LL_ERROR_INVALID, "a prefab has exactly one object without a parent; %s",
            roots ? "this is a second one" : "this file has none");
    if (roots) ll_error_in_index(error, index - 1);
    return ll_error_in_key(error, "objects");
}

static bool read_source(ll_scene *scene, ll_document *document, ll_error *error) {
    const ll_host *host = scene->host;
    document->imported = ll_import_handles(document->path.text);
    if (!document->imported)
        return host->read(host->context, document->path.text, &document->source, error);
    if (host->imported && host->imported(host->context, document->path.text, &document->source))
        return true;
    return ll__document_import(scene, document, &document->source, &document->warnings, error);
}

static void document_free(ll_document *document) {
    ll_text *texts[] = {&document->source,  &document->head, &document->opening,
                        &document->closing, &document->tail, &document->usual_gap,
                        &document->indent};
    for (size_t i = 0; i < LL_COUNT(texts); i++)
        ll_text_free(texts[i]);
    ll_text_free(&document->started_as);
    ll_diagnostics_free(&document->warnings);
    ll_free(document->disk_fault);
    ll_text_free(&document->types);
    ll_blob_release(document->holder_id);
    ll_free(document);
}

static ll_document *document_create(const ll_scene *scene, const char *path, bool is_subscene) {
    ll_document *document = ll_alloc(sizeof *document);
    document->scene = scene;
    document->is_subscene = is_subscene;
    document->is_prefab = scene->documents.count > 0 && !is_subscene;
    ll_copy_text(document->path.text, sizeof document->path.text, path);
    ll_path_folder(&document->folder, path);
    ll_path_relative(&document->name,
                     ll__is_main(document) ? document->folder.text : ll_scene_folder(scene), path);
    ll_path_folder(&document->name_folder, document->name.text);
    document->top =
        (ll_object){.document = document, .active_in_hierarchy = true, .converts = true};
    return document;
}

/* Without `text`, reads the file. */
static ll_document *open_document(ll_scene *scene, const char *path, const char *text,
                                  bool is_subscene, ll_error *error) {
    ll_document *document = document_create(scene, path, is_subscene);
    if (text) ll_text_add(&document->source, text);
    document->on_disk = !text;
    bool valid = (text || read_source(scene, document, error)) &&
                 (ll_json_validate(whole_source(document), error) || ll_error_in_file(error, path));
    if (valid && !(read_outline(scene, document, error) &&
                   (!document->is_prefab || find_root(document, error))))
        valid = ll__document_locate(document, false, error);
    if (!valid) {
        document_free(document);
        return NULL;
    }
    if (!document->imported) document->save_path = document->path;
    /* A scene may name its own file in a field; only one of the two copies can be saved. */
    document->read_only =
        !ll__is_main(document) && (document->imported || strcmp(path, ll_scene_path(scene)) == 0);
    ll_vec_push(&scene->documents, document);
    if (!ll__is_main(document)) ll_map_put(&scene->documents_by_path, ll_hash_text(path), document);
    return document;
}

ll_document *ll__document_open_main(ll_scene *scene, const char *path, bool empty,
                                    ll_error *error) {
    return open_document(scene, path, empty ? "{\"livelink\": 1}" : NULL, false, error);
}

static bool has_room(const ll_scene *scene, ll_error *error) {
    return scene->documents.count < LL_DOCUMENTS_MAX ||
           ll_fail(error, LL_ERROR_LIMIT, "a scene may use at most %d prefabs", LL_DOCUMENTS_MAX);
}

/* A file that cannot be read at all has no line to show, so the place that names it is blamed. */
static void blame_the_reference(const char *noun, const char *relative, ll_error *error) {
    if (error->line > 0) return;
    error->file[0] = error->path[0] = '\0';
    ll_error_prepend(error, "cannot use the %s \"%s\": ", noun, relative);
}

ll_document *ll__prefab_open(ll_scene *scene, const char *folder, const char *relative,
                             ll_error *error) {
    ll_path path;
    ll_document *prefab = NULL;
    if (ll_path_resolve(&path, folder, relative, error)) {
        prefab = ll_map_get(&scene->documents_by_path, ll_hash_text(path.text));
        if (!prefab && has_room(scene, error))
            prefab = open_document(scene, path.text, NULL, false, error);
    }
    if (prefab && prefab->is_subscene) {
        ll_fail(error, LL_ERROR_INVALID, "it is a subscene");
        prefab = NULL;
    }
    if (!prefab) blame_the_reference("prefab", relative, error);
    return prefab;
}

static bool check_unused(const ll_scene *scene, const char *path, ll_error *error) {
    const ll_document *open = ll_map_get(&scene->documents_by_path, ll_hash_text(path));
    if (strcmp(path, ll_scene_path(scene)) == 0)
        return ll_fail(error, LL_ERROR_INVALID, "a scene cannot contain itself");
    return !open || ll_fail(error, LL_ERROR_INVALID,
                            open->is_prefab ? "it is in use as a prefab" : "it is open already");
}

ll_document *ll__subscene_open(ll_scene *scene, const char *name, const char *holder,
                               ll_error *error) {
    ll_path path;
    ll_document *document = NULL;
    if (ll_path_resolve(&path, ll_scene_folder(scene), name, error) &&
        check_unused(scene, path.text, error) && has_room(scene, error))
        document = open_document(scene, path.text, NULL, true, error);
    if (!document) {
        blame_the_reference("subscene", name, error);
        return NULL;
    }
    document->holder = ll_guid_parse(holder);
    document->holder_id = ll_string_make(scene->pool, holder);
    ll_vec_push(&scene->subscenes, document);
    return document;
}

ll_document *ll__prefab_create(ll_scene *scene, const char *relative, const char *text,
                               ll_error *error) {
    ll_path path;
    if (!ll_path_resolve_new(&path, ll_scene_folder(scene), relative, error) ||
        !has_room(scene, error))
        return NULL;
    if (!ll_path_has_extension(path.text, ".scene.json")) {
        ll_fail(error, LL_ERROR_FILE, "a prefab's path must end in .scene.json");
        return NULL;
    }
    ll_document *known = ll_map_get(&scene->documents_by_path, ll_hash_text(path.text));
    bool on_disk = scene->host->exists(scene->host->context, path.text);
    if (known && !on_disk && ll__document_reuse(scene, known, text)) {
        ll_text_truncate(&known->started_as, 0);
        ll_text_add(&known->started_as, text);
        return known;
    }
    if (known || on_disk) {
        ll_fail(error, LL_ERROR_FILE, "\"%s\" exists already; choose another path", relative);
        return NULL;
    }
    ll_document *prefab = open_document(scene, path.text, text, false, error);
    if (!prefab) return NULL;
    prefab->made = true;
    prefab->edits++;
    ll_text_add(&prefab->started_as, text);
    return prefab;
}

static void take_apart(ll_scene *scene, ll_document *document) {
    /* A file that failed to load may hold a loop of parents, so take the tree apart first. */
    for (ll_object *object = document->first; object; object = object->record.next)
        ll__unlink(scene, object);
    while (document->last) {
        ll__instance_clear(scene, document->last);
        ll__object_destroy(scene, document->last);
    }
    if (!ll__is_main(document))
        ll_map_remove(&scene->documents_by_path, ll_hash_text(document->path.text));
    uint32_t kept = 0;
    LL_VEC_EACH (ll_document *const, each, &scene->subscenes)
        if (*each != document) scene->subscenes.items[kept++] = *each;
    scene->subscenes.count = kept;
}

void ll__document_destroy_last(ll_scene *scene) {
    ll_document *document = scene->documents.items[--scene->documents.count];
    take_apart(scene, document);
    document_free(document);
}

void ll__document_close(ll_scene *scene, ll_document *subscene) {
    take_apart(scene, subscene);
    ll_text_free(&subscene->source);
    ll_diagnostics_free(&subscene->warnings);
    ll_free(subscene->disk_fault);
    subscene->disk_fault = NULL;
    subscene->path.text[0] = subscene->save_path.text[0] = '\0';
    subscene->saved_edits = subscene->edits;
    subscene->read_only = true;
}
