/* What all subscriptions have in common: when they may send, and how work is shared among them.
 * One sends nothing before the reply that names it, nor while its session's backlog is high. */
#ifndef LL_PROTOCOL_SUBSCRIPTION_H
#define LL_PROTOCOL_SUBSCRIPTION_H

#include "protocol/state.h"

enum {
    LL_SUBSCRIPTIONS_MAX = 256, /* For each session. */
    LL_BACKLOG_BYTES_MAX = 1 << 20,
    /* Work is counted in units of about one entity looked at, or four bytes of JSON written. The
     * subscriptions that are due share one advance's work, each getting at least the floor. */
    LL_ADVANCE_WORK = 1 << 16,
    LL_SUBSCRIPTION_WORK_MIN = 1 << 9,
};

typedef enum ll_event {
    LL_EVENT_EDITING, /* What changes from here to EDITED is an edit's doing. */
    LL_EVENT_EDITED,
    LL_EVENT_HALTED, /* Time has stopped: the last state is to go out, whatever the rate. */
    LL_EVENT_SCENE_CLOSING,
    LL_EVENT_SCENE_OPENED,
    LL_EVENT_FILES_CHECKED, /* The problems may be others, even though no edit was made. */
    LL_EVENT_AWAITED,       /* A reply to this session waits for what is pending now. */
} ll_event;

typedef struct ll_stream_kind {
    void (*notice)(ll_subscription *subscription, ll_event event);
    /* When it next has work; 0 for at once, or LL_NEVER. */
    uint64_t (*due)(const ll_subscription *subscription);
    void (*pump)(ll_subscription *subscription, uint64_t now_ns, uint32_t work);
    /* Whether all has been sent that was pending at LL_EVENT_AWAITED. */
    bool (*caught_up)(const ll_subscription *subscription);
    void (*destroy)(ll_subscription *subscription);
} ll_stream_kind;

/* The first member of each kind's own struct. */
struct ll_subscription {
    const ll_stream_kind *kind;
    ll_session *session;
    uint32_t id;
    bool announced;
};

void ll__subscription_add(ll_session *session, ll_subscription *subscription,
                          const ll_stream_kind *kind);
bool ll__subscription_end(ll_session *session, uint64_t id); /* False if there is none. */
void ll__subscriptions_end_all(ll_session *session);
void ll__subscriptions_announce(ll_session *session); /* The reply has been sent. */

void ll__streams_notice(ll_service *service, ll_event event);
void ll__streams_pump(ll_service *service);
uint64_t ll__streams_due(ll_service *service);

/* Holds a successful call's reply until its own session has been told what the call did. */
bool ll__call_await_streams(ll_call *call);

/* Returns text that is open inside `params`, after `subscription`. One at a time. */
ll_text *ll__notification_begin(const ll_subscription *subscription, const char *method);
const ll_text *ll__notification_end(const ll_subscription *subscription);
void ll__subscription_send(const ll_subscription *subscription, ll_message_kind kind,
                           const ll_text *message);

/* Whether a period is over; if so, starts the next so that lateness does not lower the rate. */
bool ll__period_elapsed(uint64_t *next_ns, uint64_t period_ns, uint64_t now_ns);

#endif
