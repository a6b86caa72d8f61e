/* Keeping and scheduling subscriptions. */
#include "protocol/streams/subscription.h"

void ll__subscription_add(ll_session *session, ll_subscription *subscription,
                          const ll_stream_kind *kind) {
    *subscription = (ll_subscription){
        .kind = kind, .session = session, .id = ++session->service->last_subscription};
    ll_vec_push(&session->subscriptions, subscription);
}

bool ll__subscription_end(ll_session *session, uint64_t id) {
    LL_VEC_EACH (ll_subscription *, place, &session->subscriptions) {
        if ((*place)->id != id) continue;
        (*place)->kind->destroy(*place);
        *place = session->subscriptions.items[--session->subscriptions.count];
        return true;
    }
    return false;
}

void ll__subscriptions_end_all(ll_session *session) {
    LL_VEC_EACH (ll_subscription *, subscription, &session->subscriptions)
        (*subscription)->kind->destroy(*subscription);
    ll_vec_free(&session->subscriptions);
}

void ll__subscriptions_announce(ll_session *session) {
    LL_VEC_EACH (ll_subscription *, subscription, &session->subscriptions)
        (*subscription)->announced = true;
}

static void notice(ll_session *session, ll_event event) {
    LL_VEC_EACH (ll_subscription *, subscription, &session->subscriptions)
        (*subscription)->kind->notice(*subscription, event);
}

void ll__streams_notice(ll_service *service, ll_event event) {
    LL_VEC_EACH (ll_session *, session, &service->sessions)
        notice(*session, event);
}

/* --- Scheduling --- */

static uint64_t due(const ll_subscription *subscription) {
    if (!subscription->announced || subscription->session->stalled) return LL_NEVER;
    return subscription->kind->due(subscription);
}

static uint32_t count_due(const ll_session *session, uint64_t now) {
    uint32_t count = 0;
    LL_VEC_EACH (ll_subscription *, subscription, &session->subscriptions)
        count += due(*subscription) <= now;
    return count;
}

/* All of LL_ADVANCE_WORK takes about a slice, which is too long just before a tick. */
static uint32_t work_that_fits(const ll_service *service, uint64_t now) {
    return (uint32_t)(LL_ADVANCE_WORK * (ll__service_slice_end(service, now) - now) / LL_SLICE_NS);
}

static void pump(ll_session *session, uint64_t now, uint32_t sharers) {
    if (sharers == 0) return;
    uint32_t work = work_that_fits(session->service, now) / sharers;
    if (work < LL_SUBSCRIPTION_WORK_MIN) work = LL_SUBSCRIPTION_WORK_MIN;
    const ll_session_desc *desc = &session->desc;
    LL_VEC_EACH (ll_subscription *, subscription, &session->subscriptions) {
        if (due(*subscription) > now) continue;
        session->stalled = desc->backlog && desc->backlog(desc->context) > LL_BACKLOG_BYTES_MAX;
        if (!session->stalled) (*subscription)->kind->pump(*subscription, now, work);
    }
}

void ll__streams_pump(ll_service *service) {
    uint64_t now = ll__service_now(service);
    uint32_t sharers = 0;
    LL_VEC_EACH (ll_session *, session, &service->sessions)
        sharers += count_due(*session, now);
    /* One tick may cut in. More would starve the streams of a world that cannot keep up. */
    uint64_t tick = sharers ? ll__service_next_tick(service) : LL_NEVER;
    LL_VEC_EACH (ll_session *, session, &service->sessions) {
        pump(*session, now, sharers);
        if (tick == LL_NEVER || tick <= now || ll__service_now(service) < tick) continue;
        ll__service_run_due_ticks(service);
        tick = LL_NEVER;
    }
}

uint64_t ll__streams_due(ll_service *service) {
    uint64_t earliest = LL_NEVER;
    LL_VEC_EACH (ll_session *, session, &service->sessions) {
        LL_VEC_EACH (ll_subscription *, subscription, &(*session)->subscriptions) {
            uint64_t time = due(*subscription);
            if (time < earliest) earliest = time;
        }
    }
    return earliest;
}

static bool await_streams(ll_call *call) {
    LL_VEC_EACH (ll_subscription *, subscription, &call->session->subscriptions)
        if ((*subscription)->announced && !(*subscription)->kind->caught_up(*subscription))
            return ll__call_wait(call, await_streams);
    return true;
}

bool ll__call_await_streams(ll_call *call) {
    ll_session *session = call->session;
    if (session->subscriptions.count == 0) return true;
    uint64_t now = ll__service_now(call->service);
    notice(session, LL_EVENT_AWAITED);
    pump(session, now, count_due(session, now));
    return await_streams(call);
}

bool ll__period_elapsed(uint64_t *next_ns, uint64_t period_ns, uint64_t now_ns) {
    if (now_ns < *next_ns) return false;
    *next_ns = (now_ns - *next_ns < period_ns ? *next_ns : now_ns) + period_ns;
    return true;
}

/* --- Sending --- */

ll_text *ll__notification_begin(const ll_subscription *subscription, const char *method) {
    ll_text *out = &subscription->session->service->notification;
    if (out->capacity > LL_BACKLOG_BYTES_MAX) ll_text_free(out);
    ll_text_truncate(out, 0);
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "jsonrpc"), "2.0");
    ll_write_string(ll_write_key(out, "method"), method);
    ll_write_begin_object(ll_write_key(out, "params"));
    ll_write_uint(ll_write_key(out, "subscription"), subscription->id);
    return out;
}

const ll_text *ll__notification_end(const ll_subscription *subscription) {
    ll_text *out = &subscription->session->service->notification;
    ll_write_end_object(out);
    ll_write_end_object(out);
    return out;
}

void ll__subscription_send(const ll_subscription *subscription, ll_message_kind kind,
                           const ll_text *message) {
    const ll_session_desc *desc = &subscription->session->desc;
    desc->send(desc->context, kind, message->data, message->size);
}
