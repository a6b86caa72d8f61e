/* Listing and resolving the values that lost to a file. */
#include <inttypes.h>
#include <string.h>

#include "protocol/methods/scene_edit.h"
#include "protocol/methods/table.h"
#include "protocol/streams/subscription.h"
#include "world/base/error.h"

enum { PAGE_MAX = 1000 };

static bool scene_conflicts(ll_call *call) {
    const ll_conflicts *conflicts = &call->service->conflicts;
    uint64_t after = ll__param_count(call, "after", 0);
    uint64_t room = ll__param_count(call, "limit", PAGE_MAX);
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "conflicts"));
    LL_VEC_EACH (const ll_conflict, conflict, &conflicts->list) {
        if (conflict->number <= after) continue;
        ll_conflict_write(conflict, out);
        if (--room == 0) break;
    }
    ll_write_end_array(out);
    ll_write_uint(ll_write_key(out, "total"), conflicts->list.count);
    ll_write_uint(ll_write_key(out, "dropped"), conflicts->dropped);
    ll_write_end_object(out);
    return true;
}

static bool take_lost(ll_call *call, const ll_conflict *conflict) {
    cJSON *ops = ll_conflict_ops(conflict, ll_link_scene(call->service->link), &call->error);
    ll_edit edit = {.ops = ops, .author = ll__param_text(call, "author"), .label = "Resolve"};
    ll_edit_result result;
    bool taken = ops && ll__service_edit(call->service, &edit, &result, &call->error);
    if (taken) ll_edit_result_free(&result);
    cJSON_Delete(ops);
    return taken || ll_error_at(&call->error, "/conflict");
}

static bool scene_resolve(ll_call *call) {
    ll_service *service = call->service;
    uint64_t number = ll__param_count(call, "conflict", 0);
    const ll_conflict *conflict = ll_conflicts_find(&service->conflicts, number);
    if (!conflict) {
        ll_fail(&call->error, LL_ERROR_NOT_FOUND, "there is no conflict %" PRIu64, number);
        return ll_error_at(&call->error, "/conflict");
    }
    if (strcmp(ll__param_text(call, "take"), "lost") == 0 && !take_lost(call, conflict))
        return false;
    if (!ll_journal_resolving(service->journal, number, &call->error)) return false;
    ll_conflicts_remove(&service->conflicts, number);
    ll_write_begin_object(&call->result);
    ll_write_uint(ll_write_key(&call->result, "revision"), ll_link_revision(service->link));
    ll_write_uint(ll_write_key(&call->result, "remaining"), service->conflicts.list.count);
    ll_write_end_object(&call->result);
    return ll__call_await_streams(call);
}

static const ll_shape CONFLICT[] = {
    {LL_REQUIRED("conflict", COUNT, "Its number.")},
    {LL_REQUIRED("id", STRING, "The object.")},
    {LL_REQUIRED("path", STRING, "A JSON Pointer into its entry; empty for the whole.")},
    {LL_REQUIRED("file", STRING, "From the main scene's folder.")},
    {LL_OPTIONAL("lost", ANY, "The unsaved value; absent if the edit removed it.")},
    {LL_OPTIONAL("won", ANY, "The file's value; absent if the file has none.")},
    {0},
};

static const ll_shape LIST_PARAMS[] = {
    {LL_OPTIONAL("after", COUNT, "List those with a higher number.")},
    {LL_OPTIONAL("limit", COUNT, "How many at most."), .min = 1, .max = PAGE_MAX},
    {0},
};

static const ll_shape LIST_RESULT[] = {
    {LL_REQUIRED("conflicts", ARRAY, "Oldest first."), .of = LL_OBJECT_OF(CONFLICT)},
    {LL_REQUIRED("total", COUNT, "How many stand.")},
    {LL_REQUIRED("dropped", COUNT, "How many old ones made room for newer ones.")},
    {0},
};

static const char *const SIDES[] = {"lost", "won", NULL};

static const ll_shape RESOLVE_PARAMS[] = {
    {LL_REQUIRED("conflict", COUNT, "Its number.")},
    {LL_REQUIRED("take", STRING, "Bring the lost value back as an edit, or leave things be."),
     .values = SIDES},
    LL_AUTHOR_PARAM,
    {0},
};

static const ll_shape RESOLVE_RESULT[] = {
    {LL_REQUIRED("revision", COUNT, "The scene's revision now.")},
    {LL_REQUIRED("remaining", COUNT, "How many conflicts still stand.")},
    {0},
};

const ll_method ll__conflict_methods[] = {
    {"scene.conflicts", "Lists the unsaved values that lost to a change in a file.", LIST_PARAMS,
     LL_OBJECT_OF(LIST_RESULT), scene_conflicts},
    {"scene.resolve", "Ends a conflict, taking one of its two values.", RESOLVE_PARAMS,
     LL_OBJECT_OF(RESOLVE_RESULT), scene_resolve},
    {0},
};
