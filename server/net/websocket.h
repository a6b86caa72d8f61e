/* GET /ws: the WebSocket handshake, and the handler that follows it (RFC 6455). */
#ifndef LL_SERVER_NET_WEBSOCKET_H
#define LL_SERVER_NET_WEBSOCKET_H

#include "server/net/http.h"

extern const ll_route ll_websocket_route;

/* Takes over a connection whose handshake has been answered. */
void ll_websocket_start(ll_connection *connection);

#endif
