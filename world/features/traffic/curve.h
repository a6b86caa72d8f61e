/* One Catmull-Rom segment, measured so that it can be travelled by distance. */
#ifndef LL_FEATURES_TRAFFIC_CURVE_H
#define LL_FEATURES_TRAFFIC_CURVE_H

#include "world/features/traffic/traffic.h"

enum { LL__CURVE_PIECES = 16 };

typedef struct ll__curve {
    ll_vec3 terms[4]; /* Of 1, u, u^2 and u^3. */
    float length;
    float u_at[LL__CURVE_PIECES + 1]; /* At equal steps of distance. */
} ll__curve;

typedef struct ll__curve_point {
    ll_vec3 position, tangent; /* The tangent is a unit vector. */
} ll__curve_point;

/* The segment from point `index` to the next. */
void ll__curve_make(ll__curve *curve, const ll_road_path *path, uint32_t index);
/* `progress` is the part of its length, from 0 to 1. */
ll__curve_point ll__curve_at(const ll__curve *curve, float progress);
/* The progress of its nearest point, roughly, and the square of the distance to that. */
float ll__curve_nearest(const ll__curve *curve, ll_vec3 position, float *square);

#endif
