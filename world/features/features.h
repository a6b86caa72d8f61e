/* The built-in features, as one module. */
#ifndef LL_FEATURES_H
#define LL_FEATURES_H

#include "livelink/module.h"

void ll_features_module(ll_module *module);

#endif
