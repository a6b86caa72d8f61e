/* Moving about in the recording that is being served. */
#include "protocol/methods/table.h"
#include "protocol/streams/streams.h"
#include "world/base/error.h"

enum { SPEED_MAX = 1000000 };

static bool check_active(ll_call *call) {
    return call->service->playback.active ||
           ll_fail(&call->error, LL_ERROR_CONFLICT,
                   "no recording is being played; open one with `livelink serve RECORDING`");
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
    ll_write_f64(ll_write_key(out, "speed"), call->service->playback.speed);
    ll_write_bool(ll_write_key(out, "cut"), player->tape.cut);
    if (player->mismatch.code)
        ll_write_string(ll_write_key(out, "mismatch"), player->mismatch.message);
    ll_write_end_object(out);
    return true;
}

static bool playback_seek(ll_call *call) {
    if (!check_active(call)) return false;
    uint32_t line = (uint32_t)ll__param_count(call, "line", 0);
    if (!line == !ll_json_member(call->params, "position"))
        return ll_fail(&call->error, LL_ERROR_INVALID, "give either \"position\" or \"line\"");
    if (!ll__playback_seek(call->service, ll__param_count(call, "position", 0), line, &call->error))
        return ll_error_at(&call->error, line ? "/line" : "/position");
    return playback_status(call) && ll__call_await_streams(call);
}

static bool playback_speed(ll_call *call) {
    if (!check_active(call)) return false;
    call->service->playback.speed = ll__param_number(call, "speed", 1);
    return playback_status(call);
}

static bool playback_branch(ll_call *call) {
    if (!playback_status(call)) return false;
    ll__playback_branch(call->service);
    return true;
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

static const ll_shape SPEED_PARAMS[] = {
    {LL_REQUIRED("speed", NUMBER, "1 is real time."), .min = 1.0 / SPEED_MAX, .max = SPEED_MAX},
    {0},
};

const ll_method ll__playback_methods[] = {
    {"playback.status", "Tells where in the recording the world is.", NULL, LL_OBJECT_OF(STATUS),
     playback_status},
    {"playback.seek", "Jumps forwards or backwards in the recording.", SEEK_PARAMS,
     LL_OBJECT_OF(STATUS), playback_seek},
    {"playback.speed", "Sets how fast the recording plays.", SPEED_PARAMS, LL_OBJECT_OF(STATUS),
     playback_speed},
    {"playback.branch", "Leaves the recording, and goes on live from here.", NULL,
     LL_OBJECT_OF(STATUS), playback_branch},
    {0},
};
