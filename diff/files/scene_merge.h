/* The three-way merge of whole scene files, by id and field. */
#ifndef LL_DIFF_FILES_SCENE_MERGE_H
#define LL_DIFF_FILES_SCENE_MERGE_H

#include "diff/files/scene_text.h"

/* `id` and `path` are as in ll_difference_fn. */
typedef void ll_loss_fn(void *context, const char *id, const char *path, const cJSON *lost,
                        const cJSON *won);

typedef struct ll_scene_merge_desc {
    const ll_scene_text *base;           /* May be zeroed: the two sides share no past. */
    const ll_scene_text *winner, *other; /* Where they clash, the winner has its way. */
    ll_loss_fn *lose;
    void *context;
} ll_scene_merge_desc;

/* Appends a scene file with both sides' changes, whose parents form a tree. An entry that at most
 * one side changed is kept byte for byte, apart from line ends if one side converted them. */
void ll_scene_merge(const ll_scene_merge_desc *desc, ll_text *out);

#endif
