/* The journal: every edit is in it before it is acknowledged, and a restart restores those that no
 * file holds, and the open conflicts. It serves one scene at a time, and holds that scene's lock.
 */
#ifndef LL_DIFF_JOURNAL_JOURNAL_H
#define LL_DIFF_JOURNAL_JOURNAL_H

#include "diff/conflicts.h"
#include "diff/journal/store.h"
#include "diff/link.h"
#include "world/scene/save.h"

typedef struct ll_journal ll_journal;

/* Both must outlive it. Without a store, it keeps nothing and never fails. */
ll_journal *ll_journal_create(const ll_journal_store *store, const ll_host *host);
void ll_journal_destroy(ll_journal *journal); /* Unsaved edits stay in the store. */

/* Locks a scene that is about to be opened, and reads its journal unless that is to be discarded.
 * Follow it with ll_journal_attach, or with ll_journal_release if the scene does not open. */
bool ll_journal_claim(ll_journal *journal, const char *scene, bool discard, ll_error *error);
void ll_journal_release(ll_journal *journal);
/* Gives up the edits of the scene before, if any, and with `discard` its conflicts too. Call it
 * once the claimed scene has opened, just before the old link is closed. */
void ll_journal_leave(ll_journal *journal, bool discard);
/* Restores the claimed scene's edits and conflicts, and listens to its link. No later listener may
 * refuse an edit. `conflicts` must be empty, and outlive the journal. */
void ll_journal_attach(ll_journal *journal, ll_link *link, ll_conflicts *conflicts);

/* Call the first before any file is written, and the second just before ll_save_finish. */
void ll_journal_saving(ll_journal *journal, const ll_save *save);
void ll_journal_saved(ll_journal *journal, const ll_save *save, uint32_t written);

/* Call it when one of the scene's files has adopted a text from the disk. If unsaved values lost to
 * that, they must be among the conflicts by now, and a copy of the journal that has them is kept.
 */
void ll_journal_file_changed(ll_journal *journal, uint32_t number, bool clashed);
/* Call it just before a conflict is removed. If it fails, the conflict must stay. */
bool ll_journal_resolving(ll_journal *journal, uint64_t conflict, ll_error *error);

/* A running total of the records written, to give to ll_journal_progress. */
uint64_t ll_journal_position(const ll_journal *journal);
/* Notices a failed sync, and tries to make up for it. */
void ll_journal_check(ll_journal *journal);

typedef enum ll_sync_state { LL_SYNCED, LL_SYNCING, LL_SYNC_FAILED } ll_sync_state;

ll_sync_state ll_journal_progress(const ll_journal *journal, uint64_t position, ll_error *error);

#endif
