/* The edits in a recording or in the rewind buffer, as a timeline shows them. */
#ifndef LL_RECORDING_MARKS_H
#define LL_RECORDING_MARKS_H

#include "diff/recording/buffer.h"
#include "diff/recording/tape.h"

/* No more edits than this are looked at, the newest first. */
enum { LL_MARKED_EDITS_MAX = 50000 };

/* Each writes an array of at most `limit` marks, newest first, and returns whether that is all.
 * Edits that follow each other with one author and gesture make one mark, where the last was. */
bool ll_buffer_write_marks(const ll_buffer *buffer, uint32_t limit, ll_text *out);
/* `start` is added to each position. */
bool ll_tape_write_marks(const ll_tape *tape, uint64_t start, uint32_t limit, ll_text *out);

#endif
