/* Holding a reply back until the journal records that its call wrote are synced. */
#ifndef LL_PROTOCOL_DURABILITY_H
#define LL_PROTOCOL_DURABILITY_H

#include "protocol/rpc/call.h"

/* Runs a method, or the next part of one. If the service was asked to, it then makes the call wait
 * for the disk before it ends. */
bool ll__call_run(ll_call *call, ll_method_fn *part);

#endif
