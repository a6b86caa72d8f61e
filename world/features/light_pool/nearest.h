/* Picking the nearest lights in view. */
#ifndef LL_FEATURES_LIGHT_POOL_NEAREST_H
#define LL_FEATURES_LIGHT_POOL_NEAREST_H

#include "world/features/tracking/tracking.h"
#include "world/features/viewer/viewer.h"

typedef struct ll__pick {
    float distance_squared;
    ll_guid guid; /* Decides between those equally near. */
    ll_entity entity;
} ll__pick;

/* Of the pooled lights. */
bool ll__lights_init(ll_roster *lights, ll_world *world, ll_error *error);
/* Fills `picks` with at most `wanted`, nearest first, and returns how many. `radius` stands in for
 * the range of a light that has none. `picks` is zeroed, or as the last call left it, which only
 * makes this one quicker. */
uint32_t ll__lights_pick(const ll_roster *lights, const ll_viewpoint *view, float radius,
                         ll__pick *picks, uint32_t wanted);

#endif
