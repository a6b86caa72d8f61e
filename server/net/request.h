/* Reads one HTTP request at a time, within the bounds that llhttp itself does not have. */
#ifndef LL_SERVER_NET_REQUEST_H
#define LL_SERVER_NET_REQUEST_H

#include <llhttp.h>

#include "world/base/json.h"
#include "world/base/text.h"

/* Why a request is not served. A zero status is no objection. */
typedef struct ll_refusal {
    int status;
    const char *reason;
    const char *headers; /* Whole lines, or NULL. */
} ll_refusal;

typedef enum ll_request_progress {
    LL_REQUEST_PARTIAL,
    LL_REQUEST_HEAD, /* Reported once; feed it again, even with nothing, to go on. */
    LL_REQUEST_WHOLE,
    LL_REQUEST_REFUSED, /* See `refusal`. Nothing after this can be trusted to be a request. */
} ll_request_progress;

typedef struct ll_request {
    llhttp_t parser;
    llhttp_settings_t settings;
    ll_text target; /* Without its query. */
    ll_text fields; /* Name, NUL, value, NUL, and so on. */
    ll_text body;
    size_t head_bytes;
    bool head_read, whole;
    /* Set once the head is read. */
    const char *path; /* Still percent-encoded. */
    ll_span host;
    llhttp_method_t method;
    bool has_body, keep_alive, is_http_1_0;
    ll_refusal refusal;
} ll_request;

/* Readies a zeroed or used request, which must then stay where it is. */
void ll_request_reset(ll_request *request);
void ll_request_free(ll_request *request);

ll_request_progress ll_request_feed(ll_request *request, ll_span input, size_t *consumed);

/* Names match in any letter case. The value of the next such header after the value `after`, or
 * of the first if that is NULL. NULL if there is none. */
const char *ll_request_header(const ll_request *request, const char *name, const char *after);
/* Whether a header of that name has `token` in its comma-separated list. */
bool ll_request_has_token(const ll_request *request, const char *name, const char *token);
/* What follows `start` in the first item that has it, of a list with commas or semicolons. Its data
 * is NULL if there is none. */
ll_span ll_request_find_item(const ll_request *request, const char *name, const char *start);

#endif
