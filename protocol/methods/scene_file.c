/* The scene as a file: its state, saving it, and opening another. One save runs at a time; a
 * second save, or an opening, waits for it. */
#include "protocol/files.h"
#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/streams/subscription.h"
#include "world/base/error.h"

/* Writes the counts into an open object, and the list too if `listed`. */
static void write_problems(const ll_link *link, bool listed, ll_text *out) {
    ll_diagnostics problems = {0};
    ll_link_problems(link, &problems);
    if (listed) ll__write_problems(&problems, ll_write_key(out, "problems"));
    ll_write_uint(ll_write_key(out, "errors"), problems.errors);
    ll_write_uint(ll_write_key(out, "warnings"), problems.warnings);
    ll_diagnostics_free(&problems);
}

static bool scene_problems(ll_call *call) {
    ll_write_begin_object(&call->result);
    write_problems(call->service->link, true, &call->result);
    ll_write_end_object(&call->result);
    return true;
}

static bool scene_info(ll_call *call) {
    const ll_link *link = call->service->link;
    const ll_scene *scene = ll_link_scene(link);
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "path"), ll_scene_path(scene));
    ll_write_string(ll_write_key(out, "folder"), ll_scene_folder(scene));
    ll_write_bool(ll_write_key(out, "imported"), ll_scene_imported(scene));
    ll_write_bool(ll_write_key(out, "unsaved"), ll_scene_unsaved(scene));
    ll_write_uint(ll_write_key(out, "objects"), ll_scene_object_count(scene));
    ll_write_uint(ll_write_key(out, "revision"), ll_link_revision(link));
    write_problems(link, false, out);
    ll_write_end_object(out);
    return true;
}

/* A call that has waited was meant for the scene that it found, and its path starts there. */
static bool check_same_scene(ll_call *call) {
    return call->began == call->service->scenes_opened ||
           ll_fail(&call->error, LL_ERROR_CONFLICT, "another scene was opened meanwhile");
}

/* --- Saving --- */

static bool blame_path(ll_call *call) {
    return ll_error_at(&call->error, ll__param_text(call, "path") ? "/path" : "");
}

void ll_service_saved(ll_service *service, uint32_t written, const ll_error *error) {
    if (error && service->saver) service->saver->error = *error;
    if (!ll_service_is_from_recording(service))
        ll_journal_saved(service->journal, &service->save, written);
    ll_save_finish(ll_link_scene(service->link), &service->save, written);
    service->saving = false;
    service->saver = NULL;
    service->stirred = true;
}

static bool await_files(ll_call *call) {
    if (call->service->saver == call) return ll__call_wait(call, await_files);
    if (call->error.code == LL_ERROR_CONFLICT)
        ll_error_append(&call->error, ll_service_is_from_recording(call->service)
                                          ? " since the recording; choose another path"
                                          : " just now; save again");
    return call->error.code == LL_OK ? ll__call_await_streams(call) : blame_path(call);
}

static bool save_in_turn(ll_call *call) {
    ll_service *service = call->service;
    if (!check_same_scene(call)) return false;
    if (service->saving) return ll__call_wait(call, save_in_turn);
    const char *path = ll__param_text(call, "path");
    bool may_replace = !cJSON_IsFalse(ll_json_member(call->params, "replace"));
    if ((path && !ll__files_check_copy(service, path, may_replace, &call->error)) ||
        !ll__files_before_save(service, path, &call->error))
        return blame_path(call);
    service->save = (ll_save){0};
    if (!ll_save_prepare(ll_link_scene(service->link), path, &service->save, &call->error))
        return blame_path(call);

    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "written"));
    LL_VEC_EACH (ll_save_file, file, &service->save.files)
        ll_write_string(out, file->name.text);
    ll_write_end_array(out);
    ll_write_end_object(out);

    service->saving = true;
    service->saver = call;
    if (service->save.files.count) {
        /* The journal belongs to the session that waits behind a recording. */
        if (!ll_service_is_from_recording(service))
            ll_journal_saving(service->journal, &service->save);
        service->desc.write_files(service->desc.context, &service->save);
    } else {
        ll_service_saved(service, 0, NULL);
    }
    return await_files(call);
}

static bool scene_save(ll_call *call) {
    call->began = call->service->scenes_opened;
    return save_in_turn(call);
}

/* --- Opening --- */

static bool open_in_turn(ll_call *call) {
    ll_service *service = call->service;
    if (!check_same_scene(call)) return false;
    if (service->saving) return ll__call_wait(call, open_in_turn);
    const ll_scene *scene = ll_link_scene(service->link);
    if (ll_scene_unsaved(scene) && !ll__param_flag(call, "discard"))
        return ll_fail(&call->error, LL_ERROR_CONFLICT,
                       "%s has unsaved edits: save them, or set \"discard\"", ll_scene_path(scene));
    ll_path path;
    if (!ll_path_resolve(&path, ll_scene_folder(scene), ll__param_text(call, "path"),
                         &call->error) ||
        !ll__service_open(service, path.text, ll__param_flag(call, "discard"), &call->error))
        return blame_path(call);
    return scene_info(call) && ll__call_await_streams(call);
}

static bool scene_open(ll_call *call) {
    call->began = call->service->scenes_opened;
    return open_in_turn(call);
}

static bool discard_in_turn(ll_call *call) {
    ll_service *service = call->service;
    if (!check_same_scene(call)) return false;
    if (service->saving) return ll__call_wait(call, discard_in_turn);
    ll_path path; /* A copy, since the scene is about to go. */
    ll_copy_text(path.text, sizeof path.text, ll_scene_path(ll_link_scene(service->link)));
    return ll__service_open(service, path.text, true, &call->error) && scene_info(call) &&
           ll__call_await_streams(call);
}

static bool scene_discard(ll_call *call) {
    call->began = call->service->scenes_opened;
    return discard_in_turn(call);
}

static const ll_shape INFO[] = {
    {LL_REQUIRED("path", STRING, "The main scene, from the project root.")},
    {LL_REQUIRED("folder", STRING, "Its folder, from the project root.")},
    {LL_REQUIRED("imported", BOOL, "It is another program's file, so saving needs a path.")},
    {LL_REQUIRED("unsaved", BOOL, "It has edits that no file holds.")},
    {LL_REQUIRED("objects", COUNT, "How many objects it has.")},
    {LL_REQUIRED("revision", COUNT, "Rises with each edit.")},
    {LL_REQUIRED("errors", COUNT, "How many errors stand.")},
    {LL_REQUIRED("warnings", COUNT, "How many warnings stand.")},
    {0},
};

static const ll_shape PROBLEMS[] = {
    {LL_REQUIRED("problems", ARRAY, "By file and place."), .of = &ll__problem_shape},
    {LL_REQUIRED("errors", COUNT, "Counts those past the end of the list too.")},
    {LL_REQUIRED("warnings", COUNT, "Counts those past the end of the list too.")},
    {0},
};

static const ll_shape SAVE_PARAMS[] = {
    {LL_OPTIONAL("path", STRING, "A new file for the main scene, from its folder.")},
    {LL_OPTIONAL("replace", BOOL, "False refuses a path at which there is a file already.")},
    {0},
};

static const ll_shape SAVE_RESULT[] = {
    {LL_REQUIRED("written", ARRAY, "From the main scene's folder."), .of = &ll__string_shape},
    {0},
};

static const ll_shape OPEN_PARAMS[] = {
    {LL_REQUIRED("path", STRING, "From the current scene's folder.")},
    {LL_OPTIONAL("discard", BOOL, "Give up unsaved edits and open conflicts.")},
    {0},
};

const ll_method ll__scene_file_methods[] = {
    {"scene.info", "Describes the open scene.", NULL, LL_OBJECT_OF(INFO), scene_info},
    {"scene.problems", "Lists the scene's errors and warnings.", NULL, LL_OBJECT_OF(PROBLEMS),
     scene_problems},
    {"scene.save", "Writes every edited file.", SAVE_PARAMS, LL_OBJECT_OF(SAVE_RESULT), scene_save},
    {"scene.open", "Switches to another scene.", OPEN_PARAMS, LL_OBJECT_OF(INFO), scene_open},
    {"scene.discard", "Gives up unsaved edits and conflicts, and opens the scene again.", NULL,
     LL_OBJECT_OF(INFO), scene_discard},
    {0},
};
