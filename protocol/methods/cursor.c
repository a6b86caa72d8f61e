/* Reading and writing cursors. */
#include "protocol/methods/cursor.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/state.h"
#include "world/base/error.h"

enum { POSITION_DIGITS_MAX = 9 };

bool ll__cursor_read(ll_call *call, ll_cursor *cursor) {
    const char *text = ll__param_text(call, "cursor");
    if (!text) return true;
    size_t digits = strspn(text, "0123456789");
    cursor->guid = text[digits] == ':' ? ll_guid_parse(text + digits + 1) : (ll_guid){0};
    if (!digits || digits > POSITION_DIGITS_MAX ||
        (text[digits] && ll_guid_is_null(cursor->guid))) {
        ll_fail(&call->error, LL_ERROR_INVALID, "this is not a cursor from an earlier page");
        return ll_error_in_key(&call->error, "cursor");
    }
    cursor->position = (uint32_t)strtoul(text, NULL, 10);
    return true;
}

void ll__cursor_write(ll_call *call, const ll_cursor *cursor) {
    ll_text text = {0};
    if (cursor) ll_text_printf(&text, "%u", cursor->position);
    if (cursor && !ll_guid_is_null(cursor->guid)) {
        const ll_pool *pool = ll_schema_pool(ll_link_schema(call->service->link));
        char spelling[LL_GUID_BYTES_MAX];
        ll_text_printf(&text, ":%s", ll_guid_spell(pool, cursor->guid, spelling));
    }
    ll_write_string(ll_write_key(&call->result, "cursor"), text.data);
    ll_text_free(&text);
}
