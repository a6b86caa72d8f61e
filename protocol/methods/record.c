/* Recording the session, and going back in it. */
#include "protocol/methods/record.h"

#include <string.h>

#include "diff/recording/reapply.h"
#include "protocol/files.h"
#include "protocol/methods/scene_edit.h"
#include "protocol/methods/table.h"
#include "protocol/streams/streams.h"
#include "world/base/error.h"

/* --- Inputs --- */

static ll_text *begin_line(ll_service *service, const char *author) {
    ll_text *out = ll_recorder_begin(&service->recorder);
    ll_write_string(ll_write_key(out, "author"), ll_author_or_default(author));
    return out;
}

static uint64_t current_tick(const ll_service *service) {
    return ll_world_tick_count(ll_link_world(service->link));
}

void ll__record_call(const ll_call *call, ll_line_type type) {
    ll_text *out = begin_line(call->service, ll__param_text(call, "author"));
    for (const cJSON *param = call->params->child; param; param = param->next)
        if (strcmp(param->string, "author") != 0)
            ll_write_json(ll_write_key(out, param->string), param);
    ll_recorder_end(&call->service->recorder, type, current_tick(call->service));
}

void ll__record_play(const ll_call *call, const char *command, uint64_t tick) {
    if (call->service->playback.active) return; /* The recorder follows the session that waits. */
    ll_text *out = begin_line(call->service, ll__param_text(call, "author"));
    ll_write_string(ll_write_key(out, "command"), command);
    ll_recorder_end(&call->service->recorder, LL_LINE_PLAY, tick);
}

void ll__record_key(ll_service *service, const char *author, const char *key, bool down) {
    ll_text *out = begin_line(service, author);
    ll_write_string(ll_write_key(out, "key"), key);
    ll_write_bool(ll_write_key(out, "down"), down);
    ll_recorder_end(&service->recorder, LL_LINE_INPUT, current_tick(service));
}

/* --- Files --- */

static const char *scene_folder(const ll_call *call) {
    return ll_scene_folder(ll_link_scene(call->service->link));
}

static bool resolve_new_path(ll_call *call, ll_path *path) {
    return ll_path_resolve_new(path, scene_folder(call), ll__param_text(call, "path"),
                               &call->error);
}

static void write_path(const ll_call *call, const char *path, ll_text *out) {
    ll_path name;
    ll_path_relative(&name, scene_folder(call), path);
    ll_write_string(ll_write_key(out, "path"), name.text);
}

static bool write_totals(ll_call *call, const char *path, const ll_recording_totals *totals) {
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    write_path(call, path, out);
    ll_write_uint(ll_write_key(out, "ticks"), totals->ticks);
    ll_write_uint(ll_write_key(out, "edits"), totals->edits);
    ll_write_hash(ll_write_key(out, "hash"), totals->hash);
    ll_write_end_object(out);
    return true;
}

static bool record_status(ll_call *call) {
    const ll_recorder *recorder = &call->service->recorder;
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_bool(ll_write_key(out, "recording"), recorder->file != NULL);
    if (recorder->file) {
        write_path(call, recorder->path.text, out);
        ll_write_uint(ll_write_key(out, "ticks"), recorder->totals.ticks);
        ll_write_uint(ll_write_key(out, "edits"), recorder->totals.edits);
    }
    if (recorder->failure.code)
        ll_write_string(ll_write_key(out, "failure"), recorder->failure.message);
    ll_write_uint(ll_write_key(out, "buffered"), ll_recorder_reach(recorder));
    ll_write_end_object(out);
    return true;
}

bool ll_service_record(ll_service *service, const char *path, ll_error *error) {
    return ll__playback_allows(service, "record.start", NULL, error) &&
           ll_recorder_start(&service->recorder, path, error);
}

/* The call may have waited for a save, and a replay begun meanwhile. */
static bool catch_up(ll_call *call) {
    if (!ll__playback_require_live(call->service, &call->error)) return false;
    ll__files_catch_up(call->service);
    return true;
}

static bool record_start(ll_call *call) {
    if (call->service->saving) return ll__call_wait(call, record_start);
    if (!catch_up(call)) return false;
    ll_path path;
    if (!resolve_new_path(call, &path) ||
        !ll_service_record(call->service, path.text, &call->error))
        return ll_error_at(&call->error, "/path");
    return record_status(call);
}

static bool record_stop(ll_call *call) {
    ll_recorder *recorder = &call->service->recorder;
    if (!recorder->file && !recorder->failure.code)
        return ll_fail(&call->error, LL_ERROR_INVALID, "nothing is being recorded");
    return ll_recorder_stop(recorder, &call->error) &&
           write_totals(call, recorder->path.text, &recorder->totals);
}

static bool record_save(ll_call *call) {
    if (call->service->saving) return ll__call_wait(call, record_save);
    if (!catch_up(call)) return false;
    ll_path path;
    ll_recording_totals totals;
    if (!resolve_new_path(call, &path) ||
        !ll_recorder_save(&call->service->recorder, path.text,
                          ll__param_count(call, "ticks", UINT64_MAX), &totals, &call->error))
        return ll_error_at(&call->error, "/path");
    return write_totals(call, path.text, &totals);
}

static void write_file(void *context, const ll_recording_file *file) {
    ll_call *call = context;
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    write_path(call, file->path, out);
    ll_write_uint(ll_write_key(out, "bytes"), file->bytes);
    ll_write_uint(ll_write_key(out, "modified"), file->modified_ms);
    ll_write_end_object(out);
}

static bool record_list(ll_call *call) {
    const ll_recording_sink *sink = &call->service->recorder.sink;
    const char *folder = scene_folder(call);
    ll_path below;
    if (!ll_path_resolve(&below, folder, "recordings", &call->error)) return false;
    ll_write_begin_object(&call->result);
    ll_write_begin_array(ll_write_key(&call->result, "recordings"));
    if (sink->list) {
        sink->list(sink->context, folder, write_file, call);
        sink->list(sink->context, below.text, write_file, call);
    }
    ll_write_end_array(&call->result);
    ll_write_end_object(&call->result);
    return true;
}

/* --- Going back --- */

static bool take_back_edits(ll_call *call, const cJSON *ops) {
    ll_edit edit = {.ops = ops, .author = ll__param_text(call, "author"), .label = "Rewind"};
    ll_edit_result result;
    if (!ops->child) return true;
    if (!ll__service_edit(call->service, &edit, &result, &call->error)) return false;
    ll_edit_result_free(&result);
    return true;
}

bool ll__record_rewind(ll_call *call, const ll_rewind *rewind) {
    ll_service *service = call->service;
    if (!take_back_edits(call, rewind->ops) ||
        !ll_recorder_restore(&service->recorder, rewind, &call->error))
        return false;
    ll__keys_forget(service);
    ll__service_set_state(service, LL_PAUSED);
    ll__record_play(call, "pause", current_tick(service));
    return true;
}

static bool record_rewind(ll_call *call) {
    ll_service *service = call->service;
    if (service->saving) return ll__call_wait(call, record_rewind);
    if (!catch_up(call)) return false;
    ll_rewind rewind;
    bool done = ll_recorder_plan_rewind(&service->recorder, ll__param_count(call, "ticks", 0),
                                        &rewind, &call->error) &&
                ll__record_rewind(call, &rewind);
    ll_rewind_free(&rewind);
    if (!done) return ll_error_at(&call->error, "/ticks");
    ll_write_begin_object(&call->result);
    ll__write_play_status(service->link, &call->result);
    ll_write_end_object(&call->result);
    return ll__call_await_streams(call);
}

static bool edit_service(void *service, const ll_edit *edit, ll_edit_result *result,
                         ll_error *error) {
    return ll__service_edit(service, edit, result, error);
}

static bool record_apply(ll_call *call) {
    ll_service *service = call->service;
    const ll_host *host = service->desc.link.host;
    ll_reapply_desc desc = {service->desc.link, service->link, ll__param_text(call, "author"),
                            service, edit_service};
    ll_path path;
    ll_text text = {0};
    ll_reapply_report report;
    if (!ll_path_resolve(&path, scene_folder(call), ll__param_text(call, "path"), &call->error) ||
        !host->read(host->context, path.text, &text, &call->error)) {
        ll_text_free(&text);
        return ll_error_at(&call->error, "/path");
    }
    if (!ll_reapply(&desc, &text, &report, &call->error)) {
        call->error.code = LL_ERROR_FILE;
        ll_error_in_file(&call->error, path.text);
        return ll_error_at(&call->error, "/path");
    }
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_uint(ll_write_key(out, "revision"), ll_link_revision(service->link));
    ll_write_uint(ll_write_key(out, "applied"), report.applied);
    ll_write_uint(ll_write_key(out, "skipped"), report.skipped);
    ll__write_items("misfits", &report.misfits, out);
    ll_write_end_object(out);
    ll_text_free(&report.misfits);
    return ll__call_await_streams(call);
}

/* --- The table --- */

#define PATH_PARAM \
    { LL_REQUIRED("path", STRING, "The recording's file, from the main scene's folder.") }

static const ll_shape STATUS[] = {
    {LL_REQUIRED("recording", BOOL, "A file is being written.")},
    {LL_OPTIONAL("path", STRING, "That file.")},
    {LL_OPTIONAL("ticks", COUNT, "How many ticks it holds so far.")},
    {LL_OPTIONAL("edits", COUNT, "How many scene edits.")},
    {LL_OPTIONAL("failure", STRING, "What ended the last recording, if it failed.")},
    {LL_REQUIRED("buffered", COUNT, "How many ticks can be rewound or saved.")},
    {0},
};

static const ll_shape TOTALS[] = {
    PATH_PARAM,
    {LL_REQUIRED("ticks", COUNT, "How many ticks it holds.")},
    {LL_REQUIRED("edits", COUNT, "How many scene edits.")},
    {LL_REQUIRED("hash", STRING, "The world's hash at its end.")},
    {0},
};

static const ll_shape LISTED[] = {
    PATH_PARAM,
    {LL_REQUIRED("bytes", COUNT, "Its size.")},
    {LL_REQUIRED("modified", COUNT, "When it was last written, in milliseconds since 1970.")},
    {0},
};

static const ll_shape LIST_RESULT[] = {
    {LL_REQUIRED("recordings", ARRAY, "In no order."), .of = LL_OBJECT_OF(LISTED)},
    {0},
};

static const ll_shape START_PARAMS[] = {PATH_PARAM, {0}};

static const ll_shape SAVE_PARAMS[] = {
    PATH_PARAM,
    {LL_OPTIONAL("ticks", COUNT, "At least this many of the last ticks; all if absent.")},
    {0},
};

static const ll_shape REWIND_PARAMS[] = {
    {LL_REQUIRED("ticks", COUNT, "How far back; 60 make a second."), .min = 1},
    LL_AUTHOR_PARAM,
    {0},
};

static const ll_shape REWIND_RESULT[] = {
    {LL_REQUIRED("state", STRING, "Always paused."), .values = ll__play_state_names},
    {LL_REQUIRED("tick", COUNT, "The tick that the world is at again.")},
    {LL_REQUIRED("revision", COUNT, "The scene's revision, which never goes back.")},
    {0},
};

static const ll_shape APPLY_PARAMS[] = {
    PATH_PARAM,
    {LL_OPTIONAL("author", STRING, "Who is editing; each edit's own author if absent."),
     .max = LL_LABEL_BYTES_MAX},
    {0},
};

static const ll_shape MISFIT[] = {
    {LL_REQUIRED("line", COUNT, "The edit's line in the recording.")},
    {LL_REQUIRED("author", STRING, "Who made it.")},
    {LL_OPTIONAL("label", STRING, "What it did.")},
    {LL_REQUIRED("message", STRING, "Why it no longer fits.")},
    {0},
};

static const ll_shape APPLY_RESULT[] = {
    {LL_REQUIRED("revision", COUNT, "The scene's revision now.")},
    {LL_REQUIRED("applied", COUNT, "How many edits were made.")},
    {LL_REQUIRED("skipped", COUNT, "How many no longer fit.")},
    {LL_REQUIRED("misfits", ARRAY, "The first 1,000 of those."), .of = LL_OBJECT_OF(MISFIT)},
    {0},
};

const ll_method ll__record_methods[] = {
    {"record.start", "Starts writing the session to a file.", START_PARAMS, LL_OBJECT_OF(STATUS),
     record_start},
    {"record.stop", "Ends the recording.", NULL, LL_OBJECT_OF(TOTALS), record_stop},
    {"record.status", "Tells what is being recorded and kept.", NULL, LL_OBJECT_OF(STATUS),
     record_status},
    {"record.save", "Writes the recent past as a recording.", SAVE_PARAMS, LL_OBJECT_OF(TOTALS),
     record_save},
    {"record.list", "Lists the recordings beside the scene, and in its folder \"recordings\".",
     NULL, LL_OBJECT_OF(LIST_RESULT), record_list},
    {"record.rewind", "Takes the scene and the world back to an earlier tick.", REWIND_PARAMS,
     LL_OBJECT_OF(REWIND_RESULT), record_rewind},
    {"record.apply", "Makes a recording's scene edits in the open scene.", APPLY_PARAMS,
     LL_OBJECT_OF(APPLY_RESULT), record_apply},
    {0},
};
