/* Who is where in each lane, as the tick begins. A vehicle marks its lane, or both while it
 * changes. Near a junction it marks the next road too, as far short of the junction as it is. So
 * vehicles follow each other from road to road, and two streams merge like a zip. */
#ifndef LL_FEATURES_TRAFFIC_LANES_H
#define LL_FEATURES_TRAFFIC_LANES_H

#include "world/features/traffic/buckets.h"
#include "world/features/traffic/network.h"

/* A distance along a road, which is negative before its start. */
typedef struct ll__spot {
    const ll__road *road;
    float distance;
} ll__spot;

typedef struct ll__mark {
    float distance, speed;
    uint32_t who;  /* An entity's index. */
    bool arriving; /* It is still on the road before. */
} ll__mark;

/* Gaps are between centres, and infinite where there is nobody. */
typedef struct ll__neighbours {
    float gap_ahead, gap_behind;
    ll__mark ahead;
} ll__neighbours;

enum { LL__NOBODY = -1 };

void ll__lanes_reset(ll__buckets *lanes, const ll__network *network);
/* In these, a lane that the road lacks stands for its last. */
void ll__lanes_mark(ll__buckets *lanes, const ll__road *road, uint32_t lane, ll__mark mark);
void ll__lanes_sort(ll__buckets *lanes);
ll__neighbours ll__lanes_around(const ll__buckets *lanes, ll__spot spot, uint32_t lane,
                                uint32_t who);

static inline uint32_t ll__lane_on(const ll__road *road, uint32_t lane) {
    return lane < road->rules.lanes ? lane : road->rules.lanes - 1;
}

#endif
