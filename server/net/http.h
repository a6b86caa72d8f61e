/* HTTP/1.1 on a connection. Requests are answered strictly one after another, so pipelined ones
 * wait in the stream. */
#ifndef LL_SERVER_NET_HTTP_H
#define LL_SERVER_NET_HTTP_H

#include "server/net/connection.h"
#include "server/net/request.h"

typedef struct ll_http ll_http;

/* One kind of resource. */
typedef struct ll_route {
    bool is_public; /* It needs no token. */
    /* Judges the head, before any body is read. May be NULL. */
    ll_refusal (*screen)(const ll_request *request);
    /* Answers, now or later. The request lasts until then. */
    void (*serve)(ll_http *http, const ll_request *request);
} ll_route;

typedef struct ll_response {
    int status;
    const char *type;    /* NULL for a status that has no body. */
    const char *headers; /* Whole lines, or NULL. */
    uint64_t size;
} ll_response;

/* Makes a body piece by piece: `step` is called whenever the client has room for more. */
typedef struct ll_producer {
    void *context;
    bool (*step)(void *context);    /* Whether it can go on at once. */
    void (*abandon)(void *context); /* The client has gone. */
} ll_producer;

void ll_http_start(ll_connection *connection);
ll_connection *ll_http_connection(const ll_http *http);
const ll_visitor *ll_http_visitor(const ll_http *http); /* Of the request in hand. */

void ll_http_respond(ll_http *http, const ll_response *response, const char *body);
void ll_http_refuse(ll_http *http, ll_refusal refusal);

/* To answer in pieces: name a producer, begin, write the body to the stream, and finish. */
void ll_http_produce(ll_http *http, const ll_producer *producer);
bool ll_http_begin(ll_http *http, const ll_response *response); /* Whether a body is wanted. */
void ll_http_finish(ll_http *http);

#endif
