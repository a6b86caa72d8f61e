/* Writes one save at a time on a thread of its own, so that a slow disk holds up neither the loop
 * nor libuv's shared pool. */
#ifndef LL_SERVER_SAVER_H
#define LL_SERVER_SAVER_H

#include <uv.h>

#include "server/disk.h"

/* Called on the loop. `error` is NULL if all the files were written. */
typedef void ll_saved_fn(void *context, uint32_t written, const ll_error *error);

typedef struct ll_saver {
    const ll_disk *disk;
    ll_saved_fn *saved;
    void *context;
    uv_async_t finished;
    uv_thread_t thread;
    const ll_save *save; /* NULL while idle. */
    uint32_t written;    /* With `error`, the thread's own until it is joined. */
    ll_error error;
} ll_saver;

/* Set `disk`, `saved` and `context` first. Its handle is closed with the loop's others. */
void ll_saver_init(ll_saver *saver, uv_loop_t *loop);
void ll_saver_start(ll_saver *saver, const ll_save *save);

static inline bool ll_saver_busy(const ll_saver *saver) {
    return saver->save != NULL;
}

#endif
