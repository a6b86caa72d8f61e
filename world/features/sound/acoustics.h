/* Where a sound is for the listener, and the curves that follow from that. Powers and angles are
 * series of our own, good to about six digits, since C libraries differ in their last bits. */
#ifndef LL_FEATURES_SOUND_ACOUSTICS_H
#define LL_FEATURES_SOUND_ACOUSTICS_H

#include <math.h>
#include <string.h>

#include "world/features/viewer/viewer.h"

/* `low` for NaN. */
static inline float ll__within(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

static inline float ll__exp2(float x) {
    if (!(x > -100)) return 0;
    x = x < 100 ? x : 100;
    int32_t whole = (int32_t)(x + 128.5F) - 128;
    float y = (x - (float)whole) * 0.693147181F, scale;
    uint32_t bits = (uint32_t)(whole + 127) << 23;
    memcpy(&scale, &bits, sizeof scale);
    float tail = 1.0F / 6 + y * (1.0F / 24 + y * (1.0F / 120 + y * (1.0F / 720)));
    return scale * (1 + y * (1 + y * (0.5F + y * tail)));
}

/* For a base of 0 or more, and an exponent above 0. */
static inline float ll__power(float base, float exponent) {
    enum { ROOT_HALF_BITS = 0x3F3504F3, MANTISSA = (1 << 23) - 1 };
    if (!(base > 1e-30F)) return 0;
    uint32_t bits;
    memcpy(&bits, &base, sizeof bits);
    /* Splits it into a power of two and a rest within a factor of sqrt(2) of 1. */
    bits += (127U << 23) - ROOT_HALF_BITS;
    float whole = (float)((int32_t)(bits >> 23) - 127), rest;
    bits = (bits & MANTISSA) + ROOT_HALF_BITS;
    memcpy(&rest, &bits, sizeof rest);
    float t = (rest - 1) / (rest + 1), s = t * t;
    float fraction = 2.88539008F * t * (1 + s * (1.0F / 3 + s * (0.2F + s * (1.0F / 7))));
    return ll__exp2((whole + fraction) * exponent);
}

/* By the tangent of an eighth of the angle, whose series is short. */
static inline float ll__acos_degrees(float cosine) {
    cosine = ll__within(cosine, -1, 1);
    float quarter = sqrtf((1 - cosine) / 2) / (1 + sqrtf((1 + cosine) / 2));
    float eighth = quarter / (1 + sqrtf(1 + quarter * quarter)), sum = 0;
    for (int odd = 13; odd > 0; odd -= 2)
        sum = 1 / (float)odd - eighth * eighth * sum;
    return 8 * 57.2957795F * eighth * sum;
}

static inline float ll__inner(ll_vec3 a, ll_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ll_vec3 ll__offset_from(const ll_viewpoint *listener, const ll_mat4 *source) {
    return (ll_vec3){source->m[12] - listener->position.x, source->m[13] - listener->position.y,
                     source->m[14] - listener->position.z};
}

/* The cosines are 0 for a source at the listener itself. */
typedef struct ll__bearing {
    float distance, right, ahead;
} ll__bearing;

static inline ll__bearing ll__bearing_of(const ll_viewpoint *listener, ll_vec3 offset) {
    float distance = sqrtf(ll__inner(offset, offset));
    if (!(distance > 1e-6F && distance < INFINITY)) return (ll__bearing){.distance = distance};
    return (ll__bearing){distance, ll__inner(offset, listener->right) / distance,
                         ll__inner(offset, listener->forward) / distance};
}

#define LL__PAN_WIDTH 0.45F

/* How well an ear hears what lies at the cosine `toward` from where it points. */
static inline float ll__pan(float toward, float width) {
    return ll__within(0.65F + width * ll__within(toward * fabsf(toward), -1, 1), 0, 2);
}

/* Each ear points to its side, and a little ahead. */
static inline ll_vec2 ll__pan_ears(ll__bearing bearing, float width) {
    return (ll_vec2){ll__pan(bearing.ahead / 2 - bearing.right, width),
                     ll__pan(bearing.ahead / 2 + bearing.right, width)};
}

#endif
