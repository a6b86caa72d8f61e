/* Where every vehicle and obstacle is, as the tick begins: a hash grid of upright columns. */
#ifndef LL_FEATURES_TRAFFIC_AIRSPACE_H
#define LL_FEATURES_TRAFFIC_AIRSPACE_H

#include "livelink/math.h"
#include "world/features/traffic/buckets.h"

enum { LL__BODY_RADIUS_MAX = 256 };

typedef struct ll__body {
    ll_vec3 position, velocity;
    float radius;
    uint32_t lane; /* In the network, from 1; 0 for an obstacle. */
} ll__body;

void ll__airspace_reset(ll__buckets *airspace, uint32_t bodies);
void ll__airspace_add(ll__buckets *airspace, const ll__body *body);
/* After ll__buckets_sort. The way, across `heading`, to miss the first body that `self` would meet
 * within `seconds`; zero if there is none. Those in its own lane are left to following. */
ll_vec3 ll__airspace_dodge(const ll__buckets *airspace, const ll__body *self, ll_vec3 heading,
                           float seconds);

#endif
