/* Carrying a change of the bake into a live value that the game may have changed too. Only the
 * leaves that differ between the old and the new bake are written. */
#ifndef LL_DIFF_MERGE_H
#define LL_DIFF_MERGE_H

#include "diff/leaves.h"

typedef struct ll_merge {
    /* Told of each leaf that the game had changed, with the game's value as `before`, just before
     * it is overwritten. NULL: such a leaf is left alone. */
    ll_leaf_fn *overwriting;
    ll_leaf_fn *missing; /* Told of each changed list item that the game has dropped. Or NULL. */
    void *context;
    ll_text path; /* Scratch; the caller frees it. */
} ll_merge;

/* Returns whether `live` changed. */
bool ll_merge_component(ll_merge *merge, const ll_type *type, void *live, const void *before,
                        const void *after);

#endif
