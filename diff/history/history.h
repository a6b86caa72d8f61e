/* A link's past: who changed what, and what each author can undo and redo. It only listens. An undo
 * is an ordinary edit, planned here; once applied, its own steps are what redo takes back. */
#ifndef LL_DIFF_HISTORY_H
#define LL_DIFF_HISTORY_H

#include "diff/link.h"

enum {
    /* Past any of these, the oldest is forgotten. */
    LL_UNDO_STEPS_MAX = 1000, /* For each author. */
    LL_UNDO_AUTHORS_MAX = 256,
    LL_UNDO_BYTES_MAX = 128 << 20, /* For all authors together. */
    LL_LOG_EDITS_MAX = 16384,
    LL_LOG_BYTES_MAX = 32 << 20, /* The newest edit is kept, whatever its size. */
    /* One page of a query compares about this much text. */
    LL_LOG_PAGE_BYTES_MAX = 1 << 19,
};

typedef struct ll_history ll_history;

typedef struct ll_history_desc {
    ll_link *link;
    void *context;
    uint64_t (*wall_ms)(void *context); /* Since 1970. May be NULL. */
} ll_history_desc;

ll_history *ll_history_create(const ll_history_desc *desc);
void ll_history_destroy(ll_history *history); /* Close the link first. */
size_t ll_history_bytes(const ll_history *history);

/* --- Undo and redo. `origin` is LL_FROM_UNDO or LL_FROM_REDO. --- */

typedef struct ll_undo_plan {
    cJSON *ops;
    ll_text label; /* That of the edit which is taken back, if it had one. */
} ll_undo_plan;

/* The operations that open the closed subscenes in which the next step lies. They must come before
 * planning it. The caller deletes them. */
cJSON *ll_history_openings(const ll_history *history, const char *author, ll_edit_origin origin);
/* Changes nothing: run the plan as an edit with this author and origin. Fails with LL_ERROR_INVALID
 * if there is nothing to take back, or LL_ERROR_CONFLICT. Free the plan only after success. */
bool ll_history_plan(const ll_history *history, const char *author, ll_edit_origin origin,
                     ll_undo_plan *plan, ll_error *error);
void ll_undo_plan_free(ll_undo_plan *plan);
/* Turns the scene's refusal of one of a plan's operations into the conflict that it is. */
bool ll_history_explain(const ll_history *history, const char *author, ll_edit_origin origin,
                        const cJSON *op, ll_error *error);
/* Forgets the step that is next, so that those before it can be reached. */
bool ll_history_skip(ll_history *history, const char *author, ll_edit_origin origin,
                     ll_error *error);
/* Writes an array of {author, undo, redo}, the latest to edit first. `author` may be NULL: all. */
void ll_history_write_authors(const ll_history *history, const char *author, ll_text *out);

/* --- Who changed what --- */

/* How far a query has come: within an edit, the steps and then the fields that are behind it. */
typedef struct ll_history_place {
    uint64_t revision;
    uint32_t steps, fields;
} ll_history_place;

typedef struct ll_history_query {
    const char *id, *path, *author; /* Each may be NULL. */
    uint32_t limit;
    ll_history_place place; /* Start with a revision of UINT64_MAX. */
} ll_history_query;

/* Writes an array of changes, newest first. Returns whether to go on from query->place. */
bool ll_history_write_changes(const ll_history *history, ll_history_query *query, ll_text *out);
/* Every edit after this revision is still known. */
uint64_t ll_history_horizon(const ll_history *history);

#endif
