/* Editing the scene. */
#include <inttypes.h>

#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/streams/streams.h"
#include "world/base/error.h"

static bool check_revision(ll_call *call) {
    uint64_t revision = ll_link_revision(call->service->link);
    uint64_t expected = ll__param_count(call, "ifRevision", revision);
    if (expected == revision) return true;
    ll_fail(&call->error, LL_ERROR_CONFLICT, "the scene is at revision %" PRIu64 ", not %" PRIu64,
            revision, expected);
    return ll_error_in_key(&call->error, "ifRevision");
}

static void write_result(const ll_edit_result *edit, ll_text *out) {
    ll_write_begin_object(out);
    ll_write_uint(ll_write_key(out, "revision"), edit->revision);
    ll_write_raw(ll_write_key(out, "created"), edit->created.data, edit->created.size);
    ll_write_uint(ll_write_key(out, "converted"), edit->converted);
    if (edit->problems.list.count)
        ll__write_problems(&edit->problems, ll_write_key(out, "problems"));
    ll_write_end_object(out);
}

static bool scene_edit(ll_call *call) {
    if (!check_revision(call)) return false;
    ll_service *service = call->service;
    uint64_t revision = ll_link_revision(service->link);
    ll_edit edit = {.ops = ll_json_member(call->params, "ops"),
                    .dry_run = ll__param_flag(call, "dryRun")};
    ll_edit_result result = {0};
    ll__streams_notice(service, LL_EVENT_EDITING);
    bool applied = ll_link_edit(service->link, &edit, &result, &call->error);
    ll__streams_notice(service, LL_EVENT_EDITED);
    if (!applied) return ll_error_in_key(&call->error, "ops");

    write_result(&result, &call->result);
    if (ll_link_revision(service->link) != revision) {
        const char *author = ll__param_text(call, "author");
        ll__scene_streams_publish(service, &(ll_scene_change){
                                               .author = author ? author : "anonymous",
                                               .label = ll__param_text(call, "label"),
                                               .gesture = ll__param_text(call, "gesture"),
                                               .edit = &result,
                                           });
    }
    ll_edit_result_free(&result);
    return edit.dry_run || ll__call_await_streams(call);
}

static const ll_shape EDIT_PARAMS[] = {
    LL_OPS_PARAM,
    LL_AUTHOR_PARAM,
    {LL_OPTIONAL("label", STRING, "What the edit does, for people."), .max = LL_LABEL_BYTES_MAX},
    {LL_OPTIONAL("ifRevision", COUNT, "Refuse the edit unless the scene is at this revision.")},
    {LL_OPTIONAL("dryRun", BOOL, "Check and convert, but change nothing.")},
    {LL_OPTIONAL("gesture", STRING, "Shared by the edits of one drag."), .max = LL_LABEL_BYTES_MAX},
    {0},
};

static const ll_shape EDIT_RESULT[] = {
    {LL_REQUIRED("revision", COUNT, "The scene's revision now.")},
    {LL_REQUIRED("created", ARRAY, "An id for each create and duplicate."),
     .of = &ll__string_shape},
    {LL_REQUIRED("converted", COUNT, "How many objects were reconverted.")},
    {LL_OPTIONAL("problems", ARRAY, "Only when there are any."), .of = &ll__problem_shape},
    {0},
};

const ll_method ll__scene_edit_methods[] = {
    {"scene.edit", "Edits the scene, and patches the result into the live world.", EDIT_PARAMS,
     LL_OBJECT_OF(EDIT_RESULT), scene_edit},
    {0},
};
