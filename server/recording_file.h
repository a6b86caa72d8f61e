/* Recordings on the disk. Each is written by a thread of its own, so no tick waits for the disk. */
#ifndef LL_SERVER_RECORDING_FILE_H
#define LL_SERVER_RECORDING_FILE_H

#include "diff/recording/recorder.h"
#include "server/disk.h"

/* A recording fails once the disk has fallen this far behind, not counting its opening lines. */
#define LL_RECORDING_BACKLOG_BYTES_MAX ((size_t)256 << 20)

/* The disk must outlive the sink's files. */
ll_recording_sink ll_recording_sink_on(const ll_disk *disk);
/* Whether an open file starts as a recording does. */
bool ll_recording_is_in(int descriptor);

#endif
