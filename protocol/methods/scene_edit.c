/* Editing the scene. */
#include "protocol/methods/scene_edit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

void ll__write_items(const char *key, const ll_text *items, ll_text *out) {
    ll_write_begin_array(ll_write_key(out, key));
    ll_text_append(out, ll_text_string(items), items->size);
    ll_write_end_array(out);
}

static void write_result(const ll_edit_result *edit, ll_text *out) {
    ll_write_uint(ll_write_key(out, "revision"), edit->revision);
    ll_write_raw(ll_write_key(out, "created"), edit->created.data, edit->created.size);
    ll_write_uint(ll_write_key(out, "converted"), edit->converted);
    if (edit->types.size) ll__write_items("types", &edit->types, out);
    if (edit->overwritten.size) ll__write_items("overwritten", &edit->overwritten, out);
    if (edit->missed.size) ll__write_items("missed", &edit->missed, out);
    if (edit->problems.list.count)
        ll__write_problems(&edit->problems, ll_write_key(out, "problems"));
    ll_write_end_object(out);
}

bool ll__service_edit(ll_service *service, const ll_edit *edit, ll_edit_result *result,
                      ll_error *error) {
    ll__streams_notice(service, LL_EVENT_EDITING);
    bool applied = ll_link_edit(service->link, edit, result, error);
    ll__streams_notice(service, LL_EVENT_EDITED);
    if (applied && !edit->dry_run)
        ll__scene_streams_publish(service, &(ll_scene_change){
                                               .author = ll_author_or_default(edit->author),
                                               .label = edit->label,
                                               .gesture = edit->gesture,
                                               .edit = result,
                                               .asset = edit->changed_asset,
                                           });
    return applied;
}

bool ll__refuse_ops(const cJSON *ops, ll_error *error) {
    static const char VALUE[] = "/value";
    char *rest = error->path;
    long index = *rest ? strtol(rest + 1, &rest, 10) : -1;
    const cJSON *op = cJSON_GetArrayItem(ops, (int)index);
    const char *id = ll_json_text(op, "id"), *path = ll_json_text(op, "path");
    if (id && path && strncmp(rest, VALUE, strlen(VALUE)) == 0)
        ll_error_append(error, " (at %s%s%s)", id, path, rest + strlen(VALUE));
    return ll_error_in_key(error, "ops");
}

/* Otherwise something is promised to come before the reply: a sync, a line in a recording, or the
 * caller's own notifications. */
static bool may_answer_early(const ll_call *call) {
    return !call->service->desc.sync_always && !call->service->recorder.file &&
           call->session->subscriptions.count == 0;
}

/* The caller can be on its way while the history and the other clients are brought up to date. */
static void answer_early(void *context, const ll_edit_result *result) {
    ll_call *call = context;
    write_result(result, &call->result);
    ll__call_answer_early(call);
}

bool ll__run_edit(ll_call *call, ll_edit edit) {
    if (!check_revision(call)) return false;
    edit.dry_run = ll__param_flag(call, "dryRun");
    edit.author = ll__param_text(call, "author");
    edit.gesture = ll__param_text(call, "gesture");
    if (!edit.label) edit.label = ll__param_text(call, "label");
    if (!edit.dry_run && may_answer_early(call)) edit.acknowledge = answer_early;
    edit.context = call;
    ll_edit_result result;
    if (!ll__service_edit(call->service, &edit, &result, &call->error))
        return ll__refuse_ops(edit.ops, &call->error);
    if (!edit.acknowledge) write_result(&result, &call->result);
    ll_edit_result_free(&result);
    return edit.dry_run || ll__call_await_streams(call);
}

static bool scene_edit(ll_call *call) {
    ll_write_begin_object(&call->result);
    return ll__run_edit(call, (ll_edit){.ops = ll_json_member(call->params, "ops")});
}

static bool asset_reload(ll_call *call) {
    const char *folder = ll_scene_folder(ll_link_scene(call->service->link));
    ll_path whole;
    ll_path asset;
    if (!ll_path_resolve(&whole, folder, ll__param_text(call, "path"), &call->error))
        return ll_error_at(&call->error, "/path");
    ll_path_relative(&asset, folder, whole.text);
    cJSON *none = cJSON_CreateArray();
    ll_write_begin_object(&call->result);
    bool reloaded = ll__run_edit(call, (ll_edit){.ops = none, .changed_asset = asset.text});
    cJSON_Delete(none);
    return reloaded;
}

static const ll_shape DISAGREEMENT[] = {
    {LL_REQUIRED("guid", STRING, "The entity.")},
    {LL_OPTIONAL("path", STRING, "A JSON Pointer into it; absent for the whole entity.")},
    {LL_OPTIONAL("authored", ANY, "The bake's value, if it has one.")},
    {LL_OPTIONAL("runtime", ANY, "The game's value, if it has one.")},
    {0},
};

const ll_shape ll__disagreement_shape = {.kind = LL_SHAPE_OBJECT, .members = DISAGREEMENT};

static const ll_shape EDIT_PARAMS[] = {LL_OPS_PARAM, LL_EDIT_PARAMS, {0}};
static const ll_shape EDIT_RESULT[] = {LL_EDIT_RESULT, {0}};

static const ll_shape RELOAD_PARAMS[] = {
    {LL_REQUIRED("path", STRING, "From the scene's folder.")},
    LL_AUTHOR_PARAM,
    {0},
};

const ll_method ll__scene_edit_methods[] = {
    {"scene.edit", "Edits the scene, and patches the result into the live world.", EDIT_PARAMS,
     LL_OBJECT_OF(EDIT_RESULT), scene_edit},
    {"asset.reload", "Reconverts whatever read a file that has changed on disk.", RELOAD_PARAMS,
     LL_OBJECT_OF(EDIT_RESULT), asset_reload},
    {0},
};
