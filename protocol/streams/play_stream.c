/* `play.changed`: the state of play, and whether there are unsaved edits. */
#include "protocol/streams/streams.h"

#define PERIOD_NS (LL_SECOND_NS / 10)

typedef struct play_stream {
    ll_subscription base;
    bool owed; /* Send, even if nothing below differs. */
    uint64_t next_ns;
    /* As last sent. */
    ll_play_state state;
    bool unsaved;
    uint64_t ticks;
} play_stream;

const char *const ll__play_state_names[] = {
    [LL_STOPPED] = "stopped", [LL_PLAYING] = "playing", [LL_PAUSED] = "paused", NULL};

void ll__write_play_status(const ll_link *link, ll_text *out) {
    ll_write_string(ll_write_key(out, "state"), ll__play_state_names[ll_link_state(link)]);
    ll_write_uint(ll_write_key(out, "tick"), ll_world_tick_count(ll_link_world(link)));
    ll_write_uint(ll_write_key(out, "revision"), ll_link_revision(link));
}

static void notice(ll_subscription *subscription, ll_event event) {
    if (event == LL_EVENT_HALTED || event == LL_EVENT_SCENE_OPENED)
        ((play_stream *)subscription)->owed = true;
}

static bool caught_up(const ll_subscription *subscription) {
    const play_stream *stream = (const play_stream *)subscription;
    const ll_link *link = subscription->session->service->link;
    return !stream->owed && stream->state == ll_link_state(link) &&
           stream->unsaved == ll_scene_unsaved(ll_link_scene(link));
}

static uint64_t due(const ll_subscription *subscription) {
    const play_stream *stream = (const play_stream *)subscription;
    if (!caught_up(subscription)) return 0;
    return stream->ticks == subscription->session->service->ticks ? LL_NEVER : stream->next_ns;
}

static void pump(ll_subscription *subscription, uint64_t now_ns, uint32_t work) {
    (void)work;
    play_stream *stream = (play_stream *)subscription;
    const ll_service *service = subscription->session->service;
    stream->owed = false;
    stream->next_ns = now_ns + PERIOD_NS;
    stream->state = ll_link_state(service->link);
    stream->unsaved = ll_scene_unsaved(ll_link_scene(service->link));
    stream->ticks = service->ticks;

    ll_text *out = ll__notification_begin(subscription, "play.changed");
    ll__write_play_status(service->link, out);
    ll_write_bool(ll_write_key(out, "unsaved"), stream->unsaved);
    ll__subscription_send(subscription, LL_MESSAGE_NOTIFICATION,
                          ll__notification_end(subscription));
}

static void destroy(ll_subscription *subscription) {
    ll_free(subscription);
}

static const ll_stream_kind KIND = {notice, due, pump, caught_up, destroy};

ll_subscription *ll__play_stream_open(ll_session *session) {
    play_stream *stream = ll_alloc(sizeof *stream);
    ll__subscription_add(session, &stream->base, &KIND);
    stream->owed = true;
    return &stream->base;
}
