#include "server/cli/client.h"

#include <errno.h>
#include <llhttp.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

#define REPLY_BYTES_MAX ((size_t)1 << 30)

enum { QUOTED_BYTES_MAX = 200 };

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

/* A failure is left for the response to explain: the server may have refused the body early. */
static void send_request(int peer, const ll_endpoint *endpoint, const ll_text *body) {
    ll_text request = {0};
    ll_text_printf(&request,
                   "POST /rpc HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n"
                   "Content-Length: %zu\r\nConnection: close\r\n\r\n",
                   endpoint->authority, body->size);
    ll_text_append(&request, body->data, body->size);
    for (size_t done = 0; done < request.size;) {
        ssize_t count = send(peer, request.data + done, request.size - done, MSG_NOSIGNAL);
        if (count < 0) break;
        done += (size_t)count;
    }
    ll_text_free(&request);
}

static int on_body(llhttp_t *parser, const char *data, size_t size) {
    ll_text *reply = parser->data;
    if (size > REPLY_BYTES_MAX - reply->size) return -1;
    ll_text_append(reply, data, size);
    return 0;
}

static int on_response_end(llhttp_t *parser) {
    return parser->status_code < 200 ? 0 : HPE_PAUSED;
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

bool ll_endpoint_post(const ll_endpoint *endpoint, const ll_text *body, ll_text *reply,
                      ll_error *error) {
    int peer = connect_to(endpoint, error);
    if (peer < 0) return false;
    send_request(peer, endpoint, body);
    int status = read_response(peer, reply);
    close(peer);
    if (status == 200) return true;
    if (!status)
        return ll_fail(error, LL_ERROR_FILE, "no whole HTTP response came from %s",
                       endpoint->authority);
    char quoted[QUOTED_BYTES_MAX];
    ll_copy_text(quoted, sizeof quoted, ll_text_string(reply));
    quoted[strcspn(quoted, "\r\n")] = '\0';
    return ll_fail(error, LL_ERROR_FILE, "%s answered %d: %s", endpoint->authority, status, quoted);
}
