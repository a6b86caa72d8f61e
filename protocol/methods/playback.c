/* Opening a recording, moving about in it, and leaving it. */
#include "protocol/files.h"
#include "protocol/methods/record.h"
#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/streams/streams.h"
#include "world/base/error.h"

static bool check_active(ll_call *call) {
    return call->service->playback.active ||
           ll_fail(&call->error, LL_ERROR_CONFLICT,
                   "no recording is being played; open one with playback.open");
}

/* A save under way points into the scene, which is about to be replaced. */
static bool check_not_saving(ll_call *call) {
    return !call->service->saving ||
           ll_fail(&call->error, LL_ERROR_CONFLICT, "a save is under way; try again");
}

static bool reply_with_play_status(ll_call *call) {
    ll_write_begin_object(&call->result);
    ll__write_play_status(call->service->link, &call->result);
    ll_write_end_object(&call->result);
    return ll__call_await_streams(call);
}

static bool playback_status(ll_call *call) {
    if (!check_active(call)) return false;
    const ll_player *player = call->service->playback.player;
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll__write_play_status(call->service->link, out);
    ll_write_uint(ll_write_key(out, "position"), player->position);
    ll_write_uint(ll_write_key(out, "line"), ll_player_line(player));
    ll_write_uint(ll_write_key(out, "ticks"), player->tape.ticks);
    ll_write_uint(ll_write_key(out, "edits"), player->tape.edits);
    ll_write_f64(ll_write_key(out, "speed"), call->service->speed);
    ll_write_bool(ll_write_key(out, "cut"), player->tape.cut);
    if (player->mismatch.code)
        ll_write_string(ll_write_key(out, "mismatch"), player->mismatch.message);
    ll_write_end_object(out);
    return true;
}

/* --- Seeking --- */

static bool seek_on(ll_call *call);

/* Goes towards the position in call->progress, or the call's line, and lets others in meanwhile. */
static bool seek_slice(ll_call *call) {
    ll_service *service = call->service;
    ll_seek seek = {.position = call->progress, .line = (uint32_t)ll__param_count(call, "line", 0)};
    if (!ll__playback_seek(service, &seek, &call->error))
        return ll_error_at(&call->error, seek.line ? "/line" : "/position");
    if (!seek.unfinished) return playback_status(call) && ll__call_await_streams(call);
    call->progress = seek.position;
    call->began = service->play_commands;
    service->stirred = true;
    return ll__call_wait(call, seek_on);
}

/* Another seek or play command ends it where it is, and so does play that has run past its goal. */
static bool seek_on(ll_call *call) {
    const ll_service *service = call->service;
    if (!check_active(call)) return false;
    if (call->began != service->play_commands ||
        service->playback.player->position > call->progress)
        return playback_status(call) && ll__call_await_streams(call);
    return seek_slice(call);
}

static bool playback_seek(ll_call *call) {
    if (!check_active(call)) return false;
    if (!ll__param_count(call, "line", 0) == !ll_json_member(call->params, "position"))
        return ll_fail(&call->error, LL_ERROR_INVALID, "give either \"position\" or \"line\"");
    call->progress = ll__param_count(call, "position", 0);
    return seek_slice(call);
}

/* --- Opening --- */

static bool open_file(ll_call *call, const char *name) {
    ll_service *service = call->service;
    const ll_host *host = service->desc.link.host;
    ll_path path;
    ll_text text = {0};
    if (!ll_path_resolve(&path, ll_scene_folder(ll_link_scene(service->link)), name,
                         &call->error) ||
        !host->read(host->context, path.text, &text, &call->error)) {
        ll_text_free(&text);
        return false;
    }
    if (ll__playback_open(service, &text, &call->error)) return true;
    if (call->error.code != LL_ERROR_LIMIT) call->error.code = LL_ERROR_FILE;
    ll_error_in_file(&call->error, path.text);
    return false;
}

static bool open_text(ll_call *call, const char *given) {
    ll_text text = {0};
    ll_text_add(&text, given);
    if (ll__playback_open(call->service, &text, &call->error)) return true;
    if (call->error.code != LL_ERROR_LIMIT) call->error.code = LL_ERROR_INVALID;
    return false;
}

static bool open_past(ll_call *call) {
    ll_service *service = call->service;
    if (service->playback.active)
        return ll_fail(&call->error, LL_ERROR_CONFLICT, "a recording is being played already");
    ll__files_catch_up(service);
    ll_text text = {0};
    ll_recording_totals totals;
    if (!ll_recorder_write(&service->recorder, UINT64_MAX, &text, &totals, &call->error) ||
        !ll__playback_open(service, &text, &call->error)) {
        ll_text_free(&text);
        return false;
    }
    service->playback.is_past = true;
    service->playback.start = service->recorder.position - totals.ticks;
    return true;
}

/* The recording is open by now, so a keyframe that fails leaves it where playback.status says. */
static bool go_near(ll_call *call, uint64_t position) {
    const ll_playback *playback = &call->service->playback;
    uint64_t within = position > playback->start ? position - playback->start : 0;
    uint64_t ticks = playback->player->tape.ticks;
    call->progress = within < ticks ? within : ticks;
    if (seek_slice(call)) return true;
    call->error = (ll_error){0};
    return playback_status(call) && ll__call_await_streams(call);
}

static bool playback_open(ll_call *call) {
    const char *path = ll__param_text(call, "path"), *text = ll__param_text(call, "text");
    if (path && text)
        return ll_fail(&call->error, LL_ERROR_INVALID, "give \"path\" or \"text\", not both");
    if (!check_not_saving(call)) return false;
    if (path && !open_file(call, path)) return ll_error_at(&call->error, "/path");
    if (text && !open_text(call, text)) return ll_error_at(&call->error, "/text");
    if (!path && !text && !open_past(call)) return false;
    if (call->service->playback.is_past || ll_json_member(call->params, "position"))
        return go_near(call, ll__param_count(call, "position", 0));
    return playback_status(call) && ll__call_await_streams(call);
}

/* --- Leaving --- */

static bool playback_close(ll_call *call) {
    if (!call->service->playback.waiting.count)
        return ll_fail(&call->error, LL_ERROR_CONFLICT, "no session waits behind this one");
    if (!check_not_saving(call)) return false;
    ll__waiting_resume(call->service);
    ll__waiting_catch_up(call->service);
    return reply_with_play_status(call);
}

/* The session itself goes back, so that it keeps its files, journal and undo. */
static bool branch_from_past(ll_call *call) {
    ll_service *service = call->service;
    const ll_player *player = service->playback.player;
    uint64_t ticks = player->tape.ticks - player->position;
    ll_rewind rewind;
    if (!check_not_saving(call)) return false;
    if (!ll_player_ended(player) &&
        player->tape.lines.items[player->next].position == player->position)
        return ll_fail(&call->error, LL_ERROR_CONFLICT,
                       "a session goes back by whole ticks: seek to a position, not to a line");
    bool done = ll_recorder_plan_rewind(&service->recorder, ticks, &rewind, &call->error);
    if (done) {
        ll__waiting_resume(service);
        done = ll__record_rewind(call, &rewind);
        ll__waiting_catch_up(service);
    }
    ll_rewind_free(&rewind);
    return done;
}

static bool playback_branch(ll_call *call) {
    if (!check_active(call)) return false;
    if (!call->service->playback.is_past)
        ll__playback_branch(call->service);
    else if (!branch_from_past(call))
        return false;
    return reply_with_play_status(call);
}

static const ll_shape STATUS[] = {
    {LL_REQUIRED("state", STRING, "Whether time passes."), .values = ll__play_state_names},
    {LL_REQUIRED("tick", COUNT, "The world's tick, which a recorded stop sets back to 0.")},
    {LL_REQUIRED("revision", COUNT, "The scene's revision.")},
    {LL_REQUIRED("position", COUNT, "Ticks since the recording's start.")},
    {LL_REQUIRED("line", COUNT, "The last line of the file that was carried out.")},
    {LL_REQUIRED("ticks", COUNT, "The recording's last position.")},
    {LL_REQUIRED("edits", COUNT, "How many scene edits it holds.")},
    {LL_REQUIRED("speed", NUMBER, "1 is real time.")},
    {LL_REQUIRED("cut", BOOL, "The file ends before its recording did.")},
    {LL_OPTIONAL("mismatch", STRING, "The first thing that did not come out as recorded.")},
    {0},
};

static const ll_shape SEEK_PARAMS[] = {
    {LL_OPTIONAL("position", COUNT, "Go to after this tick, and the inputs that followed it.")},
    {LL_OPTIONAL("line", COUNT, "Or to just after this line of the file."), .min = 1,
     .max = UINT32_MAX},
    {0},
};

static const ll_shape OPEN_PARAMS[] = {
    {LL_OPTIONAL("path", STRING, "A recording, from the main scene's folder.")},
    {LL_OPTIONAL("text", STRING, "Or a recording's text. With neither, this session's past.")},
    {LL_OPTIONAL("position", COUNT, "Start as near to this as it reaches, on the timeline.")},
    {0},
};

static const ll_shape BRANCH_PARAMS[] = {LL_AUTHOR_PARAM, {0}};

static const ll_shape LEFT[] = {
    {LL_REQUIRED("state", STRING, "Whether time passes."), .values = ll__play_state_names},
    {LL_REQUIRED("tick", COUNT, "The world's tick.")},
    {LL_REQUIRED("revision", COUNT, "The scene's revision.")},
    {0},
};

const ll_method ll__playback_methods[] = {
    {"playback.status", "Tells where in the recording the world is.", NULL, LL_OBJECT_OF(STATUS),
     playback_status},
    {"playback.seek", "Jumps forwards or backwards in the recording.", SEEK_PARAMS,
     LL_OBJECT_OF(STATUS), playback_seek},
    {"playback.branch", "Leaves the recording, and goes on live from here.", BRANCH_PARAMS,
     LL_OBJECT_OF(LEFT), playback_branch},
    {"playback.open", "Plays a recording, or the recent past, while the session waits.",
     OPEN_PARAMS, LL_OBJECT_OF(STATUS), playback_open},
    {"playback.close", "Goes back to the session that waits, as it was left.", NULL,
     LL_OBJECT_OF(LEFT), playback_close},
    {0},
};
