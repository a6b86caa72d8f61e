/* The methods that modules add. They are looked up at each call, since a reload replaces them. */
#ifndef LL_PROTOCOL_ADDED_H
#define LL_PROTOCOL_ADDED_H

#include "protocol/rpc/call.h"

bool ll__added_run(ll_call *call, const ll_method_desc *method);
/* As items of the OpenRPC document's `methods`. */
void ll__added_describe(const ll_registry *registry, ll_text *out);

#endif
