/* Notices changes to the files that a link has asked about. It stands between the link and the
 * disk, so a file is watched from before it is first read, even if it does not exist yet. A
 * change to a buffer or an image of a .gltf file counts as a change to that file too. */
#ifndef LL_SERVER_WATCHER_H
#define LL_SERVER_WATCHER_H

#include <uv.h>

#include "server/disk.h"

typedef struct ll_watcher ll_watcher;

/* Called on the loop, with paths from the project root. Return false to be told again soon. */
typedef bool ll_changed_fn(void *context, const char *const *paths, uint32_t count);

ll_watcher *ll_watcher_create(uv_loop_t *loop, const ll_disk *disk, ll_changed_fn *changed,
                              void *context);
/* Its handles are closed with the loop's others; destroy it after that. */
void ll_watcher_destroy(ll_watcher *watcher);
/* The disk's own, but watching whatever it is asked for. Only for the loop's thread. */
const ll_host *ll_watcher_host(const ll_watcher *watcher);

#endif
