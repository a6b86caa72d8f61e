/* Paging. A cursor is a position, and perhaps the GUID of what stood there: "40" or "40:ship". */
#ifndef LL_PROTOCOL_CURSOR_H
#define LL_PROTOCOL_CURSOR_H

#include "protocol/rpc/call.h"

typedef struct ll_cursor {
    uint32_t position;
    ll_guid guid;
} ll_cursor;

/* Reads the `cursor` parameter; without one, *cursor stays as it is. */
bool ll__cursor_read(ll_call *call, ll_cursor *cursor);
/* Adds the result's `cursor` member; NULL is the end. */
void ll__cursor_write(ll_call *call, const ll_cursor *cursor);

#endif
