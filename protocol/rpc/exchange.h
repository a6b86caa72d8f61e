/* One JSON-RPC message, a request or a batch, from its arrival to its one reply. */
#ifndef LL_PROTOCOL_EXCHANGE_H
#define LL_PROTOCOL_EXCHANGE_H

#include "protocol/rpc/call.h"

enum {
    LL_BATCH_CALLS_MAX = 10000,
    LL_BATCH_REPLY_BYTES_MAX = 32 << 20, /* Past this, the rest of a batch is refused. */
};

typedef struct ll_exchange {
    bool busy, batch;
    bool answered;         /* Its reply has gone, though its call has not ended. */
    ll_text message;       /* A copy, since the reply may come later. The spans point into it. */
    ll_json_cursor cursor; /* Through a batch. */
    ll_span id;            /* Of the current call, as it was written; empty for a notification. */
    ll_call call;
    ll_text reply;
} ll_exchange;

/* Sends the call's result now, if it is alone in its message. The method must go on to succeed,
 * without waiting. */
void ll__call_answer_early(ll_call *call);
/* Carries on with a message that had to wait, if there is one. */
void ll__exchange_resume(ll_session *session);
void ll__exchange_free(ll_exchange *exchange);

/* Adds to an open object the `file`, `line` and `column` that are known. */
void ll__write_place(const ll_error *error, ll_text *out);

#endif
