/* What the protocol's files share: the service, and its sessions. */
#ifndef LL_PROTOCOL_STATE_H
#define LL_PROTOCOL_STATE_H

#include "diff/conflicts.h"
#include "diff/history/history.h"
#include "diff/journal/journal.h"
#include "diff/recording/recorder.h"
#include "protocol/games/games.h"
#include "protocol/keys.h"
#include "protocol/pacer.h"
#include "protocol/playback.h"
#include "protocol/presence.h"
#include "protocol/rpc/exchange.h"
#include "protocol/service.h"
#include "protocol/streaming.h"
#include "protocol/streams/recent.h"
#include "protocol/timings.h"

/* Catching up, a step and a batch each give way to other clients after this long. */
#define LL_SLICE_NS (LL_SECOND_NS / 250)

typedef struct ll_subscription ll_subscription;

struct ll_session {
    ll_service *service;
    ll_session_desc desc;
    ll_exchange exchange;
    LL_VEC(ll_subscription *) subscriptions;
    bool stalled; /* Its backlog was high, and has not shrunk since. */
    ll_held_keys keys;
    ll_presence presence;
};

struct ll_service {
    ll_service_desc desc;
    ll_link *link;
    ll_history *history; /* Of that link. */
    ll_recent recent;
    ll_journal *journal;
    LL_VEC(ll_session *) sessions;
    ll_presence_totals presence;
    ll_pacer pacer;
    ll_timings timings;
    double speed; /* Ticks of the world for each of the clock. */
    double owed;  /* The part of a tick that is left over from that. */
    bool stirred; /* A waiting call may be able to go on, so advance again at once. */

    /* Running totals, by which a call or a stream learns what happened while it waited. */
    uint64_t ticks, play_commands, scenes_opened;
    uint32_t last_subscription;

    bool hosted; /* A game offers the ticks, so even steps wait for it. */
    struct {
        uint64_t asked, taken;
        uint64_t began; /* The `play_commands` that they were asked under; the next ends them. */
    } steps;

    bool saving;
    ll_save save;
    ll_call *saver; /* Who waits for `save`; NULL once its session has closed. */

    ll_conflicts conflicts; /* Of the open scene. */

    ll_streaming_pace streaming;
    ll_games games;

    ll_recorder recorder;
    ll_playback playback;

    ll_text notification; /* Scratch. */
};

uint64_t ll__service_now(const ll_service *service);
/* When the clock next calls for a tick; LL_NEVER unless it is playing by its own clock. */
uint64_t ll__service_next_tick(const ll_service *service);
/* When work that starts at `now` should give way: after a slice, or at the next tick if that is
 * sooner. A world that cannot keep up does not shorten it, or nothing else would get done. */
uint64_t ll__service_slice_end(const ll_service *service, uint64_t now);
void ll__service_run_due_ticks(ll_service *service);
void ll__service_tick(ll_service *service);
/* Fills one tick of the clock, at the speed of play. Returns how many of the world's that made. */
uint32_t ll__service_pace(ll_service *service, uint64_t started_ns);
/* A command to start, pause or stop. It ends any step that is under way. */
void ll__service_set_state(ll_service *service, ll_play_state state);
/* Takes a link, and its history if it has one, in place of those that it has. No save may be under
 * way. */
void ll__service_adopt(ll_service *service, ll_link *link, ll_history *history);
/* Replaces the scene, or fails and leaves the old one running. No save may be under way. The old
 * one's conflicts stay in its journal, unless `discard`. */
bool ll__service_open(ll_service *service, const char *path, bool discard, ll_error *error);

#endif
