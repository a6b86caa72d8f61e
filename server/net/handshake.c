/* The opening handshake of a WebSocket. No extension is ever agreed. */
#include "server/net/websocket.h"

#include <mbedtls/base64.h>
#include <mbedtls/md.h>
#include <stdio.h>
#include <string.h>

#define KEY_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"

enum { NONCE_BYTES = 16, KEY_LENGTH = 24, SHA1_BYTES = 20 };

static bool is_key(const char *key) {
    unsigned char nonce[KEY_LENGTH];
    size_t size;
    return key && strlen(key) == KEY_LENGTH &&
           !mbedtls_base64_decode(nonce, sizeof nonce, &size, (const uint8_t *)key, KEY_LENGTH) &&
           size == NONCE_BYTES;
}

bool ll_websocket_accept(const char *key, char accept[LL_ACCEPT_BYTES]) {
    char salted[KEY_LENGTH + sizeof KEY_SUFFIX];
    unsigned char digest[SHA1_BYTES];
    size_t size;
    snprintf(salted, sizeof salted, "%s" KEY_SUFFIX, key);
    const mbedtls_md_info_t *sha1 = mbedtls_md_info_from_type(MBEDTLS_MD_SHA1);
    return !mbedtls_md(sha1, (const uint8_t *)salted, strlen(salted), digest) &&
           !mbedtls_base64_encode((uint8_t *)accept, LL_ACCEPT_BYTES, &size, digest, sizeof digest);
}

static ll_refusal screen(const ll_request *request) {
    const char *version = ll_request_header(request, "Sec-WebSocket-Version", NULL);
    if (!ll_request_has_token(request, "Upgrade", "websocket") ||
        !ll_request_has_token(request, "Connection", "upgrade") || !version ||
        strcmp(version, "13") != 0)
        return (ll_refusal){426, "connect with a WebSocket, version 13",
                            "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"};
    if (request->is_http_1_0 || request->has_body)
        return (ll_refusal){.status = 400, .reason = "a handshake is HTTP/1.1, without a body"};
    if (!is_key(ll_request_header(request, "Sec-WebSocket-Key", NULL)))
        return (ll_refusal){.status = 400,
                            .reason = "Sec-WebSocket-Key must be 16 bytes in base64"};
    return (ll_refusal){0};
}

static void serve(ll_http *http, const ll_request *request) {
    char accept[LL_ACCEPT_BYTES];
    if (!ll_websocket_accept(ll_request_header(request, "Sec-WebSocket-Key", NULL), accept)) {
        ll_http_refuse(http, (ll_refusal){.status = 501, .reason = "mbedtls has no SHA-1"});
        return;
    }
    ll_connection *connection = ll_http_connection(http);
    ll_text head = {0};
    ll_text_printf(&head,
                   "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                   "Connection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n",
                   accept);
    if (ll_request_has_token(request, "Sec-WebSocket-Protocol", LL_SUBPROTOCOL))
        ll_text_add(&head, "Sec-WebSocket-Protocol: " LL_SUBPROTOCOL "\r\n");
    ll_text_add(&head, "\r\n");
    ll_stream_write(connection->stream, head.data, head.size);
    ll_stream_flush(connection->stream);
    ll_text_free(&head);
    ll_websocket_start(connection);
}

const ll_route ll_websocket_route = {.screen = screen, .serve = serve};
