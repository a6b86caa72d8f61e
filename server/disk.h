/* A project's files. Every path is from the project root, and none may leave it, through ".." or a
 * symlink. A disk never changes once it is open, so any thread may use it. */
#ifndef LL_SERVER_DISK_H
#define LL_SERVER_DISK_H

#include <limits.h>

#include "world/base/host.h"
#include "world/scene/save.h"

typedef struct ll_disk {
    ll_host host;        /* Points back here, so a disk must stay where it was opened. */
    char root[PATH_MAX]; /* Absolute, free of symlinks, and ending in '/'. */
} ll_disk;

typedef struct ll_disk_file {
    int descriptor; /* The caller closes it. */
    uint64_t size;
    ll_path target; /* Where the path leads, once symlinks are followed. */
    int cause;      /* Why it could not be opened, if an errno says so. */
} ll_disk_file;

typedef struct ll_cause {
    char text[128];
} ll_cause;

ll_cause ll_cause_of(int number); /* An errno, as the end of a sentence: "permission denied". */

bool ll_disk_open(ll_disk *disk, const char *root, ll_error *error);
/* What follows the root in an absolute path that is free of symlinks; NULL if it is outside. */
const char *ll_disk_within(const ll_disk *disk, const char *absolute);

/* Opens a regular file for reading. */
bool ll_disk_open_file(const ll_disk *disk, const char *path, ll_disk_file *file, ll_error *error);
/* Opens a regular file to read and write, making it and its folders if they are missing. Returns
 * the descriptor, or -1. */
int ll_disk_open_for_writing(const ll_disk *disk, const char *path, ll_error *error);
/* Writes the files in order, each atomically and durably, and stops at the first failure. Returns
 * how many were written; if that is not all of them, *error says why. */
uint32_t ll_disk_save(const ll_disk *disk, const ll_save *save, ll_error *error);

#endif
