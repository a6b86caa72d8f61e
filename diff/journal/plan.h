/* What restoring one file's net change comes to, given the file as it is now: which entries to put
 * and which to delete. Whatever gives way to the file is added to the conflicts. */
#ifndef LL_DIFF_JOURNAL_PLAN_H
#define LL_DIFF_JOURNAL_PLAN_H

#include "diff/conflicts.h"
#include "diff/journal/net.h"
#include "diff/journal/sheet.h"

typedef enum ll__action { LL__LEAVE, LL__PUT, LL__DELETE } ll__action;

typedef struct ll__move {
    struct ll__plan *plan;
    const ll__change *change;
    const ll__sheet_entry *on_disk; /* Or NULL. */
    ll__action action;
    cJSON *merged;   /* What to put, where that is not the change's own text. */
    uint64_t parent; /* Of what is put. */
    uint32_t depth;
    uint32_t round; /* Rises each time that it is put off. */
} ll__move;

typedef struct ll__plan {
    const ll__net_file *file;
    const char *name; /* As clients know the file. */
    ll_span known;    /* The text that the scene read, if it has read this file. */
    ll_conflicts *conflicts;
    /* Files are restored in this order, since each kind is named by the next. A subscene is late
     * if the journal is what makes it one. */
    enum { LL__PREFAB, LL__MAIN, LL__SUBSCENE, LL__LATE_SUBSCENE } kind;
    ll__sheet sheet;
    bool is_new;  /* It has no file, and starts from its outline. */
    bool merging; /* The file has changed an entry that the journal changes too. */
    LL_VEC(ll__move) moves;
    ll_map moves_by_id;
    uint32_t lost; /* Entries that could not be restored; `fault` has the first reason. */
    ll_error fault;
} ll__plan;

/* Set `file`, `name`, `known` and `conflicts` first. The plan must then stay where it is. */
void ll__plan_make(ll__plan *plan, const ll_host *host, const char *scene);
/* Gives up what has no parent, spares what still has children, and sets depths and rounds. */
void ll__plan_settle(ll__plan *plan);
void ll__plan_give_up(ll__move *move, const ll_error *reason);
void ll__plan_give_up_all(ll__plan *plan, const ll_error *reason);
ll__move *ll__plan_find(const ll__plan *plan, uint64_t id_hash); /* Or NULL. */
bool ll__plan_will_have(const ll__plan *plan, const char *id);
/* How requests name an entry. */
const char *ll__plan_full_id(const ll__plan *plan, const char *id, char full[LL_GUID_BYTES_MAX]);
void ll__plan_free(ll__plan *plan);

#endif
