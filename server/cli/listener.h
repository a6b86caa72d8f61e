/* A blocking WebSocket client that makes one request, and then listens. */
#ifndef LL_SERVER_CLI_LISTENER_H
#define LL_SERVER_CLI_LISTENER_H

#include "server/cli/peer.h"

/* Returns false to stop listening. */
typedef bool ll_heard_fn(void *context, ll_span message, bool is_binary);

/* Takes a peer from ll_endpoint_upgrade, and closes it. Returns when the connection ends, when
 * `heard` says so, or when the reader of standard output has gone. */
void ll_listen(ll_peer *peer, const ll_text *request, ll_heard_fn *heard, void *context);
/* Waits up to `ms` for the reader of standard output to go, and tells whether it has. */
bool ll_output_closed(int ms);

#endif
