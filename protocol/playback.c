#include "protocol/playback.h"

#include <string.h>

#include "protocol/methods/scene_edit.h"
#include "protocol/streams/streams.h"

/* Besides all that edits the scene, which the guard refuses whatever its method. */
static const char *const LIVE_METHODS[] = {"world.edit",   "world.reset", "play.input",
                                           "record.start", "record.save", "record.rewind",
                                           "record.apply", "scene.undo",  "scene.redo"};

bool ll_service_is_from_recording(const ll_service *service) {
    return service->playback.player != NULL;
}

static bool refuse(ll_error *error) {
    return ll_fail(error, LL_ERROR_CONFLICT,
                   "a replay cannot be changed; branch from this moment first (playback.branch)");
}

bool ll__playback_require_live(const ll_service *service, ll_error *error) {
    return !service->playback.active || refuse(error);
}

bool ll__playback_allows(const ll_service *service, const char *method, const cJSON *params,
                         ll_error *error) {
    if (!service->playback.player) return true;
    if (strcmp(method, "scene.save") == 0 && !ll_json_text(params, "path"))
        return ll_fail(error, LL_ERROR_FILE,
                       "this scene is from a recording, and its file may be newer; give a path");
    if (service->playback.waiting.count &&
        (strcmp(method, "scene.open") == 0 || strcmp(method, "scene.discard") == 0 ||
         strcmp(method, "scene.resolve") == 0))
        return ll_fail(error, LL_ERROR_CONFLICT,
                       "a session waits behind this recording; go back to it with playback.close");
    if (strcmp(method, "scene.discard") == 0)
        return ll_fail(error, LL_ERROR_CONFLICT,
                       "this scene is from a recording; leave it with scene.open");
    for (size_t i = 0; service->playback.active && i < LL_COUNT(LIVE_METHODS); i++)
        if (strcmp(method, LIVE_METHODS[i]) == 0) return refuse(error);
    return true;
}

static bool guard_edit(void *context, const ll_transaction *transaction, ll_error *error) {
    (void)transaction;
    const ll_playback *playback = context;
    return !playback->active || playback->editing || refuse(error);
}

static bool play_edit(void *context, const ll_edit *edit, ll_edit_result *result, ll_error *error) {
    ll_service *service = context;
    service->playback.editing = true;
    bool done = ll__service_edit(service, edit, result, error);
    service->playback.editing = false;
    return done;
}

static void adopt(void *context, ll_link *link) {
    ll_service *service = context;
    ll_playback *playback = &service->playback;
    if (playback->opening && service->link && !playback->active) ll__waiting_push(service);
    ll_link_listen(link, &playback->guard);
    ll_link_set_state(link, playback->opening ? LL_PAUSED : ll_link_state(service->link));
    ll__service_adopt(service, link, NULL);
}

bool ll__playback_open(ll_service *service, ll_text *text, ll_error *error) {
    ll_playback *playback = &service->playback;
    if (!playback->active && playback->waiting.count == LL_WAITING_MAX) {
        ll_text_free(text);
        return ll_fail(error, LL_ERROR_LIMIT, "%d sessions wait already; call playback.close",
                       LL_WAITING_MAX);
    }
    ll_player_desc desc = {service->desc.link, service, adopt, play_edit};
    if (service->link) desc.link.revision = ll_link_revision(service->link) + 1;
    playback->guard = (ll_link_listener){.context = playback, .accept = guard_edit};
    playback->opening = true;
    ll_player *player = ll_player_open(&desc, text, error);
    playback->opening = false;
    if (!player) return false;
    ll__playback_close(service);
    playback->player = player;
    playback->active = true;
    return true;
}

void ll__playback_close(ll_service *service) {
    ll_playback *playback = &service->playback;
    ll_player_close(playback->player);
    playback->player = NULL;
    playback->active = playback->is_past = false;
    playback->start = 0;
}

void ll__playback_step(ll_service *service) {
    ll_player *player = service->playback.player;
    if (!ll_player_ended(player)) {
        uint64_t position = player->position;
        ll_player_step(player);
        if (player->position != position) ll__event_streams_collect(service);
        service->ticks++;
    }
    if (ll_player_ended(player) && ll_link_state(service->link) == LL_PLAYING)
        ll__service_set_state(service, LL_PAUSED);
}

typedef struct slice {
    const ll_service *service;
    uint64_t started;
} slice;

static bool is_spent(void *context) {
    const slice *time = context;
    return ll__service_now(time->service) - time->started >= LL_SLICE_NS;
}

bool ll__playback_seek(ll_service *service, ll_seek *seek, ll_error *error) {
    /* A save under way points into the scene, which a seek may replace. */
    if (service->saving) return ll_fail(error, LL_ERROR_CONFLICT, "a save is under way; try again");
    slice time = {service, ll__service_now(service)};
    ll_seek sliced = {seek->position, seek->line, is_spent, &time, false};
    bool done = ll_player_pursue(service->playback.player, &sliced, error);
    *seek = (ll_seek){sliced.position, sliced.line, .unfinished = sliced.unfinished};
    service->ticks++;
    service->play_commands++;
    if (!seek->unfinished) ll__streams_notice(service, LL_EVENT_HALTED);
    return done;
}

void ll__playback_branch(ll_service *service) {
    service->playback.active = false;
    service->playback.player->archive.live = true;
    ll_world_release_keys(ll_link_world(service->link));
    ll_recorder_follow(&service->recorder, service->link);
    service->play_commands++;
}
