/* The two kinds of `viewport.subscribe`. Each takes over a filter whose `components` make up an
 * entity's look. The session owns the subscription, and must have room for it. */
#ifndef LL_PROTOCOL_VIEWPORT_H
#define LL_PROTOCOL_VIEWPORT_H

#include "protocol/filter.h"
#include "protocol/streams/subscription.h"

ll_subscription *ll__live_view_open(ll_session *session, ll_filter *filter, uint64_t period_ns);
ll_subscription *ll__editing_view_open(ll_session *session, const ll_filter *filter);

#endif
