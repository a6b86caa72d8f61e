/* `ParticleEmitter`, the built-in companion. The world only carries it: particles are not entities,
 * and exist in the host that draws them. */
#ifndef LL_FEATURES_PARTICLES_H
#define LL_FEATURES_PARTICLES_H

#include "livelink/module.h"

typedef struct ll_particle_emitter {
    float rate, lifetime, speed, spread, size, gravity;
    ll_color color, end_color;
} ll_particle_emitter;

void ll_particles_module(ll_module *module);

#endif
