/* For methods that begin a subscription. */
#ifndef LL_PROTOCOL_SUBSCRIBE_H
#define LL_PROTOCOL_SUBSCRIBE_H

#include "protocol/streams/subscription.h"

#define LL_RATE_PARAM(text) \
    { LL_OPTIONAL("rate", NUMBER, text), .min = 0.001 }

bool ll__subscribe_check_room(ll_call *call);
uint64_t ll__subscribe_period_ns(const ll_call *call, double default_rate);
bool ll__subscribe_reply(ll_call *call, const ll_subscription *subscription);
extern const ll_shape ll__subscription_result[];

#endif
