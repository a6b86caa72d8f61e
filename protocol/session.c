/* A session: one client's requests, subscriptions and held keys. */
#include "protocol/state.h"
#include "protocol/streams/subscription.h"

ll_session *ll_session_open(ll_service *service, const ll_session_desc *desc) {
    ll_session *session = ll_alloc(sizeof *session);
    session->service = service;
    session->desc = *desc;
    ll_vec_push(&service->sessions, session);
    return session;
}

void ll_session_close(ll_session *session) {
    if (!session) return;
    ll_service *service = session->service;
    if (service->saver == &session->exchange.call) service->saver = NULL;
    ll__exchange_free(&session->exchange);
    ll__subscriptions_end_all(session);
    ll__keys_release(session);
    ll__presence_end(session);
    LL_VEC_EACH (ll_session *, place, &service->sessions) {
        if (*place != session) continue;
        *place = service->sessions.items[--service->sessions.count];
        break;
    }
    ll_free(session);
}

bool ll_session_busy(const ll_session *session) {
    return session->exchange.busy;
}

void ll_session_drained(ll_session *session) {
    session->stalled = false;
}
