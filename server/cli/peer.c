#include "server/cli/peer.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "world/base/error.h"

enum { HANDSHAKE_SECONDS_MAX = 10 };

static int open_socket(const ll_endpoint *endpoint, ll_error *error) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *addresses;
    char port[sizeof "65535"];
    snprintf(port, sizeof port, "%u", endpoint->port);
    int status = getaddrinfo(endpoint->host.text, port, &hints, &addresses);
    if (status) {
        ll_fail(error, LL_ERROR_FILE, "cannot find %s: %s", endpoint->host.text,
                gai_strerror(status));
        return -1;
    }
    int peer = -1, cause = 0;
    for (const struct addrinfo *it = addresses; it && peer < 0; it = it->ai_next) {
        peer = socket(it->ai_family, it->ai_socktype, it->ai_protocol);
        if (peer >= 0 && connect(peer, it->ai_addr, it->ai_addrlen) == 0) break;
        cause = errno;
        if (peer >= 0) close(peer);
        peer = -1;
    }
    freeaddrinfo(addresses);
    if (peer < 0)
        ll_fail(error, LL_ERROR_FILE, "cannot connect to %s: %s; is 'livelink serve' running?",
                endpoint->authority.data, strerror(cause));
    return peer;
}

static ssize_t read_socket(void *context, void *buffer, size_t capacity) {
    const ll_peer *peer = context;
    ssize_t count;
    do
        count = recv(peer->socket, buffer, capacity, peer->hurried ? MSG_DONTWAIT : 0);
    while (count < 0 && errno == EINTR);
    if (count >= 0) return count;
    return errno == EAGAIN ? LL_READ_LATER : LL_READ_FAILED;
}

static bool write_socket(void *context, const void *data, size_t size) {
    const ll_peer *peer = context;
    for (size_t done = 0; done < size;) {
        ssize_t count = send(peer->socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0) return false;
        done += (size_t)count;
    }
    return true;
}

static void set_patience(const ll_peer *peer, time_t seconds) {
    struct timeval patience = {.tv_sec = seconds};
    setsockopt(peer->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

void ll_peer_be_patient(const ll_peer *peer) {
    set_patience(peer, 0);
}

ll_peer *ll_peer_connect(const ll_endpoint *endpoint, ll_error *error) {
    int socket = open_socket(endpoint, error);
    if (socket < 0) return NULL;
    ll_peer *peer = ll_alloc(sizeof *peer);
    peer->socket = socket;
    set_patience(peer, HANDSHAKE_SECONDS_MAX);
    if (!endpoint->tls) return peer;
    peer->channel =
        ll_channel_open(endpoint->tls, &(ll_transport){peer, read_socket, write_socket});
    if (ll_channel_shake_hands(peer->channel, error)) return peer;
    ll_error_prepend(error, "cannot connect to %s: ", endpoint->authority.data);
    ll_peer_close(peer);
    return NULL;
}

void ll_peer_close(ll_peer *peer) {
    ll_channel_close(peer->channel);
    close(peer->socket);
    ll_free(peer);
}

ssize_t ll_peer_read(ll_peer *peer, void *buffer, size_t capacity) {
    return peer->channel ? ll_channel_read(peer->channel, buffer, capacity)
                         : read_socket(peer, buffer, capacity);
}

bool ll_peer_write(ll_peer *peer, const void *data, size_t size) {
    return peer->channel ? ll_channel_write(peer->channel, data, size)
                         : write_socket(peer, data, size);
}
