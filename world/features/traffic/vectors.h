/* The arithmetic that this folder needs, inline. */
#ifndef LL_FEATURES_TRAFFIC_VECTORS_H
#define LL_FEATURES_TRAFFIC_VECTORS_H

#include <math.h>

#include "livelink/math.h"

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

/* A game can put anything in a component, so this takes NaN too, as `low`. */
static inline float within(float value, float low, float high) {
    return lesser(greater(value, low), high);
}

static inline ll_vec3 within_cube(ll_vec3 v, float reach) {
    return (ll_vec3){within(v.x, -reach, reach), within(v.y, -reach, reach),
                     within(v.z, -reach, reach)};
}

static inline ll_vec3 minus(ll_vec3 a, ll_vec3 b) {
    return (ll_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline ll_vec3 times(ll_vec3 v, float factor) {
    return (ll_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline ll_vec3 moved(ll_vec3 from, ll_vec3 direction, float amount) {
    return (ll_vec3){from.x + direction.x * amount, from.y + direction.y * amount,
                     from.z + direction.z * amount};
}

static inline float dot(ll_vec3 a, ll_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float length_of(ll_vec3 v) {
    return sqrtf(dot(v, v));
}

static inline ll_vec3 unit_or(ll_vec3 v, ll_vec3 otherwise) {
    float square = dot(v, v);
    return square > 1e-12F && square < 1e30F ? times(v, 1 / sqrtf(square)) : otherwise;
}

/* Level, and to the right of one who looks along `direction`. */
static inline ll_vec3 right_of(ll_vec3 direction) {
    return unit_or((ll_vec3){-direction.z, 0, direction.x}, (ll_vec3){1, 0, 0});
}

#endif
