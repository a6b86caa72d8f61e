/* Comparing and merging one object's entry, field by field. Undo, the journal, changes from the
 * disk and `livelink merge` all come down to this. It needs no schema: objects merge by key, and
 * arrays of one length item by item, except that a quaternion is one value. */
#ifndef LL_DIFF_OBJECT_MERGE_H
#define LL_DIFF_OBJECT_MERGE_H

#include "world/base/json.h"

/* Any value is NULL where that side has nothing. `path` is a JSON Pointer; "" is the whole.
 * Values last for the callback. Axes of a Transform that is left out count as their defaults. */
typedef void ll_field_change_fn(void *context, const char *path, const cJSON *before,
                                const cJSON *after);
typedef void ll_clash_fn(void *context, const char *path, const cJSON *base, const cJSON *ours,
                         const cJSON *theirs);

/* Visits each leaf, or whole added or removed part, in which two entries differ. */
void ll_object_diff(const cJSON *before, const cJSON *after, ll_field_change_fn *visit,
                    void *context);

/* Returns `ours` with what `theirs` changed since `base`, or NULL if that is no object at all.
 * Where both changed one field differently, `theirs` wins, and `clash` is told. */
cJSON *ll_object_merge(const cJSON *base, const cJSON *ours, const cJSON *theirs,
                       ll_clash_fn *clash, void *context);

/* Writes a copy of `value` at a path below the entry, or removes what is there if it is NULL. */
bool ll_object_set(cJSON *entry, const char *path, const cJSON *value, ll_error *error);

#endif
