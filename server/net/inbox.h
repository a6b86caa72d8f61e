/* Bytes that have arrived, and wait to be consumed. Zeroed is empty. */
#ifndef LL_SERVER_NET_INBOX_H
#define LL_SERVER_NET_INBOX_H

#include "server/net/bounds.h"
#include "world/base/json.h"

typedef struct ll_inbox {
    size_t start, end;
    bool ended; /* No more will come. */
    char bytes[LL_INPUT_BYTES_MAX];
} ll_inbox;

static inline ll_span ll_inbox_content(const ll_inbox *inbox) {
    return (ll_span){inbox->bytes + inbox->start, inbox->end - inbox->start};
}

#endif
