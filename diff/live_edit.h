/* Editing the live world as the game would, leaving the scene alone. */
#ifndef LL_DIFF_LIVE_EDIT_H
#define LL_DIFF_LIVE_EDIT_H

#include "world/ecs/world.h"

/* Applies all of `ops` and settles the world, or changes nothing. Writes an array to `created`,
 * with a GUID for each create. error->path leads from `ops` to the fault. */
bool ll_live_edit(ll_world *world, const cJSON *ops, ll_text *created, ll_error *error);

#endif
