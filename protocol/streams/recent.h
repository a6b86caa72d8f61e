/* The latest `scene.changed` messages, for clients that come back. Their revisions are consecutive:
 * after a gap, such as opening another scene leaves, those before it are dropped. */
#ifndef LL_PROTOCOL_RECENT_H
#define LL_PROTOCOL_RECENT_H

#include "world/base/text.h"

enum { LL_RECENT_EDITS_MAX = 4096, LL_RECENT_BYTES_MAX = 8 << 20 };

/* Zeroed is empty. */
typedef struct ll_recent {
    ll_text messages[LL_RECENT_EDITS_MAX]; /* A ring, by revision. */
    uint64_t first, end;
    size_t bytes;
} ll_recent;

void ll__recent_add(ll_recent *recent, uint64_t revision, const ll_text *message);
/* Whether it has every message after `since`, up to `now`. */
bool ll__recent_covers(const ll_recent *recent, uint64_t since, uint64_t now);
const ll_text *ll__recent_at(const ll_recent *recent, uint64_t revision);
void ll__recent_clear(ll_recent *recent);

#endif
