/* Undo, redo, and who changed what. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/methods/scene_edit.h"
#include "protocol/methods/table.h"
#include "protocol/state.h"
#include "world/base/error.h"
#include "world/base/pointer.h"

enum { CHANGES_DEFAULT = 100, CHANGES_MAX = 1000 };

static const char *author_of(const ll_call *call) {
    const char *author = ll__param_text(call, "author");
    return ll_author_or_default(author);
}

/* The operations are ours, so an error must not point into them as if they were the caller's. */
static bool fail_plan(ll_call *call, const ll_undo_plan *plan, ll_edit_origin origin) {
    static const char OPS[] = "/ops/";
    ll_error *error = &call->error;
    if (!ll_pointer_within(error->path, "/ops")) return false;
    const cJSON *op = NULL;
    if (strncmp(error->path, OPS, strlen(OPS)) == 0)
        op = cJSON_GetArrayItem(plan->ops, (int)strtol(error->path + strlen(OPS), NULL, 10));
    if (op && (error->code == LL_ERROR_INVALID || error->code == LL_ERROR_NOT_FOUND))
        ll_history_explain(call->service->history, author_of(call), origin, op, error);
    return ll_error_at(error, "");
}

/* A step that was made in a subscene needs that open again, which is an edit of its own. */
static bool open_subscenes(ll_call *call, ll_edit_origin origin) {
    ll_service *service = call->service;
    cJSON *ops = ll_history_openings(service->history, author_of(call), origin);
    ll_edit edit = {.ops = ops, .author = author_of(call)};
    ll_edit_result result = {0};
    bool opened = !ops->child;
    if (!opened && (ll__param_flag(call, "dryRun") || ll_json_member(call->params, "ifRevision")))
        ll_fail(&call->error, LL_ERROR_CONFLICT, "the subscene \"%s\" is closed; open it first",
                ll_json_text(ops->child, "id"));
    else if (!opened)
        opened = ll__service_edit(service, &edit, &result, &call->error) ||
                 ll_error_at(&call->error, "");
    ll_edit_result_free(&result);
    cJSON_Delete(ops);
    return opened;
}

static bool take_back(ll_call *call, ll_edit_origin origin) {
    ll_undo_plan plan;
    if (!open_subscenes(call, origin) ||
        !ll_history_plan(call->service->history, author_of(call), origin, &plan, &call->error))
        return false;
    ll_write_begin_object(&call->result);
    ll_edit edit = {.ops = plan.ops, .label = plan.label.data, .origin = origin};
    bool done = ll__run_edit(call, edit) || fail_plan(call, &plan, origin);
    ll_undo_plan_free(&plan);
    return done;
}

static bool scene_undo(ll_call *call) {
    return take_back(call, LL_FROM_UNDO);
}

static bool scene_redo(ll_call *call) {
    return take_back(call, LL_FROM_REDO);
}

static bool scene_skip_undo(ll_call *call) {
    ll_write_null(&call->result);
    return ll_history_skip(call->service->history, author_of(call), LL_FROM_UNDO, &call->error);
}

/* A cursor is "revision.steps.fields". */
static bool read_cursor(ll_call *call, ll_history_place *place) {
    const char *at = ll__param_text(call, "cursor");
    if (!at) return true;
    uint64_t parts[3];
    for (size_t i = 0; i < LL_COUNT(parts); i++) {
        char *end = NULL;
        parts[i] = strtoull(at, &end, 10);
        if (*at < '0' || *at > '9' || *end != (i + 1 < LL_COUNT(parts) ? '.' : '\0')) {
            ll_fail(&call->error, LL_ERROR_INVALID, "this is no cursor from scene.history");
            return ll_error_at(&call->error, "/cursor");
        }
        at = end + 1;
    }
    *place = (ll_history_place){parts[0], (uint32_t)parts[1], (uint32_t)parts[2]};
    return true;
}

static void write_cursor(const ll_history_place *place, ll_text *out) {
    ll_text cursor = {0};
    if (place)
        ll_text_printf(&cursor, "%" PRIu64 ".%u.%u", place->revision, place->steps, place->fields);
    ll_write_string(out, cursor.data);
    ll_text_free(&cursor);
}

static bool scene_history(ll_call *call) {
    const ll_history *history = call->service->history;
    ll_history_query query = {
        ll__param_text(call, "id"), ll__param_text(call, "path"), ll__param_text(call, "author"),
        (uint32_t)ll__param_count(call, "limit", CHANGES_DEFAULT), .place.revision = UINT64_MAX};
    ll_pointer pointer;
    if (query.path && !ll_pointer_parse(&pointer, query.path, &call->error))
        return ll_error_at(&call->error, "/path");
    if (!read_cursor(call, &query.place)) return false;

    ll_text *out = &call->result;
    ll_write_begin_object(out);
    bool more = ll_history_write_changes(history, &query, ll_write_key(out, "changes"));
    write_cursor(more ? &query.place : NULL, ll_write_key(out, "cursor"));
    ll_write_uint(ll_write_key(out, "since"), ll_history_horizon(history));
    ll_history_write_authors(history, query.author, ll_write_key(out, "authors"));
    ll_write_end_object(out);
    return true;
}

static const ll_shape UNDO_PARAMS[] = {
    LL_AUTHOR_PARAM,
    {LL_OPTIONAL("ifRevision", COUNT, "Refuse unless the scene is at this revision.")},
    {LL_OPTIONAL("dryRun", BOOL, "Check and convert, but change nothing.")},
    {0},
};

static const ll_shape UNDO_RESULT[] = {LL_EDIT_RESULT, {0}};
static const ll_shape SKIP_PARAMS[] = {LL_AUTHOR_PARAM, {0}};

static const ll_shape HISTORY_PARAMS[] = {
    {LL_OPTIONAL("id", STRING, "Only changes to this object.")},
    {LL_OPTIONAL("path", STRING, "Only changes at or below this JSON Pointer.")},
    {LL_OPTIONAL("author", STRING, "Only this author's."), .max = LL_LABEL_BYTES_MAX},
    {LL_OPTIONAL("limit", COUNT, "The most changes to return; 100 if absent."), .min = 1,
     .max = CHANGES_MAX},
    LL_CURSOR_PARAM,
    {0},
};

static const ll_shape CHANGE[] = {
    {LL_REQUIRED("revision", COUNT, "The revision that the edit made.")},
    {LL_REQUIRED("tick", COUNT, "The tick at which it was made.")},
    {LL_OPTIONAL("time", COUNT, "The server's clock then, in milliseconds since 1970.")},
    {LL_REQUIRED("author", STRING, "Who made it.")},
    {LL_REQUIRED("origin", STRING, "One of client, undo, redo, file and journal.")},
    {LL_OPTIONAL("label", STRING, "The edit's label.")},
    {LL_OPTIONAL("gesture", STRING, "The edit's gesture.")},
    {LL_REQUIRED("id", STRING, "The object.")},
    {LL_REQUIRED("path", STRING, "A JSON Pointer into it; empty for the whole object.")},
    {LL_OPTIONAL("old", ANY, "Absent if there was nothing, or the prefab's value.")},
    {LL_OPTIONAL("new", ANY, "Absent if there is nothing, or the prefab's value.")},
    {0},
};

static const ll_shape STACK[] = {
    {LL_REQUIRED("steps", COUNT, "How many there are.")},
    {LL_OPTIONAL("revision", COUNT, "The edit that the next one would take back.")},
    {LL_OPTIONAL("label", STRING, "Its label.")},
    {0},
};

static const ll_shape AUTHOR[] = {
    {LL_REQUIRED("author", STRING, "The name.")},
    {LL_REQUIRED("undo", OBJECT, "What they could undo."), .members = STACK},
    {LL_REQUIRED("redo", OBJECT, "What they could redo."), .members = STACK},
    {0},
};

static const ll_shape HISTORY_RESULT[] = {
    {LL_REQUIRED("changes", ARRAY, "Newest first."), .of = LL_OBJECT_OF(CHANGE)},
    LL_CURSOR_RESULT,
    {LL_REQUIRED("since", COUNT, "Edits up to this revision are not known.")},
    {LL_REQUIRED("authors", ARRAY, "The latest to edit first."), .of = LL_OBJECT_OF(AUTHOR)},
    {0},
};

const ll_method ll__history_methods[] = {
    {"scene.undo", "Takes back the author's last edit or gesture, as a new edit.", UNDO_PARAMS,
     LL_OBJECT_OF(UNDO_RESULT), scene_undo},
    {"scene.redo", "Takes back the author's last undo, as a new edit.", UNDO_PARAMS,
     LL_OBJECT_OF(UNDO_RESULT), scene_redo},
    {"scene.skipUndo", "Leaves the author's last edit as it is, so that undo reaches earlier ones.",
     SKIP_PARAMS, &(const ll_shape){.kind = LL_SHAPE_NULL}, scene_skip_undo},
    {"scene.history", "Lists who changed which field, when and from what.", HISTORY_PARAMS,
     LL_OBJECT_OF(HISTORY_RESULT), scene_history},
    {0},
};
