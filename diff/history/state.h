/* What the history's files share. */
#ifndef LL_DIFF_HISTORY_STATE_H
#define LL_DIFF_HISTORY_STATE_H

#include <string.h>

#include "diff/conflicts.h"
#include "diff/history/history.h"
#include "diff/object_merge.h"
#include "world/base/map.h"
#include "world/scene/types.h"

static inline bool ll__same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static inline uint64_t ll__id_key(const char *id) {
    return ll_id_is_types(id) ? ll_hash_text(id) : ll_guid_key(ll_guid_parse(id));
}

/* --- kept_step.c --- */

/* A step that outlives its transaction. All of its text is in one block, which `id` begins. */
typedef struct ll__kept_step {
    ll_step step;
    size_t bytes;
    bool moved;       /* In its file. */
    bool carried;     /* It kept the world pose. */
    bool rebased;     /* Its `before` is a merge, which was never in a file. */
    uint64_t earlier; /* In the log: where the step before it on this object is; or 0. */
} ll__kept_step;

ll__kept_step ll__step_keep(const ll_step *step);
void ll__step_free(ll__kept_step *kept);
char *ll__text_copy(const char *text); /* NULL stays NULL. */
/* Whether two entries' texts differ in a key of their own, such as "parent". */
bool ll__entries_differ_in(const char *a, const char *b, const char *key);

/* --- fields.c --- */

/* As ll_object_diff, on a step's texts, with defaults in place of what only one leaves out. */
void ll__step_each_field(const ll_scene *scene, const ll_step *step, ll_field_change_fn *visit,
                         void *context);
/* As ll_object_merge, on texts, where a vector that is left out still has its axes. Appends the
 * path of the first clash to `clash`; returns whether there was none. */
bool ll__entry_merge(const ll_scene *scene, const char *id, const char *const texts[3],
                     cJSON **merged, ll_text *clash);
/* Spells a path in an entry as clients do: an override is a field of its member. */
void ll__field_name(const char *id, const char *path, ll_text *object, ll_text *field);
/* The length of the id of the entry that describes `id`: for a member, its instance. */
size_t ll__holder_length(const char *id);

/* --- log.c --- */

typedef struct ll__logged {
    uint64_t revision, tick, wall_ms;
    char *author, *label, *gesture;
    ll_edit_origin origin;
    size_t bytes;
    uint32_t step_count;
    ll__kept_step steps[];
} ll__logged;

/* A ring of the edits that changed something, numbered from `first` up to `end`. */
typedef struct ll__log {
    ll__logged *edits[LL_LOG_EDITS_MAX];
    uint64_t first, end, horizon;
    size_t bytes;
    ll_map latest; /* By ll__id_key: where the last step on that object is. */
} ll__log;

static inline ll__logged *ll__log_at(const ll__log *log, uint64_t number) {
    return log->edits[number % LL_LOG_EDITS_MAX];
}

void ll__log_add(ll__log *log, const ll_transaction *transaction, uint64_t wall_ms);
void ll__log_free(ll__log *log);

typedef struct ll__suspicion {
    const char *id, *path; /* The path is in the entry; "" is anywhere. */
    const char *innocent;  /* An author. */
    uint64_t after;        /* A revision. */
} ll__suspicion;

/* The latest edit that fits; NULL if none is known. */
const ll__logged *ll__log_blame(const ll__log *log, const ll_scene *scene, ll__suspicion suspicion);
/* The step that deleted an object, if that is the last known of it. */
const ll_step *ll__log_deletion(const ll__log *log, const char *id);

/* --- action.c --- */

/* What one undo or redo takes back: an edit, or all those of a gesture. */
typedef struct ll__action {
    char *label, *gesture;
    uint64_t revision; /* Of its first edit. */
    LL_VEC(ll__kept_step) steps;
    LL_VEC(char *) prefabs; /* The files that it made, as ids name them. */
    ll_map
        open; /* By ll__id_key: the steps since the tree last changed, which may yet be joined. */
    size_t bytes;
} ll__action;

/* `undone` is the action that the transaction takes back, or NULL. */
ll__action *ll__action_create(const ll_transaction *transaction, const ll__action *undone);
void ll__action_extend(ll__action *action, const ll_scene *scene,
                       const ll_transaction *transaction);
void ll__action_destroy(ll__action *action);

/* --- history.c --- */

typedef LL_VEC(ll__action *) ll__stack;

typedef struct ll__author {
    char *name;
    ll__stack undo, redo;
} ll__author;

struct ll_history {
    ll_history_desc desc;
    ll_link_listener listener;
    LL_VEC(ll__author) authors; /* The latest to edit is last. */
    size_t action_bytes;
    ll__log log;
};

/* Fails if there is none. */
const ll__action *ll__history_next(const ll_history *history, const char *author,
                                   ll_edit_origin origin, ll_error *error);

static inline const char *ll__verb(ll_edit_origin origin) {
    return origin == LL_FROM_UNDO ? "undo" : "redo";
}

#endif
