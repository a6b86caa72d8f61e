/* A subscription to something small that is sent whole: at the start, and then whenever it has
 * changed, ten times a second at most. */
#ifndef LL_PROTOCOL_SUMMARY_STREAM_H
#define LL_PROTOCOL_SUMMARY_STREAM_H

#include "protocol/streams/subscription.h"

typedef struct ll_summary {
    const char *notification;
    /* Differs whenever what `write` would write does. It is asked often, so it must be cheap. */
    uint64_t (*version)(const ll_service *service);
    void (*write)(const ll_service *service, ll_text *out); /* Members of an open object. */
} ll_summary;

ll_subscription *ll__summary_stream_open(ll_session *session, const ll_summary *summary);

#endif
