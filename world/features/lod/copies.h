/* Copying an HLOD, as spawning does, leads references to the copy but leaves shared values as they
 * are. So `HlodMember` is made to agree with `HlodParent`, which is a reference. */
#ifndef LL_FEATURES_LOD_COPIES_H
#define LL_FEATURES_LOD_COPIES_H

#include "livelink/module.h"

ll_query *ll__hlod_members_query(ll_world *world, ll_error *error);
/* Looks at those that have come or changed after `since`. */
void ll__rebind_copies(ll_world *world, ll_query *members, uint64_t since);

#endif
