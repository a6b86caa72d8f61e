/* A merge under way. Entries are merged one by one (scene_merge.c); then their parents are made a
 * tree again (merge_tree.c), and they are put in order (merge_order.c). */
#ifndef LL_DIFF_FILES_MERGER_H
#define LL_DIFF_FILES_MERGER_H

#include "diff/files/scene_merge.h"

typedef struct ll__merged {
    const char *id;
    const ll_entry *base, *winner, *other; /* NULL where that side lacks it. */
    ll_span text;                          /* Empty if it is deleted. */
    const char *parent;
    bool instance;
    enum { LL__UNSEEN, LL__CLIMBING, LL__ROOTED } state;
    struct ll__merged *previous, *next; /* In the merged file, which is a ring through `start`. */
} ll__merged;

typedef struct ll__merger {
    ll_scene_merge_desc desc;
    /* The winner's entries, at their own indexes; then those that only the other side has. */
    LL_VEC(ll__merged) entries;
    ll_map by_id;
    ll__merged start;
    ll_arena arena;
} ll__merger;

static inline ll__merged *ll__merged_find(const ll__merger *merger, const char *id) {
    return id ? ll_map_get(&merger->by_id, ll__owner_key(id)) : NULL;
}

static inline bool ll__same_id(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Gives an entry a new value, in the layout of `model`. */
void ll__merged_rewrite(ll__merger *merger, ll__merged *entry, const cJSON *value, ll_span model);
/* Reports a clash between two ids, either of which may be NULL. */
void ll__merger_lose_id(const ll__merger *merger, const ll__merged *entry, const char *path,
                        const char *lost, const char *won);

void ll__merge_tree(ll__merger *merger);
void ll__merge_order(ll__merger *merger);

#endif
