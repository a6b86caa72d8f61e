/* What one client may cost. A body or message is bounded by LL_REQUEST_BYTES_MAX, and silence by
 * the server's idle time. docs/security.md lists all of these. */
#ifndef LL_SERVER_NET_BOUNDS_H
#define LL_SERVER_NET_BOUNDS_H

enum {
    LL_CONNECTIONS_MAX = 512,
    /* So many more may be open while they are told 503; any beyond are closed unanswered. */
    LL_CONNECTIONS_REFUSING_MAX = 64,

    /* A request line with its headers, and the time that they may take to arrive. */
    LL_HEAD_BYTES_MAX = 32 << 10,
    LL_HEAD_MS_MAX = 10000,

    /* Read ahead of what is being handled; the rest waits in the socket. */
    LL_INPUT_BYTES_MAX = 64 << 10,
    /* With this much unsent, a client's further requests wait. */
    LL_BACKLOG_PAUSE_BYTES = 1 << 20,
    LL_STRANGER_PAUSE_BYTES = 32 << 10, /* The same, for one that has shown no token. */
    /* With this much unsent and more to send, the client is dropped. */
    LL_BACKLOG_BYTES_MAX = 64 << 20,

    /* After this long, a connection's turn passes to the next. */
    LL_TURN_NS_MAX = 1000000,
    /* How long a peer has to take our last words and close its side. */
    LL_LINGER_MS_MAX = 2000,
};

#endif
