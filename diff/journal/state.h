/* What the journal's files share. While it is not `broken`, the store's records add up to `net`
 * and `conflicts`. */
#ifndef LL_DIFF_JOURNAL_STATE_H
#define LL_DIFF_JOURNAL_STATE_H

#include "diff/journal/journal.h"
#include "diff/journal/net.h"

typedef struct ll__claim {
    void *file;
    ll_text content;
    bool discard;
} ll__claim;

struct ll_journal {
    const ll_journal_store *store;
    const ll_host *host;
    ll__claim claim;

    void *file;
    ll_path scene, folder; /* Whose journal it is: the file that a restart would open. */
    ll_link *link;
    ll_link_listener listener;
    uint32_t first_unwritten; /* None of the scene's files before this one is a new prefab. */
    ll__net net;
    ll_conflicts *conflicts;

    uint64_t position;
    size_t size, compact_at;
    bool saving; /* Records are not rewritten meanwhile: one of them marks where the save began. */
    bool outdated; /* A file has changed under the records, which should start afresh. */
    bool broken;   /* It must be written afresh before it takes another record. */
    ll_error fault;
    ll_text unkept; /* An old journal that must be set aside before this one is touched. */

    ll_text record, scratch[2];
};

/* --- writing.c --- */

void ll__journal_say(const ll_journal *journal, const char *format, ...) LL_PRINTF(2, 3);
/* How the journal's scene names one of the link's files. */
const char *ll__journal_name(const ll_journal *journal, const char *name, ll_path *buffer);
/* Starts `record`, with its array `key` open; ll__journal_append ends and writes it. */
size_t ll__journal_begin(ll_journal *journal, const ll_transaction *transaction, const char *key);
bool ll__journal_append(ll_journal *journal, size_t start, ll_error *error);
/* A whole journal that means the same as the records; empty if there is nothing to keep. */
ll_text ll__journal_afresh(const ll_journal *journal);
/* Has the net change, as it is now, set aside by the next mending. */
void ll__journal_keep_copy(ll_journal *journal);
/* If it is broken, tries to write it afresh. False if it still is. */
bool ll__journal_mend(ll_journal *journal);
/* Brings outdated records up to date, and compacts a journal that has grown. */
void ll__journal_tidy(ll_journal *journal);

/* --- tracking.c --- */

void ll__journal_listen(ll_journal *journal);

/* --- journal.c --- */

/* Takes the claimed file, and returns the one before for the caller to close, if it is another. */
void *ll__journal_switch(ll_journal *journal, const char *scene);

#endif
