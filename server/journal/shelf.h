/* A scene's place in the `.livelink` folder beside it, and the lock on that. An imported file is
 * never written, so it may well lie in a read-only folder: its place is then among the user's own
 * state files.
 *
 * The lock is flock() on NAME.lock, which the system lets go of however its holder ends; the file
 * only says who that is. Where nothing can be written there is no lock, and no edit either.
 * Functions that return an int return 0, or an errno. */
#ifndef LL_SERVER_JOURNAL_SHELF_H
#define LL_SERVER_JOURNAL_SHELF_H

#include "server/disk.h"

enum { LL_SHELF_STEM_BYTES_MAX = 200, LL_SHELF_NAME_BYTES_MAX = 256, LL_HOLDER_BYTES_MAX = 128 };

typedef struct ll_shelf {
    const ll_disk *disk;
    ll_path scene; /* Once symlinks are followed. */
    ll_path away;  /* The absolute folder that stands in for `.livelink`; or empty. */
    char stem[LL_SHELF_STEM_BYTES_MAX];
    int folder, lock; /* -1 while they are not open. */
    bool writable;
    char holder[LL_HOLDER_BYTES_MAX]; /* After EWOULDBLOCK: who has the lock. */
} ll_shelf;

typedef struct ll_shelf_name {
    char text[LL_SHELF_NAME_BYTES_MAX];
} ll_shelf_name;

void ll_shelf_init(ll_shelf *shelf, const ll_disk *disk, const char *scene);
bool ll_shelf_is_for(const ll_shelf *shelf, const char *scene);
/* Makes sure of the folder and the lock, and may be called again. Where it cannot write, it still
 * opens a folder that is there, and heeds a lock in it. */
int ll_shelf_take(ll_shelf *shelf, const char *holder);
void ll_shelf_leave(ll_shelf *shelf);

/* Whether files of ours may be made beside the scene. */
bool ll_shelf_may_create(const ll_disk *disk, const char *scene);

ll_shelf_name ll_shelf_name_of(const ll_shelf *shelf, const char *suffix);
void ll_shelf_path(const ll_shelf *shelf, const char *suffix, ll_path *path);
int ll_shelf_open(const ll_shelf *shelf, const char *suffix, int flags, int *descriptor);
void ll_shelf_remove(const ll_shelf *shelf, const char *suffix);
int ll_shelf_sync(const ll_shelf *shelf); /* Makes the folder's names durable. */
int ll_write_at(int descriptor, const char *data, size_t size, uint64_t offset);

#endif
