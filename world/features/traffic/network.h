/* The roads as vehicles use them: measured, and joined where their waypoints meet. It follows from
 * `Road` and `RoadPath` alone, so nothing of it is saved. */
#ifndef LL_FEATURES_TRAFFIC_NETWORK_H
#define LL_FEATURES_TRAFFIC_NETWORK_H

#include "world/features/traffic/curve.h"

/* Waypoints within this many metres, along each axis, are one place. */
#define LL__JUNCTION_METRES 0.01F

typedef struct ll__road ll__road;

typedef struct ll__segment {
    ll__curve curve;
    ll_guid from, to;
    float start;           /* Metres along the road. */
    const ll__road *ramps; /* The first of those that leave from its end. */
} ll__segment;

struct ll__road {
    ll_guid guid;
    ll_entity entity;
    ll_road rules;  /* Bounded, and without `vehicles`. */
    uint64_t shape; /* A hash of its path. */
    bool closed;
    ll__segment *segments;
    uint32_t segment_count;
    float length;
    uint32_t first_lane;       /* Lanes are numbered through the whole network. */
    const ll__road *onward;    /* What its end runs into, or NULL; itself if it is closed. */
    uint32_t onward_segment;   /* It joins at the start of this. */
    const ll__road *next_ramp; /* Another that leaves from the same place. */
    const ll__road *source;    /* What a ramp leaves. */
};

typedef struct ll__place {
    const ll__road *road;
    uint32_t segment;
    float progress;
} ll__place;

typedef struct ll__network {
    ll_query *query;
    uint64_t since;
    uint32_t seen; /* How many entities matched. */

    ll__road *roads; /* By GUID. */
    uint32_t road_count, lane_count;
    const ll__road **table; /* Open addressing, by GUID. */
    uint32_t table_mask;
} ll__network;

bool ll__network_init(ll__network *network, ll_world *world, ll_error *error);
void ll__network_free(ll__network *network);
void ll__network_forget(ll__network *network);
/* Measures the roads that have changed, and if any has, finds the junctions again. */
void ll__network_update(ll__network *network, ll_world *world);
const ll__road *ll__network_find(const ll__network *network, ll_guid guid);

void ll__junctions_find(ll__road *roads, uint32_t count);

ll__place ll__road_nearest(const ll__road *road, ll_vec3 position);
ll__place ll__road_place(const ll__road *road, float distance);

static inline const ll__segment *ll__place_segment(ll__place place) {
    return &place.road->segments[place.segment];
}

static inline float ll__place_distance(ll__place place) {
    const ll__segment *segment = ll__place_segment(place);
    return segment->start + place.progress * segment->curve.length;
}

#endif
