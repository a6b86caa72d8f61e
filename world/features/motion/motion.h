/* Three simple ways to move: Spin, Bounce and Gravity. All act in the parent's space. */
#ifndef LL_FEATURES_MOTION_H
#define LL_FEATURES_MOTION_H

#include "livelink/module.h"

typedef struct ll_spin {
    float speed;
    ll_vec3 axis;
} ll_spin;

typedef struct ll_bounce {
    float height, speed, boost;
} ll_bounce;

typedef struct ll_bounce_state {
    float rest, phase;
} ll_bounce_state;

typedef struct ll_gravity {
    float mass, delay, velocity;
} ll_gravity;

typedef struct ll_gravity_settings {
    float acceleration, floor, top, max_delay;
} ll_gravity_settings;

/* Needs ll_transform_module. */
void ll_motion_module(ll_module *module);

void ll__spin_module(ll_module *module);
void ll__bounce_module(ll_module *module);
void ll__gravity_module(ll_module *module);

#endif
