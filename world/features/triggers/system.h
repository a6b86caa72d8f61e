#ifndef LL_FEATURES_TRIGGERS_SYSTEM_H
#define LL_FEATURES_TRIGGERS_SYSTEM_H

#include "livelink/module.h"

extern const ll_system_desc ll__triggers_system;

#endif
