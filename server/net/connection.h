/* One client: its stream, its session, its deadline and its share of the loop. What the bytes mean
 * is up to a handler, which is HTTP at first and may become WebSocket. A connection is freed only
 * from the loop, so it is safe to end or close one from anywhere. */
#ifndef LL_SERVER_NET_CONNECTION_H
#define LL_SERVER_NET_CONNECTION_H

#include "diff/assets.h"
#include "protocol/service.h"
#include "server/disk.h"
#include "server/net/access.h"
#include "server/net/stream.h"

typedef struct ll_connection ll_connection;

/* What all of a server's connections share. */
typedef struct ll_site {
    uv_loop_t *loop;
    ll_service *service;
    const ll_disk *disk;
    const ll_gate *gate;
    ll_assets assets;
    uint64_t idle_ms;
    LL_VEC(ll_connection *) connections;
    void (*wake)(void *context); /* Asks for the ready connections to be given turns. */
    void *context;
} ll_site;

typedef struct ll_handler {
    bool streams; /* Its sessions can carry notifications. */
    /* Does a little: at most one request. False if nothing can be done until something changes. */
    bool (*step)(void *state);
    /* Frames one of the session's messages. */
    void (*send)(void *state, ll_message_kind kind, const char *data, size_t size);
    void (*expired)(void *state);
    void (*say_goodbye)(void *state); /* The server is stopping. May be NULL. */
    void (*destroy)(void *state);
} ll_handler;

struct ll_connection {
    ll_site *site;
    ll_stream *stream;
    ll_session *session; /* NULL until the first request. */
    const ll_handler *handler;
    void *state;
    ll_rights rights; /* Of its latest request. */
    uint64_t opened_ns;
    bool ready, dismissed;
    uv_timer_t deadline;
    uint64_t sent_at_deadline_start, sent_at_last_turn;
};

/* Give it a handler before the loop goes on. */
ll_connection *ll_connection_accept(ll_site *site, uv_stream_t *listener);
/* Whether a new connection may stay. If the server is full, the oldest that has shown no token
 * makes way, so that strangers cannot keep the team out just by waiting. */
bool ll_connection_find_room(ll_connection *connection);
/* Destroys the handler before it, and that one's session. */
void ll_connection_set_handler(ll_connection *connection, const ll_handler *handler, void *state);

void ll_connection_wake(ll_connection *connection);
void ll_connection_take_turn(ll_connection *connection);

/* For the requests from now on. Those on one HTTP connection may each bring another token. */
void ll_connection_grant(ll_connection *connection, ll_rights rights);
/* Passes a JSON-RPC request to the session, which must not be busy. */
void ll_connection_receive(ll_connection *connection, const ll_text *request);
bool ll_connection_busy(const ll_connection *connection);

/* The handler expires after `ms`, or later while the peer is waiting for a reply or taking one. */
void ll_connection_set_deadline(ll_connection *connection, uint64_t ms);
/* Sends what has been written, and closes. */
void ll_connection_end(ll_connection *connection);
/* As ll_connection_end, with a goodbye and without waiting on a slow peer. */
void ll_connection_dismiss(ll_connection *connection);

#endif
