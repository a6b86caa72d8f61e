#include "world/features/motion/motion.h"

void ll_motion_module(ll_module *module) {
    ll__spin_module(module);
    ll__bounce_module(module);
    ll__gravity_module(module);
}
