/* The journal as bytes: a line that names the format, then a record on each line, as a checksum and
 * JSON. docs/journal.md describes it. Later releases must go on reading all that this writes. */
#ifndef LL_DIFF_JOURNAL_FORMAT_H
#define LL_DIFF_JOURNAL_FORMAT_H

#include "diff/conflicts.h"
#include "diff/journal/net.h"
#include "world/base/host.h"
#include "world/base/path.h"

enum { LL_JOURNAL_FORMAT = 1 };

void ll__format_header(ll_text *out);
/* Opens a record's JSON object, and returns what ll__format_end needs to close it. */
size_t ll__format_begin(ll_text *out);
void ll__format_end(ll_text *out, size_t start);
/* Items of a record's "steps" and "saving". `file` is from the folder of the journal's scene. */
void ll__format_step(ll_text *out, const char *file, const ll__entry_step *step);
void ll__format_outline(ll_text *out, const char *file, const char *outline);
void ll__format_saving(ll_text *out, const char *file, const ll_text *content);
/* An item of "conflicts", with its object and its file as the journal's scene names them. */
void ll__format_conflict(ll_text *out, const ll_conflict *conflict, const char *id,
                         const char *file);

typedef struct ll__reading {
    ll__net net;
    ll_conflicts conflicts;          /* Those still open. */
    uint32_t damaged, first_damaged; /* How many lines, and the number of the first. */
    size_t torn;                     /* The size of an unfinished last record. */
} ll__reading;

/* Fails only on the format of a later release. */
bool ll__format_check(const ll_text *content, ll_error *error);
/* Adds up every whole record. It reads the scene's files to see how far a save had come. */
void ll__format_read(const ll_text *content, const ll_host *host, const char *scene,
                     ll__reading *reading);
/* Where a file that the journal of `scene` names is, from the project root. */
bool ll__format_locate(const char *scene, const char *file, ll_path *path, ll_error *error);

#endif
