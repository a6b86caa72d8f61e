/* Following a live link: all that happens to it goes to the rewind buffer, and while someone is
 * recording, to a file. Scene edits arrive by themselves, whatever their source; the link's owner
 * tells of ticks and of the other inputs. The recorder only reads the world. */
#ifndef LL_RECORDING_RECORDER_H
#define LL_RECORDING_RECORDER_H

#include "diff/recording/buffer.h"

typedef struct ll_recording_file {
    const char *path; /* From the project root. */
    uint64_t bytes, modified_ms;
} ll_recording_file;

typedef void ll_recording_fn(void *context, const ll_recording_file *file);

/* Where recordings go. */
typedef struct ll_recording_sink {
    void *context;
    /* Starts a file at a path from the project root, replacing nothing but a recording. */
    void *(*open)(void *context, const char *path, ll_error *error);
    /* Takes `text` without waiting for the disk, so a failure may be an earlier write's. */
    bool (*write)(void *file, ll_text *text, ll_error *error);
    bool (*close)(void *file, ll_error *error); /* Waits until all is written. */
    /* A recording has ended on a failure. May be NULL. */
    void (*failed)(void *context, const ll_error *error);
    /* Visits the recordings named *.jsonl in one folder, if that can be read. May be NULL. */
    void (*list)(void *context, const char *folder, ll_recording_fn *visit, void *visitor);
} ll_recording_sink;

typedef struct ll_recorder {
    /* The owner fills in these two, and buffer.budget; the rest starts zeroed. */
    ll_recording_sink sink;
    ll_link_desc desc;

    ll_link *link;
    ll_link_listener listener;
    uint64_t position;
    ll_buffer buffer;
    bool asset_changed; /* The buffer cannot reach back past that, so it must start again. */
    ll_text members;    /* Scratch. */

    void *file; /* NULL unless it is recording. */
    ll_path path;
    size_t written;             /* Bytes. */
    ll_recording_totals totals; /* The hash is filled in at the end. */
    ll_error failure;           /* What ended the last recording; LL_OK if nothing. */
} ll_recorder;

/* Leaves the link that it follows, which must still be open: ends a recording, and forgets the
 * past. Then follows `link`, unless that is NULL. A recorder must not move meanwhile. */
void ll_recorder_follow(ll_recorder *recorder, ll_link *link);

void ll_recorder_ticked(ll_recorder *recorder);
/* After a step of streaming that changed the world. */
void ll_recorder_streamed(ll_recorder *recorder, const ll_arrivals *arrivals);
/* Tells of an input that has been carried out: write its members between these two. */
ll_text *ll_recorder_begin(ll_recorder *recorder);
void ll_recorder_end(ll_recorder *recorder, ll_line_type type, uint64_t tick);

bool ll_recorder_start(ll_recorder *recorder, const char *path, ll_error *error);
bool ll_recorder_stop(ll_recorder *recorder, ll_error *error); /* It must be recording. */

/* --- The buffer --- */

uint64_t ll_recorder_reach(const ll_recorder *recorder); /* How many ticks back it goes. */
/* Each writes at least the last `ticks` as a recording, or all that there is. */
bool ll_recorder_write(ll_recorder *recorder, uint64_t ticks, ll_text *out,
                       ll_recording_totals *totals, ll_error *error);
bool ll_recorder_save(ll_recorder *recorder, const char *path, uint64_t ticks,
                      ll_recording_totals *totals, ll_error *error);

/* The way back to an earlier moment: the owner carries out `ops` as an edit, if there are any, and
 * then calls ll_recorder_restore. */
typedef struct ll_rewind {
    cJSON *ops;
    ll_text snapshot;
} ll_rewind;

bool ll_recorder_plan_rewind(ll_recorder *recorder, uint64_t ticks, ll_rewind *rewind,
                             ll_error *error);
bool ll_recorder_restore(ll_recorder *recorder, const ll_rewind *rewind, ll_error *error);
void ll_rewind_free(ll_rewind *rewind);

#endif
