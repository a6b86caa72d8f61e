/* What the journal asks of the machine. A `file` is one scene's journal, with the lock on it. */
#ifndef LL_DIFF_JOURNAL_STORE_H
#define LL_DIFF_JOURNAL_STORE_H

#include "world/base/path.h"
#include "world/base/text.h"

typedef struct ll_journal_store {
    void *context;
    /* Says one line to whoever runs the server. */
    void (*notify)(void *context, const char *message);
    /* Locks the scene and appends what its journal holds. Fails if another server has the lock, but
     * not if nothing can be written: the file is then unsound. */
    void *(*open)(void *context, const char *scene, ll_text *content, ll_error *error);
    bool (*is_for)(void *file, const char *scene);
    void (*close)(void *file); /* Syncs first, and leaves no empty file behind. */

    /* False if what was appended may not last. Only `replace` makes it sound again. */
    bool (*sound)(void *file, ll_error *error);
    /* Adds all of it or none, so that it outlives the process, and has it synced soon. */
    bool (*append)(void *file, const ll_text *bytes, ll_error *error);
    uint64_t (*unsynced)(void *file); /* How many of the last appends. */
    bool (*clear)(void *file, ll_error *error);
    /* Atomic and durable; it waits for the disk. */
    bool (*replace)(void *file, const ll_text *content, ll_error *error);
    /* As `replace`, for content that means the same as the old, and without waiting. It may
     * decline. */
    bool (*compact)(void *file, const ll_text *content);
    /* Writes a file beside the journal, under a new name that nothing ever removes. */
    bool (*keep)(void *file, const ll_text *content, ll_path *path, ll_error *error);
} ll_journal_store;

#endif
