/* Journals on the disk. The loop only writes; each open journal has a thread that syncs it. */
#ifndef LL_SERVER_JOURNAL_STORE_H
#define LL_SERVER_JOURNAL_STORE_H

#include <uv.h>

#include "diff/journal/store.h"
#include "server/journal/shelf.h"

typedef struct ll_disk_store {
    ll_journal_store store; /* Points back here, so this must stay where it is. */
    const ll_disk *disk;
    bool eager; /* Sync at once and wake the loop after it, since replies are waiting. */
    void (*notify)(void *context, const char *message); /* May be NULL. */
    void *context;
    char holder[LL_HOLDER_BYTES_MAX];
    uv_async_t synced; /* Only makes the loop go round. */
    uv_mutex_t mutex;  /* Guards `stopped`. */
    bool stopped;
} ll_disk_store;

/* Set `disk`, `eager`, `notify` and `context` first. `url` is what a second server is told of this
 * one. */
void ll_disk_store_init(ll_disk_store *store, uv_loop_t *loop, const char *url);
/* Call this before its handle is closed with the loop's others. Journals may stay open. */
void ll_disk_store_stop(ll_disk_store *store);
void ll_disk_store_free(ll_disk_store *store); /* Close the journals first. */

#endif
