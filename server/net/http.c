#include "server/net/http.h"

#include <inttypes.h>
#include <string.h>

#include "server/net/bounds.h"
#include "server/net/routes.h"

typedef enum stage {
    WAITING,   /* For a request to start. */
    READING,   /* Its head or body. */
    ANSWERING, /* A route has it. */
    ANSWERED,  /* It may still be in use further up the stack, so the next step clears it. */
} stage;

struct ll_http {
    ll_connection *connection;
    stage stage;
    ll_request request;
    ll_visitor visitor;
    const ll_route *route;
    ll_refusal refusal; /* Of the head. */
    ll_producer producer;
    bool last;    /* Close after this response. */
    bool crowded; /* There was no room for this connection. */
};

ll_connection *ll_http_connection(const ll_http *http) {
    return http->connection;
}

const ll_visitor *ll_http_visitor(const ll_http *http) {
    return &http->visitor;
}

/* --- Responses --- */

static const char *status_text(int status) {
    switch (status) {
    case 200: return "OK";
    case 204: return "No Content";
    case 400: return "Bad Request";
    case 401: return "Unauthorized";
    case 403: return "Forbidden";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 408: return "Request Timeout";
    case 413: return "Content Too Large";
    case 415: return "Unsupported Media Type";
    case 417: return "Expectation Failed";
    case 426: return "Upgrade Required";
    case 431: return "Request Header Fields Too Large";
    case 501: return "Not Implemented";
    case 503: return "Service Unavailable";
    case 505: return "HTTP Version Not Supported";
    default: return "";
    }
}

bool ll_http_begin(ll_http *http, const ll_response *response) {
    ll_text head = {0};
    ll_text_printf(&head, "HTTP/1.1 %d %s\r\n", response->status, status_text(response->status));
    if (response->type)
        ll_text_printf(&head, "Content-Type: %s\r\nContent-Length: %" PRIu64 "\r\n", response->type,
                       response->size);
    if (response->headers) ll_text_add(&head, response->headers);
    if (http->visitor.guest_origin)
        ll_text_printf(&head, "Access-Control-Allow-Origin: %s\r\nVary: Origin\r\n",
                       http->visitor.guest_origin);
    if (http->last)
        ll_text_add(&head, "Connection: close\r\n");
    else if (http->request.is_http_1_0)
        ll_text_add(&head, "Connection: keep-alive\r\n");
    ll_text_add(&head, "Cache-Control: no-cache\r\n"
                       "X-Content-Type-Options: nosniff\r\n"
                       "Cross-Origin-Resource-Policy: same-origin\r\n\r\n");
    ll_stream_write(http->connection->stream, head.data, head.size);
    ll_text_free(&head);
    return http->request.method != HTTP_HEAD;
}

void ll_http_produce(ll_http *http, const ll_producer *producer) {
    http->producer = *producer;
}

void ll_http_finish(ll_http *http) {
    ll_connection *connection = http->connection;
    http->stage = ANSWERED;
    http->producer = (ll_producer){0};
    ll_stream_flush(connection->stream);
    if (http->last) {
        ll_connection_end(connection);
    } else {
        ll_connection_set_deadline(connection, connection->site->idle_ms);
        ll_connection_wake(connection);
    }
}

void ll_http_respond(ll_http *http, const ll_response *response, const char *body) {
    if (ll_http_begin(http, response))
        ll_stream_write(http->connection->stream, body, response->size);
    ll_http_finish(http);
}

void ll_http_refuse(ll_http *http, ll_refusal refusal) {
    ll_text body = {0};
    ll_text_printf(&body, "%s\n", refusal.reason);
    ll_response response = {.status = refusal.status,
                            .type = "text/plain; charset=utf-8",
                            .headers = refusal.headers,
                            .size = body.size};
    ll_http_respond(http, &response, body.data);
    ll_text_free(&body);
}

static void refuse_and_close(ll_http *http, ll_refusal refusal) {
    http->last = true;
    ll_http_refuse(http, refusal);
}

/* --- Requests --- */

static const ll_refusal no_room = {503, "too many connections", "Retry-After: 1\r\n"};
static const ll_refusal not_encrypted = {.status = 400,
                                         .reason = "this port speaks TLS: use https://"};

static void expect_head(ll_connection *connection) {
    uint64_t idle_ms = connection->site->idle_ms;
    ll_connection_set_deadline(connection, idle_ms < LL_HEAD_MS_MAX ? idle_ms : LL_HEAD_MS_MAX);
}

static void on_head(ll_http *http) {
    ll_connection *connection = http->connection;
    const ll_request *request = &http->request;
    bool wants_go_ahead = ll_request_has_token(request, "Expect", "100-continue");
    if (http->crowded || (connection->site->gate->tls && !ll_stream_is_tls(connection->stream))) {
        refuse_and_close(http, http->crowded ? no_room : not_encrypted);
        return;
    }
    http->last = !request->keep_alive;
    http->refusal = ll_route_request(connection->site, request, &http->visitor, &http->route);
    ll_connection_grant(connection, http->visitor.rights);
    if (!http->refusal.status && !wants_go_ahead && ll_request_header(request, "Expect", NULL))
        http->refusal = (ll_refusal){.status = 417, .reason = "only 100-continue can be expected"};
    if (!request->has_body) return;

    if (http->refusal.status) {
        refuse_and_close(http, http->refusal); /* Not worth reading its body. */
        return;
    }
    if (wants_go_ahead && !request->is_http_1_0) {
        static const char go_ahead[] = "HTTP/1.1 100 Continue\r\n\r\n";
        ll_stream_write(connection->stream, go_ahead, strlen(go_ahead));
        ll_stream_flush(connection->stream);
    }
    ll_connection_set_deadline(connection, connection->site->idle_ms);
}

static bool read_request(ll_http *http) {
    ll_stream *stream = http->connection->stream;
    ll_span input = ll_stream_input(stream);
    if (http->stage == WAITING && input.size) {
        http->stage = READING;
        expect_head(http->connection);
    }
    size_t consumed;
    ll_request_progress progress = ll_request_feed(&http->request, input, &consumed);
    ll_stream_consume(stream, consumed);

    switch (progress) {
    case LL_REQUEST_PARTIAL:
        if (ll_stream_input_ended(stream)) ll_connection_end(http->connection);
        return false;
    case LL_REQUEST_HEAD: on_head(http); break;
    case LL_REQUEST_REFUSED: refuse_and_close(http, http->request.refusal); break;
    case LL_REQUEST_WHOLE:
        http->stage = ANSWERING;
        if (http->refusal.status)
            ll_http_refuse(http, http->refusal);
        else
            http->route->serve(http, &http->request); /* An upgrade frees `http`. */
        break;
    }
    return true;
}

/* --- The handler --- */

static bool step(void *state) {
    ll_http *http = state;
    if (http->stage == ANSWERING)
        return http->producer.step && http->producer.step(http->producer.context);
    if (http->stage == ANSWERED) {
        ll_request_reset(&http->request);
        http->visitor = (ll_visitor){0};
        http->stage = WAITING;
    }
    return read_request(http);
}

static void send_reply(void *state, ll_message_kind kind, const char *data, size_t size) {
    (void)kind; /* A session that does not stream sends only replies. */
    ll_response reply = {.status = 200, .type = "application/json", .size = size};
    ll_http_respond(state, size ? &reply : &(ll_response){.status = 204}, data);
}

static void expired(void *state) {
    ll_http *http = state;
    if (http->stage == READING)
        refuse_and_close(http, (ll_refusal){.status = 408, .reason = "the request took too long"});
    else
        ll_stream_close(http->connection->stream);
}

static void destroy(void *state) {
    ll_http *http = state;
    if (http->producer.abandon) http->producer.abandon(http->producer.context);
    ll_request_free(&http->request);
    ll_free(http);
}

void ll_http_start(ll_connection *connection) {
    static const ll_handler handler = {
        .step = step, .send = send_reply, .expired = expired, .destroy = destroy};
    ll_http *http = ll_alloc(sizeof *http);
    http->connection = connection;
    ll_request_reset(&http->request);
    ll_connection_set_handler(connection, &handler, http);
    expect_head(connection);
    http->crowded = !ll_connection_find_room(connection);
    /* Over TLS nothing can be said before the handshake, so that waits for a request. */
    if (http->crowded && !connection->site->gate->tls) refuse_and_close(http, no_room);
}
