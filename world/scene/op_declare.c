/* The operation `declare`: adds, changes or removes types. A request names the types, and they
 * change in every file that declares them, since those must agree. Undo, the journal and changes
 * from the disk give one file's `types` whole; there the latest declaration is the one that runs.
 */
#include <string.h>

#include "world/base/error.h"
#include "world/scene/ops.h"
#include "world/scene/types.h"
#include "world/schema/value.h"

/* --- One file --- */

/* A type lasts as long as any file declares it. */
static bool withdraw(ll_scene *scene, const char *name, ll_error *error) {
    LL_VEC_EACH (ll_document *const, each, &scene->documents) {
        if (!ll__types_count(scene, *each)) continue;
        cJSON *types = ll_json_parse_exact((*each)->types.data);
        const cJSON *fields = ll_json_member(types, name);
        bool found = fields != NULL;
        bool valid = !found || ll_schema_redeclare(scene->schema, name, fields,
                                                   (*each)->name_folder.text, error);
        cJSON_Delete(types);
        if (found) return valid;
    }
    const ll_type *type = ll_schema_find(scene->schema, name);
    if (type && type->declared) ll_schema_remove(scene->schema, type->id);
    return true;
}

static bool same_in_order(const cJSON *a, const cJSON *b) {
    if (!ll_json_equal(a, b)) return false;
    for (a = a->child, b = b->child; a; a = a->next, b = b->next)
        if ((a->string && strcmp(a->string, b->string) != 0) || !same_in_order(a, b)) return false;
    return true;
}

static bool follow_file(ll_scene *scene, const ll_document *document, const cJSON *old,
                        const cJSON *types, ll_error *error) {
    for (const cJSON *type = types->child; type; type = type->next) {
        bool stands = ll_schema_find(scene->schema, type->string) &&
                      same_in_order(type, ll_json_member(old, type->string));
        if (!stands && !ll_schema_redeclare(scene->schema, type->string, type,
                                            document->name_folder.text, error))
            return ll_error_in_key(error, type->string);
    }
    for (const cJSON *type = old->child; type; type = type->next)
        if (!ll_json_member(types, type->string) && !withdraw(scene, type->string, error))
            return false;
    return true;
}

/* `exact` is the text of `types`, or NULL to format them. */
static bool replace_types(ll_scene *scene, ll_document *document, const cJSON *types,
                          const char *exact, ll_error *error) {
    ll_text text = {0};
    cJSON *old = ll_json_parse_exact(document->types.data);
    if (exact)
        ll_text_add(&text, exact);
    else if (same_in_order(old, types))
        ll_text_add(&text, document->types.data);
    else
        ll__types_format(document, types, &text);
    bool done = ll__types_replace(scene, document, text.data, error) &&
                follow_file(scene, document, old, types, error);
    cJSON_Delete(old);
    ll_text_free(&text);
    return done;
}

static bool replace_by_text(ll_scene *scene, ll_document *document, const cJSON *text,
                            ll_error *error) {
    if (!cJSON_IsString(text)) return ll_json_expected(error, "JSON in a string", text);
    ll_span span = {text->valuestring, strlen(text->valuestring)};
    if (!ll_json_validate(span, error)) {
        error->code = LL_ERROR_INVALID;
        return false;
    }
    if (span.data[0] != '{' || ll_json_root(span).size != span.size)
        return ll_fail(error, LL_ERROR_INVALID, "expected an object of types");
    cJSON *types = ll_json_parse_exact(span.data);
    bool done = replace_types(scene, document, types, span.data, error);
    cJSON_Delete(types);
    return done;
}

/* --- One type, in every file --- */

/* A default asset's path starts in the folder of the file that declares it. */
static void move_defaults(const ll__rewriter *mover, const ll_field *field, const cJSON *json) {
    ll__rewrite_value(mover, field, ll_json_member(json, "default"));
    if (field->kind == LL_LIST) move_defaults(mover, field->item, ll_json_member(json, "of"));
    for (uint32_t i = 0; field->kind == LL_STRUCT && i < field->count; i++)
        move_defaults(mover, &field->fields[i],
                      ll_json_member(ll_json_member(json, "fields"), field->fields[i].name));
}

static cJSON *as_written_in(const ll_scene *scene, const ll_document *document,
                            const cJSON *fields) {
    const ll_field *whole = &ll_schema_find(scene->schema, fields->string)->value;
    ll__rewriter mover = ll__rewriter_into(scene, document);
    cJSON *copy = cJSON_Duplicate(fields, true);
    for (uint32_t i = 0; i < whole->count; i++)
        move_defaults(&mover, &whole->fields[i], ll_json_member(copy, whole->fields[i].name));
    return copy;
}

typedef struct declaration {
    const cJSON *fields; /* Its key is the type's name; null removes it. */
    bool changes;        /* It is not what was running. */
} declaration;

static bool restate(ll_scene *scene, ll_document *document, declaration wanted, ll_error *error) {
    const char *name = wanted.fields->string;
    cJSON *types = ll_json_parse_exact(document->types.data);
    const cJSON *written = ll_json_member(types, name);
    if (cJSON_IsNull(wanted.fields))
        cJSON_DeleteItemFromObjectCaseSensitive(types, name);
    else if (wanted.changes || !written ||
             !ll_schema_agrees(scene->schema, name, written, document->name_folder.text))
        ll_json_put(types, name, as_written_in(scene, document, wanted.fields));
    bool done = replace_types(scene, document, types, NULL, error);
    cJSON_Delete(types);
    return done;
}

static bool declares(const ll_scene *scene, const ll_document *document, const char *name) {
    if (!ll__types_count(scene, document)) return false;
    ll_json_cursor cursor = ll_json_enter((ll_span){document->types.data, document->types.size});
    while (ll_json_next(&cursor))
        if (ll_json_key_is(&cursor, name)) return true;
    return false;
}

bool ll_scene_declares(const ll_scene *scene, const char *name) {
    LL_VEC_EACH (ll_document *const, document, &scene->documents)
        if (declares(scene, *document, name)) return true;
    return false;
}

static bool check_removable(const ll_scene *scene, const char *name, ll_error *error) {
    const ll_type *type = ll_schema_find(scene->schema, name);
    if (!type) return ll_schema_require(scene->schema, name, LL_SIDE_AUTHORING, error) != NULL;
    return type->declared ||
           ll_fail(error, LL_ERROR_INVALID, "\"%s\" is defined by code, not by a file", name);
}

/* `home` is the file that the request names, or NULL. */
static bool declare_type(ll_scene *scene, ll_document *home, const cJSON *fields, ll_error *error) {
    const char *name = fields->string;
    const ll_type *running = ll_schema_find(scene->schema, name);
    bool removes = cJSON_IsNull(fields);
    if (removes ? !check_removable(scene, name, error)
                : !ll_schema_redeclare(scene->schema, name, fields, "", error))
        return ll_error_in_key(error, name);
    declaration wanted = {fields, ll_schema_find(scene->schema, name) != running};
    if (removes && home) return restate(scene, home, wanted, error);

    bool found = false;
    LL_VEC_EACH (ll_document *const, document, &scene->documents) {
        if (!(home && *document == home) && !declares(scene, *document, name)) continue;
        found = true;
        if (!restate(scene, *document, wanted, error)) return false;
    }
    if (found) return true;
    return removes ? withdraw(scene, name, error)
                   : restate(scene, scene->documents.items[0], wanted, error);
}

/* --- The operation --- */

static bool open_prefab(ll__op *op, ll_document **prefab, ll_error *error) {
    const cJSON *path = ll_json_member(op->json, "prefab");
    if (!path) return true;
    if (!cJSON_IsString(path)) return ll_json_expected(error, "a path in a string", path);
    *prefab = ll__file_open(op->scene, path->valuestring, error);
    return *prefab != NULL;
}

bool ll__op_declare(ll__op *op, ll_error *error) {
    ll_scene *scene = op->scene;
    const cJSON *text = ll_json_member(op->json, "text");
    const cJSON *types = ll_json_member(op->json, "types");
    const cJSON *whole = ll_json_member(op->json, "whole");
    if (!text == !types)
        return ll_fail(error, LL_ERROR_INVALID, "give either \"types\" or \"text\"");
    if (whole && !cJSON_IsBool(whole))
        return ll_json_expected(error, "true or false", whole) || ll_error_at(error, "/whole");
    ll_document *prefab = NULL;
    if (!open_prefab(op, &prefab, error)) return ll_error_at(error, "/prefab");
    ll_document *file = prefab ? prefab : scene->documents.items[0];
    if (text) return replace_by_text(scene, file, text, error) || ll_error_in_key(error, "text");

    bool done = cJSON_IsObject(types) || ll_json_expected(error, "an object of types", types);
    if (cJSON_IsTrue(whole))
        done = done && replace_types(scene, file, types, NULL, error);
    else
        for (const cJSON *type = types->child; done && type; type = type->next)
            done = declare_type(scene, prefab, type, error);
    return done || ll_error_in_key(error, "types");
}
