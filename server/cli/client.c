#include "server/cli/client.h"

#include <llhttp.h>
#include <mbedtls/base64.h>
#include <strings.h>
#include <unistd.h>

#include "server/net/websocket.h"

enum { QUOTED_BYTES_MAX = 200, KEY_BYTES = 25 /* With its NUL. */ };

typedef struct response {
    int status; /* 0 if no whole response came. */
    ll_text *body;
    ll_text name, accept; /* Of the header being read; and Sec-WebSocket-Accept's value. */
} response;

/* `rest` is the other headers, the empty line and any body. A failure is left for the response to
 * explain: the server may have refused the body early. */
static void send_request(ll_peer *peer, const ll_endpoint *endpoint, const char *start,
                         const ll_text *rest) {
    ll_text request = {0};
    ll_text_printf(&request, "%s HTTP/1.1\r\nHost: %s\r\n", start, endpoint->authority.data);
    if (endpoint->token.text[0])
        ll_text_printf(&request, "Authorization: Bearer %s\r\n", endpoint->token.text);
    ll_text_append(&request, rest->data, rest->size);
    ll_peer_write(peer, request.data, request.size);
    ll_text_free(&request);
}

/* --- Responses --- */

static int append(ll_text *text, size_t limit, const char *data, size_t size) {
    if (size > limit - text->size) return -1;
    ll_text_append(text, data, size);
    return 0;
}

static int on_header_name(llhttp_t *parser, const char *data, size_t size) {
    return append(&((response *)parser->data)->name, QUOTED_BYTES_MAX, data, size);
}

static int on_header_value(llhttp_t *parser, const char *data, size_t size) {
    response *self = parser->data;
    if (strcasecmp(ll_text_string(&self->name), "Sec-WebSocket-Accept") != 0) return 0;
    return append(&self->accept, QUOTED_BYTES_MAX, data, size);
}

static int on_header_end(llhttp_t *parser) {
    ll_text_truncate(&((response *)parser->data)->name, 0);
    return 0;
}

static int on_body(llhttp_t *parser, const char *data, size_t size) {
    return append(((response *)parser->data)->body, LL_REPLY_BYTES_MAX, data, size);
}

static int on_response_end(llhttp_t *parser) {
    return parser->status_code < 200 && parser->status_code != 101 ? 0 : HPE_PAUSED;
}

static void read_response(ll_peer *peer, response *self) {
    llhttp_settings_t settings;
    llhttp_settings_init(&settings);
    settings.on_header_field = on_header_name;
    settings.on_header_value = on_header_value;
    settings.on_header_value_complete = on_header_end;
    settings.on_body = on_body;
    settings.on_message_complete = on_response_end;
    llhttp_t parser;
    llhttp_init(&parser, HTTP_RESPONSE, &settings);
    parser.data = self;
    llhttp_errno_t status = HPE_OK;
    for (ssize_t count = 1; count > 0 && status == HPE_OK;) {
        char buffer[64 * 1024];
        count = ll_peer_read(peer, buffer, sizeof buffer);
        status =
            count > 0 ? llhttp_execute(&parser, buffer, (size_t)count) : llhttp_finish(&parser);
    }
    self->status = status == HPE_PAUSED ? parser.status_code : 0;
}

static void free_headers(response *self) {
    ll_text_free(&self->name);
    ll_text_free(&self->accept);
}

static bool fail_status(const ll_endpoint *endpoint, const response *self, ll_error *error) {
    const char *server = endpoint->authority.data;
    if (!self->status)
        return ll_fail(error, LL_ERROR_FILE, "no whole HTTP response came from %s", server);
    if (self->status == 401)
        return ll_fail(error, LL_ERROR_CONFLICT, "%s %s", server,
                       endpoint->token.text[0] ? "does not accept this token"
                                               : "needs a token: set " LL_TOKEN_VARIABLE
                                                 ", or give --token-file");
    char quoted[QUOTED_BYTES_MAX];
    ll_copy_text(quoted, sizeof quoted, ll_text_string(self->body));
    quoted[strcspn(quoted, "\r\n")] = '\0';
    return ll_fail(error, LL_ERROR_FILE, "%s answered %d: %s", server, self->status, quoted);
}

/* --- Requests --- */

bool ll_endpoint_post(const ll_endpoint *endpoint, const ll_text *body, ll_text *reply,
                      ll_error *error) {
    ll_peer *peer = ll_peer_connect(endpoint, error);
    if (!peer) return false;
    ll_peer_be_patient(peer);
    ll_text rest = {0};
    ll_text_printf(&rest,
                   "Content-Type: application/json\r\nContent-Length: %zu\r\n"
                   "Connection: close\r\n\r\n",
                   body->size);
    ll_text_append(&rest, body->data, body->size);
    send_request(peer, endpoint, "POST /rpc", &rest);
    ll_text_free(&rest);
    response answer = {.body = reply};
    read_response(peer, &answer);
    free_headers(&answer);
    ll_peer_close(peer);
    return answer.status == 200 || fail_status(endpoint, &answer, error);
}

static void send_handshake(ll_peer *peer, const ll_endpoint *endpoint, char key[KEY_BYTES]) {
    unsigned char nonce[16] = {0};
    size_t size;
    (void)!getentropy(nonce, sizeof nonce); /* It only keeps caches from answering. */
    mbedtls_base64_encode((unsigned char *)key, KEY_BYTES, &size, nonce, sizeof nonce);
    ll_text rest = {0};
    ll_text_printf(&rest,
                   "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                   "Sec-WebSocket-Key: %s\r\n\r\n",
                   key);
    send_request(peer, endpoint, "GET /ws", &rest);
    ll_text_free(&rest);
}

static bool check_upgrade(const ll_endpoint *endpoint, const response *answer, const char *key,
                          ll_error *error) {
    if (answer->status != 101) return fail_status(endpoint, answer, error);
    char accept[LL_ACCEPT_BYTES];
    const char *given = ll_text_string(&answer->accept);
    return (ll_websocket_accept(key, accept) && strcspn(given, " \t") == strlen(accept) &&
            strncmp(given, accept, strlen(accept)) == 0) ||
           ll_fail(error, LL_ERROR_FILE, "%s is no WebSocket server: Sec-WebSocket-Accept is wrong",
                   endpoint->authority.data);
}

ll_peer *ll_endpoint_upgrade(const ll_endpoint *endpoint, ll_error *error) {
    ll_peer *peer = ll_peer_connect(endpoint, error);
    if (!peer) return NULL;
    char key[KEY_BYTES];
    send_handshake(peer, endpoint, key);
    ll_text body = {0};
    response answer = {.body = &body};
    read_response(peer, &answer); /* It takes no frame by mistake: a server never speaks first. */
    bool upgraded = check_upgrade(endpoint, &answer, key, error);
    free_headers(&answer);
    ll_text_free(&body);
    if (upgraded) return peer;
    ll_peer_close(peer);
    return NULL;
}
