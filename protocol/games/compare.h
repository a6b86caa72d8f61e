/* The leaves in which two entities differ, as diff/leaves.h has them, but found in JSON: the older
 * one may come from a game, and from before its types last changed. */
#ifndef LL_PROTOCOL_GAMES_COMPARE_H
#define LL_PROTOCOL_GAMES_COMPARE_H

#include "world/schema/schema.h"

/* `value` is NULL where `after` has nothing. */
typedef void ll_json_leaf_fn(void *context, const char *path, const cJSON *value);

/* `after` must fit the schema. */
void ll__entities_compare(const ll_schema *schema, const cJSON *before, const cJSON *after,
                          ll_json_leaf_fn *visit, void *context);

#endif
