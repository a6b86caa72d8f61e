/* The stretch of time that can be moved about in, live or recorded, and the edits along it. */
#include "diff/recording/marks.h"
#include "protocol/methods/subscribe.h"
#include "protocol/methods/table.h"
#include "protocol/streams/summary_stream.h"
#include "world/base/hash.h"

enum { MARKS_DEFAULT = 1000, MARKS_MAX = 10000 };

enum { LIVE, BRANCH, PAST, RECORDING };
static const char *const SOURCE_NAMES[] = {
    [LIVE] = "live", [BRANCH] = "branch", [PAST] = "past", [RECORDING] = "recording", NULL};

/* Free of padding, so that it can be hashed. */
typedef struct timeline {
    uint64_t source, start, end, position;
    double speed;
    uint64_t recorded_path, failed, scenes_opened;
} timeline;

static timeline survey(const ll_service *service) {
    const ll_playback *playback = &service->playback;
    const ll_recorder *recorder = &service->recorder;
    timeline now = {.speed = service->speed,
                    .recorded_path = recorder->file ? ll_hash_text(recorder->path.text) : 0,
                    .failed = recorder->failure.code != LL_OK,
                    .scenes_opened = service->scenes_opened};
    if (playback->active) {
        now.source = playback->is_past ? PAST : RECORDING;
        now.start = playback->start;
        now.end = now.start + playback->player->tape.ticks;
        now.position = now.start + playback->player->position;
    } else {
        now.source = playback->player ? BRANCH : LIVE;
        now.start = recorder->position - ll_recorder_reach(recorder);
        now.position = now.end = recorder->position;
    }
    return now;
}

static uint64_t hash_timeline(const ll_service *service) {
    timeline now = survey(service);
    return ll_hash_bytes(&now, sizeof now);
}

static void write_timeline(const ll_service *service, ll_text *out) {
    timeline now = survey(service);
    const ll_recorder *recorder = &service->recorder;
    ll_write_string(ll_write_key(out, "source"), SOURCE_NAMES[now.source]);
    ll_write_uint(ll_write_key(out, "start"), now.start);
    ll_write_uint(ll_write_key(out, "end"), now.end);
    ll_write_uint(ll_write_key(out, "position"), now.position);
    ll_write_f64(ll_write_key(out, "speed"), now.speed);
    ll_write_uint(ll_write_key(out, "waiting"), service->playback.waiting.count);
    if (recorder->file) ll_write_string(ll_write_key(out, "recording"), recorder->path.text);
    if (now.failed) ll_write_string(ll_write_key(out, "failure"), recorder->failure.message);
}

static bool timeline_get(ll_call *call) {
    const ll_playback *playback = &call->service->playback;
    uint32_t limit = (uint32_t)ll__param_count(call, "limit", MARKS_DEFAULT);
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    write_timeline(call->service, out);
    ll_write_key(out, "marks");
    bool all = playback->active
                   ? ll_tape_write_marks(&playback->player->tape, playback->start, limit, out)
                   : ll_buffer_write_marks(&call->service->recorder.buffer, limit, out);
    ll_write_bool(ll_write_key(out, "complete"), all);
    ll_write_end_object(out);
    return true;
}

static bool timeline_subscribe(ll_call *call) {
    static const ll_summary TIMELINE = {"timeline.changed", hash_timeline, write_timeline};
    return ll__subscribe_check_room(call) &&
           ll__subscribe_reply(call, ll__summary_stream_open(call->session, &TIMELINE));
}

#define TIMELINE_MEMBERS                                                                          \
    {LL_REQUIRED("source", STRING, "What the world is."), .values = SOURCE_NAMES},                \
        {LL_REQUIRED("start", COUNT, "The earliest position that can be reached.")},              \
        {LL_REQUIRED("end", COUNT, "The latest.")},                                               \
        {LL_REQUIRED("position", COUNT, "Where the world is; at the end, unless in playback.")},  \
        {LL_REQUIRED("speed", NUMBER, "1 is real time.")},                                        \
        {LL_REQUIRED("waiting", COUNT, "How many sessions playback.close can go back through.")}, \
        {LL_OPTIONAL("recording", STRING, "The file being recorded, from the project root.")}, {  \
        LL_OPTIONAL("failure", STRING, "What ended the last recording, if it failed.")            \
    }

static const ll_shape GET_PARAMS[] = {
    {LL_OPTIONAL("limit", COUNT, "How many marks; 1,000 if absent."), .max = MARKS_MAX},
    {0},
};

static const ll_shape MARK[] = {
    {LL_REQUIRED("position", COUNT, "When the edit, or the last of its gesture, was made.")},
    {LL_REQUIRED("author", STRING, "Who made it.")},
    {LL_OPTIONAL("label", STRING, "What it did.")},
    {LL_OPTIONAL("origin", STRING, "As in the recording's edit line.")},
    {0},
};

static const ll_shape GET_RESULT[] = {
    TIMELINE_MEMBERS,
    {LL_REQUIRED("marks", ARRAY, "The scene edits, newest first."), .of = LL_OBJECT_OF(MARK)},
    {LL_REQUIRED("complete", BOOL, "No older mark is left out.")},
    {0},
};

const ll_shape ll__timeline_changed[] = {
    {LL_REQUIRED("subscription", COUNT, "The number that subscribing returned.")},
    TIMELINE_MEMBERS,
    {0},
};

const ll_method ll__timeline_methods[] = {
    {"timeline.get", "Tells what stretch of time can be reached, and who edited when.", GET_PARAMS,
     LL_OBJECT_OF(GET_RESULT), timeline_get},
    {"timeline.subscribe", "Sends timeline.changed, which is timeline.get without the marks.", NULL,
     LL_OBJECT_OF(ll__subscription_result), timeline_subscribe},
    {0},
};
