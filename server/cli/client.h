/* A blocking HTTP client that makes one POST /rpc, or opens /ws. */
#ifndef LL_SERVER_CLI_CLIENT_H
#define LL_SERVER_CLI_CLIENT_H

#include "world/base/text.h"

#define LL_REPLY_BYTES_MAX ((size_t)1 << 30)

typedef struct ll_endpoint {
    char authority[272]; /* "localhost:7420", as the URL has it. */
    char host[272];
    char port[6];
} ll_endpoint;

/* Takes http:// or ws://, or no scheme, with no path or with /, /rpc or /ws. */
bool ll_endpoint_parse(ll_endpoint *endpoint, const char *url, ll_error *error);
/* Appends the response's body. Fails on any status but 200. Waits as long as the call takes. */
bool ll_endpoint_post(const ll_endpoint *endpoint, const ll_text *body, ll_text *reply,
                      ll_error *error);
/* Shakes hands as a WebSocket. Returns the socket, for the caller to close, or -1. */
int ll_endpoint_upgrade(const ll_endpoint *endpoint, ll_error *error);
bool ll_send_all(int peer, const void *data, size_t size);

#endif
