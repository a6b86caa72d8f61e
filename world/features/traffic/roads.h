/* Turns a `Road` and its waypoints into a `RoadPath`. */
#ifndef LL_FEATURES_TRAFFIC_ROADS_H
#define LL_FEATURES_TRAFFIC_ROADS_H

#include "world/features/traffic/traffic.h"

bool ll__convert_road(ll_convert *context, const void *value);

#endif
