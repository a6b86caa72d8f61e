/* The light pool. A `Light` with the tag `PooledLight` shines only while it has `LitLight`, which
 * the system "LightPool" gives to the nearest of them that the viewer can see. */
#ifndef LL_FEATURES_LIGHT_POOL_H
#define LL_FEATURES_LIGHT_POOL_H

#include "livelink/module.h"

enum { LL_POOL_LIGHTS_MAX = 1024 };

typedef struct ll_lit_light {
    uint32_t slot;
    float brightness; /* Multiplies the light's intensity. */
} ll_lit_light;

typedef struct ll_light_pool_settings {
    uint32_t lights;
    float fade, radius;
} ll_light_pool_settings;

void ll_light_pool_module(ll_module *module);

#endif
