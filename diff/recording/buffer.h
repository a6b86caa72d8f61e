/* The recent past of a running session, within a budget of bytes: keyframes, and the lines between
 * them. It holds no copy of the scene. Each edit comes with the operations that take it back, and
 * an earlier scene is made from the present one only when someone asks for it. */
#ifndef LL_RECORDING_BUFFER_H
#define LL_RECORDING_BUFFER_H

#include "diff/recording/lines.h"

/* A keyframe of a larger world would hold up the tick, so nothing is kept of one. */
enum { LL_BUFFER_ENTITIES_MAX = 50000 };

typedef struct ll__segment ll__segment;

/* Zeroed keeps nothing. */
typedef struct ll_buffer {
    size_t budget;
    LL_VEC(ll__segment *) segments; /* Oldest first. */
    size_t keyframe_bytes, line_bytes;
} ll_buffer;

/* What a recording holds. */
typedef struct ll_recording_totals {
    uint64_t ticks, edits, hash;
} ll_recording_totals;

void ll_buffer_clear(ll_buffer *buffer);
/* `type` is LL_LINE_KEYFRAME or LL_LINE_RESTORE. */
void ll_buffer_keyframe(ll_buffer *buffer, ll_link *link, ll_line_type type, uint64_t position);
/* `transaction` is NULL unless it is an edit. Returns whether a keyframe should follow. */
bool ll_buffer_add(ll_buffer *buffer, ll_line_type type, ll_moment moment, const ll_text *members,
                   const ll_transaction *transaction);
/* The earliest position that it holds. It must not be empty. */
uint64_t ll_buffer_start(const ll_buffer *buffer);
/* Gives each edit's members, newest first, until `visit` returns false. True if it never did. */
bool ll_buffer_each_edit(const ll_buffer *buffer,
                         bool (*visit)(void *context, uint64_t position, ll_span members),
                         void *context);

/* Writes a recording, without an end, from the last keyframe at or before `from`, or else the
 * first. `desc` says how to open another link. Gives that keyframe's position, and counts edits. */
bool ll_buffer_write(const ll_buffer *buffer, ll_link *link, const ll_link_desc *desc,
                     uint64_t *from, ll_text *out, uint64_t *edits, ll_error *error);
/* The operations that take back every edit after `position`. */
cJSON *ll_buffer_undo_after(const ll_buffer *buffer, uint64_t position);

#endif
