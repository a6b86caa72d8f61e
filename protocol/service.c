/* The service: it owns the link, and shares time out between ticks, streams and waiting calls. */
#include <assert.h>

#include "diff/subscenes/package.h"
#include "protocol/state.h"
#include "protocol/streams/streams.h"
#include "world/base/error.h"
#include "world/base/path.h"
#include "world/ecs/schedule.h"

/* Of each tick of the clock, fast play takes at most this long. */
#define PACE_NS (3 * LL_SLICE_NS)

static void begin_history(ll_service *service) {
    service->history = ll_history_create(
        &(ll_history_desc){service->link, service->desc.context, service->desc.wall_ms});
}

static bool check_editable(const char *path, ll_error *error) {
    return !ll_path_has_extension(path, LL_PACKAGE_EXTENSION) ||
           ll_fail(error, LL_ERROR_FILE,
                   "%s is baked for shipping; serve the scene that it came from", path);
}

/* The lock comes first: another server may still be saving, and a large scene is slow to open. */
static ll_link *open_locked(ll_journal *journal, const ll_link_desc *desc, bool discard,
                            ll_diagnostics *problems) {
    ll_error error;
    if (!check_editable(desc->path, &error) ||
        !ll_journal_claim(journal, desc->path, discard, &error)) {
        ll_diagnostics_add(problems, LL_ERROR, NULL, &error);
        return NULL;
    }
    ll_link *link = ll_link_open(desc, problems);
    if (!link) ll_journal_release(journal);
    return link;
}

static bool open_first_scene(ll_service *service, ll_diagnostics *problems) {
    const ll_service_desc *desc = &service->desc;
    service->link = open_locked(service->journal, &desc->link, desc->discard, problems);
    if (!service->link) return false;
    begin_history(service);
    ll_journal_attach(service->journal, service->link, &service->conflicts);
    ll_recorder_follow(&service->recorder, service->link);
    return true;
}

static bool open_recording(ll_service *service, ll_diagnostics *problems) {
    ll_error error;
    if (ll__playback_open(service, service->desc.recording.playback, &error)) return true;
    ll_diagnostics_add(problems, LL_ERROR, NULL, &error);
    return false;
}

ll_service *ll_service_create(const ll_service_desc *desc, ll_diagnostics *problems) {
    ll_service *service = ll_alloc(sizeof *service);
    service->desc = *desc;
    service->speed = 1;
    service->journal = ll_journal_create(desc->journal, desc->link.host);
    service->recorder = (ll_recorder){.sink = desc->recording.sink,
                                      .desc = desc->link,
                                      .buffer.budget = desc->recording.buffer_bytes};
    if (!(desc->recording.playback ? open_recording : open_first_scene)(service, problems)) {
        ll_service_destroy(service);
        return NULL;
    }
    if (desc->play) ll__service_set_state(service, LL_PLAYING);
    return service;
}

void ll_service_destroy(ll_service *service) {
    if (!service) return;
    assert(service->sessions.count == 0 && !service->saving);
    ll__waiting_free(service);
    ll_recorder_follow(&service->recorder, NULL);
    ll_link_close(service->link);
    ll__playback_close(service);
    ll_journal_destroy(service->journal);
    ll_conflicts_free(&service->conflicts);
    ll_history_destroy(service->history);
    ll__recent_clear(&service->recent);
    ll_vec_free(&service->sessions);
    ll_text_free(&service->notification);
    ll_free(service);
}

ll_link *ll_service_link(const ll_service *service) {
    return service->link;
}

uint64_t ll__service_now(const ll_service *service) {
    return service->desc.now_ns(service->desc.context);
}

void ll__service_tick(ll_service *service) {
    ll_world_set_clock(ll_link_world(service->link),
                       (ll_clock){service->desc.now_ns, service->desc.context});
    if (service->playback.active) {
        ll__playback_step(service);
        return;
    }
    ll_link_tick(service->link);
    ll__event_streams_collect(service);
    ll_recorder_ticked(&service->recorder);
    ll__stream_after_tick(service);
    service->ticks++;
}

void ll__service_set_state(ll_service *service, ll_play_state state) {
    if (state == LL_PLAYING && ll_link_state(service->link) != LL_PLAYING)
        service->pacer = (ll_pacer){.start_ns = ll__service_now(service)};
    if (state == LL_STOPPED) ll__keys_forget(service);
    ll_link_set_state(service->link, state);
    service->play_commands++;
    if (state != LL_PLAYING) ll__streams_notice(service, LL_EVENT_HALTED);
}

static bool fail_with_first_error(const ll_diagnostics *problems, ll_error *error) {
    LL_VEC_EACH (ll_diagnostic, problem, &problems->list) {
        if (problem->severity != LL_ERROR) continue;
        *error = problem->error;
        break;
    }
    /* Whatever is wrong inside the file, to the caller it is the file that is wrong. */
    if (error->code != LL_ERROR_LIMIT) error->code = LL_ERROR_FILE;
    if (problems->errors > 1) ll_error_append(error, " (and %u more)", problems->errors - 1);
    return false;
}

static void replace_link(ll_service *service, ll_link *link, ll_history *history) {
    ll__streams_notice(service, LL_EVENT_SCENE_CLOSING);
    ll__keys_forget(service);
    if (!ll__waiting_holds(service, service->link)) {
        if (service->recorder.link == service->link) ll_recorder_follow(&service->recorder, NULL);
        ll_link_close(service->link);
        ll_history_destroy(service->history);
    }
    service->link = link;
    service->history = history;
    if (!history) begin_history(service);
    service->scenes_opened++;
    service->play_commands++;
}

void ll__service_adopt(ll_service *service, ll_link *link, ll_history *history) {
    replace_link(service, link, history);
    ll__streams_notice(service, LL_EVENT_SCENE_OPENED);
}

bool ll__service_open(ll_service *service, const char *path, bool discard, ll_error *error) {
    assert(!service->saving);
    ll_link_desc desc = service->desc.link;
    desc.path = path;
    desc.revision = ll_link_revision(service->link) + 1;
    ll_diagnostics problems = {0};
    ll_link *link = open_locked(service->journal, &desc, false, &problems);
    if (!link) fail_with_first_error(&problems, error);
    ll_diagnostics_free(&problems);
    if (!link) return false;

    bool playing = ll_link_state(service->link) == LL_PLAYING;
    ll_journal_leave(service->journal, discard);
    replace_link(service, link, NULL);
    ll_conflicts_free(&service->conflicts);
    ll__playback_close(service);
    ll_journal_attach(service->journal, link, &service->conflicts);
    ll_recorder_follow(&service->recorder, link);
    ll__streams_notice(service, LL_EVENT_SCENE_OPENED);
    if (playing) ll__service_set_state(service, LL_PLAYING);
    return true;
}

/* What there is no time for is given up, so the world runs as fast as it can and no faster. */
uint32_t ll__service_pace(ll_service *service, uint64_t started_ns) {
    uint32_t ticks = 0;
    service->owed += service->speed;
    while (service->owed >= 1 && ll_link_state(service->link) == LL_PLAYING) {
        service->owed--;
        ticks++;
        ll__service_tick(service);
        if (service->owed >= 1 && ll__service_now(service) - started_ns >= PACE_NS) break;
    }
    if (service->owed >= 1) service->owed = 0;
    return ticks;
}

static bool keeps_time(const ll_service *service) {
    return !service->hosted && ll_link_state(service->link) == LL_PLAYING;
}

uint64_t ll__service_next_tick(const ll_service *service) {
    return keeps_time(service) ? ll__pacer_deadline(&service->pacer) : LL_NEVER;
}

uint64_t ll__service_slice_end(const ll_service *service, uint64_t now) {
    uint64_t tick = ll__service_next_tick(service);
    return tick > now && tick - now < LL_SLICE_NS ? tick : now + LL_SLICE_NS;
}

void ll__service_run_due_ticks(ll_service *service) {
    if (!keeps_time(service)) return;
    uint64_t started = ll__service_now(service);
    for (uint32_t owed = ll__pacer_owed(&service->pacer, started); owed > 0; owed--) {
        uint64_t began = ll__service_now(service);
        ll__service_pace(service, started);
        uint64_t ended = ll__service_now(service);
        ll__timings_add(&service->timings, ll__pacer_deadline(&service->pacer), began, ended);
        service->pacer.ticks++;
        if (ended - started >= LL_SLICE_NS) break;
    }
}

uint64_t ll_service_advance(ll_service *service) {
    service->stirred = false;
    ll_journal_check(service->journal);
    ll__service_run_due_ticks(service);
    uint64_t streaming = ll__stream_between_ticks(service);
    ll__streams_pump(service);
    LL_VEC_EACH (ll_session *, session, &service->sessions)
        ll__exchange_resume(*session);

    uint64_t now = ll__service_now(service);
    uint64_t next = service->stirred ? now : ll__streams_due(service);
    if (ll__service_next_tick(service) < next) next = ll__service_next_tick(service);
    if (streaming < next) next = streaming;
    return next < now ? now : next;
}
