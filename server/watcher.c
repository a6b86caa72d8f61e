/* A watch on a file goes silent once an editor saves by renaming, so folders are watched: each
 * file's, and all above it, since a checkout may remove and remake them. One save fires several
 * events, so they are gathered until the disk has been quiet for a moment. Only where the system
 * refuses a watch are files polled. */
#include "server/watcher.h"

#include <stdlib.h>
#include <string.h>

#include "world/base/map.h"
#include "world/import/import.h"

enum { QUIET_MS = 40, PATIENCE_MS = 500, POLL_MS = 1000, WATCHED_FILES_MAX = 1 << 18 };

typedef struct watched_file {
    uint64_t signature;
    uint64_t target; /* The hash of the path that its symlinks lead to, or its own. */
    ll_map parts;    /* The hashes of the paths of a model's buffers and images. */
    bool asked_for;  /* By the link, and not just as a part. Only then are its own parts listed. */
    char path[];
} watched_file;

typedef struct watched_folder {
    uv_fs_event_t events;
    ll_watcher *watcher;
    char path[];
} watched_folder;

struct ll_watcher {
    ll_host host;
    const ll_disk *disk;
    ll_changed_fn *changed;
    void *context;
    uv_timer_t timer;
    ll_map files, folders; /* By the hashes of their paths. */
    ll_map wanted;         /* The hashes of the files' paths and targets. */
    ll_map stirred;        /* Those of them that events have named. */
    bool folders_stirred, polling, gathering;
    uint64_t gathering_since_ms;
};

static void on_timer(uv_timer_t *timer);

static void gather(ll_watcher *watcher) {
    uint64_t now = uv_now(watcher->timer.loop);
    if (!watcher->gathering) watcher->gathering_since_ms = now;
    watcher->gathering = true;
    if (now - watcher->gathering_since_ms < PATIENCE_MS)
        uv_timer_start(&watcher->timer, on_timer, QUIET_MS, 0);
}

static void on_event(uv_fs_event_t *events, const char *name, int kinds, int status) {
    (void)kinds;
    const watched_folder *folder = events->data;
    ll_watcher *watcher = folder->watcher;
    ll_text path = {0};
    ll_text_printf(&path, "%s%s%s", folder->path, folder->path[0] ? "/" : "", name ? name : "");
    uint64_t key = ll_hash_text(ll_text_string(&path));
    ll_text_free(&path);
    if (status < 0 || !name || ll_map_find(&watcher->folders, key))
        watcher->folders_stirred = true;
    else if (ll_map_find(&watcher->wanted, key))
        ll_map_insert(&watcher->stirred, key);
    else
        return;
    gather(watcher);
}

static ll_text absolute_path(const ll_watcher *watcher, const char *path) {
    ll_text absolute = {0};
    ll_text_printf(&absolute, "%s%s", watcher->disk->root, path);
    return absolute;
}

/* A folder that is missing needs no watch: the one above it will tell when it appears. */
static void start_watch(watched_folder *folder) {
    ll_watcher *watcher = folder->watcher;
    ll_text absolute = absolute_path(watcher, folder->path);
    uv_fs_event_stop(&folder->events);
    int status = uv_fs_event_start(&folder->events, on_event, absolute.data, 0);
    ll_text_free(&absolute);
    if (status == 0 || status == UV_ENOENT || status == UV_ENOTDIR) return;
    watcher->polling = true;
    if (!uv_is_active((uv_handle_t *)&watcher->timer))
        uv_timer_start(&watcher->timer, on_timer, POLL_MS, 0);
}

static void watch_folders_above(ll_watcher *watcher, const char *path) {
    ll_path above;
    ll_path_folder(&above, path);
    uint64_t key = ll_hash_text(above.text);
    if (ll_map_find(&watcher->folders, key)) return;
    if (above.text[0]) watch_folders_above(watcher, above.text);
    size_t size = strlen(above.text) + 1;
    watched_folder *folder = ll_alloc(sizeof *folder + size);
    memcpy(folder->path, above.text, size);
    folder->watcher = watcher;
    uv_fs_event_init(watcher->timer.loop, &folder->events);
    folder->events.data = folder;
    ll_map_put(&watcher->folders, key, folder);
    start_watch(folder);
}

static uint64_t want(ll_watcher *watcher, const char *path) {
    uint64_t key = ll_hash_text(path);
    ll_map_insert(&watcher->wanted, key);
    watch_folders_above(watcher, path);
    return key;
}

static uint64_t signature_of(const ll_watcher *watcher, const char *absolute) {
    uv_fs_t request;
    uint64_t signature = 0;
    if (uv_fs_stat(watcher->timer.loop, &request, absolute, NULL) == 0) {
        const uv_stat_t *status = &request.statbuf;
        uint64_t parts[] = {status->st_ino, status->st_size, status->st_mode,
                            (uint64_t)status->st_mtim.tv_sec, (uint64_t)status->st_mtim.tv_nsec};
        signature = ll_hash_bytes(parts, sizeof parts);
    }
    uv_fs_req_cleanup(&request);
    return signature;
}

/* Watches the file and what it leads to. Returns whether it looks other than it last did. */
static bool examine(ll_watcher *watcher, watched_file *file) {
    ll_text absolute = absolute_path(watcher, file->path);
    char real[PATH_MAX];
    const char *target = realpath(absolute.data, real) ? ll_disk_within(watcher->disk, real) : NULL;
    uint64_t own = want(watcher, file->path);
    if (target && strlen(target) < LL_PATH_BYTES_MAX)
        file->target = want(watcher, target);
    else if (!file->target)
        file->target = own;
    uint64_t before = file->signature;
    file->signature = signature_of(watcher, absolute.data);
    ll_text_free(&absolute);
    return file->signature != before;
}

/* NULL if no more can be watched. */
static watched_file *watch(ll_watcher *watcher, const char *path) {
    if (uv_is_closing((uv_handle_t *)&watcher->timer)) return NULL;
    uint64_t key = ll_hash_text(path);
    watched_file *file = ll_map_get(&watcher->files, key);
    if (file || watcher->files.count >= WATCHED_FILES_MAX) return file;
    size_t size = strlen(path) + 1;
    file = ll_alloc(sizeof *file + size);
    memcpy(file->path, path, size);
    ll_map_put(&watcher->files, key, file);
    examine(watcher, file);
    return file;
}

typedef struct part_search {
    ll_watcher *watcher;
    watched_file *model;
} part_search;

static void watch_part(void *context, const char *path) {
    const part_search *search = context;
    if (watch(search->watcher, path)) ll_map_insert(&search->model->parts, ll_hash_text(path));
}

static void watch_parts(ll_watcher *watcher, watched_file *file) {
    ll_map_free(&file->parts);
    /* A GLB seldom has any, and is too large to read on the loop just to see. */
    if (ll_path_has_extension(file->path, ".glb")) return;
    ll_import_parts(&watcher->disk->host, file->path, watch_part, &(part_search){watcher, file});
}

static bool has_part_among(const watched_file *file, const ll_map *files) {
    LL_MAP_EACH (part, &file->parts) {
        if (ll_map_find(files, part->key)) return true;
    }
    return false;
}

/* Reports the files in `changed`, and the models that they are parts of. */
static void report(ll_watcher *watcher, const ll_map *changed) {
    LL_MAP_EACH (entry, changed) {
        watched_file *file = entry->pointer;
        if (file->asked_for) watch_parts(watcher, file);
    }
    LL_VEC(const char *) paths = {0};
    LL_MAP_EACH (entry, &watcher->files) {
        const watched_file *file = entry->pointer;
        if (ll_map_find(changed, entry->key) || has_part_among(file, changed))
            ll_vec_push(&paths, file->path);
    }
    if (!watcher->changed(watcher->context, paths.items, paths.count)) {
        LL_MAP_EACH (entry, changed)
            ll_map_insert(&watcher->stirred, entry->key);
        gather(watcher);
    }
    ll_vec_free(&paths);
}

static void on_timer(uv_timer_t *timer) {
    ll_watcher *watcher = timer->data;
    bool everything = watcher->folders_stirred || watcher->polling;
    watcher->folders_stirred = watcher->polling = watcher->gathering = false;
    if (everything) {
        LL_MAP_EACH (entry, &watcher->folders)
            start_watch(entry->pointer);
    }
    ll_map changed = {0};
    LL_MAP_EACH (entry, &watcher->files) {
        watched_file *file = entry->pointer;
        /* Two writes within one tick of the file system's clock look alike, so trust events. */
        bool named = ll_map_find(&watcher->stirred, entry->key) ||
                     ll_map_find(&watcher->stirred, file->target);
        if ((named || everything) && (examine(watcher, file) || named))
            ll_map_put(&changed, entry->key, file);
    }
    ll_map_free(&watcher->stirred);
    if (changed.count > 0) report(watcher, &changed);
    ll_map_free(&changed);
}

/* --- The host --- */

static void ask_for(ll_watcher *watcher, const char *path) {
    watched_file *file = watch(watcher, path);
    if (!file || file->asked_for) return;
    file->asked_for = true;
    watch_parts(watcher, file);
}

static bool host_read(void *context, const char *path, ll_text *content, ll_error *error) {
    ll_watcher *watcher = context;
    ask_for(watcher, path);
    return watcher->disk->host.read(watcher->disk->host.context, path, content, error);
}

static bool host_exists(void *context, const char *path) {
    ll_watcher *watcher = context;
    ask_for(watcher, path);
    return watcher->disk->host.exists(watcher->disk->host.context, path);
}

static bool host_list(void *context, const char *folder, ll_folder_entry_fn *visit, void *visitor,
                      ll_error *error) {
    const ll_host *host = &((const ll_watcher *)context)->disk->host;
    return host->list(host->context, folder, visit, visitor, error);
}

static uint64_t host_random(void *context) {
    const ll_watcher *watcher = context;
    return watcher->disk->host.random(watcher->disk->host.context);
}

ll_watcher *ll_watcher_create(uv_loop_t *loop, const ll_disk *disk, ll_changed_fn *changed,
                              void *context) {
    ll_watcher *watcher = ll_alloc(sizeof *watcher);
    watcher->host = (ll_host){.context = watcher,
                              .read = host_read,
                              .exists = host_exists,
                              .random = host_random,
                              .list = host_list,
                              .plain = &disk->host};
    watcher->disk = disk;
    watcher->changed = changed;
    watcher->context = context;
    uv_timer_init(loop, &watcher->timer);
    watcher->timer.data = watcher;
    return watcher;
}

void ll_watcher_destroy(ll_watcher *watcher) {
    LL_MAP_EACH (entry, &watcher->files) {
        watched_file *file = entry->pointer;
        ll_map_free(&file->parts);
        ll_free(file);
    }
    LL_MAP_EACH (entry, &watcher->folders)
        ll_free(entry->pointer);
    ll_map_free(&watcher->files);
    ll_map_free(&watcher->folders);
    ll_map_free(&watcher->wanted);
    ll_map_free(&watcher->stirred);
    ll_free(watcher);
}

const ll_host *ll_watcher_host(const ll_watcher *watcher) {
    return &watcher->host;
}
