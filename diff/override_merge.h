/* An instance can say one thing in several places: a position whole or by axis, among its own
 * components or in `overrides`. A merge by key misses the clashes between those. */
#ifndef LL_DIFF_OVERRIDE_MERGE_H
#define LL_DIFF_OVERRIDE_MERGE_H

#include "diff/object_merge.h"

/* Mends `merged`, a merge by key of the three, so that `theirs` wins these too. `clash` may be
 * NULL. */
void ll__merge_overrides(const cJSON *base, const cJSON *ours, const cJSON *theirs, cJSON *merged,
                         ll_clash_fn *clash, void *context);

#endif
