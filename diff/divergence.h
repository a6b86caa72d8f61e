/* Where the live world has moved away from the bake, and the two ways of ending that: putting the
 * authored values back, or keeping the game's in the scene. */
#ifndef LL_DIFF_DIVERGENCE_H
#define LL_DIFF_DIVERGENCE_H

#include "diff/leaves.h"
#include "diff/link.h"

/* One difference. A leaf's `before` is the authored value and its `after` the live one; either is
 * NULL where that side lacks the component. `type` is NULL for the name. */
typedef void ll_divergence_fn(void *context, const ll_type *type, const ll_leaf *leaf);

/* Derived components are left out. `paths` is NULL for all, or an array of JSON Pointers into the
 * entity: those leaves are visited that lie within one, or hold one. */
void ll_divergence_each(const ll_link *link, ll_entity entity, const cJSON *paths,
                        ll_divergence_fn *visit, void *context);
/* Writes {"guid", "path", "authored"?, "runtime"?} for each, as items of an array. */
void ll_divergence_write(const ll_link *link, ll_entity entity, ll_text *out);

/* Fails unless the bake has that entity, and `paths` is well formed. error->path is "/entity", or
 * leads into "/paths". */
bool ll_divergence_check(const ll_link *link, const char *guid, const cJSON *paths,
                         ll_error *error);

/* Gives a baked entity its authored values again, and creates it if the game destroyed it. The
 * caller settles the world. */
void ll_divergence_reset(ll_link *link, ll_guid guid, const cJSON *paths);
/* The same for all that comes from an object and its descendants. */
void ll_divergence_reset_subtree(ll_link *link, ll_guid guid, const cJSON *paths);

/* Writes, as items of two arrays, the scene operations that make the entity's live values the
 * authored ones, and {"path", "reason"} for each value that the scene has no place for. */
void ll_divergence_keep(const ll_link *link, ll_entity entity, const cJSON *paths, ll_text *ops,
                        ll_text *skipped);

#endif
