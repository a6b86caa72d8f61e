/* The component `Systems` (ll_systems), which the world itself follows. */
#ifndef LL_FEATURES_SCHEDULE_H
#define LL_FEATURES_SCHEDULE_H

#include "livelink/module.h"

void ll_schedule_module(ll_module *module);

#endif
