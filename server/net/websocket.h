/* GET /ws: the WebSocket handshake, and the handler that follows it (RFC 6455). */
#ifndef LL_SERVER_NET_WEBSOCKET_H
#define LL_SERVER_NET_WEBSOCKET_H

#include "server/net/http.h"

extern const ll_route ll_websocket_route;

enum { LL_ACCEPT_BYTES = 29 /* With a NUL. */ };

/* The Sec-WebSocket-Accept that answers a key. */
bool ll_websocket_accept(const char *key, char accept[LL_ACCEPT_BYTES]);
/* Takes over a connection whose handshake has been answered. */
void ll_websocket_start(ll_connection *connection);

#endif
