#include "protocol/streams/recent.h"

#include <string.h>

static void drop_oldest(ll_recent *recent) {
    ll_text *message = &recent->messages[recent->first++ % LL_RECENT_EDITS_MAX];
    recent->bytes -= message->size;
    ll_text_free(message);
}

void ll__recent_clear(ll_recent *recent) {
    while (recent->first < recent->end)
        drop_oldest(recent);
}

void ll__recent_add(ll_recent *recent, uint64_t revision, const ll_text *message) {
    if (message->size > LL_RECENT_BYTES_MAX || revision != recent->end) {
        ll__recent_clear(recent);
        recent->first = recent->end = revision;
    }
    if (message->size > LL_RECENT_BYTES_MAX) return;
    while (recent->end - recent->first == LL_RECENT_EDITS_MAX ||
           recent->bytes + message->size > LL_RECENT_BYTES_MAX)
        drop_oldest(recent);
    /* With no room to spare, so that `bytes` is what is held. */
    char *data = memcpy(ll_alloc(message->size + 1), message->data, message->size);
    recent->messages[recent->end++ % LL_RECENT_EDITS_MAX] =
        (ll_text){data, message->size, message->size + 1};
    recent->bytes += message->size;
}

bool ll__recent_covers(const ll_recent *recent, uint64_t since, uint64_t now) {
    return since == now || (since < now && since + 1 >= recent->first && now + 1 == recent->end);
}

const ll_text *ll__recent_at(const ll_recent *recent, uint64_t revision) {
    return &recent->messages[revision % LL_RECENT_EDITS_MAX];
}
