/* A file's `types` as text, within the frame around its objects. */
#include "world/scene/types.h"

#include <assert.h>

#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/scene/model.h"

static const char NO_TYPES[] = "{}";

static bool find_member(ll_span object, const char *key, ll_json_cursor *cursor) {
    for (*cursor = ll_json_enter(ll_json_root(object)); ll_json_next(cursor);)
        if (ll_json_key_is(cursor, key)) return true;
    return false;
}

static void append_between(ll_text *out, const char *from, const char *to) {
    ll_text_append(out, from, (size_t)(to - from));
}

static const char *end_of(ll_span span) {
    return span.data + span.size;
}

ll_span ll_types_in(ll_span file) {
    ll_json_cursor cursor;
    return find_member(file, "types", &cursor) ? cursor.value
                                               : (ll_span){NO_TYPES, strlen(NO_TYPES)};
}

const char *ll_scene_types_text(const ll_scene *scene, const char *id) {
    const char *colon = strrchr(id, ':');
    if (!colon) return scene->documents.items[0]->types.data;
    ll_path name;
    ll_path path;
    ll_error ignored;
    size_t size = (size_t)(colon - id) + 1;
    ll_copy_text(name.text, size < sizeof name.text ? size : sizeof name.text, id);
    const ll_document *prefab = ll_path_resolve(&path, ll_scene_folder(scene), name.text, &ignored)
                                    ? ll_map_get(&scene->documents_by_path, ll_hash_text(path.text))
                                    : NULL;
    return prefab ? prefab->types.data : NULL;
}

cJSON *ll_types_op(const char *id, const char *text, cJSON *types) {
    cJSON *op = cJSON_CreateObject();
    cJSON_AddStringToObject(op, "op", "declare");
    const char *colon = strrchr(id, ':');
    if (colon) cJSON_AddStringToObject(op, "prefab", id)->valuestring[colon - id] = '\0';
    if (text) {
        cJSON_AddStringToObject(op, "text", text);
    } else {
        cJSON_AddItemToObject(op, "types", types);
        cJSON_AddTrueToObject(op, "whole");
    }
    return op;
}

/* --- Within the frame --- */

void ll__types_note(ll_document *document, ll_span types) {
    if (!types.data) types = (ll_span){NO_TYPES, strlen(NO_TYPES)};
    ll_text_truncate(&document->types, 0);
    ll_text_append(&document->types, types.data, types.size);
    document->types_key_added = false;
}

/* A key that is added goes before "objects", and leaves no trace when the last type goes. */
static void splice(ll_document *document, ll_span frame, const char *text, ll_text *out) {
    ll_json_cursor types;
    ll_json_cursor objects;
    find_member(frame, "objects", &objects);
    const char *rest = objects.key.data;
    if (!find_member(frame, "types", &types)) {
        append_between(out, frame.data, rest);
        ll_text_printf(out, "\"types\":%s%s,", document->newline[0] ? " " : "", text);
        append_between(out, ll__skip_space_back(rest), rest);
        document->types_key_added = true;
    } else if (document->types_key_added && strcmp(text, NO_TYPES) == 0) {
        append_between(out, frame.data, types.key.data);
    } else {
        append_between(out, frame.data, types.value.data);
        ll_text_add(out, text);
        rest = end_of(types.value);
    }
    append_between(out, rest, end_of(frame));
}

void ll__types_put(ll_document *document, const char *text) {
    if (strcmp(text, document->types.data) == 0) return;
    ll_text old = {0};
    ll_text frame = {0};
    ll_text_add(&old, document->head.data);
    ll_text_add(&old, document->tail.data);
    splice(document, (ll_span){ll_text_string(&old), old.size}, text, &frame);
    assert(frame.data);

    const char *inside = ll_json_locate((ll_span){frame.data, frame.size}, "/objects", false) + 1;
    ll_text_truncate(&document->head, 0);
    ll_text_truncate(&document->tail, 0);
    ll_text_truncate(&document->types, 0);
    append_between(&document->head, frame.data, inside);
    ll_text_add(&document->tail, inside);
    ll_text_add(&document->types, text);
    ll_text_free(&old);
    ll_text_free(&frame);
}

/* --- Formatting --- */

static bool says(ll_span text, const cJSON *fields) {
    ll_text written = {0};
    ll_text wanted = {0};
    cJSON *parsed = ll_json_parse_valid(text, LL_JSON_ALL_LITERALS);
    ll_write_json(&written, parsed);
    ll_write_json(&wanted, fields);
    bool same = strcmp(written.data, wanted.data) == 0;
    cJSON_Delete(parsed);
    ll_text_free(&written);
    ll_text_free(&wanted);
    return same;
}

static void write_type(const ll_document *document, const cJSON *type, ll_text *out) {
    ll_json_cursor old;
    if (find_member((ll_span){document->types.data, document->types.size}, type->string, &old) &&
        says(old.value, type)) {
        append_between(out, old.key.data, end_of(old.value));
        return;
    }
    ll_write_string(out, type->string);
    ll_text_add(out, document->newline[0] ? ": " : ":");
    (document->newline[0] ? ll_write_json_spaced : ll_write_json)(out, type);
}

void ll__types_format(const ll_document *document, const cJSON *types, ll_text *out) {
    ll_span opening = {ll_text_string(&document->opening), document->opening.size};
    ll_span closing = {ll_text_string(&document->closing), document->closing.size};
    const char *inside = document->types.data + 1;
    const char *brace = document->types.data + document->types.size - 1;
    size_t space = strspn(inside, " \t\r\n");
    if (inside + space < brace) {
        opening = (ll_span){inside, space};
        closing =
            (ll_span){ll__skip_space_back(brace), (size_t)(brace - ll__skip_space_back(brace))};
    }
    ll_text_char(out, '{');
    for (const cJSON *type = types->child; type; type = type->next) {
        ll_text_append(out, opening.data, opening.size);
        write_type(document, type, out);
        if (type->next)
            ll_text_add(out, opening.size == 0 && document->newline[0] ? ", " : ",");
        else
            ll_text_append(out, closing.data, closing.size);
    }
    ll_text_char(out, '}');
}

/* --- Across files --- */

bool ll__types_count(const ll_scene *scene, const ll_document *document) {
    return !document->read_only && !ll__document_vacant(scene, document);
}

static void report_disagreement(const ll_document *document, const char *name,
                                ll_diagnostics *problems) {
    ll_error error;
    ll_fail(&error, LL_ERROR_INVALID,
            "another file now declares the type \"%s\" differently, and that one is running; the "
            "scene will not open again until they agree",
            name);
    ll_error_in_key(&error, name);
    ll_error_in_key(&error, "types");
    ll__document_locate(document, true, &error);
    ll_diagnostics_add(problems, LL_ERROR, NULL, &error);
}

void ll__types_problems(const ll_scene *scene, ll_diagnostics *problems) {
    for (uint32_t i = 0; scene->types_edited && i < scene->documents.count; i++) {
        const ll_document *document = scene->documents.items[i];
        if (!ll__types_count(scene, document)) continue;
        cJSON *types = ll_json_parse_exact(document->types.data);
        for (const cJSON *type = types->child; type; type = type->next)
            if (!ll_schema_agrees(scene->schema, type->string, type, document->name_folder.text))
                report_disagreement(document, type->string, problems);
        cJSON_Delete(types);
    }
}
