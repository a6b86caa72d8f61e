/* The table of routes, and the small ones: calls, preflights and the inspector's files. */
#include "server/net/routes.h"

#include <string.h>
#include <strings.h>

#include "server/inspector.h"
#include "server/net/assets.h"
#include "server/net/media.h"
#include "server/net/sign_in.h"
#include "server/net/websocket.h"

/* --- POST /rpc --- */

/* A form on another site can post text without asking first, but not JSON. */
static ll_refusal screen_call(const ll_request *request) {
    static const char json[] = "application/json";
    const char *type = ll_request_header(request, "Content-Type", NULL);
    if (!type || strcspn(type, "; \t") != strlen(json) || strncasecmp(type, json, strlen(json)))
        return (ll_refusal){.status = 415, .reason = "send Content-Type: application/json"};
    if (ll_request_header(request, "Content-Encoding", NULL))
        return (ll_refusal){.status = 415, .reason = "send the body without a Content-Encoding"};
    return (ll_refusal){0};
}

static void serve_call(ll_http *http, const ll_request *request) {
    ll_connection_receive(ll_http_connection(http), &request->body);
}

static const ll_route call_route = {.screen = screen_call, .serve = serve_call};

/* --- OPTIONS, from an allowed origin --- */

static void serve_preflight(ll_http *http, const ll_request *request) {
    (void)request;
    ll_response response = {.status = 204,
                            .headers =
                                "Access-Control-Allow-Methods: GET, HEAD, POST\r\n"
                                "Access-Control-Allow-Headers: Authorization, Content-Type\r\n"
                                "Access-Control-Allow-Private-Network: true\r\n"
                                "Access-Control-Max-Age: 600\r\n"};
    ll_http_respond(http, &response, NULL);
}

static const ll_route preflight_route = {.is_public = true, .serve = serve_preflight};

/* --- The inspector --- */

/* three.js reads a model's embedded buffers and textures through blob: and data: URLs. */
static const char inspector_headers[] =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' blob: data:; connect-src 'self' blob: data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'\r\n"
    "Referrer-Policy: no-referrer\r\n";

static const ll_embedded_file *find_inspector_file(const char *path) {
    const char *name = path[1] ? path + 1 : "index.html";
    for (const ll_embedded_file *file = ll_inspector_files; file->name; file++) {
        if (strcmp(file->name, name) == 0) return file;
    }
    return NULL;
}

/* It goes in pieces, so that those who ask and never read hold little memory. */
typedef struct delivery {
    ll_http *http;
    ll_span rest;
} delivery;

static bool deliver_piece(void *context) {
    enum { PIECE_BYTES = 32 << 10 };
    delivery *self = context;
    ll_connection *connection = ll_http_connection(self->http);
    size_t size = self->rest.size < PIECE_BYTES ? self->rest.size : PIECE_BYTES;
    ll_stream_write(connection->stream, self->rest.data, size);
    ll_stream_flush(connection->stream);
    ll_connection_set_deadline(connection, connection->site->idle_ms);
    self->rest = (ll_span){self->rest.data + size, self->rest.size - size};
    if (self->rest.size > 0) return true;
    ll_http_finish(self->http);
    ll_free(self);
    return true;
}

static void serve_inspector(ll_http *http, const ll_request *request) {
    const ll_embedded_file *file = find_inspector_file(request->path);
    ll_response response = {.status = 200,
                            .type = ll_media_type(file->name),
                            .headers = inspector_headers,
                            .size = file->size};
    delivery *self = ll_alloc(sizeof *self);
    *self = (delivery){http, {file->data, ll_http_begin(http, &response) ? file->size : 0}};
    ll_http_produce(http, &(ll_producer){self, deliver_piece, ll_free});
}

/* The page holds nothing of the project, and is where a browser signs in. */
static const ll_route inspector_route = {.is_public = true, .serve = serve_inspector};

/* --- The table --- */

static const ll_route *find_route(const char *path) {
    if (strcmp(path, "/rpc") == 0) return &call_route;
    if (strcmp(path, "/ws") == 0) return &ll_websocket_route;
    if (strcmp(path, "/session") == 0) return &ll_sign_in_route;
    if (strncmp(path, LL_ASSETS_PREFIX, strlen(LL_ASSETS_PREFIX)) == 0) return &ll_asset_route;
    return path[0] == '/' && find_inspector_file(path) ? &inspector_route : NULL;
}

static ll_refusal check_method(const ll_route *route, llhttp_method_t method) {
    if (route == &call_route) {
        if (method != HTTP_POST) return (ll_refusal){405, "use POST", "Allow: POST\r\n"};
    } else if (route == &ll_websocket_route) {
        if (method != HTTP_GET) return (ll_refusal){405, "use GET", "Allow: GET\r\n"};
    } else if (route == &ll_sign_in_route) {
        if (method != HTTP_GET && method != HTTP_POST && method != HTTP_DELETE)
            return (ll_refusal){405, "use GET, POST or DELETE", "Allow: GET, POST, DELETE\r\n"};
    } else if (route != &preflight_route && method != HTTP_GET && method != HTTP_HEAD) {
        return (ll_refusal){405, "use GET; calls go to POST /rpc", "Allow: GET, HEAD\r\n"};
    }
    return (ll_refusal){0};
}

ll_refusal ll_route_request(const ll_site *site, const ll_request *request, ll_visitor *visitor,
                            const ll_route **route) {
    ll_refusal refusal = ll_access_check(site->gate, request, visitor);
    if (refusal.status) return refusal;
    bool is_preflight = request->method == HTTP_OPTIONS && visitor->guest_origin;
    *route = is_preflight ? &preflight_route : find_route(request->path);
    if (!*route) return (ll_refusal){.status = 404, .reason = "not found"};
    refusal = check_method(*route, request->method);
    if (refusal.status) return refusal;
    /* Even a public route takes no body from a stranger, who could fill memory with them. */
    if (visitor->rights == LL_MAY_NOTHING && (!(*route)->is_public || request->has_body))
        return ll_access_demand_token(request);
    return (*route)->screen ? (*route)->screen(request) : refusal;
}
