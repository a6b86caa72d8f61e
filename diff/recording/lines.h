/* The lines of a recording, which docs/recording.md describes, and writing them. Where a function
 * writes `members`, they are a line's own, without the type, position and tick that all have. */
#ifndef LL_RECORDING_LINES_H
#define LL_RECORDING_LINES_H

#include "diff/link.h"
#include "diff/subscenes/streamer.h"
#include "world/base/json_write.h"
#include "world/scene/save.h"

enum {
    LL_RECORDING_FORMAT = 1,
    /* Raise it with any change to what a tick, a conversion or an edit makes of the same input. */
    LL_SIMULATION_VERSION = 1,
    LL_HASH_TICKS = 60,
    LL_KEYFRAME_TICKS = 240,
    LL_SEEK_TICKS_MAX = 300, /* What a seek is promised to stay within; also the longest gap. */
    LL_EMBEDDED_ASSET_BYTES_MAX = 1 << 20, /* Scene files are embedded whatever their size. */
};

typedef enum ll_line_type {
    LL_LINE_FILE,
    LL_LINE_KEYFRAME, /* The world as the lines before it leave it. */
    LL_LINE_RESTORE,  /* A keyframe that replaces the world: a rewind. */
    LL_LINE_HASH,
    LL_LINE_EDIT,
    LL_LINE_WORLD,
    LL_LINE_RESET,
    LL_LINE_INPUT,
    LL_LINE_PLAY,
    LL_LINE_CALL,
    LL_LINE_MODULE, /* A reload. A keyframe follows. */
    LL_LINE_STREAM, /* A step of streaming. */
    LL_LINE_END,
    LL_LINE_TYPES,
} ll_line_type;

extern const char *const ll__line_names[LL_LINE_TYPES];

typedef struct ll_moment {
    uint64_t position; /* Ticks since the start. Unlike the tick, it never goes back. */
    uint64_t tick;
} ll_moment;

enum { LL_RECORDING_START_BYTES = 16384 };

/* Whether a file that starts so is a recording; LL_RECORDING_START_BYTES of it will do. */
bool ll_is_recording(ll_span start);
void ll_write_hash(ll_text *out, uint64_t hash);

/* Leaves the line's object open, for its members and then ll__line_end. */
void ll__line_begin(ll_text *out, ll_line_type type, ll_moment moment);
void ll__line_end(ll_text *out);
void ll__line_write(ll_text *out, ll_line_type type, ll_moment moment, ll_span members);

/* Every file of the scene as it would be saved now, the main one first. */
void ll__capture_scene(const ll_scene *scene, ll_save *capture);
uint32_t ll__capture_count(const ll_scene *scene); /* How many files that would be. */
void ll__capture_free(ll_save *capture);
/* The first line, `scene`'s files, and the other files that `link` has asked for. */
void ll__write_prologue(ll_text *out, ll_link *link, const ll_save *scene, uint64_t tick);
void ll__write_keyframe(ll_text *out, ll_line_type type, ll_moment moment, uint64_t hash,
                        const ll_text *snapshot);
void ll__file_members(ll_text *out, const ll_tapped_file *file, const ll_span *content);
void ll__edit_members(ll_text *out, const ll_transaction *transaction);
void ll__stream_members(ll_text *out, const ll_pool *pool, const ll_arrivals *arrivals);
ll_arrivals ll__read_arrivals(const cJSON *line);

/* Appends what a string in base64 stands for. False if it is anything else. */
bool ll__read_base64(const cJSON *json, ll_text *out);

#endif
