/* A blocking HTTP client that makes one POST /rpc, or opens /ws. */
#ifndef LL_SERVER_CLI_CLIENT_H
#define LL_SERVER_CLI_CLIENT_H

#include "server/cli/peer.h"

#define LL_REPLY_BYTES_MAX ((size_t)1 << 30)

/* Appends the response's body. Fails on any status but 200. Waits as long as the call takes. */
bool ll_endpoint_post(const ll_endpoint *endpoint, const ll_text *body, ll_text *reply,
                      ll_error *error);
/* Shakes hands as a WebSocket. The error is LL_ERROR_CONFLICT if trying again is no use. */
ll_peer *ll_endpoint_upgrade(const ll_endpoint *endpoint, ll_error *error);

#endif
