/* The files of a recording, as a host: what the recorded session had seen of its project by now. */
#ifndef LL_RECORDING_ARCHIVE_H
#define LL_RECORDING_ARCHIVE_H

#include "diff/recording/tape.h"

typedef struct ll_archive {
    ll_host host;        /* Points back here. */
    const ll_host *disk; /* For the assets that are named by hash. */
    bool live;           /* All files come from the disk now, unless only the recording has them. */
    ll_map files;        /* By the path's hash. */
    ll_error missed;     /* Why an asset that is named by hash could not be had; else LL_OK. */
} ll_archive;

void ll_archive_init(ll_archive *archive, const ll_host *disk);
void ll_archive_clear(ll_archive *archive);
/* Takes in a file line, whose text must outlive the archive. */
bool ll_archive_put(ll_archive *archive, ll_span line, ll_error *error);

#endif
