/* For methods that begin a subscription. */
#ifndef LL_PROTOCOL_SUBSCRIBE_H
#define LL_PROTOCOL_SUBSCRIBE_H

#include "protocol/streams/subscription.h"

bool ll__subscribe_check_room(ll_call *call);
bool ll__subscribe_reply(ll_call *call, const ll_subscription *subscription);
extern const ll_shape ll__subscription_result[];

#endif
