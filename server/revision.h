/* Where a run's revisions start, so that none from an earlier run is taken for one of its own. */
#ifndef LL_SERVER_REVISION_H
#define LL_SERVER_REVISION_H

#include "server/disk.h"

uint64_t ll_wall_us(void); /* Since 1970. */

/* Chooses a run's first revision, and notes it in .livelink/ beside the scene if it can. */
uint64_t ll_claim_first_revision(const ll_disk *disk, const char *scene);

#endif
