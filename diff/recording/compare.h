/* Finding where a replay has gone astray. */
#ifndef LL_RECORDING_COMPARE_H
#define LL_RECORDING_COMPARE_H

#include "world/ecs/world.h"

/* Appends, for people, the first entity and field in which the world differs from the snapshot. */
void ll__describe_difference(const ll_world *replayed, ll_span snapshot, ll_text *out);

#endif
