#include "server/cli/client.h"

#include <errno.h>
#include <llhttp.h>
#include <mbedtls/base64.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum { QUOTED_BYTES_MAX = 200, HANDSHAKE_SECONDS_MAX = 10 };

/* --- URLs --- */

static bool skip_prefix(const char **text, const char *prefix) {
    if (strncasecmp(*text, prefix, strlen(prefix)) != 0) return false;
    *text += strlen(prefix);
    return true;
}

static bool split_authority(ll_endpoint *endpoint) {
    const char *at = endpoint->authority;
    bool bracketed = skip_prefix(&at, "[");
    size_t length = strspn(at, bracketed ? "0123456789abcdefABCDEF:."
                                         : "0123456789.-_abcdefghijklmnopqrstuvwxyz"
                                           "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    snprintf(endpoint->host, sizeof endpoint->host, "%.*s", (int)length, at);
    at += length;
    if (!length || (bracketed && !skip_prefix(&at, "]"))) return false;
    if (*at && !skip_prefix(&at, ":")) return false;

    if (!*at) at = "80";
    long port = strtol(at, NULL, 10);
    return !at[strspn(at, "0123456789")] && port > 0 && port <= UINT16_MAX &&
           ll_copy_text(endpoint->port, sizeof endpoint->port, at);
}

bool ll_endpoint_parse(ll_endpoint *endpoint, const char *url, ll_error *error) {
    const char *at = url;
    if (!skip_prefix(&at, "http://")) skip_prefix(&at, "ws://");
    size_t length = strcspn(at, "/");
    const char *path = at + length;
    bool known_path = !*path || !strcmp(path, "/") || !strcmp(path, "/rpc") || !strcmp(path, "/ws");
    snprintf(endpoint->authority, sizeof endpoint->authority, "%.*s", (int)length, at);
    if (known_path && length < sizeof endpoint->authority && split_authority(endpoint)) return true;
    return ll_fail(error, LL_ERROR_INVALID,
                   "expected a URL like http://127.0.0.1:7420/, got \"%s\"", url);
}

/* --- The exchange --- */

static int connect_to(const ll_endpoint *endpoint, ll_error *error) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *addresses;
    int status = getaddrinfo(endpoint->host, endpoint->port, &hints, &addresses);
    if (status) {
        ll_fail(error, LL_ERROR_FILE, "cannot find %s: %s", endpoint->host, gai_strerror(status));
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
                endpoint->authority, strerror(cause));
    return peer;
}

bool ll_send_all(int peer, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = send(peer, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0) return false;
        done += (size_t)count;
    }
    return true;
}

/* `rest` is the other headers, the empty line and any body. A failure is left for the response to
 * explain: the server may have refused the body early. */
static void send_request(int peer, const ll_endpoint *endpoint, const char *start,
                         const ll_text *rest) {
    ll_text request = {0};
    ll_text_printf(&request, "%s HTTP/1.1\r\nHost: %s\r\n", start, endpoint->authority);
    ll_text_append(&request, rest->data, rest->size);
    ll_send_all(peer, request.data, request.size);
    ll_text_free(&request);
}

static int on_body(llhttp_t *parser, const char *data, size_t size) {
    ll_text *reply = parser->data;
    if (size > LL_REPLY_BYTES_MAX - reply->size) return -1;
    ll_text_append(reply, data, size);
    return 0;
}

static int on_response_end(llhttp_t *parser) {
    return parser->status_code < 200 && parser->status_code != 101 ? 0 : HPE_PAUSED;
}

/* Returns the status, or 0 if no whole response came. */
static int read_response(int peer, ll_text *reply) {
    llhttp_settings_t settings;
    llhttp_settings_init(&settings);
    settings.on_body = on_body;
    settings.on_message_complete = on_response_end;
    llhttp_t parser;
    llhttp_init(&parser, HTTP_RESPONSE, &settings);
    parser.data = reply;
    for (;;) {
        char buffer[64 * 1024];
        ssize_t count = recv(peer, buffer, sizeof buffer, 0);
        llhttp_errno_t status =
            count > 0 ? llhttp_execute(&parser, buffer, (size_t)count) : llhttp_finish(&parser);
        if (status == HPE_PAUSED) return parser.status_code;
        if (status != HPE_OK || count <= 0) return 0;
    }
}

static bool fail_status(const ll_endpoint *endpoint, int status, const ll_text *reply,
                        ll_error *error) {
    if (!status)
        return ll_fail(error, LL_ERROR_FILE, "no whole HTTP response came from %s",
                       endpoint->authority);
    char quoted[QUOTED_BYTES_MAX];
    ll_copy_text(quoted, sizeof quoted, ll_text_string(reply));
    quoted[strcspn(quoted, "\r\n")] = '\0';
    return ll_fail(error, LL_ERROR_FILE, "%s answered %d: %s", endpoint->authority, status, quoted);
}

bool ll_endpoint_post(const ll_endpoint *endpoint, const ll_text *body, ll_text *reply,
                      ll_error *error) {
    int peer = connect_to(endpoint, error);
    if (peer < 0) return false;
    ll_text rest = {0};
    ll_text_printf(&rest,
                   "Content-Type: application/json\r\nContent-Length: %zu\r\n"
                   "Connection: close\r\n\r\n",
                   body->size);
    ll_text_append(&rest, body->data, body->size);
    send_request(peer, endpoint, "POST /rpc", &rest);
    ll_text_free(&rest);
    int status = read_response(peer, reply);
    close(peer);
    return status == 200 || fail_status(endpoint, status, reply, error);
}

static void write_handshake(ll_text *rest) {
    unsigned char nonce[16] = {0}, key[25];
    size_t size;
    (void)!getentropy(nonce, sizeof nonce); /* It only keeps caches from answering. */
    mbedtls_base64_encode(key, sizeof key, &size, nonce, sizeof nonce);
    ll_text_printf(rest,
                   "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                   "Sec-WebSocket-Key: %s\r\n\r\n",
                   (const char *)key);
}

int ll_endpoint_upgrade(const ll_endpoint *endpoint, ll_error *error) {
    int peer = connect_to(endpoint, error);
    if (peer < 0) return -1;
    struct timeval patience = {.tv_sec = HANDSHAKE_SECONDS_MAX};
    setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    ll_text rest = {0}, reply = {0};
    write_handshake(&rest);
    send_request(peer, endpoint, "GET /ws", &rest);
    /* No frame is read by mistake, since the server never speaks first. */
    int status = read_response(peer, &reply);
    if (status != 101) {
        fail_status(endpoint, status, &reply, error);
        close(peer);
        peer = -1;
    }
    ll_text_free(&rest);
    ll_text_free(&reply);
    return peer;
}
