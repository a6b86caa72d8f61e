/* The system that computes LocalToWorld. */
#ifndef LL_FEATURES_LOCAL_TO_WORLD_H
#define LL_FEATURES_LOCAL_TO_WORLD_H

#include "livelink/module.h"

void ll__local_to_world_module(ll_module *module);

#endif
