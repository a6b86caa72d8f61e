#include "protocol/streams/summary_stream.h"

#define PERIOD_NS (LL_SECOND_NS / 10)

typedef struct summary_stream {
    ll_subscription base;
    const ll_summary *summary;
    bool begun, awaited;
    uint64_t version; /* As last sent. */
    uint64_t next_ns;
} summary_stream;

static bool is_stale(const summary_stream *stream) {
    return !stream->begun ||
           stream->version != stream->summary->version(stream->base.session->service);
}

static void notice(ll_subscription *subscription, ll_event event) {
    summary_stream *stream = (summary_stream *)subscription;
    if (event == LL_EVENT_AWAITED) stream->awaited = is_stale(stream);
    if (event == LL_EVENT_SCENE_OPENED) stream->next_ns = 0; /* It explains what follows. */
}

static bool caught_up(const ll_subscription *subscription) {
    return !((const summary_stream *)subscription)->awaited;
}

static uint64_t due(const ll_subscription *subscription) {
    const summary_stream *stream = (const summary_stream *)subscription;
    if (stream->awaited) return 0;
    return is_stale(stream) ? stream->next_ns : LL_NEVER;
}

static void pump(ll_subscription *subscription, uint64_t now_ns, uint32_t work) {
    (void)work;
    summary_stream *stream = (summary_stream *)subscription;
    const ll_service *service = subscription->session->service;
    stream->begun = true;
    stream->awaited = false;
    stream->version = stream->summary->version(service);
    stream->next_ns = now_ns + PERIOD_NS;
    stream->summary->write(service,
                           ll__notification_begin(subscription, stream->summary->notification));
    ll__subscription_send(subscription, LL_MESSAGE_NOTIFICATION,
                          ll__notification_end(subscription));
}

static void destroy(ll_subscription *subscription) {
    ll_free(subscription);
}

static const ll_stream_kind KIND = {notice, due, pump, caught_up, destroy};

ll_subscription *ll__summary_stream_open(ll_session *session, const ll_summary *summary) {
    summary_stream *stream = ll_alloc(sizeof *stream);
    ll__subscription_add(session, &stream->base, &KIND);
    stream->summary = summary;
    return &stream->base;
}
