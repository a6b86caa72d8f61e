/* All that `world` and `diff` may ask of the machine. Paths are from the project root, as
 * ll_path_resolve leaves them; the host refuses those that leave it through a symlink. */
#ifndef LL_BASE_HOST_H
#define LL_BASE_HOST_H

#include "world/base/text.h"

#define LL_FILE_BYTES_MAX ((size_t)1 << 30)

/* Returns whether to go on. */
typedef bool ll_folder_entry_fn(void *context, const char *name, bool is_folder);

/* Hears, often, what a long import is doing. It decides whether that is worth showing yet. */
typedef struct ll_progress {
    void (*report)(struct ll_progress *progress, const char *doing);
} ll_progress;

typedef struct ll_host {
    void *context;
    /* Appends a whole regular file. The error names the file and the cause. */
    bool (*read)(void *context, const char *path, ll_text *content, ll_error *error);
    bool (*exists)(void *context, const char *path);
    /* For new ids only: the simulation has its own seeded randomness. */
    uint64_t (*random)(void *context);
    /* Appends the scene text that stands in for importing a file, if it has any. May be NULL. */
    bool (*imported)(void *context, const char *path, ll_text *scene);
    /* Visits a folder's files and folders, in no order, hidden ones apart. May be NULL. */
    bool (*list)(void *context, const char *folder, ll_folder_entry_fn *visit, void *visitor,
                 ll_error *error);
    const struct ll_host *plain; /* The disk behind a host that watches or records; or NULL. */
    ll_progress *progress;       /* In a plain host; or NULL. */
    /* As `read`, where it matters that the text is what was last saved. A recording holds that
     * apart from the text of an open file, which has its unsaved edits. NULL: `read` will do. */
    bool (*read_saved)(void *context, const char *path, ll_text *content, ll_error *error);
} ll_host;

static inline bool ll_host_read_saved(const ll_host *host, const char *path, ll_text *content,
                                      ll_error *error) {
    return (host->read_saved ? host->read_saved : host->read)(host->context, path, content, error);
}

/* For searching through files, most of which will turn out not to matter. */
static inline const ll_host *ll_host_plain(const ll_host *host) {
    return host->plain ? host->plain : host;
}

#endif
