/* A blocking connection to a server, with TLS or without. */
#ifndef LL_SERVER_CLI_PEER_H
#define LL_SERVER_CLI_PEER_H

#include "server/cli/endpoint.h"

typedef struct ll_peer {
    int socket;
    ll_channel *channel; /* NULL for plain text. */
    bool hurried;        /* Reads give LL_READ_LATER at once, if nothing has come. */
} ll_peer;

/* Until ll_peer_be_patient, reads give up after some seconds. The error is LL_ERROR_CONFLICT if
 * the server is there, and not to be trusted. */
ll_peer *ll_peer_connect(const ll_endpoint *endpoint, ll_error *error);
void ll_peer_be_patient(const ll_peer *peer);
void ll_peer_close(ll_peer *peer);

ssize_t ll_peer_read(ll_peer *peer, void *buffer, size_t capacity); /* As ll_channel_read. */
bool ll_peer_write(ll_peer *peer, const void *data, size_t size);

#endif
