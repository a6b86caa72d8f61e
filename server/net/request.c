#include "server/net/request.h"

#include <string.h>
#include <strings.h>

#include "protocol/service.h"
#include "server/net/bounds.h"

static const char body_too_large[] = "the request's body is larger than 32 MiB";
static const char head_too_large[] = "the request's line and headers are larger than 32 KiB";
_Static_assert(LL_REQUEST_BYTES_MAX == 32 << 20 && LL_HEAD_BYTES_MAX == 32 << 10,
               "the messages above name these bounds");

/* --- Headers --- */

static const char *skip_string(const char *string) {
    return string + strlen(string) + 1;
}

const char *ll_request_header(const ll_request *request, const char *name, const char *after) {
    const char *start = ll_text_string(&request->fields), *end = start + request->fields.size;
    for (const char *at = after ? skip_string(after) : start; at < end;) {
        const char *value = skip_string(at);
        if (strcasecmp(at, name) == 0) return value;
        at = skip_string(value);
    }
    return NULL;
}

bool ll_request_has_token(const ll_request *request, const char *name, const char *token) {
    for (const char *value = NULL; (value = ll_request_header(request, name, value));) {
        for (const char *at = value; *at; at += strspn(at, ", \t")) {
            size_t length = strcspn(at, ", \t");
            if (length == strlen(token) && strncasecmp(at, token, length) == 0) return true;
            at += length;
        }
    }
    return false;
}

ll_span ll_request_find_item(const ll_request *request, const char *name, const char *start) {
    size_t skipped = strlen(start);
    for (const char *value = NULL; (value = ll_request_header(request, name, value));) {
        for (const char *at = value; *at; at += strspn(at, ",; \t")) {
            size_t length = strcspn(at, ",; \t");
            if (strncmp(at, start, skipped) == 0) return (ll_span){at + skipped, length - skipped};
            at += length;
        }
    }
    return (ll_span){0};
}

/* --- llhttp's callbacks. Data may come in any number of pieces. --- */

static int refuse(ll_request *request, int status, const char *reason) {
    request->refusal = (ll_refusal){.status = status, .reason = reason};
    return -1;
}

static int on_target(llhttp_t *parser, const char *data, size_t size) {
    ll_request *request = parser->data;
    ll_text_append(&request->target, data, size);
    return 0;
}

/* Fields after the head are a chunked body's trailers, which must not pass for headers. */
static int on_field_text(llhttp_t *parser, const char *data, size_t size) {
    ll_request *request = parser->data;
    if (!request->head_read) ll_text_append(&request->fields, data, size);
    return 0;
}

static int on_field_text_end(llhttp_t *parser) {
    ll_request *request = parser->data;
    ll_text *fields = &request->fields;
    if (request->head_read) return 0;
    size_t size = fields->size;
    while (size && (fields->data[size - 1] == ' ' || fields->data[size - 1] == '\t'))
        size--;
    ll_text_truncate(fields, size);
    ll_text_char(fields, '\0');
    return 0;
}

/* A target may be a whole URL, whose host then counts in place of the Host header. */
static void split_target(ll_request *request, const char *host) {
    ll_text_truncate(&request->target, strcspn(ll_text_string(&request->target), "?#"));
    request->path = ll_text_string(&request->target);
    request->host = (ll_span){host, strlen(host)};
    if (strncasecmp(request->path, "http://", strlen("http://")) != 0 &&
        strncasecmp(request->path, "https://", strlen("https://")) != 0)
        return;
    host = strchr(request->path, '/') + 2;
    request->host = (ll_span){host, strcspn(host, "/")};
    request->path = host[request->host.size] ? host + request->host.size : "/";
}

static int on_head_end(llhttp_t *parser) {
    ll_request *request = parser->data;
    request->head_read = true;
    request->method = parser->method;
    request->is_http_1_0 = parser->http_minor == 0;
    request->keep_alive = llhttp_should_keep_alive(parser);
    request->has_body = parser->content_length > 0 || (parser->flags & F_TRANSFER_ENCODING);
    if (parser->http_major != 1) return refuse(request, 505, "this server speaks HTTP/1.1");
    if (parser->content_length > LL_REQUEST_BYTES_MAX) return refuse(request, 413, body_too_large);

    const char *coding = ll_request_header(request, "Transfer-Encoding", NULL);
    if (coding && strcasecmp(coding, "chunked") != 0)
        return refuse(request, 501, "the only Transfer-Encoding is chunked");
    const char *host = ll_request_header(request, "Host", NULL);
    if (!host || ll_request_header(request, "Host", host))
        return refuse(request, 400, "a request needs exactly one Host header");
    split_target(request, host);
    return HPE_PAUSED;
}

static int on_body(llhttp_t *parser, const char *data, size_t size) {
    ll_request *request = parser->data;
    if (size > LL_REQUEST_BYTES_MAX - request->body.size)
        return refuse(request, 413, body_too_large);
    ll_text_append(&request->body, data, size);
    return 0;
}

static int on_request_end(llhttp_t *parser) {
    ll_request *request = parser->data;
    request->whole = true;
    return HPE_PAUSED;
}

/* --- Feeding --- */

void ll_request_free(ll_request *request) {
    ll_text_free(&request->target);
    ll_text_free(&request->fields);
    ll_text_free(&request->body);
}

/* A fresh parser for each request also forgets an Upgrade that was not taken up. */
void ll_request_reset(ll_request *request) {
    ll_request_free(request);
    *request = (ll_request){.method = HTTP_GET};
    llhttp_settings_t *settings = &request->settings;
    llhttp_settings_init(settings);
    settings->on_url = on_target;
    settings->on_header_field = settings->on_header_value = on_field_text;
    settings->on_header_field_complete = settings->on_header_value_complete = on_field_text_end;
    settings->on_headers_complete = on_head_end;
    settings->on_body = on_body;
    settings->on_message_complete = on_request_end;
    llhttp_init(&request->parser, HTTP_REQUEST, settings);
    request->parser.data = request;
}

ll_request_progress ll_request_feed(ll_request *request, ll_span input, size_t *consumed) {
    if (!request->head_read) {
        size_t room = LL_HEAD_BYTES_MAX - request->head_bytes;
        if (input.size > room) input.size = room;
        request->head_bytes += input.size;
    }
    *consumed = input.size;
    llhttp_errno_t status = llhttp_execute(&request->parser, input.data, input.size);
    if (status == HPE_PAUSED) {
        *consumed = (size_t)(llhttp_get_error_pos(&request->parser) - input.data);
        llhttp_resume(&request->parser);
        return request->whole ? LL_REQUEST_WHOLE : LL_REQUEST_HEAD;
    }
    if (status == HPE_OK && !request->head_read && request->head_bytes == LL_HEAD_BYTES_MAX)
        refuse(request, 431, head_too_large);
    if (status != HPE_OK && !request->refusal.status)
        refuse(request, 400, llhttp_get_error_reason(&request->parser));
    return request->refusal.status ? LL_REQUEST_REFUSED : LL_REQUEST_PARTIAL;
}
