/* Bringing what has changed on the disk into a link. A file's change is merged with the unsaved
 * edits and becomes one transaction; where they clash, the file wins. A file that cannot be brought
 * in changes nothing, and is one of the scene's problems until it can. */
#ifndef LL_DIFF_FILES_SYNC_H
#define LL_DIFF_FILES_SYNC_H

#include "diff/conflicts.h"
#include "diff/link.h"

typedef struct ll_sync {
    ll_link *link;
    ll_conflicts *conflicts;
    void *context;
    /* ll_link_edit, with whatever the link's owner does around it. */
    bool (*edit)(void *context, const ll_edit *edit, ll_edit_result *result, ll_error *error);
    /* Follows each file's transaction, once the file has its new known text and its conflicts are
     * listed. May be NULL. */
    void (*adopted)(void *context, uint32_t number, bool clashed);
} ll_sync;

/* Looks at the files at `paths`, from the project root, and again at any that had a fault. Returns
 * whether the scene's problems may now be others with no transaction to say so. No save may be
 * under way. */
bool ll_sync_paths(const ll_sync *sync, const char *const *paths, uint32_t count);
/* Looks at the files that ll_save_prepare would write for this `path`, and fails if saving would
 * overwrite a change that could not be brought in. */
bool ll_sync_before_save(const ll_sync *sync, const char *path, ll_error *error);

#endif
